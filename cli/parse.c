/* From the words of a command line to a command and its options, as the Aptos CLI reads them. */
#include "cli/cli.h"
#include "cli/transact/keys.h"
#include "cli/words.h"

#include "base/decimal.h"
#include "base/spelling.h"

#include <inttypes.h>
#include <strings.h>

typedef struct cursor {
    const char *const *words;
    size_t left;
} cursor;

static const char *take(cursor *in) {
    in->left--;
    return *in->words++;
}

static bool is_option(const char *word) {
    return word[0] == '-' && word[1] != '\0' && (word[1] < '0' || word[1] > '9');
}

static bool is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

/* --- Suggestions --- */

typedef struct suggestion {
    const char *name;
    size_t distance;
} suggestion;

static void consider(suggestion *best, const char *typed, size_t size, const char *known) {
    char word[SPELLING_SIZE];
    snprintf(word, sizeof word, "%.*s", (int)smaller(size, sizeof word), typed);
    size_t distance = strncmp(known, typed, size) == 0 ? 1 : spelling_distance(word, known);
    if (distance <= 2 && (!best->name || distance < best->distance))
        *best = (suggestion){known, distance};
}

static bool unknown(invocation *cli, const char *what, const char *typed, size_t size,
                    suggestion best) {
    const char *word = arena_text(&cli->pool, typed, size);
    if (!word)
        return error_memory(&cli->error);
    if (best.name)
        return usage_error(cli, "unknown %s '%s'; did you mean '%s'?", what, word, best.name);
    return usage_error(cli, "unknown %s '%s'", what, quotable(word));
}

/* --- The command --- */

/* Moves past the words of `name` if they come next. */
static bool take_name(cursor *in, const char *name) {
    cursor ahead = *in;
    for (char word[WORD_SIZE]; next_word(&name, " ", word);) {
        if (ahead.left == 0 || strcmp(take(&ahead), word) != 0)
            return false;
    }
    *in = ahead;
    return true;
}

static const command *take_command(cursor *in) {
    for (const command *const *each = all_commands; *each; each++) {
        if (take_name(in, (*each)->name))
            return *each;
        const char *aliases = (*each)->aliases;
        for (char alias[WORD_SIZE]; next_word(&aliases, "|", alias);) {
            if (take_name(in, alias))
                return *each;
        }
    }
    return NULL;
}

const command *command_named(const char *const *words, size_t count) {
    return take_command(&(cursor){words, count});
}

const char *command_member(const command *self, const char *family) {
    size_t size = strlen(family);
    return starts_with(self->name, family) && self->name[size] == ' ' ? self->name + size + 1
                                                                      : NULL;
}

bool command_has_family(const char *word) {
    for (const command *const *each = all_commands; *each; each++) {
        if (command_member(*each, word))
            return true;
    }
    return false;
}

static bool is_left_to_aptos(const char *typed) {
    const char *names = "build build-publish-payload clean compile compile-script coverage "
                        "decompile disassemble document download fmt init lint prove";
    for (char name[WORD_SIZE]; next_word(&names, " ", name);) {
        if (strcmp(name, typed) == 0)
            return true;
    }
    return false;
}

static bool unknown_command(invocation *cli, const char *word) {
    if (is_left_to_aptos(word))
        return usage_error(cli, "'%s' is not supported: use `aptos move %s`", word, word);
    word = strcmp(word, "sim") == 0 ? "session" : word;
    size_t size = strlen(word);
    suggestion best = {0};
    buffer family = {0};
    for (const command *const *each = all_commands; *each; each++) {
        const char *member = command_member(*each, word);
        consider(&best, word, size, (*each)->name);
        if (member)
            buffer_format(&family, "%s%s", family.size ? ", " : "", member);
    }
    if (family.size)
        (void)usage_error(cli, "'%s' needs one of: %s", word, buffer_string(&family));
    else
        unknown(cli, is_option(word) ? "option" : "command", word, strcspn(word, "="), best);
    buffer_free(&family);
    return false;
}

/* --- Options --- */

static bool is_spelled(const char *name, const char *word, size_t size) {
    return name && strlen(name) == size && memcmp(name, word, size) == 0;
}

static const option *find_option(invocation *cli, const char *word, size_t size) {
    suggestion best = {0};
    const option *each;
    for (size_t i = 0; (each = command_option(cli->command, i, NULL)); i++) {
        if (is_spelled(each->name, word, size) || is_spelled(each->alias, word, size))
            return each;
        consider(&best, word, size, each->name);
    }
    bool follows_command = cli->command->runs_operands && cli->operand_count > 0;
    unknown(cli, "option", word, size, follows_command ? (suggestion){0} : best);
    if (follows_command)
        add_remedy(&cli->error, "Put -- before a command that has options of its own");
    return NULL;
}

/* Returns the choice as the table spells it. */
static const char *match_choice(invocation *cli, const option *self, const char *value) {
    const char *choices = self->value;
    for (char choice[WORD_SIZE]; next_word(&choices, "|", choice);) {
        if (strcasecmp(choice, value) != 0)
            continue;
        const char *copy = arena_string(&cli->pool, choice);
        if (!copy)
            (void)error_memory(&cli->error);
        return copy;
    }
    (void)usage_error(cli, "%s takes %s, not '%s'", self->name, self->value, quotable(value));
    return NULL;
}

static bool add_value(invocation *cli, const option *self, const char *value) {
    uint64_t max = self->max ? self->max : UINT64_MAX;
    uint64_t number;
    if (self->traits & OPTION_SECRET)
        keep_secret(cli, value);
    if (self->traits & OPTION_NUMBER &&
        (!decimal_read_u64(text_bytes(value), &number) || number > max))
        return usage_error(cli, "%s takes a whole number from 0 to %" PRIu64 ", not '%s'",
                           self->name, max, quotable(value));
    if (self->traits & OPTION_CHOICE && !(value = match_choice(cli, self, value)))
        return false;
    cli->given[cli->given_count++] = (given_option){self, value};
    return true;
}

