package flang.runtime;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Operations on numbers. Adding 0.0 turns -0 into 0. */
public final class Numbers {
    static final long LARGEST_EXACT = (1L << 53) - 1;

    private Numbers() {}

    public static double times(double a, double b) {
        return a * b + 0.0;
    }

    public static double divide(double a, double b) {
        return a / b + 0.0;
    }

    public static double percent(double rate, double amount) {
        return times(rate / 100, amount);
    }

    /** The remainder of integers is much the faster. */
    public static double modulo(double a, double b) {
        long x = (long) a;
        long y = (long) b;
        if (x == a && y == b && y > 0 && Math.max(x, y) < Long.MAX_VALUE) {
            return x % y;
        }
        return a % b + 0.0;
    }

    /** NaN equals NaN, and 0 is not -0. */
    public static boolean same(double a, double b) {
        return Double.doubleToLongBits(a) == Double.doubleToLongBits(b);
    }

    public static boolean inRange(double x, double low, double high) {
        return x >= low && x <= high && x == Math.rint(x);
    }

    public static boolean isSorted(Seq<Double> items) {
        for (int i = 1; i < items.size(); i++) {
            if (!(items.atDouble(i - 1) <= items.atDouble(i))) {
                return false;
            }
        }
        return true;
    }

    public static Text fromCode(double code) {
        return Text.character((int) code);
    }

    public static Text fromCode(long code) {
        return Text.character((int) code);
    }

    /** What doubles would give, for a sum or a product of machine integers. */
    public static long rounded(long sum) {
        return Math.abs(sum) > LARGEST_EXACT ? (long) (double) sum : sum;
    }

    /** Counts a position from 0. */
    public static int offset(double position, double base) {
        return (int) position - (int) base;
    }

    public static int offset(long position, double base) {
        return (int) position - (int) base;
    }

    /** The same, or -1 for a number that is no position. */
    public static int offsetIfAny(double position, double base) {
        return position >= 0 && same((int) position, position) ? offset(position, base) : -1;
    }

    public static int offsetIfAny(long position, double base) {
        return position >= 0 && (int) position == position ? offset(position, base) : -1;
    }

    public static Text toText(double x) {
        return Text.of(format(x));
    }

    public static void needCode(double code, String site) {
        if (!inRange(code, 0, Character.MAX_CODE_POINT) || code >= 0xd800 && code <= 0xdfff) {
            throw badArgument(site, "no character has the code " + format(code));
        }
    }

    public static void needCount(double count, double greatest, String site) {
        if (!inRange(count, 0, greatest) || Double.isInfinite(count)) {
            throw badArgument(site, "a word cannot be moved by " + format(count) + " bits");
        }
    }

    public static void needFall(double current, double next, String call, String site) {
        if (!(next < current)) {
            throw badMeasure(current, next, call + " does not fall", site);
        }
    }

    public static void needCountdown(double current, double next, String call, String site) {
        needFall(current, next, call, site);
        if (next < 0 || next != Math.rint(next)) {
            throw badMeasure(current, next, call + (next < 0 ? " becomes negative" : " is not whole"), site);
        }
    }

    public static void needPosition(int length, double position, double base, String site) {
        if (!((int) position == position && position >= base && position - base < length)) {
            throw badPosition(length, position, site);
        }
    }

    public static void needPosition(int length, long position, double base, String site) {
        if (position < (int) base || position - (int) base >= length) {
            throw badPosition(length, Packed.unpack(position), site);
        }
    }

    private static FlangException badPosition(int length, double position, String site) {
        return badArgument(site, "there is no position " + format(position) + " in a length of " + length);
    }

    static FlangException badArgument(String site, String message) {
        return FlangException.at(site, "FLANG_BUILTIN_ARGS", message);
    }

    private static FlangException badMeasure(double current, double next, String fault, String site) {
        return FlangException.at(site, "FLANG_MEASURE", fault + ": from " + format(current) + " to " + format(next));
    }

    /** Spells a number as ECMAScript does. */
    static String format(double x) {
        if (inRange(x, -LARGEST_EXACT, LARGEST_EXACT)) {
            return Long.toString((long) x);
        } else if (!Double.isFinite(x)) {
            return Double.toString(x);
        } else if (x < 0) {
            return "-" + format(-x);
        }
        BigDecimal decimal = shortest(x).stripTrailingZeros();
        if (x >= 1e-6 && x < 1e21) {
            return decimal.toPlainString();
        }
        String digits = decimal.unscaledValue().toString();
        int exponent = digits.length() - 1 - decimal.scale();
        String fraction = digits.length() == 1 ? "" : "." + digits.substring(1);
        return digits.charAt(0) + fraction + (exponent < 0 ? "e" : "e+") + exponent;
    }

    /**
     * Before Java 19, Double.toString may give too many digits. Any numeral of up to 15 digits
     * survives a normal double, so the search starts there. The gap above a power of two is the
     * wider, so rounding up may read back where rounding to the nearest does not.
     */
    private static BigDecimal shortest(double x) {
        BigDecimal exact = new BigDecimal(x);
        for (int digits = x < Double.MIN_NORMAL ? 1 : 15; ; digits++) {
            for (RoundingMode mode : new RoundingMode[] {RoundingMode.HALF_EVEN, RoundingMode.UP}) {
                BigDecimal rounded = exact.round(new MathContext(digits, mode));
                if (Double.parseDouble(rounded.toString()) == x) {
                    return rounded;
                }
            }
        }
    }
}
