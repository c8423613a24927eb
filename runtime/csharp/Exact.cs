namespace Flang.Runtime;

using System;
using System.Numerics;

/// <summary>
/// The arithmetic of exact integers. One is a list of digits in base 2^22, lowest first, with no high zero.
/// </summary>
public static class Exact
{
    private const int Bits = 22;

    public static Seq<double> ExactSum(Seq<double> a, Seq<double> b) => OnDigits(a, b, BigInteger.Add);

    public static Seq<double> ExactDifference(Seq<double> a, Seq<double> b) => OnDigits(a, b, BigInteger.Subtract);

    public static Seq<double> ExactProduct(Seq<double> a, Seq<double> b) => OnDigits(a, b, BigInteger.Multiply);

    public static Seq<double> ExactQuotient(Seq<double> a, Seq<double> b) => OnDigits(a, b, BigInteger.Divide);

    public static Seq<double> ExactRemainder(Seq<double> a, Seq<double> b) => OnDigits(a, b, BigInteger.Remainder);

    public static Seq<double> ExactCommonFactor(Seq<double> a, Seq<double> b) =>
        OnDigits(a, b, BigInteger.GreatestCommonDivisor);

    private static Seq<double> OnDigits(Seq<double> a, Seq<double> b, Func<BigInteger, BigInteger, BigInteger> operate)
    {
        // A BigInteger has somewhat fewer than 2^31 bits.
        var fits = ((long)a.Size() + b.Size() + 16) * Bits < int.MaxValue;
        Values.Need(fits, "FLANG_MEMORY", "an exact number is too large", "");
        return ToDigits(operate(FromDigits(a), FromDigits(b)));
    }

    private static BigInteger FromDigits(Seq<double> digits)
    {
        var bytes = new byte[digits.Size() * Bits / 8 + 1];
        int place = 0, waiting = 0, count = 0;
        foreach (var digit in digits)
        {
            waiting |= (int)digit << count;
            for (count += Bits; count >= 8; count -= 8)
            {
                bytes[place++] = (byte)waiting;
                waiting >>= 8;
            }
        }
        bytes[place] = (byte)waiting;
        return new BigInteger(bytes, isUnsigned: true);
    }

    private static Seq<double> ToDigits(BigInteger number)
    {
        var bytes = number.ToByteArray(isUnsigned: true);
        var digits = new double[(number.GetBitLength() + Bits - 1) / Bits];
        int place = 0, waiting = 0, count = 0;
        for (var i = 0; i < digits.Length; i++)
        {
            for (; count < Bits && place < bytes.Length; count += 8)
            {
                waiting |= bytes[place++] << count;
            }
            digits[i] = waiting & ((1 << Bits) - 1);
            waiting >>= Bits;
            count -= Bits;
        }
        return Seq<double>.Of(digits);
    }
}
