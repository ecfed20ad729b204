#include "tests/support/feed.h"

#include "base/hex.h"
#include "profiler/record/recorder.h"

#include <movegas/bytecode.h>

#include <stdlib.h>

enum {
    MOST_MODULES = 16,
    SCALING_FACTOR = 1000000,
};

typedef struct fed_path {
    mg_path path; /* first, so that the counters find the rest */
    struct fed_path *first_child;
    struct fed_path *next_sibling;
    uint64_t calls;
    uint64_t native_cost;
    mg_tally tallies[]; /* entry first, then by offset */
} fed_path;

struct feed {
    mg_profiler *profiler;
    const mg_hooks *hooks;
    feed_options options;
    mg_run_totals totals;
    arena pool;
    dictionary definitions;
    mg_bytes modules[MOST_MODULES];
    size_t module_count;
    fed_path *roots;
    fed_path *current;
    uint32_t offset;
    uint32_t path_count;
};

static size_t read_tally(const mg_path *path, mg_tally *tallies) {
    size_t count = 0;
    for (size_t i = 0; i <= path->function->instruction_count; i++) {
        const mg_tally *tally = &((const fed_path *)path)->tallies[i];
        if (tally->count || tally->type_count)
            tallies[count++] = *tally;
    }
    return count;
}

static uint64_t read_calls(const mg_path *path) {
    return ((const fed_path *)path)->calls;
}

static uint64_t read_native_cost(const mg_path *path) {
    return ((const fed_path *)path)->native_cost;
}

static mg_address address_of(const char *text) {
    mg_address address;
    mg_error error;
    assert_ok(mg_address_parse(test_copy(text, strcspn(text, ":")), &address, &error), error);
    return address;
}

const char *feed_name(const char *text) {
    buffer out = {0};
    while (*text) {
        size_t digits = strncmp(text, "0x", 2) ? 0 : strspn(text + 2, "0123456789abcdef");
        if (digits == 0) {
            buffer_byte(&out, (uint8_t)*text++);
            continue;
        }
        mg_address address = address_of(test_copy(text, digits + 2));
        address_write(&out, &address);
        text += digits + 2;
    }
    const char *name = test_format("%s", buffer_string(&out));
    buffer_free(&out);
    return name;
}

feed *feed_begin(const feed_options *options) {
    feed *run = calloc(1, sizeof *run);
    require(run);
    if (options)
        run->options = *options;
    if (!run->options.price)
        run->options.price = 100;
    if (!run->options.instruction_count)
        run->options.instruction_count = 64;
    mg_error error;
    run->profiler = mg_profiler_new(&(mg_profiler_options){.trace = run->options.trace}, &error);
    assert_ok(run->profiler, error);
    run->profiler->counters = (path_counters){read_tally, read_calls, read_native_cost, NULL};
    run->hooks = mg_profiler_hooks(run->profiler);
    run->totals =
        (mg_run_totals){.success = true, .vm_status = "Executed successfully", .stop_phase = ""};
    const char *function = run->options.function ? run->options.function : "0xcafe::shop::buy";
    mg_run_info info = {.hash = {0xab, 0xcd},
                        .sender = address_of("0xa11ce"),
                        .kind = "entry_function",
                        .function = feed_name(function),
                        .state = "a test",
                        .chain_id = 4,
                        .max_gas = 2000000,
                        .gas_unit_price = run->options.price,
                        .gas_version = 43,
                        .gas_scaling_factor = SCALING_FACTOR,
                        .schedule = run->options.schedule,
                        .schedule_size = run->options.schedule_size};
    run->hooks->begin(run->hooks->user, &info);
    return run;
}

mg_run_totals *feed_totals(feed *run) {
    return &run->totals;
}

mg_profiler *feed_profiler(feed *run) {
    return run->profiler;
}

mg_gaslog *feed_try_end(feed *run, mg_error *error) {
    mg_run_totals *totals = &run->totals;
    uint64_t price = run->options.price;
    uint64_t storage = (totals->storage_fee * SCALING_FACTOR + price - 1) / price;
    totals->gas_used =
        (totals->execution + totals->io + storage + SCALING_FACTOR - 1) / SCALING_FACTOR;
    run->hooks->end(run->hooks->user, totals);
    mg_gaslog *log = mg_profiler_take(run->profiler, error);
    mg_profiler_free(run->profiler);
    dictionary_free(&run->definitions);
    arena_free(&run->pool);
    free(run);
    return log;
}

