package treewright;

import com.sun.jna.Pointer;
import java.nio.file.Path;
import java.util.Map;

/** What tells possible words from other sequences. */
public final class Phonotactics extends Model {
    /** The score is higher for likelier words. */
    public record Verdict(boolean accepted, double score) {}

    private Phonotactics(Pointer address) {
        super(address, "tw_phonotactics");
    }

    /** Learns from a corpus that has one word a line, with spaces between its symbols. */
    public static Phonotactics train(Corpus words, Map<String, ?> options) {
        return Options.watched(options, done -> true,
            set -> new Phonotactics(Library.create("tw_phonotactics_train", words, set)));
    }

    /** Reads and checks a model file. */
    public static Phonotactics load(Path path) {
        return new Phonotactics(Library.create("tw_phonotactics_load", path));
    }

    /** Reads and checks the bytes of a model file. */
    public static Phonotactics fromBytes(byte[] bytes) {
        return new Phonotactics(Library.create("tw_phonotactics_load_memory", bytes, (long) bytes.length));
    }

    /** Judges some symbols with spaces between them. */
    public Verdict judge(String word) {
        byte[] text = Library.utf8(word);
        double[] score = new double[1];
        int[] accepted = new int[1];
        Library.call("tw_phonotactics_judge", this, text, (long) text.length, null, score, accepted);
        return new Verdict(accepted[0] != 0, score[0]);
    }
}
