/* treewright: learns parsers from treebanks, and runs them.  MIT OR Apache-2.0
 *
 * Generated from src/capi by `make generated`.
 *
 * Errors.     A call that can fail returns a tw_status, which is TW_OK (0) on success. Its last
 *             argument may be NULL; otherwise it receives NULL, or a tw_error for you to free. After a
 *             failure, each handle that the call would have given is NULL.
 * Ownership.  A handle that you receive through a `**` argument or from a `_new` function is yours:
 *             pass it to its `_free`, which accepts NULL, in any order. A `const` pointer that a
 *             function returns belongs to the handle it came from, and lives as long as that does.
 *             The library keeps none of your pointers, except the data of a progress callback.
 * Threads.    Any number of threads may use one handle at once through `const` pointers. A call that
 *             takes a handle without `const` needs it to itself.
 * Text.       UTF-8. Names and paths end in NUL; sentences and documents are a pointer and a length.
 * Options.    NULL means the defaults. Each call reads the options that concern it.
 * Positions.  Words count from 0, and a span runs from `start` up to but not including `end`.
 * The host.   The library never prints, exits or touches signals. It restores the floating-point
 *             mode, and its threads end before the call that started them returns.
 */

#ifndef TREEWRIGHT_H
#define TREEWRIGHT_H

#include <stddef.h>

/** The answer where there is no such node or position. */
#define TW_NONE ((size_t)-1)

/**
 * What a call that can fail returns. Later versions may add codes.
 */
typedef enum tw_status {
  /**
   * Success.
   */
  TW_OK = 0,
  /**
   * An argument or option is NULL, unknown or out of range.
   */
  TW_ERROR_USAGE = 1,
  /**
   * A file could not be read or written.
   */
  TW_ERROR_IO = 2,
  /**
   * Text is not in the form it should have.
   */
  TW_ERROR_INPUT = 3,
  /**
   * A model file is damaged, of another kind, or too new.
   */
  TW_ERROR_MODEL = 4,
  /**
   * Input passes a stated limit, or memory ran out.
   */
  TW_ERROR_LIMIT = 5,
  /**
   * The progress callback asked to stop.
   */
  TW_ERROR_CANCELLED = 6,
  /**
   * This build lacks the feature.
   */
  TW_ERROR_UNSUPPORTED = 7,
  /**
   * A fault in the library.
   */
  TW_ERROR_INTERNAL = 8,
} tw_status;

/**
 * How a parser came by a tree.
 */
typedef enum tw_outcome {
  /**
   * The ordinary search found it.
   */
  TW_PARSED = 0,
  /**
   * It took a wider search, or setting aside a given tag that the grammar does not know.
   */
  TW_LOOSENED = 1,
  /**
   * The grammar had no tree, so this one is the span classifier's.
   */
  TW_FALLBACK = 2,
  /**
   * The option "time-limit" ended the search, so this tree is the span classifier's.
   */
  TW_TIMED_OUT = 3,
  /**
   * The sentence is outside the language of a written grammar, so the tree is "(())".
   */
  TW_REJECTED = 4,
  /**
   * The same, but under the option "partial", so the tree holds the phrases that were found.
   */
  TW_PARTIAL = 5,
} tw_outcome;

/**
 * The trees and span posteriors of one sentence.
 *
 * Yours to free with tw_analysis_free, which frees its trees too. It never changes, so threads may share it.
 */
typedef struct tw_analysis tw_analysis;

/**
 * The best that a class of UNTS grammars can score on a treebank.
 *
 * Yours to free with tw_bound_free. It never changes, so threads may share it.
 */
typedef struct tw_bound tw_bound;

/**
 * Bytes or text made by the library.
 *
 * Yours to free with tw_buffer_free. It never changes, so threads may share it.
 */
typedef struct tw_buffer tw_buffer;

/**
 * A trained chunker, or another shallow parser.
 *
 * Yours to free with tw_chunker_free. It never changes, so threads may share it.
 */
typedef struct tw_chunker tw_chunker;

/**
 * One sentence as a table with a row for each word and chunk tags in the last column, and the chunks that those mark.
 *
 * Yours to free with tw_chunks_free. It never changes, so threads may share it.
 */
typedef struct tw_chunks tw_chunks;

/**
 * Plain sentences to learn from or to test on.
 *
 * Yours to free with tw_corpus_free. It never changes, so threads may share it.
 */
typedef struct tw_corpus tw_corpus;

/**
 * One sentence with its tags, heads and relations. Its words are counted from 0, but a head is a number as in
 * CoNLL-U: 0 for the root, and 1 for the first word.
 *
 * Yours to free with tw_dependencies_free. It never changes, so threads may share it.
 */
typedef struct tw_dependencies tw_dependencies;

/**
 * A trained tagger and dependency parser.
 *
 * Yours to free with tw_dependency_parser_free. It never changes, so threads may share it.
 */
typedef struct tw_dependency_parser tw_dependency_parser;

/**
 * Why a call failed.
 *
 * Yours to free with tw_error_free, unless it belongs to an analysis. It never changes, so threads may share it.
 */
typedef struct tw_error tw_error;

/**
 * A trained model, or a written grammar.
 *
 * Yours to free with tw_grammar_free, even while its parsers live. It never changes, so threads may
 * share it, each with a parser of its own.
 */
typedef struct tw_grammar tw_grammar;

/**
 * Named options, with the names and values of the command line's flags. A flag is "true" or "false".
 *
 * Yours to free with tw_options_free; calls copy what they need. Threads may share it while none sets it.
 */
typedef struct tw_options tw_options;

/**
 * One thread's working memory for parsing with a grammar, which it keeps alive.
 *
 * Yours to free with tw_parser_free. One thread at a time may use it, and not from its own progress callback.
 */
typedef struct tw_parser tw_parser;

/**
 * What tells possible words from other sequences.
 *
 * Yours to free with tw_phonotactics_free. It never changes, so threads may share it.
 */
typedef struct tw_phonotactics tw_phonotactics;