mg_gaslog *feed_end(feed *run) {
    mg_error error;
    mg_gaslog *log = feed_try_end(run, &error);
    assert_ok(log, error);
    return log;
}

void feed_module(feed *run, mg_bytes bytecode) {
    require(run->module_count < MOST_MODULES);
    run->modules[run->module_count++] = bytecode;
}

static void use_bytecode(const feed *run, mg_function *function) {
    for (size_t i = 0; i < run->module_count; i++) {
        mg_bytecode *code = mg_bytecode_open_module(run->modules[i], NULL);
        require(code);
        size_t index;
        if (strcmp(mg_bytecode_name(code), function->module) == 0 &&
            mg_bytecode_find_function(code, function->name, &index)) {
            function->bytecode = run->modules[i];
            function->definition = (uint32_t)index;
            function->instruction_count =
                (uint32_t)mg_bytecode_function_at(code, index)->instruction_count;
        }
        mg_bytecode_close(code);
    }
}

static const mg_function *make_function(feed *run, const char *name, bool is_native) {
    mg_function *function = arena_new(&run->pool, mg_function, 1);
    const char *module = strstr(name, "::");
    require(function && module);
    const char *own = strstr(module + 2, "::");
    require(own);
    const char *arguments = own + strcspn(own, "<");
    mg_bytes plain = {(const uint8_t *)name, (size_t)(arguments - name)};
    *function = (mg_function){.full_name = name,
                              .address = address_of(name),
                              .module = test_copy(module + 2, (size_t)(own - module - 2)),
                              .name = test_copy(own + 2, (size_t)(arguments - own - 2)),
                              .type_arguments = arguments,
                              .definition = dictionary_add(&run->definitions, plain),
                              .instruction_count = is_native ? 0 : run->options.instruction_count,
                              .is_native = is_native};
    use_bytecode(run, function);
    return function;
}

static void enter(feed *run, const char *name, bool is_native) {
    name = feed_name(name);
    uint32_t offset = run->current ? run->offset : 0;
    fed_path **link = run->current ? &run->current->first_child : &run->roots;
    while (*link && ((*link)->path.call_offset != offset ||
                     strcmp((*link)->path.function->full_name, name) != 0))
        link = &(*link)->next_sibling;
    if (!*link) {
        const mg_function *function = make_function(run, name, is_native);
        size_t tallies = (function->instruction_count + 1) * sizeof(mg_tally);
        *link = arena_array(&run->pool, 1, sizeof(fed_path) + tallies);
        require(*link);
        (*link)->path = (mg_path){run->path_count++, offset, (mg_path *)run->current, function};
        run->hooks->path(run->hooks->user, &(*link)->path);
    }
    run->current = *link;
    run->current->calls++;
    run->offset = 0;
    if (run->hooks->call)
        run->hooks->call(run->hooks->user, &run->current->path);
}

void feed_call(feed *run, const char *name) {
    enter(run, name, false);
}

void feed_return(feed *run) {
    run->offset = run->current->path.call_offset;
    run->current = (fed_path *)run->current->path.parent;
}

void feed_native(feed *run, const char *name, uint64_t cost) {
    enter(run, name, true);
    run->current->native_cost += cost;
    run->totals.execution += cost;
    if (run->hooks->native)
        run->hooks->native(run->hooks->user, &run->current->path, 0, cost);
}

static void count_step(feed *run, const mg_step *step) {
    bool is_entry = step->offset == MG_OFFSET_ENTRY;
    require(is_entry || step->offset < run->current->path.function->instruction_count);
    mg_tally *tally = &run->current->tallies[is_entry ? 0 : step->offset + 1];
    tally->offset = step->offset;
    if (step->opcode == MG_OP_CREATE_TY) {
        tally->type_count++;
        tally->type_cost += step->cost;
    } else {
        tally->opcode = step->opcode;
        tally->count++;
        tally->cost += step->cost;
    }
    run->offset = step->offset;
    run->totals.execution += step->cost;
}

void feed_step(feed *run, uint16_t offset, uint8_t opcode, uint64_t cost) {
    mg_step step = {offset, opcode, cost};
    count_step(run, &step);
    if (run->hooks->instruction)
        run->hooks->instruction(run->hooks->user, &run->current->path, &step);
}

void feed_block(feed *run, const mg_block *block) {
    for (size_t i = 0; i < block->step_count; i++)
        count_step(run, &block->steps[i]);
    if (run->hooks->block)
        run->hooks->block(run->hooks->user, &run->current->path, block);
}

