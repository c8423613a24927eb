package flang.runtime;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicInteger;

/** A string: a view of an array of code points. The view that reaches a watermark grows in place. */
public final class Text {
    /** The length up to which copying beats keeping room. */
    private static final int SHORT = 16;
    private static final int LONGEST = Integer.MAX_VALUE / 2;
    /** The commonest characters, each made at its first use. */
    private static final Text[] CHARACTERS = new Text[0x800];

    private final int[] points;
    private final int start;
    private final int end;
    /** The watermarks, or null if the array has no room. */
    private final Used used;

    /** Where the used part of an array starts and ends. */
    private record Used(AtomicInteger front, AtomicInteger back) {}

    private Text(int[] points, int start, int end, Used used) {
        this.points = points;
        this.start = start;
        this.end = end;
        this.used = used;
    }

    public static Text of(String text) {
        int[] points = new int[text.codePointCount(0, text.length())];
        int offset = 0;
        for (int i = 0; i < points.length; i++) {
            points[i] = text.codePointAt(offset);
            offset += Character.charCount(points[i]);
        }
        return new Text(points, 0, points.length, null);
    }

    /** The first points of an array that nothing else holds. */
    static Text over(int[] points, int size) {
        return new Text(points, 0, size, null);
    }

    static Text character(int code) {
        Text known = code < CHARACTERS.length ? CHARACTERS[code] : null;
        if (known == null) {
            known = new Text(new int[] {code}, 0, 1, null);
            if (code < CHARACTERS.length) {
                CHARACTERS[code] = known;
            }
        }
        return known;
    }

    public static Text join(Seq<Text> pieces, Text separator) {
        long size = pieces.isEmpty() ? 0 : -separator.size();
        for (Cursor<Text> rest = pieces.cursor(); !rest.isEmpty(); rest.advance()) {
            size += separator.size() + rest.head().size();
        }
        int[] joined = allocate(size);
        int filled = -1;
        for (Cursor<Text> rest = pieces.cursor(); !rest.isEmpty(); rest.advance()) {
            filled = rest.head().copyTo(joined, filled < 0 ? 0 : separator.copyTo(joined, filled));
        }
        return new Text(joined, 0, joined.length, null);
    }

    /** Joins characters that are held as their codes. */
    public static Text joinPoints(Seq<Long> codes, Text separator) {
        int[] joined = allocate(Math.max(0, codes.size() * (separator.size() + 1L) - separator.size()));
        int filled = 0;
        for (Cursor<Long> rest = codes.cursor(); !rest.isEmpty(); rest.advance()) {
            filled = filled == 0 || separator.isEmpty() ? filled : separator.copyTo(joined, filled);
            joined[filled++] = (int) rest.headLong();
        }
        return new Text(joined, 0, joined.length, null);
    }

    public int size() {
        return end - start;
    }

    public boolean isEmpty() {
        return start == end;
    }

    public Text head() {
        return character(points[start]);
    }

    public Text tail() {
        return new Text(points, start + 1, end, used);
    }

    public double code() {
        return points[start];
    }

    public long point() {
        return points[start];
    }

    public Text at(int offset) {
        return character(points[start + offset]);
    }

    public long pointAt(int offset) {
        return points[start + offset];
    }

    /** From a base of 0, the last position is not included. */
    public Text substring(double first, double last, double base) {
        return new Text(points, start + (int) first - (int) base, start + (int) last, used);
    }

    public void needSubstring(double first, double last, double base, String site) {
        if (!Numbers.inRange(last, 0, size()) || !Numbers.inRange(first, base, last + base)) {
            String range = "from " + Numbers.format(first) + " to " + Numbers.format(last);
            throw Numbers.badArgument(site, "there is no substring " + range + " in a length of " + size());
        }
    }

    /** Writes the others around this text, or around a piece that is most of the whole. */
    public Text concat(Text... pieces) {
        long total = size();
        for (Text piece : pieces) {
            total += piece.size();
        }
        Text core = this;
        long before = 0;
        for (int i = 0, passed = size(); i < pieces.length; passed += pieces[i++].size()) {
            if (3L * pieces[i].size() > 2 * total) {
                core = pieces[i];
                before = passed;
            }
        }
        if (core.size() == total) {
            return core;
        }
        Text joined = core.widen(before, total - before - core.size());
        int filled = core == this ? joined.start + size() : copyTo(joined.points, joined.start);
        for (Text piece : pieces) {
            filled = filled == joined.start + before && piece == core
                ? filled + piece.size()
                : piece.copyTo(joined.points, filled);
        }
        return joined;
    }

