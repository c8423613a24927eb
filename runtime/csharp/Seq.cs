namespace Flang.Runtime;

using System;
using System.Runtime.CompilerServices;
using System.Threading;

/// <summary>
/// A list: an immutable view of part of a shared block. The default is the empty list, which has no block.
/// A block has a watermark at each end of its used slots, which never change. A view that reaches
/// a watermark may move it and so grow in place. Any other view copies itself to add, but to prepend
/// it chains a new block in front; its end then lies past that block's.
/// </summary>
public readonly struct Seq<T>
{
    // How many links a look-up may follow without paying towards a flat copy.
    private const int FreeLinks = 4;
    // Bounds the room that is made before the items exist, since a loop may fail on the way.
    private const int MostReserved = 1 << 22;

    private readonly Block block;
    private readonly int start;
    private readonly int end;

    private Seq(Block block, int start, int end) => (this.block, this.start, this.end) = (block, start, end);

    private bool IsChain => block is not null && end > block.Slots.Length;

    public static Seq<T> Empty() => default;

    /// <summary>Keeps the array.</summary>
    public static Seq<T> Of(T[] items) => Within(items, items.Length);

    /// <summary>An empty list that can grow to a size without copying.</summary>
    public static Seq<T> Room(double size) => Within(Allocate((long)size), 0);

    public int Size() => end - start;

    public bool IsEmpty() => start == end;

    public T Head() => block.Slots[start];

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Seq<T> Tail() => start + 1 == block.Slots.Length ? block.Rest : new(block, start + 1, end);

    /// <summary>The item at an offset from the first.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public T At(int offset)
    {
        var (slots, slot) = (block.Slots, start + offset);
        return (uint)slot < (uint)slots.Length ? slots[slot] : block.Beyond(slot);
    }

    public Seq<T> Add(T item)
    {
        if (Claim(end + 1))
        {
            block.Slots[end] = item;
            return new(block, start, end + 1);
        }
        // Keeping the room in front makes growth at both ends by turns amortised too.
        return Spread(IsChain ? Size() : Math.Clamp(block?.Front ?? 0, 0, Size()), Size() + 2).Add(item);
    }

    public Seq<T> Prepend(T item)
    {
        if (block is null)
        {
            return Chain(item, 2);
        }
        if (block.Front != start || Interlocked.CompareExchange(ref block.Front, start - 1, start) != start)
        {
            return Chain(item, 1);
        }
        if (start > 0)
        {
            block.Slots[start - 1] = item;
            return new(block, start - 1, end);
        }
        // Only one view ever outgrows a block, so making that block has paid for a larger one.
        return IsChain
            ? Chain(item, 2L * block.Slots.Length)
            : Spread(Size() + 2, Math.Min(block.Slots.Length - end, Size())).Prepend(item);
    }

    /// <summary>A list with the same items, whose array nothing else holds.</summary>
    public Seq<T> Copy() => Of(Copy(0, 0));

    /// <summary>
    /// Changes the item at an offset, if there is one. Nobody else may hold the list. A chain is copied, once.
    /// </summary>
    public Seq<T> Overwrite(int offset, T item)
    {
        var flat = IsChain ? Copy() : this;
        if ((uint)offset < (uint)Size())
        {
            flat.block.Slots[flat.start + offset] = item;
        }
        return flat;
    }

    /// <summary>
    /// The same list, with room for a loop that will add about so many items. It at least doubles, so that many
    /// short loops stay linear.
    /// </summary>
    public Seq<T> Reserve(double count)
    {
        var wanted = (int)Math.Min(count, MostReserved);
        return wanted > 0 && wanted > (block?.Slots.Length ?? 0) - end ? Spread(0, Math.Max(wanted, Size())) : this;
    }

    /// <summary>A builder that has claimed the room behind the list. If another has, its first push copies.</summary>
    public Builder<T> Open() => IsChain
        ? new(Copy(0, 0), 0, Size(), Size())
        : new(block?.Slots ?? [], start, end, Claim(int.MaxValue) ? block!.Slots.Length : end);

    public ReadOnlySpan<T>.Enumerator GetEnumerator() =>
        (IsChain ? new ReadOnlySpan<T>(Copy(0, 0)) : new ReadOnlySpan<T>(block?.Slots, start, Size())).GetEnumerator();

    internal static T[] Allocate(long size)
    {
        Values.NeedLength(size);
        return new T[size];
    }

    internal bool IsSame(Seq<T> other) => block == other.block && start == other.start && end == other.end;

    // The list that a builder has made of this one.
    internal Seq<T> Closed(T[] slots, int back, int limit)
    {
        if (block?.Slots != slots)
        {
            return Within(slots, back);
        }
        if (limit > end)
        {
            Volatile.Write(ref block.Back, back);
        }
        return new(block, start, back);
    }

    // The first slots of an array, which nothing else holds.
    private static Seq<T> Within(T[] slots, int size) =>
        slots.Length == 0 ? default : new(new Block(slots, 0, size, default), 0, size);

    // Moves the back watermark, if this view ends at it and there is room.
    private bool Claim(int back) =>
        block is not null && end < block.Slots.Length && Interlocked.CompareExchange(ref block.Back, back, end) == end;

    private Seq<T> Chain(T item, long room)
    {
        var slots = Allocate(room);
        var last = slots.Length - 1;
        slots[last] = item;
        return new(new Block(slots, last, last + 1, IsEmpty() ? default : this), last, last + 1 + Size());
    }

    private Seq<T> Spread(int before, int after) =>
        new(new Block(Copy(before, after), before, before + Size(), default), before, before + Size());

    // The items, with free slots before and after them.
    private T[] Copy(int before, int after)
    {
        var items = Allocate((long)before + Size() + after);
        var filled = before;
        for (var part = this; !part.IsEmpty(); part = part.block.Rest)
        {
            var count = Math.Min(part.end, part.block.Slots.Length) - part.start;
            Array.Copy(part.block.Slots, part.start, items, filled, count);
            filled += count;
        }
        return items;
    }

    private sealed class Block(T[] slots, int front, int back, Seq<T> rest)
    {
        internal readonly T[] Slots = slots;
        // What follows the last slot.
        internal readonly Seq<T> Rest = rest;
        internal int Front = front;
        internal int Back = back;
        // A copy of the rest, made once look-ups have followed enough links to pay for it.
        private volatile T[]? flat;
        private int paid;

        // The item in a slot past the last.
        internal T Beyond(int offset)
        {
            Block current = this, payer = this;
            var links = 0;
            while (offset >= current.Slots.Length && current.flat is null)
            {
                // A block some way down the chain outlives a few pushes and pops.
                if (++links <= FreeLinks)
                {
                    payer = current;
                }
                offset += current.Rest.start - current.Slots.Length;
                current = current.Rest.block;
            }
            // Threads may lose each other's counts, which only delays the copy.
            if (links > FreeLinks && (payer.paid += links) * 8L >= payer.Rest.Size())
            {
                payer.flat = payer.Rest.Copy(0, 0);
            }
            return offset < current.Slots.Length ? current.Slots[offset] : current.flat![offset - current.Slots.Length];
        }
    }
}
