/* A module is read, printed and verified. Then each of its functions runs on the bare VM: plainly,
 * under the profiler, and step by step, with the same outcome each time. */
#include "tests/fuzz/target.h"

#include "tests/support/machine.h"
#include "tests/support/packages.h"
#include "vm/move/bare/bare.h"

#include <glob.h>
#include <inttypes.h>
#include <movegas/bytecode.h>
#include <movegas/profiler.h>

enum {
    GAS_LIMIT = 300000,
    MEMORY_LIMIT = 100000,
    MODULES_PER_VM = 1000,
};

static mg_vm *vm;

static void forget_modules(mv_vm *core, void *user) {
    (void)user;
    for (const bare_module *added = vm->modules; added; added = added->next)
        mv_module_changed(core, added->module->id.address, added->module->id.name);
}

/* Making a VM takes longer than most inputs do, so one is emptied and used again. */
static void empty_vm(void) {
    static unsigned uses;
    if (uses++ % MODULES_PER_VM == 0) {
        mg_vm_free(vm);
        vm = machine_new(NULL);
    }
    mv_begin_run(vm->core, NULL, 0);
    require(mv_protect(vm->core, forget_modules, NULL));
    for (; vm->modules; vm->modules = vm->modules->next)
        mv_module_free(vm->modules->module);
}

/* Returns the gas that it took. */
static uint64_t describe_run(mg_vm_request request, const mg_hooks *hooks, buffer *out) {
    request.hooks = hooks;
    request.hook_count = hooks != NULL;
    const mg_vm_outcome *outcome;
    if (!JUDGED(outcome = mg_vm_call(vm, &request, &fuzz_error)))
        return 0;
    buffer_format(out, "%s %" PRIu64 " at %s %u, gas %" PRIu64 ", memory %" PRIu64 ":",
                  outcome->status, outcome->code, outcome->function, outcome->offset,
                  outcome->execution, outcome->peak_memory);
    for (size_t i = 0; i < outcome->result_count; i++)
        buffer_add(out, outcome->results[i].data, outcome->results[i].size);
    for (size_t i = 0; i < outcome->change_count; i++)
        buffer_add(out, outcome->changes[i].data.data, outcome->changes[i].data.size);
    return outcome->execution;
}

static void expect_run(mg_vm_request request, const mg_hooks *hooks, buffer *expected) {
    buffer seen = {0};
    describe_run(request, hooks, &seen);
    if (bytes_compare(buffer_bytes(&seen), buffer_bytes(expected)) != 0)
        FAIL("%s: %s\nwith hooks: %s", request.function, buffer_string(expected),
             buffer_string(&seen));
    buffer_free(&seen);
}

static void expect_profile(mg_vm_request request, bool trace, buffer *expected) {
    mg_profiler *profiler = mg_profiler_new(&(mg_profiler_options){.trace = trace}, &fuzz_error);
    assert_ok(profiler, fuzz_error);
    expect_run(request, mg_profiler_hooks(profiler), expected);
    mg_gaslog *log;
    if (JUDGED(log = mg_profiler_take(profiler, &fuzz_error)) && trace && expected->size) {
        mg_trace *rows = mg_trace_open(log, &fuzz_error);
        assert_ok(rows, fuzz_error);
        mg_trace_close(rows);
    }
    mg_gaslog_free(log);
    mg_profiler_free(profiler);
}

static void add_step(void *sum, const mg_path *path, const mg_step *step) {
    (void)path;
    *(uint64_t *)sum += step->cost;
}

static uint64_t run_every_way(mg_vm_request request, bool trace) {
    buffer plain = {0};
    uint64_t gas = describe_run(request, NULL, &plain);
    uint64_t stepped = 0;
    expect_profile(request, trace, &plain);
    expect_run(request, &(mg_hooks){.user = &stepped, .instruction = add_step}, &plain);
    if (plain.size)
        assert_int_equal(stepped, gas);
    buffer_free(&plain);
    return gas;
}

static void run_function(const char *function, const char *const *types, const mg_bytes *arguments,
                         size_t count) {
    mg_vm_request request = {.function = function,
                             .type_arguments = types,
                             .arguments = arguments,
                             .argument_count = count,
                             .gas_limit = GAS_LIMIT,
                             .memory_limit = MEMORY_LIMIT};
    while (types[request.type_argument_count])
        request.type_argument_count++;
    request.gas_limit = run_every_way(request, false) * 2 / 3;
    if (request.gas_limit)
        run_every_way(request, true);
}

/* Reports print code that was never verified, since a log may hold any. */
static void print_code(const mg_bytecode *code) {
    size_t count = mg_bytecode_function_count(code);
    for (size_t i = 0; i < count; i++) {
        mg_free(mg_bytecode_function_text(code, i, NULL));
        size_t size = mg_bytecode_function_at(code, i)->instruction_count;
        for (size_t offset = 0; offset < size; offset += 1 + size / 8)
            mg_free(mg_bytecode_instruction_text(code, i, offset, NULL));
    }
    for (size_t i = 0; i < mg_bytecode_constant_count(code); i++)
        mg_free(mg_bytecode_constant_type(code, i, NULL));
}

/* The input may hold several modules, each starting with the file's mark. */
static mg_bytes take_file(mg_bytes *rest) {
    static const char mark[] = "\xA1\x1C\xEB\x0B";
    size_t size = 1;
    while (size < rest->size &&
           (rest->data[size] != (uint8_t)mark[0] || rest->size - size < strlen(mark) ||
            memcmp(rest->data + size, mark, strlen(mark)) != 0))
        size++;
    mg_bytes file = {rest->data, size};
    *rest = (mg_bytes){rest->data + size, rest->size - size};
    return file;
}

void fuzz_module(mg_bytes input) {
    mg_bytecode *code = mg_bytecode_open_script(input, NULL);
    if (code && JUDGED(mg_bytecode_verify(code, &fuzz_error)))
        print_code(code);
    mg_bytecode_close(code);

    empty_vm();
    while (input.size) {
        mg_bytes file = take_file(&input);
        if (!JUDGED(code = mg_bytecode_open_module(file, &fuzz_error)))
            continue;
        if (!JUDGED(mg_vm_add_module(vm, file, &fuzz_error)))
            print_code(code);
        mg_bytecode_close(code);
    }
    for (const bare_module *added = vm->modules; added; added = added->next)
        fuzz_each_call(added->module, run_function);
}

/* scripts/fuzz adds every module that the VM's tests assemble. */
void seed_module(seed_sink *keep) {
    glob_t files;
    require(glob(test_example("*/build/*/bytecode_*/*.mv"), 0, NULL, &files) == 0);
    for (size_t i = 0; i < files.gl_pathc; i++)
        keep(test_read(files.gl_pathv[i]));
    globfree(&files);
    keep(test_read(test_source_path("tests/bench/workloads/workloads.mv")));
    keep(fuzz_values_module());
}
