#include "tests/support/machine.h"

#include "base/arena.h"
#include "base/hex.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MAX_PRICES = 512
};

typedef struct price_list {
    mg_gas_parameter prices[MAX_PRICES];
    size_t count;
    arena names;
} price_list;

static void add_price(price_list *list, const char *before, const char *name, const char *after,
                      uint64_t value) {
    if (name[0])
        list->prices[list->count++] =
            (mg_gas_parameter){arena_format(&list->names, "%s%s%s", before, name, after), value};
}

/* Opcodes that share a price get that of the one with the lowest encoding. */
static void list_prices(price_list *list) {
    static const mg_gas_parameter widths[] = {
        {"bool", 1},  {"u8", 1},    {"u16", 2},   {"u32", 4},      {"u64", 8},
        {"u128", 16}, {"u256", 32}, {"i8", 1},    {"i16", 2},      {"i32", 4},
        {"i64", 8},   {"i128", 16}, {"i256", 32}, {"address", 32},
    };
    static const char *const containers[] = {"struct", "vector", "closure", "reference"};
    for (unsigned opcode = MG_OPCODE_LIMIT; opcode-- > 0;) {
        const mg_opcode_info *info = mg_opcode_describe(opcode);
        if (info) {
            add_price(list, "instr.", info->base_price, "", MACHINE_BASE + opcode);
            add_price(list, "instr.", info->rate_price, "", opcode ? MACHINE_RATE : MACHINE_NODE);
        }
    }
    add_price(list, "instr.", "call", ".per_local", MACHINE_LOCAL);
    add_price(list, "instr.", "call_generic", ".per_local", MACHINE_LOCAL);
    add_price(list, "instr.", "call_generic", ".per_ty_arg", MACHINE_TYPE_ARGUMENT);
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        add_price(list, "misc.abs_val.", widths[i].name, "", MACHINE_SIZE);
        add_price(list, "misc.abs_val.per_", widths[i].name, "_packed", widths[i].value);
    }
    for (size_t i = 0; i < COUNT_OF(containers); i++)
        add_price(list, "misc.abs_val.", containers[i], "", MACHINE_SIZE);
}

mg_vm *machine_with(const mg_vm_options *options, const char *const *modules) {
    price_list list = {0};
    list_prices(&list);
    mg_vm_options priced = options ? *options : (mg_vm_options){0};
    priced.prices = list.prices;
    priced.price_count = list.count;
    mg_error error;
    mg_vm *vm = mg_vm_new(&priced, &error);
    arena_free(&list.names);
    assert_ok(vm, error);
    for (; *modules; modules++)
        if (!mg_vm_add_module(vm, assemble(*modules), &error))
            FAIL("%s, in:\n%s", error.message, *modules);
    return vm;
}

/* --- Watching a run --- */

typedef struct watcher {
    buffer steps;
    buffer calls;
    buffer tallies;
    uint64_t stepped; /* the sum of steps and natives, as they came */
    uint64_t tallied;
    uint64_t loaded;
    const mg_path **paths;
    size_t path_count;
    size_t path_capacity;
} watcher;

static void on_instruction(void *user, const mg_path *path, const mg_step *step) {
    watcher *seen = user;
    buffer_format(&seen->steps, "%d:%s=%" PRIu64 " ", (int16_t)step->offset,
                  mg_opcode_describe(step->opcode)->name, step->cost);
    buffer_format(&seen->calls, "%u ", path->id);
    seen->stepped += step->cost;
}

static void on_block(void *user, const mg_path *path, const mg_block *block) {
    for (uint32_t i = 0; i < block->step_count; i++)
        on_instruction(user, path, &block->steps[i]);
}

static void on_native(void *user, const mg_path *path, uint64_t input_size, uint64_t cost) {
    watcher *seen = user;
    buffer_format(&seen->steps, "%s(%" PRIu64 ")=%" PRIu64 " ", path->function->name, input_size,
                  cost);
    seen->stepped += cost;
}

static void on_call(void *user, const mg_path *path) {
    buffer_format(&((watcher *)user)->calls, "(%u ", path->id);
}

static void on_return(void *user, const mg_path *path) {
    buffer_format(&((watcher *)user)->calls, "%u) ", path->id);
}

static void on_load(void *user, mg_site site, const mg_slot *slot, bool exists, uint64_t size,
                    uint64_t cost) {
    watcher *seen = user;
    buffer_format(&seen->steps, "%u:load<%s,%d,%" PRIu64 ">=%" PRIu64 " ", site.offset, slot->name,
                  exists, size, cost);
    seen->loaded += cost;
}

static void on_path(void *user, const mg_path *path) {
    watcher *seen = user;
    require(path->id == seen->path_count);
    require(array_reserve((void *)&seen->paths, &seen->path_capacity, seen->path_count + 1,
                          sizeof(mg_path *)));
    seen->paths[seen->path_count++] = path;
}

