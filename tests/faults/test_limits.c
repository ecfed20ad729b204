/* Input past a limit of docs/limits.md is refused by name: in a child that has 256 MiB, two seconds
 * of processor time and a small stack. Deep input within the limits is served there. */
#include "tests/faults/child.h"

#include "base/bcs.h"
#include "tests/support/machine.h"
#include "tests/support/packages.h"
#include "tests/support/scenes.h"
#include "vm/state/genesis.h"
#include "vm/state/key.h"

#include <movegas/movegas.h>
#include <unistd.h>
#include <zlib.h>

enum {
    VERY_DEEP = 200000
};

static mg_error run_capped(child_work *work, const char *path) {
    return child_run(work, path, (child_conditions){.is_capped = true, .has_small_stack = true});
}

#define assert_refused(work, path, cause) assert_contains(run_capped(work, path).message, cause)
#define assert_served(work, path) assert_string_equal(run_capped(work, path).message, "")

static void repeat(buffer *out, const char *text, size_t count) {
    for (size_t i = 0; i < count; i++)
        buffer_text(out, text);
}

static const char *file_of(buffer *content) {
    require(!content->failed);
    const char *path = test_write(test_path(test_folder(), "input"), buffer_bytes(content));
    buffer_free(content);
    return path;
}

static const char *nested(const char *start, const char *open, const char *core, const char *close,
                          size_t depth) {
    buffer text = {0};
    buffer_text(&text, start);
    repeat(&text, open, depth);
    buffer_text(&text, core);
    repeat(&text, close, depth);
    const char *copy = test_copy(text.data, text.size);
    buffer_free(&text);
    return copy;
}

static const char *text_file(const char *text) {
    return test_write_text(test_path(test_folder(), "input"), text);
}

/* --- Readers. The child ends right after, so they free nothing. --- */

static bool read_genesis(const char *path, mg_error *error) {
    return mg_state_open_genesis(path, error);
}

static bool read_case(const char *path, mg_error *error) {
    return mg_case_open(path, error);
}

static bool read_log(const char *path, mg_error *error) {
    return mg_gaslog_read(path, error);
}

static bool read_baseline(const char *path, mg_error *error) {
    return mg_baseline_read(path, error);
}

static bool read_payload(const char *path, mg_error *error) {
    return mg_transaction_from_files(path, NULL, NULL, error);
}

static bool read_script(const char *path, mg_error *error) {
    return mg_transaction_from_files(NULL, path, NULL, error);
}

static bool read_schedule(const char *path, mg_error *error) {
    mg_chain *chain = mg_chain_open(NULL, &(mg_chain_options){.gas_schedule_path = path}, error);
    return chain && mg_chain_describe(chain, &(mg_chain_info){0}, error);
}

static bool read_module(const char *path, mg_error *error) {
    return mg_bytecode_open_module(test_read(path), error);
}

static bool read_signed(const char *path, mg_error *error) {
    return mg_transaction_decode(test_read(path), NULL, error);
}

static bool read_registry(const char *path, mg_error *error) {
    return mg_package_from_registry(test_read(path), &(mg_address){0}, "m", error);
}

static bool read_type(const char *text, mg_error *error) {
    return mg_transaction_call("0x1::m::f", MG_LIST(text), NULL, NULL, error);
}

static bool read_argument(const char *text, mg_error *error) {
    return mg_transaction_call("0x1::m::f", NULL, MG_LIST(text), NULL, error);
}

static void a_huge_or_endless_file_is_refused(void **state) {
    (void)state;
    child_work *const readers[] = {read_genesis, read_case,   read_log,     read_baseline,
                                   read_payload, read_script, read_schedule};
    const char *sparse = text_file("");
    require(truncate(sparse, (off_t)1 << 30) == 0);
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        assert_refused(readers[i], "/dev/zero", "larger than the limit");
        assert_refused(readers[i], sparse,
                       readers[i] == read_log ? "not a movegas gas log" : "larger than the limit");
    }
    require(truncate(sparse, 3 << 20) == 0);
    assert_int_equal(run_capped(read_module, sparse).code, MG_ERROR_LIMIT);
}

