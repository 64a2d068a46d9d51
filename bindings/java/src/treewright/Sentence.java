package treewright;

import com.sun.jna.Pointer;
import java.util.List;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Words to parse, with any tags and span constraints that you know. Positions count words from 0. */
public final class Sentence extends Handle {
    /** Held for writing while it changes, and for reading while it is parsed. */
    private final ReadWriteLock lock = new ReentrantReadWriteLock();

    Sentence(Pointer address) {
        super(address, "tw_sentence_free");
    }

    /** A sentence of these words, which may hold any characters. */
    public Sentence(List<String> words) {
        this(Library.invoke(Pointer.class, "tw_sentence_new"));
        for (String word : words) change("tw_sentence_add_word", this, Library.utf8(word));
    }

    /** The number of words. */
    public int size() {
        return Math.toIntExact(Library.invoke(Long.class, "tw_sentence_word_count", this));
    }

    /** Lets a word have a tag, with a positive weight. A word with given tags takes no others. */
    public Sentence allowTag(int position, String tag, double weight) {
        return change("tw_sentence_allow_tag", this, (long) position, tag, weight);
    }

    /** Requires a phrase over exactly these words, with this label or, if it is null, any. */
    public Sentence require(int start, int end, String label) {
        return change("tw_sentence_require", this, (long) start, (long) end, label);
    }

    /** Forbids a phrase over exactly these words, with this label or, if it is null, any. */
    public Sentence forbid(int start, int end, String label) {
        return change("tw_sentence_forbid", this, (long) start, (long) end, label);
    }

    private Sentence change(String function, Object... arguments) {
        if (!lock.writeLock().tryLock()) throw new IllegalStateException("this Sentence is in use");
        try {
            Library.call(function, arguments);
            return this;
        } finally {
            lock.writeLock().unlock();
        }
    }

    /** Keeps it alive and unchanged until {@link #release}. */
    @Override
    Pointer acquire() {
        lock.readLock().lock();
        try {
            return super.acquire();
        } catch (IllegalStateException closed) {
            lock.readLock().unlock();
            throw closed;
        }
    }

    @Override
    void release() {
        super.release();
        lock.readLock().unlock();
    }
}
