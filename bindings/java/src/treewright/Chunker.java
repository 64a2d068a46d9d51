package treewright;

import com.sun.jna.Pointer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.DoublePredicate;

/** A trained chunker, or another shallow parser. */
public final class Chunker extends Model {
    /** The figures of several learners, such as "crf/f1", and an SVG plot of them. */
    public record Comparison(Score figures, String plot) {}

    private Chunker(Pointer address) {
        super(address, "tw_chunker");
    }

    /** Learns from columns or trees. */
    public static Chunker train(Treebank treebank, Map<String, ?> options) {
        return train(treebank, options, done -> true);
    }

    /** The same, where {@code progress} hears what share is done and returns false to cancel. */
    public static Chunker train(Treebank treebank, Map<String, ?> options, DoublePredicate progress) {
        return Options.watched(options, progress, set -> new Chunker(Library.create("tw_chunker_train", treebank, set)));
    }

    /** Trains and tests the learners that the option "members" names. If {@code test} is null, a tenth is held out. */
    public static Comparison compare(Treebank train, Treebank test, Map<String, ?> options) {
        long[] plot = new long[1];
        return Options.watched(options, done -> true, set -> new Comparison(
            new Score(Library.create("tw_chunker_compare", train, test, set, plot)),
            new String(Library.contents(new Pointer(plot[0])), StandardCharsets.UTF_8)));
    }

    /** Reads and checks a model file. */
    public static Chunker load(Path path) {
        return new Chunker(Library.create("tw_chunker_load", path));
    }

    /** Reads and checks the bytes of a model file. */
    public static Chunker fromBytes(byte[] bytes) {
        return new Chunker(Library.create("tw_chunker_load_memory", bytes, (long) bytes.length));
    }

    /** The rules that it learned, for a person to read. */
    public String rules() {
        return Library.text("tw_chunker_rules", this);
    }

    /** Chunks one sentence in the form that the option "input" names, by default a line of columns for each word. */
    public Chunks tag(String sentence, Map<String, ?> options) {
        byte[] text = Library.utf8(sentence);
        return Options.with(options, set -> new Chunks(Library.create("tw_chunker_tag", this, text, (long) text.length, set)));
    }

    /** Adds its guesses to every sentence of a treebank as a last column. */
    public Treebank tag(Treebank treebank, Map<String, ?> options) {
        return Options.watched(options, done -> true,
            set -> new Treebank(Library.create("tw_chunker_tag_treebank", this, treebank, set)));
    }

    /** What {@code treewright chunk tag} writes for this input. A refusal throws if strict. */
    public String tagDocument(String input, boolean strict, Map<String, ?> options) {
        return answerDocument("tw_chunker_tag_memory", input, strict, options);
    }

    /** The same, from one file to another in constant memory. Returns how many sentences were refused. */
    public long tagFile(Path input, Path output, boolean strict, Map<String, ?> options) {
        return answerFile("tw_chunker_tag_file", input, output, strict, options);
    }
}