    /** This text with more places at each end, which the caller fills. */
    private Text widen(long before, long after) {
        if (used != null && before <= start && end + after <= points.length
            && (after == 0 || used.back.compareAndSet(end, end + (int) after))
            && (before == 0 || used.front.compareAndSet(start, start - (int) before))) {
            return new Text(points, start - (int) before, end + (int) after, used);
        }
        // Room grows with this text alone. An end that is not growing keeps what it had.
        long total = before + size() + after;
        long most = total <= SHORT ? 0 : Math.max(0, Math.min(size(), (LONGEST - total) / 2));
        long front = before > 0 ? most : used == null ? 0 : Math.min(most, used.front.get());
        long back = after > 0 ? most : used == null ? 0 : Math.min(most, points.length - used.back.get());
        int[] larger = allocate(front + total + back);
        copyTo(larger, (int) (front + before));
        int first = (int) front;
        int last = (int) (front + total);
        Used marks = most == 0 ? null : new Used(new AtomicInteger(first), new AtomicInteger(last));
        return new Text(larger, first, last, marks);
    }

    public Seq<Text> split(Text separator) {
        Seq<Text> pieces = Seq.empty();
        int from = start;
        for (int at = find(separator, from); at >= 0; at = find(separator, from)) {
            pieces = pieces.add(new Text(points, from, at, null));
            from = at + separator.size();
        }
        return pieces.add(new Text(points, from, end, null));
    }

    public Text replaceAll(Text separator, Text replacement) {
        return contains(separator) ? join(split(separator), replacement) : this;
    }

    public Seq<Text> decompose() {
        Object[] characters = new Object[size()];
        for (int i = 0; i < characters.length; i++) {
            characters[i] = character(points[start + i]);
        }
        return Seq.of(characters);
    }

    public Seq<Long> points() {
        long[] codes = new long[size()];
        for (int i = 0; i < codes.length; i++) {
            codes[i] = points[start + i];
        }
        return Seq.of(codes);
    }

    public boolean same(Text other) {
        return size() == other.size() && (isEmpty() || holds(other, start));
    }

    public boolean contains(Text part) {
        return part.isEmpty() || find(part, start) >= 0;
    }

    public boolean contains(long code) {
        for (int at = start; at < end; at++) {
            if (points[at] == code) {
                return true;
            }
        }
        return false;
    }

    public boolean beginsWith(Text prefix) {
        return prefix.isEmpty() || prefix.size() <= size() && holds(prefix, start);
    }

    public double compare(Text other) {
        return Integer.signum(Arrays.compare(points, start, end, other.points, other.start, other.end));
    }

    public Text hash() {
        try {
            byte[] sum = MessageDigest.getInstance("SHA-256").digest(toString().getBytes(StandardCharsets.UTF_8));
            return of(HexFormat.of().formatHex(sum));
        } catch (NoSuchAlgorithmException cause) {
            throw new IllegalStateException("every Java platform has SHA-256", cause);
        }
    }

    public double toNumber() {
        return Numerals.read(toString());
    }

    public Text numeralFault() {
        return of(Numerals.fault(toString()));
    }

    public void needNumeral(String site) {
        String fault = Numerals.fault(toString());
        Values.need(fault.isEmpty(), "FLANG_BUILTIN_ARGS", fault, site);
    }

    @Override
    public String toString() {
        return new String(points, start, size());
    }

    /** Whether a part that is not empty, and that fits, lies at an index of the array. */
    private boolean holds(Text part, int at) {
        return points[at] == part.points[part.start]
            && (part.size() == 1 || Arrays.equals(points, at, at + part.size(), part.points, part.start, part.end));
    }

    private int find(Text part, int from) {
        for (int at = from; at <= end - part.size(); at++) {
            if (holds(part, at)) {
                return at;
            }
        }
        return -1;
    }

    /** Gives the index after the copy. */
    int copyTo(int[] goal, int at) {
        System.arraycopy(points, start, goal, at, size());
        return at + size();
    }

    static int[] allocate(long size) {
        Values.need(size <= LONGEST, "FLANG_MEMORY", "a string is too long", "");
        return new int[(int) size];
    }
}
