/* A program as a user of release 0.1 could have written it, which calls every function of that
 * release. It must never change to suit a later one. It writes into the current folder.
 *
 *     client EXAMPLES    # the folder examples/move */
#include <movegas/movegas.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PLAY MG_BUILTIN_SENDER "::leaderboard::play"
#define TRANSFER_JSON                                                                              \
    "{\"function_id\": \"0x1::aptos_account::transfer\", \"args\": [{\"type\": \"address\", "      \
    "\"value\": \"0xb0b\"}, {\"type\": \"u64\", \"value\": 5}]}"

static mg_error error;
static const char *examples;
static mg_address alice;

static _Noreturn void stop(int line, const char *condition) {
    fprintf(stderr, "client.c:%d: %s: %s\n", line, condition, error.message);
    exit(EXIT_FAILURE);
}
#define CHECK(condition) ((condition) ? (void)0 : stop(__LINE__, #condition))

static const char *example(const char *name) {
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", examples, name);
    return path;
}

static mg_bytes bytes_of(const char *text) {
    return (mg_bytes){(const uint8_t *)text, strlen(text)};
}

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void show_text(char *text) {
    CHECK(text);
    puts(text);
    mg_free(text);
}

static void show_result(mg_result *result) {
    CHECK(result && result->success && !result->discarded);
    printf("%s %" PRIu64 " %" PRIu64 " %zu %zu\n", result->status, result->gas_used,
           result->fee_statement.storage_fee_octas, result->event_count, result->write_count);
    for (size_t i = 0; i < result->write_count; i++)
        show_text(mg_state_key_text(result->writes[i].key));
    for (size_t i = 0; i < result->event_count; i++)
        puts(result->events[i].type);
    mg_result_free(result);
}

static bool count_bytes(void *user, const void *data, size_t size) {
    (void)data;
    *(size_t *)user += size;
    return true;
}

static size_t rendered;
static const mg_output counted = {.write = count_bytes, .user = &rendered};
#define CHECK_RENDERS(call) (rendered = 0, CHECK((call) && rendered > 0))

static mg_transaction *call_of(const char *function, const char *const *types,
                               const char *const *arguments) {
    mg_transaction *call = mg_transaction_call(function, types, arguments, NULL, &error);
    CHECK(call);
    call->sender = alice;
    return call;
}

static void use_bytecode(mg_bytes module, mg_bytes script) {
    mg_bytecode *code = mg_bytecode_open_module(module, &error);
    size_t index;
    CHECK(code && !mg_bytecode_is_script(code) && mg_bytecode_verify(code, &error));
    CHECK(mg_bytecode_find_function(code, "set", &index) &&
          index < mg_bytecode_function_count(code));
    CHECK(memcmp(mg_bytecode_address(code), &alice, sizeof alice) == 0);
    const mg_bytecode_function *function = mg_bytecode_function_at(code, index);
    size_t target = 0;
    for (size_t at = 0; at < function->instruction_count; at++)
        if (mg_bytecode_jump_target(code, index, at, &target))
            puts(mg_opcode_describe(mg_bytecode_opcode(code, index, at))->name);
    printf("%s %" PRIu32 " %zu\n", mg_bytecode_name(code), mg_bytecode_version(code), target);
    show_text(mg_bytecode_instruction_text(code, index, 0, &error));
    show_text(mg_bytecode_function_text(code, index, &error));
    CHECK(mg_bytecode_constant_value(code, mg_bytecode_constant_count(code)).size == 0);
    mg_free(mg_bytecode_constant_type(code, 0, &error));
    mg_bytes key;
    mg_bytes value;
    mg_address address;
    const char *name;
    CHECK(!mg_bytecode_metadata_at(code, 1000, &key, &value));
    CHECK(mg_bytecode_dependency_at(code, 0, &address, &name));
    CHECK(!mg_bytecode_verify_links(code, NULL, 0, &error));
    mg_bytecode_close(code);
    code = mg_bytecode_open_script(script, &error);
    CHECK(code && mg_bytecode_is_script(code));
    mg_bytecode_close(code);
}

