package flang.runtime;

/**
 * Doubles that are packed in machine integers. A whole number within 2^53 of zero is itself, and each larger double
 * counts one more. A fraction's bits are added to the infinity, and those of 1, which is no fraction, stand for NaN
 * and -0. Each routine is quick on small whole numbers, and leaves any others to doubles.
 */
public final class Packed {
    private static final long LAST_PLAIN = 1L << 53;
    private static final long LARGE_OFFSET = ((1023L + 53) << 52) - LAST_PLAIN;
    private static final long INFINITY = (2047L << 52) - LARGE_OFFSET;
    private static final long NAN = INFINITY + (1023L << 52);

    private Packed() {}

    public static long pack(double x) {
        long n = (long) x;
        return Double.doubleToRawLongBits(n) == Double.doubleToRawLongBits(x) && isPlain(n) ? n : packRare(x);
    }

    public static double unpack(long n) {
        return isPlain(n) ? n : unpackRare(n);
    }

    /** A counter that steps by 1 stays at 2^53, as a double does. */
    public static long capped(long n) {
        return Math.min(n, LAST_PLAIN);
    }

    public static long checkedPlus(long a, long b) {
        return areSmall(a, b) ? a + b : pack(unpack(a) + unpack(b));
    }

    public static long checkedMinus(long a, long b) {
        return areSmall(a, b) ? a - b : pack(unpack(a) - unpack(b));
    }

    public static long checkedTimes(long a, long b) {
        boolean fits = areSmall(a, b) && Math.multiplyHigh(a, b) == (a * b) >> 63 && isPlain(a * b);
        return fits ? a * b : pack(Numbers.times(unpack(a), unpack(b)));
    }

    public static long checkedDivide(long a, long b) {
        return areCounts(a, b) && a % b == 0 ? a / b : pack(Numbers.divide(unpack(a), unpack(b)));
    }

    public static long checkedModulo(long a, long b) {
        return areCounts(a, b) ? a % b : pack(Numbers.modulo(unpack(a), unpack(b)));
    }

    public static boolean checkedLess(long a, long b) {
        return areSmall(a, b) ? a < b : unpack(a) < unpack(b);
    }

    public static boolean checkedAtMost(long a, long b) {
        return areSmall(a, b) ? a <= b : unpack(a) <= unpack(b);
    }

    public static boolean checkedGreater(long a, long b) {
        return checkedLess(b, a);
    }

    public static boolean checkedAtLeast(long a, long b) {
        return checkedAtMost(b, a);
    }

    private static boolean isPlain(long n) {
        return n >= -LAST_PLAIN && n <= LAST_PLAIN;
    }

    /** Whether both are within 2^52 of zero. */
    private static boolean areSmall(long a, long b) {
        return ((a + (1L << 52)) | (b + (1L << 52))) >>> 53 == 0;
    }

    /** Whether both are plain, the first at least 0 and the second at least 1. */
    private static boolean areCounts(long a, long b) {
        return (a | (b - 1)) >>> 53 == 0;
    }

    private static long packRare(double x) {
        if (Double.isNaN(x)) {
            return NAN;
        } else if (x == 0) {
            return -NAN;
        }
        long size = Double.doubleToRawLongBits(Math.abs(x)) + (Math.abs(x) > LAST_PLAIN ? -LARGE_OFFSET : INFINITY);
        return x < 0 ? -size : size;
    }

    private static double unpackRare(long n) {
        long size = Math.abs(n);
        if (size == NAN) {
            return n < 0 ? -0.0 : Double.NaN;
        }
        return Math.copySign(Double.longBitsToDouble(size + (size <= INFINITY ? LARGE_OFFSET : -INFINITY)), n);
    }
}
