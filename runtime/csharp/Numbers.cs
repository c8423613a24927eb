namespace Flang.Runtime;

using System;
using System.Globalization;

/// <summary>Operations on numbers. Adding 0.0 turns -0 into 0.</summary>
public static class Numbers
{
    internal const long LargestExact = (1L << 53) - 1;

    public static double Times(double a, double b) => a * b + 0.0;

    public static double Divide(double a, double b) => a / b + 0.0;

    public static double Percent(double rate, double amount) => Times(rate / 100, amount);

    /// <summary>The remainder of integers is much the faster.</summary>
    public static double Modulo(double a, double b)
    {
        long x = (long)a, y = (long)b;
        return x == a && y == b && y > 0 && Math.Max(x, y) < long.MaxValue ? x % y : a % b + 0.0;
    }

    /// <summary>NaN equals NaN, and 0 is not -0.</summary>
    public static bool Same(double a, double b) =>
        BitConverter.DoubleToInt64Bits(a) == BitConverter.DoubleToInt64Bits(b) || double.IsNaN(a) && double.IsNaN(b);

    public static bool InRange(double x, double low, double high) => x >= low && x <= high && x == Math.Floor(x);

    public static bool IsSorted(Seq<double> items)
    {
        for (var rest = items; rest.Size() > 1; rest = rest.Tail())
        {
            if (!(rest.Head() <= rest.Tail().Head()))
            {
                return false;
            }
        }
        return true;
    }

    public static Text FromCode(double code) => Text.Character((int)code);

    public static Text FromCode(long code) => Text.Character((int)code);

    /// <summary>What doubles would give, for a sum or a product of machine integers.</summary>
    public static long Rounded(long sum) => (ulong)(sum + LargestExact) > 2 * LargestExact ? (long)(double)sum : sum;

    /// <summary>Counts a position from 0.</summary>
    public static int Offset(double position, double origin) =>
        double.ConvertToIntegerNative<int>(position) - (int)origin;

    public static int Offset(long position, double origin) => (int)position - (int)origin;

    /// <summary>The same, or -1 for a number that is no position.</summary>
    public static int OffsetIfAny(double position, double origin) =>
        position >= 0 && Same((int)position, position) ? Offset(position, origin) : -1;

    public static int OffsetIfAny(long position, double origin) =>
        (ulong)position <= int.MaxValue ? Offset(position, origin) : -1;

    public static Text ToText(double x) => Text.Of(Format(x));

    public static void NeedCode(double code, string site)
    {
        if (!InRange(code, 0, 0x10ffff) || code is >= 0xd800 and <= 0xdfff)
        {
            throw FlangException.BadArgument(site, "no character has the code " + Format(code));
        }
    }

    public static void NeedCount(double count, double greatest, string site)
    {
        if (!InRange(count, 0, greatest) || double.IsInfinity(count))
        {
            throw FlangException.BadArgument(site, $"a word cannot be moved by {Format(count)} bits");
        }
    }

    public static void NeedFall(double current, double next, string call, string site)
    {
        if (!(next < current))
        {
            throw BadMeasure(current, next, call + " does not fall", site);
        }
    }

    public static void NeedCountdown(double current, double next, string call, string site)
    {
        NeedFall(current, next, call, site);
        if (next < 0 || next != Math.Floor(next))
        {
            throw BadMeasure(current, next, call + (next < 0 ? " becomes negative" : " is not whole"), site);
        }
    }

    public static void NeedPosition(int length, long position, double origin, string site)
    {
        if ((ulong)(position - (int)origin) >= (ulong)length)
        {
            throw BadPosition(length, Packed.Unpack(position), site);
        }
    }

    public static void NeedPosition(int length, double position, double origin, string site)
    {
        if (!InRange(position, origin, origin + length - 1))
        {
            throw BadPosition(length, position, site);
        }
    }

    // Spells a number as ECMAScript does.
    internal static string Format(double x)
    {
        if (InRange(x, -LargestExact, LargestExact))
        {
            return ((long)x).ToString(CultureInfo.InvariantCulture);
        }
        if (!double.IsFinite(x))
        {
            return x.ToString(CultureInfo.InvariantCulture);
        }
        if (x < 0)
        {
            return "-" + Format(-x);
        }
        var (digits, point) = Shortest(x);
        return point switch
        {
            > 21 or <= -6 => digits.Insert(1, digits.Length > 1 ? "." : "") + (point > 0 ? "e+" : "e")
                + Format(point - 1),
            <= 0 => "0." + new string('0', -point) + digits,
            _ => point >= digits.Length ? digits.PadRight(point, '0') : digits.Insert(point, "."),
        };
    }

    // The fewest digits that read back, and how many places lie before the decimal point.
    private static (string Digits, int Point) Shortest(double x)
    {
        var plain = CultureInfo.InvariantCulture;
        var numeral = x.ToString("R", plain);
        // At a few powers of two, "R" stops one digit early.
        var parts = (double.Parse(numeral, plain) == x ? numeral : x.ToString("E16", plain)).Split('E');
        var all = parts[0].Replace(".", "");
        var digits = all.TrimStart('0');
        var point = parts[0].Split('.')[0].Length - (all.Length - digits.Length);
        return (digits.TrimEnd('0'), parts.Length == 1 ? point : point + int.Parse(parts[1], plain));
    }

    private static FlangException BadPosition(int length, double position, string site) =>
        FlangException.BadArgument(site, $"there is no position {Format(position)} in a length of {length}");

    private static FlangException BadMeasure(double current, double next, string fault, string site) =>
        FlangException.At(site, "FLANG_MEASURE", $"{fault}: from {Format(current)} to {Format(next)}");
}
