package treewright;

import com.sun.jna.Pointer;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.DoublePredicate;

/** A trained model. It never changes, so threads may share it, each with a parser of its own. */
public final class Grammar extends Handle {
    private Grammar(Pointer address) {
        super(address, "tw_grammar_free");
    }

    /** The model built into the library under this name. There is one, "english", whose parsers take raw text. */
    public static Grammar builtin(String name) {
        return new Grammar(Library.create("tw_grammar_builtin", name));
    }

    /** Reads and checks a model file. */
    public static Grammar load(Path path) {
        return new Grammar(Library.create("tw_grammar_load", path, null));
    }

    /** Reads and checks the bytes of a model file. */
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
        Options.Relay relay = new Options.Relay(progress);
        return Options.with(options, set -> relay.during(
            () -> new Grammar(Library.create("tw_grammar_train_with_dev", treebank, dev, relay.attach(set)))));
    }

    /** Writes a model file, whole or not at all. */
    public void save(Path path) {
        Library.call("tw_grammar_save", this, path);
    }

    /** The bytes of its model file. */
    public byte[] toBytes() {
        return Library.bytes("tw_grammar_save_memory", this);
    }

    /** Its sizes and the options that made it, as JSON. */
    public String describe() {
        return Library.text("tw_grammar_describe", this);
    }
}
