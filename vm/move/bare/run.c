/* One call on a bare VM. */
#include "base/number.h"
#include "vm/move/bare/bare.h"

#include "vm/move/tag.h"

typedef struct bare_run {
    mg_vm *vm;
    const mg_vm_request *request;
    buffer tag;
    mv_function *function;
    void *arguments;
} bare_run;

static const char *stage_text(mv_vm *core, mg_bytes text) {
    return memcpy(mv_stage_memory(core, text.size + 1), text.data, text.size);
}

static void find_function(mv_vm *core, bare_run *run) {
    const mg_vm_request *request = run->request;
    mg_error error;
    const mv_type **types = mv_stage_memory(core, request->type_argument_count * sizeof(mv_type *));
    for (size_t i = 0; i < request->type_argument_count; i++) {
        if (!tag_parse(request->type_arguments[i], &run->tag, &error))
            mv_refuse_error(core, &error);
        bcs_reader in = bcs_open(buffer_bytes(&run->tag));
        types[i] = mv_type_from_tag(core, &in, false);
        buffer_clear(&run->tag);
    }
    /* A function is named as a struct is. */
    if (!tag_parse_struct(request->function ? request->function : "", &run->tag, &error))
        mv_refuse(core, error.code, "the function's name: %s", error.message);
    tag_struct name = tag_split_struct(buffer_bytes(&run->tag));
    if (name.argument_count)
        mv_refuse(core, MG_ERROR_ARGUMENT, "give type arguments apart from the function's name");
    mv_binary *binary = mv_binary_named(core, &name.address, stage_text(core, name.module));
    run->function = mv_function_named(core, binary, stage_text(core, name.name), types,
                                      request->type_argument_count);
    mv_function_info(core, run->function);
}

static bool decode(mv_vm *core, const mv_type *type, mg_bytes bytes, void *value) {
    if (mv_is_reference(type->kind)) {
        void *target = mv_stage_memory(core, type->element->size);
        *(mv_ref *)value = mv_plain_ref(core, target);
        return decode(core, type->element, bytes, target);
    }
    if (type->kind == MV_SIGNER)
        return decode(core, mv_primitive(core, MV_ADDRESS), bytes, &((mv_signer *)value)->address);
    return mv_deserialize(core, type, bytes, MV_SIGNER_BARE, value);
}

static void prepare(mv_vm *core, void *user) {
    bare_run *run = user;
    find_function(core, run);
    const mv_record *parameters = &run->function->parameters;
    if (run->request->argument_count != parameters->count)
        mv_refuse(core, MG_ERROR_ARGUMENT, "%s takes %u arguments, not %zu",
                  run->function->info.full_name, parameters->count, run->request->argument_count);
    run->arguments = mv_stage_memory(core, parameters->size);
    for (uint32_t i = 0; i < parameters->count; i++)
        if (!decode(core, parameters->members[i].type, run->request->arguments[i],
                    mv_member_at(parameters, run->arguments, i)))
            mv_refuse(core, MG_ERROR_ARGUMENT, "argument %u of %s is not a %s", i + 1,
                      run->function->info.full_name,
                      mv_type_text(core, parameters->members[i].type));
}

static void collect_changes(mv_vm *core, mg_vm_outcome *outcome) {
    size_t count = 0;
    for (const mv_cell *cell = core->cells; cell; cell = cell->next)
        count++;
    mg_vm_change *changes = mv_stage_memory(core, count * sizeof *changes);
    count = 0;
    for (const mv_cell *cell = core->cells; cell; cell = cell->next) {
        mg_vm_change change = {.address = cell->address, .type = mv_type_text(core, cell->type)};
        mg_site site;
        if (!mv_cell_change(cell, &change.kind, &site))
            continue;
        if (cell->exists)
            change.data = bare_encode(core, cell->type, cell->value);
        changes[count++] = change;
    }
    outcome->changes = changes;
    outcome->change_count = count;
}

