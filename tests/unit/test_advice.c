/* Each piece of advice names its line, and following it saves about what it promised. Repricing a
 * log gives what running the transaction again does. */
#include "tests/support/profile.h"

#include "profiler/log/log.h"

#include <movegas/reprice.h>

#include <inttypes.h>

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *blob(size_t size) {
    return test_format("hex:%0*d", (int)size * 2, 0);
}

static mg_transaction *call(const char *module, const char *function,
                            const char *const *arguments) {
    return test_call("0xa11ce", test_format("0xa11ce::%s::%s", module, function), arguments);
}

static mg_chain *advice_chain(void) {
    mg_chain *chain = test_chain(NULL, NULL);
    profile_publish(chain, profile_example("advice"), "0xa11ce", MG_ARTIFACTS_ALL);
    test_commit(chain, call("costly", "set_up", ARGUMENTS(blob(4000))));
    test_commit(chain, call("frugal", "set_up", ARGUMENTS(blob(4000))));
    return chain;
}

static double octas(mg_money money) {
    return (double)money.octas + money.millionths / 1e6;
}

/* A transaction's cost apart from its own size and its own module's, which the two differ in. */
static double comparable_cost(const mg_gaslog *log) {
    mg_money cost = log->total.net;
    for (size_t i = 0; i < log->charge_count; i++) {
        const mg_log_charge *charge = &log->charges[i];
        if (charge->kind == MG_CHARGE_INTRINSIC || charge->kind == MG_CHARGE_TRANSACTION ||
            (charge->kind == MG_CHARGE_DEPENDENCY && !strstr(charge->name, "maths")))
            cost = mg_money_subtract(cost, charge->gas.worth);
    }
    return octas(cost);
}

static void following_advice_saves_what_it_promised(void **state) {
    (void)state;
    const struct {
        const char *rule;
        const char *function;
        const char *const *arguments;
        const char *const *frugal_arguments;
    } cases[] = {
        {"large-rewrite", "visit", NULL, NULL},
        {"many-slots", "mark", ARGUMENTS("u64:20"), NULL},
        {"unchanged-write", "set_level", ARGUMENTS("u64:3"), NULL},
        {"copy-in-loop", "scan", ARGUMENTS(blob(2000), "u64:50"), NULL},
        {"single-use-dependency", "check", ARGUMENTS("u64:1", "u64:2"), NULL},
        {"large-event", "post", ARGUMENTS(blob(5000)), ARGUMENTS(blob(32))},
    };
    mg_chain *chain = advice_chain();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *const *arguments = cases[i].arguments;
        mg_gaslog *before = profile_run(chain, call("costly", cases[i].function, arguments), NULL);
        arguments = cases[i].frugal_arguments ? cases[i].frugal_arguments : arguments;
        mg_gaslog *after = profile_run(chain, call("frugal", cases[i].function, arguments), NULL);
        assert_int_equal(before->failures + after->failures, 0);
        mg_query *query = profile_query(before);
        size_t count;
        const mg_advice *advice = mg_query_advice(query, &count, NULL);
        for (; count && strcmp(advice->rule, cases[i].rule) != 0; count--)
            advice++;
        if (count == 0)
            FAIL("%s is not among the advice", cases[i].rule);
        double saved = comparable_cost(before) - comparable_cost(after);
        print_message("%s at %s promised %.0f octas and saved %.0f\n", advice->rule, advice->place,
                      octas(advice->saving), saved);
        assert_int_equal(
            advice->line,
            profile_line(profile_list(query, cases[i].function), cases[i].rule)->number);
        assert_in_range((uint64_t)(100 * saved / octas(advice->saving)), 90, 110);
        mg_query_close(query);
        query = profile_query(after);
        advice = mg_query_all_advice(query, &count, NULL);
        require(advice);
        for (size_t j = 0; j < count; j++)
            assert_string_not_equal(advice[j].rule, cases[i].rule);
        mg_query_close(query);
        mg_gaslog_free(before);
        mg_gaslog_free(after);
    }
    mg_chain_close(chain);
}

