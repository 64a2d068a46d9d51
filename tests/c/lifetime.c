/* Loads and frees models a hundred times, forks after use, and unloads the library and loads it again. */
#define _POSIX_C_SOURCE 200809L
#include <assert.h>
#include <dirent.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <treewright.h>

#define CALL(function) ((__typeof__(&function))dlsym(library, #function))
#define TREES "(S (N owls) (V hunt))"

static void *library;

static int threads(void) {
    DIR *tasks = opendir("/proc/self/task");
    int count = -2;
    while (readdir(tasks)) count++;
    closedir(tasks);
    return count;
}

/* Trains and parses on two threads. */
static void *use(void *rounds) {
    const char *sentences[] = {"owls hunt", "owls hunt"};
    size_t lengths[] = {9, 9}, round;
    tw_options *options = CALL(tw_options_new)();
    tw_treebank *treebank;
    tw_grammar *grammar;
    tw_parser *parser;
    tw_buffer *bytes;
    tw_tree *trees[2];

    assert(!CALL(tw_options_set)(options, "threads", "2", NULL) && !CALL(tw_options_set)(options, "epochs", "9", NULL));
    assert(!CALL(tw_options_set)(options, "hidden", "16", NULL));
    assert(!CALL(tw_treebank_load_memory)(TREES, strlen(TREES), NULL, &treebank, NULL));
    assert(!CALL(tw_grammar_train)(treebank, options, &grammar, NULL));
    assert(!CALL(tw_grammar_save_memory)(grammar, &bytes, NULL));
    CALL(tw_grammar_free)(grammar);
    for (round = 0; round < *(size_t *)rounds; round++) {
        assert(!CALL(tw_grammar_load_memory)(CALL(tw_buffer_data)(bytes), CALL(tw_buffer_size)(bytes), NULL, &grammar, NULL));
        assert(!CALL(tw_parser_new)(grammar, options, &parser, NULL));
        CALL(tw_grammar_free)(grammar);
        assert(!CALL(tw_parser_parse_batch)(parser, sentences, lengths, 2, trees, NULL));
        CALL(tw_parser_free)(parser);
        assert(strcmp(CALL(tw_tree_brackets)(trees[1]), "(ROOT " TREES ")") == 0);
        CALL(tw_tree_free)(trees[0]);
        CALL(tw_tree_free)(trees[1]);
    }
    CALL(tw_buffer_free)(bytes);
    CALL(tw_treebank_free)(treebank);
    CALL(tw_options_free)(options);
    return NULL;
}

int main(void) {
    size_t once = 1, often = 100;
    pthread_t thread;
    int status, wait_ms;

    assert((library = dlopen("libtreewright.so", RTLD_NOW)));
    use(&often);
    /* The kernel lists a thread for a moment after it has been joined. */
    for (wait_ms = 0; threads() > 1; wait_ms++) {
        assert(wait_ms < 10000);
        nanosleep(&(struct timespec){0, 1000000}, NULL);
    }
    if (fork() == 0) {
        alarm(120);
        use(&once);
        _exit(0);
    }
    assert(wait(&status) > 0 && status == 0 && dlclose(library) == 0);

    assert((library = dlopen("libtreewright.so", RTLD_NOW)));
    assert(!pthread_create(&thread, NULL, use, &once) && !pthread_join(thread, NULL) && dlclose(library) == 0);
    puts("ok");
    return 0;
}
