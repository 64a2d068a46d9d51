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
        try (Handle result = new Handle(address, "tw_analysis_free")) {
            List<Tree> trees = new ArrayList<>();
            for (long rank = 0; rank < Library.invoke(Long.class, "tw_analysis_tree_count", result); rank++)
                trees.add(new Tree(Library.invoke(Pointer.class, "tw_analysis_tree", result, rank), result));
            List<Span> spans = new ArrayList<>();
            long[] start = new long[1], end = new long[1];
            double[] probability = new double[1];
            long count = Library.invoke(Long.class, "tw_analysis_span_count", result);
            for (long index = 0; index < count; index++) {
                String label = Library.borrowed("tw_analysis_span", result, index, start, end, probability);
                spans.add(new Span((int) start[0], (int) end[0], label, probability[0]));
            }
            Pointer error = Library.invoke(Pointer.class, "tw_analysis_error", result);
            TreewrightException refusal = error == null ? null : new TreewrightException(error);
            return new Analysis(List.copyOf(trees), List.copyOf(spans), refusal,
                Library.borrowed("tw_analysis_count", result),
                Library.number(Library.invoke(Double.class, "tw_analysis_log_probability", result)));
        }
    }

    @Override
    public void close() {
        trees.forEach(Tree::close);
    }
}
