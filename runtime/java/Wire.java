package flang.runtime;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** An untyped value on its way in or out. Reading one of another kind fails, naming the place. */
public final class Wire {
    enum Kind {
        NULL("null"),
        BOOLEAN("a boolean"),
        NUMBER("a number"),
        TEXT("a string"),
        WORD("a word"),
        LIST("a list"),
        RECORD("a record"),
        VARIANT("a variant");

        private final String title;

        Kind(String title) {
            this.title = title;
        }
    }

    final Kind kind;
    /** A number, or 1 for true. */
    double number;
    /** A string, a variant's name or a word's digits. */
    String text = "";
    /** A word's type, such as u32. */
    String word = "";
    Seq<Wire> items = Seq.empty();
    final Map<String, Wire> fields;

    private Wire(Kind kind) {
        this.kind = kind;
        fields = kind == Kind.RECORD || kind == Kind.VARIANT ? new LinkedHashMap<>(4) : Map.of();
    }

    private Wire(Kind kind, String text) {
        this(kind);
        this.text = text;
    }

    private Wire(Kind kind, double number) {
        this(kind);
        this.number = number;
    }

    public static Wire of(Unit value) {
        return new Wire(Kind.NULL);
    }

    public static Wire of(boolean value) {
        return new Wire(Kind.BOOLEAN, value ? 1 : 0);
    }

    public static Wire of(double value) {
        return new Wire(Kind.NUMBER, value);
    }

    public static Wire of(Text value) {
        return of(value.toString());
    }

    public static Wire of(Seq<Wire> items) {
        Wire wire = new Wire(Kind.LIST);
        wire.items = items;
        return wire;
    }

    static Wire of(String value) {
        return new Wire(Kind.TEXT, value);
    }

    static Wire word(String type, String digits) {
        Wire wire = new Wire(Kind.WORD, digits);
        wire.word = type;
        return wire;
    }

    public static Wire newWireRecord() {
        return new Wire(Kind.RECORD);
    }

    public static Wire newWireVariant(String name) {
        return new Wire(Kind.VARIANT, name);
    }

    /** Adds a field to a wire that nothing else holds. */
    public Wire wireWith(String name, Wire value) {
        if (fields.put(name, value) != null) {
            throw mistyped("the field " + name + " is given twice");
        }
        return this;
    }

    public Unit asNull(String place) {
        need(Kind.NULL, place);
        return Unit.VALUE;
    }

    public boolean asBoolean(String place) {
        return need(Kind.BOOLEAN, place).number != 0;
    }

    public double asNumber(String place) {
        return need(Kind.NUMBER, place).number;
    }

    public Text asText(String place) {
        return Text.of(need(Kind.TEXT, place).text);
    }

    public Seq<Wire> asList(String place) {
        return need(Kind.LIST, place).items;
    }

    public long asWord(int type, String place) {
        Long value = Words.parse(type, need(Kind.WORD, place).text);
        if (value == null || !word.equals(Words.name(type))) {
            throw mistyped(place + ": expected " + Words.name(type) + ", got " + word + " " + text);
        }
        return value;
    }

    public boolean wireIsNull() {
        return kind == Kind.NULL;
    }

    public boolean wireIsScalar() {
        return kind != Kind.LIST && kind != Kind.RECORD && kind != Kind.VARIANT;
    }

    public Text wireVariant(String place) {
        return Text.of(need(Kind.VARIANT, place).text);
    }

    public void needRecord(String place, String... names) {
        need(Kind.RECORD, place).needFields(place, names);
    }

    /** Wants no field but those named. */
    public void needFields(String place, String... names) {
        for (String name : fields.keySet()) {
            if (!Arrays.asList(names).contains(name)) {
                throw mistyped(place + ": its type has no field " + name);
            }
        }
    }

    public boolean wireHas(String name) {
        return fields.containsKey(name);
    }

    public Wire wireField(String name, String place) {
        Wire field = fields.get(name);
        if (field == null) {
            throw mistyped(place + " is missing");
        }
        return field;
    }

    public Text toText() {
        return switch (kind) {
            case NULL -> Values.toText(Unit.VALUE);
            case BOOLEAN -> Values.toText(number != 0);
            case NUMBER -> Numbers.toText(number);
            default -> Text.of(text);
        };
    }

    public Text toTagged() {
        return Text.of(Tagged.write(new StringBuilder(), this).toString());
    }

    /** The order of fields does not count. */
    public boolean same(Wire other) {
        if (kind != other.kind || !Numbers.same(number, other.number) || !text.equals(other.text)
            || !word.equals(other.word) || items.size() != other.items.size()
            || !fields.keySet().equals(other.fields.keySet())) {
            return false;
        }
        for (int i = 0; i < items.size(); i++) {
            if (!items.at(i).same(other.items.at(i))) {
                return false;
            }
        }
        for (Map.Entry<String, Wire> field : fields.entrySet()) {
            if (!field.getValue().same(other.fields.get(field.getKey()))) {
                return false;
            }
        }
        return true;
    }

    static FlangException mistyped(String message) {
        return new FlangException("FLANG_TYPE", message);
    }

    private Wire need(Kind wanted, String place) {
        if (kind != wanted) {
            throw mistyped(place + ": expected " + wanted.title + ", got " + kind.title);
        }
        return this;
    }
}
