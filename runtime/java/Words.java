package flang.runtime;

import java.math.BigInteger;

/**
 * Machine words, each extended to a long; a u64 keeps its bits. A word's type is its width, negated
 * if it is signed. Arithmetic wraps, and the guards say whether it did.
 */
public final class Words {
    public static final int U8 = 8;
    public static final int U16 = 16;
    public static final int U32 = 32;
    public static final int U64 = 64;
    public static final int I8 = -8;
    public static final int I16 = -16;
    public static final int I32 = -32;
    public static final int I64 = -64;
    /** Stands for number as the goal of a conversion. */
    public static final int NUMBER = 0;

    private Words() {}

    public static long wrap(int type, long a) {
        int spare = 64 - Math.abs(type);
        return type < 0 ? a << spare >> spare : a << spare >>> spare;
    }

    public static long plus(int type, long a, long b) {
        return wrap(type, a + b);
    }

    public static long minus(int type, long a, long b) {
        return wrap(type, a - b);
    }

    public static long times(int type, long a, long b) {
        return wrap(type, a * b);
    }

    public static long divide(int type, long a, long b) {
        return type == U64 ? Long.divideUnsigned(a, b) : wrap(type, a / b);
    }

    public static long modulo(int type, long a, long b) {
        return type == U64 ? Long.remainderUnsigned(a, b) : a % b;
    }

    /** The upper half of the full product of two unsigned words. */
    public static long highProduct(int type, long a, long b) {
        return type == U64 ? Math.multiplyHigh(a, b) + (a >> 63 & b) + (b >> 63 & a) : a * b >>> type;
    }

    public static long bitNot(int type, long a) {
        return wrap(type, ~a);
    }

    public static long shiftLeft(int type, long a, double count) {
        return count >= 64 ? 0 : wrap(type, a << (int) count);
    }

    public static long shiftRight(int type, long a, double count) {
        if (type < 0) {
            return a >> Math.min((int) count, 63);
        }
        return count >= 64 ? 0 : a >>> (int) count;
    }

    public static long rotateLeft(int type, long a, long count) {
        int width = Math.abs(type);
        int turns = (int) count & width - 1;
        long bits = wrap(width, a);
        return wrap(type, bits << turns | bits >>> width - turns);
    }

    public static long rotateLeft(int type, long a, double count) {
        return rotateLeft(type, a, (long) Numbers.modulo(count, 64));
    }

    public static long rotateRight(int type, long a, long count) {
        return rotateLeft(type, a, -count);
    }

    public static long rotateRight(int type, long a, double count) {
        return rotateRight(type, a, (long) Numbers.modulo(count, 64));
    }

    public static boolean same(int type, long a, long b) {
        return a == b;
    }

    public static int compare(int type, long a, long b) {
        return type == U64 ? Long.compareUnsigned(a, b) : Long.compare(a, b);
    }

    public static long fromNumber(double x) {
        return x >= 0x1p63 ? (long) (x - 0x1p64) : (long) x;
    }

    public static double toNumber(int type, long a) {
        return type == U64 && a < 0 ? (a >>> 1 | a & 1) * 2.0 : a;
    }

    public static Text toText(int type, long a) {
        return Text.of(format(type, a));
    }

    public static Wire toWire(int type, long a) {
        return Wire.word(name(type), format(type, a));
    }

    public static void needPlus(int type, long a, long b, String site) {
        need(compare(type, plus(type, a, b), a) < 0 == (type < 0 && b < 0), type, a, "plus", b, site);
    }

    public static void needMinus(int type, long a, long b, String site) {
        need(compare(type, minus(type, a, b), a) > 0 == (type < 0 && b < 0), type, a, "minus", b, site);
    }

    public static void needTimes(int type, long a, long b, String site) {
        boolean fits = type > 0
            ? highProduct(type, a, b) == 0
            : Math.multiplyHigh(a, b) == a * b >> 63 && times(type, a, b) == a * b;
        need(fits, type, a, "times", b, site);
    }

    public static void needDivide(int type, long a, long b, String site) {
        need(b != 0 && !(type < 0 && b == -1 && a == -1L << -type - 1), type, a, "divided by", b, site);
    }

    public static void needModulo(int type, long a, long b, String site) {
        need(b != 0, type, a, "modulo", b, site);
    }

    public static void needCount(int type, long count, double greatest, String site) {
        if (!Numbers.inRange(toNumber(type, count), 0, greatest)) {
            throw Numbers.badArgument(site, "a word cannot be moved by " + format(type, count) + " bits");
        }
    }

    public static void needConversion(int type, long a, int goal, String site) {
        boolean fits = goal == NUMBER
            ? Math.abs(toNumber(type, a)) <= Numbers.LARGEST_EXACT
            : wrap(goal, a) == a && (a >= 0 || type < 0 == goal < 0);
        if (!fits) {
            throw outOfRange(format(type, a), site);
        }
    }

    public static void needConversion(double x, int goal, String site) {
        double end = Math.scalb(1.0, goal < 0 ? -goal - 1 : goal);
        if (!Numbers.inRange(x, goal < 0 ? -end : 0, end) || x == end) {
            throw outOfRange(Numbers.format(x), site);
        }
    }

    /** The word that some digits spell, or null if this type has none. */
    static Long parse(int type, String digits) {
        if (!digits.matches("[+-]?[0-9]+")) {
            return null;
        }
        BigInteger value = new BigInteger(digits);
        long word = wrap(type, value.longValue());
        return format(type, word).equals(value.toString()) ? word : null;
    }

    static String name(int type) {
        return (type < 0 ? "i" : "u") + Math.abs(type);
    }

    private static String format(int type, long a) {
        return type == U64 ? Long.toUnsignedString(a) : Long.toString(a);
    }

    private static void need(boolean fits, int type, long a, String operator, long b, String site) {
        if (!fits) {
            String sum = format(type, a) + " " + operator + " " + format(type, b);
            throw FlangException.at(site, "FLANG_OVERFLOW", sum + " is no " + name(type));
        }
    }

    private static FlangException outOfRange(String value, String site) {
        return FlangException.at(site, "FLANG_OVERFLOW", value + " is out of range for the conversion");
    }
}
