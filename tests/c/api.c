/* Calls every function of the C API, with good arguments and bad ones. */
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <treewright.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))
#define OK(call) CHECK((call) == TW_OK && error == NULL)
#define FAILS(call, status, words) (CHECK((call) == (status)), expect(__LINE__, status, words))
#define SAME(a, b) CHECK(strcmp(a, b) == 0)
#define TEXT(text) text, strlen(text)

#define FIRST "(ROOT (S (NP (N owls)) (VP (V hunt) (NP (N mice)))))"
#define SECOND "(ROOT (S (NP (N mice) (N hunt)) (VP (V ends))))"

static tw_error *error;

static void fail(int line, const char *what) {
    fprintf(stderr, "line %d: %s (%s)\n", line, what, tw_error_message(error));
    exit(1);
}

static void expect(int line, tw_status status, const char *words) {
    if (tw_error_code(error) != status || !strstr(tw_error_message(error), words)) fail(line, words);
    tw_error_free(error);
    error = NULL;
}

static int cancel_at_third_call(double done, void *calls) {
    CHECK(done >= 0 && done <= 1);
    return ++*(int *)calls == 3;
}

static tw_treebank *treebanks(void) {
    tw_treebank *treebank = tw_treebank_new(), *other;
    tw_tree *tree;
    tw_buffer *text;

    OK(tw_tree_read(TEXT("(S (NP-SBJ (N owls)) (VP (V hunt) (NP (N mice))))"), NULL, &tree, &error));
    OK(tw_treebank_add(treebank, tree, 2.0, &error));
    FAILS(tw_treebank_add(treebank, tree, -1.0, &error), TW_ERROR_USAGE, "weight");
    tw_tree_free(tree);
    OK(tw_treebank_load_memory(TEXT(SECOND), NULL, &other, &error));
    OK(tw_treebank_append(treebank, other, &error));
    tw_treebank_free(other);

    OK(tw_treebank_save_memory(treebank, NULL, &text, &error));
    SAME(tw_buffer_data(text), FIRST "\n" SECOND "\n");
    tw_buffer_free(text);
    OK(tw_treebank_save(treebank, "gold.mrg", NULL, &error));
    OK(tw_treebank_load("gold.mrg", NULL, &other, &error));
    OK(tw_treebank_get_tree(other, 1, &tree, &error));
    tw_treebank_free(other);
    SAME(tw_tree_brackets(tree), SECOND);
    tw_tree_free(tree);

    OK(tw_treebank_append(treebank, treebank, &error));
    CHECK(tw_treebank_size(treebank) == 4 && tw_treebank_skipped(treebank) == 0);
    OK(tw_treebank_describe(treebank, &text, &error));
    CHECK(strstr(tw_buffer_data(text), "\"words\":12"));
    tw_buffer_free(text);

    FAILS(tw_treebank_get_tree(treebank, 4, &tree, &error), TW_ERROR_USAGE, "no tree 4");
    FAILS(tw_tree_read(TEXT(FIRST SECOND), NULL, &tree, &error), TW_ERROR_INPUT, "found 2");
    CHECK(tw_treebank_load_memory(TEXT("\n(S (N a)"), NULL, &other, &error) && other == NULL);
    CHECK(tw_error_line(error) == 2 && tw_error_file(error) == NULL);
    expect(__LINE__, TW_ERROR_INPUT, "never closed");
    CHECK(tw_treebank_load("missing.mrg", NULL, &other, &error));
    SAME(tw_error_file(error), "missing.mrg");
    expect(__LINE__, TW_ERROR_IO, "missing.mrg: ");
    return treebank;
}

