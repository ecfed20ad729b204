#include "cli/package/compile.h"

#include "base/file.h"
#include "base/hex.h"
#include "cli/transact/config.h"
#include "cli/transact/transact.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* Those from FIRST_PASSED on go to the compiler as they are; those from FIRST_SHAPING on can change
 * the bytecode. */
enum {
    FIRST_PASSED = 2,
    FIRST_SHAPING = 6,
};

static const option flags[] = {
    {"--named-addresses", "NAME=ACCOUNT,...", "Values for the package's named addresses",
     .traits = OPTION_REPEATS},
    {"--no-compile", NULL, "Use the build folder as it is, even if the Aptos CLI is installed"},
    {"--skip-fetch-latest-git-deps", NULL, "Do not update dependencies"},
    {"--skip-attribute-checks", NULL, "Allow unknown attributes"},
    {"--skip-checks-on-test-code", NULL, "Do not check test code"},
    {"--fail-on-warning", NULL, "Fail if the compiler warns"},
    {"--dev", NULL, "Use dev-addresses and dev-dependencies"},
    {"--optimize", "none|default|extra", "How much to optimise", .traits = OPTION_CHOICE},
    {"--bytecode-version", "N", "The bytecode to emit", .traits = OPTION_NUMBER,
     .alias = "--bytecode"},
    {"--compiler-version", "VERSION", "The compiler to use", .alias = "--compiler"},
    {"--language-version", "VERSION", "The language to accept", .alias = "--language"},
    {"--override-std", "mainnet|testnet|devnet", "The framework to compile against",
     .traits = OPTION_CHOICE},
    {"--experiments", "NAME", "The compiler's experiments", .traits = OPTION_LIST},
    {"--move-2", .traits = OPTION_IGNORED},
    {0},
};

const option_group compiler_options = {"Compiling", flags};

static bool is_flag_from(const option *given, size_t first) {
    for (const option *each = flags + first; each->name; each++) {
        if (each == given)
            return !(each->traits & OPTION_IGNORED);
    }
    return false;
}

const char *find_compiler(invocation *cli) {
    const char *folders = option_given(cli, "--no-compile") ? NULL : getenv("PATH");
    while (folders && *folders) {
        size_t size = strcspn(folders, ":");
        const char *path = arena_format(&cli->pool, "%.*s/aptos", (int)size, folders);
        if (size > 0 && path && access(path, X_OK) == 0 && !folder_exists(path))
            return path;
        folders += size + (folders[size] != '\0');
    }
    return NULL;
}

/* --- Named addresses --- */

typedef struct address_list {
    mg_named_address *items;
    size_t count;
    size_t capacity;
} address_list;

/* Addresses that add to those of --named-addresses, or take their place. */
typedef struct named_addresses {
    const mg_named_address *items;
    size_t count;
} named_addresses;

/* A later value for a name replaces the earlier. */
static bool add_address(invocation *cli, address_list *list, mg_named_address named) {
    size_t at = 0;
    while (at < list->count && strcmp(list->items[at].name, named.name) != 0)
        at++;
    if (!ARRAY_RESERVE(list->items, list->capacity, at + 1))
        return error_memory(&cli->error);
    list->items[at] = named;
    list->count += at == list->count;
    return true;
}

static const char *trimmed(invocation *cli, const char *start, const char *end) {
    while (start < end && *start == ' ')
        start++;
    while (end > start && end[-1] == ' ')
        end--;
    return arena_text(&cli->pool, start, (size_t)(end - start));
}

static bool add_assignments(invocation *cli, address_list *list, const char *text) {
    while (*(text += strspn(text, ", "))) {
        const char *end = text + strcspn(text, ",");
        const char *equals = text + strcspn(text, "=");
        if (equals >= end || equals == text)
            return usage_error(cli, "--named-addresses takes NAME=ACCOUNT, parted by commas");
        mg_named_address named = {.name = trimmed(cli, text, equals)};
        const char *account = trimmed(cli, equals + 1, end);
        if (!named.name || !account)
            return error_memory(&cli->error);
        if (!read_account(cli, "--named-addresses", account, &named.address) ||
            !add_address(cli, list, named))
            return false;
        text = end;
    }
    return true;
}