static void write_tallies(watcher *seen, const mg_path *path) {
    mg_tally *tallies = calloc(path->function->instruction_count + 1, sizeof *tallies);
    require(tallies);
    buffer_format(&seen->tallies, "\n%s@%u x%" PRIu64 ":", path->function->full_name,
                  path->call_offset, mg_path_calls(path));
    seen->tallied += mg_path_native_cost(path);
    for (size_t i = 0, count = mg_path_tally(path, tallies); i < count; i++) {
        const mg_tally *tally = &tallies[i];
        buffer_format(&seen->tallies, " %u,%u,%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64,
                      tally->offset, tally->opcode, tally->count, tally->cost, tally->type_count,
                      tally->type_cost);
        seen->tallied += tally->cost + tally->type_cost;
    }
    free(tallies);
}

static void on_end(void *user, const mg_run_totals *totals) {
    watcher *seen = user;
    for (size_t i = 0; i < seen->path_count; i++)
        write_tallies(seen, seen->paths[i]);
    if (totals->stop.path)
        buffer_format(&seen->tallies, "\nstop %u@%u", totals->stop.path->id, totals->stop.offset);
}

static const char *kept(buffer *text) {
    const char *copy = test_copy(buffer_string(text), text->size);
    buffer_free(text);
    return copy;
}

static machine_run run_once(mg_vm *vm, mg_vm_request request, const mg_hooks *hooks) {
    static const char *const kinds[] = {"create", "modify", "delete"};
    request.hooks = hooks;
    request.hook_count = hooks != NULL;
    mg_error error;
    const mg_vm_outcome *outcome = mg_vm_call(vm, &request, &error);
    assert_ok(outcome, error);
    buffer results = {0};
    for (size_t i = 0; i < outcome->result_count; i++) {
        buffer_text(&results, i ? " " : "");
        hex_write(&results, outcome->results[i]);
    }
    buffer changes = {0};
    for (size_t i = 0; i < outcome->change_count; i++) {
        buffer_format(&changes, "%s %s=", kinds[outcome->changes[i].kind],
                      outcome->changes[i].type);
        hex_write(&changes, outcome->changes[i].data);
        buffer_text(&changes, ";");
    }
    return (machine_run){.status = outcome->status,
                         .results = kept(&results),
                         .changes = kept(&changes),
                         .function = test_format("%s", outcome->function),
                         .offset = outcome->offset,
                         .code = outcome->code,
                         .execution = outcome->execution,
                         .io = outcome->io,
                         .peak_memory = outcome->peak_memory};
}

static void assert_same_outcome(machine_run a, machine_run b) {
    assert_string_equal(a.status, b.status);
    assert_string_equal(a.results, b.results);
    assert_string_equal(a.changes, b.changes);
    assert_string_equal(a.function, b.function);
    assert_int_equal(a.offset, b.offset);
    assert_int_equal(a.code, b.code);
    assert_int_equal(a.execution, b.execution);
    assert_int_equal(a.io, b.io);
    assert_int_equal(a.peak_memory, b.peak_memory);
}

static void free_watcher(watcher *seen) {
    buffer_free(&seen->steps);
    buffer_free(&seen->calls);
    buffer_free(&seen->tallies);
    free((void *)seen->paths);
}

machine_run machine_call(mg_vm *vm, mg_vm_request request) {
    machine_run run = run_once(vm, request, NULL);
    watcher counted = {0};
    watcher blocked = {0};
    watcher stepped = {0};
    mg_hooks hooks = {.user = &counted, .path = on_path, .load = on_load, .end = on_end};
    assert_same_outcome(run, run_once(vm, request, &hooks));
    hooks.user = &stepped;
    hooks.instruction = on_instruction;
    hooks.native = on_native;
    hooks.call = on_call;
    hooks.ret = on_return;
    assert_same_outcome(run, run_once(vm, request, &hooks));
    hooks.user = &blocked;
    hooks.block = on_block;
    assert_same_outcome(run, run_once(vm, request, &hooks));

    assert_string_equal(buffer_string(&stepped.steps), buffer_string(&blocked.steps));
    assert_string_equal(buffer_string(&stepped.calls), buffer_string(&blocked.calls));
    assert_string_equal(buffer_string(&stepped.tallies), buffer_string(&blocked.tallies));
    assert_string_equal(buffer_string(&stepped.tallies), buffer_string(&counted.tallies));
    assert_int_equal(stepped.stepped, run.execution);
    assert_int_equal(counted.tallied, run.execution);
    assert_int_equal(counted.loaded, run.io);
    run.steps = request.gas_limit ? "" : kept(&stepped.steps);
    free_watcher(&counted);
    free_watcher(&blocked);
    free_watcher(&stepped);
    return run;
}

machine_run machine_call_named(mg_vm *vm, const char *name) {
    return machine_call(vm, (mg_vm_request){.function = test_format("0x42::m::%s", name)});
}

machine_run machine_main(const char *module) {
    mg_vm *vm = machine_new(module);
    machine_run run = machine_call_named(vm, "main");
    mg_vm_free(vm);
    return run;
}

uint64_t machine_u64(machine_run run) {
    assert_string_equal(run.status, "EXECUTED");
    assert_int_equal(strlen(run.results), 16);
    return __builtin_bswap64(strtoull(run.results, NULL, 16));
}
