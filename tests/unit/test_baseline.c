/* Diffs, baseline files and the gate. */
#include "tests/support/feed.h"
#include "tests/support/profile.h"

#include "profiler/log/log.h"

#include <movegas/diff.h>

static mg_gaslog *run_example(const char *name, const char *address, const char *function) {
    mg_chain *chain = test_chain(NULL, NULL);
    profile_publish(chain, profile_example(name), address, MG_ARTIFACTS_ALL);
    mg_gaslog *log = profile_run(
        chain,
        test_call(address, test_format("%s::%s", address, function),
                  (const char *[]){strstr(name, "counter") ? "u32:30" : "u64:30", NULL}),
        NULL);
    mg_chain_close(chain);
    return log;
}

/* Frees the log. */
static mg_baseline *add_case(mg_baseline *baseline, const char *name, mg_gaslog *log) {
    mg_error error;
    baseline = baseline ? baseline : mg_baseline_new(&error);
    assert_ok(baseline && mg_baseline_add(baseline, name, log, &error), error);
    mg_gaslog_free(log);
    return baseline;
}

static const char *text_of(const mg_baseline *baseline) {
    const char *path = test_path(test_folder(), "gas.baseline");
    mg_error error;
    assert_ok(mg_baseline_write(baseline, path, &error), error);
    return test_read_text(path);
}

/* Frees the baseline, and gives it back as read from its file. */
static mg_baseline *through_file(mg_baseline *baseline) {
    mg_error error;
    mg_baseline *again = mg_baseline_decode(text_bytes(text_of(baseline)), &error);
    assert_ok(again, error);
    assert_string_equal(text_of(again), text_of(baseline));
    mg_baseline_free(baseline);
    return again;
}

static mg_diff *diff_of(const mg_baseline *before, const mg_baseline *after) {
    mg_error error;
    mg_diff *diff = mg_diff_baselines(before, after, NULL, &error);
    assert_ok(diff, error);
    const mg_changes *whole[] = {&diff->cases, &diff->categories, &diff->functions, &diff->lines};
    for (size_t i = 0; i < COUNT_OF(whole); i++) {
        uint64_t gas = diff->before.gas;
        for (size_t j = 0; j < whole[i]->row_count; j++)
            gas += whole[i]->rows[j].after.gas - whole[i]->rows[j].before.gas;
        assert_int_equal(gas, diff->after.gas);
    }
    mg_cost sum = {0};
    for (size_t i = 0; i < diff->node_count; i++)
        mg_cost_add(&sum, &diff->nodes[i].after_self);
    assert_true(costs_equal(&sum, &diff->after));
    return diff;
}

static mg_gate *gate_of(const mg_baseline *before, const mg_baseline *after, const char *text) {
    mg_error error;
    mg_limit limit;
    assert_ok(!text || mg_limit_parse(text, &limit, &error), error);
    mg_gate *gate = mg_gate_check(before, after, &limit, text != NULL, &error);
    assert_ok(gate, error);
    return gate;
}

static void one_added_instruction_fails_the_gate_at_its_line(void **state) {
    (void)state;
    mg_baseline *before =
        through_file(add_case(NULL, NULL, run_example("counter", "0xa11ce", "counter::add")));
    mg_baseline *after =
        add_case(NULL, NULL, run_example("counter_grown", "0xb0b", "counter::add"));
    mg_gate *gate = gate_of(before, after, NULL);
    require(!gate->passed && gate->case_count == 1);
    const mg_gate_case *failed = &gate->cases[0];
    print_message("%s: %s\n", failed->name, failed->message);
    assert_true(failed->after.gas - failed->before.gas < 10000);
    assert_string_equal(failed->call_path, "counter::add > counter::next");
    assert_string_equal(failed->function, "counter::next");
    assert_string_equal(failed->place, "counter.move:8");
    assert_contains(failed->message, "counter.move:8: value + ((doubled as u128) as u64)");
    mg_diff *diff = diff_of(before, after);
    require(diff->is_by_function && diff->functions.row_count == 2);
    assert_string_equal(diff->functions.rows[0].name, "counter::next");
    mg_diff_free(diff);
    mg_baseline_free(before);

    before = add_case(NULL, NULL, run_example("counter", "0xa11ce", "counter::add"));
    diff = diff_of(before, after);
    require(diff->lines.row_count == 2); /* the other is the module's one more byte */
    assert_string_equal(diff->lines.rows[0].place, "counter.move:8");
    assert_false(diff->lines.rows[0].is_added);
    assert_string_equal(diff->lines.rows[1].kind, "dependency");
    mg_diff_free(diff);
    mg_gate_free(gate);
    mg_baseline_free(before);
    mg_baseline_free(after);
}

