/* `run --profile-gas` of transactions with very many call paths, beside an earlier release's
 * program. MOVEGAS_RELEASE names the build folder of that release. An argument sets the number of
 * tries. */
#include "tests/support/assembler.h"
#include "tests/support/chain.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FAN_OUT = 100, /* twice over, so 10,000 paths */
    PATH_DEPTH = 20,
    TREE_DEPTH = 24, /* far more calls than the execution limit allows */
    USUAL_TRIES = 3,
};

typedef struct usage {
    double seconds;
    double megabytes;
} usage;

static void add_calls(buffer *text, const char *family, int count) {
    for (int i = 0; i < count; i++)
        buffer_format(text, "call %s%d; ", family, i);
    buffer_text(text, "ret }\n");
}

/* `run` calls each `upper`, which calls each `lower`, which starts one chain of `link`s. */
static void write_paths(buffer *text) {
    buffer_text(text, "module 0xa11ce::paths version 6\nentry fun run() { ");
    add_calls(text, "upper", FAN_OUT);
    for (int i = 0; i < FAN_OUT; i++) {
        buffer_format(text, "fun upper%d() { ", i);
        add_calls(text, "lower", FAN_OUT);
        buffer_format(text, "fun lower%d() { call link4; ret }\n", i);
    }
    for (int depth = 4; depth < PATH_DEPTH; depth++)
        buffer_format(text, "fun link%d() { %s; call link%d; ret }\n", depth,
                      "ld_u8 1; pop; ld_u64 1; pop; ld_true; pop", depth + 1);
    buffer_format(text, "fun link%d() { ret }\n", PATH_DEPTH);
}

/* Each function calls both of the next level, so every call has a path of its own. */
static void write_tree(buffer *text) {
    buffer_text(text, "module 0xa11ce::tree version 6\nentry fun run() { call left0; ret }\n");
    for (int i = 0; i < TREE_DEPTH; i++) {
        buffer_format(text, "fun left%d() { call left%d; call right%d; ret }\n", i, i + 1, i + 1);
        buffer_format(text, "fun right%d() { call left%d; call right%d; ret }\n", i, i + 1, i + 1);
    }
    buffer_format(text, "fun left%d() { ret } fun right%d() { ret }", TREE_DEPTH, TREE_DEPTH);
}

static const struct {
    const char *name;
    const char *function;
    void (*write)(buffer *text);
} WORKLOADS[] = {
    {"10,000 call paths 20 deep", "0xa11ce::paths::run", write_paths},
    {"a call tree at the execution limit", "0xa11ce::tree::run", write_tree},
};

static const char *make_genesis(void) {
    mg_chain *chain = test_chain(NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(WORKLOADS); i++) {
        buffer text = {0};
        WORKLOADS[i].write(&text);
        test_install(chain, assemble(buffer_string(&text)));
        buffer_free(&text);
    }
    mg_error error;
    const char *path = test_path(test_folder(), "genesis.blob");
    assert_ok(mg_state_save_genesis(mg_chain_state(chain), path, &error), error);
    mg_chain_close(chain);
    return path;
}

/* Keeps the least processor time and peak memory that the program has needed. */
static void profile(const char *program, const char *genesis, const char *function, usage *least) {
    const char *const words[] = {program,         "run",    "--genesis",     genesis,
                                 "--function-id", function, "--profile-gas", "--output-dir",
                                 test_folder(),   NULL};
    pid_t child = fork();
    if (child == 0) {
        int nowhere = open("/dev/null", O_WRONLY);
        if (nowhere >= 0 && dup2(nowhere, STDOUT_FILENO) >= 0 && dup2(nowhere, STDERR_FILENO) >= 0)
            execv(program, (char *const *)words);
        _exit(1);
    }
    int status = 1;
    struct rusage used = {0};
    require(child > 0 && wait4(child, &status, 0, &used) == child);
    assert_int_equal(test_count_entries(words[COUNT_OF(words) - 2]), 4);
    usage now = {(double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                     (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6,
                 (double)used.ru_maxrss / 1024};
    *least = (usage){fmin(least->seconds, now.seconds), fmin(least->megabytes, now.megabytes)};
}

int main(int argc, char **argv) {
    const char *release = getenv("MOVEGAS_RELEASE");
    if (!release) {
        puts("missing: set MOVEGAS_RELEASE to the build folder of an earlier release");
        return 0;
    }
    long tries = argc > 1 ? strtol(argv[1], NULL, 10) : USUAL_TRIES;
    const char *genesis = make_genesis();
    puts("| profile of | seconds | release / today | peak MB | release / today |\n"
         "|---|---|---|---|---|");
    for (size_t i = 0; i < COUNT_OF(WORKLOADS); i++) {
        usage old = {INFINITY, INFINITY};
        usage now = old;
        for (long attempt = 0; attempt < tries; attempt++) {
            profile(test_path(release, "movegas"), genesis, WORKLOADS[i].function, &old);
            profile(test_build_path("movegas"), genesis, WORKLOADS[i].function, &now);
        }
        printf("| %s | %.2f | %.2f | %.0f | %.2f |\n", WORKLOADS[i].name, now.seconds,
               old.seconds / now.seconds, now.megabytes, old.megabytes / now.megabytes);
    }
}
