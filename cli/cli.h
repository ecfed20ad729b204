/* The program's frame: commands and options as tables, and what a running command can ask for.
 *
 * To add a command, define `const command command_NAME` in one of the folders here and name it
 * in that folder's commands.def. Parsing, --help, the manual page and shell completion follow from
 * its table. */
#ifndef MOVEGAS_CLI_CLI_H
#define MOVEGAS_CLI_CLI_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/json_write.h"

/* --- Tables --- */

typedef enum option_trait {
    OPTION_REQUIRED = 1 << 0,
    OPTION_REPEATS = 1 << 1, /* may be given again */
    OPTION_LIST = 1 << 2,    /* takes all the words up to the next option, and may be given again */
    OPTION_NUMBER = 1 << 3,  /* a whole number, up to `max` */
    OPTION_CHOICE = 1 << 4,  /* `value` is "a|b|c" */
    OPTION_SECRET = 1 << 5,  /* its value never appears in any output */
    OPTION_IGNORED = 1 << 6, /* the Aptos CLI has it, and it means nothing to a simulator */
    OPTION_REFUSED = 1 << 7, /* the Aptos CLI has it, and `help` says why we cannot honour it */
} option_trait;

typedef struct option {
    const char *name;  /* "--max-gas" */
    const char *value; /* its value's name, or NULL for a switch. FILE and DIR complete as paths */
    const char *help;
    unsigned traits;
    const char *alias;     /* another spelling, such as "-o" */
    const char *conflicts; /* options that cannot go with it: "--a --b" */
    const char *needs;     /* options of which one must go with it */
    uint64_t max;          /* 0 for no limit */
} option;

typedef struct option_group {
    const char *title;
    const option *options; /* ends with a row that has no name */
} option_group;

/* These make a table's lists, each with its end mark. */
#define OPTIONS(...) ((const option[]){__VA_ARGS__, {0}})
#define GROUPS(...) ((const option_group *const[]){__VA_ARGS__, NULL})
#define EXAMPLES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct invocation invocation;

typedef struct command {
    const char *name;     /* "run", or "session init" */
    const char *aliases;  /* other names, parted by '|' */
    const char *summary;  /* one line, with no full stop */
    const char *details;  /* paragraphs, parted by '\n' */
    const char *operands; /* such as "OLD NEW", "[DIR]" or "LOG...": this sets their count */
    bool runs_operands;   /* they are another program's command line, which goes after "--" */
    const char *one_of;   /* options of which one must be given: "--a --b" */
    const option *options;
    const option_group *const *groups; /* shared options; its own of the same name win */
    const char *const *examples;       /* command lines, without the leading "movegas " */
    /* Returns false with the invocation's `error` filled, which the frame prints. */
    bool (*run)(invocation *cli);
} command;

#define COMMAND(name) extern const command command_##name;
#include "cli/commands.def"
#undef COMMAND

/* In the order of the help; ends with NULL. */
extern const command *const all_commands[];

/* The command that the words start with, or NULL. */
const command *command_named(const char *const *words, size_t count);
/* True for a word, such as "session", that starts the names of several commands. */
bool command_has_family(const char *word);
/* "init" for the command "session init" and the family "session"; NULL if it is of no such family.
 */
const char *command_member(const command *self, const char *family);

/* The command's options, its own first, for `index` from 0 until it returns NULL. `title`, unless
 * NULL, receives the heading of the option's group. */
const option *command_option(const command *self, size_t index, const char **title);

/* --- One run of the program --- */

typedef struct given_option {
    const option *option;
    const char *value; /* NULL for a switch, and at the start of a list */
} given_option;

enum {
    MAX_SECRETS = 16
};

struct invocation {
    const command *command;
    bool wants_help;
    const char **operands;
    size_t operand_count;
    given_option *given;
    size_t given_count;

    mg_error error;
    bool is_usage_error; /* exit with 2, not 1 */
    bool failed;         /* set it to exit with 1 after printing a result, as a failed gate does */
    int exit_status;     /* if not 0, what to exit with after a result: a child command's status */
    bool has_printed; /* the command has written its own output, so print_result prints nothing */

    arena pool;                  /* for whatever lasts as long as the command */
    struct aptos_config *config; /* read on first use: see config.h */
    const char *stale_build;     /* see compile.h */
    const char *secrets[MAX_SECRETS];
    size_t secret_count;
};

/* Fills `cli`, which starts as `{0}`, from the words after the program's name. It opens nothing. */
bool parse_command_line(invocation *cli, const char *const *words, size_t count);

/* Options are asked for by name; one that the command does not have counts as not given. */
bool option_given(const invocation *cli, const char *name);
/* Its last value, or NULL. */
const char *option_text(const invocation *cli, const char *name);
uint64_t option_number(const invocation *cli, const char *name, uint64_t fallback);
/* All its values, and then NULL; `count` may be NULL. NULL, with the error, if memory ran out. */
const char **option_list(invocation *cli, const char *name, size_t *count);

/* `return usage_error(cli, format, ...)` */
#define usage_error(cli, ...)                                                                      \
    ((cli)->is_usage_error = true, error_set(&(cli)->error, MG_ERROR_ARGUMENT, __VA_ARGS__))

/* --- Printing. Whatever goes through these is safe for a terminal, and holds no secret. --- */

/* Keeps `text`, which must outlive the invocation, out of all that is printed. */
void keep_secret(invocation *cli, const char *text);

/* Prints {"Result": result} and releases `result`. NULL is taken as a lack of memory. */
bool print_result(invocation *cli, json_t *result);
/* A line of progress, on standard error. */
void print_note(invocation *cli, const char *format, ...) PRINTF_LIKE(2, 3);
/* Ends an error's message with a sentence on what to do. */
void add_remedy(mg_error *error, const char *remedy);
/* Adds the remedy that goes with the cause of the invocation's error, if there is one. */
void add_remedy_for_cause(invocation *cli);
/* Prints the invocation's error, and returns the exit status that goes with it. */
int print_failure(invocation *cli);

#endif
