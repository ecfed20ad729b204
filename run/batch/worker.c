/* From an entry to something that can run. */
#include "run/batch/worker.h"

#include "base/file.h"
#include "base/hex.h"
#include "base/json.h"

#include <inttypes.h>
#include <strings.h>

enum {
    MAX_ID_SIZE = 80, /* a version or a hash */
};

/* --- Chains --- */

/* Over the worker's fork, or with `recorded` over that case's state. */
static bool open_chains(worker *w, chain_pair *chains, mg_case *recorded, mg_error *error) {
    const mg_chain_options *what_if = &w->plan->options->what_if;
    const mg_chain_options plain = {.seed = what_if->seed};
    chains->plain = recorded ? mg_case_open_chain(recorded, &plain, error)
                             : mg_chain_open(w->fork, &plain, error);
    if (!chains->plain)
        return false;
    mg_chain_set_cancel(chains->plain, w->plan->cancel);
    if (!w->plan->is_comparison)
        return true;
    chains->what_if = recorded ? mg_case_open_chain(recorded, what_if, error)
                               : mg_chain_open(w->fork, what_if, error);
    if (chains->what_if)
        mg_chain_set_cancel(chains->what_if, w->plan->cancel);
    return chains->what_if != NULL;
}

static void close_chains(chain_pair *chains) {
    mg_chain_close(chains->plain);
    mg_chain_close(chains->what_if);
    *chains = (chain_pair){0};
}

bool worker_open(worker *w, const plan *shared, mg_error *error) {
    w->plan = shared;
    w->profiler = mg_profiler_new(NULL, error);
    if (w->profiler && shared->options->calibrate)
        w->timer = timer_new(&w->sum.stats, error);
    if (w->profiler && (w->timer || !shared->options->calibrate))
        w->fork = mg_state_fork(shared->state, error);
    return w->fork != NULL;
}

bool worker_open_chains(worker *w, mg_error *error) {
    if (w->for_objects.plain || open_chains(w, &w->for_objects, NULL, error))
        return true;
    close_chains(&w->for_objects);
    return false;
}

void worker_close(worker *w) {
    close_chains(&w->for_objects);
    close_chains(&w->for_versions);
    mg_state_close(w->fork);
    mg_profiler_free(w->profiler);
    timer_free(w->timer);
    sum_clear(&w->sum);
}

/* --- Kinds of entry. Each returns false, with the error, if the entry has no cost to count. --- */

/* Leaves the outcome TASK_FILTERED if the entry function is not wanted. */
static bool is_wanted(const worker *w, task *t, const char *function) {
    FILL_NAME(t->entry.function, function);
    bool keeps = filter_keeps(&w->plan->filter, t->entry.function);
    if (!keeps)
        t->outcome = TASK_FILTERED;
    return keeps;
}

static bool describe(const worker *w, task *t, const mg_transaction *transaction, bool *wanted,
                     mg_error *error) {
    char *name = mg_transaction_name(transaction, error);
    if (!name)
        return false;
    mg_address_format(&transaction->sender, t->entry.sender);
    *wanted = is_wanted(w, t, name);
    mg_free(name);
    return true;
}

/* Moving the chains keeps the code that they have verified. */
static bool move_chains(worker *w, chain_pair *chains, mg_case *recorded, mg_error *error) {
    mg_state *state = mg_case_describe(recorded)->state;
    bool ok = chains->plain
                  ? mg_chain_set_state(chains->plain, state, error) &&
                        (!chains->what_if || mg_chain_set_state(chains->what_if, state, error))
                  : open_chains(w, chains, recorded, error);
    if (!ok)
        close_chains(chains);
    return ok;
}

/* Frees the case. */
static bool run_case(worker *w, task *t, mg_case *recorded, chain_pair *chains, mg_error *error) {
    if (!recorded)
        return false;
    const mg_case_info *info = mg_case_describe(recorded);
    t->entry.version = info->version;
    bool wanted = false;
    bool ok = describe(w, t, info->transaction, &wanted, error) &&
              (!wanted || (move_chains(w, chains, recorded, error) &&
                           measure(w, t, &(subject){info->transaction, recorded, chains}, error)));
    if (chains != &w->for_versions)
        close_chains(chains);
    mg_case_free(recorded);
    return ok;
}

static bool run_version(worker *w, task *t, mg_error *error) {
    mg_case *found = NULL;
    t->entry.version = t->item.version;
    return mg_ledger_fetch(w->plan->options->ledger, t->item.version, &found, error) &&
           (!found || run_case(w, t, found, &w->for_versions, error));
}

static bool run_id(worker *w, task *t, const char *id, mg_error *error) {
    mg_ledger *ledger = w->plan->options->ledger;
    if (!t->is_counted)
        return true;
    if (!ledger)
        return error_set(error, MG_ERROR_ARGUMENT,
                         "a version or a hash needs a fullnode or a session to look it up in");
    return run_case(w, t, mg_ledger_find(ledger, id, error), &w->for_versions, error);
}

