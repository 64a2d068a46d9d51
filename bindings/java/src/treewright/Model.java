package treewright;

import com.sun.jna.Pointer;
import java.nio.file.Path;

/** What every model does: it saves and describes itself. It never changes, so threads may share it. */
public abstract class Model extends Handle {
    private final String prefix;

    Model(Pointer address, String prefix) {
        super(address, prefix + "_free");
        this.prefix = prefix;
    }

    /** Writes its file, whole or not at all. */
    public void save(Path path) {
        Library.call(prefix + "_save", this, path);
    }

    /** The bytes of its file. */
    public byte[] toBytes() {
        return Library.bytes(prefix + "_save_memory", this);
    }

    /** Its sizes and how it was made, as JSON. */
    public String describe() {
        return Library.text(prefix + "_describe", this);
    }
}
