/* Loads a treebank, trains a grammar, saves it, loads it again and parses a sentence with it.
 *
 *     train examples/village.mrg village.tw "The baker sold a loaf ."
 */
#include <stdio.h>
#include <string.h>

#include <treewright.h>

int main(int argc, char **argv) {
    tw_error *error = NULL;
    tw_options *options;
    tw_treebank *treebank = NULL;
    tw_grammar *trained = NULL, *loaded = NULL;
    tw_parser *parser = NULL;
    tw_tree *tree = NULL;
    int failed;

    if (argc != 4) {
        fprintf(stderr, "usage: train TREEBANK MODEL SENTENCE\n");
        return 2;
    }
    options = tw_options_new();
    failed = tw_options_set(options, "threads", "2", &error)
        || tw_treebank_load(argv[1], options, &treebank, &error)
        || tw_grammar_train(treebank, options, &trained, &error)
        || tw_grammar_save(trained, argv[2], &error)
        || tw_grammar_load(argv[2], options, &loaded, &error)
        || tw_parser_new(loaded, options, &parser, &error)
        || tw_parser_parse(parser, argv[3], strlen(argv[3]), &tree, &error);
    if (failed)
        fprintf(stderr, "%s\n", tw_error_message(error));
    else
        puts(tw_tree_brackets(tree));

    tw_tree_free(tree);
    tw_parser_free(parser);
    tw_grammar_free(loaded);
    tw_grammar_free(trained);
    tw_treebank_free(treebank);
    tw_options_free(options);
    tw_error_free(error);
    return failed;
}
