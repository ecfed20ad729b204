/* A scenario's variables, and the text that uses them: "$n", "user$i", "$(n * 2 + 1)". */
#ifndef MOVEGAS_RUN_SCENARIO_SCOPE_H
#define MOVEGAS_RUN_SCENARIO_SCOPE_H

#include "base/json_write.h"
#include "run/scenario/document.h"

#include <movegas/scenario.h>

/* A size, or the counter of a repeat. */
typedef struct counter {
    const char *name;
    uint64_t value;
} counter;

typedef struct scope {
    /* The sizes come first, and then the counters from the outermost inwards. */
    counter numbers[MG_SCENARIO_MAX_SIZE_NAMES + MAX_DOCUMENT_DEPTH];
    size_t number_count;
    json_t *saved; /* by name. Before the run each is null, as its value is not known */

    bool is_syntax_only; /* no number has its value yet, so arithmetic cannot fail */
    /* What has been looked up since these were last cleared. */
    uint32_t sizes_used; /* a bit for each of the first numbers */
    bool met_unknown;
} scope;

/* There is always room, since each counter takes a level of the document. */
static inline counter *scope_push(scope *names, const char *name) {
    names->numbers[names->number_count] = (counter){name, 0};
    return &names->numbers[names->number_count++];
}

/* Whether the text is a letter or "_", and then any of those and digits. */
bool is_variable_name(const char *text);

/* Appends `text` with its variables and sums replaced. */
bool scope_expand(scope *names, const char *text, buffer *out, mg_error *error);
/* The saved value, if `text` is "$NAME" and nothing else; otherwise NULL. */
json_t *scope_whole_value(const scope *names, const char *text);

/* A word that may follow a number, and what it multiplies by. A list ends with a NULL word. */
typedef struct number_unit {
    const char *word;
    uint64_t factor;
} number_unit;

extern const number_unit OCTA_UNITS[];   /* APT */
extern const number_unit SECOND_UNITS[]; /* s, m, h and d */

/* Reads "1000", "1_000", "1e3", "0x10", or with `units` "1.5 APT". `units` may be NULL. */
bool read_quantity(const char *text, const number_unit *units, uint64_t *number, mg_error *error);
/* The same after scope_expand. It gives 0 if a value in it is not known. */
bool scope_quantity(scope *names, const char *text, const number_unit *units, uint64_t *number,
                    mg_error *error);

#endif
