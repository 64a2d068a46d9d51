package treewright;

import com.sun.jna.Pointer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.DoublePredicate;

/** A trained model or a written grammar. It never changes, so threads may share it, each with a parser of its own. */
public final class Grammar extends Handle {
    private Grammar(Pointer address) {
        super(address, "tw_grammar_free");
    }

    /** The model built into the library under this name. There is one, "english", whose parsers take raw text. */
    public static Grammar builtin(String name) {
        return new Grammar(Library.create("tw_grammar_builtin", name));
    }

    /** Reads and checks a model file, or grammar text. */
    public static Grammar load(Path path) {
        return load(path, Map.of());
    }

    /** The same, with options such as "normalise". */
    public static Grammar load(Path path, Map<String, ?> options) {
        return Options.with(options, set -> new Grammar(Library.create("tw_grammar_load", path, set)));
    }

    /** Reads and checks the bytes of a model file, or of grammar text. */
    public static Grammar fromBytes(byte[] bytes) {
        return new Grammar(Library.create("tw_grammar_load_memory", bytes, (long) bytes.length, null));
    }

    /** Learns a grammar. Interrupting the thread cancels it. */
    public static Grammar train(Treebank treebank, Map<String, ?> options) {
        return train(treebank, null, options, done -> true);
    }

    /**
     * The same, where {@code dev}, unless null, chooses the number of rounds, and {@code progress} hears what
     * share is done and returns false to cancel.
     */
    public static Grammar train(Treebank treebank, Treebank dev, Map<String, ?> options, DoublePredicate progress) {
        return Options.watched(options, progress,
            set -> new Grammar(Library.create("tw_grammar_train_with_dev", treebank, dev, set)));
    }

    /** A written grammar of these rules. */
    public static Grammar fromRules(Rules rules, Map<String, ?> options) {
        synchronized (rules) {
            return Options.with(options, set -> new Grammar(Library.create("tw_grammar_from_rules", rules, set)));
        }
    }

    /** The written grammar of a treebank's own rules, with their relative frequencies. */
    public static Grammar extract(Treebank treebank, Map<String, ?> options) {
        return Options.with(options, set -> new Grammar(Library.create("tw_grammar_extract", treebank, set)));
    }

    /** Learns a written grammar from plain sentences. Interrupting the thread cancels it. */
    public static Grammar induce(Corpus corpus, Map<String, ?> options) {
        return induce(corpus, options, done -> true);
    }

    /** The same, where {@code progress} hears what share is done and returns false to cancel. */
    public static Grammar induce(Corpus corpus, Map<String, ?> options, DoublePredicate progress) {
        return Options.watched(options, progress, set -> new Grammar(Library.create("tw_grammar_induce", corpus, set)));
    }

    /** A treebank in which each sentence that has only dependencies also has a tree and a confidence. */
    public Treebank convert(Treebank dependencies, Map<String, ?> options) {
        return Options.watched(options, done -> true,
            set -> new Treebank(Library.create("tw_grammar_convert", this, dependencies, set)));
    }

    /** A copy of a written grammar, with its probabilities fitted to sentences by inside-outside. */
    public Grammar reestimate(Corpus corpus, Map<String, ?> options) {
        return Options.watched(options, done -> true,
            set -> new Grammar(Library.create("tw_grammar_reestimate", this, corpus, set)));
    }

    /** A written grammar made less ambiguous for the domain of some trees. It falls back on this one. */
    public Grammar specialise(Treebank treebank, Map<String, ?> options) {
        return Options.watched(options, done -> true,
            set -> new Grammar(Library.create("tw_grammar_specialise", this, treebank, set)));
    }

    /** A copy of a written grammar in AND-OR form. */
    public Grammar andOr() {
        return new Grammar(Library.create("tw_grammar_and_or", this));
    }

    /** Random sentences of a written grammar; as many as the option "number" says. */
    public List<String> sample(Map<String, ?> options) {
        return Options.watched(options, done -> true, set -> Library.text("tw_grammar_sample", this, set)).lines().toList();
    }

    /** Precision and recall against a target, and the likelihood of held-out sentences, as JSON. Either may be null. */
    public String judge(Grammar target, Corpus heldOut, Map<String, ?> options) {
        return Options.watched(options, done -> true, set -> Library.text("tw_grammar_judge", this, target, heldOut, set));
    }

    /** Writes a model file or grammar text, whole or not at all. */
    public void save(Path path) {
        Library.call("tw_grammar_save", this, path);
    }

    /** The bytes of its model file or grammar text. */
    public byte[] toBytes() {
        return Library.bytes("tw_grammar_save_memory", this);
    }

    /** Its sizes and the options that made it, as JSON. */
    public String describe() {
        return Library.text("tw_grammar_describe", this);
    }
}