static void long_lists_are_refused(void **state) {
    (void)state;
    buffer file = {0};
    buffer_add(&file, "\1\0\0", 3);
    bcs_write_uleb(&file, GENESIS_MAX_SLOTS + 1);
    repeat(&file, "slot", GENESIS_MAX_SLOTS + 1);
    assert_refused(read_genesis, file_of(&file), "500000");

    buffer_text(&file, "movegas baseline 1\n");
    for (unsigned i = 0; i <= 100000; i++)
        buffer_format(&file, "case \"%u\" schedule=0000000000000001 transactions=1\n", i);
    assert_int_equal(run_capped(read_baseline, file_of(&file)).code, MG_ERROR_LIMIT);

    buffer_text(&file, "movegas baseline 1\ncase \"a\" schedule=0000000000000001 transactions=1\n");
    for (unsigned i = 0; i <= 500000; i++)
        buffer_format(&file, " function \"%u\"\n", i);
    assert_int_equal(run_capped(read_baseline, file_of(&file)).code, MG_ERROR_LIMIT);

    const char *start = "{\"function_id\": \"0x1::m::f\", \"type_args\": [], \"args\": [";
    assert_refused(read_payload,
                   text_file(nested(start, "{\"type\": \"u8\", \"value\": 1},", "{}]}", "", 257)),
                   "256");
    /* Each of these few bytes would become a table in memory. */
    assert_refused(read_payload, text_file(nested(start, "{},", "{}]}", "", 5000000)), "values");
    assert_refused(read_schedule,
                   text_file(nested("{\"feature_version\": 30, \"entries\": [", "[\"a\", 1],",
                                    "[\"a\", 1]]}", "", 10000)),
                   "10000");
}

static const char LOG_START[] = "\xd9\xd9\xf7\xa3\x66"
                                "format\x6e"
                                "movegas-gaslog\x67"
                                "version\x01";

static void a_log_cannot_claim_memory(void **state) {
    (void)state;
    buffer file = {0};
    buffer_text(&file, LOG_START);
    buffer_add(&file,
               "\x67"
               "charges\x9a\x00\x40\x00\x00",
               13);
    repeat(&file, "\xa0", 1 << 22);
    assert_refused(read_log, file_of(&file), "too large");
}

static void deep_text_is_refused(void **state) {
    (void)state;
    assert_refused(read_type, nested("", "vector<", "u8", ">", VERY_DEEP), "deep");
    assert_refused(read_type, nested("", "0x1::m::S<", "u8", ">", VERY_DEEP), "deep");
    assert_refused(read_type, nested("", "|", "u8", "|", VERY_DEEP), "type");
    assert_refused(read_argument, nested("u8:", "[", "1", "]", VERY_DEEP), "dep");
    assert_refused(read_argument, nested("u8:", "[", "1", "]", 2000), "deep");
    assert_refused(read_payload, text_file(nested("", "{\"a\":", "1", "}", VERY_DEEP)), "depth");
}

static void deep_binary_input_is_refused(void **state) {
    (void)state;
    const char *unknown_key = test_format("%s\x61x", LOG_START);
    run_capped(read_log, text_file(nested(unknown_key, "\x81", "\x01", "", VERY_DEEP)));

    buffer file = {0};
    buffer_add(&file, "\xA1\x1C\xEB\x0B\6\0\0\0\1\5\0", 11); /* one table, of signatures */
    bcs_write_uleb(&file, VERY_DEEP + 2);
    buffer_text(&file, nested("\1", "\x0A", "\2", "", VERY_DEEP));
    buffer_byte(&file, 0);
    assert_refused(read_module, file_of(&file), "deep");

    const uint8_t sender_and_number[MG_ADDRESS_SIZE + 8] = {0};
    buffer_add(&file, sender_and_number, sizeof sender_and_number);
    buffer_add(&file, "\0\0\1", 3); /* an empty script with one type argument */
    buffer_text(&file, nested("", "\6", "\1", "", VERY_DEEP));
    assert_refused(read_signed, file_of(&file), "deep");
}

/* --- Compressed sources --- */

