namespace Flang.Runtime;

using System;
using System.Security.Cryptography;
using System.Text;
using System.Threading;

/// <summary>A string: a view of an array of code points. The view that reaches a watermark grows in place.</summary>
public sealed class Text
{
    // The length up to which copying beats keeping room.
    private const int Short = 16;
    private const int Longest = int.MaxValue / 2;

    // The commonest characters, each made at its first use.
    private static readonly Text?[] Characters = new Text?[0x800];

    private readonly int[] points;
    private readonly int start;
    private readonly int size;
    // The watermarks, or null if the array has no room.
    private readonly Used? used;

    private Text(int[] points, int start, int size, Used? used = null) =>
        (this.points, this.start, this.size, this.used) = (points, start, size, used);

    private ReadOnlySpan<int> Span => new(points, start, size);

    public static Text Of(string text)
    {
        var points = new int[text.Length];
        var size = 0;
        foreach (var rune in text.EnumerateRunes())
        {
            points[size++] = rune.Value;
        }
        return new(points, 0, size);
    }

    public static Text Join(Seq<Text> pieces, Text separator)
    {
        long total = pieces.IsEmpty() ? 0 : -separator.size;
        foreach (var piece in pieces)
        {
            total += separator.size + piece.size;
        }
        var joined = Allocate(total);
        var filled = -1;
        foreach (var piece in pieces)
        {
            filled = piece.CopyTo(joined, filled < 0 ? 0 : separator.CopyTo(joined, filled));
        }
        return new(joined, 0, joined.Length);
    }

    /// <summary>Joins characters that are held as their codes.</summary>
    public static Text JoinPoints(Seq<long> codes, Text separator)
    {
        var joined = Allocate(Math.Max(0, codes.Size() * (separator.size + 1L) - separator.size));
        var filled = 0;
        foreach (var code in codes)
        {
            filled = filled == 0 || separator.size == 0 ? filled : separator.CopyTo(joined, filled);
            joined[filled++] = (int)code;
        }
        return new(joined, 0, joined.Length);
    }

    public int Size() => size;

    public bool IsEmpty() => size == 0;

    public Text Head() => Character(points[start]);

    public Text Tail() => new(points, start + 1, size - 1, used);

    public double Code() => points[start];

    public long Point() => points[start];

    public Text At(int offset) => Character(points[start + offset]);

    public long PointAt(int offset) => points[start + offset];

    /// <summary>From an origin of 0, the last position is not included.</summary>
    public Text Substring(double first, double last, double origin) =>
        new(points, start + (int)(first - origin), (int)(last - first + origin), used);

    public void NeedSubstring(double first, double last, double origin, string site)
    {
        if (!Numbers.InRange(last, 0, size) || !Numbers.InRange(first, origin, last + origin))
        {
            var range = $"from {Numbers.Format(first)} to {Numbers.Format(last)}";
            throw FlangException.BadArgument(site, $"there is no substring {range} in a length of {size}");
        }
    }

    /// <summary>Writes the others around this text, or around a piece that is most of the whole.</summary>
    public Text Concat(params Text[] pieces)
    {
        long total = size;
        foreach (var piece in pieces)
        {
            total += piece.size;
        }
        var (core, before, passed) = (this, 0L, (long)size);
        foreach (var piece in pieces)
        {
            (core, before) = 3L * piece.size > 2 * total ? (piece, passed) : (core, before);
            passed += piece.size;
        }
        if (core.size == total)
        {
            return core;
        }
        var joined = core.Widen(before, total - before - core.size);
        var filled = core == this ? joined.start + size : CopyTo(joined.points, joined.start);
        foreach (var piece in pieces)
        {
            var isThere = piece == core && filled == joined.start + before;
            filled = isThere ? filled + piece.size : piece.CopyTo(joined.points, filled);
        }
        return joined;
    }

