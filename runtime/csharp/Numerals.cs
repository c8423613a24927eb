namespace Flang.Runtime;

using System;
using System.Buffers;
using System.Globalization;
using System.Text;

// Reads decimal numerals.
internal static class Numerals
{
    private const string Blanks = "\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008"
        + "\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff";

    private static readonly SearchValues<char> Signs = SearchValues.Create("+-.0123456789eE");

    // NaN for what is no numeral, and an infinity for one that is too large.
    internal static double Read(string text) => ReadBare(text.Trim(Blanks.ToCharArray()));

    // .NET would also take words, and a point with no digit after it.
    internal static double ReadBare(string text)
    {
        var point = text.IndexOf('.');
        var isPlain = !text.AsSpan().ContainsAnyExcept(Signs)
            && (point < 0 || point + 1 < text.Length && char.IsAsciiDigit(text[point + 1]));
        return isPlain && double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out var x)
            ? x
            : double.NaN;
    }

    // Why a text is no number, or empty if it is one.
    internal static string Fault(string text) => Read(text) switch
    {
        double.NaN => Quote(text) + " is not a decimal numeral",
        double.PositiveInfinity or double.NegativeInfinity => Quote(text) + " is too large for a number",
        _ => "",
    };

    // Quotes as Go does, since messages are the same on every target.
    private static string Quote(string text)
    {
        var quoted = new StringBuilder("\"");
        foreach (var rune in text.EnumerateRunes())
        {
            var named = rune.IsAscii ? "\a\b\f\n\r\t\v\"\\".IndexOf((char)rune.Value) : -1;
            quoted.Append(rune.Value switch
            {
                _ when named >= 0 => "\\" + "abfnrtv\"\\"[named],
                _ when IsPrintable(rune) => rune.ToString(),
                < 0x80 => $"\\x{rune.Value:x2}",
                < 0x10000 => $"\\u{rune.Value:x4}",
                _ => $"\\U{rune.Value:x8}",
            });
        }
        return quoted.Append('"').ToString();
    }

    // Controls, blanks, format characters, those for private use, and non-characters.
    // Every target has this list, so that the text depends on no version of Unicode.
    private static bool IsPrintable(Rune rune) => (rune.Value & 0xfffe) != 0xfffe && rune.Value is not (
        (>= 0x0 and <= 0x1f) or (>= 0x7f and <= 0xa0) or 0xad or (>= 0x600 and <= 0x605) or 0x61c or 0x6dd or 0x70f
        or (>= 0x890 and <= 0x891) or 0x8e2 or 0x1680 or 0x180e or (>= 0x2000 and <= 0x200f)
        or (>= 0x2028 and <= 0x202f) or (>= 0x205f and <= 0x206f) or 0x3000 or (>= 0xd7fc and <= 0xf8ff)
        or (>= 0xfdd0 and <= 0xfdef) or 0xfeff or (>= 0xffef and <= 0xfffb) or 0x110bd or 0x110cd
        or (>= 0x13430 and <= 0x1343f) or (>= 0x1bca0 and <= 0x1bca3) or (>= 0x1d173 and <= 0x1d17a)
        or (>= 0x323b0 and <= 0xe00ff) or (>= 0xe01f0 and <= 0x10ffff));
}