/* The caller frees `list->items`. */
static bool read_addresses(invocation *cli, named_addresses extra, address_list *list) {
    const char **values = option_list(cli, "--named-addresses", NULL);
    if (!values)
        return false;
    for (; *values; values++) {
        if (!add_assignments(cli, list, *values))
            return false;
    }
    for (size_t i = 0; i < extra.count; i++)
        if (!add_address(cli, list, extra.items[i]))
            return false;
    return true;
}

/* --- The Aptos CLI --- */

/* "a=0x1,b=0x2", or "" if there are none. */
static const char *spell_addresses(invocation *cli, named_addresses extra) {
    address_list list = {0};
    const char *text = read_addresses(cli, extra, &list) ? "" : NULL;
    for (size_t i = 0; text && i < list.count; i++) {
        char address[MG_ADDRESS_TEXT_SIZE];
        text = arena_format(&cli->pool, "%s%s%s=%s", text, i ? "," : "", list.items[i].name,
                            mg_address_format(&list.items[i].address, address));
        if (!text)
            (void)error_memory(&cli->error);
    }
    free(list.items);
    return text;
}

static bool spawn_and_wait(invocation *cli, const char *const *arguments) {
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0)
        return error_memory(&cli->error);
    pid_t child;
    int failure = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (!failure)
        failure = posix_spawn(&child, arguments[0], &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        return error_system(&cli->error, failure, "cannot start %s", arguments[0]);
    int status;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR)
            return error_system(&cli->error, errno, "cannot wait for %s", arguments[0]);
    }
    return (WIFEXITED(status) && WEXITSTATUS(status) == 0) ||
           error_set(&cli->error, MG_ERROR_FORMAT,
                     "`aptos move %s` failed, as it says above; --no-compile uses the last build",
                     arguments[2]);
}

/* `left_out`, unless NULL, is a flag that is not passed on. */
static bool run_aptos(invocation *cli, const char *const *words, named_addresses extra,
                      const char *left_out) {
    const char *addresses = spell_addresses(cli, extra);
    if (!addresses)
        return false;
    size_t word_count = 0;
    while (words[word_count])
        word_count++;
    const char **arguments =
        arena_new(&cli->pool, const char *, word_count + 2 * cli->given_count + 5);
    if (!arguments || !(arguments[0] = find_compiler(cli)))
        return error_memory(&cli->error);
    size_t count = 1;
    arguments[count++] = "move";
    while (*words)
        arguments[count++] = *words++;
    if (*addresses) {
        arguments[count++] = "--named-addresses";
        arguments[count++] = addresses;
    }
    for (const given_option *each = cli->given; each < cli->given + cli->given_count; each++) {
        if (!is_flag_from(each->option, FIRST_PASSED) || (each->option->value && !each->value) ||
            (left_out && strcmp(each->option->name, left_out) == 0))
            continue;
        arguments[count++] = each->option->name;
        if (each->value)
            arguments[count++] = each->value;
    }
    print_note(cli, "Compiling with %s", arguments[0]);
    return spawn_and_wait(cli, arguments);
}

bool run_compiler(invocation *cli, const char *const *words, const mg_named_address *extra) {
    return run_aptos(cli, words, (named_addresses){extra, extra != NULL}, NULL);
}

static bool compile_folder(invocation *cli, const char *folder, named_addresses extra,
                           const char *left_out) {
    const char *artifacts = option_text(cli, "--included-artifacts");
    const char *manifest = arena_format(&cli->pool, "%s/Move.toml", folder);
    if (!manifest)
        return error_memory(&cli->error);
    return !file_exists(manifest) || !find_compiler(cli) ||
           run_aptos(cli,
                     MG_LIST("compile", "--package-dir", folder, "--save-metadata",
                             "--included-artifacts", artifacts ? artifacts : "sparse"),
                     extra, left_out);
}