static bool run_log(worker *w, task *t, mg_error *error) {
    mg_gaslog *log = mg_gaslog_read(t->item.input, error);
    if (!log)
        return false;
    bool ok = check_is_one_transaction(log, error) &&
              (!w->plan->is_comparison ||
               error_set(error, MG_ERROR_ARGUMENT,
                         "a log cannot be run again on other code or prices: give a saved case"));
    if (ok && is_wanted(w, t, log->function))
        return count_log(w, t, log, NULL, error);
    mg_gaslog_free(log);
    return ok;
}

static void apply_defaults(const plan *shared, mg_transaction *transaction) {
    const mg_batch_options *options = shared->options;
    if (address_equal(&transaction->sender, &(mg_address){{0}}))
        transaction->sender = shared->sender;
    if (transaction->max_gas == 0)
        transaction->max_gas = options->max_gas;
    if (!transaction->has_gas_unit_price && options->has_gas_unit_price) {
        transaction->has_gas_unit_price = true;
        transaction->gas_unit_price = options->gas_unit_price;
    }
}

/* `input` is a transaction in any form. */
static bool run_new(worker *w, task *t, mg_bytes input, mg_error *error) {
    mg_transaction *transaction =
        mg_transaction_parse(input, MG_NOTATION_LOOSE, w->plan->names, error);
    if (!transaction)
        return false;
    apply_defaults(w->plan, transaction);
    subject what = {transaction, NULL, &w->for_objects};
    bool wanted = false;
    bool ok = describe(w, t, transaction, &wanted, error);
    if (ok && wanted && t->is_counted)
        ok = measure(w, t, &what, error);
    else if (ok && w->plan->options->sequential)
        ok = run_as_setup(w, t, &what, error);
    mg_transaction_free(transaction);
    return ok;
}

static bool read_label(task *t, const json_t *root, mg_error *error) {
    const json_t *label = json_object_get(root, "label");
    if (json_is_string(label))
        buffer_text(&t->label, json_string_value(label));
    else if (json_is_integer(label))
        buffer_format(&t->label, "%" JSON_INTEGER_FORMAT, json_integer_value(label));
    else if (label && !json_is_null(label))
        return error_set(error, MG_ERROR_FORMAT, "\"label\" must be a string");
    return true;
}

static bool run_text(worker *w, task *t, mg_error *error) {
    return run_new(w, t, buffer_bytes(&t->item.text), error);
}

static bool run_bcs_file(worker *w, task *t, mg_error *error) {
    buffer content = {0};
    bool ok = file_read(t->item.input, MG_BATCH_MAX_ENTRY_SIZE, &content, error) &&
              run_new(w, t, buffer_bytes(&content), error);
    buffer_free(&content);
    return ok;
}

/* How many hex digits the text is, after any "0x"; 0 if it has anything else. */
static size_t count_hex_digits(const char *text) {
    text += strncmp(text, "0x", 2) == 0 ? 2 : 0;
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    return text[digits] ? 0 : digits;
}

static bool is_bcs(const char *text) {
    return count_hex_digits(text) > 2 * (size_t)MG_HASH_SIZE;
}

static bool is_bare_id(const char *text) {
    size_t digits = count_hex_digits(text);
    return digits == 2 * (size_t)MG_HASH_SIZE ||
           (digits > 0 && (text[1] == 'x' || strspn(text, "0123456789") == digits));
}

/* The value that names a committed transaction, or NULL if the entry describes a new one. */
static const json_t *id_in(const json_t *root) {
    if (json_is_string(root))
        return is_bcs(json_string_value(root)) ? NULL : root;
    if (!json_is_object(root))
        return json_is_integer(root) ? root : NULL;
    const char *const members[] = {"version", "hash"};
    for (size_t i = 0; i < COUNT_OF(members) && !json_object_get(root, "function_id"); i++) {
        const json_t *id = json_object_get(root, members[i]);
        if (json_is_string(id) || json_is_integer(id))
            return id;
    }
    return NULL;
}

static bool has_hash(const mg_case *recorded, const json_t *hash) {
    char digits[2 * MG_HASH_SIZE + 1];
    const char *text = json_string_value(hash);
    hex_format((mg_bytes){mg_case_describe(recorded)->hash, MG_HASH_SIZE}, digits);
    return !text || strcasecmp(text + (strncmp(text, "0x", 2) == 0 ? 2 : 0), digits) == 0;
}

/* A committed transaction as the REST API shows it is replayed if it is in this ledger. Otherwise
 * it runs as a new one, on the batch's state. */
static bool run_committed(worker *w, task *t, const json_t *root, const char *id, mg_error *error) {
    mg_ledger *ledger = w->plan->options->ledger;
    mg_case *found = ledger ? mg_ledger_find(ledger, id, error) : NULL;
    if (ledger && !found && is_accident(error))
        return false;
    bool is_ours = found && has_hash(found, json_object_get(root, "hash"));
    if (is_ours && t->is_counted)
        return run_case(w, t, found, &w->for_versions, error);
    mg_case_free(found);
    return is_ours || run_text(w, t, error);
}

