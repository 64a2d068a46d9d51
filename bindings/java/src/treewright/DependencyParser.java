package treewright;

import com.sun.jna.Pointer;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.DoublePredicate;

/** A trained tagger and dependency parser. */
public final class DependencyParser extends Model {
    /** A parser, and the treebank that was rewritten or projected to train it. */
    public record Transferred(DependencyParser parser, Treebank treebank) {}

    private DependencyParser(Pointer address) {
        super(address, "tw_deps");
    }

    /** Learns from a treebank of dependencies. */
    public static DependencyParser train(Treebank treebank, Map<String, ?> options) {
        return train(treebank, options, done -> true);
    }

    /** The same, where {@code progress} hears what share is done and returns false to cancel. */
    public static DependencyParser train(Treebank treebank, Map<String, ?> options, DoublePredicate progress) {
        return Options.watched(options, progress, set -> new DependencyParser(Library.create("tw_deps_train", treebank, set)));
    }

    /** A parser for the style of a few target trees, and the large source treebank rewritten in it. */
    public static Transferred adapt(Treebank source, Treebank target, Map<String, ?> options) {
        long[] model = new long[1];
        return Options.watched(options, done -> true,
            set -> transferred(model, Library.create("tw_deps_adapt", source, target, set, model)));
    }

    /** A parser for the language of the translations, and those with their projected trees. {@code trees} may be null. */
    public static Transferred project(Treebank source, Treebank translations, Treebank trees, Map<String, ?> options) {
        long[] model = new long[1];
        return Options.watched(options, done -> true,
            set -> transferred(model, Library.create("tw_deps_project", source, translations, trees, set, model)));
    }

    /** Reads and checks a model file. */
    public static DependencyParser load(Path path) {
        return new DependencyParser(Library.create("tw_deps_load", path));
    }

    /** Reads and checks the bytes of a model file. */
    public static DependencyParser fromBytes(byte[] bytes) {
        return new DependencyParser(Library.create("tw_deps_load_memory", bytes, (long) bytes.length));
    }

    /** Parses one sentence in the form that the option "input" names, by default CoNLL-U. */
    public Dependencies parse(String sentence, Map<String, ?> options) {
        byte[] text = Library.utf8(sentence);
        return Options.with(options, set -> new Dependencies(Library.create("tw_deps_parse", this, text, (long) text.length, set)));
    }

    /** Parses every sentence of a treebank, on the threads that the option "threads" gives. */
    public Treebank parse(Treebank treebank, Map<String, ?> options) {
        return Options.watched(options, done -> true,
            set -> new Treebank(Library.create("tw_deps_parse_treebank", this, treebank, set)));
    }

    /** What {@code treewright deps parse} writes for this input. A refusal throws if strict. */
    public String parseDocument(String input, boolean strict, Map<String, ?> options) {
        return answerDocument("tw_deps_parse_memory", input, strict, options);
    }

    /** The same, from one file to another in constant memory. Returns how many sentences were refused. */
    public long parseFile(Path input, Path output, boolean strict, Map<String, ?> options) {
        return answerFile("tw_deps_parse_file", input, output, strict, options);
    }

    private static Transferred transferred(long[] model, Pointer treebank) {
        return new Transferred(new DependencyParser(new Pointer(model[0])), new Treebank(treebank));
    }
}