mg_site feed_site(const feed *run) {
    return (mg_site){(const mg_path *)run->current, run->offset};
}

void feed_intrinsic(feed *run, const char *name, uint64_t cost) {
    run->totals.execution += cost;
    run->hooks->intrinsic(run->hooks->user, name, cost);
}

void feed_dependency(feed *run, const char *address, const char *module, uint64_t size,
                     uint64_t cost) {
    mg_address account = address_of(address);
    run->totals.execution += cost;
    run->hooks->dependency(run->hooks->user, feed_site(run), &account, module, size, cost);
}

static void bill(feed *run, uint64_t cost, mg_storage_fee fee) {
    run->totals.io += cost;
    run->totals.storage_fee += fee.fee;
    run->totals.storage_refund += fee.refund;
    run->hooks->storage_fee(run->hooks->user, &fee);
}

void feed_transaction(feed *run, uint64_t size, uint64_t cost, uint64_t fee) {
    run->hooks->transaction_io(run->hooks->user, size, cost);
    bill(run, cost, (mg_storage_fee){.kind = MG_FEE_TRANSACTION, .fee = fee});
}

void feed_event(feed *run, const char *type, uint64_t size, uint64_t cost, uint64_t fee) {
    mg_emitted_event event = {feed_name(type), size, feed_site(run)};
    run->hooks->event(run->hooks->user, &event, cost);
    bill(run, cost, (mg_storage_fee){.kind = MG_FEE_EVENT, .event = &event, .fee = fee});
}

mg_slot feed_resource(const char *address, const char *type) {
    return (mg_slot){MG_SLOT_RESOURCE, address_of(address), feed_name(type), {0}, "", ""};
}

mg_slot feed_table_item(const char *handle, const char *owner, const char *type, uint64_t key) {
    uint8_t bytes[sizeof key];
    for (size_t i = 0; i < sizeof key; i++)
        bytes[i] = (uint8_t)(key >> (8 * i));
    mg_bytes item_key = {(const uint8_t *)test_copy(bytes, sizeof bytes), sizeof bytes};
    return (mg_slot){MG_SLOT_TABLE_ITEM, address_of(handle), feed_name(type), item_key, "u64",
                     feed_name(owner)};
}

void feed_load(feed *run, mg_slot slot, uint64_t size, uint64_t cost) {
    run->totals.io += cost;
    run->hooks->load(run->hooks->user, feed_site(run), &slot, size != 0, size, cost);
}

void feed_write(feed *run, feed_change change) {
    mg_write_kind kind = change.new_size ? MG_WRITE_MODIFY : MG_WRITE_DELETE;
    mg_slot_write write = {change.slot,     change.old_size ? kind : MG_WRITE_CREATE,
                           change.key_size, change.old_size,
                           change.new_size, change.changed_bytes,
                           feed_site(run)};
    run->hooks->write(run->hooks->user, &write, change.cost);
    bill(run, change.cost,
         (mg_storage_fee){MG_FEE_WRITE, &write, NULL, change.fee, change.waived, change.refund});
}

void feed_source(mg_gaslog *log, const char *name, uint32_t first_line, const char *source,
                 const uint32_t *lines, size_t count) {
    arena *pool = &store_of(log)->pool;
    for (size_t i = 0; i < log->function_count; i++) {
        mg_log_function *function = (mg_log_function *)&log->functions[i];
        size_t size = strlen(function->name);
        if (size < strlen(name) || strcmp(function->name + size - strlen(name), name) != 0)
            continue;
        uint32_t *table = arena_new(pool, uint32_t, function->instruction_count);
        require(table && count);
        for (size_t j = 0; j < function->instruction_count; j++)
            table[j] = first_line + lines[j < count ? j : count - 1];
        function->first_line = first_line;
        function->source = arena_string(pool, source);
        function->lines = table;
        function->line_count = function->instruction_count;
        mg_log_module *module = (mg_log_module *)&log->modules[function->module];
        module->file = arena_format(pool, "%s.move", strrchr(module->name, ':') + 1);
        return;
    }
    FAIL("no function %s ran", name);
}

mg_bytes feed_encoded(const mg_gaslog *log) {
    uint8_t *data;
    size_t size;
    mg_error error;
    assert_ok(mg_gaslog_encode(log, &data, &size, &error), error);
    mg_bytes copy = {(const uint8_t *)test_copy(data, size), size};
    mg_free(data);
    return copy;
}