static tw_grammar *grammars(const tw_treebank *treebank) {
    tw_options *options = tw_options_new();
    tw_grammar *grammar, *other;
    tw_buffer *bytes, *json;
    int calls = 0;

    FAILS(tw_options_set(options, "epohcs", "1", &error), TW_ERROR_USAGE, "did you mean `epochs`");
    OK(tw_options_set(options, "epochs", "60", &error));
    OK(tw_options_set(options, "hidden", "16", &error));
    OK(tw_options_set(options, "threads", "2", &error));
    OK(tw_options_set_progress(options, cancel_at_third_call, &calls, &error));
    FAILS(tw_grammar_train(treebank, options, &grammar, &error), TW_ERROR_CANCELLED, "cancelled");
    CHECK(calls == 3 && grammar == NULL);
    OK(tw_options_set_progress(options, NULL, NULL, &error));
    OK(tw_grammar_train_with_dev(treebank, treebank, options, &grammar, &error));
    tw_options_free(options);

    OK(tw_grammar_save(grammar, "model.tw", &error));
    OK(tw_grammar_save_memory(grammar, &bytes, &error));
    tw_grammar_free(grammar);
    FAILS(tw_grammar_load_memory(tw_buffer_data(bytes), tw_buffer_size(bytes) - 1, NULL, &other, &error), TW_ERROR_MODEL, "cut short");
    OK(tw_grammar_load_memory(tw_buffer_data(bytes), tw_buffer_size(bytes), NULL, &other, &error));
    tw_buffer_free(bytes);
    OK(tw_grammar_describe(other, &bytes, &error));
    OK(tw_file_describe("model.tw", NULL, &json, &error));
    SAME(tw_buffer_data(bytes), tw_buffer_data(json));
    tw_buffer_free(bytes);
    tw_buffer_free(json);
    tw_grammar_free(other);
    FAILS(tw_grammar_builtin("klingon", &other, &error), TW_ERROR_USAGE, "only `english`");
    OK(tw_grammar_load("model.tw", NULL, &grammar, &error));
    return grammar;
}

static void trees(const tw_grammar *grammar) {
    tw_parser *parser;
    tw_tree *tree;
    const char *labels[8];
    size_t length, starts[8], ends[8], parents[8];
    double value;

    OK(tw_parser_new(grammar, NULL, &parser, &error));
    FAILS(tw_parser_parse(parser, TEXT("caf\xe9"), &tree, &error), TW_ERROR_INPUT, "UTF-8");
    FAILS(tw_parser_parse(parser, NULL, 3, &tree, &error), TW_ERROR_USAGE, "NULL");
    FAILS(tw_parser_parse(NULL, TEXT("a"), &tree, &error), TW_ERROR_USAGE, "NULL");
    CHECK(tw_parser_parse(parser, TEXT("a"), NULL, NULL) == TW_ERROR_USAGE);
    OK(tw_parser_parse(parser, NULL, 0, &tree, &error));
    CHECK(tw_tree_node_count(tree) == 0 && *tw_tree_brackets(tree) == '\0');
    tw_tree_free(tree);

    fesetround(FE_UPWARD);
    OK(tw_parser_parse(parser, "owls  hunt mice, and more", 15, &tree, &error));
    CHECK(fegetround() == FE_UPWARD);
    fesetround(FE_TONEAREST);
    OK(tw_parser_log_probability(parser, tree, &value, &error));
    tw_parser_free(parser);

    SAME(tw_tree_brackets(tree), FIRST);
    CHECK(value < 0 && value > -20 && isnan(tw_tree_log_probability(tree)));
    CHECK(tw_tree_outcome(tree) == TW_PARSED && tw_tree_word_count(tree) == 3 && tw_tree_node_count(tree) == 8);
    SAME(tw_tree_word(tree, 1, &length), "hunt");
    CHECK(length == 4 && tw_tree_word_offset(tree, 1) == 6);
    CHECK(tw_tree_first_child(tree, 1) == 2 && tw_tree_next_sibling(tree, 2) == 4 && tw_tree_parent(tree, 4) == 1);
    SAME(tw_tree_label(tree, 4), "VP");
    CHECK(tw_tree_start(tree, 4) == 1 && tw_tree_end(tree, 4) == 3);
    CHECK(tw_tree_parent(tree, 0) == TW_NONE && tw_tree_first_child(tree, 3) == TW_NONE && tw_tree_next_sibling(tree, 4) == TW_NONE);
    CHECK(tw_tree_label(tree, 8) == NULL && tw_tree_word(tree, 3, NULL) == NULL && tw_tree_start(NULL, 0) == TW_NONE);
    FAILS(tw_tree_nodes(tree, 7, labels, NULL, NULL, NULL, &error), TW_ERROR_USAGE, "8 nodes");
    OK(tw_tree_nodes(tree, 8, labels, starts, ends, parents, &error));
    CHECK(strcmp(labels[6], "NP") == 0 && starts[6] == 2 && ends[6] == 3 && parents[6] == 4 && parents[0] == TW_NONE);
    FAILS(tw_tree_words(tree, 2, labels, NULL, &error), TW_ERROR_USAGE, "3 words");
    OK(tw_tree_words(tree, 8, labels, ends, &error));
    CHECK(labels[2] == tw_tree_word(tree, 2, starts) && ends[2] == starts[0]);
    tw_tree_free(tree);
}

