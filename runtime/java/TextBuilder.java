package flang.runtime;

/** A string that is being written. The compiler uses each version once, so a write changes it in place. */
public final class TextBuilder {
    private static final int[] NO_POINTS = {};

    private int[] points = NO_POINTS;
    private int size;

    public TextBuilder writeText(Text text) {
        reserve(text.size());
        size = text.copyTo(points, size);
        return this;
    }

    public TextBuilder writeNumber(double x) {
        String numeral = Numbers.format(x);
        reserve(numeral.length());
        for (int i = 0; i < numeral.length(); i++) {
            points[size++] = numeral.charAt(i);
        }
        return this;
    }

    public TextBuilder writeCharacter(long code) {
        reserve(1);
        points[size++] = (int) code;
        return this;
    }

    public double writtenSize() {
        return size;
    }

    /** Takes back the separator that was written last, unless nothing was written since the size was start. */
    public TextBuilder unwrite(double start, Text separator) {
        size = Math.max((int) start, size - separator.size());
        return this;
    }

    public Text finishText() {
        return Text.over(points, size);
    }

    private void reserve(int more) {
        if (more > points.length - size) {
            int[] larger = Text.allocate((long) size + Math.max(more, Math.max(size, 8)));
            System.arraycopy(points, 0, larger, 0, size);
            points = larger;
        }
    }
}
