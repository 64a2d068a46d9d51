/* A C89 program that keeps its own tokeniser and tagger, and neither includes nor links treewright.
 * It loads the library with dlopen, and passes its tags and a phrase that it knows.
 *
 *     legacy libtreewright.so.0
 */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static int (*builtin)(const char *, void **, void **);
static int (*parser_new)(void *, void *, void **, void **);
static void *(*sentence_new)(void);
static int (*add_word)(void *, const char *, size_t, void **);
static int (*allow_tag)(void *, size_t, const char *, double, void **);
static int (*require)(void *, size_t, size_t, const char *, void **);
static int (*analyse)(void *, void *, void **, void **);
static void *(*analysis_tree)(void *, size_t);
static const char *(*brackets)(void *), *(*message)(void *);
static void (*release)(void *);

#define LOAD(function, name) (*(void **)&function = dlsym(library, name))
#define FREE(handle, name) (LOAD(release, name), release(handle))

static const char *our_tagger(const char *word) {
    return !strcmp(word, "saw") ? "VBD" : !strcmp(word, "with") ? "IN" : "NNS";
}

int main(int argc, char **argv) {
    char text[] = "sailors saw whales with telescopes", *word;
    void *library, *error = NULL, *grammar = NULL, *parser = NULL, *analysis = NULL, *sentence;
    size_t words = 0;
    int failed;

    library = dlopen(argc > 1 ? argv[1] : "libtreewright.so.0", RTLD_NOW);
    if (!library || !LOAD(builtin, "tw_grammar_builtin") || !LOAD(parser_new, "tw_parser_new")
        || !LOAD(sentence_new, "tw_sentence_new") || !LOAD(add_word, "tw_sentence_add_word")
        || !LOAD(allow_tag, "tw_sentence_allow_tag") || !LOAD(require, "tw_sentence_require")
        || !LOAD(analyse, "tw_parser_analyse") || !LOAD(analysis_tree, "tw_analysis_tree")
        || !LOAD(brackets, "tw_tree_brackets") || !LOAD(message, "tw_error_message")) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }

    sentence = sentence_new();
    failed = builtin("english", &grammar, &error) || parser_new(grammar, NULL, &parser, &error);
    for (word = strtok(text, " "); word && !failed; word = strtok(NULL, " "))
        failed = add_word(sentence, word, strlen(word), &error)
            || allow_tag(sentence, words++, our_tagger(word), 1.0, &error);
    /* The whales have the telescopes. */
    failed = failed || require(sentence, 2, 5, "NP", &error) || analyse(parser, sentence, &analysis, &error);
    puts(failed ? message(error) : brackets(analysis_tree(analysis, 0)));

    FREE(analysis, "tw_analysis_free");
    FREE(sentence, "tw_sentence_free");
    FREE(parser, "tw_parser_free");
    FREE(grammar, "tw_grammar_free");
    FREE(error, "tw_error_free");
    dlclose(library);
    return failed;
}