static void pictures_and_text(const tw_treebank *treebank) {
    const char *labels[] = {"S", "NP-SBJ", "N", "V"}, *words[] = {NULL, NULL, "owls", "hunt"};
    size_t parents[] = {TW_NONE, 0, 1, 0}, starts[1], ends[1], count;
    tw_tree *tree;
    tw_buffer *text;

    OK(tw_tree_build(labels, parents, words, 4, NULL, &tree, &error));
    OK(tw_tree_draw(tree, NULL, &text, &error));
    SAME(tw_buffer_data(text), "ROOT ─ S ┬ NP ─ N owls\n         └ V hunt\n");
    tw_buffer_free(text);
    tw_tree_free(tree);
    parents[3] = 2;
    FAILS(tw_tree_build(labels, parents, words, 4, NULL, &tree, &error), TW_ERROR_USAGE, "parent of node 3");
    OK(tw_treebank_draw(treebank, NULL, &text, &error));
    CHECK(strstr(tw_buffer_data(text), "\n\nROOT"));
    tw_buffer_free(text);

    OK(tw_text_split(TEXT(" It rains. It pours."), 1, starts, ends, &count, &error));
    CHECK(count == 2 && starts[0] == 1 && ends[0] == 10);
    OK(tw_options_help(&text, &error));
    CHECK(strstr(tw_buffer_data(text), "`kbest`"));
    tw_buffer_free(text);
}

static void analyses(const tw_grammar *grammar) {
    tw_options *options = tw_options_new();
    tw_parser *parser;
    tw_sentence *own = tw_sentence_new(), *read;
    const tw_sentence *batch[2];
    tw_analysis *result, *results[2];
    size_t start, end;
    double posterior;

    OK(tw_options_set(options, "kbest", "2", &error));
    OK(tw_options_set(options, "posteriors", "true", &error));
    OK(tw_options_set(options, "threads", "2", &error));
    OK(tw_options_set(options, "max-words", "3", &error));
    OK(tw_parser_new(grammar, options, &parser, &error));
    tw_options_free(options);

    OK(tw_sentence_add_word(own, TEXT("owls"), &error));
    OK(tw_sentence_add_word(own, TEXT("hunt"), &error));
    OK(tw_sentence_add_word(own, TEXT("(big) mice"), &error));
    CHECK(tw_sentence_word_count(own) == 3);
    OK(tw_sentence_allow_tag(own, 1, "N", 0.5, &error));
    OK(tw_sentence_allow_tag(own, 1, "V", 0.5, &error));
    FAILS(tw_sentence_allow_tag(own, 3, "V", 1, &error), TW_ERROR_USAGE, "no word 3");
    OK(tw_parser_analyse(parser, own, &result, &error));
    CHECK(tw_analysis_tree_count(result) == 2 && tw_analysis_tree(result, 2) == NULL && tw_analysis_error(result) == NULL);
    CHECK(tw_tree_score(tw_analysis_tree(result, 0)) > tw_tree_score(tw_analysis_tree(result, 1)));
    CHECK(tw_tree_log_probability(tw_analysis_tree(result, 1)) < 0);
    SAME(tw_analysis_span(result, 0, &start, &end, &posterior), "S");
    CHECK(start == 0 && end == 3 && posterior > 0.99);
    CHECK(tw_analysis_span(result, tw_analysis_span_count(result), NULL, NULL, NULL) == NULL);
    tw_analysis_free(result);

    OK(tw_sentence_require(own, 0, 2, "NP", &error));
    OK(tw_sentence_forbid(own, 1, 2, NULL, &error));
    FAILS(tw_sentence_require(own, 1, 3, NULL, &error), TW_ERROR_USAGE, "cross");
    OK(tw_parser_read(parser, TEXT("one word too many"), &read, &error));
    batch[0] = read;
    batch[1] = own;
    FAILS(tw_parser_analyse_batch(parser, batch, 2, NULL, &error), TW_ERROR_USAGE, "NULL");
    OK(tw_parser_analyse_batch(parser, batch, 2, results, &error));
    CHECK(tw_error_code(tw_analysis_error(results[0])) == TW_ERROR_LIMIT);
    SAME(tw_tree_brackets(tw_analysis_tree(results[1], 0)), "(ROOT (S (NP (N owls) (N hunt)) (VP (V -LRB-big-RRB-_mice))))");
    SAME(tw_tree_word(tw_analysis_tree(results[1], 0), 2, NULL), "(big) mice");
    tw_analysis_free(results[0]);
    tw_analysis_free(results[1]);
    tw_sentence_free(own);
    tw_sentence_free(read);
    tw_parser_free(parser);
}

