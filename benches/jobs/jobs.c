/* Does each job of interfaces.py through the C API, and answers with its seconds. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <treewright.h>

#define OUT "/dev/null"
#define IS(name) (strcmp(verb, name) == 0)
#define CALL(function, ...) (function(__VA_ARGS__, &error) ? fputs(tw_error_message(error), stderr), exit(1) : (void)0)

static tw_error *error;

/* What a job may come to own. */
typedef struct {
    tw_treebank *bank, *converted;
    tw_corpus *corpus;
    tw_grammar *grammar;
    tw_parser *parser;
    tw_dependency_parser *deps;
    tw_chunker *chunker;
    tw_phonotactics *phonotactics;
    tw_score *score;
    tw_bound *bound;
    tw_buffer *text;
} Held;

static void release(Held *h) {
    tw_treebank_free(h->bank), tw_treebank_free(h->converted), tw_corpus_free(h->corpus);
    tw_grammar_free(h->grammar), tw_parser_free(h->parser), tw_dependency_parser_free(h->deps), tw_chunker_free(h->chunker);
    tw_phonotactics_free(h->phonotactics), tw_score_free(h->score), tw_bound_free(h->bound), tw_buffer_free(h->text);
}

static void walk(const tw_treebank *bank) {
    for (size_t index = 0; index < tw_treebank_size(bank); index++) {
        tw_tree *tree;
        CALL(tw_treebank_get_tree, bank, index, &tree);
        for (size_t node = 0, count = tw_tree_node_count(tree); node < count; node++) tw_tree_label(tree, node);
        tw_tree_free(tree);
    }
}

static void one_by_one(Held *h, const char *input, const tw_options *options) {
    FILE *file = fopen(input, "r");
    char *line = NULL;
    size_t room = 0;
    for (ssize_t length; (length = getline(&line, &room, file) - 1) >= 0;) {
        tw_tree *tree = NULL;
        tw_dependencies *arcs = NULL;
        tw_chunks *chunks = NULL;
        if (h->parser) CALL(tw_parser_parse, h->parser, line, length, &tree), tw_tree_brackets(tree);
        if (h->deps) CALL(tw_dependency_parser_parse, h->deps, line, length, options, &arcs), tw_dependencies_conllu(arcs);
        if (h->chunker) CALL(tw_chunker_tag, h->chunker, line, length, options, &chunks), tw_chunks_text(chunks);
        tw_tree_free(tree), tw_dependencies_free(arcs), tw_chunks_free(chunks);
    }
    free(line);
    fclose(file);
}

static void run(Held *h, const char *verb, const char *input, const char *model, const tw_options *options) {
    if (IS("parse") || IS("parse-each") || IS("phrases") || IS("sample")) CALL(tw_grammar_load, model, NULL, &h->grammar);
    if (IS("parse") || IS("parse-each")) CALL(tw_parser_new, h->grammar, options, &h->parser);
    if (IS("deps-parse") || IS("deps-each")) CALL(tw_dependency_parser_load, model, NULL, &h->deps);
    if (IS("chunk-tag") || IS("chunk-each")) CALL(tw_chunker_load, model, NULL, &h->chunker);

    if (strstr(verb, "-each")) one_by_one(h, input, options);
    else if (IS("parse")) CALL(tw_parser_parse_file, h->parser, input, OUT, NULL);
    else if (IS("deps-parse")) CALL(tw_dependency_parser_parse_file, h->deps, input, OUT, options, NULL);
    else if (IS("chunk-tag")) CALL(tw_chunker_tag_file, h->chunker, input, OUT, options, NULL);
    else if (IS("sample")) CALL(tw_grammar_sample, h->grammar, options, &h->text);
    else if (IS("score")) CALL(tw_score_files, input, input, options, &h->score);
    else if (IS("induce") || IS("classes") || IS("phonotactics-train")) CALL(tw_corpus_load, input, options, &h->corpus);
    else CALL(tw_treebank_load, input, options, &h->bank);

    if (IS("walk")) walk(h->bank);
    if (IS("convert")) CALL(tw_treebank_save, h->bank, OUT, options);
    if (IS("draw")) CALL(tw_treebank_draw, h->bank, options, &h->text);
    if (IS("phrases")) CALL(tw_grammar_convert, h->grammar, h->bank, options, &h->converted);
    if (IS("bound")) CALL(tw_bound_compute, h->bank, options, &h->bound);
    if (IS("train")) CALL(tw_grammar_train, h->bank, options, &h->grammar);
    if (IS("extract")) CALL(tw_grammar_extract, h->bank, options, &h->grammar);
    if (IS("deps-train")) CALL(tw_dependency_parser_train, h->bank, options, &h->deps);
    if (IS("chunk-train")) CALL(tw_chunker_train, h->bank, options, &h->chunker);
    if (IS("induce")) CALL(tw_grammar_induce, h->corpus, options, &h->grammar);
    if (IS("classes")) CALL(tw_corpus_learn_classes, h->corpus, options, &h->text);
    if (IS("phonotactics-train")) CALL(tw_phonotactics_train, h->corpus, options, &h->phonotactics);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

int main(void) {
    char verb[64], input[64], model[64], name[64], value[64];
    while (scanf("%63s %63s %63s %63s %63s", verb, input, model, name, value) == 5) {
        double start = now();
        Held held = {0};
        tw_options *options = tw_options_new();
        CALL(tw_options_set, options, name, value);
        run(&held, verb, input, model, options);
        release(&held);
        tw_options_free(options);
        printf("%f\n", now() - start);
        fflush(stdout);
    }
    return 0;
}