static void another_address_is_no_change(void **state) {
    (void)state;
    mg_baseline *here =
        add_case(NULL, NULL, run_example("leaderboard", "0xa11ce", "leaderboard::play"));
    mg_baseline *there =
        add_case(NULL, NULL, run_example("leaderboard", "0xb0b", "leaderboard::play"));
    assert_string_equal(text_of(here), text_of(there));
    mg_baseline *better =
        add_case(NULL, NULL, run_example("leaderboard_optimized", "0xb0b", "leaderboard::play"));
    mg_diff *diff = diff_of(here, better);
    assert_string_equal(diff->functions.rows[0].name, "leaderboard::score");
    assert_string_equal(diff->lines.rows[0].name, "leaderboard::score");
    /* Four lines became two: the hot one is paired with the one that looks like it. */
    assert_string_equal(diff->lines.rows[0].text, "score = score + sum;");
    assert_string_equal(diff->lines.rows[1].text, "while (earlier <= round) {");
    assert_int_equal(diff->keys.row_count, 0);
    mg_diff_free(diff);
    mg_baseline_free(here);
    mg_baseline_free(there);
    mg_baseline_free(better);
}

/* A function whose instruction N costs `costs[N]` and lies on line N + 1 of `source`. */
static mg_gaslog *log_of(const char *source, const uint64_t *costs, uint64_t fee) {
    static const uint32_t LINES[] = {0, 1, 2, 3, 4};
    feed *run = feed_begin(NULL);
    feed_call(run, "0xcafe::shop::buy");
    uint16_t count = 0;
    for (; costs[count]; count++)
        feed_step(run, count, MG_OP_NOP, costs[count]);
    feed_native(run, "0x1::table::add_box", 0);
    feed_write(run,
               (feed_change){feed_table_item("0xb", "0xb::0xcafe::shop::Shop.stock", "u8", fee),
                             .new_size = 1, .fee = fee});
    mg_gaslog *log = feed_end(run);
    feed_source(log, "::buy", 1, source, LINES, count);
    return log;
}

static mg_baseline *simple(uint64_t gas, uint64_t fee) {
    return add_case(NULL, "buy", log_of("add();\n", (uint64_t[]){gas, 0}, fee));
}

static void moved_split_and_renamed_lines_are_no_change(void **state) {
    (void)state;
    mg_baseline *before =
        add_case(NULL, NULL, log_of("a\nb(c)\nd\ne\n", (uint64_t[]){1, 20, 3, 4, 0}, 9));
    mg_baseline *edits[] = {
        add_case(NULL, NULL, log_of("d\na\n  b(c)\ne\n", (uint64_t[]){3, 1, 20, 4, 0}, 9)),
        add_case(NULL, NULL, log_of("a\nb(\nc)\nd\ne\n", (uint64_t[]){1, 15, 5, 3, 4, 0}, 9)),
        add_case(NULL, NULL, log_of("a\nx(y)\nz\ne\n", (uint64_t[]){1, 20, 3, 4, 0}, 9)),
        add_case(NULL, NULL, log_of("a\nnew\nx(y)\nd\ne\n", (uint64_t[]){1, 7, 20, 3, 4, 0}, 9)),
    };
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        mg_diff *diff = diff_of(before, edits[i]);
        assert_int_equal(diff->lines.row_count, i == 3);
        assert_true(i < 3 ||
                    (diff->lines.rows[0].is_added && !strcmp(diff->lines.rows[0].text, "new")));
        mg_diff_free(diff);
        mg_baseline_free(edits[i]);
    }
    mg_baseline_free(before);
}