static void use_packages(mg_chain *chain) {
    mg_package *package = mg_package_open(example("hello"), &error);
    CHECK(package);
    const mg_package_info *info = mg_package_describe(package);
    const mg_package_unit *units;
    size_t count;
    CHECK(info->module_count == 1 && info->script_count == 1 && !info->stale_source);
    CHECK(mg_package_dependencies(package, &units, &count, &error));
    CHECK(mg_package_find_module(package, NULL, "greeting", &units, &error) && units);
    use_bytecode(units->bytecode, info->scripts[0].bytecode);
    mg_transaction *script =
        mg_transaction_script(info->scripts[0].bytecode, NULL, NULL, NULL, &error);
    CHECK(script && script->kind == MG_PAYLOAD_SCRIPT);
    mg_transaction_free(script);

    mg_transaction *publish =
        mg_package_publish(package, &(mg_publish_options){.artifacts = MG_ARTIFACTS_ALL}, &error);
    CHECK(publish);
    show_result(mg_chain_run(chain, publish, &(mg_run_options){.keep = true}, &error));
    mg_transaction_free(publish);
    mg_address object;
    CHECK(mg_code_object_address(&alice, 0, &object, &error));
    CHECK(mg_package_move_to(package, &object, &error));
    CHECK(!mg_package_set_address(package, "nobody", &alice, &error));
    mg_package_free(package);

    mg_bytes registry;
    CHECK(mg_chain_resource(chain, &alice, "0x1::code::PackageRegistry", &registry, &error));
    package = mg_package_from_registry(registry, &alice, "greeting", &error);
    CHECK(package && mg_package_describe(package)->modules[0].source.size > 0);
    mg_package_free(package);
}

static bool resolve(void *user, const char *name, mg_address *address) {
    *address = *(const mg_address *)user;
    return strcmp(name, "alice") == 0;
}

static void use_transactions(void) {
    const mg_address_names names = {resolve, &alice};
    mg_transaction *call = call_of("0x1::m::f", NULL, NULL);
    CHECK(mg_transaction_add_type_argument(call, "u8", &names, &error));
    CHECK(mg_transaction_add_argument(call, "address:alice", &names, &error));
    CHECK(mg_transaction_add_bcs_argument(call, bytes_of("\1"), &error));
    CHECK(mg_transaction_add_signer(call, (mg_signer){alice, MG_SIGNATURE_ED25519}, &error));
    const mg_transaction copy = *call;
    mg_transaction_digest digest;
    size_t size;
    uint8_t *bytes = mg_transaction_encode(&copy, &size, &error);
    CHECK(bytes && mg_transaction_measure(&copy, &digest, &error) && digest.signed_size == size);
    mg_transaction *decoded = mg_transaction_decode((mg_bytes){bytes, size}, NULL, &error);
    CHECK(decoded && decoded->argument_count == 2 && decoded->secondary_signer_count == 1);
    show_text(mg_transaction_name(decoded, &error));
    mg_transaction_free(decoded);
    mg_free(bytes);
    mg_transaction_free(call);
    call = mg_transaction_from_files("transfer.json", NULL, NULL, &error);
    CHECK(call && call->arguments[1].value.size == 8);
    mg_transaction_free(call);
}

static void use_chain(mg_chain *chain) {
    mg_chain_info info;
    mg_snapshot snapshot;
    uint64_t before;
    uint64_t after;
    CHECK(mg_chain_describe(chain, &info, &error) && info.gas_version > 0);
    CHECK(mg_chain_snapshot(chain, &snapshot, &error));
    CHECK(mg_chain_balance(chain, &alice, &before, &error));
    CHECK(mg_chain_fund(chain, &alice, 7, &error) && mg_chain_advance_time(chain, 1000, &error));
    CHECK(mg_chain_balance(chain, &alice, &after, &error) && after == before + 7);
    CHECK(mg_chain_rollback(chain, snapshot, &error));
    CHECK(mg_chain_sequence_number(chain, &alice, &after, &error) && after > 0);
    show_text(mg_chain_resource_json(chain, &alice, "0x1::account::Account", &error));
    mg_transaction *call = call_of("0x1::chain_id::get", NULL, NULL);
    show_result(mg_chain_view(chain, call, &error));
    show_result(mg_chain_call(chain, call, NULL, &error));
    mg_transaction_free(call);
}

