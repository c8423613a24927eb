package flang.runtime;

import java.math.BigInteger;
import java.util.function.BinaryOperator;

/** The arithmetic of exact integers. One is a list of digits in base 2^22, lowest first, with no high zero. */
public final class Exact {
    private static final int BITS = 22;

    private Exact() {}

    public static Seq<Double> exactSum(Seq<Double> a, Seq<Double> b) {
        return onDigits(a, b, BigInteger::add);
    }

    public static Seq<Double> exactDifference(Seq<Double> a, Seq<Double> b) {
        return onDigits(a, b, BigInteger::subtract);
    }

    public static Seq<Double> exactProduct(Seq<Double> a, Seq<Double> b) {
        return onDigits(a, b, BigInteger::multiply);
    }

    public static Seq<Double> exactQuotient(Seq<Double> a, Seq<Double> b) {
        return onDigits(a, b, BigInteger::divide);
    }

    public static Seq<Double> exactRemainder(Seq<Double> a, Seq<Double> b) {
        return onDigits(a, b, BigInteger::remainder);
    }

    public static Seq<Double> exactCommonFactor(Seq<Double> a, Seq<Double> b) {
        return onDigits(a, b, BigInteger::gcd);
    }

    private static Seq<Double> onDigits(Seq<Double> a, Seq<Double> b, BinaryOperator<BigInteger> operate) {
        // A BigInteger has fewer than 2^31 bits.
        boolean fits = ((long) a.size() + b.size() + 4) * BITS < Integer.MAX_VALUE;
        Values.need(fits, "FLANG_MEMORY", "an exact number is too large", "");
        return toDigits(operate.apply(fromDigits(a), fromDigits(b)));
    }

    private static BigInteger fromDigits(Seq<Double> digits) {
        byte[] bytes = new byte[digits.size() * BITS / 8 + 1];
        int place = bytes.length;
        int waiting = 0;
        int count = 0;
        for (Cursor<Double> rest = digits.cursor(); !rest.isEmpty(); rest.advance()) {
            waiting |= (int) rest.headDouble() << count;
            for (count += BITS; count >= 8; count -= 8) {
                bytes[--place] = (byte) waiting;
                waiting >>= 8;
            }
        }
        bytes[0] = (byte) waiting;
        return new BigInteger(1, bytes);
    }

    private static Seq<Double> toDigits(BigInteger number) {
        byte[] bytes = number.toByteArray();
        double[] digits = new double[(number.bitLength() + BITS - 1) / BITS];
        int place = bytes.length;
        int waiting = 0;
        int count = 0;
        for (int i = 0; i < digits.length; i++) {
            for (; count < BITS && place > 0; count += 8) {
                waiting |= Byte.toUnsignedInt(bytes[--place]) << count;
            }
            digits[i] = waiting & ((1 << BITS) - 1);
            waiting >>= BITS;
            count -= BITS;
        }
        return Seq.of(digits);
    }
}
