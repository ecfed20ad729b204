/* The routes with which a test steers the chain: snapshots, the clock, labels and impersonation. */
#include "base/hex.h"
#include "base/json.h"
#include "serve/node/api/faucet.h"
#include "serve/node/api/routes.h"

enum {
    MAX_SNAPSHOTS = 1000000,
    MAX_IMPERSONATED = 10000,
};

/* The clock stops at the end of the year 9999, far from any overflow. */
#define LAST_SECOND ((uint64_t)253402300799)

/* Refuses a member that is not among `names`, since a slip would otherwise pass for a default. */
static bool check_members(api_call *call, const json_t *body, const char *const *names) {
    if (!json_is_object(body))
        return call_invalid(call, "the body must be a JSON object");
    const char *name;
    const json_t *value;
    json_object_foreach((json_t *)body, name, value) {
        const char *const *known = names;
        while (*known && strcmp(*known, name) != 0)
            known++;
        if (!*known)
            return call_invalid(call, "this route takes no member \"%.100s\"", name);
    }
    return true;
}

/* These two leave the result as it is if the body lacks the member. */
static bool read_number_member(api_call *call, const json_t *body, const char *name,
                               uint64_t *number) {
    const json_t *value = json_object_get(body, name);
    return !value || json_read_u64(value, number) ||
           call_invalid(call, "\"%s\" must be a whole number", name);
}

static bool read_flag_member(api_call *call, const json_t *body, const char *name, bool *flag) {
    const json_t *value = json_object_get(body, name);
    if (json_is_boolean(value))
        *flag = json_is_true(value);
    return !value || json_is_boolean(value) ||
           call_invalid(call, "\"%s\" must be true or false", name);
}

/* Every control answers with the state of all of them. */
static json_t *status_of(const api_call *call) {
    const controls *set = &call->node->controls;
    json_t *accounts = json_array();
    for (size_t i = 0; i < set->impersonated_count; i++)
        accounts = json_append(accounts, json_address(&set->impersonated[i]));
    json_t *out = json_with(json_object(), "ledger_version", json_amount(call->history->latest));
    out = json_with(out, "seconds", json_amount(ledger_now(call->ledger) / MICROSECONDS));
    out = json_with(out, "frozen", json_boolean(call->ledger->clock.is_frozen));
    out = json_with(out, "label", *set->label ? json_text(set->label) : json_null());
    return json_with(out, "impersonated", accounts);
}

static bool get_status(api_call *call) {
    return reply_json(call, status_of(call));
}

/* --- Snapshots --- */

static bool post_snapshot(api_call *call) {
    controls *set = &call->node->controls;
    if (set->snapshot_count == MAX_SNAPSHOTS)
        return call_invalid(call, "at most %d snapshots are kept: revert to one", MAX_SNAPSHOTS);
    if (!ARRAY_RESERVE(set->snapshots, set->snapshot_capacity, set->snapshot_count + 1))
        return call_out_of_memory(call);
    set->snapshots[set->snapshot_count++] =
        (snapshot){++set->last_snapshot_id, call->history->latest, call->ledger->clock};
    return reply_json(call, json_with(status_of(call), "id", json_amount(set->last_snapshot_id)));
}

static bool answer_revert(api_call *call, const json_t *body) {
    controls *set = &call->node->controls;
    uint64_t id = 0;
    if (!check_members(call, body, MG_LIST("id")) || !read_number_member(call, body, "id", &id))
        return false;
    size_t count = set->snapshot_count;
    while (count > 0 && set->snapshots[count - 1].id != id)
        count--;
    if (count == 0)
        return call_refuse(call, HTTP_NOT_FOUND, "invalid_input",
                           "there is no snapshot with the id %" PRIu64
                           ": a revert ends those that were taken after its own",
                           id);
    const snapshot *wanted = &set->snapshots[count - 1];
    if (!ledger_revert(call->ledger, wanted->version, &call->error))
        return call_fail(call);
    call->ledger->clock = wanted->clock;
    set->snapshot_count = count;
    mempool_expire(&call->node->waiting, UINT64_MAX);
    pthread_cond_broadcast(&call->node->progress);
    return get_status(call);
}