static bool count_slot(void *user, mg_bytes key, const mg_state_slot *slot, mg_error *failure) {
    (void)key, (void)failure;
    *(size_t *)user += slot->exists;
    return true;
}

static bool read_through(void *user, mg_bytes key, mg_state_slot *slot, mg_error *failure) {
    return mg_state_read(user, key, slot, failure);
}

static void use_states(mg_state *base) {
    mg_state *own = mg_state_open(&(mg_state_source){.user = base, .read = read_through}, &error);
    mg_state *fork = own ? mg_state_fork(own, &error) : NULL;
    uint8_t chain_id;
    mg_snapshot snapshot;
    CHECK(fork && mg_state_chain_id(fork, &chain_id, &error) && mg_state_describe(fork).writable);
    uint8_t item[1 + MG_ADDRESS_SIZE + 1] = {1};
    const mg_state_write write = {.key = {item, sizeof item}, .value = bytes_of("value")};
    uint64_t revision = mg_state_revision(fork);
    uint64_t code_revision = mg_state_code_revision(fork);
    mg_state_prefetch(fork, &write.key, 1);
    CHECK(mg_state_snapshot(fork, &snapshot, &error));
    CHECK(mg_state_commit(fork, &(mg_commit){.writes = &write, .write_count = 1}, &error));
    CHECK(mg_state_revision(fork) > revision && mg_state_code_revision(fork) == code_revision);
    CHECK(mg_state_rollback(fork, snapshot, &error) && mg_state_release(fork, snapshot, &error));
    mg_state_close(fork);
    mg_state_close(own);

    size_t slots = 0;
    CHECK(mg_state_save_genesis(base, "genesis.blob", &error));
    mg_state *genesis = mg_state_open_genesis("genesis.blob", &error);
    CHECK(genesis && mg_state_each(genesis, count_slot, &slots, &error) && slots > 100);
    mg_state_close(genesis);

    const mg_node_options offline = {
        .url = "http://127.0.0.1:1", .offline = true, .cache_folder = "cache"};
    mg_cache_info cache;
    CHECK(mg_network_url("mainnet") && !mg_state_open_node(&offline, &error));
    mg_ledger_close(mg_ledger_open_node(&offline, &error));
    CHECK(mg_cache_usage("cache", &cache, &error) && cache.values == 0);
    CHECK(mg_cache_clear("cache", &error));
}

static void replay(mg_case *found) {
    CHECK(found);
    mg_chain *chain = mg_case_open_chain(found, NULL, &error);
    mg_result *result = chain ? mg_case_run(found, chain, &error) : NULL;
    mg_comparison *with_record = result ? mg_case_compare(found, result, &error) : NULL;
    CHECK(with_record && with_record->equal && with_record->difference_count == 0);
    const mg_case_info *info = mg_case_describe(found);
    mg_comparison *with_itself = mg_compare_effects(info->transaction, result, result, &error);
    CHECK(with_itself && with_itself->equal && info->gas_used == result->gas_used);
    CHECK(mg_case_save(found, "transfer.case", &error));
    mg_comparison_free(with_itself);
    mg_comparison_free(with_record);
    mg_result_free(result);
    mg_chain_close(chain);
    mg_case_free(found);
}

