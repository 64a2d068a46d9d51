package treewright;

import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;

/**
 * The full answer for one sentence. Closing it closes its trees.
 *
 * @param trees best first; as many as the option "kbest" asks for
 * @param spans under the option "posteriors"
 * @param error why a sentence of a batch was refused, or null
 * @param count under the option "count", the number of trees in decimal or "inf"; otherwise null
 * @param logProbability of the sentence, under the option "probability"
 */
public record Analysis(
    List<Tree> trees, List<Span> spans, TreewrightException error, String count, OptionalDouble logProbability
) implements AutoCloseable {
    /** The posterior probability of a phrase. */
    public record Span(int start, int end, String label, double probability) {}

    static Analysis of(Pointer address) {
        try (Handle result = new Handle(address, "tw_result_free")) {
            List<Tree> trees = new ArrayList<>();
            for (long rank = 0; rank < Library.invoke(Long.class, "tw_result_tree_count", result); rank++)
                trees.add(new Tree(Library.invoke(Pointer.class, "tw_result_tree", result, rank), result));
            List<Span> spans = new ArrayList<>();
            long[] start = new long[1], end = new long[1];
            double[] probability = new double[1];
            for (long index = 0, count = Library.invoke(Long.class, "tw_result_span_count", result); index < count; ) {
                String label = Library.borrowed("tw_result_span", result, index++, start, end, probability);
                spans.add(new Span((int) start[0], (int) end[0], label, probability[0]));
            }
            Pointer error = Library.invoke(Pointer.class, "tw_result_error", result);
            TreewrightException refusal = error == null ? null : new TreewrightException(error);
            return new Analysis(List.copyOf(trees), List.copyOf(spans), refusal,
                Library.borrowed("tw_result_count", result),
                Tree.number(Library.invoke(Double.class, "tw_result_log_probability", result)));
        }
    }

    @Override
    public void close() {
        trees.forEach(Tree::close);
    }
}
