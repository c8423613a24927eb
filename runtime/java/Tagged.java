package flang.runtime;

import java.util.List;
import java.util.Map;

/** Wires in the tagged JSON of the runner protocol. */
final class Tagged {
    private Tagged() {}

    static Wire read(Object json) {
        if (json == null) {
            return Wire.of(Unit.VALUE);
        } else if (json instanceof Boolean value) {
            return Wire.of(value);
        }
        if (!(json instanceof Map<?, ?> parts)) {
            throw malformed();
        }
        if (parts.size() == 2 && parts.get("w") != null) {
            return Wire.word(string(parts.get("w")), string(parts.get("v")));
        } else if (parts.size() == 2 && parts.containsKey("f") || parts.size() == 1 && parts.get("v") != null) {
            return readFields(Wire.newWireVariant(string(parts.get("v"))), parts.get("f"));
        } else if (parts.size() != 1) {
            throw malformed();
        } else if (parts.get("n") != null) {
            return Wire.of(readNumber(string(parts.get("n"))));
        } else if (parts.get("s") != null) {
            return Wire.of(string(parts.get("s")));
        } else if (parts.get("r") != null) {
            return readFields(Wire.newWireRecord(), parts.get("r"));
        }
        return Wire.of(readAll(list(parts.get("l"))));
    }

    static Seq<Wire> readAll(List<?> items) {
        Seq<Wire> wires = Seq.room(items.size());
        for (Object item : items) {
            wires = wires.add(read(item));
        }
        return wires;
    }

    static StringBuilder write(StringBuilder out, Wire wire) {
        return switch (wire.kind) {
            case NULL -> out.append("null");
            case BOOLEAN -> out.append(wire.number != 0);
            case NUMBER -> {
                String digits = Numbers.same(wire.number, -0.0) ? "-0" : Numbers.format(wire.number);
                yield Json.quote(out.append("{\"n\":"), digits).append('}');
            }
            case TEXT -> Json.quote(out.append("{\"s\":"), wire.text).append('}');
            case WORD -> {
                Json.quote(out.append("{\"w\":"), wire.word);
                yield Json.quote(out.append(",\"v\":"), wire.text).append('}');
            }
            case LIST -> writeItems(out.append("{\"l\":"), wire);
            case RECORD -> writeItems(out.append("{\"r\":"), wire);
            case VARIANT -> writeItems(Json.quote(out.append("{\"v\":"), wire.text).append(",\"f\":"), wire);
        };
    }

    private static StringBuilder writeItems(StringBuilder out, Wire wire) {
        String separator = "";
        out.append('[');
        for (int i = 0; i < wire.items.size(); i++) {
            Wire item = wire.items.at(i);
            write(out.append(separator), item);
            separator = ",";
        }
        for (Map.Entry<String, Wire> field : wire.fields.entrySet()) {
            Json.quote(out.append(separator).append('['), field.getKey());
            write(out.append(','), field.getValue()).append(']');
            separator = ",";
        }
        return out.append("]}");
    }

    private static double readNumber(String digits) {
        boolean isNamed = List.of("NaN", "Infinity", "-Infinity").contains(digits);
        if (!isNamed && !(Numerals.BARE.matcher(digits).matches() && Double.isFinite(Double.parseDouble(digits)))) {
            throw malformed();
        }
        return Double.parseDouble(digits);
    }

    private static Wire readFields(Wire wire, Object fields) {
        for (Object field : fields == null ? List.of() : list(fields)) {
            List<?> pair = list(field);
            if (pair.size() != 2) {
                throw malformed();
            }
            wire.wireWith(string(pair.get(0)), read(pair.get(1)));
        }
        return wire;
    }

    private static String string(Object json) {
        if (json instanceof String text) {
            return text;
        }
        throw malformed();
    }

    private static List<?> list(Object json) {
        if (json instanceof List<?> items) {
            return items;
        }
        throw malformed();
    }

    private static FlangException malformed() {
        return new FlangException("CLI", "an argument is not in tagged JSON");
    }
}
