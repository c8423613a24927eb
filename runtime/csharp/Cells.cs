namespace Flang.Runtime;

/// <summary>A list that is only prepended to and walked: a chain of cells. The default is the empty one.</summary>
public readonly struct Cells<T>
{
    private readonly Cell first;

    private Cells(Cell first) => this.first = first;

    public static Cells<T> Empty() => default;

    public static Cells<T> Of(Seq<T> items)
    {
        Cells<T> cells = default;
        for (var i = items.Size() - 1; i >= 0; i--)
        {
            cells = cells.Prepend(items.At(i));
        }
        return cells;
    }

    public int Size() => first is null ? 0 : first.Size;

    public bool IsEmpty() => first is null;

    public T Head() => first.Item;

    public Cells<T> Tail() => new(first.Next);

    public Cells<T> Prepend(T item)
    {
        Values.NeedLength(Size() + 1L);
        return new(new Cell(item, first, Size() + 1));
    }

    public Seq<T> ToSeq()
    {
        var items = Seq<T>.Allocate(Size());
        var filled = 0;
        for (var cell = first; cell is not null; cell = cell.Next)
        {
            items[filled++] = cell.Item;
        }
        return Seq<T>.Of(items);
    }

    internal bool IsSame(Cells<T> other) => first == other.first;

    private sealed class Cell(T item, Cell next, int size)
    {
        internal readonly T Item = item;
        internal readonly Cell Next = next;
        internal readonly int Size = size;
    }
}
