package treewright;

import com.sun.jna.Pointer;
import java.util.Map;

/** The best that a class of UNTS grammars can score on a treebank. {@link #toString} gives its tables. */
public final class Bound extends Handle {
    private Bound(Pointer address) {
        super(address, "tw_bound_free");
    }

    /** Computes it. The option "time-limit", or interrupting the thread, gives the best so far. */
    public static Bound of(Treebank treebank, Map<String, ?> options) {
        return Options.watched(options, set -> new Bound(Library.create("tw_bound_compute", treebank, set)));
    }

    /** An SVG plot of the best F1 against the greatest sentence length. */
    public static String plot(Treebank treebank, Map<String, ?> options) {
        return Options.watched(options, set -> Library.text("tw_bound_plot", treebank, set));
    }

    /** One figure, such as "best_f1", "table/best_w/recall", or "f1_proven", which is 1 or 0. */
    public double get(String figure) {
        return Library.real("tw_bound_get", this, figure);
    }

    /** Every figure, as JSON. */
    public String json() {
        return holding(() -> Library.borrowed("tw_bound_json", this));
    }

    /** The strings of the best F1, one a line. */
    public String strings() {
        return holding(() -> Library.borrowed("tw_bound_strings", this));
    }

    /** The sentences as those strings bracket them. */
    public Treebank treebank() {
        return new Treebank(Library.create("tw_bound_treebank", this));
    }

    @Override
    public String toString() {
        return holding(() -> Library.borrowed("tw_bound_report", this));
    }
}
