namespace Flang.Runtime;

using System;

/// <summary>Ends an evaluation. Its code is stable; its message is for people.</summary>
public sealed class FlangException : Exception
{
    internal FlangException(string code, string message) : base(message) => Code = code;

    /// <summary>Such as FLANG_PRECONDITION.</summary>
    public string Code { get; }

    /// <summary>The code that a handler ended with. No supervisor may hide a failed audit.</summary>
    public Text Caught() => Code == "FLANG_UNSOUND" ? throw this : Text.Of(Code);

    // No file's name starts with a slash, so that marks the audit of a proved site.
    internal static FlangException At(string site, string code, string message) => site.StartsWith('/')
        ? At(site[1..], "FLANG_UNSOUND", message)
        : new(code, site == "" ? message : $"{message} (at {site})");

    internal static FlangException BadArgument(string site, string message) => At(site, "FLANG_BUILTIN_ARGS", message);

    internal static FlangException Mistyped(string message) => new("FLANG_TYPE", message);

    internal static FlangException Exceeded(string message) => new("FLANG_RECURSION_LIMIT", message);

    // The failure that a caller is told of, whatever ended the evaluation.
    internal static FlangException Of(Exception cause) => cause switch
    {
        FlangException failure => failure,
        OutOfMemoryException => new("FLANG_MEMORY", "the program ran out of memory"),
        _ => new("FLANG_INTERNAL", cause.ToString()),
    };
}