/* Every address has its value by now, and a dependency's own dev-addresses could contradict it. */
bool compile_for_publication(void *cli, const char *folder, const mg_named_address *addresses,
                             size_t count, mg_error *error) {
    invocation *self = cli;
    return compile_folder(self, folder, (named_addresses){addresses, count}, "--dev") ||
           error_copy(error, &self->error);
}

/* --- Packages --- */

const char *package_folder(invocation *cli) {
    const char *folder = option_text(cli, "--package-dir");
    if (!folder && !file_exists("Move.toml"))
        folder = find_upwards(cli, ".", "Move.toml");
    return folder ? folder : ".";
}

static bool readdress(invocation *cli, mg_package *package, named_addresses extra) {
    address_list list = {0};
    bool ok = read_addresses(cli, (named_addresses){0}, &list);
    for (size_t i = 0; ok && i < list.count; i++)
        if (!mg_package_address(package, list.items[i].name, &(mg_address){0}))
            print_note(cli, "Warning: the build has no address named '%s'", list.items[i].name);
    ok = ok && read_addresses(cli, extra, &list) &&
         mg_package_set_addresses(package, list.items, list.count, &cli->error);
    free(list.items);
    return ok;
}

bool note_stale_build(invocation *cli, const mg_package *package) {
    const mg_package_info *info = mg_package_describe(package);
    if (!info->stale_reason)
        return true;
    print_note(cli, "Warning: %s; run `aptos move %s`", info->stale_reason,
               info->is_test_build ? "test" : "compile");
    if (!cli->stale_build)
        cli->stale_build = arena_string(&cli->pool, info->stale_reason);
    return cli->stale_build || error_memory(&cli->error);
}

const char *stale_build(invocation *cli) {
    return cli->stale_build;
}

static mg_package *open_with(invocation *cli, const char *folder, named_addresses extra) {
    mg_package *package = mg_package_open(folder, &cli->error);
    if (package && readdress(cli, package, extra) && note_stale_build(cli, package))
        return package;
    mg_package_free(package);
    return NULL;
}

mg_package *open_built_package(invocation *cli, const char *folder) {
    return open_with(cli, folder, (named_addresses){0});
}

mg_package *compile_package_with(invocation *cli, const char *folder,
                                 const mg_named_address *addresses, size_t count) {
    named_addresses extra = {addresses, count};
    mg_package *package =
        compile_folder(cli, folder, extra, NULL) ? open_with(cli, folder, extra) : NULL;
    if (!package || !mg_package_describe(package)->is_test_build)
        return package;
    /* Its modules hold their tests and lack their metadata, so they cost and behave otherwise. */
    error_fill(&cli->error, MG_ERROR_ARGUMENT,
               "%s is a test build, compiled for tests, which cannot stand for the package's code: "
               "run `aptos move compile`",
               mg_package_describe(package)->build_folder);
    mg_package_free(package);
    return NULL;
}

mg_package *compile_package(invocation *cli, const char *folder, const mg_named_address *extra) {
    return compile_package_with(cli, folder, extra, extra != NULL);
}

bool note_unheeded_flags(invocation *cli, mg_transaction *transaction) {
    if (find_compiler(cli))
        return true;
    for (const option *each = flags; each->name; each++) {
        if (!is_flag_from(each, FIRST_SHAPING) || !option_given(cli, each->name))
            continue;
        const char *text = arena_format(
            &cli->pool, "%s had no effect: nothing was compiled, and the last build was used",
            each->name);
        if (!add_assumption(cli, transaction, text))
            return false;
        print_note(cli, "Warning: %s", text);
    }
    return true;
}
