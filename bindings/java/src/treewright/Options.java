package treewright;

import com.sun.jna.Callback;
import com.sun.jna.Pointer;
import java.lang.ref.Reference;
import java.util.Map;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.function.Supplier;

/** A map of options in the library's form. The library knows their names, defaults and checks. */
final class Options extends Handle {
    private static final String PROGRESS = "progress";

    private Options() {
        super(Library.invoke(Pointer.class, "tw_options_new"), "tw_options_free");
    }

    /** Runs {@code body} with these options. */
    static <T> T with(Map<String, ?> values, Function<Options, T> body) {
        try (Options options = new Options()) {
            values.forEach((name, value) -> {
                if (!name.equals(PROGRESS)) Library.call("tw_options_set", options, name, value.toString());
            });
            return body.apply(options);
        }
    }

    /** The same for one long call, which their "progress" or interrupting the thread can cancel. */
    static <T> T watched(Map<String, ?> values, Function<Options, T> body) {
        Relay relay = new Relay(values);
        return with(values, options -> relay.during(() -> body.apply(relay.attach(options))));
    }

    /** Lets a callback, or interrupting the thread, cancel long calls. */
    public static final class Relay implements Callback {
        private final DoublePredicate progress;
        private Throwable thrown;

        Relay(Map<String, ?> values) {
            progress = values.containsKey(PROGRESS) ? (DoublePredicate) values.get(PROGRESS) : done -> true;
        }

        Options attach(Options options) {
            Library.call("tw_options_set_progress", options, this, null);
            return options;
        }

        public int invoke(double done, Pointer unused) {
            try {
                return progress.test(done) && !Thread.currentThread().isInterrupted() ? 0 : 1;
            } catch (Throwable error) {
                thrown = error;
                return 1;
            }
        }

        /** Runs a long call, and throws what the callback threw in place of the cancellation that it caused. */
        <T> T during(Supplier<T> call) {
            try {
                T value = call.get();
                // A bound, or a search of state counts, succeeds even when its callback has thrown.
                rethrow();
                return value;
            } catch (TreewrightException cancelled) {
                rethrow();
                throw cancelled;
            } finally {
                thrown = null;
                Reference.reachabilityFence(this);
            }
        }

        private void rethrow() {
            if (thrown instanceof Error error) throw error;
            if (thrown instanceof RuntimeException exception) throw exception;
        }
    }
}
