package flang.runtime;

/** The kinds of array that hold the items of a list. Numbers, machine integers and words are not boxed. */
enum Slots {
    OBJECTS,
    DOUBLES,
    LONGS;

    static Slots of(Object array) {
        return array instanceof double[] ? DOUBLES : array instanceof long[] ? LONGS : OBJECTS;
    }

    static void needLength(long size) {
        Values.need(size <= Integer.MAX_VALUE / 2, "FLANG_MEMORY", "a list is too long", "");
    }

    Object allocate(long size) {
        needLength(size);
        int length = (int) size;
        return this == OBJECTS ? new Object[length] : this == DOUBLES ? new double[length] : new long[length];
    }
}
