#include "cli/transact/transact.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/hex.h"
#include "cli/package/compile.h"
#include "cli/transact/config.h"

#include <movegas/bytecode.h>

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

enum {
    MAX_SCRIPT_FILE_SIZE = 4 << 20
};

static const char framework_repository[] = "https://github.com/aptos-labs/aptos-framework.git";

/* The script of that package which was compiled from `source`, or failing that from `path`. */
static const mg_package_unit *find_script(const mg_package *package, const char *path,
                                          mg_bytes source) {
    const mg_package_info *info = mg_package_describe(package);
    const mg_package_unit *by_path = NULL;
    char wanted[PATH_MAX];
    char other[PATH_MAX];
    for (const mg_package_unit *each = info->scripts; each < info->scripts + info->script_count;
         each++) {
        if (bytes_equal(each->source, source))
            return each;
        if (realpath(path, wanted) && realpath(each->source_path, other) && !strcmp(wanted, other))
            by_path = each;
    }
    return by_path;
}

static bool take_from_package(invocation *cli, const char *folder, const char *path,
                              mg_bytes source, buffer *bytecode) {
    mg_package *package = compile_package(cli, folder, NULL);
    if (!package)
        return false;
    const mg_package_unit *script = find_script(package, path, source);
    if (script)
        buffer_add(bytecode, script->bytecode.data, script->bytecode.size);
    mg_package_free(package);
    return buffer_check(bytecode, &cli->error);
}

/* A manifest whose one dependency is the framework. JSON's strings are TOML's too. */
static bool write_manifest(invocation *cli, const char *path) {
    const char *local = option_text(cli, "--framework-local-dir");
    const char *revision = option_text(cli, "--framework-git-rev");
    char absolute[PATH_MAX];
    if (local && !realpath(local, absolute))
        return error_system(&cli->error, errno, "--framework-local-dir %s", local);
    json_t *value = json_text(local ? absolute : revision ? revision : "mainnet");
    char *quoted = json_dumps(value, JSON_ENCODE_ANY);
    json_decref(value);
    if (!quoted)
        return error_memory(&cli->error);
    buffer text = {0};
    buffer_text(&text, "[package]\nname = \"RunScript\"\nversion = \"1.0.0\"\n\n"
                       "[dependencies.AptosFramework]\n");
    if (local)
        buffer_format(&text, "local = %s\n", quoted);
    else
        buffer_format(&text, "git = \"%s\"\nsubdir = \"aptos-framework\"\nrev = %s\n",
                      framework_repository, quoted);
    free(quoted);
    bool ok =
        buffer_check(&text, &cli->error) && file_write(path, buffer_bytes(&text), &cli->error);
    buffer_free(&text);
    return ok;
}

/* Wraps the source in a package of its own. That lies in the cache, named by its content, so runs
 * at the same time cannot take each other's scripts. */
static bool compile_alone(invocation *cli, mg_bytes source, buffer *bytecode) {
    uint8_t digest[DIGEST_SIZE];
    char name[2 * DIGEST_SIZE + 1];
    digest_sha3_256(source, digest);
    hex_format((mg_bytes){digest, sizeof digest / 2}, name);
    char *cache = path_of_cache(&cli->error);
    if (!cache)
        return false;
    const char *folder = arena_format(&cli->pool, "%s/scripts/%s", cache, name);
    free(cache);
    if (!folder)
        return error_memory(&cli->error);
    const char *manifest = arena_format(&cli->pool, "%s/Move.toml", folder);
    const char *copy = arena_format(&cli->pool, "%s/sources/script.move", folder);
    const char *output = arena_format(&cli->pool, "%s/script.mv", folder);
    if (!manifest || !copy || !output)
        return error_memory(&cli->error);
    return folder_make_for(copy, &cli->error) && file_write(copy, source, &cli->error) &&
           write_manifest(cli, manifest) &&
           run_compiler(cli,
                        MG_LIST("compile-script", "--package-dir", folder, "--output-file", output),
                        NULL) &&
           file_read(output, MAX_SCRIPT_FILE_SIZE, bytecode, &cli->error);
}

