package treewright;

import com.sun.jna.Pointer;
import java.nio.file.Path;
import java.util.Map;

/** A trained chunker, or another shallow parser. */
public final class Chunker extends Model {
    /** The figures of several learners, such as "crf/f1", and an SVG plot of them. */
    public record Comparison(Score figures, String plot) {}

    private Chunker(Pointer address) {
        super(address, "tw_chunker");
    }

    /** Learns from columns or trees. */
    public static Chunker train(Treebank treebank, Map<String, ?> options) {
        return Options.watched(options, set -> new Chunker(Library.create("tw_chunker_train", treebank, set)));
    }

    /** Trains and tests the learners that the option "members" names. If {@code test} is null, a tenth is held out. */
    public static Comparison compare(Treebank train, Treebank test, Map<String, ?> options) {
        long[] figures = new long[1];
        return Options.watched(options, set -> {
            String plot = Library.text("tw_chunker_compare", train, test, set, figures);
            return new Comparison(new Score(new Pointer(figures[0])), plot);
        });
    }

    /** Reads and checks its file. */
    public static Chunker load(Path path) {
        return load(path, Map.of());
    }

    /** The same, with options. */
    public static Chunker load(Path path, Map<String, ?> options) {
        return Options.with(options, set -> new Chunker(Library.create("tw_chunker_load", path, set)));
    }

    /** Reads and checks the bytes of its file. */
    public static Chunker fromBytes(byte[] bytes) {
        return fromBytes(bytes, Map.of());
    }

    /** The same, with options. */
    public static Chunker fromBytes(byte[] bytes, Map<String, ?> options) {
        return Options.with(options, set -> new Chunker(Library.create("tw_chunker_load_memory", bytes, set)));
    }

    /** The rules that it learned, for a person to read. */
    public String rules() {
        return Library.text("tw_chunker_rules", this);
    }

    /** Chunks one sentence in the form that the option "input" names, by default a line of columns for each word. */
    public Chunks tag(String sentence, Map<String, ?> options) {
        return Options.with(options,
            set -> new Chunks(Library.create("tw_chunker_tag", this, Library.utf8(sentence), set)));
    }

    /** Adds its guesses to every sentence of a treebank as a last column. */
    public Treebank tagTreebank(Treebank treebank, Map<String, ?> options) {
        return Options.watched(options,
            set -> new Treebank(Library.create("tw_chunker_tag_treebank", this, treebank, set)));
    }

    /** What {@code treewright chunk tag} writes for this input. A refusal throws if strict. */
    public String tagDocument(String input, boolean strict, Map<String, ?> options) {
        return Options.watched(options,
            set -> Library.answerDocument(strict, "tw_chunker_tag_memory", this, Library.utf8(input), set));
    }

    /** The same, from one file to another in constant memory. Returns how many sentences were refused. */
    public long tagFile(Path input, Path output, boolean strict, Map<String, ?> options) {
        return Options.watched(options,
            set -> Library.answerFile(strict, "tw_chunker_tag_file", this, input, output, set));
    }
}
