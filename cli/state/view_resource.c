/* The commands that print what a local chain holds. */
#include "cli/state/workspace.h"

#include "base/json.h"
#include "cli/transact/config.h"

#include <movegas/inspect.h>
#include <movegas/slots.h>

#define VERSION_OPTION                                                                             \
    {                                                                                              \
        "--ledger-version", "N", "As of this version; by default the latest",                      \
            .traits = OPTION_NUMBER                                                                \
    }

/* Parses and frees JSON text from the library, which may be NULL. */
static json_t *take_json(invocation *cli, char *text) {
    json_t *value = text ? json_parse(text_bytes(text), &cli->error) : NULL;
    mg_free(text);
    return value;
}

/* A value that the session's fullnode could not give is not found either, but has a cause. */
static bool means_absent(const mg_error *error) {
    mg_cause cause = mg_error_cause(error);
    return cause == MG_CAUSE_NO_MODULE ||
           (cause == MG_CAUSE_NONE && error->code == MG_ERROR_NOT_FOUND);
}

/* As in the Aptos CLI, a resource of a type that does not exist is absent too. */
static json_t *read_resource(invocation *cli, mg_chain *chain, const mg_address *account,
                             const char *type) {
    mg_inspector *inspector = mg_chain_inspector(chain, &cli->error);
    char *text = inspector && mg_inspect_type(inspector, type, &cli->error)
                     ? mg_chain_resource_json(chain, account, type, &cli->error)
                     : NULL;
    mg_inspector_close(inspector);
    if (text || !means_absent(&cli->error))
        return take_json(cli, text);
    print_note(cli, "Absent: %s", cli->error.message);
    return json_null();
}

static bool view_resource(invocation *cli) {
    workspace work = {0};
    mg_address account;
    const char *type = read_type(cli, "--resource", option_text(cli, "--resource"));
    json_t *value = NULL;
    if (type && read_account(cli, "--account", option_text(cli, "--account"), &account) &&
        workspace_open(cli, &work))
        value = read_resource(cli, work.chain, &account, type);
    workspace_close(&work);
    return value && print_result(cli, value);
}

typedef struct group_view {
    invocation *cli;
    mg_inspector *inspector;
    json_t *members;
} group_view;

static bool add_member(void *user, const char *name, mg_bytes bytes, mg_error *error) {
    group_view *view = user;
    const mg_type *type = mg_inspect_type(view->inspector, name, error);
    json_t *value =
        take_json(view->cli, type ? mg_inspect_value(view->inspector, type, bytes, error) : NULL);
    return value &&
           ((view->members = json_with(view->members, name, value)) || error_memory(error));
}

static bool read_owner(invocation *cli, mg_address *owner) {
    const char *object = option_text(cli, "--derived-object-address");
    mg_address derive_from;
    if (!read_account(cli, "--account", option_text(cli, "--account"), owner) ||
        (object && !read_account(cli, "--derived-object-address", object, &derive_from)))
        return false;
    if (object)
        *owner = mg_derived_object_address(owner, &derive_from);
    return true;
}

static bool view_group(invocation *cli) {
    workspace work = {0};
    mg_address owner;
    const char *type = read_type(cli, "--resource-group", option_text(cli, "--resource-group"));
    group_view view = {.cli = cli, .members = json_object()};
    bool ok = type && read_owner(cli, &owner) && workspace_open_state(cli, &work) &&
              (view.inspector = mg_inspector_open(work.state, &cli->error)) != NULL &&
              mg_state_each_member(work.state, &owner, type, add_member, &view, &cli->error);
    mg_inspector_close(view.inspector);
    workspace_close(&work);
    if (ok && json_object_size(view.members) > 0)
        return print_result(cli, view.members);
    json_decref(view.members);
    return ok && print_result(cli, json_null());
}

const command command_session_view_resource = {
    .name = "session view-resource",
    .aliases = "sim view-resource",
    .summary = "Print a resource of a local chain, or null if it is absent",
    .options =
        OPTIONS(SESSION_OPTION, ACCOUNT_OPTION,
                {"--resource", "TYPE", "Its type", .traits = OPTION_REQUIRED}, VERSION_OPTION),
    .groups = GROUPS(&address_name_options, &node_options),
    .examples = EXAMPLES(
        "session view-resource --session chain --account 0x1 --resource 0x1::chain_id::ChainId"),
    .run = view_resource,
};

const command command_session_view_resource_group = {
    .name = "session view-resource-group",
    .aliases = "sim view-resource-group",
    .summary = "Print the members of a resource group, or null if it is absent",
    .options = OPTIONS(SESSION_OPTION, ACCOUNT_OPTION,
                       {"--resource-group", "TYPE", "Its type", .traits = OPTION_REQUIRED},
                       {"--derived-object-address", "ADDRESS",
                        "Look at the object that is derived from the account and this address; 0xa "
                        "gives the account's store of APT"},
                       VERSION_OPTION),
    .groups = GROUPS(&address_name_options, &node_options),
    .examples = EXAMPLES("session view-resource-group --session chain --account 0xa "
                         "--resource-group 0x1::object::ObjectGroup"),
    .run = view_group,
};
