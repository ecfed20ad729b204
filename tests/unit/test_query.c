/* Tables, listings, filters and names, on a log whose figures are known. */
#include "tests/support/assembler.h"
#include "tests/support/feed.h"

#include <movegas/query.h>

#define LONG_A "0xc94e111111111111111111111111111111111111111111111111111111111111"
#define LONG_B "0xc94e122222222222222222222222222222222222222222222222222222222222"
#define LONG_C "0x551f333333333333333333333333333333333333333333333333333333333333"

typedef struct fixture {
    mg_gaslog *log;
    mg_query *query;
} fixture;

static void sum_recursively(feed *run, size_t depth) {
    feed_call(run, "0xcafe::shop::sum");
    feed_step(run, 0, MG_OP_ADD, 1000);
    feed_step(run, 1, MG_OP_CALL, 100);
    if (depth)
        sum_recursively(run, depth - 1);
    feed_return(run);
}

static mg_gaslog *shop(void) {
    feed *run = feed_begin(NULL);
    feed_intrinsic(run, "intrinsic", 2000000);
    feed_call(run, "0xcafe::shop::buy");
    feed_step(run, MG_OFFSET_ENTRY, MG_OP_CREATE_TY, 400);
    for (uint64_t i = 0; i < 3; i++) {
        feed_step(run, 0, MG_OP_MUL, 3000000);
        feed_step(run, 1, MG_OP_POP, 10);
        feed_step(run, 2, MG_OP_CALL_GENERIC, 500);
        feed_call(run, "0x1::table::add<u64, u8>");
        feed_step(run, 0, MG_OP_CALL_GENERIC, 700);
        feed_native(run, "0x1::table::add_box<u64, u8>", 6000);
        mg_slot item = feed_table_item(LONG_A, "0xcafe::0xcafe::shop::Shop.stock", "u8", i);
        feed_load(run, item, 0, 0);
        feed_write(run, (feed_change){item, .new_size = 1, .cost = 90000, .fee = 41000});
        feed_return(run);
        feed_return(run);
    }
    feed_step(run, 3, MG_OP_CALL, 100);
    sum_recursively(run, 2);
    feed_step(run, 4, MG_OP_MOVE_FROM, 10);
    feed_load(run, feed_resource(LONG_B, "0xcafe::shop::Cart"), 10, 300000);
    feed_write(run, (feed_change){feed_resource(LONG_B, "0xcafe::shop::Cart"), .old_size = 10,
                                  .cost = 80000, .refund = 50000});
    feed_event(run, LONG_C "::shop::Sold", 50, 4450, 0);
    mg_gaslog *log = feed_end(run);
    feed_source(log, "::buy", 10,
                "fun buy() {\n  x * x;\n  table::add();\n  sum();\n  take();\n}\n",
                (uint32_t[]){1, 1, 2, 3, 4}, 5);
    feed_source(log, "::sum", 20, "fun sum() { 1 + sum() }\n", (uint32_t[]){0}, 1);
    return log;
}

static mg_query *open_query(const mg_gaslog *log, const char *focus, const char *ignore) {
    mg_error error;
    mg_query *query = mg_query_open(log, &(mg_query_options){focus, ignore}, &error);
    assert_ok(query, error);
    return query;
}

static int set_up(void **state) {
    static fixture shared;
    shared.log = shop();
    shared.query = open_query(shared.log, NULL, NULL);
    *state = &shared;
    return 0;
}

static int tear_down(void **state) {
    fixture *given = *state;
    mg_query_close(given->query);
    mg_gaslog_free(given->log);
    return 0;
}

static const mg_table *top(mg_query *query, mg_grouping grouping, mg_order order) {
    mg_error error;
    const mg_table *table = mg_query_top(query, grouping, order, &error);
    assert_ok(table, error);
    return table;
}

static const mg_row *row_named(const mg_table *table, const char *name) {
    for (size_t i = 0; i < table->row_count; i++)
        if (strcmp(table->rows[i].name, feed_name(name)) == 0)
            return &table->rows[i];
    FAIL("no row for %s", name);
}

static uint32_t find(mg_query *query, const char *pattern) {
    mg_error error;
    size_t count;
    const uint32_t *found = mg_query_find(query, pattern, &count, &error);
    assert_ok(found, error);
    assert_int_equal(count, 1);
    return found[0];
}

static void assert_same_cost(const mg_cost *a, const mg_cost *b) {
    assert_memory_equal(a->amount, b->amount, sizeof a->amount);
    assert_int_equal(a->gas, b->gas);
    assert_int_equal(mg_money_compare(a->net, b->net), 0);
}

