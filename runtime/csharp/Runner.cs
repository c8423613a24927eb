namespace Flang.Runtime;

using System;
using System.Collections.Generic;
using System.IO;
using System.Text;
using Request = System.Collections.Generic.Dictionary<string, object?>;

/// <summary>Answers requests of the runner protocol, one on each line of standard input.</summary>
public abstract class Runner(long steps, long depth)
{
    /// <summary>Serves until the input ends, on a thread whose stack outlasts the limit of depth.</summary>
    public void Start() => CallStack.Start(Serve, isBackground: false);

    /// <summary>Calls "function F", "example 0" or "service run". Gives null if there is no such way in.</summary>
    protected abstract Wire? Call(string way, Seq<Wire> arguments, Meter meter);

    private static object? Part<T>(Request request, string name) =>
        !Tagged.Has(request, name, out var part) || part is T ? part : throw Malformed();

    private static long Limit(Request request, string name, long usual) =>
        Part<string>(request, name) is string digits ? Words.Parse(Words.I64, digits) ?? throw Malformed() : usual;

    // Only a line feed ends a line. Gives null at the end of the input.
    private static byte[]? ReadLine(Stream input)
    {
        var line = new List<byte>();
        int next;
        while ((next = input.ReadByte()) is >= 0 and not '\n')
        {
            line.Add((byte)next);
        }
        return next < 0 && line.Count == 0 ? null : [.. line];
    }

    private static FlangException Malformed() => new(
        "CLI",
        "a request is an object: \"fn\" is a string, \"args\" an array, \"steps\" and \"depth\" digits in strings");

    private void Serve()
    {
        using var input = new BufferedStream(Console.OpenStandardInput());
        using var output = Console.OpenStandardOutput();
        while (ReadLine(input) is byte[] bytes)
        {
            var line = bytes.AsSpan(bytes.AsSpan().StartsWith("\ufeff"u8) ? 3 : 0).Trim(" \t\v\f\r"u8);
            if (!line.IsEmpty)
            {
                output.Write(Encoding.UTF8.GetBytes(Reply(line) + "\n"));
            }
        }
    }

    private string Reply(ReadOnlySpan<byte> line)
    {
        try
        {
            var request = Json.Read(line) as Request ?? throw Malformed();
            return request.ContainsKey("run") ? RunProcesses(request) : Evaluate(request);
        }
        catch (Exception cause)
        {
            var failure = FlangException.Of(cause);
            var json = Tagged.Quote(new(), "{\"ok\":false,\"code\":", failure.Code);
            return Tagged.Quote(json, ",\"message\":", failure.Message).Append('}').ToString();
        }
    }

    private string Evaluate(Request request)
    {
        var name = Part<string>(request, "fn") as string;
        var example = Part<double>(request, "example") is double number ? Numbers.Format(number) : null;
        var meter = Meter.First(Limit(request, "steps", steps), Limit(request, "depth", depth));
        var arguments = Part<List<object?>>(request, "args") is { } given ? Tagged.ReadAll(given) : Seq<Wire>.Empty();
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
    private string RunProcesses(Request request)
    {
        var sorted = new SortedDictionary<string, string>(StringComparer.Ordinal);
        foreach (var setting in request)
        {
            sorted[setting.Key] = setting.Value as string
                ?? throw new FlangException("CLI", "every value in a request for a run is a string");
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
