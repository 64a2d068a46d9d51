package treewright;

import com.sun.jna.Pointer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;

/** A trained model that has a file of its own. Threads may share it. Interrupting a thread cancels its long call. */
public abstract class Model extends Handle {
    private final String prefix;

    Model(Pointer address, String prefix) {
        super(address, prefix + "_free");
        this.prefix = prefix;
    }

    /** Writes a model file, whole or not at all. */
    public void save(Path path) {
        Library.call(prefix + "_save", this, path);
    }

    /** The bytes of its model file. */
    public byte[] toBytes() {
        return Library.bytes(prefix + "_save_memory", this);
    }

    /** Its sizes and how it was made, as JSON. */
    public String describe() {
        return Library.text(prefix + "_describe", this);
    }

    String answerDocument(String function, String input, boolean strict, Map<String, ?> options) {
        byte[] text = Library.utf8(input);
        long[] output = new long[1];
        return Options.watched(options, done -> true, set -> {
            Library.call(function, this, text, (long) text.length, set, output, strict ? null : new long[1]);
            return new String(Library.contents(new Pointer(output[0])), StandardCharsets.UTF_8);
        });
    }

    long answerFile(String function, Path input, Path output, boolean strict, Map<String, ?> options) {
        long[] refused = new long[1];
        return Options.watched(options, done -> true, set -> {
            Library.call(function, this, input, output, set, strict ? null : refused);
            return refused[0];
        });
    }
}
