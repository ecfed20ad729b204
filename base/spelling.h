/* Finding the known name that is nearest to a mistyped one.
 *
 *     spelling guess = {.typed = word};
 *     spelling_consider(&guess, name);          // for each known name
 *     error_set(error, ..., "unknown name '%s'%s", word, spelling_hint(&guess)); */
#ifndef MOVEGAS_BASE_SPELLING_H
#define MOVEGAS_BASE_SPELLING_H

#include "base/number.h"

#include <stdio.h>
#include <string.h>

enum {
    SPELLING_SIZE = 96 /* longer names are not compared */
};

typedef struct spelling {
    const char *typed;
    size_t distance;
    char hint[SPELLING_SIZE + 24];
} spelling;

/* Levenshtein's distance, in which the case of a letter does not count. */
static inline size_t spelling_distance(const char *typed, const char *known) {
    size_t size = strnlen(known, SPELLING_SIZE - 1);
    size_t row[SPELLING_SIZE];
    for (size_t j = 0; j < SPELLING_SIZE; j++)
        row[j] = j;
    for (size_t i = 0; typed[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= size; j++) {
            size_t replace = diagonal + ((typed[i] | ' ') != (known[j - 1] | ' '));
            diagonal = row[j];
            row[j] = smaller(replace, 1 + smaller(row[j], row[j - 1]));
        }
    }
    return row[size];
}

/* A name is offered if at most two letters, or half of those typed, have to change. */
static inline void spelling_consider(spelling *guess, const char *known) {
    size_t size = strnlen(guess->typed, SPELLING_SIZE);
    if (size == 0 || size == SPELLING_SIZE || strnlen(known, SPELLING_SIZE) == SPELLING_SIZE)
        return;
    size_t distance = spelling_distance(guess->typed, known);
    if (distance > 2 && strncmp(known, guess->typed, size) == 0)
        distance = 2;
    if (distance > larger(2, size / 2) || (guess->hint[0] && distance >= guess->distance))
        return;
    guess->distance = distance;
    snprintf(guess->hint, sizeof guess->hint, "; did you mean '%.*s'?", SPELLING_SIZE, known);
}

/* "; did you mean 'NAME'?", or "" if no name was near. */
static inline const char *spelling_hint(const spelling *guess) {
    return guess->hint;
}

#endif