/**
 * Rules on their way to tw_grammar_from_rules.
 *
 * Yours to free with tw_rules_free. One thread at a time may add to it.
 */
typedef struct tw_rules tw_rules;

/**
 * Named figures: how well test sentences match gold ones, or how systems compare.
 *
 * Yours to free with tw_score_free. It never changes, so threads may share it.
 */
typedef struct tw_score tw_score;

/**
 * Words to parse, with any tags and span constraints that you know.
 *
 * Yours to free with tw_sentence_free. Threads may share it while none adds to it.
 */
typedef struct tw_sentence tw_sentence;

/**
 * A tree. Its nodes are numbered in preorder from the root, 0, and its leaves are
 * tags, each over one word. Asked about a node or word that is not there, it answers NULL or TW_NONE.
 * From a written grammar, a terminal that has siblings is a tag whose label is "", and an empty rule is a
 * node with no children whose start is its end.
 *
 * Yours to free with tw_tree_free, unless it belongs to an analysis. It never changes, so threads may share it.
 */
typedef struct tw_tree tw_tree;

/**
 * Cleaned trees, dependencies or chunks, each with its weight in training.
 *
 * Yours to free with tw_treebank_free. Threads may share it while none adds to it.
 */
typedef struct tw_treebank tw_treebank;

/**
 * Hears what share of a long call is done, from 0 to 1, at least ten times a second. It runs on the
 * thread that made the call. Return 0 to go on, and anything else to cancel.
 */
typedef int (*tw_progress)(double done, void *data);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The library's version, such as "0.1.0".
 */
const char *tw_version(void);

/**
 * The status that came with the error; TW_OK for NULL.
 */
enum tw_status tw_error_code(const struct tw_error *error);

/**
 * "FILE:LINE: cause", with as much of the place as is known; "" for NULL.
 */
const char *tw_error_message(const struct tw_error *error);

/**
 * The file at fault, or NULL.
 */
const char *tw_error_file(const struct tw_error *error);

/**
 * The line at fault, counted from 1, or 0.
 */
size_t tw_error_line(const struct tw_error *error);

/**
 * Frees an error.
 */
void tw_error_free(struct tw_error *error);

/**
 * Options with every value at its default.
 */
struct tw_options *tw_options_new(void);

/**
 * Sets an option. An unknown name fails, and the error suggests the nearest.
 */
enum tw_status tw_options_set(struct tw_options *options,
                              const char *name,
                              const char *value,
                              struct tw_error **error);

/**
 * Sets the progress callback, or removes it if `progress` is NULL. `data` must stay valid while
 * these options, or a parser made with them, are in use.
 */
enum tw_status tw_options_set_progress(struct tw_options *options,
                                       tw_progress progress,
                                       void *data,
                                       struct tw_error **error);

/**
 * The name, values, default and meaning of every option, as Markdown tables.
 */
enum tw_status tw_options_help(struct tw_buffer **text, struct tw_error **error);

/**
 * Frees options. What was made with them is not affected.
 */
void tw_options_free(struct tw_options *options);

/**
 * The bytes, followed by a NUL that the size does not count.
 */
const char *tw_buffer_data(const struct tw_buffer *buffer);

/**
 * The number of bytes.
 */
size_t tw_buffer_size(const struct tw_buffer *buffer);

/**
 * Frees a buffer.
 */
void tw_buffer_free(struct tw_buffer *buffer);

/**
 * A treebank with no sentences.
 */
struct tw_treebank *tw_treebank_new(void);

/**
 * Reads the bracketed trees, CoNLL-U or columns of a file or folder. Empty elements, function tags and indices go, and
 * each bracketed tree gets the wrapper ROOT. The option "weight" gives all of them their weight.
 */
enum tw_status tw_treebank_load(const char *path,
                                const struct tw_options *options,
                                struct tw_treebank **treebank,
                                struct tw_error **error);

/**
 * The same, from the bytes of a file.
 */
enum tw_status tw_treebank_load_memory(const void *bytes,
                                       size_t length,
                                       const struct tw_options *options,
                                       struct tw_treebank **treebank,
                                       struct tw_error **error);

/**
 * Writes its sentences in the form that the option "to" names. The file appears whole or not at all.
 */
enum tw_status tw_treebank_save(const struct tw_treebank *treebank,
                                const char *path,
                                const struct tw_options *options,
                                struct tw_error **error);

/**
 * The same, to memory.
 */
enum tw_status tw_treebank_save_memory(const struct tw_treebank *treebank,
                                       const struct tw_options *options,
                                       struct tw_buffer **text,
                                       struct tw_error **error);

/**
 * A picture of all its sentences, as `treewright draw` makes it.
 */
enum tw_status tw_treebank_draw(const struct tw_treebank *treebank,
                                const struct tw_options *options,
                                struct tw_buffer **picture,
                                struct tw_error **error);

/**
 * Adds copies of the sentences of `other`, which keep their weights.
 */
enum tw_status tw_treebank_append(struct tw_treebank *treebank,
                                  const struct tw_treebank *other,
                                  struct tw_error **error);

/**
 * Adds a copy of one tree, with a weight in the range of the option "weight".
 */
enum tw_status tw_treebank_add(struct tw_treebank *treebank,
                               const struct tw_tree *tree,
                               double weight,
                               struct tw_error **error);

/**
 * The number of sentences.
 */
size_t tw_treebank_size(const struct tw_treebank *treebank);

/**
 * How many invalid sentences were passed over under the option "skip-invalid".
 */
size_t tw_treebank_skipped(const struct tw_treebank *treebank);

/**
 * A copy of one sentence, as a tree. It fails for one that has only dependencies.
 */
enum tw_status tw_treebank_get_tree(const struct tw_treebank *treebank,
                                    size_t index,
                                    struct tw_tree **tree,
                                    struct tw_error **error);

/**
 * A copy of one sentence, as dependencies. One that has only phrases gives its tagged words, with no heads.
 */
