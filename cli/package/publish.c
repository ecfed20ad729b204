/* publish, and its two forms for a package that lives in an object. */
#include "cli/transact/transact.h"

#include "base/hex.h"
#include "cli/package/compile.h"
#include "cli/transact/config.h"

#include <inttypes.h>

enum {
    APTOS_CLI_SIZE_LIMIT = 60000,
    PUBLISHER_APT = 1000,
    OCTAS_PER_APT = 100000000,
};

static const option_group package_options = {
    "Package",
    OPTIONS(
        {"--included-artifacts", "none|sparse|all",
         "What goes on chain beside the bytecode, and is paid for (sparse)",
         .traits = OPTION_CHOICE},
        {"--override-size-check", NULL, "Do not warn of a package over 60,000 bytes"},
        {"--chunked-publish", NULL,
         "it takes several transactions; run each of them with `run --json-file`",
         .traits = OPTION_REFUSED},
        {"--upgrade-policy", "POLICY", "set upgrade_policy in Move.toml", .traits = OPTION_REFUSED},
        {"--chunk-size", "N", .traits = OPTION_IGNORED},
        {"--large-packages-module-address", "ACCOUNT", .traits = OPTION_IGNORED}),
};

#define PUBLISH_GROUPS                                                                             \
    GROUPS(&package_options, &compiler_options, TRANSACTION_GROUPS, &rerun_options)

typedef struct publication {
    mg_publish_target target;
    workspace work;
    mg_package *package;
    mg_transaction *transaction;
    mg_address sender;
    mg_named_address object; /* its name is NULL without --address-name */
} publication;

static mg_artifacts artifacts_of(const invocation *cli) {
    const char *name = option_text(cli, "--included-artifacts");
    return !name                       ? MG_ARTIFACTS_DEFAULT
           : strcmp(name, "none") == 0 ? MG_ARTIFACTS_NONE
           : strcmp(name, "all") == 0  ? MG_ARTIFACTS_ALL
                                       : MG_ARTIFACTS_SPARSE;
}

static bool find_object(invocation *cli, publication *job) {
    if (!choose_sender(cli, &job->work, NULL, &job->sender))
        return false;
    if (job->target == MG_PUBLISH_OBJECT_UPGRADE)
        return read_account(cli, "--object-address", option_text(cli, "--object-address"),
                            &job->object.address);
    uint64_t next;
    return mg_chain_sequence_number(job->work.chain, &job->sender, &next, &cli->error) &&
           mg_code_object_address(&job->sender, option_number(cli, "--sequence-number", next),
                                  &job->object.address, &cli->error);
}

static bool make_from_package(invocation *cli, publication *job) {
    bool to_account = job->target == MG_PUBLISH_TO_ACCOUNT;
    job->object.name = option_text(cli, "--address-name");
    if (!to_account && !find_object(cli, job))
        return false;
    job->package =
        compile_package(cli, package_folder(cli), job->object.name ? &job->object : NULL);
    if (!job->package)
        return false;
    if (!to_account && !job->object.name &&
        !mg_package_move_to(job->package, &job->object.address, &cli->error))
        return false;
    mg_publish_options options = {.artifacts = artifacts_of(cli), .target = job->target};
    job->transaction = mg_package_publish(job->package, &options, &cli->error);
    if (!job->transaction ||
        (to_account && !choose_sender(cli, &job->work, &job->transaction->sender, &job->sender)))
        return false;
    job->transaction->sender = job->sender;
    return note_unheeded_flags(cli, job->transaction);
}

static bool make_transaction(invocation *cli, publication *job) {
    if (!option_given(cli, "--json-file"))
        return make_from_package(cli, job);
    job->transaction = read_call(cli);
    return job->transaction != NULL;
}

/* The chain has the last word on size: the Aptos CLI's own limit only warns here. */
static void report_size(invocation *cli, const mg_transaction *transaction) {
    uint64_t size = 0;
    for (size_t i = 0; i < transaction->argument_count; i++)
        size += transaction->arguments[i].value.size;
    print_note(cli, "Package size: %" PRIu64 " bytes", size);
    if (size > APTOS_CLI_SIZE_LIMIT && !option_given(cli, "--override-size-check"))
        print_note(cli, "Warning: over %d bytes, the Aptos CLI needs --override-size-check",
                   APTOS_CLI_SIZE_LIMIT);
}

/* Nobody holds a package's own address on the built-in chain, so it is given the means to pay. */
static bool default_funds(invocation *cli, const publication *job, uint64_t *octas) {
    *octas = 0;
    if (job->work.kind != STATE_BUILTIN || option_given(cli, "--sender-account") ||
        job->transaction->has_fee_payer)
        return true;
    uint64_t balance;
    if (!mg_chain_balance(job->work.chain, &job->transaction->sender, &balance, &cli->error))
        return false;
    *octas = balance ? 0 : (uint64_t)PUBLISHER_APT * OCTAS_PER_APT;
    return true;
}

static bool send_package(invocation *cli, const publication *job) {
    uint64_t fund;
    if (!apply_transaction_options(cli, &job->work, job->transaction) ||
        !default_funds(cli, job, &fund))
        return false;
    report_size(cli, job->transaction);
    json_t *result = transact(cli, &job->work, job->transaction, fund);
    if (!result)
        return false;
    char object[MG_ADDRESS_TEXT_SIZE];
    if (job->target != MG_PUBLISH_TO_ACCOUNT)
        result = json_with(result, "deployed_object_address",
                           json_string(mg_address_format(&job->object.address, object)));
    return print_result(cli, result);
}

static bool publish_to(invocation *cli, mg_publish_target target) {
    publication job = {.target = target};
    bool ok =
        workspace_open(cli, &job.work) && make_transaction(cli, &job) && send_package(cli, &job);
    mg_transaction_free(job.transaction);
    mg_package_free(job.package);
    workspace_close(&job.work);
    return ok;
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

const command command_publish = {
    .name = "publish",
    .aliases = "deploy",
    .summary = "Publish or upgrade a package",
    .details = "The Aptos CLI compiles the package if it is installed. Otherwise the build folder "
               "is used, and --named-addresses changes the addresses in its bytecode. With no "
               "profile and no --sender-account, the package's own address sends it.",
    .options = OPTIONS(PACKAGE_DIR_OPTION,
                       {"--json-file", "FILE", "What `aptos move build-publish-payload` wrote"}),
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
