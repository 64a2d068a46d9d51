package treewright;

import com.sun.jna.Pointer;
import java.lang.ref.Cleaner;
import java.util.function.Supplier;

/**
 * An object that owns memory in the library. Closing frees it, as soon as calls on other threads have
 * finished with it; using it afterwards throws {@link IllegalStateException}. One that is never closed
 * is freed some time after it becomes unreachable.
 */
public class Handle implements AutoCloseable {
    private static final Cleaner CLEANER = Cleaner.create();

    private final Pointer address;
    private final Cleaner.Cleanable cleanable;
    private int users;
    private boolean closed;

    Handle(Pointer address, String free) {
        this(address, () -> Library.invoke(Void.class, free, address));
    }

    Handle(Pointer address, Runnable free) {
        this.address = address;
        cleanable = CLEANER.register(this, free);
    }

    /** The address, for a caller that knows it to be alive. */
    Pointer address() {
        return address;
    }

    synchronized Pointer acquire() {
        if (closed) throw new IllegalStateException("this " + getClass().getSimpleName() + " is closed");
        users++;
        return address;
    }

    synchronized void release() {
        if (--users == 0 && closed) cleanable.clean();
    }

    /** Keeps it alive while {@code body} reads memory that it lends. */
    <T> T holding(Supplier<T> body) {
        acquire();
        try {
            return body.get();
        } finally {
            release();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (users == 0) cleanable.clean();
    }
}