enum tw_status tw_treebank_get_dependencies(const struct tw_treebank *treebank,
                                            size_t index,
                                            struct tw_dependencies **dependencies,
                                            struct tw_error **error);

/**
 * A copy of one sentence, as chunks. A tree gives what the option "task" names.
 */
enum tw_status tw_treebank_get_chunks(const struct tw_treebank *treebank,
                                      size_t index,
                                      const struct tw_options *options,
                                      struct tw_chunks **chunks,
                                      struct tw_error **error);

/**
 * The share of a converted sentence's heads that its tree agrees with, from 0 to 1.
 */
enum tw_status tw_treebank_confidence(const struct tw_treebank *treebank,
                                      size_t index,
                                      double *confidence,
                                      struct tw_error **error);

/**
 * The text of a head table, for the option "heads", learned from the trees and dependencies of the same sentences.
 */
enum tw_status tw_treebank_learn_heads(const struct tw_treebank *trees,
                                       const struct tw_treebank *dependencies,
                                       struct tw_buffer **table,
                                       struct tw_error **error);

/**
 * Combines the last columns of several systems' outputs by the option "voting". `held_out` is empty, or has each
 * system's guesses for other sentences, after a column of gold tags. Every way of voting but the majority needs it.
 */
enum tw_status tw_treebank_combine(const struct tw_treebank *const *systems,
                                   size_t system_count,
                                   const struct tw_treebank *const *held_out,
                                   size_t held_out_count,
                                   const struct tw_options *options,
                                   struct tw_treebank **combined,
                                   struct tw_error **error);

/**
 * Its sizes, as `treewright info --json` gives them.
 */
enum tw_status tw_treebank_describe(const struct tw_treebank *treebank,
                                    struct tw_buffer **json,
                                    struct tw_error **error);

/**
 * Frees a treebank.
 */
void tw_treebank_free(struct tw_treebank *treebank);

/**
 * Reads sentences in the form that the option "input" names, by default tokens between spaces, and skips
 * blank lines. If the option "terminals" is "tags", it keeps their tags in place of their words.
 */
enum tw_status tw_corpus_load(const char *path,
                              const struct tw_options *options,
                              struct tw_corpus **corpus,
                              struct tw_error **error);

/**
 * The same, from the bytes of a file.
 */
enum tw_status tw_corpus_load_memory(const void *bytes,
                                     size_t length,
                                     const struct tw_options *options,
                                     struct tw_corpus **corpus,
                                     struct tw_error **error);

/**
 * The number of sentences.
 */
size_t tw_corpus_size(const struct tw_corpus *corpus);

/**
 * How many invalid sentences were passed over under the option "skip-invalid".
 */
size_t tw_corpus_skipped(const struct tw_corpus *corpus);

/**
 * Learns word classes, and gives the text of the file that the option "word-classes" reads. It reports progress, and
 * can be cancelled.
 */
enum tw_status tw_corpus_learn_classes(const struct tw_corpus *corpus,
                                       const struct tw_options *options,
                                       struct tw_buffer **text,
                                       struct tw_error **error);

/**
 * Frees a corpus.
 */
void tw_corpus_free(struct tw_corpus *corpus);

/**
 * Learns a grammar, also from any dependencies among the trees, which it converts. It reports progress, and can be
 * cancelled. Cancelling during the search of the option "search-states" ends only the search: the call succeeds,
 * with the best numbers of substates so far.
 */
enum tw_status tw_grammar_train(const struct tw_treebank *treebank,
                                const struct tw_options *options,
                                struct tw_grammar **grammar,
                                struct tw_error **error);

/**
 * The same, with `dev`, unless it is NULL, in place of the file that the option "dev" names.
 */
enum tw_status tw_grammar_train_with_dev(const struct tw_treebank *treebank,
                                         const struct tw_treebank *dev,
                                         const struct tw_options *options,
                                         struct tw_grammar **grammar,
                                         struct tw_error **error);

/**
 * Writes a model file or grammar text, whole or not at all.
 */
enum tw_status tw_grammar_save(const struct tw_grammar *grammar,
                               const char *path,
                               struct tw_error **error);

/**
 * The same, to memory.
 */
enum tw_status tw_grammar_save_memory(const struct tw_grammar *grammar,
                                      struct tw_buffer **bytes,
                                      struct tw_error **error);

/**
 * Reads and checks a model file, or grammar text.
 */
enum tw_status tw_grammar_load(const char *path,
                               const struct tw_options *options,
                               struct tw_grammar **grammar,
                               struct tw_error **error);

/**
 * The same, from the bytes of a file.
 */
enum tw_status tw_grammar_load_memory(const void *bytes,
                                      size_t length,
                                      const struct tw_options *options,
                                      struct tw_grammar **grammar,
                                      struct tw_error **error);

/**
 * The model built into the library under `name`. There is one, "english", whose parsers take raw text.
 */
enum tw_status tw_grammar_builtin(const char *name,
                                  struct tw_grammar **grammar,
                                  struct tw_error **error);

/**
 * Its sizes and the options that made it, as `treewright info --json` gives them.
 */
enum tw_status tw_grammar_describe(const struct tw_grammar *grammar,
                                   struct tw_buffer **json,
                                   struct tw_error **error);

/**
 * A copy of a treebank in which each sentence that has only dependencies also has a tree and a confidence, given
 * by a trained model. It reports progress, and can be cancelled.
 */
enum tw_status tw_grammar_convert(const struct tw_grammar *grammar,
                                  const struct tw_treebank *treebank,
                                  const struct tw_options *options,
                                  struct tw_treebank **converted,
                                  struct tw_error **error);

/**
 * Frees a grammar. Parsers made from it go on working.
 */
void tw_grammar_free(struct tw_grammar *grammar);

/**
 * No rules yet.
 */
struct tw_rules *tw_rules_new(void);

/**
 * Adds a rule with `count` symbols on its right. A terminal stands between single quotes, as in "'cat'",
 * and nothing between them is special. `probability` is NaN for every rule or for none. The left side of the
 * first rule is the start symbol.
 */
