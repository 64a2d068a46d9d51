package treewright;

import com.sun.jna.Pointer;
import java.nio.file.Path;
import java.util.Map;

/** Plain sentences to learn from or to test on. It never changes, so threads may share it. */
public final class Corpus extends Handle {
    private Corpus(Pointer address) {
        super(address, "tw_corpus_free");
    }

    /** Reads a file with one sentence a line, in the form that the option "input" names. */
    public static Corpus load(Path path, Map<String, ?> options) {
        return Options.with(options, set -> new Corpus(Library.create("tw_corpus_load", path, set)));
    }

    /** The same, from memory. */
    public static Corpus read(String text, Map<String, ?> options) {
        return Options.with(options,
            set -> new Corpus(Library.create("tw_corpus_load_memory", Library.utf8(text), set)));
    }

    /** Learns word classes, and gives the text of the file that the option "word-classes" reads. */
    public String learnClasses(Map<String, ?> options) {
        return Options.watched(options, set -> Library.text("tw_corpus_learn_classes", this, set));
    }

    /** How many invalid sentences were passed over under the option "skip-invalid". */
    public long skipped() {
        return Library.invoke(Long.class, "tw_corpus_skipped", this);
    }

    /** The number of sentences. */
    public int size() {
        return Math.toIntExact(Library.invoke(Long.class, "tw_corpus_size", this));
    }
}