static void use_history(mg_state *base) {
    mg_transaction *call =
        mg_transaction_from_json(bytes_of(TRANSFER_JSON), (mg_bytes){0}, NULL, &error);
    CHECK(call && mg_session_create("session", base, &error));
    call->sender = alice;
    replay(mg_case_record(base, NULL, call, NULL, &error));
    replay(mg_case_open("transfer.case", &error));
    mg_state *session = mg_state_open_session("session", NULL, &error);
    mg_chain *chain = mg_chain_open(base, &(mg_chain_options){.seed = 1}, &error);
    CHECK(session && chain && mg_chain_set_state(chain, session, &error));
    show_result(mg_chain_run(chain, call, &(mg_run_options){.keep = true}, &error));
    mg_chain_close(chain);
    mg_state_close(session);
    mg_transaction_free(call);

    mg_ledger *ledger = mg_ledger_open_session("session", NULL, &error);
    uint64_t latest;
    size_t count;
    mg_case *found;
    CHECK(ledger && mg_ledger_latest(ledger, &latest, &error));
    mg_ledger_expect(ledger, latest);
    CHECK(mg_ledger_fetch(ledger, latest, &found, &error));
    replay(found);
    char version[32];
    snprintf(version, sizeof version, "%" PRIu64, latest);
    replay(mg_ledger_find(ledger, version, &error));
    uint64_t *versions = mg_ledger_account_versions(ledger, &alice, 0, &count, &error);
    CHECK(versions && count == 1 && versions[0] == latest);
    mg_free(versions);
    mg_state *then = mg_ledger_state(ledger, latest, &error);
    CHECK(then && mg_state_describe(then).ledger_version == latest);
    mg_state_close(then);
    mg_ledger_close(ledger);
}

static void on_return(void *user, const mg_path *path) {
    if (path->parent)
        return;
    mg_tally *tallies = calloc(path->function->instruction_count + 1, sizeof *tallies);
    CHECK(tallies && mg_path_tally(path, tallies) > 0);
    CHECK(mg_path_calls(path) == 1 && mg_path_native_cost(path) == 0);
    free(tallies);
    mg_gaslog *so_far = mg_profiler_snapshot(user, &error);
    CHECK(so_far && so_far->is_partial);
    mg_gaslog_free(so_far);
}

static void on_fee(void *user, const mg_storage_fee *fee) {
    (void)user;
    if (fee->kind == MG_FEE_WRITE)
        printf("%s %" PRIu64 " %" PRIu64 "\n", fee->write->slot.name, fee->write->new_size,
               fee->fee);
}

static mg_gaslog *profile(mg_chain *chain) {
    mg_profiler *profiler = mg_profiler_new(&(mg_profiler_options){.trace = true}, &error);
    CHECK(profiler && mg_chain_attach(chain, mg_profiler_hooks(profiler), &error));
    CHECK(mg_chain_attach(
        chain, &(mg_hooks){.user = profiler, .ret = on_return, .storage_fee = on_fee}, &error));
    mg_transaction *call = call_of(PLAY, NULL, MG_LIST("u64:20"));
    show_result(mg_chain_run(chain, call, NULL, &error));
    mg_transaction_free(call);
    mg_gaslog *log = mg_profiler_take(profiler, &error);
    mg_chain_detach(chain, profiler);
    mg_chain_detach(chain, mg_profiler_hooks(profiler)->user);
    mg_profiler_free(profiler);

    mg_sources *sources = mg_sources_new(&error);
    mg_package *package = mg_package_open(example("hello"), &error);
    CHECK(log && sources && package && mg_sources_add_package(sources, package, &error));
    mg_sources_use_chain(sources, chain, false);
    CHECK(mg_sources_add_folder(sources, example("leaderboard"), &error));
    CHECK(mg_sources_apply(sources, log, &error));
    mg_sources_free(sources);
    mg_package_free(package);
    return log;
}

