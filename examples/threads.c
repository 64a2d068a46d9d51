/* One grammar shared by pthreads: each argument is parsed on a thread with a parser of its own.
 *
 *     threads "It rains." "It pours."
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <treewright.h>

struct job {
    pthread_t thread;
    const tw_grammar *grammar;
    const char *sentence;
    tw_tree *tree;
    tw_error *error;
};

static void *work(void *argument) {
    struct job *job = argument;
    tw_parser *parser;
    if (tw_parser_new(job->grammar, NULL, &parser, &job->error) == TW_OK)
        tw_parser_parse(parser, job->sentence, strlen(job->sentence), &job->tree, &job->error);
    tw_parser_free(parser);
    return NULL;
}

int main(int argc, char **argv) {
    struct job *jobs = calloc(argc, sizeof *jobs);
    tw_grammar *grammar;
    int i;

    if (!jobs || tw_grammar_builtin("english", &grammar, NULL)) return 1;
    for (i = 1; i < argc; i++) {
        jobs[i].grammar = grammar;
        jobs[i].sentence = argv[i];
        if (pthread_create(&jobs[i].thread, NULL, work, &jobs[i])) return 1;
    }
    for (i = 1; i < argc; i++) {
        pthread_join(jobs[i].thread, NULL);
        puts(jobs[i].tree ? tw_tree_brackets(jobs[i].tree) : tw_error_message(jobs[i].error));
        tw_tree_free(jobs[i].tree);
        tw_error_free(jobs[i].error);
    }
    tw_grammar_free(grammar);
    free(jobs);
    return 0;
}