enum tw_status tw_rules_add(struct tw_rules *rules,
                            const char *left,
                            const char *const *right,
                            size_t count,
                            double probability,
                            struct tw_error **error);

/**
 * Frees rules. Grammars made from them stay valid.
 */
void tw_rules_free(struct tw_rules *rules);

/**
 * A written grammar of these rules. Each nonterminal's probabilities must sum to one, unless the option
 * "normalise" is set.
 */
enum tw_status tw_grammar_from_rules(const struct tw_rules *rules,
                                     const struct tw_options *options,
                                     struct tw_grammar **grammar,
                                     struct tw_error **error);

/**
 * The written grammar of a treebank's own rules, with their relative frequencies.
 */
enum tw_status tw_grammar_extract(const struct tw_treebank *treebank,
                                  const struct tw_options *options,
                                  struct tw_grammar **grammar,
                                  struct tw_error **error);

/**
 * Learns a written grammar from plain sentences. It reports progress, and can be cancelled.
 */
enum tw_status tw_grammar_induce(const struct tw_corpus *corpus,
                                 const struct tw_options *options,
                                 struct tw_grammar **grammar,
                                 struct tw_error **error);

/**
 * A copy of a written grammar, with its probabilities fitted to the sentences that it generates by the
 * inside-outside algorithm. It reports progress, and can be cancelled.
 */
enum tw_status tw_grammar_reestimate(const struct tw_grammar *grammar,
                                     const struct tw_corpus *corpus,
                                     const struct tw_options *options,
                                     struct tw_grammar **fitted,
                                     struct tw_error **error);

/**
 * A written grammar made smaller and less ambiguous for the domain of some trees. It parses what it lacks with the
 * original. It reports progress, and can be cancelled.
 */
enum tw_status tw_grammar_specialise(const struct tw_grammar *grammar,
                                     const struct tw_treebank *treebank,
                                     const struct tw_options *options,
                                     struct tw_grammar **specialised,
                                     struct tw_error **error);

/**
 * A copy of a written grammar in AND-OR form.
 */
enum tw_status tw_grammar_and_or(const struct tw_grammar *grammar,
                                 struct tw_grammar **converted,
                                 struct tw_error **error);

/**
 * Random sentences of a written grammar, one a line; as many as the option "number" says.
 */
enum tw_status tw_grammar_sample(const struct tw_grammar *grammar,
                                 const struct tw_options *options,
                                 struct tw_buffer **text,
                                 struct tw_error **error);

/**
 * What `treewright judge --json` gives: a written grammar's precision and recall against `target`, and its
 * likelihood of the sentences `held_out`. Either may be NULL.
 */
enum tw_status tw_grammar_judge(const struct tw_grammar *grammar,
                                const struct tw_grammar *target,
                                const struct tw_corpus *held_out,
                                const struct tw_options *options,
                                struct tw_buffer **json,
                                struct tw_error **error);

/**
 * A parser with a copy of the options.
 */
enum tw_status tw_parser_new(const struct tw_grammar *grammar,
                             const struct tw_options *options,
                             struct tw_parser **parser,
                             struct tw_error **error);

/**
 * The best tree for one sentence, in the form that the option "input" names: by default raw text for
 * the built-in model, and otherwise tokens between spaces. Every sentence within the limits gets a tree,
 * except that one outside the language of a written grammar gets "(())": see tw_tree_reason.
 */
enum tw_status tw_parser_parse(struct tw_parser *parser,
                               const char *sentence,
                               size_t length,
                               struct tw_tree **tree,
                               struct tw_error **error);

/**
 * Parses `count` sentences on the threads that the option "threads" gives, and fills `trees` in the
 * same order. Each tree is yours. A sentence that is refused fails the call, and the error's line is
 * its number, from 1; tw_parser_analyse_batch goes on past such sentences.
 */
enum tw_status tw_parser_parse_batch(struct tw_parser *parser,
                                     const char *const *sentences,
                                     const size_t *lengths,
                                     size_t count,
                                     struct tw_tree **trees,
                                     struct tw_error **error);

/**
 * Reads a sentence as tw_parser_parse does, so that you can add tags and constraints to it.
 */
enum tw_status tw_parser_read(const struct tw_parser *parser,
                              const char *text,
                              size_t length,
                              struct tw_sentence **sentence,
                              struct tw_error **error);

/**
 * Parses a sentence under its tags and constraints. The analysis holds as many trees as the option
 * "kbest" asks for, where there are so many, and span posteriors under the option "posteriors".
 */
enum tw_status tw_parser_analyse(struct tw_parser *parser,
                                 const struct tw_sentence *sentence,
                                 struct tw_analysis **analysis,
                                 struct tw_error **error);

/**
 * Analyses `count` sentences on the threads that the option "threads" gives, and fills `analyses`
 * in the same order. Each analysis is yours. A sentence that is refused does not fail the call: see
 * tw_analysis_error.
 */
enum tw_status tw_parser_analyse_batch(struct tw_parser *parser,
                                       const struct tw_sentence *const *sentences,
                                       size_t count,
                                       struct tw_analysis **analyses,
                                       struct tw_error **error);

/**
 * Does what `treewright parse` does, from one file to another, in constant memory. A sentence that
 * cannot be read or passes a limit gets "(())", and `refused` receives how many did. If `refused` is
 * NULL, such a sentence fails the call instead.
 */
enum tw_status tw_parser_parse_file(struct tw_parser *parser,
                                    const char *input,
                                    const char *output,
                                    size_t *refused,
                                    struct tw_error **error);

/**
 * The same, from the bytes of a file to memory.
 */
enum tw_status tw_parser_parse_memory(struct tw_parser *parser,
                                      const void *bytes,
                                      size_t length,
                                      struct tw_buffer **output,
                                      size_t *refused,
                                      struct tw_error **error);

/**
 * The natural log of P(tree, words) for any tree: minus infinity if the grammar lacks one of its
 * rules, and NaN if the grammar defines no probability for it.
 */
