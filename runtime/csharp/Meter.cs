namespace Flang.Runtime;

using System;

/// <summary>Bounds one call: the calls that ordinary recursive functions make, and how deeply calls nest.</summary>
public readonly record struct Limits(long Steps, int Depth);

/// <summary>Counts the steps of one evaluation.</summary>
public sealed class Meter
{
    // The most depth that a caller may ask for.
    internal const int MaxDepth = 250_000;

    private readonly long steps;
    private readonly int depth;
    private long left;

    internal Meter(long steps, long depth)
    {
        this.steps = left = steps;
        this.depth = (int)Math.Clamp(depth, 0, MaxDepth);
    }

    /// <summary>Allows one turn of a process exactly so many steps.</summary>
    public static Meter TurnMeter(double steps) =>
        new(1_000_000, 10_000) { left = (long)Math.Min(steps, Numbers.LargestExact) };

    /// <summary>The depth that is left to a nested call. Two levels in 64 measure the stack.</summary>
    public static int Deeper(int depth) => (depth & 63) > 1 ? depth - 1 : Measure(depth);

    public void Step()
    {
        if (--left < 0)
        {
            throw FlangException.Exceeded("the evaluation takes more steps than the limit");
        }
    }

    public Meter FreshMeter() => new(steps, depth);

    public int FullDepth() => depth;

    public bool IsSpent() => left < 0;

    private static int Measure(int depth)
    {
        CallStack.NeedRoom();
        return depth > 1 ? depth - 1 : throw FlangException.Exceeded("calls nest deeper than the limit");
    }
}
