package flang.runtime;

/** A list that is only prepended to and walked: a chain of cells. Its methods are named like those of {@link Seq}. */
public final class Cells<T> {
    private static final Cells<Object> EMPTY = new Cells<>(null, 0, null, 0);

    /** The item is in one of the first two. */
    private final T object;
    private final long bits;
    private final Cells<T> tail;
    private final int size;

    private Cells(T object, long bits, Cells<T> tail, int size) {
        this.object = object;
        this.bits = bits;
        this.tail = tail;
        this.size = size;
    }

    public static <T> Cells<T> empty() {
        return Seq.cast(EMPTY);
    }

    public static <T> Cells<T> of(Seq<T> items) {
        Slots kind = Slots.of(items.block.slots);
        Cells<T> cells = empty();
        for (int i = items.size() - 1; i >= 0; i--) {
            cells = switch (kind) {
                case OBJECTS -> cells.prepend(items.at(i));
                case DOUBLES -> cells.prependDouble(items.atDouble(i));
                case LONGS -> cells.prependLong(items.atLong(i));
            };
        }
        return cells;
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public T head() {
        return object;
    }

    public double headDouble() {
        return Double.longBitsToDouble(bits);
    }

    public long headLong() {
        return bits;
    }

    public Cells<T> tail() {
        return tail;
    }

    public Cells<T> prepend(T item) {
        return new Cells<>(item, 0, this, longer());
    }

    public Cells<T> prependDouble(double item) {
        return prependLong(Double.doubleToRawLongBits(item));
    }

    public Cells<T> prependLong(long item) {
        return new Cells<>(null, item, this, longer());
    }

    public Seq<T> toSeq() {
        Builder<T> items = Seq.<T>room(size).open();
        for (Cells<T> rest = this; !rest.isEmpty(); rest = rest.tail) {
            items.push(rest.head(), 0);
        }
        return items.close();
    }

    public Seq<Double> toSeqDouble() {
        Builder<Double> items = Seq.roomDouble(size).open();
        for (Cells<T> rest = this; !rest.isEmpty(); rest = rest.tail) {
            items.pushDouble(rest.headDouble(), 0);
        }
        return items.close();
    }

    public Seq<Long> toSeqLong() {
        Builder<Long> items = Seq.roomLong(size).open();
        for (Cells<T> rest = this; !rest.isEmpty(); rest = rest.tail) {
            items.pushLong(rest.headLong(), 0);
        }
        return items.close();
    }

    private int longer() {
        Slots.needLength(size + 1L);
        return size + 1;
    }
}
