package flang.runtime;

/** A list that one loop is walking. Unlike a tail, a step along it makes no new object. */
public final class Cursor<T> {
    private Seq<T> view;
    private Object slots;
    private int slot;
    /** Where the items in this array end. */
    private int stop;

    Cursor(Seq<T> list) {
        reset(list);
    }

    public boolean isEmpty() {
        return slot == stop;
    }

    public T head() {
        return Seq.cast(((Object[]) slots)[slot]);
    }

    public double headDouble() {
        return ((double[]) slots)[slot];
    }

    public long headLong() {
        return ((long[]) slots)[slot];
    }

    public void advance() {
        if (++slot == stop && stop != view.end) {
            reset(view.afterBlock());
        }
    }

    private void reset(Seq<T> list) {
        view = list;
        slots = list.block.slots;
        slot = list.start;
        stop = Math.min(list.end, list.block.capacity);
    }
}
