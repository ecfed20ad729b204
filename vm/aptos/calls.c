/* The ways into Move code and its data that are not transactions: views, direct calls and reading
 * a resource. */
#include "vm/aptos/chain.h"

#include "base/digest.h"
#include "vm/aptos/publish/publish.h"
#include "vm/aptos/transaction/payload.h"
#include "vm/move/tag.h"

#include <stdlib.h>

/* There is no transaction to hash, so the call's name and arguments tell runs apart. */
static void hash_call(mg_chain *chain) {
    const mg_transaction *call = &chain->run.transaction;
    buffer *out = ap_fresh_scratch(chain);
    ap_write_transaction_name(out, call);
    for (size_t i = 0; i < call->argument_count; i++)
        bcs_write_bytes(out, call->arguments[i].value);
    digest_sha3_256(ap_copy_buffer(chain, out), chain->run.envelope.digest.hash);
}

static mv_function *start_call(mg_chain *chain, ap_stage_kind stage, uint64_t gas) {
    ap_run *run = &chain->run;
    if (run->transaction.kind != MG_PAYLOAD_ENTRY_FUNCTION)
        mv_refuse(chain->context.vm, MG_ERROR_ARGUMENT, "a %s must name a module's function",
                  run->kind);
    ap_adopt_payload(chain);
    hash_call(chain);
    ap_start_meter(chain, gas);
    ap_begin_stage(chain, stage);
    run->phase = "loading";
    run->is_loading = true;
    return ap_load_function(&chain->context, &run->transaction);
}

static void finish_call(mg_chain *chain, mv_function *function, const void *arguments) {
    mv_vm *vm = chain->context.vm;
    ap_run *run = &chain->run;
    run->is_loading = false;
    run->phase = "execution";
    const void *results = mv_run(vm, function, arguments);

    const mv_record *record = &function->results;
    mg_bytes *values = ap_take(chain, record->count, sizeof *values);
    for (uint32_t i = 0; i < record->count; i++) {
        const mv_type *type = record->members[i].type;
        const void *value = mv_member_at(record, results, i);
        if (mv_is_reference(type->kind)) {
            type = type->element;
            value = ((const mv_ref *)value)->target;
        }
        mv_need_layout(vm, type);
        if (!mv_serialize(vm, type, value, MV_SIGNER_BARE, &values[i]))
            mv_fail_with(vm, MG_STATUS_VALUE_SERIALIZATION_ERROR,
                         "result %u has no serialised form", i + 1);
        values[i] = ap_copy(chain, values[i]);
    }
    run->return_values = values;
    run->return_value_count = record->count;
    run->return_json = ap_record_json(chain, record, results);
}

static void view(mg_chain *chain) {
    mg_transaction *call = &chain->run.transaction;
    if (call->max_gas == 0)
        call->max_gas = AP_DEFAULT_MAX_GAS;
    mv_function *function = start_call(chain, AP_STAGE_VIEW, call->max_gas);
    finish_call(chain, function, ap_view_arguments(&chain->context, function, call));
    chain->changes.event_count = 0;
}

static void call_directly(mg_chain *chain) {
    mv_vm *vm = chain->context.vm;
    const mg_transaction *call = &chain->run.transaction;
    mv_function *function = start_call(chain, AP_STAGE_SYSTEM, AP_UNLIMITED_GAS);
    uint32_t count = function->parameters.count;
    if (function->info.is_native)
        mv_fail_with(vm, MG_STATUS_USER_DEFINED_NATIVE_NOT_ALLOWED, "%s is a native function",
                     call->function);
    if (call->argument_count != count)
        mv_fail_with(vm, MG_STATUS_NUMBER_OF_ARGUMENTS_MISMATCH,
                     "%s takes %u arguments, signers included, and was given %zu", call->function,
                     count, call->argument_count);
    void *arguments = mv_stage_memory(vm, function->parameters.size);
    for (uint32_t i = 0; i < count; i++) {
        bcs_reader in = bcs_open(call->arguments[i].value);
        ap_read_argument(vm, function, i, &in, arguments);
        if (!bcs_finish(&in, NULL))
            mv_fail_with(vm, MG_STATUS_FAILED_TO_DESERIALIZE_ARGUMENT,
                         "argument %u of %s is not a %s", i + 1, call->function,
                         mv_type_text(vm, function->parameters.members[i].type));
    }
    finish_call(chain, function, arguments);
    chain->run.phase = "publishing";
    ap_publish(&chain->context);
    ap_finish_stage(chain);
}

static mg_result *run_call(mg_chain *chain, const mg_transaction *call, const char *kind,
                           ap_step *step, bool keep, mg_error *error) {
    if (!ap_begin_run(chain, true, error))
        return NULL;
    chain->run.transaction = *call;
    chain->run.kind = kind;
    chain->run.options.keep = keep;
    ap_try(chain, step);
    mg_result *result = NULL;
    ap_end_run(chain, &result, error);
    return result;
}

mg_result *mg_chain_view(mg_chain *chain, const mg_transaction *call, mg_error *error) {
    return run_call(chain, call, "view", view, false, error);
}

mg_result *mg_chain_call(mg_chain *chain, const mg_transaction *call, const mg_run_options *options,
                         mg_error *error) {
    return run_call(chain, call, "call", call_directly, options && options->keep, error);
}

/* --- Resources --- */

typedef struct resource_job {
    const mg_address *account;
    const char *type;
    bool wants_json;
    mg_bytes value;
    const char *json;
} resource_job;

static void read_resource(mg_chain *chain, void *data) {
    mv_vm *vm = chain->context.vm;
    resource_job *job = data;
    mg_error error;
    buffer *tag = ap_fresh_scratch(chain);
    buffer_byte(tag, TAG_STRUCT);
    if (!tag_parse_struct(job->type, tag, &error))
        mv_refuse_error(vm, &error);
    bcs_reader in = bcs_open(ap_copy_buffer(chain, tag));
    const mv_type *type = mv_type_from_tag(vm, &in, false);

    bool first;
    mv_stored stored;
    const mv_cell *cell = mv_resource_cell(vm, job->account, type, &first, &stored);
    char text[MG_ADDRESS_TEXT_SIZE];
    if (!cell->exists)
        mv_refuse(vm, MG_ERROR_NOT_FOUND, "%s has no %s", mg_address_format(job->account, text),
                  job->type);
    job->value = ap_copy(chain, stored.data);
    if (job->wants_json)
        job->json = ap_value_json(chain, type, cell->value);
}

bool mg_chain_resource(mg_chain *chain, const mg_address *account, const char *type,
                       mg_bytes *value, mg_error *error) {
    resource_job job = {.account = account, .type = type};
    bool read = ap_run_job(chain, read_resource, &job, false, error);
    *value = job.value;
    return read;
}

char *mg_chain_resource_json(mg_chain *chain, const mg_address *account, const char *type,
                             mg_error *error) {
    resource_job job = {.account = account, .type = type, .wants_json = true};
    if (!ap_run_job(chain, read_resource, &job, false, error))
        return NULL;
    char *json = strdup(job.json);
    if (!json)
        (void)error_memory(error);
    return json;
}
