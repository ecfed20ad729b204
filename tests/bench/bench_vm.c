/* The speed and memory of movegas beside its peers, as the tables of docs/performance.md.
 *
 *     bench_vm [cold] [language] [transactions] [memory]        with no word: all */
#include "tests/bench/measure.h"

#include <stdio.h>

static bool wanted(int count, char **words, const char *part) {
    for (int i = 1; i < count; i++)
        if (strcmp(words[i], part) == 0)
            return true;
    return count == 1;
}

int main(int count, char **words) {
    puts("Each figure is the median of the rounds, with their first and third quartile.\n");
    if (wanted(count, words, "cold")) /* first: a child's peak memory starts from its parent's */
        bench_cold_start();
    series peer = wanted(count, words, "language") ? bench_language() : (series){{0}};
    if (wanted(count, words, "transactions"))
        bench_transactions(peer);
    if (wanted(count, words, "memory"))
        bench_memory();
    return 0;
}
