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

    /**
     * Controls, blanks, format characters, those for private use, and non-characters.
     * Every target has this list, so that the text depends on no version of Unicode.
     */
    private static final int[][] UNPRINTABLE = {
        {0x0, 0x1f}, {0x7f, 0xa0}, {0xad, 0xad}, {0x600, 0x605}, {0x61c, 0x61c}, {0x6dd, 0x6dd}, {0x70f, 0x70f},
        {0x890, 0x891}, {0x8e2, 0x8e2}, {0x1680, 0x1680}, {0x180e, 0x180e}, {0x2000, 0x200f}, {0x2028, 0x202f},
        {0x205f, 0x206f}, {0x3000, 0x3000}, {0xd7fc, 0xf8ff}, {0xfdd0, 0xfdef}, {0xfeff, 0xfeff}, {0xffef, 0xfffb},
        {0x110bd, 0x110bd}, {0x110cd, 0x110cd}, {0x13430, 0x1343f}, {0x1bca0, 0x1bca3}, {0x1d173, 0x1d17a},
        {0x323b0, 0xe00ff}, {0xe01f0, 0x10ffff},
    };

    private static boolean isPrintable(int code) {
        for (int[] span : UNPRINTABLE) {
            if (span[0] <= code && code <= span[1]) {
                return false;
            }
        }
        return (code & 0xfffe) != 0xfffe;
    }
}
