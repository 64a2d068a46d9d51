package treewright;

import com.sun.jna.Pointer;

/**
 * Rules on their way to {@link Grammar#fromRules}. A terminal stands between single quotes, and the left side
 * of the first rule is the start symbol.
 */
public final class Rules extends Handle {
    /** No rules yet. */
    public Rules() {
        super(Library.invoke(Pointer.class, "tw_rules_new"), "tw_rules_free");
    }

    /** Adds a rule to a grammar without probabilities. */
    public Rules add(String left, String... right) {
        return add(Double.NaN, left, right);
    }

    /** Adds a rule with its probability. */
    public synchronized Rules add(double probability, String left, String... right) {
        Library.call("tw_rules_add", this, left, Library.names(right), (long) right.length, probability);
        return this;
    }
}
