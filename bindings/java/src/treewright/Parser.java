package treewright;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Parses with one grammar, which it keeps alive. Threads that share a parser take turns, so give each its
 * own. Interrupting the thread cancels a batch.
 */
public final class Parser extends Handle {
    private final ReentrantLock turn = new ReentrantLock();
    private final Options.Relay relay;

    /** A parser with the default options. */
    public Parser(Grammar grammar) {
        this(grammar, Map.of());
    }

    /** A parser with options such as {@code Map.of("kbest", 5)}. */
    public Parser(Grammar grammar, Map<String, ?> options) {
        this(new Options.Relay(options), grammar, options);
    }

    private Parser(Options.Relay relay, Grammar grammar, Map<String, ?> options) {
        super(Options.<Pointer>with(options, set -> Library.create("tw_parser_new", grammar, relay.attach(set))),
            "tw_parser_free");
        this.relay = relay;
    }

    /** The best tree for one sentence, in the form that the option "input" names. */
    public Tree parse(String sentence) {
        return inTurn(() -> new Tree(Library.create("tw_parser_parse", this, Library.utf8(sentence))));
    }

    /** The best tree for each sentence, on the threads that the option "threads" gives. One that is refused throws. */
    public List<Tree> parseBatch(List<String> sentences) {
        List<byte[]> texts = sentences.stream().map(Library::utf8).toList();
        long[] lengths = texts.stream().mapToLong(text -> text.length).toArray();
        long[] starts = new long[lengths.length], trees = new long[lengths.length];
        try (Memory all = new Memory(Arrays.stream(lengths).sum() + 1)) {
            long at = 0;
            for (int i = 0; i < lengths.length; at += lengths[i++]) {
                all.write(at, texts.get(i), 0, texts.get(i).length);
                starts[i] = Pointer.nativeValue(all) + at;
            }
            call("tw_parser_parse_batch", this, starts, lengths, (long) trees.length, trees);
        }
        return Arrays.stream(trees).mapToObj(tree -> new Tree(new Pointer(tree))).toList();
    }

    /** Reads a sentence as {@link #parse} does, so that you can add tags and constraints to it. */
    public Sentence read(String sentence) {
        return inTurn(() -> new Sentence(Library.create("tw_parser_read", this, Library.utf8(sentence))));
    }

    /** The k best trees and span posteriors of one sentence. */
    public Analysis analyse(Sentence sentence) {
        return inTurn(() -> Analysis.of(Library.create("tw_parser_analyse", this, sentence)));
    }

    /** The same for each sentence, on several threads. One that is refused has its error set. */
    public List<Analysis> analyseBatch(List<Sentence> sentences) {
        List<Sentence> all = List.copyOf(sentences);
        long[] results = new long[all.size()];
        call("tw_parser_analyse_batch", this, all, results);
        return Arrays.stream(results).mapToObj(result -> Analysis.of(new Pointer(result))).toList();
    }

    /** What {@code treewright parse} writes for this input. A refusal throws if strict, or else gives "(())". */
    public String parseDocument(String input, boolean strict) {
        return inTurn(() -> Library.answerDocument(strict, "tw_parser_parse_memory", this, Library.utf8(input)));
    }

    /** The same, from one file to another in constant memory. Returns how many sentences were refused. */
    public long parseFile(Path input, Path output, boolean strict) {
        return inTurn(() -> Library.answerFile(strict, "tw_parser_parse_file", this, input, output));
    }

    /** The natural log of P(tree, words): minus infinity if the grammar lacks a rule, empty if it defines none. */
    public OptionalDouble logProbability(Tree tree) {
        return Library.number(inTurn(() -> Library.real("tw_parser_log_probability", this, tree)));
    }

    private void call(String function, Object... arguments) {
        inTurn(() -> {
            Library.call(function, arguments);
            return null;
        });
    }

    private <T> T inTurn(Supplier<T> call) {
        if (turn.isHeldByCurrentThread())
            throw new IllegalStateException("a parser cannot be used from its own progress callback");
        turn.lock();
        try {
            return relay.during(call);
        } finally {
            turn.unlock();
        }
    }
}