static void use_log(mg_gaslog *log) {
    uint64_t price;
    uint8_t *data;
    size_t size;
    CHECK(mg_gaslog_label(log, &alice, "alice", &error) &&
          mg_gaslog_assume(log, "nothing", &error));
    CHECK(mg_gaslog_attach(log, "note", bytes_of("text"), &error));
    CHECK(mg_gaslog_parameter(log, "instr.add", &price) && !mg_gaslog_is_batch(log));
    CHECK(mg_gaslog_write(log, "play.gaslog", &error) &&
          mg_gaslog_encode(log, &data, &size, &error));
    mg_gaslog *copies[] = {mg_gaslog_read("play.gaslog", &error),
                           mg_gaslog_decode((mg_bytes){data, size}, &error)};
    mg_merger *merger = mg_merger_new(&error);
    for (size_t i = 0; i < 2; i++) {
        CHECK(merger && copies[i] && mg_merger_add(merger, copies[i], &error));
        mg_gaslog_free(copies[i]);
    }
    mg_gaslog *sum = mg_merger_result(merger, &error);
    CHECK(sum &&
          mg_money_compare(sum->total.net, mg_money_add(log->total.net, log->total.net)) == 0);
    CHECK(mg_money_subtract(sum->total.net, sum->total.net).octas == 0);
    mg_gaslog_free(sum);
    mg_merger_free(merger);
    mg_free(data);

    mg_trace *trace = mg_trace_open(log, &error);
    mg_trace_row row;
    uint64_t rows = 0;
    while (trace && mg_trace_next(trace, &row, &error))
        rows++;
    CHECK(trace && rows == mg_trace_size(trace));
    mg_trace_close(trace);
    for (const mg_log_charge *charge = log->charges; charge < log->charges + log->charge_count;
         charge++)
        printf("%s %s %s\n", mg_charge_verb(charge), charge->name,
               mg_category_name(mg_charge_category(charge->kind)));
}

static bool add_sample(void *user, const mg_sample *sample) {
    mg_cost_add_sample(user, sample);
    return true;
}

static void show_table(const mg_table *table) {
    CHECK(table);
    for (const mg_row *row = table->rows; row < table->rows + table->row_count; row++)
        printf("%s %s %s %" PRIu64 "\n", row->kind, row->name, row->place, row->self.gas);
}

static void use_query(const mg_gaslog *log) {
    mg_query *query = mg_query_open(log, &(mg_query_options){.ignore = "nothing"}, &error);
    mg_cost sum = {0};
    size_t count;
    CHECK(query && mg_query_log(query) == log && mg_query_samples(query, add_sample, &sum));
    mg_cost_add(&sum, mg_query_total(query));
    CHECK(sum.gas == 2 * log->total.gas && mg_query_paths(query)[log->path_count - 1].is_kept);
    puts(mg_query_shorten(query, log->function));
    puts(mg_query_fold(query, log->function, 0));
    puts(mg_query_charge_name(query, &log->charges[log->charge_count - 1]));
    CHECK(mg_query_check_names(query, &error));
    show_table(mg_query_top(query, MG_BY_CAUSE, (mg_order){.measure = MG_MEASURE_NET}, &error));
    const uint32_t *found = mg_query_find(query, "score", &count, &error);
    CHECK(found && count > 0 &&
          mg_gaslog_function_gas(log, "leaderboard::score", &error) < sum.gas);
    show_table(mg_query_callers(query, *found, &error));
    show_table(mg_query_callees(query, *found, &error));
    const mg_listing *listing = mg_query_list(query, *found, false, &error);
    const mg_log_function *function = &log->functions[*found];
    CHECK(listing && listing->is_source && listing->lines[1].number == function->first_line + 1);
    CHECK(mg_function_line_text(function, mg_function_line(function, 0)).size > 0);
    const mg_advice *advice = mg_query_advice(query, &count, &error);
    for (size_t i = 0; i < count; i++)
        printf("%s %s\n", advice[i].rule, advice[i].place);
    mg_query_close(query);
}

