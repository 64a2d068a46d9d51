/* Trains with a progress display, and cancels on Ctrl-C or at a given percentage.
 *
 *     progress examples/village.mrg 50
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include <treewright.h>

static volatile sig_atomic_t interrupted;

static void on_interrupt(int number) { interrupted = number; }

static int on_progress(double done, void *limit) {
    printf("\r%3.0f%%", 100 * done);
    fflush(stdout);
    return interrupted || 100 * done > *(double *)limit;
}

int main(int argc, char **argv) {
    double limit = argc > 2 ? atof(argv[2]) : 100;
    tw_error *error = NULL;
    tw_options *options = tw_options_new();
    tw_treebank *treebank = NULL;
    tw_grammar *grammar = NULL;
    tw_status status;

    signal(SIGINT, on_interrupt);
    tw_options_set_progress(options, on_progress, &limit, NULL);
    status = tw_treebank_load(argv[1], options, &treebank, &error);
    if (status == TW_OK) status = tw_grammar_train(treebank, options, &grammar, &error);
    printf("\n%s\n", status == TW_OK ? "trained" : tw_error_message(error));

    tw_grammar_free(grammar);
    tw_treebank_free(treebank);
    tw_options_free(options);
    tw_error_free(error);
    return status != TW_OK && status != TW_ERROR_CANCELLED;
}