static void a_package_cannot_unpack_without_bound(void **state) {
    (void)state;
    static const uint8_t zeros[8000];
    const char *path = text_file("");
    gzFile file = gzopen(path, "wb");
    require(file);
    for (int i = 0; i < 1000; i++)
        require(gzwrite(file, zeros, sizeof zeros) == sizeof zeros);
    require(gzclose(file) == Z_OK);
    mg_bytes zipped = test_read(path);
    buffer registry = {0};
    buffer_add(&registry, "\1\1P\1\0\0\0\0\0\0\0\0\0\0", 14); /* a package, up to its modules */
    bcs_write_uleb(&registry, 1000);
    for (int i = 0; i < 1000; i++) {
        bcs_write_string(&registry, "m");
        bcs_write_bytes(&registry, zipped);
        buffer_add(&registry, "\0\0", 2);
    }
    buffer_add(&registry, "\0\0", 2);
    assert_int_equal(run_capped(read_registry, file_of(&registry)).code, MG_ERROR_LIMIT);
}

/* --- Deep call trees --- */

static bool discard(void *user, const void *data, size_t size) {
    (void)user, (void)data, (void)size;
    return true;
}

static bool report_on_log(const char *path, mg_error *error) {
    const mg_output nowhere = {.write = discard};
    mg_gaslog *log = mg_gaslog_read(path, error);
    mg_merger *merger = log ? mg_merger_new(error) : NULL;
    mg_diff *diff = merger ? mg_diff_logs(log, log, error) : NULL;
    return diff && mg_merger_add(merger, log, error) && mg_merger_result(merger, error) &&
           mg_render_diff(diff, MG_FORMAT_SVG, NULL, &nowhere, error) &&
           mg_render(log, MG_FORMAT_HTML, NULL, &nowhere, error) &&
           mg_render(log, MG_FORMAT_SVG, &(mg_render_options){.invert = true}, &nowhere, error) &&
           mg_render(log, MG_FORMAT_FOLDED, NULL, &nowhere, error) &&
           mg_render(log, MG_FORMAT_PPROF, NULL, &nowhere, error) &&
           mg_render_trace(log, MG_FORMAT_TEXT, NULL, &nowhere, error);
}

/* One function that calls itself to this depth. */
static const char *deep_log(uint32_t depth) {
    mg_gaslog *log = scene_tree(1, 1);
    mg_gaslog original = *log;
    mg_log_path *paths = test_calloc(depth, sizeof *paths);
    for (uint32_t i = 0; i < depth; i++) {
        paths[i] = log->paths[0];
        paths[i].parent = i ? i - 1 : MG_NONE;
        paths[i].call_offset = 0;
        paths[i].instruction_count = i + 1 < depth ? 0 : paths[i].instruction_count;
    }
    log->paths = paths;
    log->path_count = depth;
    const char *path = test_write(test_path(test_folder(), "deep.gaslog"), feed_encoded(log));
    *log = original;
    test_free(paths);
    mg_gaslog_free(log);
    return path;
}

static bool compare_baseline(const char *path, mg_error *error) {
    mg_baseline *read = mg_baseline_read(path, error);
    mg_baseline *empty = read ? mg_baseline_new(error) : NULL;
    mg_diff *diff = empty ? mg_diff_baselines(empty, read, NULL, error) : NULL;
    return diff && mg_gate_check(read, read, NULL, 0, error) &&
           mg_baseline_write(read, path, error) &&
           mg_render_diff(diff, MG_FORMAT_SVG, NULL, &(mg_output){.write = discard}, error);
}

static void call_trees_are_walked_without_recursion(void **state) {
    (void)state;
    assert_served(report_on_log, deep_log(2048));
    assert_refused(report_on_log, deep_log(2049), "deep");
    assert_refused(report_on_log, deep_log(VERY_DEEP), "deep");

    buffer file = {0};
    buffer_text(
        &file,
        "movegas baseline 1\ncase \"a\" schedule=0000000000000001 transactions=1 execution=1\n");
    for (int depth = 1; depth <= 5000; depth++)
        buffer_format(&file, "%*sfunction \"f\"%s\n", depth, "",
                      depth < 5000 ? "" : " execution=1");
    buffer_text(&file, "end\n");
    assert_served(compare_baseline, file_of(&file));
}