static void documents_and_scores(const tw_grammar *grammar, const tw_treebank *treebank) {
    tw_parser *parser;
    tw_buffer *out;
    tw_score *score;
    const char *sentences[] = {"owls hunt mice", "\xff"};
    size_t refused, lengths[] = {14, 1};
    tw_tree *trees[2];
    double value;
    FILE *file = fopen("in.txt", "w");

    fputs("owls hunt mice\nmice hunt ends\n", file);
    fclose(file);
    OK(tw_parser_new(grammar, NULL, &parser, &error));
    FAILS(tw_parser_parse_batch(parser, sentences, lengths, 2, trees, &error), TW_ERROR_INPUT, "line 2");
    CHECK(trees[0] == NULL);
    OK(tw_parser_parse_batch(parser, sentences, lengths, 1, trees, &error));
    SAME(tw_tree_brackets(trees[0]), FIRST);
    tw_tree_free(trees[0]);
    OK(tw_parser_parse_file(parser, "in.txt", "out.mrg", NULL, &error));
    FAILS(tw_parser_parse_file(parser, "missing.txt", "out.mrg", NULL, &error), TW_ERROR_IO, "missing.txt");
    OK(tw_score_files("gold.mrg", "out.mrg", NULL, &score, &error));
    OK(tw_score_get(score, "by_label/NP/f1", &value, &error));
    CHECK(value == 100 && strstr(tw_score_json(score), "\"f1\":100.0") && strstr(tw_score_report(score), "Exact match"));
    FAILS(tw_score_get(score, "f2", &value, &error), TW_ERROR_USAGE, "no figure");
    tw_score_free(score);

    FAILS(tw_parser_parse_memory(parser, TEXT("owls hunt mice\n\xff"), &out, NULL, &error), TW_ERROR_INPUT, "line 2");
    OK(tw_parser_parse_memory(parser, TEXT("owls hunt mice\n\xff"), &out, &refused, &error));
    CHECK(refused == 1);
    OK(tw_score_memory(TEXT(FIRST SECOND), tw_buffer_data(out), tw_buffer_size(out), NULL, &score, &error));
    OK(tw_score_get(score, "recall", &value, &error));
    CHECK(fabs(value - 400.0 / 7) < 1e-9);
    tw_score_free(score);
    tw_buffer_free(out);
    tw_parser_free(parser);

    OK(tw_score_treebanks(treebank, treebank, NULL, &score, &error));
    OK(tw_score_get(score, "sentences", &value, &error));
    CHECK(value == 4);
    tw_score_free(score);
}

