/* Prints the best F1 that any UNTS grammar can reach on a treebank, and the strings that it brackets. */
#include <stdio.h>

#include <treewright.h>

int main(int argc, char **argv) {
    tw_options *options = tw_options_new();
    tw_treebank *treebank = NULL;
    tw_bound *bound = NULL;
    tw_error *error = NULL;
    double best, upper;
    int failed = argc != 2 || tw_options_set(options, "max-length", "10", &error) ||
                 tw_treebank_load(argv[1], options, &treebank, &error) ||
                 tw_bound_compute(treebank, options, &bound, &error) || tw_bound_get(bound, "best_f1", &best, &error) ||
                 tw_bound_get(bound, "upper_f1", &upper, &error);

    if (failed) fprintf(stderr, "%s\n", error ? tw_error_message(error) : "usage: bound TREEBANK");
    else printf("F1 %.2f, and at most %.2f\n%s", best, upper, tw_bound_strings(bound));
    tw_bound_free(bound);
    tw_treebank_free(treebank);
    tw_options_free(options);
    tw_error_free(error);
    return failed;
}