    public Seq<Text> Split(Text separator)
    {
        var pieces = Seq<Text>.Empty();
        var from = 0;
        for (int length; (length = Span[from..].IndexOf(separator.Span)) >= 0; from += length + separator.size)
        {
            pieces = pieces.Add(new(points, start + from, length));
        }
        return pieces.Add(new(points, start + from, size - from));
    }

    public Text ReplaceAll(Text separator, Text replacement) =>
        Contains(separator) ? Join(Split(separator), replacement) : this;

    public Seq<Text> Decompose()
    {
        var characters = new Text[size];
        for (var i = 0; i < size; i++)
        {
            characters[i] = Character(points[start + i]);
        }
        return Seq<Text>.Of(characters);
    }

    public Seq<long> Points()
    {
        var codes = new long[size];
        for (var i = 0; i < size; i++)
        {
            codes[i] = points[start + i];
        }
        return Seq<long>.Of(codes);
    }

    public bool Same(Text other) =>
        size == other.size && (size == 1 ? points[start] == other.points[other.start] : Span.SequenceEqual(other.Span));

    public bool Contains(Text part) => Span.IndexOf(part.Span) >= 0;

    public bool Contains(long code) => Span.Contains((int)code);

    public bool BeginsWith(Text prefix) => Span.StartsWith(prefix.Span);

    public double Compare(Text other) => Math.Sign(Span.SequenceCompareTo(other.Span));

    public Text Hash() => Of(Convert.ToHexStringLower(SHA256.HashData(Encoding.UTF8.GetBytes(ToString()))));

    public double ToNumber() => Numerals.Read(ToString());

    public Text NumeralFault() => Of(Numerals.Fault(ToString()));

    public void NeedNumeral(string site)
    {
        var fault = Numerals.Fault(ToString());
        Values.Need(fault == "", "FLANG_BUILTIN_ARGS", fault, site);
    }

    public override string ToString()
    {
        var text = new StringBuilder(size);
        foreach (var code in Span)
        {
            _ = code < 0x10000 ? text.Append((char)code) : text.Append(char.ConvertFromUtf32(code));
        }
        return text.ToString();
    }

    // The first points of an array that nothing else holds.
    internal static Text Over(int[] points, int size) => new(points, 0, size);

    internal static Text Character(int code) =>
        code < Characters.Length ? Characters[code] ??= new([code], 0, 1) : new([code], 0, 1);

    internal static int[] Allocate(long size)
    {
        Values.Need(size <= Longest, "FLANG_MEMORY", "a string is too long", "");
        return new int[size];
    }

    private static bool Move(ref int watermark, int from, long by) =>
        by == 0 || Interlocked.CompareExchange(ref watermark, from + (int)by, from) == from;

    // This text with more places at each end, which the caller fills.
    private Text Widen(long before, long after)
    {
        var total = before + size + after;
        if (used is not null && before <= start && start + size + after <= points.Length
            && Move(ref used.Back, start + size, after) && Move(ref used.Front, start, -before))
        {
            return new(points, start - (int)before, (int)total, used);
        }
        // Room grows with this text alone. An end that is not growing keeps what it had.
        var most = total <= Short ? 0 : Math.Clamp((Longest - total) / 2, 0, size);
        var front = before > 0 ? most : Math.Min(most, used?.Front ?? 0);
        var back = after > 0 ? most : Math.Min(most, used is null ? 0 : points.Length - used.Back);
        var larger = Allocate(front + total + back);
        CopyTo(larger, (int)(front + before));
        var marks = most == 0 ? null : new Used { Front = (int)front, Back = (int)(front + total) };
        return new(larger, (int)front, (int)total, marks);
    }

    // Gives the index after the copy.
    internal int CopyTo(int[] goal, int at)
    {
        Span.CopyTo(goal.AsSpan(at));
        return at + size;
    }

    // Where the used part of an array starts and ends.
    private sealed class Used
    {
        public int Front;
        public int Back;
    }
}
