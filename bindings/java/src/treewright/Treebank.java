package treewright;

import com.sun.jna.Pointer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Trees, dependencies or chunks, each with its weight in training. It never changes, so threads may share it. */
public final class Treebank extends Handle {
    Treebank(Pointer address) {
        super(address, "tw_treebank_free");
    }

    /** Reads the bracketed trees, CoNLL-U or columns of a file or folder. */
    public static Treebank load(Path path) {
        return load(path, Map.of());
    }

    /** The same, with options such as "weight". */
    public static Treebank load(Path path, Map<String, ?> options) {
        return Options.with(options, set -> new Treebank(Library.create("tw_treebank_load", path, set)));
    }

    /** Reads bracketed trees, CoNLL-U or columns from memory. */
    public static Treebank read(String text, Map<String, ?> options) {
        return Options.with(options,
            set -> new Treebank(Library.create("tw_treebank_load_memory", Library.utf8(text), set)));
    }

    /** A treebank with copies of these trees. */
    public static Treebank of(Iterable<Tree> trees, double weight) {
        Treebank treebank = new Treebank(Library.invoke(Pointer.class, "tw_treebank_new"));
        for (Tree tree : trees) Library.call("tw_treebank_add", treebank, tree, weight);
        return treebank;
    }

    /** A treebank with copies of the trees of these, which keep their weights. */
    public static Treebank join(Treebank... parts) {
        Treebank treebank = new Treebank(Library.invoke(Pointer.class, "tw_treebank_new"));
        for (Treebank part : parts) Library.call("tw_treebank_append", treebank, part);
        return treebank;
    }

    /** Combines systems' chunks. {@code heldOut} is empty, or has each system's guesses after gold tags. */
    public static Treebank combine(List<Treebank> systems, List<Treebank> heldOut, Map<String, ?> options) {
        return Options.watched(options,
            set -> new Treebank(Library.create("tw_treebank_combine", systems, heldOut, set)));
    }

    /** How many invalid sentences were passed over under the option "skip-invalid". */
    public long skipped() {
        return Library.invoke(Long.class, "tw_treebank_skipped", this);
    }

    /** The number of sentences. */
    public int size() {
        return Math.toIntExact(Library.invoke(Long.class, "tw_treebank_size", this));
    }

    /** A copy of one tree. */
    public Tree get(int index) {
        return new Tree(Library.create("tw_treebank_get_tree", this, (long) Objects.checkIndex(index, size())));
    }

    /** A copy of one sentence, as dependencies. */
    public Dependencies dependencies(int index) {
        long place = Objects.checkIndex(index, size());
        return new Dependencies(Library.create("tw_treebank_get_dependencies", this, place));
    }

    /** A copy of one sentence, as chunks. A tree gives what the option "task" names. */
    public Chunks chunks(int index, Map<String, ?> options) {
        long place = Objects.checkIndex(index, size());
        return Options.with(options, set -> new Chunks(Library.create("tw_treebank_get_chunks", this, place, set)));
    }

    /** The share of a converted sentence's heads that its tree agrees with. */
    public double confidence(int index) {
        return Library.real("tw_treebank_confidence", this, (long) Objects.checkIndex(index, size()));
    }

    /** The text of a head table that takes these trees to the dependencies of the same sentences. */
    public String learnHeads(Treebank dependencies) {
        return Library.text("tw_treebank_learn_heads", this, dependencies);
    }

    /** Writes its sentences in the form that the option "to" names. */
    public void save(Path path, Map<String, ?> options) {
        Options.with(options, set -> {
            Library.call("tw_treebank_save", this, path, set);
            return null;
        });
    }

    /** What {@link #save} would write. */
    public String write(Map<String, ?> options) {
        return Options.with(options, set -> Library.text("tw_treebank_save_memory", this, set));
    }

    /** A picture of all its trees: terminal text or, under the option "svg", an SVG document. */
    public String draw(Map<String, ?> options) {
        return Options.with(options, set -> Library.text("tw_treebank_draw", this, set));
    }

    /** Its sizes, as JSON. */
    public String describe() {
        return Library.text("tw_treebank_describe", this);
    }
}