static bool value_follows(const cursor *in) {
    return in->left > 0 && !is_option(*in->words);
}

/* The value in "--jobs=4" or "-j4", or NULL. Sets `*size` to that of the option's name. */
static const char *attached_value(const char *word, size_t *size) {
    bool is_short_with_number = word[1] != '-' && word[1] && is_decimal_digit((uint8_t)word[2]);
    *size = is_short_with_number ? strlen("-j") : strcspn(word, "=");
    if (is_short_with_number)
        return word + *size;
    return word[*size] ? word + *size + 1 : NULL;
}

static bool take_option(invocation *cli, cursor *in, const char *word) {
    size_t size;
    const char *attached = attached_value(word, &size);
    const option *self = find_option(cli, word, size);
    if (!self)
        return false;
    if (self->traits & OPTION_REFUSED)
        return usage_error(cli, "%s is not supported: %s", self->name, self->help);
    if (!(self->traits & (OPTION_REPEATS | OPTION_LIST)) && option_given(cli, self->name))
        return usage_error(cli, "%s is given more than once", self->name);
    if (attached && !self->value)
        return usage_error(cli, "%s takes no value", self->name);
    if (attached)
        return add_value(cli, self, attached);
    if (self->value && !(self->traits & OPTION_LIST)) {
        return value_follows(in)
                   ? add_value(cli, self, take(in))
                   : usage_error(cli, "%s needs a value: %s", self->name, self->value);
    }
    cli->given[cli->given_count++] = (given_option){self, NULL};
    while (self->value && value_follows(in)) {
        if (!add_value(cli, self, take(in)))
            return false;
    }
    return true;
}

/* --- Rules between them --- */

static bool first_given(const invocation *cli, const char *names, char name[WORD_SIZE]) {
    while (next_word(&names, " ", name)) {
        if (option_given(cli, name))
            return true;
    }
    return false;
}

static bool check_one_of(invocation *cli, const char *who, const char *names) {
    char name[WORD_SIZE];
    if (!names || first_given(cli, names, name))
        return true;
    buffer list = {0};
    while (next_word(&names, " ", name))
        buffer_format(&list, "%s%s", list.size ? " or " : "", name);
    (void)usage_error(cli, "%s needs %s", who, buffer_string(&list));
    buffer_free(&list);
    return false;
}

static bool check_options(invocation *cli) {
    const option *each;
    for (size_t i = 0; (each = command_option(cli->command, i, NULL)); i++) {
        char other[WORD_SIZE];
        if (!option_given(cli, each->name)) {
            if (each->traits & OPTION_REQUIRED)
                return check_one_of(cli, cli->command->name, each->name);
        } else if (first_given(cli, each->conflicts, other)) {
            return usage_error(cli, "%s cannot be used with %s", each->name, other);
        } else if (!check_one_of(cli, each->name, each->needs)) {
            return false;
        }
    }
    return check_one_of(cli, cli->command->name, cli->command->one_of);
}

/* Says what the command takes in the place of the operand at `index`. */
static bool refuse_operand(invocation *cli, size_t index) {
    const command *self = cli->command;
    const char *word = quotable(cli->operands[index]);
    const option *first = self->options;
    if (!self->operands && first && first->value && !option_given(cli, first->name))
        return usage_error(cli, "unexpected argument '%s': %s takes only options, such as %s %s",
                           word, self->name, first->name, first->value);
    if (!self->operands)
        return usage_error(cli, "unexpected argument '%s'", word);
    (void)usage_error(cli, "unexpected argument '%s': %s takes %s", word, self->name,
                      self->operands);
    /* Each run leaves a log of another name, so *.gaslog soon matches several. */
    if (has_ending(word, ".gaslog") ||
        (starts_with(self->operands, "LOG") && has_ending(cli->operands[1], ".gaslog")))
        add_remedy(&cli->error, "If a pattern matched several logs, name one, or add them up with "
                                "`movegas merge`");
    return false;
}

static bool check_operands(invocation *cli) {
    const char *pattern = cli->command->operands;
    size_t count = 0;
    for (char operand[WORD_SIZE]; next_word(&pattern, " ", operand); count++) {
        if (count >= cli->operand_count && operand[0] != '[')
            return usage_error(cli, "%s needs %s", cli->command->name, operand);
        if (strstr(operand, "..."))
            return true;
    }
    return cli->operand_count <= count || refuse_operand(cli, count);
}

static bool asks_for_help(cursor in) {
    while (in.left > 0 && strcmp(*in.words, "--") != 0) {
        if (is_help(take(&in)))
            return true;
    }
    return false;
}

bool parse_command_line(invocation *cli, const char *const *words, size_t count) {
    cursor in = {words, count};
    take_name(&in, "move");
    cli->command = take_command(&in);
    cli->wants_help = asks_for_help(in);
    if (cli->wants_help)
        return true;
    if (!cli->command)
        return in.left ? unknown_command(cli, *in.words) : usage_error(cli, "no command is given");

    cli->given = arena_new(&cli->pool, given_option, count);
    cli->operands = arena_new(&cli->pool, const char *, count);
    if (!cli->given || !cli->operands)
        return error_memory(&cli->error);
    for (bool options_ended = false; in.left > 0;) {
        const char *word = take(&in);
        if (options_ended || !is_option(word))
            cli->operands[cli->operand_count++] = word;
        else if (strcmp(word, "--") == 0)
            options_ended = true;
        else if (!take_option(cli, &in, word))
            return false;
    }
    return check_operands(cli) && check_options(cli);
}
