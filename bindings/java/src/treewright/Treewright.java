package treewright;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Calls that need no handle.
 *
 * <p>Everywhere in this package, options are a map from the names that {@link #optionHelp} lists. For a long call
 * it may also hold "progress": a {@link java.util.function.DoublePredicate} that hears what share is done, and
 * returns false to cancel. Interrupting the thread cancels too.
 */
public final class Treewright {
    private Treewright() {}

    /** The library's version. */
    public static String version() {
        return Library.borrowed("tw_version");
    }

    /** The name, values, default and meaning of every option. */
    public static String optionHelp() {
        return Library.text("tw_options_help");
    }

    /** Checks a treebank, model or grammar file, and describes it as JSON. */
    public static String describe(Path path, Map<String, ?> options) {
        return Options.with(options, set -> Library.text("tw_file_describe", path, set));
    }

    /** The sentences of running English text. */
    public static List<String> splitSentences(String text) {
        byte[] bytes = Library.utf8(text);
        long[] starts = new long[bytes.length], ends = new long[bytes.length], count = new long[1];
        Library.call("tw_text_split", bytes, (long) bytes.length, starts, ends, count);
        return IntStream.range(0, (int) count[0])
            .mapToObj(i -> new String(bytes, (int) starts[i], (int) (ends[i] - starts[i]), StandardCharsets.UTF_8))
            .toList();
    }
}
