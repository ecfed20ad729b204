/* publish, and its forms for a package that lives in an object or in a resource account. */
#include "cli/package/compile.h"
#include "cli/package/send.h"
#include "cli/transact/config.h"

#include "base/bcs.h"
#include "base/hex.h"

#include <strings.h>

static const option_group package_options = {
    "Package",
    OPTIONS({"--included-artifacts", "none|sparse|all",
             "What goes on chain beside the bytecode, and is paid for (sparse)",
             .traits = OPTION_CHOICE},
            {"--override-size-check", NULL, "Do not warn of a package over 60,000 bytes"},
            {"--chunked-publish", NULL, "Send it in several transactions, as a large package needs",
             .conflicts = "--nonce"},
            {"--chunk-size", "N", "The bytes of it that each of them carries (55,000)",
             .traits = OPTION_NUMBER, .max = UINT32_MAX},
            {"--large-packages-module-address", "ACCOUNT",
             "Where the module that takes the chunks is; by default where the Aptos CLI looks"},
            {"--upgrade-policy", "POLICY", "set upgrade_policy in Move.toml",
             .traits = OPTION_REFUSED}),
};

#define PUBLISH_GROUPS                                                                             \
    GROUPS(&package_options, &compiler_options, TRANSACTION_GROUPS, &rerun_options)

/* The options of a publication, and what they point to. */
typedef struct request {
    mg_publication_options options;
    mg_address sender;
    mg_address address; /* of the object or the resource account; a first guess for a new object */
    mg_address large_packages;
    uint64_t sequence_number;
    buffer seed;
} request;

static mg_artifacts artifacts_of(const invocation *cli) {
    const char *name = option_text(cli, "--included-artifacts");
    return !name                       ? MG_ARTIFACTS_DEFAULT
           : strcmp(name, "none") == 0 ? MG_ARTIFACTS_NONE
           : strcmp(name, "all") == 0  ? MG_ARTIFACTS_ALL
                                       : MG_ARTIFACTS_SPARSE;
}

static bool read_options(invocation *cli, request *asked) {
    mg_publication_options *options = &asked->options;
    options->artifacts = artifacts_of(cli);
    options->address_name = option_text(cli, "--address-name");
    options->chunking = option_given(cli, "--chunked-publish") ? MG_CHUNKS_ALWAYS : MG_CHUNKS_NEVER;
    options->chunk_size = option_number(cli, "--chunk-size", MG_DEFAULT_CHUNK_SIZE);
    options->fund = PUBLISHER_FUNDS;
    options->compile = find_compiler(cli) ? compile_for_publication : NULL;
    options->user = cli;
    asked->sequence_number = option_number(cli, "--sequence-number", 0);
    if (option_given(cli, "--sequence-number"))
        options->sequence_number = &asked->sequence_number;
    if (options->chunk_size == 0)
        return usage_error(cli, "--chunk-size must be at least 1");
    const char *module = option_text(cli, "--large-packages-module-address");
    options->large_packages = module ? &asked->large_packages : NULL;
    return !module ||
           read_account(cli, "--large-packages-module-address", module, &asked->large_packages);
}

/* As the Aptos CLI's ResourceAccountSeed, whose default puts a length before the text. */
static bool read_seed(invocation *cli, buffer *seed) {
    const char *text = option_text(cli, "--seed");
    const char *encoding = option_text(cli, "--seed-encoding");
    if (!encoding || strcasecmp(encoding, "bcs") == 0)
        bcs_write_string(seed, text);
    else if (strcasecmp(encoding, "hex") == 0)
        return hex_read(text, seed, &cli->error) || error_context(&cli->error, "--seed");
    else if (strcasecmp(encoding, "utf8") == 0 || strcasecmp(encoding, "utf-8") == 0 ||
             strcasecmp(encoding, "utf_8") == 0)
        buffer_text(seed, text);
    else
        return usage_error(cli, "--seed-encoding takes bcs, hex or utf8");
    return buffer_check(seed, &cli->error);
}

/* The compiler needs a value for --address-name before there is a package to make a plan of. */
static bool find_address(invocation *cli, const workspace *work, request *asked) {
    mg_publication_options *options = &asked->options;
    options->sender = &asked->sender;
    if (!choose_sender(cli, work, NULL, &asked->sender))
        return false;
    if (options->target == MG_PUBLISH_OBJECT_UPGRADE) {
        options->object = &asked->address;
        return read_account(cli, "--object-address", option_text(cli, "--object-address"),
                            &asked->address);
    }
    if (options->target == MG_PUBLISH_TO_NEW_OBJECT)
        return (options->sequence_number ||
                mg_chain_sequence_number(work->chain, &asked->sender, &asked->sequence_number,
                                         &cli->error)) &&
               mg_code_object_address(&asked->sender, asked->sequence_number, &asked->address,
                                      &cli->error);
    if (!read_seed(cli, &asked->seed))
        return false;
    options->seed = buffer_bytes(&asked->seed);
    mg_resource_account_address(&asked->sender, options->seed, &asked->address);
    return true;
}

