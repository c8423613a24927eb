package flang.runtime;

/** Counts the steps of one evaluation. */
public final class Meter {
    /** The most depth that a caller may ask for. */
    static final int MAX_DEPTH = 250_000;
    /** The bytes of an evaluation's stack, of which only the part in use takes memory. */
    static final long STACK = 1L << 30;

    private final long steps;
    private final int depth;
    private long left;

    Meter(long steps, long depth) {
        this.steps = steps;
        this.depth = (int) Math.max(0, Math.min(depth, MAX_DEPTH));
        left = steps;
    }

    /** Allows one turn of a process exactly so many steps. */
    public static Meter turnMeter(double steps) {
        Meter meter = new Meter(1_000_000, 10_000);
        meter.left = (long) Math.min(steps, Numbers.LARGEST_EXACT);
        return meter;
    }

    /** The depth that is left to a nested call. */
    public static int deeper(int depth) {
        if (depth <= 1) {
            throw exceeded("calls nest deeper than the limit");
        }
        return depth - 1;
    }

    public void step() {
        if (--left < 0) {
            throw exceeded("the evaluation takes more steps than the limit");
        }
    }

    public Meter freshMeter() {
        return new Meter(steps, depth);
    }

    public int fullDepth() {
        return depth;
    }

    public boolean isSpent() {
        return left < 0;
    }

    static FlangException exceeded(String message) {
        return new FlangException("FLANG_RECURSION_LIMIT", message);
    }

    /** The failure that a caller is told of, whatever ended the evaluation. */
    static FlangException failure(Throwable cause) {
        if (cause instanceof FlangException failure) {
            return failure;
        } else if (cause instanceof StackOverflowError) {
            return exceeded("calls nest deeper than the stack allows");
        } else if (cause instanceof OutOfMemoryError) {
            return new FlangException("FLANG_MEMORY", "the program ran out of memory");
        }
        return new FlangException("FLANG_INTERNAL", cause.toString());
    }
}
