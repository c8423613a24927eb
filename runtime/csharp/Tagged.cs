namespace Flang.Runtime;

using System.Globalization;
using System.Text;
using System.Text.Json;

// Wires in the tagged JSON of the runner protocol.
internal static class Tagged
{
    internal static Wire Read(JsonElement json) => json.ValueKind switch
    {
        JsonValueKind.Null => Wire.Of(Unit.Value),
        JsonValueKind.True or JsonValueKind.False => Wire.Of(json.GetBoolean()),
        JsonValueKind.Object => json.GetPropertyCount() switch
        {
            2 when Has(json, "w", out var type) && Has(json, "v", out var digits) =>
                Wire.OfWord(AsString(type), AsString(digits)),
            2 when json.TryGetProperty("f", out var fields) && Has(json, "v", out var name) =>
                ReadFields(Wire.NewWireVariant(AsString(name)), fields),
            1 when Has(json, "v", out var name) => Wire.NewWireVariant(AsString(name)),
            1 when Has(json, "n", out var digits) => Wire.Of(ReadNumber(AsString(digits))),
            1 when Has(json, "s", out var text) => Wire.Of(AsString(text)),
            1 when Has(json, "l", out var items) => Wire.Of(ReadAll(items)),
            1 when Has(json, "r", out var fields) => ReadFields(Wire.NewWireRecord(), fields),
            _ => throw Malformed(),
        },
        _ => throw Malformed(),
    };

    internal static Seq<Wire> ReadAll(JsonElement items)
    {
        var wires = Seq<Wire>.Empty();
        foreach (var item in AsArray(items).EnumerateArray())
        {
            wires = wires.Add(Read(item));
        }
        return wires;
    }

    // A member that is null counts as absent.
    internal static bool Has(JsonElement json, string name, out JsonElement member) =>
        json.TryGetProperty(name, out member) && member.ValueKind != JsonValueKind.Null;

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

    private static Wire ReadFields(Wire wire, JsonElement fields)
    {
        if (fields.ValueKind == JsonValueKind.Null)
        {
            return wire;
        }
        foreach (var pair in AsArray(fields).EnumerateArray())
        {
            var name = AsArray(pair).GetArrayLength() == 2 ? AsString(pair[0]) : throw Malformed();
            if (wire.WireHas(name))
            {
                throw FlangException.Mistyped($"the field {name} is given twice");
            }
            wire.WireWith(name, Read(pair[1]));
        }
        return wire;
    }

    private static string AsString(JsonElement json) =>
        json.ValueKind == JsonValueKind.String ? json.GetString()! : throw Malformed();

    private static JsonElement AsArray(JsonElement json) =>
        json.ValueKind == JsonValueKind.Array ? json : throw Malformed();

    private static FlangException Malformed() => new("CLI", "an argument is not in tagged JSON");
}
