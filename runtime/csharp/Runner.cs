namespace Flang.Runtime;

using System;
using System.Collections.Generic;
using System.IO;
using System.Text;
using System.Text.Json;

/// <summary>Answers requests of the runner protocol, one on each line of standard input.</summary>
public abstract class Runner(long steps, long depth)
{
    /// <summary>Serves until the input ends, on a thread whose stack outlasts the limit of depth.</summary>
    public void Start() => CallStack.Start(Serve, isBackground: false);

    /// <summary>Calls "function F", "example 0" or "service run". Gives null if there is no such way in.</summary>
    protected abstract Wire? Call(string way, Seq<Wire> arguments, Meter meter);

    private static JsonElement? Part(JsonElement request, string name, JsonValueKind kind) =>
        !Tagged.Has(request, name, out var part) ? null : part.ValueKind == kind ? part : throw Malformed();

    private static long Limit(JsonElement request, string name, long usual) =>
        Part(request, name, JsonValueKind.String)?.GetString() is string digits
            ? Words.Parse(Words.I64, digits) ?? throw Malformed()
            : usual;

    private static FlangException Malformed() => new(
        "CLI",
        "a request is an object: \"fn\" is a string, \"args\" an array, \"steps\" and \"depth\" digits in strings");

    private void Serve()
    {
        using var input = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8, false);
        using var output = Console.OpenStandardOutput();
        while (input.ReadLine()?.TrimStart('\ufeff') is string line)
        {
            if (!string.IsNullOrWhiteSpace(line))
            {
                output.Write(Encoding.UTF8.GetBytes(Reply(line) + "\n"));
            }
        }
    }

    private string Reply(string line)
    {
        try
        {
            using var document = JsonDocument.Parse(line, new() { MaxDepth = Meter.MaxDepth });
            var request = document.RootElement.ValueKind == JsonValueKind.Object
                ? document.RootElement
                : throw Malformed();
            return request.TryGetProperty("run", out _) ? RunProcesses(request) : Evaluate(request);
        }
        catch (Exception cause)
        {
            var failure = cause is JsonException
                ? new FlangException("CLI", "the request is not JSON: " + cause.Message)
                : FlangException.Of(cause);
            var json = Tagged.Quote(new(), "{\"ok\":false,\"code\":", failure.Code);
            return Tagged.Quote(json, ",\"message\":", failure.Message).Append('}').ToString();
        }
    }

    private string Evaluate(JsonElement request)
    {
        var name = Part(request, "fn", JsonValueKind.String)?.GetString();
        var example = Part(request, "example", JsonValueKind.Number)?.GetRawText();
        var meter = Meter.First(Limit(request, "steps", steps), Limit(request, "depth", depth));
        var arguments = Part(request, "args", JsonValueKind.Array) is JsonElement given
            ? Tagged.ReadAll(given)
            : Seq<Wire>.Empty();
        var value = example is null ? null : Call("example " + example, arguments, meter);
        if (value is null)
        {
            Values.Need(name is not null, "CLI", "the request has no \"fn\"", "");
            value = Call("function " + name, arguments, meter)
                ?? throw new FlangException("FLANG_UNKNOWN_NAME", $"there is no function «{name}»");
        }
        return Tagged.Write(new("{\"ok\":true,\"value\":"), value).Append('}').ToString();
    }

    // The scheduler limits each turn itself, and writes the whole reply.
    private string RunProcesses(JsonElement request)
    {
        var sorted = new SortedDictionary<string, string>(StringComparer.Ordinal);
        foreach (var setting in request.EnumerateObject())
        {
            sorted[setting.Name] = setting.Value.ValueKind == JsonValueKind.String
                ? setting.Value.GetString()!
                : throw new FlangException("CLI", "every value in a request for a run is a string");
        }
        var settings = Seq<Wire>.Empty();
        foreach (var (key, value) in sorted)
        {
            var setting = Wire.NewWireRecord().WireWith("key", Wire.Of(key)).WireWith("value", Wire.Of(value));
            settings = settings.Add(setting);
        }
        var meter = Meter.First(long.MaxValue, Meter.MaxDepth);
        return Call("service run", Seq<Wire>.Of([Wire.Of(settings)]), meter)?.Spelling
            ?? throw new FlangException("FLANG_PROCESS", "the program has no processes");
    }
}
