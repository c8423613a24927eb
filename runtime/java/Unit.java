package flang.runtime;

/** The type of flang's null. */
public enum Unit {
    VALUE
}