static void use_renderer(const mg_gaslog *log) {
    mg_render_options options = {.labels = MG_LIST("bob=0xb0b"), .label_count = 1, .width = 600};
    mg_format format;
    mg_profile_files files;
    CHECK(mg_format_parse("json", &format, &error) && !mg_format_is_binary(format));
    CHECK(mg_graph_parse("storage", &options.graph, &error));
    CHECK_RENDERS(mg_render(log, format, &options, &counted, &error));
    CHECK_RENDERS(mg_render_summary(log, &options, &counted, &error));
    CHECK_RENDERS(mg_render_top(log, "line", true, &options, &counted, &error));
    CHECK_RENDERS(mg_render_list(log, "play", &options, &counted, &error));
    CHECK_RENDERS(mg_render_calls(log, "play", &options, &counted, &error));
    CHECK_RENDERS(mg_render_trace(log, MG_FORMAT_CSV, &options, &counted, &error));
    CHECK_RENDERS(mg_render_advice(log, &options, &counted, &error));
    CHECK_RENDERS(mg_render_junit("suite", (mg_junit_case[]){{.name = "a"}, {.name = "b"}}, 2,
                                  &counted, &error));
    CHECK(mg_render_profile_files(log, "files", NULL, &files, &error));
    puts(files.html);
    mg_profile_files_free(&files);
    show_text(mg_terminal_text("\x1b[0m"));
}

static void use_comparisons(const mg_gaslog *small, const mg_gaslog *large) {
    mg_baseline *before = mg_baseline_new(&error);
    CHECK(before && mg_baseline_add(before, NULL, small, &error));
    CHECK(mg_baseline_write(before, "gas.baseline", &error));
    mg_baseline_free(before);
    CHECK(!mg_baseline_decode(bytes_of("no baseline"), &error));
    before = mg_baseline_read("gas.baseline", &error);
    mg_baseline *after = mg_baseline_open("play.gaslog", &error);
    mg_limit limits[2];
    CHECK(before && after && mg_baseline_case_count(after) == 1);
    CHECK(mg_limit_parse("net=1000%", &limits[0], &error) &&
          mg_limit_parse("execution=1%", &limits[1], &error));
    mg_gate *gate = mg_gate_check(before, after, limits, 2, &error);
    CHECK(gate && !gate->passed && gate->cases[0].limit->category == MG_CATEGORY_EXECUTION);
    CHECK_RENDERS(mg_render_gate(gate, MG_FORMAT_TEXT, NULL, &counted, &error));
    mg_gate_free(gate);
    mg_diff *diffs[] = {mg_diff_baselines(before, after, NULL, &error),
                        mg_diff_logs(small, large, &error)};
    for (size_t i = 0; i < 2; i++) {
        CHECK(diffs[i] && diffs[i]->after.gas > diffs[i]->before.gas &&
              diffs[i]->functions.row_count > 0);
        CHECK_RENDERS(mg_render_diff(diffs[i], MG_FORMAT_MARKDOWN, NULL, &counted, &error));
        mg_diff_free(diffs[i]);
    }
    mg_baseline_free(before);
    mg_baseline_free(after);

    mg_repricing *same =
        mg_reprice(large, large->gas_version, large->schedule, large->schedule_size, &error);
    CHECK(same && same->after.gas == same->before.gas);
    CHECK_RENDERS(mg_render_reprice(same, MG_FORMAT_JSON, NULL, &counted, &error));
    mg_repricing_free(same);
    CHECK(!mg_reprice_file(large, "absent.json", &error) && error.code == MG_ERROR_NOT_FOUND);
}

static void use_batch(void) {
    write_file("batch.jsonl", TRANSFER_JSON "\n" TRANSFER_JSON "\n");
    mg_gaslog *log = mg_batch_run(
        &(mg_batch_options){.inputs = MG_LIST("batch.jsonl"), .jobs = 1, .calibrate = true},
        &error);
    mg_batch_merger *merger = mg_batch_merger_new(&error);
    CHECK(log && merger && mg_batch_merger_add(merger, log, &error));
    mg_gaslog *sum = mg_batch_merger_result(merger, &error);
    mg_batch_stats *stats = sum ? mg_batch_stats_read(sum, &error) : NULL;
    CHECK(stats && stats->sums.transactions == 2 &&
          mg_render_batch_files(sum, "batch", NULL, &error));
    const mg_distribution *gas = &stats->functions[0].gas_used;
    CHECK(mg_distribution_percentile(gas, 50) * 2 == gas->sum &&
          mg_distribution_deviation(gas) == 0);
    CHECK(stats->timing_count > 1 && mg_timing_summarize(&stats->timings[1]).mean_time >= 0);
    mg_batch_stats_free(stats);
    mg_gaslog_free(sum);
    mg_batch_merger_free(merger);
    mg_gaslog_free(log);
}

