package treewright;

import com.sun.jna.Pointer;
import java.util.List;
import java.util.stream.LongStream;

/** One sentence with its chunks. {@link #toString} gives its columns. Threads may share it. */
public final class Chunks extends Handle {
    /** The words from {@code start} up to, but without, {@code end}. */
    public record Chunk(String label, int start, int end) {}

    Chunks(Pointer address) {
        super(address, "tw_chunks_free");
    }

    /** From left to right, each before any inside it. */
    public List<Chunk> chunks() {
        long[] start = new long[1], end = new long[1];
        return holding(() -> count("tw_chunks_span_count")
            .mapToObj(index -> new Chunk(
                Library.borrowed("tw_chunks_span", this, index, start, end), (int) start[0], (int) end[0]))
            .toList());
    }

    /** The columns of each word. The last is its chunk tag. */
    public List<List<String>> rows() {
        return holding(() -> count("tw_chunks_word_count")
            .mapToObj(word -> count("tw_chunks_column_count").mapToObj(column -> column(word, column)).toList())
            .toList());
    }

    @Override
    public String toString() {
        return holding(() -> Library.borrowed("tw_chunks_text", this));
    }

    private LongStream count(String function) {
        return LongStream.range(0, Library.invoke(Long.class, function, this));
    }

    private String column(long word, long column) {
        return Library.counted("tw_chunks_column", this, word, column);
    }
}
