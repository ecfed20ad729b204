/* Shows that rendering takes time in proportion to the log: each format is timed on a transaction
 * at the execution limit with 10,000 call paths, and on one with ten times as many. */
#include "tests/bench/measure.h"
#include "tests/support/scenes.h"

#include <stdio.h>

#define PATHS 10000
#define TRIES 3

static bool count_bytes(void *user, const void *data, size_t size) {
    (void)data;
    *(size_t *)user += size;
    return true;
}

/* Keeps the least time in `*seconds`. */
static void measure(const mg_gaslog *log, mg_format format, double *seconds, size_t *size) {
    mg_error error = {0};
    *size = 0;
    double start = processor_seconds();
    assert_ok(
        mg_render(log, format, NULL, &(mg_output){.write = count_bytes, .user = size}, &error),
        error);
    double taken = processor_seconds() - start;
    *seconds = *seconds > 0 && *seconds < taken ? *seconds : taken;
}

int main(void) {
    static const char *const FORMATS[] = {"html", "svg", "pprof"};
    mg_gaslog *logs[] = {scene_tree(PATHS, 4), scene_tree(10 * PATHS, 4)};
    printf("%-10s %22s %22s %7s\n", "format", "10,000 paths", "100,000 paths", "ratio");
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        mg_format format;
        double seconds[2] = {0};
        size_t sizes[2];
        require(mg_format_parse(FORMATS[i], &format, NULL));
        for (int run = 0; run < 2 * TRIES; run++)
            measure(logs[run % 2], format, &seconds[run % 2], &sizes[run % 2]);
        printf("%-10s %8.0f ms %7.2f MB %8.0f ms %7.2f MB %7.1f\n", FORMATS[i], seconds[0] * 1e3,
               (double)sizes[0] / 1e6, seconds[1] * 1e3, (double)sizes[1] / 1e6,
               seconds[1] / seconds[0]);
        fflush(stdout);
    }
    mg_gaslog_free(logs[0]);
    mg_gaslog_free(logs[1]);
    return 0;
}
