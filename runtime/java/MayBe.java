package flang.runtime;

/** A field that is absent, null, or present with a value. */
public record MayBe<T>(boolean isPresent, boolean isNull, T value) {
    public static <T> MayBe<T> absent() {
        return new MayBe<>(false, false, null);
    }

    public static <T> MayBe<T> ofNull() {
        return new MayBe<>(false, true, null);
    }

    public static <T> MayBe<T> of(T value) {
        return new MayBe<>(true, false, value);
    }
}