enum tw_status tw_parser_log_probability(struct tw_parser *parser,
                                         const struct tw_tree *tree,
                                         double *log_probability,
                                         struct tw_error **error);

/**
 * Frees a parser. Its trees and analyses stay valid.
 */
void tw_parser_free(struct tw_parser *parser);

/**
 * Reads exactly one bracketed tree, and cleans it as tw_treebank_load does.
 */
enum tw_status tw_tree_read(const char *text,
                            size_t length,
                            const struct tw_options *options,
                            struct tw_tree **tree,
                            struct tw_error **error);

/**
 * Makes a tree from `count` nodes in preorder, and cleans it as tw_treebank_load does. Each node has a
 * label, a parent (TW_NONE for the root) and a word, which is NULL unless the node is a tag.
 */
enum tw_status tw_tree_build(const char *const *labels,
                             const size_t *parents,
                             const char *const *words,
                             size_t count,
                             const struct tw_options *options,
                             struct tw_tree **tree,
                             struct tw_error **error);

/**
 * The same without any cleaning, as for a tree in the rules of a written grammar.
 */
enum tw_status tw_tree_build_exact(const char *const *labels,
                                   const size_t *parents,
                                   const char *const *words,
                                   size_t count,
                                   struct tw_tree **tree,
                                   struct tw_error **error);

/**
 * A picture of the tree: terminal text or, under the option "svg", an SVG document.
 */
enum tw_status tw_tree_draw(const struct tw_tree *tree,
                            const struct tw_options *options,
                            struct tw_buffer **picture,
                            struct tw_error **error);

/**
 * The tree as one line of brackets; "" for the parse of a blank sentence.
 */
const char *tw_tree_brackets(const struct tw_tree *tree);

/**
 * How the parser came by it.
 */
enum tw_outcome tw_tree_outcome(const struct tw_tree *tree);

/**
 * Why a written grammar has no tree for the sentence; NULL if it has one.
 */
const char *tw_tree_reason(const struct tw_tree *tree);

/**
 * The decoder's score, by which k-best trees are ordered; 0 for a tree that the decoder did not make.
 */
double tw_tree_score(const struct tw_tree *tree);

/**
 * The natural log of P(tree, words), if it was parsed with the option "kbest" set and the grammar
 * defines one; otherwise NaN. tw_parser_log_probability computes it for any tree.
 */
double tw_tree_log_probability(const struct tw_tree *tree);

/**
 * The number of words.
 */
size_t tw_tree_word_count(const struct tw_tree *tree);

/**
 * A word exactly as it was given, followed by a NUL. `length`, unless NULL, receives its bytes.
 */
const char *tw_tree_word(const struct tw_tree *tree, size_t position, size_t *length);

/**
 * The byte at which a word began in the text that was parsed; TW_NONE if it came from no text.
 */
size_t tw_tree_word_offset(const struct tw_tree *tree, size_t position);

/**
 * The number of nodes: phrases, tags and the root.
 */
size_t tw_tree_node_count(const struct tw_tree *tree);

/**
 * A node's phrase label or tag.
 */
const char *tw_tree_label(const struct tw_tree *tree, size_t node);

/**
 * The position of a node's first word.
 */
size_t tw_tree_start(const struct tw_tree *tree, size_t node);

/**
 * The position after a node's last word.
 */
size_t tw_tree_end(const struct tw_tree *tree, size_t node);

/**
 * The node above; TW_NONE for the root.
 */
size_t tw_tree_parent(const struct tw_tree *tree, size_t node);

/**
 * The leftmost node below; TW_NONE for a tag.
 */
size_t tw_tree_first_child(const struct tw_tree *tree, size_t node);

/**
 * The next child of the same parent; TW_NONE for the last.
 */
size_t tw_tree_next_sibling(const struct tw_tree *tree, size_t node);

/**
 * The label, start, end and parent of every node in one call. Each array may be NULL; otherwise it
 * has room for `capacity` items, which must be at least tw_tree_node_count.
 */
enum tw_status tw_tree_nodes(const struct tw_tree *tree,
                             size_t capacity,
                             const char **labels,
                             size_t *starts,
                             size_t *ends,
                             size_t *parents,
                             struct tw_error **error);

/**
 * Every word and its number of bytes in one call. Each array may be NULL; otherwise it has room for
 * `capacity` items, which must be at least tw_tree_word_count.
 */
enum tw_status tw_tree_words(const struct tw_tree *tree,
                             size_t capacity,
                             const char **words,
                             size_t *lengths,
                             struct tw_error **error);

/**
 * Frees a tree that you own. Do not free one that belongs to an analysis.
 */
void tw_tree_free(struct tw_tree *tree);

/**
 * A sentence with no words.
 */
struct tw_sentence *tw_sentence_new(void);

/**
 * Adds a word at the end. It may hold any characters, spaces too.
 */
enum tw_status tw_sentence_add_word(struct tw_sentence *sentence,
                                    const char *word,
                                    size_t length,
                                    struct tw_error **error);

/**
 * The number of words.
 */
size_t tw_sentence_word_count(const struct tw_sentence *sentence);

/**
 * Lets a word have `tag`, with a positive weight such as your tagger's probability. A word with given
 * tags takes no others, so one call fixes its tag and several give alternatives.
 */
enum tw_status tw_sentence_allow_tag(struct tw_sentence *sentence,
                                     size_t position,
                                     const char *tag,
                                     double weight,
                                     struct tw_error **error);

/**
 * Requires a phrase over exactly these words, with `label` or, if that is NULL, any label. It fails
 * if no tree could also meet the earlier constraints.
 */
enum tw_status tw_sentence_require(struct tw_sentence *sentence,
                                   size_t start,
                                   size_t end,
                                   const char *label,
                                   struct tw_error **error);

/**
 * Forbids a phrase over exactly these words, with `label` or, if that is NULL, any label.
 */
enum tw_status tw_sentence_forbid(struct tw_sentence *sentence,
                                  size_t start,
                                  size_t end,
                                  const char *label,
                                  struct tw_error **error);