static void limits_go_by_figure_direction_and_size(void **state) {
    (void)state;
    const struct {
        uint64_t gas, fee;
        const char *limit;
        const char *failure;
    } cases[] = {
        {1001, 500, "0", "gas grew from 1000 to 1001 internal units, by more than 0;"},
        {1001, 500, "1", NULL},
        {999, 500, "0", NULL},
        {999, 500, "-0", "gas fell"},
        {1025, 500, "2.5%", NULL},
        {1026, 500, "+2.5%", "by more than 2.5%"},
        {899, 500, "execution=+-10%",
         "execution fell from 1000 to 899 internal units, by more than 10%"},
        {2000, 500, "io_reads=0", NULL},
        {1000, 501, "gas=0", NULL},
        {1000, 501, "0", "most in shop::buy, at shop.move:1: add();"},
        {1001, 500, "net=0", "net grew"},
    };
    mg_baseline *before = through_file(simple(1000, 500));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mg_baseline *after = simple(cases[i].gas, cases[i].fee);
        mg_gate *gate = gate_of(before, after, cases[i].limit);
        assert_int_equal(gate->passed, !cases[i].failure);
        assert_contains(gate->cases[0].message, cases[i].failure ? cases[i].failure : "within");
        mg_gate_free(gate);
        mg_baseline_free(after);
    }
    mg_baseline_free(before);
    const char *bad[] = {"",       "%",   "1.5", "1.00001%",
                         "time=1", "--1", "1%%", "99999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(mg_limit_parse(bad[i], &(mg_limit){0}, NULL));
}

static void new_removed_and_repriced_cases_are_named(void **state) {
    (void)state;
    const uint64_t costs[] = {5, 0};
    mg_baseline *before = add_case(simple(1, 1), "old", log_of("a\n", costs, 1));
    mg_baseline *after = add_case(simple(1, 1), "new", log_of("a\n", costs, 1));
    mg_gate *gate = gate_of(before, after, NULL);
    require(gate->passed && gate->case_count == 3);
    assert_int_equal(gate->cases[0].verdict, MG_VERDICT_SAME);
    assert_int_equal(gate->cases[1].verdict, MG_VERDICT_NEW);
    assert_int_equal(gate->cases[2].verdict, MG_VERDICT_REMOVED);
    mg_gate_free(gate);
    add_case(after, "old",
             feed_end(feed_begin(&(feed_options){.schedule = &(mg_gas_parameter){"instr.nop", 1},
                                                 .schedule_size = 1})));
    gate = gate_of(before, after, NULL);
    assert_false(gate->passed);
    assert_int_equal(gate->cases[2].verdict, MG_VERDICT_OTHER_SCHEDULE);
    mg_diff *diff = diff_of(before, after);
    assert_true(diff->schedules_differ);
    mg_diff_free(diff);
    mg_gate_free(gate);
    mg_baseline_free(before);
    mg_baseline_free(after);
}

static void the_file_is_sorted_text(void **state) {
    (void)state;
    mg_baseline *baseline = add_case(NULL, "z", feed_end(feed_begin(NULL)));
    add_case(baseline, "a \"\n\xff", log_of("b\\\na\n", (uint64_t[]){1, 2, 0}, 9));
    assert_true(mg_baseline_set_note(baseline, "growth", "linear\n", NULL));
    baseline = through_file(baseline);
    assert_string_equal(mg_baseline_note(baseline, "growth"), "linear\n");
    const char *text = text_of(baseline);
    const char *schedule = test_copy(strstr(text, "schedule \""), strlen("schedule \"") + 16);
    assert_contains(text, "movegas baseline 2\n#");
    assert_string_equal(
        strstr(text, "\nschedule"),
        test_format("\n%s\" gas_version=43\n\n"
                    "case \"a \\\"\\x0a\\xff\" execution=3 storage_fee=9\n"
                    "  in \"shop\" buy=3/0/0/9\n\n"
                    "case \"z\"\n\n"
                    "note \"growth\" \"linear\\x0a\"\n\n"
                    "# A hash of each source line, by which a failure names the one that changed.\n"
                    "source \"shop::buy\" 0605 be43\n\nend\n",
                    schedule));
    mg_baseline_free(baseline);

    buffer windows = {0};
    buffer_text(&windows, "\xef\xbb\xbf");
    for (const char *at = text; *at; at++)
        buffer_format(&windows, *at == '\n' ? "\r%c" : "%c", *at);
    baseline = mg_baseline_decode(buffer_bytes(&windows), NULL);
    require(baseline);
    assert_string_equal(text_of(baseline), text);
    mg_baseline_free(baseline);
    buffer_free(&windows);
}

