/* Values for hooks: what a call was given and gave back, the locals of a failure, events, and what
 * a write changed.
 *
 *     static void on_call(void *user, const mg_path *path) {
 *         char text[MG_VALUE_TEXT_SIZE];
 *         for (size_t i = 0; i < mg_path_value_count(path, MG_VALUES_ARGUMENTS); i++)
 *             if (mg_path_value(path, MG_VALUES_ARGUMENTS, i, text) == MG_VALUE_HELD)
 *                 puts(text);
 *     }
 *
 * A value is text in about the notation of Move: `Game { player: @0xa11ce, rolls: [4, 5] }`. A
 * reference shows what it points to. "…" stands for what was cut. Strings in it are users' text,
 * with quotes, backslashes and control characters escaped; they need not be UTF-8.
 *
 * Reading charges nothing and changes nothing. trace_values.h keeps these values in a gas log. */
#ifndef MOVEGAS_VALUES_H
#define MOVEGAS_VALUES_H

#include <movegas/hooks.h>

struct mg_chain; /* chain.h */

enum {
    /* The most bytes of a value's text, and of a change's, with the terminator. */
    MG_VALUE_TEXT_SIZE = 256,
    MG_CHANGE_TEXT_SIZE = 2048,
    /* How many of a failure's innermost calls keep their locals. */
    MG_STOPPED_FRAMES = 64,
};

typedef enum mg_value_list {
    MG_VALUES_ARGUMENTS, /* in the `call` hook of that path */
    MG_VALUES_RESULTS,   /* in its `ret` hook */
    /* Parameters, then the other locals, as they were when a failure cut the call short. Read them
     * in `end`, for the path of `stop` and its parents. They are kept only if some attached hook
     * has a `call`, `ret` or `instruction`. */
    MG_VALUES_LOCALS,
} mg_value_list;

typedef enum mg_value_state {
    MG_VALUE_UNSET, /* there is no such value, or the local may not have been assigned yet */
    MG_VALUE_HELD,
    MG_VALUE_MOVED, /* the local may have given up its vector, function value or reference */
} mg_value_state;

/* 0 at any other time than the list's own. */
MG_API size_t mg_path_value_count(const mg_path *path, mg_value_list list);
/* The text is "" unless the value is held. A local that was moved and owns no memory, such as a
 * number, counts as held, with its last value. */
MG_API mg_value_state mg_path_value(const mg_path *path, mg_value_list list, size_t index,
                                    char text[MG_VALUE_TEXT_SIZE]);

/* In a chain's `event` hook: the event's data. */
MG_API bool mg_chain_event_text(struct mg_chain *chain, const mg_emitted_event *event,
                                char text[MG_CHANGE_TEXT_SIZE], mg_error *error);
/* In its `write` hook: the value that is created or deleted, or a line for each part that changes,
 * such as "Board.played: 3 → 4". It is "" for a module. */
MG_API bool mg_chain_write_text(struct mg_chain *chain, const mg_slot_write *write,
                                char text[MG_CHANGE_TEXT_SIZE], mg_error *error);

#endif
