/* The bare VM, as another Move-style chain would use it: with its own prices and its own native,
 * and with the profiler attached.
 *
 *     bare_vm examples/move/dice */
#include <movegas/movegas.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A u64 in BCS is eight bytes, the lowest first: as in memory, wherever movegas runs. */
static uint64_t number_in(mg_bytes bcs) {
    uint64_t number;
    memcpy(&number, bcs.data, sizeof number);
    return number;
}

/* This die shows 1, 2, 3... in turn. The face lies in `user`, since it must outlast the call. */
static void roll(void *user, mg_native_call *call) {
    uint64_t *face = user;
    *face = *face % number_in(call->arguments[0]) + 1;
    call->cost = 100;
    call->results[0] = (mg_bytes){user, sizeof *face};
}

static bool load(mg_vm *vm, const char *folder, mg_error *error) {
    mg_package *package = mg_package_open(folder, error);
    bool ok = package != NULL;
    for (size_t i = 0; ok && i < mg_package_describe(package)->module_count; i++)
        ok = mg_vm_add_module(vm, mg_package_describe(package)->modules[i].bytecode, error);
    mg_package_free(package);
    return ok;
}

static bool play(mg_vm *vm, mg_profiler *profiler, mg_error *error) {
    const mg_address player = {{[MG_ADDRESS_SIZE - 1] = 7}};
    const uint64_t throws = 6;
    const mg_bytes arguments[] = {{player.bytes, sizeof player.bytes},
                                  {(const uint8_t *)&throws, sizeof throws}};
    const mg_vm_request request = {.function = "0x2::dice::play",
                                   .arguments = arguments,
                                   .argument_count = 2,
                                   .gas_limit = 10000,
                                   .hooks = mg_profiler_hooks(profiler),
                                   .hook_count = 1};
    const mg_vm_outcome *outcome = mg_vm_call(vm, &request, error);
    if (!outcome)
        return false;
    printf("%s for %" PRIu64 " gas\n", outcome->status, outcome->execution);
    if (outcome->success)
        printf("scored %" PRIu64 ", and wrote %s\n", number_in(outcome->results[0]),
               outcome->changes[0].type);

    char *stacks = NULL;
    mg_gaslog *log = mg_profiler_take(profiler, error);
    bool ok = log && mg_render(log, MG_FORMAT_FOLDED, NULL, &(mg_output){.data = &stacks}, error);
    if (ok)
        (void)fputs(stacks, stdout);
    mg_free(stacks);
    mg_gaslog_free(log);
    return ok;
}

int main(int count, char **arguments) {
    static const mg_gas_parameter prices[] = {
        {"instr.add", 1}, {"instr.sub", 1}, {"instr.call.base", 10}, {"instr.move_to.base", 500}};
    static const mg_native natives[] = {{"0x2::dice::roll", roll}};
    uint64_t face = 0;
    const mg_vm_options options = {.prices = prices,
                                   .price_count = sizeof prices / sizeof *prices,
                                   .natives = natives,
                                   .native_count = 1,
                                   .user = &face};
    mg_error error;
    mg_vm *vm = mg_vm_new(&options, &error);
    mg_profiler *profiler = vm ? mg_profiler_new(NULL, &error) : NULL;
    bool ok =
        profiler && load(vm, count > 1 ? arguments[1] : ".", &error) && play(vm, profiler, &error);
    if (!ok)
        (void)fprintf(stderr, "%s\n", error.message);
    mg_profiler_free(profiler);
    mg_vm_free(vm);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
