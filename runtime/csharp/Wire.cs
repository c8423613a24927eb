namespace Flang.Runtime;

using System;
using System.Collections.Generic;

/// <summary>An untyped value on its way in or out. Reading one of another kind fails, naming the place.</summary>
public sealed class Wire
{
    // The kinds, spelled as messages say them.
    internal const string NullKind = "null", BooleanKind = "a boolean", NumberKind = "a number",
        TextKind = "a string", WordKind = "a word", ListKind = "a list", RecordKind = "a record",
        VariantKind = "a variant";

    private Wire(string kind) => Kind = kind;

    internal string Kind { get; }

    // A number, or 1 for true.
    internal double Number { get; private init; }

    // A string, a variant's name or a word's digits.
    internal string Spelling { get; private init; } = "";

    // A word's type, such as u32.
    internal string Word { get; private init; } = "";

    // A list's items, or the values of the fields in Names.
    internal Seq<Wire> Items { get; private set; } = Seq<Wire>.Empty();

    internal List<string>? Names { get; private init; }

    public static Wire Of(Unit _) => new(NullKind);

    public static Wire Of(bool value) => new(BooleanKind) { Number = value ? 1 : 0 };

    public static Wire Of(double value) => new(NumberKind) { Number = value };

    public static Wire Of(Text value) => Of(value.ToString());

    public static Wire Of(Seq<Wire> items) => new(ListKind) { Items = items };

    public static Wire NewWireRecord() => new(RecordKind) { Names = [] };

    public static Wire NewWireVariant(string name) => new(VariantKind) { Spelling = name, Names = [] };

    /// <summary>Adds a field to a wire that nothing else holds.</summary>
    public Wire WireWith(string name, Wire value)
    {
        Names!.Add(name);
        Items = Items.Add(value);
        return this;
    }

    public Unit AsNull(string place)
    {
        Need(NullKind, place);
        return Unit.Value;
    }

    public bool AsBoolean(string place) => Need(BooleanKind, place).Number != 0;

    public double AsNumber(string place) => Need(NumberKind, place).Number;

    public Text AsText(string place) => Text.Of(Need(TextKind, place).Spelling);

    public Seq<Wire> AsList(string place) => Need(ListKind, place).Items;

    public long AsWord(int type, string place) =>
        Words.Parse(type, Need(WordKind, place).Spelling) is long value && Word == Words.Name(type)
            ? value
            : throw FlangException.Mistyped($"{place}: expected {Words.Name(type)}, got {Word} {Spelling}");

    public bool WireIsNull() => Kind == NullKind;

    public bool WireIsScalar() => Kind is not (ListKind or RecordKind or VariantKind);

    public Text WireVariant(string place) => Text.Of(Need(VariantKind, place).Spelling);

    public void NeedRecord(string place, params string[] names) => Need(RecordKind, place).NeedFields(place, names);

    /// <summary>Wants no field but those named.</summary>
    public void NeedFields(string place, params string[] names)
    {
        foreach (var name in Names!)
        {
            if (Array.IndexOf(names, name) < 0)
            {
                throw FlangException.Mistyped($"{place}: its type has no field {name}");
            }
        }
    }

    public bool WireHas(string name) => Names is not null && Names.Contains(name);

    public Wire WireField(string name, string place) =>
        WireHas(name) ? Items.At(Names!.IndexOf(name)) : throw FlangException.Mistyped(place + " is missing");

    public Text ToText() => Kind switch
    {
        NullKind => Values.ToText(Unit.Value),
        BooleanKind => Values.ToText(Number != 0),
        NumberKind => Numbers.ToText(Number),
        _ => Text.Of(Spelling),
    };

    public Text ToTagged() => Text.Of(Tagged.Write(new(), this).ToString());

    /// <summary>The order of fields does not count.</summary>
    public bool Same(Wire other)
    {
        CallStack.NeedRoom();
        if (Kind != other.Kind || !Numbers.Same(Number, other.Number) || Spelling != other.Spelling
            || Word != other.Word || Items.Size() != other.Items.Size())
        {
            return false;
        }
        for (var i = 0; i < Items.Size(); i++)
        {
            var twin = Names is null ? i : other.Names!.IndexOf(Names[i]);
            if (twin < 0 || !Items.At(i).Same(other.Items.At(twin)))
            {
                return false;
            }
        }
        return true;
    }

    internal static Wire Of(string value) => new(TextKind) { Spelling = value };

    internal static Wire OfWord(string type, string digits) => new(WordKind) { Word = type, Spelling = digits };

    private Wire Need(string kind, string place) =>
        Kind == kind ? this : throw FlangException.Mistyped($"{place}: expected {kind}, got {Kind}");
}
