namespace Flang.Runtime;

using System;

/// <summary>Bounds one call: the calls that ordinary recursive functions make, and how deeply calls nest.</summary>
public readonly record struct Limits(long Steps, int Depth);

/// <summary>Counts the steps of one evaluation.</summary>
public sealed class Meter
{
    // The most depth that a caller may ask for.
    internal const int MaxDepth = 1_000_000;

    // The limit of this thread's evaluation, for its message: a call knows only the depth that is left.
    [ThreadStatic]
    private static int depthLimit;

    private readonly long steps;
    private readonly int depth;
    private long left;

    private Meter(long steps, long depth)
    {
        this.steps = left = steps;
        this.depth = (int)Math.Clamp(depth, 0, MaxDepth);
    }

    /// <summary>Allows one turn of a process exactly so many steps.</summary>
    public static Meter TurnMeter(double steps) =>
        new(1_000_000, 10_000) { left = (long)Math.Min(steps, Numbers.LargestExact) };

    /// <summary>The depth that is left to a nested call. Two levels in 64 measure the stack.</summary>
    public static int Deeper(int depth, string function) => (depth & 63) > 1 ? depth - 1 : Measure(depth, function);

    public void Step(string function)
    {
        if (--left < 0)
        {
            throw TooLong(function);
        }
    }

    public Meter FreshMeter() => new(steps, depth);

    public int FullDepth() => depth;

    public bool IsSpent() => left < 0;

    // The meter of a call from outside, which this thread will make.
    internal static Meter First(long steps, long depth)
    {
        var meter = new Meter(steps, depth);
        depthLimit = meter.depth;
        return meter;
    }

    // A walk over a value has no name.
    private static FlangException TooDeep(string function) => FlangException.Exceeded(function == ""
        ? $"a value nests deeper than {MaxDepth}"
        : $"calls nest deeper than the limit of {depthLimit}, in «{function}»; --max-depth sets it, up to {MaxDepth}");

    private static int Measure(int depth, string function)
    {
        CallStack.NeedRoom();
        return depth > 1 ? depth - 1 : throw TooDeep(function);
    }

    private FlangException TooLong(string function) => FlangException.Exceeded(
        $"the evaluation takes more steps than the limit of {steps}, in «{function}»; --max-steps sets it");
}