static mg_package *open_package(invocation *cli, const workspace *work, request *asked) {
    mg_publication_options *options = &asked->options;
    bool to_account = options->target == MG_PUBLISH_TO_ACCOUNT;
    if (!read_options(cli, asked) || (!to_account && !find_address(cli, work, asked)))
        return NULL;
    mg_named_address own = {options->address_name, asked->address};
    mg_package *package = compile_package(cli, package_folder(cli), own.name ? &own : NULL);
    if (!package || !to_account || mg_package_describe(package)->module_count == 0)
        return package;
    options->sender = &asked->sender;
    if (choose_sender(cli, work, &mg_package_describe(package)->modules->address, &asked->sender))
        return package;
    mg_package_free(package);
    return NULL;
}

static json_t *publish_package(invocation *cli, const workspace *work, mg_publish_target target) {
    request asked = {.options = MG_PUBLICATION_OPTIONS_INIT};
    asked.options.target = target;
    mg_package *package = open_package(cli, work, &asked);
    mg_publication *plan =
        package ? mg_publication_plan(package, work->chain, &asked.options, &cli->error) : NULL;
    json_t *result = plan ? send_publication(cli, work, plan) : NULL;
    if (result && target != MG_PUBLISH_TO_ACCOUNT) {
        bool is_object = target != MG_PUBLISH_TO_RESOURCE_ACCOUNT;
        result = json_with(result, is_object ? "deployed_object_address" : "resource_account",
                           json_address(mg_publication_address(plan)));
        if (!result)
            (void)error_memory(&cli->error);
    }
    mg_publication_free(plan);
    mg_package_free(package);
    buffer_free(&asked.seed);
    return result;
}

static json_t *publish_payload(invocation *cli, const workspace *work) {
    mg_transaction *transaction = read_call(cli);
    json_t *result = transaction ? send_package(cli, work, transaction) : NULL;
    mg_transaction_free(transaction);
    return result;
}

static bool publish_to(invocation *cli, mg_publish_target target) {
    workspace work = {0};
    json_t *result = NULL;
    if (workspace_open(cli, &work))
        result = option_given(cli, "--json-file") ? publish_payload(cli, &work)
                                                  : publish_package(cli, &work, target);
    workspace_close(&work);
    return result && print_result(cli, result);
}

static bool publish(invocation *cli) {
    return publish_to(cli, MG_PUBLISH_TO_ACCOUNT);
}

static bool deploy_object(invocation *cli) {
    return publish_to(cli, MG_PUBLISH_TO_NEW_OBJECT);
}

static bool upgrade_object(invocation *cli) {
    return publish_to(cli, MG_PUBLISH_OBJECT_UPGRADE);
}

static bool publish_resource_account(invocation *cli) {
    return publish_to(cli, MG_PUBLISH_TO_RESOURCE_ACCOUNT);
}

const command command_publish = {
    .name = "publish",
    .aliases = "deploy",
    .summary = "Publish or upgrade a package",
    .details = "The Aptos CLI compiles the package if it is installed. Otherwise the build folder "
               "is used, and --named-addresses changes the addresses in its bytecode. With no "
               "profile and no --sender-account, the package's own address sends it. Local "
               "dependencies that the chain lacks are published first, each from its own address.",
    .options = OPTIONS(PACKAGE_DIR_OPTION,
                       {"--json-file", "FILE", "What `aptos move build-publish-payload` wrote",
                        .conflicts = "--chunked-publish"}),
    .groups = PUBLISH_GROUPS,
    .examples =
        EXAMPLES("publish --package-dir shop --profile-gas",
                 "publish --session chain --package-dir shop --named-addresses shop=0xa11ce"),
    .run = publish,
};

const command command_deploy_object = {
    .name = "deploy-object",
    .aliases = "create-object-and-publish-package",
    .summary = "Publish a package in a new object",
    .details = "The result gives the object as deployed_object_address.",
    .options = OPTIONS(PACKAGE_DIR_OPTION,
                       {"--address-name", "NAME", "The named address that becomes the object's"}),
    .groups = PUBLISH_GROUPS,
    .examples = EXAMPLES("deploy-object --session chain --package-dir shop --address-name shop"),
    .run = deploy_object,
};

const command command_upgrade_object = {
    .name = "upgrade-object",
    .aliases = "upgrade-object-package",
    .summary = "Upgrade the package in an object",
    .options = OPTIONS(PACKAGE_DIR_OPTION,
                       {"--object-address", "ADDRESS", "The object", .traits = OPTION_REQUIRED},
                       {"--address-name", "NAME", "The named address that stands for the object"}),
    .groups = PUBLISH_GROUPS,
    .examples = EXAMPLES("upgrade-object --session chain --package-dir shop --address-name shop "
                         "--object-address 0x5e1f"),
    .run = upgrade_object,
};

const command command_publish_resource_account = {
    .name = "create-resource-account-and-publish-package",
    .summary = "Publish a package in a new resource account",
    .details = "The result gives the account as resource_account.",
    .options = OPTIONS(PACKAGE_DIR_OPTION,
                       {"--seed", "TEXT", "With the sender, it decides the account's address",
                        .traits = OPTION_REQUIRED},
                       {"--seed-encoding", "bcs|hex|utf8",
                        "How the seed becomes bytes; bcs adds its length (bcs)"},
                       {"--address-name", "NAME", "The named address that becomes the account's"}),
    .groups = PUBLISH_GROUPS,
    .examples = EXAMPLES("create-resource-account-and-publish-package --session chain "
                         "--package-dir shop --address-name shop --seed 1"),
    .run = publish_resource_account,
};
