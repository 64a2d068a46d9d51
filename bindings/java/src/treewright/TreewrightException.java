package treewright;

import com.sun.jna.Pointer;

/** A failure in the library. The message reads {@code FILE:LINE: cause}. */
public final class TreewrightException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The statuses of the C API, in their order. */
    public enum Kind { USAGE, IO, INPUT, MODEL, LIMIT, CANCELLED, UNSUPPORTED, INTERNAL }

    /** The class of failure. */
    public final Kind kind;
    /** The file at fault, or null. */
    public final String file;
    /** The line at fault, counted from 1, or 0. */
    public final long line;

    TreewrightException(Pointer error) {
        super(Library.borrowed("tw_error_message", error));
        kind = Kind.values()[Math.min(Library.invoke(Integer.class, "tw_error_code", error), Kind.values().length) - 1];
        file = Library.borrowed("tw_error_file", error);
        line = Library.invoke(Long.class, "tw_error_line", error);
    }
}
