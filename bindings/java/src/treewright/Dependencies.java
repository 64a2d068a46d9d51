package treewright;

import com.sun.jna.Pointer;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.LongStream;

/** One sentence with its tags, heads and relations. {@link #toString} gives its CoNLL-U. Threads may share it. */
public final class Dependencies extends Handle {
    /** The columns of a word. The head is 0 for the root, 1 for the first word, and -1 where there is none. */
    public record Word(
        String form, String lemma, String upos, String xpos, String feats, int head, String deprel, String deps,
        String misc
    ) {}

    Dependencies(Pointer address) {
        super(address, "tw_dependencies_free");
    }

    /** The words, without multiword ranges and empty nodes. */
    public List<Word> words() {
        return holding(() -> LongStream.range(0, Library.invoke(Long.class, "tw_dependencies_word_count", this))
            .mapToObj(this::word)
            .toList());
    }

    /** The probability that the word at an index has a head, if it was parsed with the option "posteriors". */
    public OptionalDouble probability(int index, int head) {
        return Library.number(
            Library.invoke(Double.class, "tw_dependencies_probability", this, (long) index, (long) head));
    }

    @Override
    public String toString() {
        return holding(() -> Library.borrowed("tw_dependencies_conllu", this));
    }

    private Word word(long word) {
        int head = Library.invoke(Long.class, "tw_dependencies_head", this, word).intValue();
        return new Word(column(word, 1), column(word, 2), column(word, 3), column(word, 4), column(word, 5), head,
            column(word, 7), column(word, 8), column(word, 9));
    }

    private String column(long word, long column) {
        return Library.counted("tw_dependencies_column", this, word, column);
    }
}
