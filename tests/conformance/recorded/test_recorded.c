/* Transactions that real networks recorded, run again on the state rebuilt from their records. */
#include "tests/conformance/recorded/recorded.h"

#include "base/hex.h"
#include "vm/move/format/module.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* --- Comparing: each difference adds a line --- */

static void compare_number(buffer *found, const char *what, uint64_t ours, uint64_t recorded) {
    if (ours != recorded)
        buffer_format(found, "\n    %s: %" PRIu64 ", recorded %" PRIu64, what, ours, recorded);
}

static void compare_bytes(buffer *found, const char *what, mg_bytes ours, mg_bytes recorded) {
    if (bytes_equal(ours, recorded))
        return;
    buffer_format(found, "\n    %s: ", what);
    hex_write(found, ours);
    buffer_text(found, ", recorded ");
    hex_write(found, recorded);
}

static void compare_fees(buffer *found, const record *source, const mg_result *result) {
    const json_t *last = json_array_get(source->events, json_array_size(source->events) - 1);
    require(text_is(last, "typeStr", FEE_STATEMENT));
    const mg_fee_statement *fees = &result->fee_statement;
    const struct {
        const char *name;
        uint64_t ours;
    } figures[] = {
        {"execution_gas_units", fees->execution_gas_units},
        {"io_gas_units", fees->io_gas_units},
        {"storage_fee_octas", fees->storage_fee_octas},
        {"storage_fee_refund_octas", fees->storage_fee_refund_octas},
    };
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        compare_number(found, figures[i].name, figures[i].ours,
                       number_at(at(last, "data"), figures[i].name));
    compare_number(found, "gas used", result->gas_used, number_at(source->root, "info.gasUsed"));
    if (!text_is(source->root, "info.vmStatus", result->vm_status))
        buffer_format(found, "\n    status: %s (%s)", result->vm_status, result->detail);
}

static mg_bytes event_key(const json_t *event) {
    buffer key = {0};
    if (!address_is(event, "key.accountAddress", "0x0")) {
        mg_address owner = address_at(event, "key.accountAddress");
        bcs_write_u64(&key, number_at(event, "key.creationNumber"));
        bcs_write_address(&key, &owner);
    }
    return keep_buffer(&key);
}

static void compare_events(buffer *found, const record *source, const mg_result *result,
                           mg_state *code) {
    compare_number(found, "events", result->event_count, json_array_size(source->events));
    for (size_t i = 0; i < result->event_count && i < json_array_size(source->events); i++) {
        const mg_event *ours = &result->events[i];
        const json_t *event = json_array_get(source->events, i);
        mg_bytes tag = type_tag_of(text_at(event, "typeStr"));
        compare_bytes(found, ours->type, ours->type_tag, tag);
        compare_bytes(found, ours->type, ours->data, encode_value(code, tag, at(event, "data")));
        compare_bytes(found, ours->type, ours->key, event_key(event));
        compare_number(found, ours->type, ours->sequence_number,
                       number_at(event, "sequenceNumber"));
    }
}

static void compare_writes(buffer *found, const record *source, const mg_result *result,
                           mg_state *code) {
    size_t count;
    mg_state_write *recorded = encode_slots(code, source->slots, &count);
    const json_t *sizes = at(source->root, "sizeInfo.writeOpSizeInfo");
    compare_number(found, "writes", result->write_count, count);
    for (size_t i = 0; i < result->write_count && i < count; i++) {
        const mg_write *ours = &result->writes[i];
        const char *name = ours->slot.name;
        compare_bytes(found, name, ours->key, recorded[i].key);
        compare_bytes(found, name, ours->value, recorded[i].value);
        compare_number(found, name, ours->kind == MG_WRITE_DELETE,
                       recorded[i].kind == MG_WRITE_DELETE);
        compare_number(found, name, ours->value.size,
                       number_at(json_array_get(sizes, i), "valueBytes"));
    }
    free(recorded);
}

/* --- One record --- */

static bool uses_only_framework(const record *source) {
    const json_t *call = at(source->request, "payload.entryFunctionPayload");
    if (call) {
        mg_address address = address_at(call, "function.module.address");
        return mg_address_is_special(&address);
    }
    mg_bytes code = base64_at(source->request, "payload.scriptPayload.code.bytecode");
    if (code.size == 0)
        return false;
    mv_rejection failure;
    mv_module *script = mv_read_script(code, &failure);
    assert_ok(script, failure.error);
    bool only = true;
    for (size_t i = 0; i < script->module_handle_count; i++)
        only = only && mg_address_is_special(script->module_handles[i].address);
    mv_module_free(script);
    return only;
}

typedef enum verdict {
    EXACT,
    DIFFERENT,
    NOT_REPRODUCIBLE,
    VERDICT_COUNT,
} verdict;

static verdict run_again(const record *source, const record *all, size_t count, network_day day,
                         buffer *report) {
    mg_transaction *transaction = request_rebuild(source, day.state);
    undo_record(source, transaction, all, count, day.state);
    mg_error error;
    mg_chain *chain = mg_chain_open(day.state, NULL, &error);
    assert_ok(chain, error);
    mg_result *result = test_run_balanced(
        chain, transaction, (mg_run_options){.replay = true, .report_discard = true}, NULL);
    buffer_format(report, "%s; execution %" PRIu64 ", IO %" PRIu64, day.description,
                  result->execution, result->io);
    size_t size_if_exact = report->size;
    compare_fees(report, source, result);
    compare_events(report, source, result, day.state);
    compare_writes(report, source, result, day.state);
    mg_result_free(result);
    mg_chain_close(chain);
    mg_transaction_free(transaction);
    return report->size == size_if_exact ? EXACT : DIFFERENT;
}

static verdict judge(const record *source, const record *all, size_t count, buffer *report) {
    network_day day = network_open(source);
    const char *obstacle =
        day.state ? undo_obstacle(source) : test_format("movegas refuses %s", day.description);
    if (obstacle)
        buffer_text(report, obstacle);
    verdict outcome = obstacle ? NOT_REPRODUCIBLE : run_again(source, all, count, day, report);
    mg_state_close(day.state);
    return outcome;
}

/* --- The suite --- */

static void recorded_transactions_are_exact(void **state) {
    (void)state;
    static const char *const names[] = {"exact", "different", "not reproducible"};
    size_t count;
    record *all = records_read(&count);
    size_t totals[VERDICT_COUNT] = {0};
    for (const record *source = all; source < all + count; source++) {
        if (!uses_only_framework(source))
            continue;
        buffer report = {0};
        verdict outcome = judge(source, all, count, &report);
        totals[outcome]++;
        print_message("%-16s %s: ", names[outcome], source->name);
        puts(buffer_string(&report));
        buffer_free(&report);
    }
    records_free(all, count);
    print_message("%zu exact, %zu different, %zu not reproducible\n", totals[EXACT],
                  totals[DIFFERENT], totals[NOT_REPRODUCIBLE]);
    assert_int_equal(totals[DIFFERENT], 0);
    /* The corpus is pinned, so a record that stops being exact shows here. */
    assert_int_equal(totals[EXACT], 29);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recorded_transactions_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