/**
 * Frees a sentence.
 */
void tw_sentence_free(struct tw_sentence *sentence);

/**
 * Why a sentence of a batch was refused, or NULL if it was parsed.
 */
const struct tw_error *tw_analysis_error(const struct tw_analysis *analysis);

/**
 * The number of trees: at least one, unless the sentence was refused.
 */
size_t tw_analysis_tree_count(const struct tw_analysis *analysis);

/**
 * The tree at a rank, the best being 0; NULL past the last.
 */
const struct tw_tree *tw_analysis_tree(const struct tw_analysis *analysis, size_t rank);

/**
 * How many trees a written grammar has for the sentence, as decimal digits or "inf"; NULL without the option "count".
 */
const char *tw_analysis_count(const struct tw_analysis *analysis);

/**
 * The natural log of the sentence's probability under a written grammar; NaN without the option "probability".
 */
double tw_analysis_log_probability(const struct tw_analysis *analysis);

/**
 * The number of labelled spans with a posterior of 0.0001 or more, under the option "posteriors".
 */
size_t tw_analysis_span_count(const struct tw_analysis *analysis);

/**
 * The label of one such span; NULL past the last. Each other pointer, unless NULL, receives its part.
 */
const char *tw_analysis_span(const struct tw_analysis *analysis,
                             size_t index,
                             size_t *start,
                             size_t *end,
                             double *posterior);

/**
 * Frees an analysis, and its trees.
 */
void tw_analysis_free(struct tw_analysis *analysis);

/**
 * The number of words. Multiword ranges and empty nodes are not words.
 */
size_t tw_dependencies_word_count(const struct tw_dependencies *dependencies);

/**
 * A word's head; TW_NONE if it has none, or there is no such word.
 */
size_t tw_dependencies_head(const struct tw_dependencies *dependencies, size_t word);

/**
 * One column of a word, both counted from 0; NULL if there is none. Column 1 is FORM, 3 UPOS, 4 XPOS and 7 DEPREL.
 * No NUL follows it; `length` receives its bytes.
 */
const char *tw_dependencies_column(const struct tw_dependencies *dependencies,
                                   size_t word,
                                   size_t column,
                                   size_t *length);

/**
 * The probability that a word has a head, over all trees, if it was parsed with the option "posteriors";
 * otherwise NaN.
 */
double tw_dependencies_probability(const struct tw_dependencies *dependencies,
                                   size_t word,
                                   size_t head);

/**
 * The sentence as CoNLL-U, with the blank line that ends it.
 */
const char *tw_dependencies_conllu(const struct tw_dependencies *dependencies);

/**
 * Frees a sentence.
 */
void tw_dependencies_free(struct tw_dependencies *dependencies);

/**
 * Learns from a treebank of dependencies, in which heads may be missing. It reports progress, and can be cancelled.
 */
enum tw_status tw_dependency_parser_train(const struct tw_treebank *treebank,
                                          const struct tw_options *options,
                                          struct tw_dependency_parser **model,
                                          struct tw_error **error);

/**
 * Learns a parser for the style of a few `target` trees from a large `source` treebank in another. `rewritten`,
 * unless NULL, receives the source in the target style. It reports progress, and can be cancelled.
 */
enum tw_status tw_dependency_parser_adapt(const struct tw_treebank *source,
                                          const struct tw_treebank *target,
                                          const struct tw_options *options,
                                          struct tw_dependency_parser **model,
                                          struct tw_treebank **rewritten,
                                          struct tw_error **error);

/**
 * Learns a parser for the language of `translations`, whose own heads are never read, from their parsed `source`
 * sentences and any `trees` in that language, which may be NULL. `projected`, unless NULL, receives the
 * translations with their projected trees. It reports progress, and can be cancelled.
 */
enum tw_status tw_dependency_parser_project(const struct tw_treebank *source,
                                            const struct tw_treebank *translations,
                                            const struct tw_treebank *trees,
                                            const struct tw_options *options,
                                            struct tw_dependency_parser **model,
                                            struct tw_treebank **projected,
                                            struct tw_error **error);

/**
 * Writes a model file, whole or not at all.
 */
enum tw_status tw_dependency_parser_save(const struct tw_dependency_parser *model,
                                         const char *path,
                                         struct tw_error **error);

/**
 * The same, to memory.
 */
enum tw_status tw_dependency_parser_save_memory(const struct tw_dependency_parser *model,
                                                struct tw_buffer **bytes,
                                                struct tw_error **error);

/**
 * Reads and checks a model file. No option concerns this yet.
 */
enum tw_status tw_dependency_parser_load(const char *path,
                                         const struct tw_options *options,
                                         struct tw_dependency_parser **model,
                                         struct tw_error **error);

/**
 * The same, from the bytes of a file.
 */
enum tw_status tw_dependency_parser_load_memory(const void *bytes,
                                                size_t length,
                                                const struct tw_options *options,
                                                struct tw_dependency_parser **model,
                                                struct tw_error **error);

/**
 * Its sizes and how it was made, as `treewright info --json` gives them.
 */
enum tw_status tw_dependency_parser_describe(const struct tw_dependency_parser *model,
                                             struct tw_buffer **json,
                                             struct tw_error **error);

/**
 * Tags and parses one sentence in the form that the option "input" names, by default the lines of CoNLL-U.
 */
enum tw_status tw_dependency_parser_parse(const struct tw_dependency_parser *model,
                                          const char *sentence,
                                          size_t length,
                                          const struct tw_options *options,
                                          struct tw_dependencies **dependencies,
                                          struct tw_error **error);

/**
 * Parses every sentence of a treebank, on the threads that the option "threads" gives. It reports progress.
 */
enum tw_status tw_dependency_parser_parse_treebank(const struct tw_dependency_parser *model,
                                                   const struct tw_treebank *treebank,
                                                   const struct tw_options *options,
                                                   struct tw_treebank **parsed,
                                                   struct tw_error **error);