static void written_grammars(const tw_treebank *treebank) {
    const char *twice[] = {"S", "S"}, *word[] = {"'a'"}, *labels[] = {"S", "", "E"}, *words[] = {NULL, "a", NULL};
    size_t parents[] = {TW_NONE, 0, 0};
    tw_rules *rules = tw_rules_new();
    tw_options *options = tw_options_new();
    tw_grammar *grammar, *other, *fitted;
    tw_parser *parser;
    tw_sentence *sentence;
    tw_analysis *result;
    tw_corpus *corpus;
    tw_buffer *text;
    tw_tree *tree;

    OK(tw_rules_add(rules, "S", twice, 2, 1, &error));
    OK(tw_rules_add(rules, "S", word, 1, 3, &error));
    FAILS(tw_rules_add(rules, "S", NULL, 0, NAN, &error), TW_ERROR_INPUT, "no probability");
    FAILS(tw_grammar_from_rules(rules, NULL, &grammar, &error), TW_ERROR_INPUT, "sum to 4");
    OK(tw_options_set(options, "normalise", "true", &error));
    OK(tw_grammar_from_rules(rules, options, &grammar, &error));
    tw_rules_free(rules);

    OK(tw_options_set(options, "count", "true", &error));
    OK(tw_options_set(options, "probability", "true", &error));
    OK(tw_parser_new(grammar, options, &parser, &error));
    OK(tw_parser_read(parser, TEXT("a a a"), &sentence, &error));
    OK(tw_parser_analyse(parser, sentence, &result, &error));
    SAME(tw_analysis_count(result), "2");
    CHECK(fabs(tw_analysis_log_probability(result) - log(2 * 27.0 / 1024)) < 1e-9);
    tw_analysis_free(result);
    tw_sentence_free(sentence);
    OK(tw_parser_parse(parser, TEXT("a b"), &tree, &error));
    CHECK(tw_tree_outcome(tree) == TW_REJECTED && strstr(tw_tree_reason(tree), "`b`"));
    tw_tree_free(tree);
    tw_parser_free(parser);
    OK(tw_tree_build_exact(labels, parents, words, 3, &tree, &error));
    SAME(tw_tree_brackets(tree), "(S a (E))");
    tw_tree_free(tree);

    OK(tw_grammar_sample(grammar, NULL, &text, &error));
    OK(tw_corpus_load_memory(tw_buffer_data(text), tw_buffer_size(text), NULL, &corpus, &error));
    tw_buffer_free(text);
    CHECK(tw_corpus_size(corpus) == 10);
    OK(tw_options_set(options, "search-work", "0.002", &error));
    OK(tw_grammar_induce(corpus, options, &other, &error));
    OK(tw_grammar_reestimate(other, corpus, NULL, &fitted, &error));
    tw_grammar_free(other);
    OK(tw_grammar_and_or(fitted, &other, &error));
    OK(tw_grammar_judge(other, grammar, corpus, NULL, &text, &error));
    CHECK(strstr(tw_buffer_data(text), "\"precision\":100.0") && strstr(tw_buffer_data(text), "\"parsed\":10"));
    tw_buffer_free(text);
    tw_corpus_free(corpus);
    tw_grammar_free(other);
    tw_grammar_free(fitted);
    tw_grammar_free(grammar);
    FAILS(tw_corpus_load("missing.txt", NULL, &corpus, &error), TW_ERROR_IO, "missing.txt");

    OK(tw_grammar_extract(treebank, NULL, &grammar, &error));
    OK(tw_grammar_save_memory(grammar, &text, &error));
    CHECK(strstr(tw_buffer_data(text), "S -> NP VP [1]"));
    tw_buffer_free(text);
    tw_grammar_free(grammar);
    tw_options_free(options);
}

static void bounds(const tw_treebank *treebank) {
    tw_bound *bound;
    tw_treebank *bracketed;
    tw_buffer *text;
    double value;

    FAILS(tw_bound_compute(NULL, NULL, &bound, &error), TW_ERROR_USAGE, "NULL");
    OK(tw_bound_compute(treebank, NULL, &bound, &error));
    OK(tw_bound_get(bound, "f1_proven", &value, &error));
    CHECK(value == 1);
    FAILS(tw_bound_get(bound, "table", &value, &error), TW_ERROR_USAGE, "no figure");
    CHECK(strstr(tw_bound_json(bound), "\"best_f1\":100.0"));
    CHECK(strstr(tw_bound_report(bound), "UBoundF1'"));
    CHECK(strstr(tw_bound_strings(bound), "V N\t"));
    OK(tw_bound_treebank(bound, &bracketed, &error));
    tw_bound_free(bound);
    CHECK(tw_treebank_size(bracketed) == tw_treebank_size(treebank));
    OK(tw_bound_plot(bracketed, NULL, &text, &error));
    CHECK(strstr(tw_buffer_data(text), "</svg>"));
    tw_buffer_free(text);
    tw_treebank_free(bracketed);
}

static void conversion(const tw_grammar *grammar) {
    const char *conllu = "1 mice _ N _ _ 2 compound _ _\n2 hunt _ N _ _ 3 nsubj _ _\n3 ends _ V _ _ 0 root _ _\n";
    tw_treebank *source, *converted;
    tw_buffer *text;
    tw_score *score, *comparison;
    double value;

    OK(tw_treebank_load_memory(TEXT(conllu), NULL, &source, &error));
    OK(tw_grammar_convert(grammar, source, NULL, &converted, &error));
    OK(tw_treebank_save_memory(converted, NULL, &text, &error));
    SAME(tw_buffer_data(text), SECOND "\n");
    tw_buffer_free(text);
    OK(tw_treebank_confidence(converted, 0, &value, &error));
    CHECK(value == 1);
    FAILS(tw_treebank_confidence(source, 0, &value, &error), TW_ERROR_USAGE, "converted");
    OK(tw_treebank_learn_heads(converted, source, &text, &error));
    CHECK(strstr(tw_buffer_data(text), "S before NP VP nsubj"));
    tw_buffer_free(text);

    OK(tw_score_treebanks(converted, converted, NULL, &score, &error));
    OK(tw_score_against(score, score, &comparison, &error));
    OK(tw_score_get(comparison, "p", &value, &error));
    CHECK(value == 1);
    tw_score_free(comparison);
    tw_score_free(score);
    tw_treebank_free(converted);
    tw_treebank_free(source);
}

