package flang.runtime;

/**
 * A list that one loop is growing. It holds all the free room of its array, so it needs no compare-and-set
 * for each item. A push changes it in place.
 */
public final class Builder<T> {
    /** The list that it started from, which is no chain. */
    private final Seq<T> origin;
    private Object slots;
    private int start;
    private int end;
    /** Where its room ends. */
    private int limit;

    Builder(Seq<T> origin) {
        this.origin = origin;
        slots = origin.block.slots;
        start = origin.start;
        end = origin.end;
        limit = origin.claim(Integer.MAX_VALUE) ? origin.block.capacity : end;
    }

    public int size() {
        return end - start;
    }

    public T at(int offset) {
        return Seq.cast(((Object[]) slots)[start + offset]);
    }

    public double atDouble(int offset) {
        return ((double[]) slots)[start + offset];
    }

    public long atLong(int offset) {
        return ((long[]) slots)[start + offset];
    }

    /** The loop may well add as many more as the guess says. */
    public Builder<T> push(T item, double guess) {
        if (end == limit) {
            grow(guess, Slots.OBJECTS);
        }
        ((Object[]) slots)[end++] = item;
        return this;
    }

    public Builder<T> pushDouble(double item, double guess) {
        if (end == limit) {
            grow(guess, Slots.DOUBLES);
        }
        ((double[]) slots)[end++] = item;
        return this;
    }

    public Builder<T> pushLong(long item, double guess) {
        if (end == limit) {
            grow(guess, Slots.LONGS);
        }
        ((long[]) slots)[end++] = item;
        return this;
    }

    /** Gives back the room that is left. */
    public Seq<T> close() {
        if (slots != origin.block.slots) {
            return Seq.within(slots, limit, end);
        }
        return limit > origin.end ? origin.release(end) : origin;
    }

    /** It trusts a guess only so far, since a loop may end early. */
    private void grow(double guess, Slots kind) {
        int size = size();
        long capacity = size + Math.max(Math.max(size, 2), Math.min((long) guess, 16L * size + 16));
        Object larger = kind.allocate(capacity);
        // An empty list may lie in an array of another kind.
        if (size > 0) {
            System.arraycopy(slots, start, larger, 0, size);
        }
        slots = larger;
        start = 0;
        end = size;
        limit = (int) capacity;
    }
}