/**
 * Does what `treewright deps parse` does, from one file to another, in constant memory. A sentence that cannot be
 * read or passes a limit is written as it came, and `refused` receives how many were. If `refused` is NULL, such
 * a sentence fails the call instead.
 */
enum tw_status tw_dependency_parser_parse_file(const struct tw_dependency_parser *model,
                                               const char *input,
                                               const char *output,
                                               const struct tw_options *options,
                                               size_t *refused,
                                               struct tw_error **error);

/**
 * The same, from the bytes of a file to memory.
 */
enum tw_status tw_dependency_parser_parse_memory(const struct tw_dependency_parser *model,
                                                 const void *bytes,
                                                 size_t length,
                                                 const struct tw_options *options,
                                                 struct tw_buffer **output,
                                                 size_t *refused,
                                                 struct tw_error **error);

/**
 * Frees a dependency parser. Its sentences stay valid.
 */
void tw_dependency_parser_free(struct tw_dependency_parser *model);

/**
 * The number of words.
 */
size_t tw_chunks_word_count(const struct tw_chunks *chunks);

/**
 * The number of columns.
 */
size_t tw_chunks_column_count(const struct tw_chunks *chunks);

/**
 * One column of a word, both counted from 0; NULL if there is none. `length`, unless NULL, receives its bytes.
 */
const char *tw_chunks_column(const struct tw_chunks *chunks,
                             size_t word,
                             size_t column,
                             size_t *length);

/**
 * The number of chunks.
 */
size_t tw_chunks_span_count(const struct tw_chunks *chunks);

/**
 * The label of a chunk; NULL if there is none. `start` and `end`, unless NULL, receive its first word and the one
 * after its last. Chunks come from left to right, each before any inside it.
 */
const char *tw_chunks_span(const struct tw_chunks *chunks,
                           size_t index,
                           size_t *start,
                           size_t *end);

/**
 * The sentence as columns, with the blank line that ends it.
 */
const char *tw_chunks_text(const struct tw_chunks *chunks);

/**
 * Frees a sentence.
 */
void tw_chunks_free(struct tw_chunks *chunks);

/**
 * Learns from columns or trees what the option "task" names, by the learner that "method" names. It reports
 * progress, and can be cancelled.
 */
enum tw_status tw_chunker_train(const struct tw_treebank *treebank,
                                const struct tw_options *options,
                                struct tw_chunker **model,
                                struct tw_error **error);

/**
 * Trains and tests the learners that the option "members" names, by default all. The figures have names such as
 * "crf/f1". If `test` is NULL, a tenth of `train` is held out. `plot`, unless NULL, receives an SVG document. It
 * reports progress, and can be cancelled.
 */
enum tw_status tw_chunker_compare(const struct tw_treebank *train,
                                  const struct tw_treebank *test,
                                  const struct tw_options *options,
                                  struct tw_score **figures,
                                  struct tw_buffer **plot,
                                  struct tw_error **error);

/**
 * Writes a model file, whole or not at all.
 */
enum tw_status tw_chunker_save(const struct tw_chunker *model,
                               const char *path,
                               struct tw_error **error);

/**
 * The same, to memory.
 */
enum tw_status tw_chunker_save_memory(const struct tw_chunker *model,
                                      struct tw_buffer **bytes,
                                      struct tw_error **error);

/**
 * Reads and checks a model file. No option concerns this yet.
 */
enum tw_status tw_chunker_load(const char *path,
                               const struct tw_options *options,
                               struct tw_chunker **model,
                               struct tw_error **error);

/**
 * The same, from the bytes of a file.
 */
enum tw_status tw_chunker_load_memory(const void *bytes,
                                      size_t length,
                                      const struct tw_options *options,
                                      struct tw_chunker **model,
                                      struct tw_error **error);

/**
 * Its sizes and how it was made, as `treewright info --json` gives them.
 */
enum tw_status tw_chunker_describe(const struct tw_chunker *model,
                                   struct tw_buffer **json,
                                   struct tw_error **error);

/**
 * The rules that it learned, for a person to read. It is an error if its method learns none.
 */
enum tw_status tw_chunker_rules(const struct tw_chunker *model,
                                struct tw_buffer **text,
                                struct tw_error **error);

/**
 * Chunks one sentence: a line of columns for each word, or the form that the option "input" names.
 */
enum tw_status tw_chunker_tag(const struct tw_chunker *model,
                              const char *sentence,
                              size_t length,
                              const struct tw_options *options,
                              struct tw_chunks **chunks,
                              struct tw_error **error);

/**
 * Adds its guesses to every sentence of a treebank as a last column, on the threads that the option "threads" gives.
 * It reports progress.
 */
enum tw_status tw_chunker_tag_treebank(const struct tw_chunker *model,
                                       const struct tw_treebank *treebank,
                                       const struct tw_options *options,
                                       struct tw_treebank **tagged,
                                       struct tw_error **error);

/**
 * Does what `treewright chunk tag` does, from one file to another, in constant memory. A sentence that cannot be
 * read is written as it came, and `refused` receives how many were. If `refused` is NULL, such a sentence fails the
 * call instead.
 */
enum tw_status tw_chunker_tag_file(const struct tw_chunker *model,
                                   const char *input,
                                   const char *output,
                                   const struct tw_options *options,
                                   size_t *refused,
                                   struct tw_error **error);

/**
 * The same, from the bytes of a file to memory.
 */
enum tw_status tw_chunker_tag_memory(const struct tw_chunker *model,
                                     const void *bytes,
                                     size_t length,
                                     const struct tw_options *options,
                                     struct tw_buffer **output,
                                     size_t *refused,
                                     struct tw_error **error);

/**
 * Frees a chunker. Its sentences stay valid.
 */
void tw_chunker_free(struct tw_chunker *model);

/**
 * Learns from a corpus that has one word a line, with spaces between its symbols. It reports progress, and can be
 * cancelled.
 */
enum tw_status tw_phonotactics_train(const struct tw_corpus *words,
                                     const struct tw_options *options,
                                     struct tw_phonotactics **model,
                                     struct tw_error **error);

