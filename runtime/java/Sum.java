package flang.runtime;

/** A value of a type with several shapes, which its tag counts from 0. */
public abstract class Sum {
    public final int tag;

    protected Sum(int tag) {
        this.tag = tag;
    }

    public final boolean isAmong(int... tags) {
        for (int one : tags) {
            if (one == tag) {
                return true;
            }
        }
        return false;
    }
}