static bool run_parsed(worker *w, task *t, const json_t *root, mg_error *error) {
    const json_t *id = id_in(root);
    if (!id)
        return run_text(w, t, error);
    char digits[MAX_ID_SIZE];
    snprintf(digits, sizeof digits, "%" JSON_INTEGER_FORMAT, json_integer_value(id));
    const char *text = json_is_string(id) ? json_string_value(id) : digits;
    return json_object_get(root, "payload") ? run_committed(w, t, root, text, error)
                                            : run_id(w, t, text, error);
}

/* Whether the entry is an object that needs no more reading than a transaction gets. */
static bool is_plain_object(const char *text) {
    return text[0] == '{' && !strchr(text, '\\') && !strstr(text, "\"label\"") &&
           !strstr(text, "\"version\"") && !strstr(text, "\"hash\"");
}

static bool run_json(worker *w, task *t, mg_error *error) {
    const char *text = buffer_string(&t->item.text);
    if (!buffer_check(&t->item.text, error))
        return false;
    bool is_whole = strlen(text) == t->item.text.size;
    if (is_whole && is_bcs(text))
        return run_text(w, t, error);
    if (is_whole && is_bare_id(text))
        return run_id(w, t, text, error);
    /* Most entries are parsed once. One that is refused is parsed again, for the fault's place. */
    bool is_plain = is_plain_object(text);
    if (is_plain && run_text(w, t, error))
        return true;
    if (is_plain && (error->code != MG_ERROR_FORMAT || t->entry.function[0]))
        return false;
    json_t *root = json_parse_excerpt(buffer_bytes(&t->item.text), error);
    bool ok = root && !is_plain && read_label(t, root, error);
    FILL(t->entry.label, buffer_string(&t->label));
    ok = ok && run_parsed(w, t, root, error);
    json_decref(root);
    return ok;
}

static bool run_item(worker *w, task *t, mg_error *error) {
    if (t->item.kind == ITEM_JSON)
        return run_json(w, t, error);
    if (!t->is_counted && t->item.kind != ITEM_BCS_FILE)
        return true;
    if (t->item.kind == ITEM_VERSION)
        return run_version(w, t, error);
    if (t->item.kind == ITEM_UNREADABLE)
        return error_set(error, MG_ERROR_FORMAT, "%s", buffer_string(&t->item.text));
    const char *slash = strrchr(t->item.input, '/');
    buffer_text(&t->label, slash ? slash + 1 : t->item.input);
    FILL(t->entry.label, buffer_string(&t->label));
    if (t->item.kind == ITEM_BCS_FILE)
        return run_bcs_file(w, t, error);
    if (t->item.kind == ITEM_LOG_FILE)
        return run_log(w, t, error);
    /* A saved case brings options of its own, so it cannot share chains. */
    return run_case(w, t, mg_case_open(t->item.input, error), &(chain_pair){0}, error);
}

/* --- The outcome --- */

/* Counting these as the entry's fault would leave holes that no resumed run fills. */
static bool stops_the_batch(const task *t, const mg_error *cause) {
    bool is_file = t->item.kind == ITEM_CASE_FILE || t->item.kind == ITEM_LOG_FILE ||
                   t->item.kind == ITEM_BCS_FILE;
    return cause->code == MG_ERROR_MEMORY || t->outcome == TASK_RAN ||
           (cause->code == MG_ERROR_IO && (!is_file || t->mismatch.size > 0));
}

bool worker_run(worker *w, task *t, mg_error *error) {
    task_begin(t);
    if (w->plan->options->inputs && !worker_open_chains(w, error))
        return false;
    bool ok = run_item(w, t, error);
    if (!ok && mg_error_cause(error) == MG_CAUSE_CANCELLED) {
        /* In a sequential batch the next entry would lack this one's changes. */
        mg_cancel_request(w->plan->cancel);
        task_begin(t);
        t->outcome = TASK_CANCELLED;
        return true;
    }
    if (!ok && stops_the_batch(t, error))
        return error_context(error, "entry %" PRIu64, t->entry.number);
    if (!ok) {
        buffer_text(&t->error, error->message);
        t->outcome = TASK_ERROR;
    }
    if (!t->is_counted)
        t->outcome = TASK_PASSED_OVER;
    if (t->outcome >= TASK_ERROR && w->plan->options->rows_path)
        row_format(w->plan->rows, t);
    /* The row has the chain's own words, and the amount in a column of its own. */
    size_t size = strlen(t->entry.note);
    if (t->max_gas_needed)
        snprintf(t->entry.note + size, sizeof t->entry.note - size,
                 ". It succeeds with a maximum gas of %" PRIu64, t->max_gas_needed);
    return task_check(t, error);
}
