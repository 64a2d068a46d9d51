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
        return Options.watched(options, set -> new Phonotactics(Library.create("tw_phonotactics_train", words, set)));
    }

    /** Reads and checks its file. */
    public static Phonotactics load(Path path) {
        return load(path, Map.of());
    }

    /** The same, with options. */
    public static Phonotactics load(Path path, Map<String, ?> options) {
        return Options.with(options, set -> new Phonotactics(Library.create("tw_phonotactics_load", path, set)));
    }

    /** Reads and checks the bytes of its file. */
    public static Phonotactics fromBytes(byte[] bytes) {
        return fromBytes(bytes, Map.of());
    }

    /** The same, with options. */
    public static Phonotactics fromBytes(byte[] bytes, Map<String, ?> options) {
        return Options.with(options,
            set -> new Phonotactics(Library.create("tw_phonotactics_load_memory", bytes, set)));
    }

    /** Judges some symbols with spaces between them. */
    public Verdict judge(String word, Map<String, ?> options) {
        int[] accepted = new int[1];
        double score = Options.with(options,
            set -> Library.real("tw_phonotactics_judge", this, Library.utf8(word), set, accepted));
        return new Verdict(accepted[0] != 0, score);
    }
}
