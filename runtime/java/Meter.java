package flang.runtime;

/** Counts the steps of one evaluation. */
public final class Meter {
    /** The most depth that a caller may ask for. */
    static final int MAX_DEPTH = 1_000_000;
    /** The bytes of an evaluation's stack, of which only the part in use takes memory. */
    static final long STACK = Math.max(1L << 30, Math.min(Runtime.getRuntime().maxMemory(), 8L << 30));
    /** The limit of this thread's evaluation, for its message: a call knows only the depth that is left. */
    private static final ThreadLocal<Integer> DEPTH_LIMIT = new ThreadLocal<>();

    private final long steps;
    private final int depth;
    private long left;

    private Meter(long steps, long depth) {
        this.steps = steps;
        this.depth = (int) Math.max(0, Math.min(depth, MAX_DEPTH));
        left = steps;
    }

    /** The meter of a call from outside, which this thread will make. */
    static Meter first(long steps, long depth) {
        Meter meter = new Meter(steps, depth);
        DEPTH_LIMIT.set(meter.depth);
        return meter;
    }

    /** Allows one turn of a process exactly so many steps. */
    public static Meter turnMeter(double steps) {
        Meter meter = new Meter(1_000_000, 10_000);
        meter.left = (long) Math.min(steps, Numbers.LARGEST_EXACT);
        return meter;
    }

    /** The depth that is left to a call that the function makes. A walk over a value has no name. */
    public static int deeper(int depth, String function) {
        if (depth <= 1) {
            throw tooDeep(function);
        }
        return depth - 1;
    }

    public void step(String function) {
        if (--left < 0) {
            throw tooLong(function);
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

    private static FlangException tooDeep(String function) {
        if (function.isEmpty()) {
            return exceeded("a value nests deeper than " + MAX_DEPTH);
        }
        return exceeded("calls nest deeper than the limit of " + DEPTH_LIMIT.get() + ", in «" + function
            + "»; --max-depth sets it, up to " + MAX_DEPTH);
    }

    private FlangException tooLong(String function) {
        return exceeded("the evaluation takes more steps than the limit of " + steps + ", in «" + function
            + "»; --max-steps sets it");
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