static void damaged_files_are_refused_with_the_place(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"{}", "not a movegas baseline"},
        {"movegas baseline 3\n", "newer movegas"},
        {"movegas baseline 2\ncase \"a\"\nend", "line 2: the case a has no schedule"},
        {"movegas baseline 2\n  in \"m\" f=1\nend", "line 2: it belongs under a case"},
        {"movegas baseline 2\nschedule \"1\"\ncase \"a\" execution=1\n  in \"m\" f=2\nend",
         "line 4: the lines of the case a add up to more than its total"},
        {"movegas baseline 2\nschedule \"1\"\ncase \"a\" execution=1,000\nend",
         "execution is not a whole number"},
        {"movegas baseline 2\nsource \"m::f\" 12345\nend", "four hex digits"},
        {"movegas baseline 2\n<<<<<<< HEAD\n", "a merge has left a conflict"},
        {"movegas baseline 1\n", "cut short"},
        {"movegas baseline 1\n\n<<<<<<< HEAD\n", "line 3: \"<<<<<<<\" has no meaning"},
        {"movegas baseline 1\ncase \"a\" schedule=1 execution=1\nend", "do not add up"},
        {"movegas baseline 1\ncase \"a\" schedule=1\n  function \"f\"\nend",
         "line 3: it is wrongly indented"},
        {"movegas baseline 1\ncase \"a\" schedule=1\n line \"f\"\nend", "belongs in a function"},
    };
    mg_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(mg_baseline_decode(text_bytes(cases[i][0]), &error));
        assert_contains(error.message, cases[i][1]);
    }
    mg_baseline *whole = add_case(simple(7, 8), "b", log_of("a\nb\n", (uint64_t[]){1, 2, 0}, 9));
    mg_bytes text = text_bytes(text_of(whole));
    test_random random = {5};
    for (size_t i = 0; i < 3000; i++) {
        uint8_t *byte = (uint8_t *)&text.data[test_random_below(&random, text.size)];
        uint8_t old = *byte;
        *byte = (uint8_t) " \n\"\\=x1"[test_random_below(&random, 8)];
        mg_baseline *damaged = mg_baseline_decode(text, &error);
        if (damaged) {
            mg_diff_free(diff_of(damaged, whole));
            mg_gate_free(gate_of(damaged, whole, "+-0"));
        }
        mg_baseline_free(damaged);
        *byte = old;
    }
    mg_baseline_free(whole);
}

static void logs_folders_and_baselines_compare_alike(void **state) {
    (void)state;
    const char *folder = test_folder();
    mg_error error;
    assert_null(mg_baseline_open(folder, &error));
    assert_contains(error.message, "no .gaslog file");
    mg_gaslog *log = log_of("a\n", (uint64_t[]){5, 0}, 9);
    const char *path = test_write(test_path(folder, "a.gaslog"), feed_encoded(log));
    mg_baseline *own = add_case(NULL, NULL, log);
    const char *paths[] = {path, folder, test_write_text(test_path(folder, "base"), text_of(own))};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        mg_baseline *opened = mg_baseline_open(paths[i], &error);
        assert_ok(opened, error);
        assert_string_equal(text_of(opened), text_of(own));
        mg_baseline_free(opened);
    }
    mg_baseline_free(own);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_added_instruction_fails_the_gate_at_its_line),
        cmocka_unit_test(another_address_is_no_change),
        cmocka_unit_test(moved_split_and_renamed_lines_are_no_change),
        cmocka_unit_test(limits_go_by_figure_direction_and_size),
        cmocka_unit_test(new_removed_and_repriced_cases_are_named),
        cmocka_unit_test(the_file_is_sorted_text),
        cmocka_unit_test(damaged_files_are_refused_with_the_place),
        cmocka_unit_test(logs_folders_and_baselines_compare_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