static void use_unit_tests(void) {
    mg_package *package = mg_package_open(example("shop"), &error);
    CHECK(package);
    mg_test_report *report =
        mg_test_package(package, &(mg_test_options){.threads = 1, .profile = true}, &error);
    CHECK(report && report->passed > 1 && report->failed == 0);
    for (const mg_test *test = report->tests; test < report->tests + report->test_count; test++)
        printf("%s %" PRIu64 " %zu\n", test->name, test->gas.execution, test->call_count);
    mg_gaslog *sum = mg_test_report_merge(report, false, &error);
    mg_baseline *baseline = mg_test_report_baseline(report, &error);
    CHECK(sum && baseline && mg_baseline_case_count(baseline) >= report->test_count);
    CHECK_RENDERS(mg_render_tests(report, MG_FORMAT_TEXT, NULL, &counted, &error));
    mg_baseline_free(baseline);
    mg_gaslog_free(sum);
    mg_test_report_free(report);
    mg_package_free(package);
}

static void roll(void *user, mg_native_call *call) {
    (void)user;
    call->cost = 100;
    call->results[0] = call->arguments[0];
}

static void use_bare_vm(void) {
    const mg_gas_parameter prices[] = {{"instr.add", 1}, {"instr.ret", 2}};
    const mg_native natives[] = {{"0x2::dice::roll", roll}};
    mg_vm *vm = mg_vm_new(
        &(mg_vm_options){.prices = prices, .price_count = 2, .natives = natives, .native_count = 1},
        &error);
    mg_package *package = mg_package_open(example("dice"), &error);
    CHECK(vm && package &&
          mg_vm_add_module(vm, mg_package_describe(package)->modules[0].bytecode, &error));
    const uint64_t throws = 3;
    const mg_bytes arguments[] = {{alice.bytes, sizeof alice},
                                  {(const uint8_t *)&throws, sizeof throws}};
    const mg_hooks hooks[2] = {{0}};
    const mg_vm_outcome *outcome = mg_vm_call(vm,
                                              &(mg_vm_request){.function = "0x2::dice::play",
                                                               .arguments = arguments,
                                                               .argument_count = 2,
                                                               .hooks = hooks,
                                                               .hook_count = 2},
                                              &error);
    CHECK(outcome && outcome->success && outcome->change_count == 1);
    printf("%s %" PRIu64 "\n", outcome->changes[0].type, outcome->execution);
    mg_package_free(package);
    mg_vm_free(vm);
}

int main(int count, char **arguments) {
    char text[MG_ADDRESS_TEXT_SIZE];
    CHECK(count == 2 && mg_version()[0] && mg_address_parse(MG_BUILTIN_SENDER, &alice, &error));
    puts(mg_address_format(&alice, text));
    examples = arguments[1];
    write_file("transfer.json", TRANSFER_JSON);
    mg_state *builtin = mg_state_open_builtin(&error);
    mg_chain *chain = builtin ? mg_chain_open(builtin, NULL, &error) : NULL;
    CHECK(chain && mg_chain_publish(chain, example("leaderboard"), &error));
    use_packages(chain);
    use_transactions();
    use_chain(chain);
    use_states(mg_chain_state(chain));
    use_history(mg_chain_state(chain));

    mg_gaslog *large = profile(chain);
    mg_gaslog *small =
        mg_chain_measure(chain, MG_BUILTIN_SENDER, PLAY, NULL, MG_LIST("u64:10"), &error);
    CHECK(small);
    use_log(large);
    use_query(large);
    use_renderer(large);
    use_comparisons(small, large);
    mg_gaslog_free(small);
    mg_gaslog_free(large);
    mg_chain_close(chain);
    mg_state_close(builtin);

    use_batch();
    use_unit_tests();
    use_bare_vm();
    return EXIT_SUCCESS;
}
