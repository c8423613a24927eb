package flang.runtime;

/** Operations on booleans, on null, and on values of any type. */
public final class Values {
    private Values() {}

    /** The guard of a contract or an entry check. */
    public static void need(boolean holds, String code, String message, String site) {
        if (!holds) {
            throw FlangException.at(site, code, message);
        }
    }

    public static boolean same(boolean a, boolean b) {
        return a == b;
    }

    public static boolean same(Unit a, Unit b) {
        return true;
    }

    public static boolean sameReference(Object a, Object b) {
        return a == b;
    }

    /** In Russian, whatever the program's keywords. */
    public static Text toText(boolean value) {
        return Text.of(value ? "да" : "нет");
    }

    public static Text toText(Unit value) {
        return Text.of("ничто");
    }

    /** An argument of a method that has too many to name in its signature. */
    @SuppressWarnings("unchecked")
    public static <T> T at(Object[] arguments, int index) {
        return (T) arguments[index];
    }

    /** Takes a value that is computed only because it may fail. */
    public static void discard(Object value) {}
}