static void execute(mv_vm *core, void *user) {
    const bare_run *run = user;
    const mv_record *results = &run->function->results;
    const void *values = mv_run(core, run->function, run->arguments);
    mg_bytes *encoded = mv_stage_memory(core, results->count * sizeof *encoded);
    for (uint32_t i = 0; i < results->count; i++)
        encoded[i] = bare_encode(core, results->members[i].type, mv_member_at(results, values, i));
    mg_vm_outcome *outcome = &run->vm->outcome;
    collect_changes(core, outcome);
    outcome->results = encoded;
    outcome->result_count = results->count;
}

static void name_failed_function(mv_vm *core, void *user) {
    mg_vm_outcome *outcome = user;
    if (core->failure.function)
        outcome->function =
            mv_function_info(core, (mv_function *)core->failure.function)->full_name;
}

static void begin(const bare_run *run) {
    const mg_vm *vm = run->vm;
    const mg_vm_request *request = run->request;
    mv_meter *meter = mv_meter_of(vm->core);
    if (request->gas_limit)
        meter->balance = request->gas_limit;
    if (request->memory_limit && request->memory_limit < INT64_MAX)
        meter->max_memory = (int64_t)request->memory_limit;
    mg_run_info info = {.kind = "call",
                        .function = run->function->info.full_name,
                        .state = "a bare VM",
                        .max_gas = divide_up(request->gas_limit, vm->options.gas_scaling_factor),
                        .gas_scaling_factor = vm->options.gas_scaling_factor,
                        .schedule = vm->options.prices,
                        .schedule_size = vm->options.price_count};
    MV_NOTIFY(vm->core, begin, &info);
}

static void end(mg_vm *vm, bool success) {
    mv_vm *core = vm->core;
    const mv_meter *meter = mv_meter_of(core);
    mg_vm_outcome *outcome = &vm->outcome;
    outcome->success = success;
    outcome->status = success ? "EXECUTED" : mv_status_text(&core->failure);
    outcome->execution = meter->execution;
    outcome->io = meter->io;
    outcome->peak_memory = (uint64_t)meter->peak_memory;
    mg_run_totals totals = {
        .success = success,
        .discarded = !success && core->failure.kind == MV_REFUSED,
        .vm_status = outcome->status,
        .stop = success ? (mg_site){0} : core->failure.site,
        .stop_phase = success ? "" : "execution",
        .gas_used = divide_up(meter->execution + meter->io, vm->options.gas_scaling_factor),
        .execution = meter->execution,
        .io = meter->io,
        .peak_memory = outcome->peak_memory,
        .status = success ? MG_STATUS_EXECUTED : core->failure.status,
        .abort_code = !success && core->failure.kind == MV_ABORTED ? core->failure.code : 0};
    MV_NOTIFY(core, end, &totals);
}

const mg_vm_outcome *mg_vm_call(mg_vm *vm, const mg_vm_request *request, mg_error *error) {
    for (size_t i = 0; i < request->hook_count; i++)
        if (!mv_check_hooks(&request->hooks[i], error))
            return NULL;
    mv_vm *core = vm->core;
    bare_run run = {.vm = vm, .request = request};
    vm->outcome = (mg_vm_outcome){.function = ""};
    mv_begin_run(core, request->hooks, request->hook_count);
    bool prepared = mv_protect(core, prepare, &run);
    buffer_free(&run.tag);
    if (prepared) {
        begin(&run);
        bool success = mv_protect(core, execute, &run);
        end(vm, success);
        if (success)
            return &vm->outcome;
        vm->outcome.code = core->failure.code;
        vm->outcome.offset = core->failure.offset;
        if (core->failure.kind != MV_REFUSED &&
            mv_protect(core, name_failed_function, &vm->outcome))
            return &vm->outcome;
    }
    const mg_error *cause = &core->failure.error;
    error_fill(error, cause->code ? cause->code : MG_ERROR_ARGUMENT, "%s",
               cause->message[0] ? cause->message : mv_status_text(&core->failure));
    return NULL;
}