/* --- The clock --- */

static bool answer_time(api_call *call, const json_t *body) {
    ledger *chain = call->ledger;
    uint64_t now = ledger_now(chain);
    uint64_t seconds = now / MICROSECONDS;
    uint64_t advance = 0;
    bool is_frozen = chain->clock.is_frozen;
    if (!check_members(call, body, MG_LIST("set", "advance", "frozen")) ||
        !read_number_member(call, body, "set", &seconds) ||
        !read_number_member(call, body, "advance", &advance) ||
        !read_flag_member(call, body, "frozen", &is_frozen))
        return false;
    if (seconds < now / MICROSECONDS)
        return call_invalid(call,
                            "the clock shows %" PRIu64 " seconds, and goes back only by a revert",
                            now / MICROSECONDS);
    if (seconds > LAST_SECOND || advance > LAST_SECOND - seconds)
        return call_invalid(call, "the clock ends with the year 9999; \"set\" and \"advance\" are "
                                  "in seconds");
    uint64_t time =
        (seconds * MICROSECONDS > now ? seconds * MICROSECONDS : now) + advance * MICROSECONDS;
    if (!ledger_settle(chain, ledger_begin_block(chain, time, &call->error), &call->error))
        return call_fail(call);
    uint64_t wall = wall_time();
    chain->clock = (ledger_clock){is_frozen, time > wall ? time - wall : 0};
    return get_status(call);
}

/* --- Labels and impersonation --- */

static bool answer_label(api_call *call, const json_t *body) {
    controls *set = &call->node->controls;
    uint64_t count = 0;
    if (!check_members(call, body, MG_LIST("label", "count")) ||
        !read_number_member(call, body, "count", &count))
        return false;
    const char *label =
        json_is_null(json_object_get(body, "label")) ? "" : read_text_member(call, body, "label");
    if (!label)
        return false;
    if (strlen(label) > MAX_LABEL_SIZE)
        return call_invalid(call, "a label has at most %d bytes", MAX_LABEL_SIZE);
    if (count == 0 && json_object_get(body, "count"))
        return call_invalid(call, "\"count\" must be at least 1");
    snprintf(set->label, sizeof set->label, "%s", label);
    set->label_uses = count;
    return get_status(call);
}

static bool answer_impersonate(api_call *call, const json_t *body) {
    controls *set = &call->node->controls;
    bool is_enabled = true;
    mg_address account;
    const char *text = check_members(call, body, MG_LIST("address", "enabled"))
                           ? read_text_member(call, body, "address")
                           : NULL;
    if (!text || !read_address(call, "address", text, &account) ||
        !read_flag_member(call, body, "enabled", &is_enabled))
        return false;
    for (size_t i = 0; i < set->impersonated_count; i++)
        if (address_equal(&set->impersonated[i], &account))
            set->impersonated[i] = set->impersonated[--set->impersonated_count];
    if (!is_enabled)
        return get_status(call);
    if (set->impersonated_count == MAX_IMPERSONATED)
        return call_invalid(call, "at most %d accounts can be impersonated", MAX_IMPERSONATED);
    if (!ARRAY_RESERVE(set->impersonated, set->impersonated_capacity, set->impersonated_count + 1))
        return call_out_of_memory(call);
    set->impersonated[set->impersonated_count++] = account;
    return get_status(call);
}

static bool post_revert(api_call *call) {
    return with_json_body(call, answer_revert);
}

static bool post_time(api_call *call) {
    return with_json_body(call, answer_time);
}

static bool post_label(api_call *call) {
    return with_json_body(call, answer_label);
}

static bool post_impersonate(api_call *call) {
    return with_json_body(call, answer_impersonate);
}

const route control_routes[] = {
    {"GET", "/movegas/status", get_status},
    {"POST", "/movegas/snapshot", post_snapshot},
    {"POST", "/movegas/revert", post_revert},
    {"POST", "/movegas/time", post_time},
    {"POST", "/movegas/fund", post_fund},
    {"POST", "/movegas/label", post_label},
    {"POST", "/movegas/impersonate", post_impersonate},
    {0},
};
