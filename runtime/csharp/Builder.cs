namespace Flang.Runtime;

using System;
using System.Runtime.CompilerServices;

/// <summary>
/// A list that one loop is growing. It holds the free room of its array up to a limit, so it needs no
/// compare-and-exchange for each item.
/// </summary>
public readonly struct Builder<T>
{
    private readonly T[] Slots;
    private readonly int Start;
    private readonly int End;
    private readonly int Limit;

    internal Builder(T[] slots, int start, int end, int limit) =>
        (Slots, Start, End, Limit) = (slots, start, end, limit);

    public int Size() => End - Start;

    public bool IsEmpty() => Start == End;

    public T At(int offset) => Slots[Start + offset];

    /// <summary>The loop may well add as many more as the guess says.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Builder<T> Push(T item, double guess)
    {
        var (slots, start, end, limit) = (Slots, Start, End, Limit);
        if (end == limit)
        {
            slots = Grown(slots, start, end - start, guess);
            (start, end, limit) = (0, end - start, slots.Length);
        }
        slots[end] = item;
        return new(slots, start, end + 1, limit);
    }

    /// <summary>Gives back the room that is left. The builder was opened from the origin.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Seq<T> Close(Seq<T> origin) => origin.Closed(Slots, End, Limit);

    // It trusts a guess only so far, since a loop may end early.
    private static T[] Grown(T[] slots, int start, int size, double guess)
    {
        var larger = Seq<T>.Allocate(size + Math.Max(Math.Max(size, 2), Math.Min((long)guess, 16L * size + 16)));
        Array.Copy(slots, start, larger, 0, size);
        return larger;
    }
}
