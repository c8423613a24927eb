namespace Flang.Runtime;

using System;

/// <summary>
/// A string that is being written. The compiler uses each version once, so a write changes it in place.
/// </summary>
public sealed class TextBuilder
{
    private int[] points = [];
    private int size;

    public TextBuilder WriteText(Text text)
    {
        Reserve(text.Size());
        size = text.CopyTo(points, size);
        return this;
    }

    public TextBuilder WriteNumber(double x)
    {
        foreach (var letter in Numbers.Format(x))
        {
            WriteCharacter(letter);
        }
        return this;
    }

    public TextBuilder WriteCharacter(long code)
    {
        Reserve(1);
        points[size++] = (int)code;
        return this;
    }

    public double WrittenSize() => size;

    /// <summary>Takes back the separator written last, unless nothing was written since the size was start.</summary>
    public TextBuilder Unwrite(double start, Text separator)
    {
        size = Math.Max((int)start, size - separator.Size());
        return this;
    }

    public Text FinishText() => Text.Over(points, size);

    private void Reserve(int more)
    {
        if (more > points.Length - size)
        {
            var larger = Text.Allocate((long)size + Math.Max(more, Math.Max(size, 8)));
            Array.Copy(points, larger, size);
            points = larger;
        }
    }
}
