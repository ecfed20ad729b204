#include "cli/batch/outputs.h"

#include "base/file.h"

/* Any other option whose value is a FILE reads it. */
static bool writes(const option *which) {
    static const char *const NAMES[] = {"--output",  "--rows",     "--metrics",
                                        "--junit",   "--baseline", "--sarif",
                                        "--summary", "--bmf",      "--save-case"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (strcmp(which->name, NAMES[i]) == 0)
            return true;
    return false;
}

static bool names_file(const given_option *given) {
    return given->value && given->option->value && strcmp(given->option->value, "FILE") == 0;
}

/* The file that a command reads in a folder that an option names; or NULL. */
static const char *file_in_folder(invocation *cli, const given_option *given) {
    const char *name = given->option->name;
    const char *file =
        strcmp(name, "--session") == 0 ? "session.db"
        : strcmp(name, "--package-dir") == 0 || strcmp(name, "--use-local-package") == 0
            ? "Move.toml"
            : NULL;
    return file && given->value ? arena_format(&cli->pool, "%s/%s", given->value, file) : NULL;
}

static bool is_stream(const char *path) {
    return strcmp(path, "-") == 0 || strncmp(path, "/dev/", strlen("/dev/")) == 0;
}

static bool check_against(invocation *cli, const given_option *output, const given_option *other) {
    if (!names_file(other))
        return file_check_spared(file_in_folder(cli, other), output->value, &cli->error);
    if (!writes(other->option))
        return file_check_spared(other->value, output->value, &cli->error);
    bool is_same = strcmp(output->value, other->value) == 0
                       ? !is_stream(output->value)
                       : !file_check_spared(other->value, output->value, NULL);
    return !is_same || other->option == output->option ||
           usage_error(cli, "%s and %s both name %s, so one would be overwritten",
                       output->option->name, other->option->name, output->value);
}

bool check_outputs(invocation *cli) {
    for (const given_option *output = cli->given; output < cli->given + cli->given_count;
         output++) {
        if (!names_file(output) || !writes(output->option))
            continue;
        for (size_t i = 0; i < cli->operand_count; i++)
            if (!file_check_spared(cli->operands[i], output->value, &cli->error))
                return false;
        for (size_t i = 0; i < cli->given_count; i++)
            if (!check_against(cli, output, &cli->given[i]))
                return false;
    }
    return true;
}
