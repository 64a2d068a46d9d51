package treewright;

import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/** A phrase-structure tree. {@link #toString} gives its brackets. Threads may share it. */
public final class Tree extends Handle {
    /** How a parser came by a tree. */
    public enum Outcome { PARSED, LOOSENED, FALLBACK, TIMED_OUT, REJECTED, PARTIAL }

    /** What {@link #build} needs of each node. The root's parent is -1, and only a tag has a word. */
    public record Row(String label, int parent, String word) {}

    /** A phrase or tag over the words from {@code start} up to {@code end}. It outlives its tree. */
    public static final class Node {
        public final String label;
        public final int start;
        public final int end;
        /** Null for the root. */
        public final Node parent;
        private final List<Node> below = new ArrayList<>();
        /** Empty for a tag. */
        public final List<Node> children = Collections.unmodifiableList(below);

        private Node(String label, long start, long end, Node parent) {
            this.label = label;
            this.start = (int) start;
            this.end = (int) end;
            this.parent = parent;
            if (parent != null) parent.below.add(this);
        }
    }

    Tree(Pointer address) {
        super(address, "tw_tree_free");
    }

    /** A tree that belongs to an analysis, and keeps it alive. */
    Tree(Pointer address, Handle result) {
        super(address, result::release);
        result.acquire();
    }

    /** Reads one bracketed tree, and cleans it as a treebank's trees are cleaned. */
    public static Tree read(String brackets) {
        return read(brackets, Map.of());
    }

    /** The same, with options such as "keep-function-tags". */
    public static Tree read(String brackets, Map<String, ?> options) {
        return Options.with(options, set -> new Tree(Library.create("tw_tree_read", Library.utf8(brackets), set)));
    }

    /** A cleaned tree of these nodes, which come in preorder. */
    public static Tree build(List<Row> rows, Map<String, ?> options) {
        return Options.with(options, set -> ofRows("tw_tree_build", rows, set));
    }

    /** The same without any cleaning. */
    public static Tree buildExact(List<Row> rows) {
        return ofRows("tw_tree_build_exact", rows);
    }

    private static Tree ofRows(String function, List<Row> rows, Options... options) {
        List<Object> arguments = new ArrayList<>(List.of(
            Library.names(rows.stream().map(Row::label).toArray(String[]::new)),
            rows.stream().mapToLong(Row::parent).toArray(),
            Library.names(rows.stream().map(Row::word).toArray(String[]::new)),
            (long) rows.size()));
        arguments.addAll(List.of(options));
        return new Tree(Library.create(function, arguments.toArray()));
    }

    /** The words, exactly as they were given. */
    public List<String> words() {
        return holding(() -> {
            int count = Math.toIntExact(Library.invoke(Long.class, "tw_tree_word_count", this));
            long[] words = new long[count], lengths = new long[count];
            Library.call("tw_tree_words", this, (long) count, words, lengths);
            return IntStream.range(0, count).mapToObj(i -> Library.decode(new Pointer(words[i]), lengths[i])).toList();
        });
    }

    /** The byte at which a word began in the UTF-8 form of the text that was parsed; -1 if it came from none. */
    public long offset(int position) {
        Objects.checkIndex(position, Library.invoke(Long.class, "tw_tree_word_count", this));
        return Library.invoke(Long.class, "tw_tree_word_offset", this, (long) position);
    }

    /** The nodes in preorder, the root first. */
    public List<Node> nodes() {
        return holding(() -> {
            int count = Math.toIntExact(Library.invoke(Long.class, "tw_tree_node_count", this));
            long[] labels = new long[count], parents = new long[count];
            long[] starts = new long[count], ends = new long[count];
            Library.call("tw_tree_nodes", this, (long) count, labels, starts, ends, parents);
            List<Node> nodes = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                Node parent = parents[i] == Library.NONE ? null : nodes.get((int) parents[i]);
                nodes.add(new Node(new Pointer(labels[i]).getString(0, "UTF-8"), starts[i], ends[i], parent));
            }
            return nodes;
        });
    }

    /** How the parser came by it. */
    public Outcome outcome() {
        return Outcome.values()[Library.invoke(Integer.class, "tw_tree_outcome", this)];
    }

    /** Why a written grammar has no tree for the sentence; null if it has one. */
    public String reason() {
        return holding(() -> Library.borrowed("tw_tree_reason", this));
    }

    /** The decoder's score, by which k-best trees are ordered. */
    public double score() {
        return Library.invoke(Double.class, "tw_tree_score", this);
    }

    /** The natural log of P(tree, words), if it was parsed with "kbest" set and the grammar defines one. */
    public OptionalDouble logProbability() {
        return Library.number(Library.invoke(Double.class, "tw_tree_log_probability", this));
    }

    /** A picture: terminal text or, under the option "svg", an SVG document. */
    public String draw(Map<String, ?> options) {
        return Options.with(options, set -> Library.text("tw_tree_draw", this, set));
    }

    @Override
    public String toString() {
        return holding(() -> Library.borrowed("tw_tree_brackets", this));
    }
}