/* --- Move code --- */

static mg_vm *vm;

/* A failure of the code counts as a refusal, with its status as the message. */
static bool run_main(const char *unused, mg_error *error) {
    (void)unused;
    mg_profiler *profiler = mg_profiler_new(NULL, error);
    mg_vm_request request = {.function = "0x42::m::main",
                             .hooks = profiler ? mg_profiler_hooks(profiler) : NULL,
                             .hook_count = 1};
    const mg_vm_outcome *outcome = profiler ? mg_vm_call(vm, &request, error) : NULL;
    return outcome && mg_profiler_take(profiler, error) &&
           (outcome->success || error_set(error, MG_ERROR_LIMIT, "%s", outcome->status));
}

static void assert_code_stops(const char *code, const char *cause) {
    vm = machine_new(test_format("module 0x42::m %s", code));
    mg_error outcome = run_capped(run_main, NULL);
    mg_vm_free(vm);
    assert_contains(outcome.message, cause);
}

/* Each struct holds `copies` of the next, and main has a local of the first. */
static const char *struct_chain(int length, int copies) {
    buffer code = {0};
    buffer_format(&code, "struct S%d has drop { a: u64 }\n", length);
    for (int i = 0; i < length; i++) {
        buffer_format(&code, "struct S%d has drop { a: S%d", i, i + 1);
        for (int copy = 1; copy < copies; copy++)
            buffer_format(&code, ", a%d: S%d", copy, i + 1);
        buffer_text(&code, " }\n");
    }
    const char *text = test_format("%s fun main() { let s: S0; ret }", buffer_string(&code));
    buffer_free(&code);
    return text;
}

/* Each function calls the next from two places, so the paths double with every level. */
static const char *doubling_calls(int levels, int idle_branches) {
    buffer code = {0};
    buffer_format(&code, "fun f%d() { ret }\n", levels);
    for (int i = 0; i < levels; i++) {
        buffer_format(&code, "fun f%d() { call f%d; call f%d; ld_true; br_true end\n", i, i + 1,
                      i + 1);
        for (int branch = 0; branch < idle_branches; branch++)
            buffer_text(&code, "ld_true; br_true end\n");
        buffer_text(&code, "end: ret }\n");
    }
    const char *text = test_format("%s fun main() { call f0; ret }", buffer_string(&code));
    buffer_free(&code);
    return text;
}

static void runaway_code_stops(void **state) {
    (void)state;
    assert_code_stops("fun main() { call main; ret }", "CALL_STACK_OVERFLOW");
    assert_code_stops(doubling_calls(40, 0), "call tree takes more than");
    assert_code_stops(doubling_calls(40, 500), "call tree takes more than");
    assert_code_stops(struct_chain(1000, 1), "nest more than 256 deep");
    assert_code_stops(struct_chain(40, 2), "takes more than 65536 bytes");
    assert_code_stops("fun main() { let v: vector<u256>; vec_pack <u256> 0; st_loc v\n"
                      " again: mut_borrow_loc v; ld_u256 1; vec_push_back <u256>; branch again }",
                      "values take more than");
    assert_code_stops("fun idle() { ret } fun wrap(f: ||() has drop) { ret }"
                      "fun main() { let f: ||() has drop; pack_closure idle 0; st_loc f\n"
                      " again: move_loc f; pack_closure wrap 1; st_loc f; branch again }",
                      "values take more than");
}

static mg_chain *chain;
static mg_transaction *transaction;

static bool run_transaction(const char *unused, mg_error *error) {
    (void)unused;
    return mg_chain_run(chain, transaction, NULL, error);
}

static void an_endless_prologue_is_refused(void **state) {
    (void)state;
    chain = test_chain(NULL, NULL);
    transaction = test_transfer(MG_BUILTIN_SENDER, "0xb0b", 1);
    test_install(chain, assemble("module 0x1::chain_id\n"
                                 "public fun get(): u8 { again: branch again }"));
    assert_refused(run_transaction, NULL, "pays no gas, does not seem to end");
    mg_transaction_free(transaction);
    mg_chain_close(chain);
}

