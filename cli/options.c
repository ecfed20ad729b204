/* Walking a command's tables, and asking what was given. */
#include "cli/cli.h"

#include "base/decimal.h"

const command *const all_commands[] = {
#define COMMAND(name) &command_##name,
#include "cli/commands.def"
#undef COMMAND
    NULL,
};

static bool is_overridden(const command *self, const option *shared) {
    for (const option *own = self->options; own && own->name; own++) {
        if (strcmp(own->name, shared->name) == 0)
            return true;
    }
    return false;
}

const option *command_option(const command *self, size_t index, const char **title) {
    const char *unwanted;
    title = title ? title : &unwanted;
    *title = "Options";
    for (const option *own = self->options; own && own->name; own++) {
        if (index-- == 0)
            return own;
    }
    for (const option_group *const *group = self->groups; group && *group; group++) {
        *title = (*group)->title;
        for (const option *shared = (*group)->options; shared->name; shared++) {
            if (!is_overridden(self, shared) && index-- == 0)
                return shared;
        }
    }
    return NULL;
}

static const given_option *last_given(const invocation *cli, const char *name) {
    for (size_t i = cli->given_count; i > 0; i--) {
        if (strcmp(cli->given[i - 1].option->name, name) == 0)
            return &cli->given[i - 1];
    }
    return NULL;
}

bool option_given(const invocation *cli, const char *name) {
    return last_given(cli, name) != NULL;
}

const char *option_text(const invocation *cli, const char *name) {
    const given_option *given = last_given(cli, name);
    return given ? given->value : NULL;
}

uint64_t option_number(const invocation *cli, const char *name, uint64_t fallback) {
    const char *text = option_text(cli, name);
    uint64_t number;
    return text && decimal_read_u64(text_bytes(text), &number) ? number : fallback;
}

const char **option_list(invocation *cli, const char *name, size_t *count) {
    const char **values = arena_new(&cli->pool, const char *, cli->given_count + 1);
    if (!values) {
        (void)error_memory(&cli->error);
        return NULL;
    }
    size_t found = 0;
    for (size_t i = 0; i < cli->given_count; i++) {
        if (cli->given[i].value && strcmp(cli->given[i].option->name, name) == 0)
            values[found++] = cli->given[i].value;
    }
    if (count)
        *count = found;
    return values;
}
