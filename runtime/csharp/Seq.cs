namespace Flang.Runtime;

using System;
using System.Threading;

/// <summary>
/// A list: an immutable view of part of a shared block.
/// A block has a watermark at each end of its used slots, which never change. A view that reaches
/// a watermark may move it and so grow in place. Any other view copies itself to add, but to prepend
/// it chains a new block in front; its end then lies past that block's.
/// </summary>
public sealed class Seq<T>
{
    // How many links a look-up may follow without paying towards a flat copy.
    private const int FreeLinks = 4;

    private static readonly Seq<T> None = Of([]);

    private readonly Block block;
    private readonly int start;
    private readonly int end;

    private Seq(Block block, int start, int end) => (this.block, this.start, this.end) = (block, start, end);

    internal int Size => end - start;

    private bool IsChain => end > block.Slots.Length;

    public static Seq<T> Empty() => None;

    /// <summary>Keeps the array.</summary>
    public static Seq<T> Of(T[] items) => new(new Block(items, 0, items.Length, null), 0, items.Length);

    /// <summary>An empty list that can grow to a size without copying.</summary>
    public static Seq<T> Room(double size) => size == 0 ? None : new(new Block(Allocate((long)size), 0, 0, null), 0, 0);

    public double Length() => Size;

    public bool IsEmpty() => start == end;

    public T Head() => block.Slots[start];

    public Seq<T> Tail() => start + 1 == block.Slots.Length ? block.Rest ?? None : new(block, start + 1, end);

    public T Item(double position, double origin)
    {
        var offset = start + (int)position - (int)origin;
        return offset < block.Slots.Length ? block.Slots[offset] : Beyond(offset);
    }

    public void NeedItem(double position, double origin, string site) =>
        Numbers.NeedPosition(Size, position, origin, site);

    public Seq<T> Add(T item)
    {
        if (end < block.Slots.Length && Interlocked.CompareExchange(ref block.Back, end + 1, end) == end)
        {
            block.Slots[end] = item;
            return new(block, start, end + 1);
        }
        // Keeping the room in front makes growth at both ends by turns amortised too.
        return Spread(IsChain ? Size : Math.Clamp(block.Front, 0, Size), Size + 2).Add(item);
    }

    public Seq<T> Prepend(T item)
    {
        if (block.Slots.Length == 0)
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
            : Spread(Size + 2, Math.Min(block.Slots.Length - end, Size)).Prepend(item);
    }

    public ReadOnlySpan<T>.Enumerator GetEnumerator() =>
        (IsChain ? new ReadOnlySpan<T>(Copy(0, 0)) : new ReadOnlySpan<T>(block.Slots, start, Size)).GetEnumerator();

    private static T[] Allocate(long size)
    {
        Values.Need(size <= int.MaxValue / 2, "FLANG_MEMORY", "a list is too long", "");
        return new T[size];
    }

    private T Beyond(int offset)
    {
        Block current = block, payer = block;
        var links = 0;
        while (offset >= current.Slots.Length && current.Flat is null)
        {
            // A block some way down the chain outlives a few pushes and pops.
            if (++links <= FreeLinks)
            {
                payer = current;
            }
            offset += current.Rest!.start - current.Slots.Length;
            current = current.Rest.block;
        }
        // Threads may lose each other's counts, which only delays the copy.
        if (links > FreeLinks && (payer.Links += links) * 8L >= payer.Rest!.Size)
        {
            payer.Flat = payer.Rest.Copy(0, 0);
        }
        return offset < current.Slots.Length ? current.Slots[offset] : current.Flat![offset - current.Slots.Length];
    }

    private Seq<T> Chain(T item, long room)
    {
        var slots = Allocate(room);
        var last = slots.Length - 1;
        slots[last] = item;
        return new(new Block(slots, last, last + 1, IsEmpty() ? null : this), last, last + 1 + Size);
    }

    private Seq<T> Spread(int before, int after) =>
        new(new Block(Copy(before, after), before, before + Size, null), before, before + Size);

    // The items, with free slots before and after them.
    private T[] Copy(int before, int after)
    {
        var items = Allocate((long)before + Size + after);
        var filled = before;
        for (var part = this; part is not null; part = part.block.Rest)
        {
            var count = Math.Min(part.end, part.block.Slots.Length) - part.start;
            Array.Copy(part.block.Slots, part.start, items, filled, count);
            filled += count;
        }
        return items;
    }

    private sealed class Block(T[] slots, int front, int back, Seq<T>? rest)
    {
        internal readonly T[] Slots = slots;
        // What follows the last slot.
        internal readonly Seq<T>? Rest = rest;
        internal int Front = front;
        internal int Back = back;
        // A copy of the rest, made once look-ups have followed enough links to pay for it.
        internal volatile T[]? Flat;
        internal int Links;
    }
}
