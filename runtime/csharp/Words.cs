namespace Flang.Runtime;

using System;
using System.Globalization;

/// <summary>
/// Machine words, each extended to a long; a u64 keeps its bits. A word's type is its width, negated
/// if it is signed. Arithmetic wraps, and the guards say whether it did.
/// </summary>
public static class Words
{
    public const int U8 = 8, U16 = 16, U32 = 32, U64 = 64, I8 = -8, I16 = -16, I32 = -32, I64 = -64;
    /// <summary>Stands for number as the goal of a conversion.</summary>
    public const int NUMBER = 0;

    public static long Wrap(int type, long a) =>
        type < 0 ? a << (64 + type) >> (64 + type) : a << (64 - type) >>> (64 - type);

    public static long Plus(int type, long a, long b) => Wrap(type, a + b);

    public static long Minus(int type, long a, long b) => Wrap(type, a - b);

    public static long Times(int type, long a, long b) => Wrap(type, a * b);

    /// <summary>The processor refuses to divide the least long by -1.</summary>
    public static long Divide(int type, long a, long b) =>
        type == U64 ? (long)((ulong)a / (ulong)b) : Wrap(type, b == -1 ? -a : a / b);

    public static long Modulo(int type, long a, long b) =>
        type == U64 ? (long)((ulong)a % (ulong)b) : b == -1 ? 0 : a % b;

    /// <summary>The upper half of the full product of two unsigned words.</summary>
    public static long HighProduct(int type, long a, long b) =>
        type == U64 ? (long)Math.BigMul((ulong)a, (ulong)b, out _) : (a * b) >>> type;

    public static long BitNot(int type, long a) => Wrap(type, ~a);

    public static long ShiftLeft(int type, long a, double count) => count >= 64 ? 0 : Wrap(type, a << (int)count);

    public static long ShiftRight(int type, long a, double count) =>
        type < 0 ? a >> Math.Min((int)count, 63) : count >= 64 ? 0 : a >>> (int)count;

    public static long RotateLeft(int type, long a, long count)
    {
        var width = Math.Abs(type);
        var turns = (int)count & (width - 1);
        var bits = Wrap(width, a);
        return Wrap(type, bits << turns | bits >>> (width - turns));
    }

    public static long RotateLeft(int type, long a, double count) =>
        RotateLeft(type, a, (long)Numbers.Modulo(count, 64));

    public static long RotateRight(int type, long a, long count) => RotateLeft(type, a, -count);

    public static long RotateRight(int type, long a, double count) =>
        RotateRight(type, a, (long)Numbers.Modulo(count, 64));

    public static bool Same(int _, long a, long b) => a == b;

    public static int Compare(int type, long a, long b) =>
        type == U64 ? ((ulong)a).CompareTo((ulong)b) : a.CompareTo(b);

    public static long FromNumber(double x) => x < 0 ? (long)x : (long)(ulong)x;

    public static double ToNumber(int type, long a) => type == U64 ? (ulong)a : (double)a;

    public static Text ToText(int type, long a) => Text.Of(Format(type, a));

    public static Wire ToWire(int type, long a) => Wire.OfWord(Name(type), Format(type, a));

    public static void NeedPlus(int type, long a, long b, string site) =>
        Need(Compare(type, Plus(type, a, b), a) < 0 == (type < 0 && b < 0), type, a, "plus", b, site);

    public static void NeedMinus(int type, long a, long b, string site) =>
        Need(Compare(type, Minus(type, a, b), a) > 0 == (type < 0 && b < 0), type, a, "minus", b, site);

    public static void NeedTimes(int type, long a, long b, string site)
    {
        var fits = type > 0
            ? HighProduct(type, a, b) == 0
            : Math.BigMul(a, b, out var low) == low >> 63 && Wrap(type, low) == low;
        Need(fits, type, a, "times", b, site);
    }

    public static void NeedDivide(int type, long a, long b, string site) =>
        Need(b != 0 && !(type < 0 && b == -1 && a == -1L << (-type - 1)), type, a, "divided by", b, site);

    public static void NeedModulo(int type, long a, long b, string site) => Need(b != 0, type, a, "modulo", b, site);

    public static void NeedCount(int type, long count, double greatest, string site)
    {
        if (!Numbers.InRange(ToNumber(type, count), 0, greatest))
        {
            throw FlangException.BadArgument(site, $"a word cannot be moved by {Format(type, count)} bits");
        }
    }

    public static void NeedConversion(int type, long a, int goal, string site)
    {
        var fits = goal == NUMBER
            ? Math.Abs(ToNumber(type, a)) <= Numbers.LargestExact
            : Wrap(goal, a) == a && (a >= 0 || type < 0 == goal < 0);
        if (!fits)
        {
            throw OutOfRange(Format(type, a), site);
        }
    }

    public static void NeedConversion(double x, int goal, string site)
    {
        var end = Math.ScaleB(1, goal < 0 ? -goal - 1 : goal);
        if (!Numbers.InRange(x, goal < 0 ? -end : 0, end) || x == end)
        {
            throw OutOfRange(Numbers.Format(x), site);
        }
    }

    // The word that some digits spell, or null if this type has none.
    internal static long? Parse(int type, string digits)
    {
        const NumberStyles Signed = NumberStyles.AllowLeadingSign;
        if (type == U64)
        {
            return ulong.TryParse(digits, Signed, CultureInfo.InvariantCulture, out var bits) ? (long)bits : null;
        }
        return long.TryParse(digits, Signed, CultureInfo.InvariantCulture, out var a) && Wrap(type, a) == a ? a : null;
    }

    internal static string Name(int type) => (type < 0 ? "i" : "u") + Math.Abs(type);

    private static string Format(int type, long a) =>
        type == U64 ? ((ulong)a).ToString(CultureInfo.InvariantCulture) : a.ToString(CultureInfo.InvariantCulture);

    private static void Need(bool fits, int type, long a, string verb, long b, string site)
    {
        if (!fits)
        {
            throw Overflow(type, a, verb, b, site);
        }
    }

    private static FlangException Overflow(int type, long a, string verb, long b, string site) =>
        FlangException.At(site, "FLANG_OVERFLOW", $"{Format(type, a)} {verb} {Format(type, b)} is no {Name(type)}");

    private static FlangException OutOfRange(string value, string site) =>
        FlangException.At(site, "FLANG_OVERFLOW", value + " is out of range for the conversion");
}