/**
 * Writes a model file, whole or not at all.
 */
enum tw_status tw_phonotactics_save(const struct tw_phonotactics *model,
                                    const char *path,
                                    struct tw_error **error);

/**
 * The same, to memory.
 */
enum tw_status tw_phonotactics_save_memory(const struct tw_phonotactics *model,
                                           struct tw_buffer **bytes,
                                           struct tw_error **error);

/**
 * Reads and checks a model file. No option concerns this yet.
 */
enum tw_status tw_phonotactics_load(const char *path,
                                    const struct tw_options *options,
                                    struct tw_phonotactics **model,
                                    struct tw_error **error);

/**
 * The same, from the bytes of a file.
 */
enum tw_status tw_phonotactics_load_memory(const void *bytes,
                                           size_t length,
                                           const struct tw_options *options,
                                           struct tw_phonotactics **model,
                                           struct tw_error **error);

/**
 * Its sizes and how it was made, as `treewright info --json` gives them.
 */
enum tw_status tw_phonotactics_describe(const struct tw_phonotactics *model,
                                        struct tw_buffer **json,
                                        struct tw_error **error);

/**
 * Whether a sequence is a possible word. `score`, unless NULL, receives a number that is higher for likelier words.
 */
enum tw_status tw_phonotactics_judge(const struct tw_phonotactics *model,
                                     const char *word,
                                     size_t length,
                                     const struct tw_options *options,
                                     int *accepted,
                                     double *score,
                                     struct tw_error **error);

/**
 * Frees a model.
 */
void tw_phonotactics_free(struct tw_phonotactics *model);

/**
 * Scores two files or folders of bracketed trees, dependencies or chunks, as `treewright score` does.
 */
enum tw_status tw_score_files(const char *gold,
                              const char *test,
                              const struct tw_options *options,
                              struct tw_score **score,
                              struct tw_error **error);

/**
 * The same, from the bytes of two files.
 */
enum tw_status tw_score_memory(const void *gold,
                               size_t gold_length,
                               const void *test,
                               size_t test_length,
                               const struct tw_options *options,
                               struct tw_score **score,
                               struct tw_error **error);

/**
 * The same, from two treebanks. Their trees are already cleaned, which EVALB's rules would not do.
 */
enum tw_status tw_score_treebanks(const struct tw_treebank *gold,
                                  const struct tw_treebank *test,
                                  const struct tw_options *options,
                                  struct tw_score **score,
                                  struct tw_error **error);

/**
 * Scores the last column of a column file against the one before it, as conlleval does.
 */
enum tw_status tw_score_guesses(const struct tw_treebank *both,
                                const struct tw_options *options,
                                struct tw_score **score,
                                struct tw_error **error);

/**
 * Compares two systems' scores on the same gold sentences by the paired bootstrap, in F1 or else LAS. The figures
 * are "score", "against", their "difference", its 95% interval from "low" to "high", and the two-sided "p".
 */
enum tw_status tw_score_against(const struct tw_score *score,
                                const struct tw_score *other,
                                struct tw_score **comparison,
                                struct tw_error **error);

/**
 * One figure, named by its path in the JSON: "f1", "las", "short/exact_match" or "by_label/NP/recall".
 */
enum tw_status tw_score_get(const struct tw_score *score,
                            const char *figure,
                            double *value,
                            struct tw_error **error);

/**
 * Every figure, as `treewright score --json` writes them.
 */
const char *tw_score_json(const struct tw_score *score);

/**
 * The tables that `treewright score` prints.
 */
const char *tw_score_report(const struct tw_score *score);

/**
 * Frees a score.
 */
void tw_score_free(struct tw_score *score);

/**
 * Does what `treewright bound` does. It reports progress. Cancelling, like the option "time-limit", does not
 * fail the call: it gives the best so far, with bounds that still hold. A slim build answers TW_ERROR_UNSUPPORTED.
 */
enum tw_status tw_bound_compute(const struct tw_treebank *treebank,
                                const struct tw_options *options,
                                struct tw_bound **bound,
                                struct tw_error **error);

/**
 * An SVG plot of the best F1 against the greatest sentence length. It reports progress, as tw_bound_compute does.
 */
enum tw_status tw_bound_plot(const struct tw_treebank *treebank,
                             const struct tw_options *options,
                             struct tw_buffer **svg,
                             struct tw_error **error);

/**
 * One figure, named by its path in the JSON: "best_f1", "table/best_w/recall", or "f1_proven", which is 1 or 0.
 */
enum tw_status tw_bound_get(const struct tw_bound *bound,
                            const char *figure,
                            double *value,
                            struct tw_error **error);

/**
 * Every figure, as `treewright bound --json` writes them.
 */
const char *tw_bound_json(const struct tw_bound *bound);

/**
 * The tables that `treewright bound` prints.
 */
const char *tw_bound_report(const struct tw_bound *bound);

/**
 * The strings of the best F1, one a line, as `treewright bound --strings` writes them.
 */
const char *tw_bound_strings(const struct tw_bound *bound);

/**
 * A copy of the sentences, as those strings bracket them.
 */
enum tw_status tw_bound_treebank(const struct tw_bound *bound,
                                 struct tw_treebank **treebank,
                                 struct tw_error **error);

/**
 * Frees a bound.
 */
void tw_bound_free(struct tw_bound *bound);

/**
 * Checks a treebank, model or grammar file, and describes it as `treewright info --json` does.
 */
enum tw_status tw_file_describe(const char *path,
                                const struct tw_options *options,
                                struct tw_buffer **json,
                                struct tw_error **error);

/**
 * Finds the sentences in running English text. `count` receives how many there are, and `starts` and
 * `ends` the byte ranges of the first `capacity` of them.
 */
enum tw_status tw_text_split(const char *text,
                             size_t length,
                             size_t capacity,
                             size_t *starts,
                             size_t *ends,
                             size_t *count,
                             struct tw_error **error);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TREEWRIGHT_H */
