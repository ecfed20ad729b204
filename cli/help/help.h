/* Everything that is written from the command tables. */
#ifndef MOVEGAS_CLI_HELP_HELP_H
#define MOVEGAS_CLI_HELP_HELP_H

#include "cli/cli.h"

#include <stdio.h>

/* The help of one command, or with NULL the list of commands. */
void write_help(FILE *out, const command *self);

/* The whole reference. */
void write_manual_page(FILE *out);
void write_manual_markdown(FILE *out);

/* --- What these share --- */

extern const char program_summary[];
extern const char program_details[];

/* A titled list of terms; `rows` ends with one that has no term. */
typedef struct help_topic {
    const char *title;
    const struct help_row {
        const char *term;
        const char *meaning;
    } * rows;
} help_topic;

extern const help_topic help_topics[]; /* ends with one that has no title */

enum {
    HELP_LINE_SIZE = 512
};

/* These fill `text` and return it: "movegas list LOG FUNCTION [OPTIONS]"; "-o, --output FILE"; and
 * the option's help with what its traits add. */
const char *command_usage(const command *self, char text[HELP_LINE_SIZE]);
const char *option_usage(const option *self, char text[HELP_LINE_SIZE]);
const char *option_help(const option *self, char text[HELP_LINE_SIZE]);

/* False for those that are only there because the Aptos CLI has them. */
static inline bool option_is_offered(const option *self) {
    return !(self->traits & (OPTION_IGNORED | OPTION_REFUSED));
}

#endif
