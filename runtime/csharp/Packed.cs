namespace Flang.Runtime;

using System;
using System.Runtime.CompilerServices;

/// <summary>
/// Doubles that are packed in machine integers. A whole number within 2^53 of zero is itself, and each larger double
/// counts one more. A fraction's bits are added to the infinity, and those of 1, which is no fraction, stand for NaN
/// and -0. Each routine is quick on small whole numbers, and leaves any others to doubles.
/// </summary>
public static class Packed
{
    private const MethodImplOptions Inline = MethodImplOptions.AggressiveInlining;
    private const long LastPlain = 1L << 53;
    private const long LargeOffset = ((1023L + 53) << 52) - LastPlain;
    private const long Infinity = (2047L << 52) - LargeOffset;
    private const long NaN = Infinity + (1023L << 52);

    [MethodImpl(Inline)]
    public static long Pack(double x)
    {
        var n = double.ConvertToIntegerNative<long>(x);
        return BitConverter.DoubleToInt64Bits(n) == BitConverter.DoubleToInt64Bits(x) && IsPlain(n) ? n : PackRare(x);
    }

    [MethodImpl(Inline)]
    public static double Unpack(long n) => IsPlain(n) ? n : UnpackRare(n);

    /// <summary>A counter that steps by 1 stays at 2^53, as a double does.</summary>
    public static long Capped(long n) => Math.Min(n, LastPlain);

    [MethodImpl(Inline)]
    public static long CheckedPlus(long a, long b) => AreSmall(a, b) ? a + b : Rare('+', a, b);

    [MethodImpl(Inline)]
    public static long CheckedMinus(long a, long b) => AreSmall(a, b) ? a - b : Rare('-', a, b);

    [MethodImpl(Inline)]
    public static long CheckedTimes(long a, long b) =>
        AreSmall(a, b) && Math.Abs((double)a * b) < LastPlain ? a * b : Rare('*', a, b);

    [MethodImpl(Inline)]
    public static long CheckedDivide(long a, long b) =>
        AreCounts(a, b) && (ulong)a % (ulong)b == 0 ? (long)((ulong)a / (ulong)b) : Rare('/', a, b);

    [MethodImpl(Inline)]
    public static long CheckedModulo(long a, long b) => AreCounts(a, b) ? (long)((ulong)a % (ulong)b) : Rare('%', a, b);

    [MethodImpl(Inline)]
    public static bool CheckedLess(long a, long b) => AreSmall(a, b) ? a < b : Unpack(a) < Unpack(b);

    [MethodImpl(Inline)]
    public static bool CheckedAtMost(long a, long b) => AreSmall(a, b) ? a <= b : Unpack(a) <= Unpack(b);

    public static bool CheckedGreater(long a, long b) => CheckedLess(b, a);

    public static bool CheckedAtLeast(long a, long b) => CheckedAtMost(b, a);

    [MethodImpl(Inline)]
    private static bool IsPlain(long n) => (ulong)(n + LastPlain) <= 2 * LastPlain;

    // Whether both are within 2^52 of zero.
    [MethodImpl(Inline)]
    private static bool AreSmall(long a, long b) => ((a + (1L << 52)) | (b + (1L << 52))) >>> 53 == 0;

    // Whether both are plain, the first at least 0 and the second at least 1.
    [MethodImpl(Inline)]
    private static bool AreCounts(long a, long b) => (a | (b - 1)) >>> 53 == 0;

    private static long Rare(char sign, long a, long b) => Pack(sign switch
    {
        '+' => Unpack(a) + Unpack(b),
        '-' => Unpack(a) - Unpack(b),
        '*' => Numbers.Times(Unpack(a), Unpack(b)),
        '/' => Numbers.Divide(Unpack(a), Unpack(b)),
        _ => Numbers.Modulo(Unpack(a), Unpack(b)),
    });

    private static long PackRare(double x)
    {
        if (double.IsNaN(x) || x == 0)
        {
            return x == 0 ? -NaN : NaN;
        }
        var size = BitConverter.DoubleToInt64Bits(Math.Abs(x)) + (Math.Abs(x) > LastPlain ? -LargeOffset : Infinity);
        return x < 0 ? -size : size;
    }

    private static double UnpackRare(long n)
    {
        var size = Math.Abs(n);
        if (size == NaN)
        {
            return n < 0 ? -0.0 : double.NaN;
        }
        return Math.CopySign(BitConverter.Int64BitsToDouble(size + (size <= Infinity ? LargeOffset : -Infinity)), n);
    }
}