static void dependencies(void) {
    const char *conllu = "1 owls _ N _ _ 2 nsubj _ _\n2 hunt _ V _ _ 0 root _ _\n";
    tw_options *options = tw_options_new();
    tw_treebank *treebank, *made;
    tw_dependency_parser *model, *other;
    tw_grammar *grammar;
    tw_dependencies *sentence;
    tw_buffer *bytes;
    tw_score *score;
    size_t length, refused;
    double las;

    OK(tw_treebank_load_memory(TEXT(conllu), NULL, &treebank, &error));
    OK(tw_treebank_save(treebank, "gold.conllu", NULL, &error));
    OK(tw_options_set(options, "hidden", "16", &error));
    OK(tw_options_set(options, "epochs", "200", &error));
    OK(tw_dependency_parser_train(treebank, options, &model, &error));
    OK(tw_dependency_parser_save(model, "deps.tw", &error));
    OK(tw_dependency_parser_save_memory(model, &bytes, &error));
    tw_dependency_parser_free(model);
    FAILS(tw_dependency_parser_load_memory(tw_buffer_data(bytes), 99, NULL, &model, &error), TW_ERROR_MODEL, "cut short");
    tw_buffer_free(bytes);
    FAILS(tw_grammar_load("deps.tw", NULL, &grammar, &error), TW_ERROR_MODEL, "deps parser");
    OK(tw_dependency_parser_load("deps.tw", NULL, &model, &error));
    OK(tw_dependency_parser_describe(model, &bytes, &error));
    CHECK(strstr(tw_buffer_data(bytes), "\"labels\":2"));
    tw_buffer_free(bytes);

    OK(tw_dependency_parser_parse_treebank(model, treebank, NULL, &made, &error));
    OK(tw_treebank_get_dependencies(made, 0, &sentence, &error));
    SAME(tw_dependencies_conllu(sentence), "1\towls\t_\tN\t_\t_\t2\tnsubj\t_\t_\n2\thunt\t_\tV\t_\t_\t0\troot\t_\t_\n\n");
    tw_dependencies_free(sentence);
    tw_treebank_free(made);
    OK(tw_dependency_parser_parse_file(model, "gold.conllu", "out.conllu", NULL, NULL, &error));
    OK(tw_score_files("gold.conllu", "out.conllu", NULL, &score, &error));
    OK(tw_score_get(score, "las", &las, &error));
    CHECK(las == 100);
    tw_score_free(score);
    OK(tw_dependency_parser_parse_memory(model, TEXT("owls hunt"), NULL, &bytes, &refused, &error));
    CHECK(refused == 1);
    tw_buffer_free(bytes);

    OK(tw_options_set(options, "epochs", "1", &error));
    OK(tw_dependency_parser_adapt(treebank, treebank, options, &other, NULL, &error));
    tw_dependency_parser_free(other);
    OK(tw_dependency_parser_project(treebank, treebank, NULL, options, &other, &made, &error));
    CHECK(tw_treebank_size(made) == 1);
    tw_dependency_parser_free(other);
    tw_treebank_free(made);

    OK(tw_options_set(options, "input", "tokens", &error));
    OK(tw_options_set(options, "posteriors", "true", &error));
    OK(tw_dependency_parser_parse(model, TEXT("owls hunt"), options, &sentence, &error));
    tw_dependency_parser_free(model);
    CHECK(tw_dependencies_word_count(sentence) == 2 && tw_dependencies_head(sentence, 0) == 2);
    CHECK(tw_dependencies_head(sentence, 2) == TW_NONE && !tw_dependencies_column(sentence, 0, 10, NULL));
    CHECK(!strncmp(tw_dependencies_column(sentence, 0, 7, &length), "nsubj", 5) && length == 5);
    CHECK(tw_dependencies_probability(sentence, 0, 2) > 0.5 && isnan(tw_dependencies_probability(sentence, 0, 3)));
    tw_dependencies_free(sentence);
    tw_treebank_free(treebank);
    tw_options_free(options);
}

