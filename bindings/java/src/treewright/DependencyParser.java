package treewright;

import com.sun.jna.Pointer;
import java.nio.file.Path;
import java.util.Map;

/** A trained tagger and dependency parser. */
public final class DependencyParser extends Model {
    /** A parser, and the treebank that was rewritten or projected to train it. */
    public record Transferred(DependencyParser parser, Treebank treebank) {}

    private DependencyParser(Pointer address) {
        super(address, "tw_dependency_parser");
    }

    /** Learns from a treebank of dependencies. */
    public static DependencyParser train(Treebank treebank, Map<String, ?> options) {
        return Options.watched(options,
            set -> new DependencyParser(Library.create("tw_dependency_parser_train", treebank, set)));
    }

    /** A parser for the style of a few target trees, and the large source treebank rewritten in it. */
    public static Transferred adapt(Treebank source, Treebank target, Map<String, ?> options) {
        long[] model = new long[1];
        return Options.watched(options,
            set -> transferred(model, Library.create("tw_dependency_parser_adapt", source, target, set, model)));
    }

    /** A parser for the language of the translations, and those with projected trees. {@code trees} may be null. */
    public static Transferred project(Treebank source, Treebank translations, Treebank trees, Map<String, ?> options) {
        long[] model = new long[1];
        return Options.watched(options,
            set -> transferred(model,
                Library.create("tw_dependency_parser_project", source, translations, trees, set, model)));
    }

    /** Reads and checks its file. */
    public static DependencyParser load(Path path) {
        return load(path, Map.of());
    }

    /** The same, with options. */
    public static DependencyParser load(Path path, Map<String, ?> options) {
        return Options.with(options,
            set -> new DependencyParser(Library.create("tw_dependency_parser_load", path, set)));
    }

    /** Reads and checks the bytes of its file. */
    public static DependencyParser fromBytes(byte[] bytes) {
        return fromBytes(bytes, Map.of());
    }

    /** The same, with options. */
    public static DependencyParser fromBytes(byte[] bytes, Map<String, ?> options) {
        return Options.with(options,
            set -> new DependencyParser(Library.create("tw_dependency_parser_load_memory", bytes, set)));
    }

    /** Parses one sentence in the form that the option "input" names, by default CoNLL-U. */
    public Dependencies parse(String sentence, Map<String, ?> options) {
        return Options.with(options,
            set -> new Dependencies(Library.create("tw_dependency_parser_parse", this, Library.utf8(sentence), set)));
    }

    /** Parses every sentence of a treebank, on the threads that the option "threads" gives. */
    public Treebank parseTreebank(Treebank treebank, Map<String, ?> options) {
        return Options.watched(options,
            set -> new Treebank(Library.create("tw_dependency_parser_parse_treebank", this, treebank, set)));
    }

    /** What {@code treewright deps parse} writes for this input. A refusal throws if strict. */
    public String parseDocument(String input, boolean strict, Map<String, ?> options) {
        return Options.watched(options,
            set -> Library.answerDocument(strict, "tw_dependency_parser_parse_memory", this, Library.utf8(input), set));
    }

    /** The same, from one file to another in constant memory. Returns how many sentences were refused. */
    public long parseFile(Path input, Path output, boolean strict, Map<String, ?> options) {
        return Options.watched(options,
            set -> Library.answerFile(strict, "tw_dependency_parser_parse_file", this, input, output, set));
    }

    private static Transferred transferred(long[] model, Pointer treebank) {
        return new Transferred(new DependencyParser(new Pointer(model[0])), new Treebank(treebank));
    }
}