static void an_endless_direct_call_is_refused(void **state) {
    (void)state;
    chain = test_chain(NULL, NULL);
    test_install(chain,
                 assemble("module 0x42::m fun spin() { again: ld_u256 1; ld_u256 1; add; pop\n"
                          " call idle; branch again } fun idle() { ret }"));
    transaction = test_call(MG_BUILTIN_SENDER, "0x42::m::spin", (const char *const[]){NULL});
    mg_error error;
    assert_null(mg_chain_call(chain, transaction, NULL, &error));
    assert_contains(error.message, "does not seem to end");
    mg_transaction_free(transaction);
    mg_chain_close(chain);
}

static void a_schedule_with_free_jumps_is_refused(void **state) {
    (void)state;
    chain = test_chain(NULL, NULL);
    transaction = test_transfer(MG_BUILTIN_SENDER, "0xb0b", 1);
    mg_error error;
    mg_address framework = test_address("0x1");
    mg_bytes stored;
    assert_ok(
        mg_chain_resource(chain, &framework, "0x1::gas_schedule::GasScheduleV2", &stored, &error),
        error);
    uint8_t *schedule = (uint8_t *)test_copy(stored.data, stored.size);
    const mg_bytes name = text_bytes("instr.branch");
    size_t at = 0;
    while (memcmp(schedule + at, name.data, name.size) != 0)
        require(++at + name.size + sizeof(uint64_t) <= stored.size);
    memset(schedule + at + name.size, 0, sizeof(uint64_t));

    buffer key = {0};
    key_write_framework_resource(&key, &framework, "gas_schedule", "GasScheduleV2");
    mg_state_write write = {
        .key = buffer_bytes(&key), .kind = MG_WRITE_MODIFY, .value = {schedule, stored.size}};
    mg_commit commit = {.writes = &write, .write_count = 1};
    assert_ok(mg_state_commit(mg_chain_state(chain), &commit, &error), error);
    assert_refused(run_transaction, NULL, "gas would not end a loop");
    buffer_free(&key);
    mg_transaction_free(transaction);
    mg_chain_close(chain);
}

/* --- Names --- */

static void no_name_in_a_log_leads_out_of_the_folder(void **state) {
    (void)state;
    const char *const *names = MG_LIST("../../a", "/tmp/a", "..", "0x1::../..::/a", "a\\..\\b");
    for (; *names; names++) {
        const char *parent = test_folder();
        const char *folder = test_path(parent, "a/out");
        mg_gaslog *log = scene_naming(*names);
        log->hash = log->function = *names;
        mg_error error;
        assert_ok(mg_render_profile_files(log, folder, NULL, NULL, &error), error);
        assert_int_equal(test_count_entries(folder), 4);
        assert_int_equal(test_count_entries(test_path(parent, "a")), 1);
        assert_int_equal(test_count_entries(parent), 1);
        mg_gaslog_free(log);
    }
}

/* So that no child has to make the built-in chain. */
static int fill_the_cache(void **state) {
    (void)state;
    mg_chain_close(test_chain(NULL, NULL));
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_huge_or_endless_file_is_refused),
        cmocka_unit_test(runaway_code_stops),
        cmocka_unit_test(a_package_cannot_unpack_without_bound),
        cmocka_unit_test(a_log_cannot_claim_memory),
        cmocka_unit_test(long_lists_are_refused),
        cmocka_unit_test(deep_text_is_refused),
        cmocka_unit_test(deep_binary_input_is_refused),
        cmocka_unit_test(call_trees_are_walked_without_recursion),
        cmocka_unit_test(an_endless_prologue_is_refused),
        cmocka_unit_test(an_endless_direct_call_is_refused),
        cmocka_unit_test(a_schedule_with_free_jumps_is_refused),
        cmocka_unit_test(no_name_in_a_log_leads_out_of_the_folder),
    };
    return cmocka_run_group_tests(tests, fill_the_cache, NULL);
}