/* The log's schedule, with the prices whose keys hold `part` multiplied. */
static const char *write_schedule(const mg_gaslog *log, const char *part, uint64_t factor,
                                  uint64_t version) {
    buffer out = {0};
    buffer_format(&out, "{\"feature_version\": %" PRIu64 ", \"entries\": [", version);
    for (size_t i = 0; i < log->schedule_size; i++) {
        const mg_gas_parameter *entry = &log->schedule[i];
        buffer_format(&out, "%s[\"%s\", %" PRIu64 "]", i ? "," : "", entry->name,
                      entry->value * (strstr(entry->name, part) ? factor : 1));
    }
    buffer_text(&out, "]}");
    const char *path = test_write(test_path(test_folder(), "schedule.json"), buffer_bytes(&out));
    buffer_free(&out);
    return path;
}

static mg_transaction *marking(void) {
    return call("costly", "mark", ARGUMENTS("u64:5"));
}

static void repricing_agrees_with_a_second_run_or_says_so(void **state) {
    (void)state;
    const struct {
        const char *part;
        const char *caveat;
    } cases[] = {
        {"no such key", NULL},
        {"instr.", NULL},
        {"instr.copy_loc.per_abs", NULL},
        {"instr.call_generic.base", NULL},
        {"subst_ty", NULL},
        {"_byte_write", NULL},
        {"_slot_write", NULL},
        {"_read", "0x1::table::add_box"},
        {"dependency_per_byte", NULL},
        {"min_transaction_gas", NULL},
        {"storage_fee_per_state_slot", NULL},
        {"storage_fee_per_state_byte", NULL},
        {"instr.call_generic.per_ty_arg", "call_generic"},
        {"table.add_box.base", "0x1::table::add_box"},
        {"misc.abs_val.u64", "copy_loc"},
    };
    mg_chain *chain = advice_chain();
    mg_gaslog *log = profile_run(chain, marking(), NULL);
    mg_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = write_schedule(log, cases[i].part, 3, log->gas_version);
        mg_repricing *repriced = mg_reprice_file(log, path, &error);
        assert_ok(repriced, error);
        mg_chain *other = mg_chain_open(mg_chain_state(chain),
                                        &(mg_chain_options){.gas_schedule_path = path}, &error);
        assert_ok(other, error);
        mg_gaslog *again = profile_run(other, marking(), NULL);
        assert_int_equal(repriced->caveat_count, cases[i].caveat != NULL);
        assert_true(i == 0 || !costs_equal(&again->total, &log->total));
        if (cases[i].caveat) {
            assert_contains(repriced->caveats[0], cases[i].caveat);
            assert_true(repriced->unsure[MG_CATEGORY_EXECUTION] > 0);
        } else if (!costs_equal(&repriced->after, &again->total) ||
                   repriced->gas_used != again->gas_used ||
                   mg_money_compare(repriced->after.net, again->total.net) != 0) {
            FAIL("%s: %" PRIu64 " is not %" PRIu64, cases[i].part, repriced->after.gas,
                 again->total.gas);
        }
        mg_gaslog_free(again);
        mg_chain_close(other);
        mg_repricing_free(repriced);
    }
    mg_repricing *repriced =
        mg_reprice_file(log, write_schedule(log, "instr.", 100000, 44), &error);
    require(repriced && repriced->caveat_count == 2);
    assert_contains(repriced->caveats[0], "would pass its gas limit");
    assert_contains(repriced->caveats[1], "prices of gas version 44");
    mg_repricing_free(repriced);
    assert_null(mg_reprice(log, 44, NULL, 0, &error));
    mg_gaslog_free(log);
    mg_chain_close(chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(following_advice_saves_what_it_promised),
        cmocka_unit_test(repricing_agrees_with_a_second_run_or_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