static void chunking(const tw_treebank *trees) {
    const char *columns = "owls N B-NP\nhunt V B-VP\nsmall A B-NP\nmice N I-NP\n";
    tw_options *options = tw_options_new();
    tw_treebank *treebank, *tagged, *combined;
    const tw_treebank *systems[2];
    tw_chunker *model;
    tw_chunks *sentence;
    tw_buffer *bytes;
    tw_score *score;
    size_t start, end, length, refused;
    double f1;

    OK(tw_treebank_load_memory(TEXT(columns), NULL, &treebank, &error));
    OK(tw_treebank_save(treebank, "gold.txt", NULL, &error));
    OK(tw_options_set(options, "method", "allis", &error));
    OK(tw_chunker_train(treebank, options, &model, &error));
    OK(tw_chunker_rules(model, &bytes, &error));
    CHECK(strstr(tw_buffer_data(bytes), "if tag[0]=V then B-VP (1 of 1)"));
    tw_buffer_free(bytes);
    tw_chunker_free(model);
    OK(tw_chunker_train(treebank, NULL, &model, &error));
    FAILS(tw_chunker_rules(model, &bytes, &error), TW_ERROR_USAGE, "no rules");
    OK(tw_chunker_save(model, "chunker.tw", &error));
    OK(tw_chunker_save_memory(model, &bytes, &error));
    tw_chunker_free(model);
    FAILS(tw_chunker_load_memory(tw_buffer_data(bytes), 99, NULL, &model, &error), TW_ERROR_MODEL, "cut short");
    tw_buffer_free(bytes);
    OK(tw_chunker_load("chunker.tw", NULL, &model, &error));
    OK(tw_chunker_describe(model, &bytes, &error));
    CHECK(strstr(tw_buffer_data(bytes), "\"scheme\":\"iob2\""));
    tw_buffer_free(bytes);

    OK(tw_chunker_tag_treebank(model, treebank, NULL, &tagged, &error));
    OK(tw_score_guesses(tagged, NULL, &score, &error));
    OK(tw_score_get(score, "f1", &f1, &error));
    CHECK(f1 == 100);
    tw_score_free(score);
    systems[0] = systems[1] = tagged;
    OK(tw_treebank_combine(systems, 2, systems, 2, NULL, &combined, &error));
    CHECK(tw_treebank_size(combined) == 1);
    tw_treebank_free(combined);
    FAILS(tw_treebank_combine(systems, 2, systems, 1, NULL, &combined, &error), TW_ERROR_USAGE, "held-out");
    systems[1] = trees;
    FAILS(tw_treebank_combine(systems, 2, NULL, 0, NULL, &combined, &error), TW_ERROR_INPUT, "sentence 1");
    tw_treebank_free(tagged);
    OK(tw_chunker_tag_file(model, "gold.txt", "out.txt", NULL, NULL, &error));
    OK(tw_chunker_tag_memory(model, TEXT("owls N\nhunt V\nmice\n"), NULL, &bytes, &refused, &error));
    CHECK(refused == 1);
    tw_buffer_free(bytes);

    OK(tw_chunker_tag(model, TEXT("owls\nhunt\nsmall\nmice"), NULL, &sentence, &error));
    tw_chunker_free(model);
    CHECK(tw_chunks_word_count(sentence) == 4 && tw_chunks_column_count(sentence) == 2 && tw_chunks_span_count(sentence) == 3);
    SAME(tw_chunks_span(sentence, 2, &start, &end), "NP");
    CHECK(start == 2 && end == 4 && !tw_chunks_span(sentence, 3, NULL, NULL) && !tw_chunks_column(sentence, 0, 2, NULL));
    SAME(tw_chunks_column(sentence, 3, 1, &length), "I-NP");
    SAME(tw_chunks_text(sentence), "owls B-NP\nhunt B-VP\nsmall B-NP\nmice I-NP\n\n");
    tw_chunks_free(sentence);
    OK(tw_options_set(options, "task", "parse", &error));
    OK(tw_treebank_get_chunks(trees, 0, options, &sentence, &error));
    SAME(tw_chunks_span(sentence, 2, &start, &end), "VP");
    CHECK(start == 1 && end == 3);
    tw_chunks_free(sentence);

    OK(tw_options_set(options, "members", "baseline,ib1", &error));
    OK(tw_chunker_compare(treebank, treebank, options, &score, &bytes, &error));
    OK(tw_score_get(score, "baseline/f1", &f1, &error));
    CHECK(f1 > 50 && f1 < 100 && strstr(tw_buffer_data(bytes), ">ib1<"));
    tw_buffer_free(bytes);
    tw_score_free(score);
    tw_treebank_free(treebank);
    tw_options_free(options);
}