static bool compile_source(invocation *cli, const char *path, mg_bytes source, buffer *bytecode) {
    const char *package = find_upwards(cli, path, "Move.toml");
    if (package && !take_from_package(cli, package, path, source, bytecode))
        return false;
    if (bytecode->size > 0)
        return true;
    if (find_compiler(cli))
        return compile_alone(cli, source, bytecode);
    return error_set(
        &cli->error, MG_ERROR_NOT_FOUND,
        "--script-path needs the Aptos CLI, or a built package that holds %s: run "
        "`aptos move compile-script`, and give its script.mv to --compiled-script-path",
        path);
}

/* Source, or a module, is an easy thing to give in a script's place. */
static bool check_script(invocation *cli, const char *path, mg_bytes bytecode) {
    mg_bytecode *script = mg_bytecode_open_script(bytecode, &cli->error);
    mg_bytecode *module = script ? NULL : mg_bytecode_open_module(bytecode, NULL);
    const char *ending = strrchr(path, '.');
    bool ok = script != NULL;
    if (module)
        error_fill(&cli->error, MG_ERROR_FORMAT,
                   "%s is a module, not a script: publish its package, and call it with `run`",
                   path);
    else if (!ok && ending && strcmp(ending, ".move") == 0)
        error_fill(&cli->error, MG_ERROR_FORMAT, "%s is source: give it to --script-path", path);
    else if (!ok)
        error_fill_context(&cli->error, "%s is not a compiled Move script", path);
    mg_bytecode_close(script);
    mg_bytecode_close(module);
    return ok;
}

static bool read_bytecode(invocation *cli, buffer *bytecode) {
    const char *compiled = option_text(cli, "--compiled-script-path");
    if (compiled)
        return file_read(compiled, MAX_SCRIPT_FILE_SIZE, bytecode, &cli->error) &&
               (bytecode->size > 0 ||
                error_set(&cli->error, MG_ERROR_FORMAT, "%s is empty", compiled)) &&
               check_script(cli, compiled, buffer_bytes(bytecode));
    const char *path = option_text(cli, "--script-path");
    buffer source = {0};
    bool ok = file_read(path, MAX_SCRIPT_FILE_SIZE, &source, &cli->error) &&
              compile_source(cli, path, buffer_bytes(&source), bytecode);
    buffer_free(&source);
    return ok;
}

static mg_transaction *make_transaction(invocation *cli, mg_bytes bytecode) {
    const char **types = option_list(cli, "--type-args", NULL);
    const char **arguments = option_list(cli, "--args", NULL);
    if (!types || !arguments || !config_of(cli))
        return NULL;
    mg_address_names names = config_names(cli);
    const char *path = option_text(cli, "--json-file");
    if (!path)
        return config_check_names(
            cli, mg_transaction_script(bytecode, types, arguments, &names, &cli->error));
    buffer json = {0};
    mg_transaction *transaction = NULL;
    if (file_read(path, MAX_SCRIPT_FILE_SIZE, &json, &cli->error) &&
        !(transaction =
              mg_transaction_from_json(buffer_bytes(&json), bytecode, &names, &cli->error)))
        error_fill_context(&cli->error, "%s", path);
    buffer_free(&json);
    return config_check_names(cli, transaction);
}

static bool run(invocation *cli) {
    buffer bytecode = {0};
    mg_transaction *transaction =
        read_bytecode(cli, &bytecode) ? make_transaction(cli, buffer_bytes(&bytecode)) : NULL;
    buffer_free(&bytecode);
    if (transaction && option_given(cli, "--script-path") &&
        !note_unheeded_flags(cli, transaction)) {
        mg_transaction_free(transaction);
        return false;
    }
    return transact_and_print(cli, transaction);
}

const command command_run_script = {
    .name = "run-script",
    .summary = "Run a script",
    .details = "A script given as source is compiled by the Aptos CLI if that is installed, and "
               "is otherwise taken from the build folder of the package that it lies in.",
    .one_of = "--compiled-script-path --script-path",
    .options = OPTIONS(
        {"--compiled-script-path", "FILE", "The script's bytecode", .conflicts = "--script-path"},
        {"--script-path", "FILE", "The script's source"},
        {"--framework-git-rev", "REVISION",
         "The framework for a script outside a package (mainnet)",
         .conflicts = "--framework-local-dir"},
        {"--framework-local-dir", "DIR", "The same, from a folder"}),
    .groups = GROUPS(&argument_options, TRANSACTION_GROUPS, &rerun_options, &compiler_options),
    .examples = EXAMPLES(
        "run-script --compiled-script-path script.mv --args address:0xb0b u64:5 --profile-gas"),
    .run = run,
};
