//! The option tables. The C API, the command line's flags and docs/options.md all come from here.

use super::options::Setting;
use super::options::Values::{Choice, Flag, Integer, Real, Text};

/// Declares one constant per option, and a table that lists them.
macro_rules! table {
    ($(#[$doc:meta])* $table:ident: $($id:ident = $name:literal, $values:expr, $default:literal, $help:literal;)*) => {
        $(#[doc = $help] pub const $id: Setting = Setting { name: $name, values: $values, default: $default, help: $help };)*
        $(#[$doc])* pub const $table: &[Setting] = &[$($id),*];
    };
}

table! {
    /// Options of every call that reads text.
    TEXT:
    ENCODING = "encoding", Text("NAME"), "",
        "The encoding of the input, such as latin1 or shift_jis. Without it, UTF-8, or UTF-16 after a byte order mark.";
    MAX_TOKEN_BYTES = "max-token-bytes", Integer(1, 1 << 30), "1048576", "The most bytes in one token.";
    MAX_LINE_BYTES = "max-line-bytes", Integer(1 << 20, 1 << 31), "16777216", "The most bytes in one line, or in one sentence or paragraph of a stream, after decompressing.";
    MAX_RULES = "max-rules", Integer(1, 1 << 30), "500000", "The most rules in the text of a grammar.";
    SKIP_INVALID = "skip-invalid", Flag, "false",
        "Pass over the sentences of a treebank or corpus that cannot be read, and count them. Scoring never does.";
}

table! {
    /// Options of reading trees.
    TREES:
    KEEP_FUNCTION_TAGS = "keep-function-tags", Flag, "false",
        "Keep function tags, so that NP-SBJ is a label of its own. Indices still go.";
    STRIP_LEMMAS = "strip-lemmas", Flag, "false", "Read each word-lemma leaf, as IcePaHC has them, as the word alone. Give it wherever that treebank is read, also to score.";
    MAX_DEPTH = "max-depth", Integer(1, 1 << 24), "10000", "The greatest depth of a tree.";
}

table! {
    /// Options of every long call.
    WORK:
    THREADS = "threads", Integer(1, 256), "",
        "Threads to use: by default one in the library, and all cores on the command line. Results do not depend on it.";
    SIMD = "simd", Choice(&["auto", "avx2", "scalar"]), "auto", "The widest vector instructions to use.";
}

table! {
    /// Options of training a phrase-structure parser.
    TRAINING:
    METHOD = "method", Choice(&["split-merge", "spectral", "clustering", "anchor", "em", "plain"]), "split-merge",
        "How to estimate the grammar. `em` is EM with fixed numbers of substates from a random start, and `plain` is the treebank PCFG.";
    WEIGHT = "weight", Real(0.001, 1000.0), "1",
        "How many times each sentence of a treebank counts. The command line takes one for each treebank, with commas between; the library reads it when it loads one.";
    DEV = "dev", Text("FILE"), "",
        "A treebank on which to choose the number of rounds, or to search the numbers of substates. Without it, a slice of the training trees is held out for the choice and then put back.";
    ROUNDS = "rounds", Integer(0, 7), "", "Split-merge rounds. By default, as many as pay on held-out trees.";
    EPOCHS = "epochs", Integer(1, 1000), "",
        "Passes over the training data. By default 8 for the span classifier or 16 in a product, and more for a small treebank; for a dependency parser 10 to 60, of which adapting repeats a third; for a chunker, its learner's own number.";
    HIDDEN = "hidden", Integer(16, 512), "",
        "Units in each direction of an LSTM, rounded up to a multiple of 16. By default 64 for the span classifier, and 96 for a dependency parser or a simple recurrent network.";
    PRODUCT = "product", Integer(1, 16), "",
        "Train this many grammars, each with a seed and a span classifier of its own, to be decoded together. By default one.";
    PRODUCT_METHODS = "product-methods", Text("LIST"), "",
        "Methods for the grammars of a product, with commas between, taken in turn in place of `method`.";
    SAVE_STATE_COUNTS = "save-state-counts", Text("FILE"), "", "Write each symbol's number of substates to this file.";
    SEED = "seed", Integer(0, u64::MAX), "1", "The seed of every random choice.";
}

table! {
    /// Options of the methods that fix the numbers of substates: spectral, clustering, anchor and em.
    FIXED_STATES:
    STATES = "states", Integer(1, 64), "24", "Substates for a common symbol. Rare symbols get fewer.";
    STATE_COUNTS = "state-counts", Text("FILE"), "", "Read numbers of substates from this file, for the symbols that it lists.";
    EM_ITERATIONS = "em-iterations", Integer(0, 10_000), "",
        "Iterations of ordinary EM at the end: by default 40 for em, 5 for anchor and none for clustering.";
    HEADS = "heads", Text("FILE"), "", "A head table. It adds head tags to the features of spectral, clustering and anchor, and replaces the English table in converting and chunking.";
    FEATURE_NOISE = "feature-noise", Real(0.0, 0.9), "",
        "The chance of dropping each feature of each node. By default 0.1 where a product repeats a method, and otherwise 0.";
    SEARCH_STATES = "search-states", Flag, "false",
        "Search each symbol's number of substates by F1 on the dev trees. Cancelling the search keeps the best so far.";
    SEARCH_TRIALS = "search-trials", Integer(1, 1_000_000), "200", "The most grammars that the search tries.";
    SEARCH_SECONDS = "search-seconds", Real(0.0, 1e7), "", "A time limit on the search. By default only its trials are limited.";
}

table! {
    /// Options of turning dependencies into phrases.
    CONVERTING:
    CONVERSION = "conversion", Choice(&["forest", "kbest"]), "forest",
        "Search the whole forest, guided by the dependencies, or choose among the 200 best parses as Niu, Wang and Wu do.";
    INTERPOLATION = "interpolation", Real(0.0, 1.0), "", "The weight of the parser beside the dependencies. By default 0.4 for forest and 0.02 for kbest; training also tries 0.65 or 0.2.";
}

table! {
    /// Options of converting with a model that is already trained.
    WITH_MODEL:
    KNOWN_TREES = "known-trees", Text("FILE"), "", "True trees, such as the model's training trees, from which to learn how the two schemes relate.";
}

table! {
    /// Options of training with more than trees.
    MIXING:
    CONVERTED_WEIGHT = "converted-weight", Real(0.001, 1000.0), "", "How many times a converted or self-trained tree counts. By default 1 and 0.2 are tried.";
    MIN_CONFIDENCE = "min-confidence", Real(0.0, 1.0), "0", "Leave out converted trees whose confidence is lower.";
    CONVERSION_ROUNDS = "conversion-rounds", Integer(1, 100), "3", "The most rounds of converting and training. They end sooner when dev F1 stops rising.";
    SELF_TRAIN = "self-train", Text("FILE"), "", "Plain sentences, one a line, to parse and learn from.";
    RERANK = "rerank", Flag, "false", "Also train a reranker, which `effort` best uses. It takes about five times as long.";
}

table! {
    /// Options of parsing.
    PARSING:
    INPUT = "input", Choice(&["tokens", "text", "paragraphs", "tagged", "conllu", "json"]), "",
        "What the input holds. By default raw text for the built-in model, tokens for a grammar of your own, CoNLL-U for a dependency parser and columns for a chunker.";
    EFFORT = "effort", Choice(&["fast", "balanced", "best"]), "balanced", "How widely to search. With best, a model's reranker is used too.";
    KBEST = "kbest", Integer(1, 10_000), "", "Give this many distinct trees for each sentence, best first, with their scores.";
    POSTERIORS = "posteriors", Flag, "false", "Also give the posterior probability of each labelled span. Text output is then JSON.";
    JSON = "json", Flag, "false", "Write JSON.";
    SPAN_WEIGHT = "span-weight", Real(0.0, 10.0), "0.35",
        "The weight of the span classifier's scores beside the grammar's. At 0 the classifier only tags and rules out very unlikely spans, and parsing is slower.";
    TIME_LIMIT = "time-limit", Real(0.0, 1e6), "",
        "Seconds for one sentence, after which it gets the classifier's tree, marked as timed out, or with a written grammar is refused; by default there is no limit. For bounds, seconds in all; by default each of their problems gets 60.";
    MAX_WORDS = "max-words", Integer(1, 30_000), "1000", "The most words in a sentence.";
    MAX_CHART_MIB = "max-chart-mib", Integer(1, 1 << 15), "512", "The most chart memory for one sentence, in MiB.";
}

table! {
    /// Options of parsing with a written grammar.
    EXACT:
    RECOGNISE = "recognise", Flag, "false", "In text output, write true or false in place of the tree: whether the grammar generates the sentence.";
    COUNT = "count", Flag, "false", "Count each sentence's trees. Text output has the number, or inf, in place of the tree.";
    PROBABILITY = "probability", Flag, "false",
        "Sum the probabilities of each sentence's trees. Text output has the natural log in place of the tree.";
    PARTIAL = "partial", Flag, "false", "Give a sentence outside the language a tree of the fewest phrases that cover it.";
}

table! {
    /// Options of making and using written grammars.
    WRITTEN:
    NORMALISE = "normalise", Flag, "false", "Rescale the probabilities of each nonterminal's rules to sum to one.";
    TERMINALS = "terminals", Choice(&["words", "tags"]), "", "What sentences are sequences of. By default words, and for bounds tags.";
    NUMBER = "number", Integer(0, u64::MAX), "10", "How many sentences to sample.";
    ITERATIONS = "iterations", Integer(1, 100_000), "20", "The most iterations of inside-outside re-estimation.";
    SAMPLES = "samples", Integer(1, 100_000_000), "200", "Sentences sampled from each grammar, to judge one against the other.";
    SAMPLE_WORDS = "sample-words", Integer(1, 30_000), "40", "The most words in a sentence sampled for judging. A longer one is drawn again.";
}

table! {
    /// Options of inducing a grammar from plain sentences.
    INDUCTION:
    REFINE = "refine", Choice(&["search", "none"]), "search",
        "What follows biclustering: a search for a grammar with a higher posterior or, as in PCFG-BCL, nothing.";
    RUNS = "runs", Integer(1, 1000), "4", "Runs, each with a seed of its own.";
    COMBINE = "combine", Choice(&["best", "average"]), "best", "Keep the run with the highest posterior, or weigh the runs by their posteriors.";
    REDUCTION_GAIN = "reduction-gain", Real(0.0, 100.0), "",
        "What the prior gains, in nats, for each pair that a bicluster reduces. By default the runs take 1, 0.5, 0.7 and 0.25 in turn.";
    MEMBER_COST = "member-cost", Real(0.0, 100.0), "0.5", "What the prior loses, in nats, for each row and column of a bicluster.";
    MAX_GROUPS = "max-groups", Integer(0, 100_000), "200", "The most AND-OR groups that biclustering makes.";
    START_RULES = "start-rules", Choice(&["keep", "drop"]), "keep",
        "Whether a sentence that is not reduced to one symbol still gets a start rule. Dropping needs `refine` to be none.";
    SEARCH_WORK = "search-work", Real(0.0, 1e4), "1", "A factor on the work that the search may do.";
}

table! {
    /// The conventions of unsupervised parsing, which bounds always follow.
    SPANS:
    UNLABELLED = "unlabelled", Flag, "false",
        "Score or write each tree as bounds see it: without the dropped tags, as a set of spans of two or more words that are shorter than the sentence.";
    DROP_TAGS = "drop-tags", Text("LIST"), "-NONE- , . : `` '' -LRB- -RRB- $ #", "The tags whose words bounds and `unlabelled` drop, with spaces between.";
    MAX_LENGTH = "max-length", Integer(1, 1 << 30), "", "Leave out sentences that have more words than this once `drop-tags` are gone.";
}

table! {
    /// Options of bounds.
    BOUNDS:
    CLASS = "class", Choice(&["variant", "strict", "sc"]), "variant",
        "The grammars: UNTS where whole sentences need not be constituents, strict UNTS, or UNTS where no constituent ends as another begins.";
    LEFT_CONTEXT = "left-context", Integer(0, 16), "0", "A string is a constituent or not depending on this many symbols before it.";
    RIGHT_CONTEXT = "right-context", Integer(0, 16), "0", "A string is a constituent or not depending on this many symbols after it.";
}

table! {
    /// Options of parsing dependencies.
    DEPENDENCIES:
    KEEP_TAGS = "keep-tags", Flag, "false", "Use and keep the input's UPOS, XPOS and FEATS, in place of predicting tags.";
    DECODER = "decoder", Choice(&["eisner", "edmonds"]), "",
        "Trees without crossing arcs, or of any shape. By default eisner, unless over a tenth of the training trees have crossing arcs.";
}

table! {
    /// Options of adapting and projecting a dependency parser.
    TRANSFER:
    SOURCE_MODEL = "source-model", Text("FILE"), "", "A parser already trained on the source treebank, which saves adapting most of its time.";
    ALIGNMENTS = "alignments", Text("FILE"), "", "For each pair of sentences, a line of links such as 0-0 1-2, source first. By default they are learned.";
    PROJECTION = "projection", Choice(&["soft", "hard", "none"]), "soft",
        "Project by EM with quasi-synchronous features, copy only arcs whose ends align one to one, or ignore the source trees.";
}

table! {
    /// Options of every call that reads or writes chunks.
    CHUNKS:
    TASK = "task", Choice(&["chunks", "np", "np-brackets", "clauses", "parse"]), "",
        "What to take from trees or columns: chunks, only NP chunks, all noun phrases, clauses, or whole trees. By default a tree's chunks, and everything in a column file.";
    SCHEME = "scheme", Choice(&["iob1", "iob2", "ioe1", "ioe2", "bioes", "bilou", "brackets"]), "",
        "How to write chunk tags. By default, as the input or the training file has them.";
}

table! {
    /// Options of training a chunker.
    CHUNKING:
    LEARNER = "method", Choice(&["crf", "baseline", "igtree", "ib1", "memory", "maxent", "maxent-tagger", "allis", "lscg", "automaton", "tree", "som", "srn", "ilp", "mdl", "combination"]), "crf",
        "The learner of a chunker.";
    FEATURES = "features", Text("LIST"), "", "Feature templates in place of the learner's own, such as `word[-2..2] tag[-1]&tag[0] suffix3[0]`.";
    REPRESENTATION = "representation", Choice(&["iob1", "iob2", "ioe1", "ioe2", "bioes"]), "",
        "The tags that the learner predicts, whatever the file has. By default its own choice.";
    NEIGHBOURS = "neighbours", Integer(1, 1000), "", "How many nearest distances vote in a memory-based learner. By default 3, and for som 1.";
    METRIC = "metric", Choice(&["overlap", "mvdm"]), "overlap", "Whether two values differ wholly, or by how their classes differ.";
    RULE_SET = "rule-set", Flag, "false", "Turn a decision tree into simplified rules that vote.";
    UNROLL = "unroll", Integer(1, 1 << 30), "", "The most words that a recurrent network's errors flow back through. By default all; Elman used 1.";
    MERGE_THRESHOLD = "merge-threshold", Real(0.0, 1e6), "3", "The log likelihood, in nats, that an automaton may lose for each state that a merge removes.";
    LEVELS = "levels", Choice(&["shared", "separate"]), "shared",
        "Whether the upper levels of a cascade share one chunker or each has its own.";
}

table! {
    /// Options of combining chunkers.
    COMBINING:
    MEMBERS = "members", Text("LIST"), "", "The learners to combine or compare, with commas between. Each may name its representation, as in crf:ioe2.";
    VOTING = "voting", Choice(&["majority", "total-precision", "tag-precision", "precision-recall", "tag-pair", "stacked", "stacked-igtree", "best"]), "majority",
        "How the members' brackets are combined. `best` is the majority of the best members.";
    BEST_MEMBERS = "best-members", Integer(1, 64), "3", "How many members `voting` best keeps.";
}

table! {
    /// Options of using word classes.
    WITH_CLASSES:
    WORD_CLASSES = "word-classes", Text("FILE"), "", "A list of words and their classes, which stand in for parts of speech.";
}

table! {
    /// Options of learning word classes.
    CLASSES:
    CLASS_COUNT = "classes", Integer(2, 256), "100", "How many word classes to learn.";
}

table! {
    /// Options of specialising a grammar.
    SPECIALISING:
    COVERAGE = "coverage", Real(0.0, 1.0), "0.95", "The share of held-out sentences that the specialised grammar must still parse by itself.";
}

table! {
    /// Options of learning which sequences are possible words.
    PHONOTACTICS:
    ACCEPTOR = "method", Choice(&["automaton", "ngram", "srn", "ilp"]), "automaton", "The learner of phonotactics.";
    ACCEPTANCE = "acceptance", Real(0.0, 1.0), "0.96", "The share of held-out words that the threshold is set to accept.";
}

table! {
    /// Options of scoring.
    SCORING:
    RULES = "rules", Choice(&["standard", "evalb"]), "standard",
        "With evalb, keep the quirks of EVALB under COLLINS.prm, which leaves some sentences out.";
    PARAMS = "params", Text("FILE"), "", "Score as EVALB does with this parameter file.";
}

table! {
    /// Options of writing treebanks.
    WRITING:
    TO = "to", Choice(&["brackets", "tokens", "tags", "tagged", "conllu", "chunks", "json"]), "", "The form in which to write each sentence. By default, that in which it came.";
    RESTYLE = "restyle", Text("LIST"), "",
        "Rewrite Universal Dependencies with prepositions as heads, or prague or chain coordination; with commas between, as in prepositions,prague.";
}

table! {
    /// Options of drawing trees.
    DRAWING:
    SVG = "svg", Flag, "false", "Draw one SVG document in place of terminal text.";
}

table! {
    /// Options of describing a file.
    DESCRIBING:
    KIND = "kind", Choice(&["trees", "dependencies", "chunks", "sentences", "grammar"]), "", "What the file is. By default its content says. Sentences are lines in the form that `input` names.";
}

/// Each table under its heading.
const TABLES: &[(&str, &[Setting])] = &[
    ("Reading text", TEXT),
    ("Reading trees", TREES),
    ("Threads and SIMD", WORK),
    ("Training", TRAINING),
    ("Training with fixed numbers of substates", FIXED_STATES),
    ("Dependencies to phrases", CONVERTING),
    ("Converting with a trained model", WITH_MODEL),
    ("Mixed treebanks, self-training and reranking", MIXING),
    ("Parsing", PARSING),
    ("Parsing with a written grammar", EXACT),
    ("Written grammars", WRITTEN),
    ("Inducing a grammar", INDUCTION),
    ("Unlabelled spans", SPANS),
    ("Bounds", BOUNDS),
    ("Parsing dependencies", DEPENDENCIES),
    ("Adapting and projecting", TRANSFER),
    ("Chunks", CHUNKS),
    ("Training a chunker", CHUNKING),
    ("Combining chunkers", COMBINING),
    ("Using word classes", WITH_CLASSES),
    ("Learning word classes", CLASSES),
    ("Specialising a grammar", SPECIALISING),
    ("Phonotactics", PHONOTACTICS),
    ("Scoring", SCORING),
    ("Writing treebanks", WRITING),
    ("Drawing", DRAWING),
    ("Describing files", DESCRIBING),
];

/// Every option there is.
pub fn all() -> impl Iterator<Item = &'static Setting> {
    TABLES.iter().flat_map(|(_, table)| table.iter())
}

/// The reference for every option, as Markdown tables.
pub fn reference() -> String {
    let row = |setting: &Setting| {
        format!("| `{}` | {} | {} | {} |\n", setting.name, setting.values, setting.default, setting.help)
    };
    let section = |(heading, table): &(&str, &[Setting])| {
        let rows: String = table.iter().map(row).collect();
        format!("## {heading}\n\n| Option | Takes | Default | Meaning |\n|---|---|---|---|\n{rows}")
    };
    TABLES.iter().map(section).collect::<Vec<_>>().join("\n")
}