static void whole_tables_add_up_to_the_total(void **state) {
    const fixture *given = *state;
    const mg_grouping whole[] = {MG_BY_FUNCTION, MG_BY_LINE, MG_BY_MODULE, MG_BY_CATEGORY,
                                 MG_BY_CAUSE};
    for (size_t i = 0; i < COUNT_OF(whole); i++)
        assert_same_cost(&top(given->query, whole[i], (mg_order){0})->total, &given->log->total);
    const mg_table *functions = top(given->query, MG_BY_FUNCTION, (mg_order){0});
    const mg_table *lines = top(given->query, MG_BY_LINE, (mg_order){0});
    for (size_t i = 0; i < functions->row_count; i++) {
        mg_cost sum = {0};
        for (size_t j = 0; j < lines->row_count; j++)
            if (strcmp(lines->rows[j].name, functions->rows[i].name) == 0)
                mg_cost_add(&sum, &lines->rows[j].self);
        assert_same_cost(&sum, &functions->rows[i].self);
    }
}

static void the_ranking_names_the_users_lines(void **state) {
    const fixture *given = *state;
    const mg_table *causes = top(given->query, MG_BY_CAUSE, (mg_order){0});
    assert_string_equal(causes->rows[0].kind, "create");
    assert_string_equal(mg_query_fold(given->query, causes->rows[0].name, 0),
                        "0xcafe::shop::Shop.stock[*]");
    assert_string_equal(causes->rows[0].place, "shop.move:12");
    assert_string_equal(causes->rows[0].text, "table::add();");
    assert_int_equal(causes->rows[0].count, 3);
    assert_int_equal(causes->rows[0].self.net.octas, 123027);
    assert_string_equal(causes->rows[1].place, "shop.move:11");
    assert_int_equal(row_named(causes, "0x1::table::add")->self.gas, 3 * 6700);
    assert_int_equal(causes->rows[causes->row_count - 1].self.net.octas, 8 - 50000);
    const mg_table *lines = top(given->query, MG_BY_LINE, (mg_order){.measure = MG_MEASURE_GAS});
    assert_int_equal(lines->rows[0].line, 11);
    assert_int_equal(lines->rows[0].count, 3);
    assert_string_equal(row_named(lines, "0x1::table::add_box")->place, "shop.move:12");
}

static void recursion_is_counted_once(void **state) {
    const fixture *given = *state;
    const mg_grouping groupings[] = {MG_BY_FUNCTION, MG_BY_LINE};
    for (size_t i = 0; i < COUNT_OF(groupings); i++) {
        const mg_row *sum =
            row_named(top(given->query, groupings[i], (mg_order){0}), "0xcafe::shop::sum");
        assert_int_equal(sum->count, 3);
        assert_int_equal(sum->self.gas, 3300);
        assert_int_equal(sum->total.gas, 3300);
    }
    const mg_table *callers = mg_query_callers(given->query, find(given->query, "sum"), NULL);
    require(callers && callers->row_count == 2);
    assert_string_equal(callers->rows[0].place, "shop.move:13");
    assert_int_equal(callers->rows[0].total.gas, 3300);
    assert_int_equal(callers->rows[1].total.gas, 2200);
    const mg_table *callees = mg_query_callees(given->query, find(given->query, "buy"), NULL);
    require(callees && callees->row_count == 2);
    assert_string_equal(callees->rows[0].name, "0x1::table::add");
    assert_int_equal(callees->rows[0].count, 3);
}

static void tables_of_charges(void **state) {
    const fixture *given = *state;
    const mg_row *cart =
        row_named(top(given->query, MG_BY_KEY, (mg_order){0}), "0xcafe::shop::Cart at " LONG_B);
    assert_int_equal(cart->self.gas, 380000);
    assert_int_equal(cart->line, 14);
    assert_int_equal(top(given->query, MG_BY_READ, (mg_order){0})->row_count, 4);
    assert_int_equal(top(given->query, MG_BY_WRITE, (mg_order){0})->total.gas, 350000);
    assert_int_equal(top(given->query, MG_BY_EVENT, (mg_order){0})->rows[0].size, 50);
    assert_int_equal(top(given->query, MG_BY_NATIVE, (mg_order){0})->rows[0].count, 3);
    assert_int_equal(
        row_named(top(given->query, MG_BY_OPCODE, (mg_order){0}), "call_generic")->count, 6);
}

static void a_listing_has_cost_in_the_margin(void **state) {
    const fixture *given = *state;
    const mg_listing *listing =
        mg_query_list(given->query, find(given->query, "0xcafe::shop::buy"), false, NULL);
    require(listing && listing->is_source && listing->line_count == 6);
    assert_int_equal(listing->lines[0].self.gas, 400);
    assert_int_equal(listing->lines[1].self.gas, 9000030);
    assert_int_equal(listing->lines[2].total.amount[MG_CATEGORY_STORAGE_FEE], 123000);
    mg_cost sum = {0};
    for (size_t i = 0; i < listing->line_count; i++)
        mg_cost_add(&sum, &listing->lines[i].total);
    assert_same_cost(&sum, &listing->total);
    listing = mg_query_list(given->query, find(given->query, "add"), false, NULL);
    require(listing && !listing->is_source);
    assert_string_equal(listing->lines[1].text, "call_generic");
}