static void words(const tw_treebank *trees) {
    tw_options *options = tw_options_new();
    tw_corpus *corpus;
    tw_phonotactics *model;
    tw_grammar *grammar, *special;
    tw_buffer *bytes;
    double score;
    int accepted;

    OK(tw_corpus_load_memory(TEXT("b a\nd a\nb o\nd o\n"), NULL, &corpus, &error));
    CHECK(tw_corpus_skipped(corpus) == 0);
    FAILS(tw_corpus_learn_classes(corpus, NULL, &bytes, &error), TW_ERROR_INPUT, "4 different words for 100 classes");
    OK(tw_options_set(options, "classes", "2", &error));
    OK(tw_corpus_learn_classes(corpus, options, &bytes, &error));
    SAME(tw_buffer_data(bytes), "b\tC0\na\tC1\nd\tC0\no\tC1\n");
    tw_buffer_free(bytes);

    OK(tw_phonotactics_train(corpus, NULL, &model, &error));
    OK(tw_phonotactics_save(model, "words.tw", &error));
    OK(tw_phonotactics_save_memory(model, &bytes, &error));
    tw_phonotactics_free(model);
    FAILS(tw_phonotactics_load_memory(tw_buffer_data(bytes), 40, NULL, &model, &error), TW_ERROR_MODEL, "cut short");
    tw_buffer_free(bytes);
    OK(tw_phonotactics_load("words.tw", NULL, &model, &error));
    OK(tw_phonotactics_describe(model, &bytes, &error));
    CHECK(strstr(tw_buffer_data(bytes), "\"symbols\":4"));
    tw_buffer_free(bytes);
    OK(tw_phonotactics_judge(model, TEXT("b a"), NULL, &accepted, &score, &error));
    CHECK(accepted && score > 0);
    OK(tw_phonotactics_judge(model, TEXT("a b"), NULL, &accepted, NULL, &error));
    CHECK(!accepted);
    tw_phonotactics_free(model);
    tw_corpus_free(corpus);

    OK(tw_grammar_extract(trees, NULL, &grammar, &error));
    OK(tw_grammar_specialise(grammar, trees, NULL, &special, &error));
    tw_grammar_free(grammar);
    OK(tw_grammar_save_memory(special, &bytes, &error));
    CHECK(strstr(tw_buffer_data(bytes), "%fallback"));
    tw_buffer_free(bytes);
    tw_grammar_free(special);
    tw_options_free(options);
}

static void *parse_on_own_thread(void *grammar) {
    tw_parser *parser;
    tw_tree *tree;
    CHECK(!tw_parser_new(grammar, NULL, &parser, NULL) && !tw_parser_parse(parser, TEXT("mice hunt ends"), &tree, NULL));
    SAME(tw_tree_brackets(tree), SECOND);
    tw_tree_free(tree);
    tw_parser_free(parser);
    return NULL;
}

int main(void) {
    tw_treebank *treebank = treebanks();
    tw_grammar *grammar = grammars(treebank);
    pthread_t threads[8];
    int i;

    CHECK(strchr(tw_version(), '.'));
    trees(grammar);
    pictures_and_text(treebank);
    analyses(grammar);
    written_grammars(treebank);
    bounds(treebank);
    dependencies();
    chunking(treebank);
    words(treebank);
    conversion(grammar);
    documents_and_scores(grammar, treebank);
    for (i = 0; i < 8; i++) CHECK(!pthread_create(&threads[i], NULL, parse_on_own_thread, grammar));
    for (i = 0; i < 8; i++) pthread_join(threads[i], NULL);
    tw_grammar_free(grammar);
    tw_treebank_free(treebank);
    tw_tree_free(NULL);
    puts("ok");
    return 0;
}
