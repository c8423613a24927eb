namespace Flang.Runtime;

using System;
using System.Collections.Generic;
using System.Text.Json;

// Reads JSON as dictionaries, lists, strings, doubles, booleans and null. JsonDocument would take time
// that is quadratic in the depth.
internal static class Json
{
    internal static object? Read(ReadOnlySpan<byte> text)
    {
        // A field of a tagged value is three levels of JSON.
        var reader = new Utf8JsonReader(text, new JsonReaderOptions { MaxDepth = 3 * Meter.MaxDepth + 16 });
        try
        {
            reader.Read();
            var value = Value(ref reader);
            // This throws unless the text ends here.
            reader.Read();
            return value;
        }
        catch (JsonException cause)
        {
            throw new FlangException("CLI", "the request is not JSON: " + cause.Message);
        }
        catch (InvalidOperationException)
        {
            throw new FlangException("CLI", "the request is not Unicode text");
        }
    }

    private static object? Value(ref Utf8JsonReader reader) => reader.TokenType switch
    {
        JsonTokenType.StartArray => Items(ref reader),
        JsonTokenType.StartObject => Members(ref reader),
        JsonTokenType.String => reader.GetString(),
        JsonTokenType.Number => reader.GetDouble(),
        JsonTokenType.Null => null,
        _ => reader.GetBoolean(),
    };

    private static List<object?> Items(ref Utf8JsonReader reader)
    {
        CallStack.NeedRoom();
        var items = new List<object?>();
        while (reader.Read() && reader.TokenType != JsonTokenType.EndArray)
        {
            items.Add(Value(ref reader));
        }
        return items;
    }

    private static Dictionary<string, object?> Members(ref Utf8JsonReader reader)
    {
        CallStack.NeedRoom();
        var members = new Dictionary<string, object?>();
        while (reader.Read() && reader.TokenType != JsonTokenType.EndObject)
        {
            var name = reader.GetString()!;
            reader.Read();
            members[name] = Value(ref reader);
        }
        return members;
    }
}
