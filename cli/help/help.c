/* --help, for a terminal. */
#include "cli/help/help.h"
#include "cli/words.h"

enum {
    PAGE_WIDTH = 100,
    OPTION_COLUMN = 32,
    COMMAND_COLUMN = 25,
};

const char program_summary[] = "a gas profiler for Aptos Move";

const char program_details[] =
    "movegas runs a transaction on its own VM, charges what the chain would, and shows where the "
    "gas went. It takes the Aptos CLI's flags, so `aptos move run ...` becomes "
    "`movegas move run ...`. Nothing is ever submitted, and no key is needed.\n"
    "Standard output is one JSON object, {\"Result\": ...} or {\"Error\": \"...\"}, unless the "
    "command prints a report. Progress goes to standard error.";

const help_topic help_topics[] = {
    {"Exit status",
     (const struct help_row[]){
         {"0", "The command did its job. A transaction that aborted has \"success\": false."},
         {"1", "An error, or a check that failed."},
         {"2", "Wrong usage."},
         {0},
     }},
    {"Environment",
     (const struct help_row[]){
         {"NODE_API_KEY", "A fullnode's API key, where --node-api-key is not given."},
         {"MOVEGAS_CACHE_DIR", "The cache folder; by default movegas in the user's cache folder."},
         {"MOVEGAS_FRAMEWORK", "The folder with the framework files of the built-in chain."},
         {"NO_COLOR", "Turns colour off."},
         {0},
     }},
    {0},
};

const char *command_usage(const command *self, char text[HELP_LINE_SIZE]) {
    if (self->runs_operands)
        snprintf(text, HELP_LINE_SIZE, "movegas %s [OPTIONS] [-- COMMAND...]", self->name);
    else
        snprintf(text, HELP_LINE_SIZE, "movegas %s%s%s%s", self->name, self->operands ? " " : "",
                 self->operands ? self->operands : "",
                 command_option(self, 0, NULL) ? " [OPTIONS]" : "");
    return text;
}

const char *option_usage(const option *self, char text[HELP_LINE_SIZE]) {
    bool has_letter = self->alias && !starts_with(self->alias, "--");
    snprintf(text, HELP_LINE_SIZE, "%s%s%s%s%s%s", has_letter ? self->alias : "",
             has_letter ? ", " : "", self->name, self->value ? " " : "",
             self->value ? self->value : "", self->traits & OPTION_LIST ? "..." : "");
    return text;
}

const char *option_help(const option *self, char text[HELP_LINE_SIZE]) {
    snprintf(text, HELP_LINE_SIZE, "%s%s%s", self->help,
             self->traits & OPTION_REQUIRED ? " (required)" : "",
             self->traits & OPTION_REPEATS ? " (repeatable)" : "");
    return text;
}

/* Continues a line that has reached `column`, and ends it. */
static void write_wrapped(FILE *out, const char *text, int column, int indent) {
    while (*text) {
        int size = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + size > PAGE_WIDTH)
            column = fprintf(out, "\n%*s", indent, "") - 1;
        column += fprintf(out, "%s%.*s", column > indent ? " " : "", size, text);
        text += size;
        if (*text == '\n')
            column = fprintf(out, "\n\n%*s", indent, "") - 2;
        text += *text != '\0';
    }
    fputc('\n', out);
}

static void write_row(FILE *out, const char *term, const char *meaning, int indent) {
    int column = fprintf(out, "  %s", term);
    if (column + 2 > indent) {
        fputc('\n', out);
        column = 0;
    }
    fprintf(out, "%*s", indent - column, "");
    write_wrapped(out, meaning, indent, indent);
}

/* Breaks a long command before an option, in a way that a shell takes back. */
static void write_example(FILE *out, const char *example) {
    int column = fprintf(out, "  movegas");
    while (*example) {
        const char *next = strstr(example, " --");
        int size = (int)(next ? (size_t)(next - example) : strlen(example));
        if (column + size + 3 > PAGE_WIDTH)
            column = fprintf(out, " \\\n     ") - 3;
        column += fprintf(out, " %.*s", size, example);
        example += size + (next != NULL);
    }
    fputc('\n', out);
}

static void write_options(FILE *out, const command *self) {
    const char *title;
    const char *heading = NULL;
    const option *each;
    for (size_t i = 0; (each = command_option(self, i, &title)); i++) {
        if (!option_is_offered(each))
            continue;
        if (!heading || strcmp(title, heading) != 0)
            fprintf(out, "\n%s:\n", heading = title);
        char usage[HELP_LINE_SIZE];
        char help[HELP_LINE_SIZE];
        write_row(out, option_usage(each, usage), option_help(each, help), OPTION_COLUMN);
    }
}

static void write_names(FILE *out, const command *self, option_trait trait, const char *title) {
    buffer names = {0};
    const option *each;
    for (size_t i = 0; (each = command_option(self, i, NULL)); i++) {
        if (each->traits & trait)
            buffer_format(&names, "%s%s", names.size ? ", " : "", each->name);
    }
    if (names.size) {
        fprintf(out, "\n%s:\n  ", title);
        write_wrapped(out, buffer_string(&names), 2, 2);
    }
    buffer_free(&names);
}

static void write_command_help(FILE *out, const command *self) {
    char usage[HELP_LINE_SIZE];
    fprintf(out, "%s.\n\nUsage: %s\n", self->summary, command_usage(self, usage));
    if (self->aliases)
        fprintf(out, "Also spelled: %s\n", self->aliases);
    if (self->details) {
        fputc('\n', out);
        write_wrapped(out, self->details, 0, 0);
    }
    write_options(out, self);
    write_names(out, self, OPTION_IGNORED, "Flags of the Aptos CLI that are accepted and ignored");
    write_names(out, self, OPTION_REFUSED, "Flags of the Aptos CLI that are refused");
    if (self->examples)
        fputs("\nExamples:\n", out);
    for (const char *const *example = self->examples; example && *example; example++)
        write_example(out, *example);
}

void write_help(FILE *out, const command *self) {
    if (self) {
        write_command_help(out, self);
        return;
    }
    fprintf(out, "movegas %s: %s.\n\nUsage: movegas [move] COMMAND [OPTIONS]\n\n", mg_version(),
            program_summary);
    write_wrapped(out, program_details, 0, 0);
    fputs("\nCommands:\n", out);
    for (const command *const *each = all_commands; *each; each++)
        write_row(out, (*each)->name, (*each)->summary, COMMAND_COLUMN);
    fputs("\nOptions:\n", out);
    write_row(out, "-h, --help", "Print help; after a command, that command's", COMMAND_COLUMN);
    write_row(out, "-V, --version", "Print the version", COMMAND_COLUMN);
    fputs("\nExamples:\n", out);
    write_example(out, command_run.examples[0]);
    write_example(out, command_top.examples[0]);
}
