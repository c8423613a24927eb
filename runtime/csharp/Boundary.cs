namespace Flang.Runtime;

using System;
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Threading.Tasks;

/// <summary>Runs the calls of the typed API, and checks and converts the values that cross it.</summary>
public static class Boundary
{
    // The inbox of each worker that has nothing to do.
    private static readonly List<BlockingCollection<Action>> Idle = [];
    // How long a worker waits for a call before it gives its stack back.
    private static readonly TimeSpan Patience = TimeSpan.FromMinutes(1);

    /// <summary>The caller's stack may end before the limit of depth, so a worker evaluates while it waits.</summary>
    public static T Run<T>(Limits limits, Func<Meter, T> evaluation)
    {
        var worker = IdleWorker() ?? NewWorker();
        var outcome = new TaskCompletionSource<T>();
        worker.Add(() =>
        {
            try
            {
                outcome.SetResult(evaluation(Meter.First(limits.Steps, limits.Depth)));
            }
            catch (Exception cause)
            {
                // A new exception leaves behind the trace of a deep stack.
                var failure = FlangException.Of(cause);
                outcome.SetException(new FlangException(failure.Code, failure.Message));
            }
        });
        try
        {
            return outcome.Task.GetAwaiter().GetResult();
        }
        finally
        {
            lock (Idle)
            {
                Idle.Add(worker);
            }
        }
    }

    public static T Given<T>(T value) => value ?? throw FlangException.Mistyped("an argument holds a null reference");

    /// <summary>Stops a walk over a value before it exhausts the stack, as one over a cycle would.</summary>
    public static void Nest(int depth)
    {
        CallStack.NeedRoom();
        if (depth > Meter.MaxDepth)
        {
            throw FlangException.Exceeded($"a value nests deeper than {Meter.MaxDepth}");
        }
    }

    public static Text TextIn(string text)
    {
        var converted = Text.Of(Given(text));
        return converted.ToString() == text
            ? converted
            : throw FlangException.Mistyped("a string has a lone surrogate");
    }

    public static Seq<TInner> ListIn<TOuter, TInner>(IReadOnlyList<TOuter> items, Func<TOuter, TInner> convert)
    {
        var converted = Seq<TInner>.Room(Given(items).Count);
        foreach (var item in items)
        {
            converted = converted.Add(convert(item));
        }
        return converted;
    }

    public static IReadOnlyList<TOuter> ListOut<TInner, TOuter>(Seq<TInner> items, Func<TInner, TOuter> convert)
    {
        var converted = new List<TOuter>(items.Size());
        foreach (var item in items)
        {
            converted.Add(convert(item));
        }
        return converted;
    }

    /// <summary>Takes a value for a type parameter.</summary>
    public static Wire WireIn(object? value, int depth)
    {
        Nest(depth);
        return value switch
        {
            null => Wire.Of(Unit.Value),
            bool truth => Wire.Of(truth),
            double number => Wire.Of(number),
            string text => Wire.Of(TextIn(text)),
            IReadOnlyList<object?> items => Wire.Of(ListIn(items, item => WireIn(item, depth + 1))),
            IReadOnlyDictionary<string, object?> fields => RecordIn(fields, depth),
            // A list of numbers, or a dictionary of strings, is neither of those.
            IList items => WireIn(Loosen(items), depth),
            IDictionary fields => RecordIn(Loosen(fields), depth),
            _ => throw FlangException.Mistyped(
                $"a generic value is null, a bool, a double, a string, a list or a dictionary, not {value.GetType()}"),
        };
    }

    /// <summary>A generic function can return no wire but those that it was given.</summary>
    public static object? WireOut(Wire wire) => wire.Kind switch
    {
        Wire.BooleanKind => wire.Number != 0,
        Wire.NumberKind => wire.Number,
        Wire.TextKind => wire.Spelling,
        Wire.ListKind => ListOut(wire.Items, WireOut),
        Wire.RecordKind => RecordOut(wire),
        _ => null,
    };

    private static List<object?> Loosen(IList items)
    {
        var loose = new List<object?>(items.Count);
        foreach (var item in items)
        {
            loose.Add(item);
        }
        return loose;
    }

    private static Dictionary<string, object?> Loosen(IDictionary fields)
    {
        var loose = new Dictionary<string, object?>();
        foreach (DictionaryEntry field in fields)
        {
            var name = field.Key as string ?? throw FlangException.Mistyped("a dictionary's key is no string");
            loose[name] = field.Value;
        }
        return loose;
    }

    private static Wire RecordIn(IReadOnlyDictionary<string, object?> fields, int depth)
    {
        var wire = Wire.NewWireRecord();
        foreach (var (name, field) in fields)
        {
            wire.WireWith(name, WireIn(field, depth + 1));
        }
        return wire;
    }

    private static Dictionary<string, object?> RecordOut(Wire wire)
    {
        var fields = new Dictionary<string, object?>();
        foreach (var field in wire.Items)
        {
            fields.Add(wire.Names![fields.Count], WireOut(field));
        }
        return fields;
    }

    private static BlockingCollection<Action>? IdleWorker()
    {
        lock (Idle)
        {
            if (Idle is not [.., var latest])
            {
                return null;
            }
            Idle.RemoveAt(Idle.Count - 1);
            return latest;
        }
    }

    // A worker that a caller has just taken must stay.
    private static bool Retire(BlockingCollection<Action> inbox)
    {
        lock (Idle)
        {
            return Idle.Remove(inbox);
        }
    }

    private static BlockingCollection<Action> NewWorker()
    {
        var inbox = new BlockingCollection<Action>();
        void Work()
        {
            while (inbox.TryTake(out var job, Patience) || !Retire(inbox))
            {
                job?.Invoke();
            }
        }
        CallStack.Start(Work, isBackground: true);
        return inbox;
    }
}
