/* The interpreter by itself: against its peers, and under the profiler. */
#include "tests/bench/measure.h"
#include "tests/bench/peers.h"
#include "tests/support/machine.h"

#include <movegas/profiler.h>
#include <stdio.h>

static const struct workload {
    const char *name;
    uint64_t size;
    bool in_lua;
} WORKLOADS[] = {
    {"arithmetic", 400000, true}, {"calls", 200000, true}, {"generics", 100000, true},
    {"structs", 100000, true},    {"sort", 15000, true},   {"exchange", 80000, false},
};
enum {
    WORKLOAD_COUNT = COUNT_OF(WORKLOADS)
};

static mg_bytes workloads_module(void) {
    return test_read(test_source_path("tests/bench/workloads/workloads.mv"));
}

static mg_vm *open_vm(void) {
    mg_error error;
    mg_vm *vm = machine_with(NULL, (const char *const[]){NULL});
    assert_ok(mg_vm_add_module(vm, workloads_module(), &error), error);
    return vm;
}

static mg_profiler *new_profiler(bool trace) {
    mg_error error;
    mg_profiler *profiler = mg_profiler_new(&(mg_profiler_options){.trace = trace}, &error);
    assert_ok(profiler, error);
    return profiler;
}

static uint64_t run(mg_vm *vm, const char *name, uint64_t size, const mg_hooks *hooks,
                    size_t count) {
    char function[64];
    snprintf(function, sizeof function, "0xbe::workloads::%s", name);
    mg_vm_request request = {.function = function,
                             .arguments = &(mg_bytes){(const uint8_t *)&size, 8},
                             .argument_count = 1,
                             .gas_limit = UINT64_C(1) << 40,
                             .hooks = hooks,
                             .hook_count = count};
    mg_error error;
    const mg_vm_outcome *outcome = mg_vm_call(vm, &request, &error);
    assert_ok(outcome, error);
    require(outcome->success);
    uint64_t result;
    memcpy(&result, outcome->results[0].data, 8);
    return result;
}

/* With a profiler, the time includes making the log. */
static double time_ours(mg_vm *vm, const struct workload *workload, mg_profiler *profiler) {
    double start = processor_seconds();
    run(vm, workload->name, workload->size, profiler ? mg_profiler_hooks(profiler) : NULL,
        !!profiler);
    if (profiler) {
        mg_error error;
        mg_gaslog *log = mg_profiler_take(profiler, &error);
        assert_ok(log, error);
        mg_gaslog_free(log);
    }
    return processor_seconds() - start;
}

static void count_instruction(void *user, const mg_path *path, const mg_step *step) {
    (void)path;
    *(uint64_t *)user += step->opcode != MG_OP_CREATE_TY;
}

enum column {
    NANOSECONDS,
    AGAINST_RUST,
    AGAINST_LUA,
    SUMMARY,
    TRACE,
    COLUMNS
};

/* Returns the peer's seconds per instruction. */
static series measure(mg_vm *vm, rust_peer *peer, size_t index, series columns[][WORKLOAD_COUNT]) {
    const struct workload *workload = &WORKLOADS[index];
    uint64_t instructions = 0;
    mg_hooks counter = {.user = &instructions, .instruction = count_instruction};
    uint64_t result = run(vm, workload->name, workload->size, &counter, 1);
    mg_profiler *summary = new_profiler(false);
    mg_profiler *trace = new_profiler(true);
    series peer_per_instruction;
    for (int round = 0; round < ROUNDS; round++) {
        double rust = rust_peer_time(peer, workload->name, workload->size, result);
        double lua = workload->in_lua ? lua_time(workload->name, workload->size, result) : 0;
        time_ours(vm, workload, NULL); /* back into the processor's caches */
        double plain = time_ours(vm, workload, NULL);
        columns[SUMMARY][index].rounds[round] = time_ours(vm, workload, summary) / plain;
        columns[TRACE][index].rounds[round] = time_ours(vm, workload, trace) / plain;
        columns[NANOSECONDS][index].rounds[round] = plain * 1e9 / (double)instructions;
        columns[AGAINST_RUST][index].rounds[round] = rust / plain;
        columns[AGAINST_LUA][index].rounds[round] = lua > 0 ? plain / lua : 0;
        peer_per_instruction.rounds[round] = rust / (double)instructions;
    }
    mg_profiler_free(summary);
    mg_profiler_free(trace);
    return peer_per_instruction;
}

series bench_language(void) {
    mg_vm *vm = open_vm();
    rust_peer *peer = rust_peer_open(workloads_module());
    series columns[COLUMNS][WORKLOAD_COUNT];
    series peer_on_arithmetic = {{0}};
    puts("| workload | ns per instruction | Rust Move VM / movegas | movegas / Lua 5.4 | "
         "summary / no hooks | trace / no hooks |\n|---|---|---|---|---|---|");
    for (size_t i = 0; i < WORKLOAD_COUNT; i++) {
        series peer_per_instruction = measure(vm, peer, i, columns);
        if (i == 0)
            peer_on_arithmetic = peer_per_instruction;
        printf("| %s |", WORKLOADS[i].name);
        for (int column = 0; column < COLUMNS; column++)
            printf(" %s |", column == AGAINST_LUA && !WORKLOADS[i].in_lua
                                ? "no such integers"
                                : with_spread(columns[column][i]));
        puts("");
    }
    printf("| geometric mean |");
    for (int column = 0; column < COLUMNS; column++)
        printf(" %s |", with_spread(geometric_mean(columns[column], WORKLOAD_COUNT)));
    puts("\n");
    rust_peer_close(peer);
    mg_vm_free(vm);
    return peer_on_arithmetic;
}

/* --- Memory --- */

#ifdef __GLIBC__
#include <malloc.h>

static size_t bytes_allocated(void) {
    struct mallinfo2 info = mallinfo2();
    return info.uordblks + info.hblkhd;
}

static void note_allocated(void *user, const mg_run_totals *totals) {
    (void)totals;
    *(size_t *)user = bytes_allocated();
}

/* What the VM's call tree and the profiler hold when a loop of this length ends. */
static double profiling_bytes(uint64_t length, bool trace) {
    mg_vm *vm = open_vm();
    run(vm, "calls", 1, NULL, 0);
    size_t before = bytes_allocated();
    size_t after = 0;
    mg_profiler *profiler = new_profiler(trace);
    const mg_hooks hooks[] = {*mg_profiler_hooks(profiler),
                              {.user = &after, .end = note_allocated}};
    run(vm, "calls", length, hooks, 2);
    mg_profiler_free(profiler);
    mg_vm_free(vm);
    return (double)(after - before);
}

void bench_memory(void) {
    /* At Aptos's prices, a little more than its execution limit allows. */
    const uint64_t length = 50000;
    puts("| memory of profiling a loop | short, bytes | 100 times as long | ratio "
         "|\n|---|---|---|---|");
    for (int trace = 0; trace < 2; trace++) {
        uint64_t longer = trace ? 100 * length : length;
        double small = profiling_bytes(longer / 100, trace);
        double large = profiling_bytes(longer, trace);
        printf("| %s, to %llu rounds | %.0f | %.0f | %.2f |\n", trace ? "trace" : "summary",
               (unsigned long long)longer, small, large, large / small);
    }
    puts("");
}
#else
void bench_memory(void) {
    puts("Memory is measured only with the GNU C library.\n");
}
#endif
