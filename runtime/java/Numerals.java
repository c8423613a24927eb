package flang.runtime;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads decimal numerals. */
final class Numerals {
    static final Pattern BARE = Pattern.compile("[+-]?(?:[0-9]++(?:\\.[0-9]++)?|\\.[0-9]++)(?:[eE][+-]?[0-9]++)?");

    private static final String BLANKS =
        "[\\t-\\r \\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000\\ufeff]*+";
    private static final Pattern PADDED = Pattern.compile(BLANKS + "(" + BARE + ")" + BLANKS);

    private Numerals() {}

    /** NaN for what is no numeral, and an infinity for one that is too large. */
    static double read(String text) {
        Matcher match = PADDED.matcher(text);
        return match.matches() ? Double.parseDouble(match.group(1)) : Double.NaN;
    }

    /** Why a text is no number, or empty if it is one. */
    static String fault(String text) {
        double number = read(text);
        if (Double.isFinite(number)) {
            return "";
        }
        return quote(text) + (Double.isNaN(number) ? " is not a decimal numeral" : " is too large for a number");
    }

    /** Quotes as Go does, since messages are the same on every target. */
    private static String quote(String text) {
        StringBuilder out = new StringBuilder("\"");
        HexFormat hex = HexFormat.of();
        for (int code : text.codePoints().toArray()) {
            int named = "\7\b\f\n\r\t\13\"\\".indexOf(code);
            if (named >= 0) {
                out.append('\\').append("abfnrtv\"\\".charAt(named));
            } else if (isPrintable(code)) {
                out.appendCodePoint(code);
            } else if (code < 0x80) {
                out.append("\\x").append(hex.toHexDigits(code, 2));
            } else {
                out.append(code < 0x10000 ? "\\u" + hex.toHexDigits(code, 4) : "\\U" + hex.toHexDigits(code, 8));
            }
        }
        return out.append('"').toString();
    }

    private static boolean isPrintable(int code) {
        return switch (Character.getType(code)) {
            case Character.CONTROL, Character.FORMAT, Character.SURROGATE, Character.PRIVATE_USE -> false;
            case Character.UNASSIGNED, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR -> false;
            case Character.SPACE_SEPARATOR -> code == ' ';
            default -> true;
        };
    }
}
