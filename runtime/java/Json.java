package flang.runtime;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads JSON as maps, lists, strings, doubles, booleans and null. The JDK has no reader. */
final class Json {
    private static final String ESCAPED = "\"\\\b\f\n\r\t/";
    private static final String ESCAPES = "\"\\bfnrt/";

    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    static Object read(byte[] bytes) {
        Json reader;
        try {
            reader = new Json(StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
        } catch (CharacterCodingException cause) {
            throw notUnicode();
        }
        reader.take("\ufeff");
        Object value = reader.value();
        reader.skipBlanks();
        reader.need(reader.at == reader.text.length());
        return value;
    }

    /** Escapes what Go does, since journals are the same on every target, byte for byte. */
    static StringBuilder quote(StringBuilder out, String text) {
        out.append('"');
        for (char c : text.toCharArray()) {
            if (c != '/' && ESCAPED.indexOf(c) >= 0) {
                out.append('\\').append(ESCAPES.charAt(ESCAPED.indexOf(c)));
            } else if (c < ' ' || c == '<' || c == '>' || c == '&' || c == 0x2028 || c == 0x2029) {
                out.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                out.append(c);
            }
        }
        return out.append('"');
    }

    private Object value() {
        if (take("\"")) {
            return string();
        } else if (take("{")) {
            Map<String, Object> members = new TreeMap<>();
            while (!take("}")) {
                need((members.isEmpty() || take(",")) && take("\""));
                String name = string();
                need(take(":"));
                members.put(name, value());
            }
            return members;
        } else if (take("[")) {
            List<Object> items = new ArrayList<>();
            while (!take("]")) {
                need(items.isEmpty() || take(","));
                items.add(value());
            }
            return items;
        } else if (take("true")) {
            return true;
        } else if (take("false")) {
            return false;
        }
        return take("null") ? null : number();
    }

    private Double number() {
        int start = at;
        while (at < text.length() && "+-.0123456789eE".indexOf(text.charAt(at)) >= 0) {
            at++;
        }
        String digits = text.substring(start, at);
        need(digits.matches("-?(0|[1-9][0-9]*)(\\.[0-9]+)?([eE][+-]?[0-9]+)?"));
        return Double.valueOf(digits);
    }

    /** The rest of a string, after its opening quote. */
    private String string() {
        StringBuilder out = new StringBuilder();
        for (char c = next(); c != '"'; c = next()) {
            need(c >= ' ');
            out.append(c == '\\' ? escape(next()) : c);
        }
        if (out.codePoints().anyMatch(code -> Character.getType(code) == Character.SURROGATE)) {
            throw notUnicode();
        }
        return out.toString();
    }

    private char escape(char letter) {
        if (letter != 'u') {
            need(ESCAPES.indexOf(letter) >= 0);
            return ESCAPED.charAt(ESCAPES.indexOf(letter));
        }
        for (int i = 0; i < 4; i++) {
            need(HexFormat.isHexDigit(next()));
        }
        return (char) HexFormat.fromHexDigits(text, at - 4, at);
    }

    private char next() {
        need(at < text.length());
        return text.charAt(at++);
    }

    private boolean take(String token) {
        skipBlanks();
        boolean isThere = text.startsWith(token, at);
        at += isThere ? token.length() : 0;
        return isThere;
    }

    private void skipBlanks() {
        while (at < text.length() && " \t\r\n".indexOf(text.charAt(at)) >= 0) {
            at++;
        }
    }

    private static FlangException notUnicode() {
        return new FlangException("CLI", "the request is not Unicode text");
    }

    private void need(boolean holds) {
        if (!holds) {
            throw new FlangException("CLI", "the request is not JSON: it goes wrong at offset " + at);
        }
    }
}
