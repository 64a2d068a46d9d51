package treewright;

import com.sun.jna.Pointer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A trained model or a written grammar. It never changes, so threads may share it, each with a parser of its own. */
public final class Grammar extends Model {
    private Grammar(Pointer address) {
        super(address, "tw_grammar");
    }

    /** The model built into the library under this name. There is one, "english", whose parsers take raw text. */
    public static Grammar builtin(String name) {
        return new Grammar(Library.create("tw_grammar_builtin", name));
    }

    /** Reads and checks its file. */
    public static Grammar load(Path path) {
        return load(path, Map.of());
    }

    /** The same, with options. */
    public static Grammar load(Path path, Map<String, ?> options) {
        return Options.with(options, set -> new Grammar(Library.create("tw_grammar_load", path, set)));
    }

    /** Reads and checks the bytes of its file. */
    public static Grammar fromBytes(byte[] bytes) {
        return fromBytes(bytes, Map.of());
    }

    /** The same, with options. */
    public static Grammar fromBytes(byte[] bytes, Map<String, ?> options) {
        return Options.with(options, set -> new Grammar(Library.create("tw_grammar_load_memory", bytes, set)));
    }

    /** Learns a grammar. */
    public static Grammar train(Treebank treebank, Map<String, ?> options) {
        return train(treebank, null, options);
    }

    /** The same, where {@code dev}, unless null, chooses the number of rounds. */
    public static Grammar train(Treebank treebank, Treebank dev, Map<String, ?> options) {
        return Options.watched(options,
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

    /** Learns a written grammar from plain sentences. */
    public static Grammar induce(Corpus corpus, Map<String, ?> options) {
        return Options.watched(options, set -> new Grammar(Library.create("tw_grammar_induce", corpus, set)));
    }

    /** A treebank in which each sentence that has only dependencies also has a tree and a confidence. */
    public Treebank convert(Treebank dependencies, Map<String, ?> options) {
        return Options.watched(options,
            set -> new Treebank(Library.create("tw_grammar_convert", this, dependencies, set)));
    }

    /** A copy of a written grammar, with its probabilities fitted to sentences by inside-outside. */
    public Grammar reestimate(Corpus corpus, Map<String, ?> options) {
        return Options.watched(options, set -> new Grammar(Library.create("tw_grammar_reestimate", this, corpus, set)));
    }

    /** A written grammar made less ambiguous for the domain of some trees. It falls back on this one. */
    public Grammar specialise(Treebank treebank, Map<String, ?> options) {
        return Options.watched(options,
            set -> new Grammar(Library.create("tw_grammar_specialise", this, treebank, set)));
    }

    /** A copy of a written grammar in AND-OR form. */
    public Grammar andOr() {
        return new Grammar(Library.create("tw_grammar_and_or", this));
    }

    /** Random sentences of a written grammar; as many as the option "number" says. */
    public List<String> sample(Map<String, ?> options) {
        return Options.watched(options, set -> Library.text("tw_grammar_sample", this, set)).lines().toList();
    }

    /** Precision and recall against a target, and the likelihood of held-out sentences, as JSON. Either may be null. */
    public String judge(Grammar target, Corpus heldOut, Map<String, ?> options) {
        return Options.watched(options, set -> Library.text("tw_grammar_judge", this, target, heldOut, set));
    }
}