static void disassembly_comes_from_the_logs_bytecode(void **state) {
    (void)state;
    feed *run = feed_begin(NULL);
    feed_module(run, assemble("module 0xa::m fun f() { ld_u64 7; abort }"));
    feed_call(run, "0xa::m::f");
    feed_step(run, 0, MG_OP_LD_U64, 220);
    feed_step(run, 1, MG_OP_ABORT, 221);
    feed_totals(run)->stop = feed_site(run);
    mg_gaslog *log = feed_end(run);
    mg_query *query = open_query(log, NULL, NULL);
    const mg_listing *listing = mg_query_list(query, 0, false, NULL);
    require(listing && listing->line_count == 3);
    assert_contains(listing->lines[0].text, "fun f");
    assert_string_equal(listing->lines[1].text, "ld_u64 7");
    assert_true(listing->lines[2].is_stop && !listing->lines[1].is_stop);
    mg_query_close(query);
    mg_gaslog_free(log);
}

static void focus_and_ignore_split_the_total(void **state) {
    const fixture *given = *state;
    mg_query *focused = open_query(given->log, "table::(add|remove)$", NULL);
    mg_query *ignoring = open_query(given->log, NULL, "table::(add|remove)$");
    mg_cost sum = *mg_query_total(focused);
    assert_int_equal(sum.gas, 3 * 96700);
    assert_same_cost(
        &row_named(top(focused, MG_BY_FUNCTION, (mg_order){0}), "0xcafe::shop::buy")->total, &sum);
    mg_cost_add(&sum, mg_query_total(ignoring));
    assert_same_cost(&sum, &given->log->total);
    mg_query_close(focused);
    mg_query_close(ignoring);
    mg_error error;
    assert_null(mg_query_open(given->log, &(mg_query_options){.focus = "nothing"}, &error));
    assert_contains(error.message, "no function in the gas log matches 'nothing'");
    assert_null(mg_query_open(given->log, &(mg_query_options){.ignore = "(a"}, &error));
    assert_contains(error.message, "not a valid pattern");
}

static void short_names_never_look_alike(void **state) {
    const fixture *given = *state;
    assert_string_equal(mg_query_shorten(given->query, LONG_A " " LONG_B " " LONG_C "::shop 0x1"),
                        "0xc94e11.. 0xc94e12.. 0x551f..::shop 0x1");
    const char *type = "0x1::table::add<u64, 0x1::table::Box<vector<u8>>>";
    assert_string_equal(mg_query_fold(given->query, type, 0),
                        "table::add<u64, table::Box<vector<u8>>>");
    assert_string_equal(mg_query_fold(given->query, type, 35), "table::add<u64, table::Box<..>>");
    assert_string_equal(mg_query_fold(given->query, type, 1), "table::add<..>");
    assert_string_equal(mg_query_fold(given->query, "<script>", 1), "<script>");

    mg_gaslog *log = shop();
    const char *labels[][2] = {{LONG_A, "twin"}, {LONG_B, "twin"}, {"0xcafe", "store"}};
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        mg_address address;
        assert_true(mg_address_parse(labels[i][0], &address, NULL));
        assert_true(mg_gaslog_label(log, &address, labels[i][1], NULL));
    }
    mg_query *query = open_query(log, "store::shop::sum", NULL);
    assert_string_equal(mg_query_shorten(query, feed_name(LONG_A " 0xcafe::shop")),
                        "twin(0xc94e11..) store::shop");
    mg_query_close(query);
    mg_gaslog_free(log);
}

static void a_deep_tree_needs_no_stack(void **state) {
    (void)state;
    feed *run = feed_begin(&(feed_options){.instruction_count = 1});
    for (size_t i = 0; i < 30000; i++) {
        feed_call(run, "0xa::m::f");
        feed_step(run, 0, MG_OP_CALL, 1);
    }
    mg_gaslog *log = feed_end(run);
    mg_query *query = open_query(log, NULL, NULL);
    assert_int_equal(top(query, MG_BY_LINE, (mg_order){0})->rows[0].total.gas, 30000);
    mg_query_close(query);
    mg_gaslog_free(log);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_tables_add_up_to_the_total),
        cmocka_unit_test(the_ranking_names_the_users_lines),
        cmocka_unit_test(recursion_is_counted_once),
        cmocka_unit_test(tables_of_charges),
        cmocka_unit_test(a_listing_has_cost_in_the_margin),
        cmocka_unit_test(disassembly_comes_from_the_logs_bytecode),
        cmocka_unit_test(focus_and_ignore_split_the_total),
        cmocka_unit_test(short_names_never_look_alike),
        cmocka_unit_test(a_deep_tree_needs_no_stack),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
