package treewright;

import com.sun.jna.Pointer;
import java.nio.file.Path;
import java.util.Map;

/** Named figures, such as how well test sentences match gold ones. {@link #toString} gives their tables. */
public final class Score extends Handle {
    Score(Pointer address) {
        super(address, "tw_score_free");
    }

    /** Scores two files or folders of bracketed trees, dependencies or chunks. */
    public static Score ofFiles(Path gold, Path test, Map<String, ?> options) {
        return Options.with(options, set -> new Score(Library.create("tw_score_files", gold, test, set)));
    }

    /** The same, from the text of two files. */
    public static Score ofDocuments(String gold, String test, Map<String, ?> options) {
        return Options.with(options,
            set -> new Score(Library.create("tw_score_memory", Library.utf8(gold), Library.utf8(test), set)));
    }

    /** Scores two treebanks. */
    public static Score of(Treebank gold, Treebank test, Map<String, ?> options) {
        return Options.with(options, set -> new Score(Library.create("tw_score_treebanks", gold, test, set)));
    }

    /** Scores the last column of a column file against the one before it, as conlleval does. */
    public static Score ofGuesses(Treebank both, Map<String, ?> options) {
        return Options.with(options, set -> new Score(Library.create("tw_score_guesses", both, set)));
    }

    /** The paired bootstrap against another system's score, with the figures "difference", "low", "high" and "p". */
    public Score against(Score other) {
        return new Score(Library.create("tw_score_against", this, other));
    }

    /** One figure, such as "f1", "las" or "by_label/NP/recall". */
    public double get(String figure) {
        return Library.real("tw_score_get", this, figure);
    }

    /** Every figure, as JSON. */
    public String json() {
        return holding(() -> Library.borrowed("tw_score_json", this));
    }

    @Override
    public String toString() {
        return holding(() -> Library.borrowed("tw_score_report", this));
    }
}
