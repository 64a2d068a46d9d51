/* Parses each line of standard input with the built-in English model, and lists its noun phrases. */
#define _POSIX_C_SOURCE 200809L /* for getline */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <treewright.h>

static void print_noun_phrases(const tw_tree *tree) {
    size_t node, word;
    for (node = 0; node < tw_tree_node_count(tree); node++) {
        if (strcmp(tw_tree_label(tree, node), "NP") != 0) continue;
        printf("  NP:");
        for (word = tw_tree_start(tree, node); word < tw_tree_end(tree, node); word++)
            printf(" %s", tw_tree_word(tree, word, NULL));
        printf("\n");
    }
}

int main(void) {
    tw_error *error = NULL;
    tw_grammar *grammar = NULL;
    tw_parser *parser = NULL;
    tw_tree *tree;
    char *line = NULL;
    size_t room = 0;
    int failed;

    failed = tw_grammar_builtin("english", &grammar, &error) || tw_parser_new(grammar, NULL, &parser, &error);
    while (!failed && getline(&line, &room, stdin) > 0) {
        failed = tw_parser_parse(parser, line, strlen(line), &tree, &error) != TW_OK;
        if (failed) break;
        puts(tw_tree_brackets(tree));
        print_noun_phrases(tree);
        tw_tree_free(tree);
    }

    if (failed) fprintf(stderr, "%s\n", tw_error_message(error));
    free(line);
    tw_error_free(error);
    tw_parser_free(parser);
    tw_grammar_free(grammar);
    return failed;
}
