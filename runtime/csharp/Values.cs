namespace Flang.Runtime;

using System;

/// <summary>The type of flang's null.</summary>
public enum Unit
{
    Value,
}

/// <summary>A field that is absent (the default), null, or present with a value.</summary>
public readonly record struct MayBe<T>(bool IsPresent, bool IsNull, T Value)
{
    public static MayBe<T> Absent() => default;

    public static MayBe<T> OfNull() => new(false, true, default!);

    public static MayBe<T> Of(T value) => new(true, false, value);
}

/// <summary>A value of a type with several shapes, which its tag counts from 0.</summary>
public abstract class Sum(int tag)
{
    public int Tag { get; } = tag;

    public bool IsAmong(params int[] tags) => Array.IndexOf(tags, Tag) >= 0;
}

/// <summary>Operations on booleans, on null, and on values of any type.</summary>
public static class Values
{
    /// <summary>The guard of a contract or an entry check.</summary>
    public static void Need(bool holds, string code, string message, string site)
    {
        if (!holds)
        {
            throw FlangException.At(site, code, message);
        }
    }

    public static bool Same(bool a, bool b) => a == b;

    public static bool Same(Unit a, Unit b) => a == b;

    public static bool SameReference(object a, object b) => a == b;

    public static bool SameReference<T>(Seq<T> a, Seq<T> b) => a.IsSame(b);

    public static bool SameReference<T>(Cells<T> a, Cells<T> b) => a.IsSame(b);

    /// <summary>In Russian, whatever the program's keywords.</summary>
    public static Text ToText(bool value) => Text.Of(value ? "да" : "нет");

    public static Text ToText(Unit _) => Text.Of("ничто");

    internal static void NeedLength(long size) =>
        Need(size <= int.MaxValue / 2, "FLANG_MEMORY", "a list is too long", "");
}
