namespace Flang.Runtime;

using System;
using System.Runtime.CompilerServices;
using System.Threading;

// The stack of an evaluation. .NET ends the whole process when one overflows, so it is measured.
internal static class CallStack
{
    // In bytes, of which only those in use take memory.
    private static readonly int Size =
        (int)Math.Clamp(GC.GetGCMemoryInfo().TotalAvailableMemoryBytes / 4, 1 << 30, 2047 << 20);
    // Room for the calls between two measurements, and for a failure.
    private const int Spare = 1 << 26;

    // The lowest address that the thread may reach.
    [ThreadStatic]
    private static nuint floor;

    // The thread keeps nothing of its maker's context, since it may go on to serve others.
    internal static void Start(Action work, bool isBackground)
    {
        void Begin()
        {
            floor = Top() - (nuint)(Size - Spare);
            work();
        }
        new Thread(Begin, Size) { IsBackground = isBackground, Name = "flang" }.UnsafeStart();
    }

    internal static void NeedRoom()
    {
        if (Top() < floor)
        {
            throw FlangException.Exceeded("calls nest deeper than the stack allows");
        }
    }

    private static nuint Top()
    {
        byte local = 0;
        return (nuint)Unsafe.ByteOffset(ref Unsafe.NullRef<byte>(), ref local);
    }
}
