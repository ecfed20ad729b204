/* The short lists in the command tables: "a|b|c", "--a --b". */
#ifndef MOVEGAS_CLI_WORDS_H
#define MOVEGAS_CLI_WORDS_H

#include <stdbool.h>
#include <string.h>
#include <strings.h>

enum {
    WORD_SIZE = 64
};

/* Copies the next item of `*list`, which may be NULL, and moves past it. False at the end. */
static inline bool next_word(const char **list, const char *separators, char word[WORD_SIZE]) {
    if (!*list || !**list)
        return false;
    size_t size = strcspn(*list, separators);
    size_t kept = size < WORD_SIZE ? size : WORD_SIZE - 1;
    memcpy(word, *list, kept);
    word[kept] = '\0';
    *list += size + ((*list)[size] != '\0');
    return true;
}

static inline bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* For the names of files, so in either case. */
static inline bool has_ending(const char *path, const char *ending) {
    size_t size = strlen(ending);
    return strlen(path) >= size && strcasecmp(path + strlen(path) - size, ending) == 0;
}

#endif
