package flang.runtime;

/** Ends an evaluation. Its code is stable; its message is for people. */
public final class FlangException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String code;

    FlangException(String code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    /** A failure at a site. No file's name starts with a slash, so that marks an audit. */
    static FlangException at(String site, String code, String message) {
        if (site.startsWith("/")) {
            return at(site.substring(1), "FLANG_UNSOUND", message);
        }
        return new FlangException(code, site.isEmpty() ? message : message + " (at " + site + ")");
    }

    /** Such as FLANG_PRECONDITION. */
    public String code() {
        return code;
    }

    /** The code that a handler ended with. No supervisor may hide a failed audit. */
    public Text caught() {
        if (code.equals("FLANG_UNSOUND")) {
            throw this;
        }
        return Text.of(code);
    }

    @Override
    public String toString() {
        return code + ": " + getMessage();
    }
}
