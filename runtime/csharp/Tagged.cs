namespace Flang.Runtime;

using System.Collections.Generic;
using System.Globalization;
using System.Text;

// Wires in the tagged JSON of the runner protocol.
internal static class Tagged
{
    internal static Wire Read(object? json) => json switch
    {
        null => Wire.Of(Unit.Value),
        bool truth => Wire.Of(truth),
        Dictionary<string, object?> tags => tags.Count switch
        {
            2 when Has(tags, "w", out var type) && Has(tags, "v", out var digits) =>
                Wire.OfWord(AsString(type), AsString(digits)),
            2 when tags.TryGetValue("f", out var fields) && Has(tags, "v", out var name) =>
                ReadFields(Wire.NewWireVariant(AsString(name)), fields),
            1 when Has(tags, "v", out var name) => Wire.NewWireVariant(AsString(name)),
            1 when Has(tags, "n", out var digits) => Wire.Of(ReadNumber(AsString(digits))),
            1 when Has(tags, "s", out var text) => Wire.Of(AsString(text)),
            1 when Has(tags, "l", out var items) => Wire.Of(ReadAll(items)),
            1 when Has(tags, "r", out var fields) => ReadFields(Wire.NewWireRecord(), fields),
            _ => throw Malformed(),
        },
        _ => throw Malformed(),
    };

    internal static Seq<Wire> ReadAll(object? items)
    {
        var wires = Seq<Wire>.Empty();
        foreach (var item in AsArray(items))
        {
            wires = wires.Add(Read(item));
        }
        return wires;
    }

    // A member that is null counts as absent.
    internal static bool Has(Dictionary<string, object?> json, string name, out object? member) =>
        json.TryGetValue(name, out member) && member is not null;

    internal static StringBuilder Write(StringBuilder json, Wire wire) => wire.Kind switch
    {
        Wire.NullKind => json.Append("null"),
        Wire.BooleanKind => json.Append(wire.Number != 0 ? "true" : "false"),
        Wire.NumberKind =>
            Quote(json, "{\"n\":", Numbers.Same(wire.Number, -0.0) ? "-0" : Numbers.Format(wire.Number)).Append('}'),
        Wire.TextKind => Quote(json, "{\"s\":", wire.Spelling).Append('}'),
        Wire.WordKind => Quote(Quote(json, "{\"w\":", wire.Word), ",\"v\":", wire.Spelling).Append('}'),
        Wire.ListKind => WriteItems(json.Append("{\"l\":"), wire),
        Wire.RecordKind => WriteItems(json.Append("{\"r\":"), wire),
        _ => WriteItems(Quote(json, "{\"v\":", wire.Spelling).Append(",\"f\":"), wire),
    };

    // Escapes what Go does, since journals are the same on every target, byte for byte.
    internal static StringBuilder Quote(StringBuilder json, string before, string text)
    {
        json.Append(before).Append('"');
        foreach (var c in text)
        {
            _ = c switch
            {
                '"' or '\\' => json.Append('\\').Append(c),
                '\b' or '\f' or '\n' or '\r' or '\t' => json.Append('\\').Append("bfnrt"["\b\f\n\r\t".IndexOf(c)]),
                < ' ' or '<' or '>' or '&' or '\u2028' or '\u2029' =>
                    json.Append(CultureInfo.InvariantCulture, $"\\u{(int)c:x4}"),
                _ => json.Append(c),
            };
        }
        return json.Append('"');
    }

    private static StringBuilder WriteItems(StringBuilder json, Wire wire)
    {
        CallStack.NeedRoom();
        var count = 0;
        json.Append('[');
        foreach (var item in wire.Items)
        {
            json.Append(count > 0 ? "," : "");
            _ = wire.Names is null
                ? Write(json, item)
                : Write(Quote(json, "[", wire.Names[count]).Append(','), item).Append(']');
            count++;
        }
        return json.Append("]}");
    }

    private static double ReadNumber(string digits) => digits switch
    {
        "NaN" => double.NaN,
        "Infinity" => double.PositiveInfinity,
        "-Infinity" => double.NegativeInfinity,
        _ => Numerals.ReadBare(digits) is var x && double.IsFinite(x) ? x : throw Malformed(),
    };

    private static Wire ReadFields(Wire wire, object? fields)
    {
        foreach (var field in fields is null ? [] : AsArray(fields))
        {
            if (AsArray(field) is not [string name, var value])
            {
                throw Malformed();
            }
            if (wire.WireHas(name))
            {
                throw FlangException.Mistyped($"the field {name} is given twice");
            }
            wire.WireWith(name, Read(value));
        }
        return wire;
    }

    private static string AsString(object? json) => json as string ?? throw Malformed();

    // Every level of a value is read through here.
    private static List<object?> AsArray(object? json)
    {
        CallStack.NeedRoom();
        return json as List<object?> ?? throw Malformed();
    }

    private static FlangException Malformed() => new("CLI", "an argument is not in tagged JSON");
}
