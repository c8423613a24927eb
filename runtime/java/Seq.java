package flang.runtime;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * A list: an immutable view of part of a shared block.
 *
 * <p>A block has a watermark at each end of its used slots, which never change. A view that reaches
 * a watermark may move it and so grow in place. Any other view copies itself to add, but to prepend
 * it chains a new block in front; its end then lies past that block's.
 *
 * <p>The items of a {@code Seq<Double>} lie in a {@code double[]}, and are reached only by the methods
 * whose names end in {@code Double}. So it is with {@code Long}.
 */
public final class Seq<T> {
    private static final AtomicIntegerFieldUpdater<Block> FRONT =
        AtomicIntegerFieldUpdater.newUpdater(Block.class, "front");
    private static final AtomicIntegerFieldUpdater<Block> BACK =
        AtomicIntegerFieldUpdater.newUpdater(Block.class, "back");
    private static final Seq<Object> EMPTY = within(new Object[0], 0, 0);
    /** How many links a look-up may follow without paying towards a flat copy. */
    private static final int FREE_LINKS = 4;
    /** Bounds the room that is made before the items exist, since a loop may fail on the way. */
    private static final int MOST_RESERVED = 1 << 22;

    final Block block;
    final int start;
    final int end;

    static final class Block {
        /** An array of one of the kinds of {@link Slots}, and its length. */
        final Object slots;
        final int capacity;
        /** What follows the last slot, or null. */
        final Seq<?> rest;
        volatile int front;
        volatile int back;
        /** A copy of the rest, made once look-ups have followed enough links to pay for it. */
        volatile Block flat;
        int links;

        Block(Object slots, int capacity, int front, int back, Seq<?> rest) {
            this.slots = slots;
            this.capacity = capacity;
            this.rest = rest;
            FRONT.lazySet(this, front);
            BACK.lazySet(this, back);
        }
    }

    private Seq(Block block, int start, int end) {
        this.block = block;
        this.start = start;
        this.end = end;
    }

    public static <T> Seq<T> empty() {
        return cast(EMPTY);
    }

    /** Keeps the array, whose items must be of the list's type. */
    public static <T> Seq<T> of(Object[] items) {
        return within(items, items.length, items.length);
    }

    public static Seq<Double> of(double[] items) {
        return within(items, items.length, items.length);
    }

    public static Seq<Long> of(long[] items) {
        return within(items, items.length, items.length);
    }

    /** An empty list that can grow to a size without copying. */
    public static <T> Seq<T> room(double size) {
        return room(size, Slots.OBJECTS);
    }

    public static Seq<Double> roomDouble(double size) {
        return room(size, Slots.DOUBLES);
    }

    public static Seq<Long> roomLong(double size) {
        return room(size, Slots.LONGS);
    }

    public int size() {
        return end - start;
    }

    public boolean isEmpty() {
        return start == end;
    }

    public T head() {
        return cast(((Object[]) block.slots)[start]);
    }

    public double headDouble() {
        return ((double[]) block.slots)[start];
    }

    public long headLong() {
        return ((long[]) block.slots)[start];
    }

    public Seq<T> tail() {
        return start + 1 == block.capacity ? afterBlock() : new Seq<>(block, start + 1, end);
    }

    /** The item at an offset from the first. */
    public T at(int offset) {
        Object[] slots = (Object[]) block.slots;
        return start + offset < slots.length ? cast(slots[start + offset]) : beyond(start + offset).head();
    }

    public double atDouble(int offset) {
        double[] slots = (double[]) block.slots;
        return start + offset < slots.length ? slots[start + offset] : beyond(start + offset).headDouble();
    }

    public long atLong(int offset) {
        long[] slots = (long[]) block.slots;
        return start + offset < slots.length ? slots[start + offset] : beyond(start + offset).headLong();
    }

    public Seq<T> add(T item) {
        Seq<T> longer = withLast(Slots.OBJECTS);
        ((Object[]) longer.block.slots)[longer.end - 1] = item;
        return longer;
    }

    public Seq<T> addDouble(double item) {
        Seq<T> longer = withLast(Slots.DOUBLES);
        ((double[]) longer.block.slots)[longer.end - 1] = item;
        return longer;
    }

    public Seq<T> addLong(long item) {
        Seq<T> longer = withLast(Slots.LONGS);
        ((long[]) longer.block.slots)[longer.end - 1] = item;
        return longer;
    }

    public Seq<T> prepend(T item) {
        Seq<T> longer = withFirst(Slots.OBJECTS);
        ((Object[]) longer.block.slots)[longer.start] = item;
        return longer;
    }

    public Seq<T> prependDouble(double item) {
        Seq<T> longer = withFirst(Slots.DOUBLES);
        ((double[]) longer.block.slots)[longer.start] = item;
        return longer;
    }

    public Seq<T> prependLong(long item) {
        Seq<T> longer = withFirst(Slots.LONGS);
        ((long[]) longer.block.slots)[longer.start] = item;
        return longer;
    }

    /** A list with the same items, whose array nothing else holds. */
    public Seq<T> copy() {
        return isEmpty() ? this : spread(0, 0, Slots.of(block.slots));
    }

    /** Changes the item at an offset, if there is one. Nobody else may hold the list. A chain is copied, once. */
    public Seq<T> overwrite(int offset, T item) {
        Seq<T> flat = flat();
        if (offset >= 0 && offset < size()) {
            ((Object[]) flat.block.slots)[flat.start + offset] = item;
        }
        return flat;
    }

