package flang.runtime;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * A list: an immutable view of part of a shared block.
 *
 * <p>A block has a watermark at each end of its used slots, which never change. A view that reaches
 * a watermark may move it and so grow in place. Any other view copies itself to add, but to prepend
 * it chains a new block in front; its end then lies past that block's.
 */
public final class Seq<T> implements Iterable<T> {
    private static final AtomicIntegerFieldUpdater<Block> FRONT =
        AtomicIntegerFieldUpdater.newUpdater(Block.class, "front");
    private static final AtomicIntegerFieldUpdater<Block> BACK =
        AtomicIntegerFieldUpdater.newUpdater(Block.class, "back");
    private static final Seq<Object> EMPTY = new Seq<>(new Block(new Object[0], 0, 0, null), 0, 0);
    /** How many links a look-up may follow without paying towards a flat copy. */
    private static final int FREE_LINKS = 4;

    private final Block block;
    private final int start;
    private final int end;

    private static final class Block {
        final Object[] slots;
        /** What follows the last slot, or null. */
        final Seq<?> rest;
        volatile int front;
        volatile int back;
        /** A copy of the rest, made once look-ups have followed enough links to pay for it. */
        volatile Object[] flat;
        int links;

        Block(Object[] slots, int front, int back, Seq<?> rest) {
            this.slots = slots;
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
        return new Seq<>(new Block(items, 0, items.length, null), 0, items.length);
    }

    /** An empty list that can grow to a size without copying. */
    public static <T> Seq<T> room(double size) {
        return size == 0 ? empty() : new Seq<>(new Block(slots((long) size), 0, 0, null), 0, 0);
    }

    public double length() {
        return size();
    }

    public boolean isEmpty() {
        return start == end;
    }

    public T head() {
        return cast(block.slots[start]);
    }

    public Seq<T> tail() {
        if (start + 1 == block.slots.length) {
            return block.rest == null ? empty() : cast(block.rest);
        }
        return new Seq<>(block, start + 1, end);
    }

    public T item(double position, double base) {
        int offset = start + (int) position - (int) base;
        return cast(offset < block.slots.length ? block.slots[offset] : beyond(offset));
    }

    public void needItem(double position, double base, String site) {
        Numbers.needPosition(size(), position, base, site);
    }

    public Seq<T> add(T item) {
        if (end < block.slots.length && BACK.compareAndSet(block, end, end + 1)) {
            block.slots[end] = item;
            return new Seq<>(block, start, end + 1);
        }
        // Keeping the room in front makes growth at both ends by turns amortised too.
        return spread(isChain() ? size() : Math.max(0, Math.min(block.front, size())), size() + 2).add(item);
    }

    public Seq<T> prepend(T item) {
        if (block.slots.length == 0) {
            return chain(item, 2);
        } else if (block.front != start || !FRONT.compareAndSet(block, start, start - 1)) {
            return chain(item, 1);
        } else if (start > 0) {
            block.slots[start - 1] = item;
            return new Seq<>(block, start - 1, end);
        } else if (isChain()) {
            // Only one view ever outgrows a block, so making that block has paid for a larger one.
            return chain(item, 2L * block.slots.length);
        }
        return spread(size() + 2, Math.min(block.slots.length - end, size())).prepend(item);
    }

    @Override
    public Iterator<T> iterator() {
        Object[] items = isChain() ? copy(0, 0) : block.slots;
        int first = isChain() ? 0 : start;
        int stop = first + size();
        return new Iterator<>() {
            private int next = first;

            @Override
            public boolean hasNext() {
                return next < stop;
            }

            @Override
            public T next() {
                if (next == stop) {
                    throw new NoSuchElementException();
                }
                return cast(items[next++]);
            }
        };
    }

    int size() {
        return end - start;
    }

    private boolean isChain() {
        return end > block.slots.length;
    }

    private Object beyond(int slot) {
        Block current = block;
        Block payer = block;
        int offset = slot;
        int links = 0;
        while (offset >= current.slots.length && current.flat == null) {
            // A block some way down the chain outlives a few pushes and pops.
            if (++links <= FREE_LINKS) {
                payer = current;
            }
            offset += current.rest.start - current.slots.length;
            current = current.rest.block;
        }
        if (links > FREE_LINKS) {
            // Threads may lose each other's counts, which only delays the copy.
            payer.links += links;
            if (payer.links * 8L >= payer.rest.size()) {
                payer.flat = payer.rest.copy(0, 0);
            }
        }
        return offset < current.slots.length ? current.slots[offset] : current.flat[offset - current.slots.length];
    }

    private Seq<T> chain(T item, long room) {
        Object[] slots = slots(room);
        int last = slots.length - 1;
        slots[last] = item;
        return new Seq<>(new Block(slots, last, last + 1, isEmpty() ? null : this), last, last + 1 + size());
    }

    private Seq<T> spread(int before, int after) {
        return new Seq<>(new Block(copy(before, after), before, before + size(), null), before, before + size());
    }

    /** The items, with free slots before and after them. */
    private Object[] copy(int before, int after) {
        Object[] items = slots((long) before + size() + after);
        int filled = before;
        for (Seq<?> part = this; part != null; part = part.block.rest) {
            int count = Math.min(part.end, part.block.slots.length) - part.start;
            System.arraycopy(part.block.slots, part.start, items, filled, count);
            filled += count;
        }
        return items;
    }

    private static Object[] slots(long size) {
        Values.need(size <= Integer.MAX_VALUE / 2, "FLANG_MEMORY", "a list is too long", "");
        return new Object[(int) size];
    }

    @SuppressWarnings("unchecked")
    private static <T> T cast(Object value) {
        return (T) value;
    }
}