    public Seq<T> overwriteDouble(int offset, double item) {
        Seq<T> flat = flat();
        if (offset >= 0 && offset < size()) {
            ((double[]) flat.block.slots)[flat.start + offset] = item;
        }
        return flat;
    }

    public Seq<T> overwriteLong(int offset, long item) {
        Seq<T> flat = flat();
        if (offset >= 0 && offset < size()) {
            ((long[]) flat.block.slots)[flat.start + offset] = item;
        }
        return flat;
    }

    /** The same list, with room for a loop that will add about so many items. */
    public Seq<T> reserve(double count) {
        return reserve(count, Slots.OBJECTS);
    }

    public Seq<T> reserveDouble(double count) {
        return reserve(count, Slots.DOUBLES);
    }

    public Seq<T> reserveLong(double count) {
        return reserve(count, Slots.LONGS);
    }

    public Cursor<T> cursor() {
        return new Cursor<>(this);
    }

    /** A builder that has claimed the room behind the list. If another has, its first push copies. */
    public Builder<T> open() {
        return new Builder<>(flat());
    }

    /** The first slots of an array, which nothing else holds. */
    static <T> Seq<T> within(Object slots, int capacity, int size) {
        return new Seq<>(new Block(slots, capacity, 0, size, null), 0, size);
    }

    /** Moves the back watermark, if this view ends at it and there is room. */
    boolean claim(int back) {
        return end < block.capacity && BACK.compareAndSet(block, end, back);
    }

    /** Gives back the room that a builder has claimed and not filled. */
    Seq<T> release(int back) {
        BACK.lazySet(block, back);
        return new Seq<>(block, start, back);
    }

    /** What follows the last slot of the block. */
    Seq<T> afterBlock() {
        return cast(block.rest == null ? EMPTY : block.rest);
    }

    Seq<T> from(int slot) {
        return slot == start ? this : new Seq<>(block, slot, end);
    }

    private static <T> Seq<T> room(double size, Slots kind) {
        return size == 0 ? empty() : within(kind.allocate((long) size), (int) size, 0);
    }

    private boolean isChain() {
        return end > block.capacity;
    }

    private Seq<T> flat() {
        return isChain() ? copy() : this;
    }

    /** It at least doubles, so that many short loops stay linear. */
    private Seq<T> reserve(double count, Slots kind) {
        int wanted = (int) Math.min(count, MOST_RESERVED);
        return wanted > 0 && wanted > block.capacity - end ? spread(0, Math.max(wanted, size()), kind) : this;
    }

    /** The list with one more slot at its end, for the caller to fill. */
    private Seq<T> withLast(Slots kind) {
        if (claim(end + 1)) {
            return new Seq<>(block, start, end + 1);
        }
        // Keeping the room in front makes growth at both ends by turns amortised too.
        Seq<T> copy = spread(isChain() ? size() : Math.max(0, Math.min(block.front, size())), size() + 2, kind);
        return copy.release(copy.end + 1);
    }

    /** The same at its start. */
    private Seq<T> withFirst(Slots kind) {
        if (block.capacity == 0) {
            return chain(2, kind);
        } else if (block.front != start || !FRONT.compareAndSet(block, start, start - 1)) {
            return chain(1, kind);
        } else if (start > 0) {
            return new Seq<>(block, start - 1, end);
        } else if (isChain()) {
            // Only one view ever outgrows a block, so making that block has paid for a larger one.
            return chain(2L * block.capacity, kind);
        }
        return spread(size() + 2, Math.min(block.capacity - end, size()), kind).withFirst(kind);
    }

    /** A view whose head is the item in a slot past the end of the block. */
    private Seq<T> beyond(int slot) {
        Block current = block;
        Block payer = block;
        int offset = slot;
        int links = 0;
        while (offset >= current.capacity) {
            // A block some way down the chain outlives a few pushes and pops.
            if (++links <= FREE_LINKS) {
                payer = current;
            }
            Block flat = current.flat;
            offset += (flat == null ? current.rest.start : 0) - current.capacity;
            current = flat == null ? current.rest.block : flat;
        }
        if (links > FREE_LINKS && payer.flat == null) {
            // Threads may lose each other's counts, which only delays the copy.
            payer.links += links;
            if (payer.links * 8L >= payer.rest.size()) {
                payer.flat = payer.rest.spread(0, 0, Slots.of(block.slots)).block;
            }
        }
        return new Seq<>(current, offset, offset + 1);
    }

    private Seq<T> chain(long room, Slots kind) {
        Object slots = kind.allocate(room);
        int last = (int) room - 1;
        return new Seq<>(new Block(slots, last + 1, last, last + 1, isEmpty() ? null : this), last, last + 1 + size());
    }

    /** A copy, with free slots before and after it. */
    private Seq<T> spread(int before, int after, Slots kind) {
        Object slots = kind.allocate((long) before + size() + after);
        int filled = before;
        for (Seq<?> part = this; !part.isEmpty(); part = part.afterBlock()) {
            int count = Math.min(part.end, part.block.capacity) - part.start;
            System.arraycopy(part.block.slots, part.start, slots, filled, count);
            filled += count;
        }
        return new Seq<>(new Block(slots, filled + after, before, filled, null), before, filled);
    }

    @SuppressWarnings("unchecked")
    static <T> T cast(Object value) {
        return (T) value;
    }
}
