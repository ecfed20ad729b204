/* A charge's fields add up to it, each at the price of its own bytes, under names that an author
 * would use. */
#include "tests/support/assembler.h"
#include "tests/support/profile.h"

#include "base/bcs.h"
#include "base/hex.h"
#include "profiler/log/log.h"

#include <movegas/inspect.h>
#include <movegas/merge.h>
#include <movegas/profiler.h>
#include <movegas/render.h>

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum {
    BYTE_FEE = 400, /* the built-in chain's, in octas */
    SLOT_FEE = 400000,
    FIELD_COUNT = 4,
    ROUNDS = 24,
};

static const mg_log_charge *find_charge(const mg_gaslog *log, mg_charge_kind kind,
                                        const char *part) {
    for (size_t i = 0; i < log->charge_count; i++)
        if (log->charges[i].kind == kind && strstr(log->charges[i].name, part))
            return &log->charges[i];
    FAIL("no charge is for %s", part);
}

static const mg_field *find_field(mg_query *query, const mg_log_charge *charge, const char *name) {
    size_t count;
    const mg_field *const *fields = mg_query_fields(query, charge, &count, NULL);
    for (size_t i = 0; i < count; i++)
        if (strcmp(fields[i]->name, name) == 0)
            return fields[i];
    FAIL("%s has no field %s", charge->name, name);
}

static void assert_fields_add_up(const mg_gaslog *log) {
    mg_query *query = profile_query(log);
    for (const mg_log_charge *charge = log->charges; charge < log->charges + log->charge_count;
         charge++) {
        size_t count;
        const mg_field *const *fields = mg_query_fields(query, charge, &count, NULL);
        require(fields);
        assert_int_equal(count > 0,
                         charge->kind == MG_CHARGE_LOAD || charge->kind >= MG_CHARGE_EVENT);
        mg_cost sum = {0};
        for (size_t i = 0; i < count; i++)
            mg_cost_add(&sum, &fields[i]->self);
        if (count == 0)
            continue;
        assert_int_equal(sum.gas, charge->gas.units);
        assert_int_equal(sum.amount[MG_CATEGORY_STORAGE_FEE], charge->fee);
        assert_int_equal(sum.amount[MG_CATEGORY_STORAGE_REFUND], charge->refund);
        assert_int_equal(mg_money_compare(cost_gas_worth(&sum), charge->gas.worth), 0);
    }
    const mg_reads *reads = mg_query_reads(query, NULL);
    require(reads);
    assert_int_equal(reads->fixed.units + reads->rounding.units + reads->used.units +
                         reads->unused.units,
                     log->total.amount[MG_CATEGORY_IO_READS]);
    mg_query_close(query);
}

static const char *encoded(const mg_gaslog *log) {
    uint8_t *data;
    size_t size;
    buffer text = {0};
    require(mg_gaslog_encode(log, &data, &size, NULL));
    hex_write(&text, (mg_bytes){data, size});
    const char *copy = test_format("%s", buffer_string(&text));
    buffer_free(&text);
    mg_free(data);
    return copy;
}

/* --- Random structs, made, rewritten and deleted --- */

typedef struct shape {
    const char *type;
    size_t size;    /* of its scalar */
    unsigned depth; /* of the vectors around that */
} shape;

static const shape SHAPES[] = {
    {"u8", 1, 0},
    {"u64", 8, 0},
    {"u256", 32, 0},
    {"address", 32, 0},
    {"vector<u8>", 1, 1},
    {"vector<u16>", 2, 1},
    {"vector<u128>", 16, 1},
    {"vector<vector<u8>>", 1, 2},
    {"vector<vector<u32>>", 4, 2},
};

static void write_value(buffer *out, test_random *random, size_t size, unsigned depth) {
    size_t count = depth ? test_random_below(random, depth == 1 ? 160 : 6) : size;
    if (depth)
        bcs_write_uleb(out, count);
    for (size_t i = 0; i < count; i++) {
        if (depth)
            write_value(out, random, size, depth - 1);
        else
            buffer_byte(out, (uint8_t)test_random_next(random));
    }
}

/* The last two fields lie in an enum in a struct. */
static mg_bytes random_module(unsigned round, const shape *const *shapes) {
    return assemble(test_format(
        "module 0xa11ce::m%u version 7\n"
        "enum Kind has store, drop { Plain, Full { c: %s, d: %s } }\n"
        "struct Inner has store, drop { kind: Kind }\n"
        "struct Box has key, drop { a: %s, b: %s, inner: Inner }\n"
        "public entry fun put(owner: &signer, a: %s, b: %s, c: %s, d: %s) acquires Box {\n"
        "  ld_const HERE; exists Box; br_false fresh; ld_const HERE; move_from Box; pop\n"
        "fresh: move_loc owner; move_loc a; move_loc b; move_loc c; move_loc d\n"
        "  pack_variant Kind.Full; pack Inner; pack Box; move_to Box; ret }\n"
        "public entry fun take() acquires Box { ld_const HERE; move_from Box; pop; ret }\n"
        "const HERE: address = @0xa11ce",
        round, shapes[2]->type, shapes[3]->type, shapes[0]->type, shapes[1]->type, shapes[0]->type,
        shapes[1]->type, shapes[2]->type, shapes[3]->type));
}

static mg_gaslog *run_and_keep(mg_chain *chain, const char *function,
                               const char *const *arguments) {
    mg_gaslog *log = profile_run(chain, test_call("0xa11ce", function, arguments), NULL);
    test_commit(chain, test_call("0xa11ce", function, arguments));
    assert_fields_add_up(log);
    return log;
}

static mg_gaslog *put_random(mg_chain *chain, unsigned round, const shape *const *shapes,
                             test_random *random, uint64_t *sizes) {
    const char *arguments[FIELD_COUNT + 1] = {0};
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        buffer value = {0};
        buffer text = {0};
        write_value(&value, random, shapes[i]->size, shapes[i]->depth);
        hex_write(&text, buffer_bytes(&value));
        arguments[i] = test_format("raw:%s", buffer_string(&text));
        sizes[i] = value.size;
        buffer_free(&value);
        buffer_free(&text);
    }
    return run_and_keep(chain, test_format("0xa11ce::m%u::put", round), arguments);
}

static void check_life(mg_gaslog *const logs[3], const uint64_t *first, const uint64_t *second) {
    static const char *const NAMES[FIELD_COUNT] = {"a", "b", "c", "d"};
    mg_query *queries[3];
    const mg_log_charge *writes[3];
    for (size_t i = 0; i < 3; i++) {
        queries[i] = profile_query(logs[i]);
        writes[i] = find_charge(logs[i], MG_CHARGE_WRITE, "::Box");
    }
    assert_int_equal(
        find_field(queries[0], writes[0], "slot")->self.amount[MG_CATEGORY_STORAGE_FEE], SLOT_FEE);
    assert_int_equal(
        find_field(queries[2], writes[2], "slot")->self.amount[MG_CATEGORY_STORAGE_REFUND],
        SLOT_FEE);
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        const mg_field *made = find_field(queries[0], writes[0], NAMES[i]);
        const mg_field *rewritten = find_field(queries[1], writes[1], NAMES[i]);
        const mg_field *freed = find_field(queries[2], writes[2], NAMES[i]);
        assert_int_equal(made->total.amount[MG_CATEGORY_STORAGE_FEE], first[i] * BYTE_FEE);
        assert_int_equal(made->total.gas, first[i] * 890);
        assert_int_equal(rewritten->total_old_size, first[i]);
        assert_int_equal(rewritten->total_size, second[i]);
        if (second[i] > first[i])
            assert_string_equal(mg_field_verb(writes[1], rewritten), "grow");
        assert_int_equal(freed->total_old_size, second[i]);
        /* A slot that shrank keeps the deposit of its greatest size. */
        assert_true(freed->total.amount[MG_CATEGORY_STORAGE_REFUND] >= second[i] * BYTE_FEE);
    }
    for (size_t i = 0; i < 3; i++)
        mg_query_close(queries[i]);
}

static mg_gaslog *merge_all(mg_gaslog *const *logs, size_t count, bool backwards) {
    mg_merger *merger = mg_merger_new(NULL);
    for (size_t i = 0; i < count; i++)
        require(mg_merger_add(merger, logs[backwards ? count - 1 - i : i], NULL));
    mg_error error;
    mg_gaslog *sum = mg_merger_result(merger, &error);
    assert_ok(sum, error);
    mg_merger_free(merger);
    return sum;
}

static void each_field_pays_for_its_own_bytes(void **state) {
    (void)state;
    test_random random = {18};
    mg_chain *chain = test_chain(NULL, NULL);
    for (unsigned round = 0; round < ROUNDS; round++) {
        const shape *shapes[FIELD_COUNT];
        for (size_t i = 0; i < FIELD_COUNT; i++)
            shapes[i] = &SHAPES[test_random_below(&random, COUNT_OF(SHAPES))];
        test_install(chain, random_module(round, shapes));
        uint64_t first[FIELD_COUNT];
        uint64_t second[FIELD_COUNT];
        mg_gaslog *logs[4];
        logs[0] = put_random(chain, round, shapes, &random, first);
        logs[1] = put_random(chain, round, shapes, &random, second);
        logs[2] = run_and_keep(chain, test_format("0xa11ce::m%u::take", round), NULL);
        check_life(logs, first, second);
        logs[3] = put_random(chain, round, shapes, &random, first);

        mg_gaslog *sum = merge_all(logs, COUNT_OF(logs), false);
        mg_gaslog *other = merge_all(logs, COUNT_OF(logs), true);
        assert_fields_add_up(sum);
        assert_string_equal(encoded(sum), encoded(other));
        mg_gaslog_free(sum);
        mg_gaslog_free(other);
        for (size_t i = 0; i < COUNT_OF(logs); i++)
            mg_gaslog_free(logs[i]);
    }
    mg_chain_close(chain);
}

/* --- Names, reads and exports --- */

static const char *folded(const mg_gaslog *log, mg_graph graph, bool with_fields) {
    char *text;
    mg_error error;
    const mg_render_options options = {.graph = graph};
    assert_ok((with_fields ? mg_render_with_fields : mg_render)(
                  log, MG_FORMAT_FOLDED, &options, &(mg_output){.data = &text}, &error),
              error);
    const char *copy = test_format("%s", text);
    mg_free(text);
    return copy;
}

static mg_gaslog *plain_log(mg_chain *chain, mg_transaction *transaction) {
    mg_profiler *profiler = mg_profiler_new(NULL, NULL);
    require(profiler && mg_chain_attach(chain, mg_profiler_hooks(profiler), NULL));
    mg_result_free(mg_chain_run(chain, transaction, NULL, NULL));
    mg_chain_detach(chain, profiler);
    mg_gaslog *log = mg_profiler_take(profiler, NULL);
    require(log);
    mg_profiler_free(profiler);
    mg_transaction_free(transaction);
    return log;
}

static void stores_are_named_by_owner_and_plain_exports_stay(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    mg_gaslog *log = profile_run(chain, test_transfer("0xa11ce", "0xb0b", 5), NULL);
    mg_gaslog *plain = plain_log(chain, test_transfer("0xa11ce", "0xb0b", 5));
    assert_fields_add_up(log);
    assert_contains(
        folded(log, MG_GRAPH_STORAGE, true),
        "create<0xb0b's APT store>;value;0x1::fungible_asset::FungibleStore;balance 3200\n");
    const char *gas = folded(log, MG_GRAPH_EXEC_IO, true);
    assert_contains(gas, "load<the sender's APT store>;page rounding ");
    assert_contains(gas, "modify<the sender's APT store>;value;0x1::fungible_asset::FungibleStore;"
                         "balance (changed) 7120\n");
    for (mg_graph graph = MG_GRAPH_EXEC_IO; graph <= MG_GRAPH_STORAGE; graph++) {
        assert_string_equal(folded(log, graph, false), folded(plain, graph, false));
        assert_string_equal(folded(plain, graph, true), folded(plain, graph, false));
    }

    /* What one log does not know, their sum does not claim. */
    mg_gaslog *sum = merge_all((mg_gaslog *[]){log, plain}, 2, false);
    assert_int_equal(sum->detail_count, 0);
    mg_gaslog_free(sum);
    mg_gaslog_free(plain);
    mg_gaslog_free(log);
    mg_chain_close(chain);
}

static const mg_row *find_row(mg_query *query, mg_grouping grouping, const char *part) {
    const mg_table *table = mg_query_top(query, grouping, (mg_order){0}, NULL);
    for (size_t i = 0; table && i < table->row_count; i++)
        if (strstr(table->rows[i].name, part))
            return &table->rows[i];
    FAIL("no row is named %s", part);
}

static void keys_are_decoded_and_reads_explained(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    profile_publish(chain, profile_example("patterns"), "0xa11ce", MG_ARTIFACTS_ALL);
    test_commit(chain, test_call("0xa11ce", "0xa11ce::dear::set_up",
                                 ARGUMENTS(test_format("hex:%0*d", 10000, 0))));
    mg_gaslog *log = run_and_keep(chain, "0xa11ce::dear::sell_out", ARGUMENTS("string:walnut"));
    mg_query *query = profile_query(log);
    assert_string_equal(find_row(query, MG_BY_WRITE, "Stock.by_name[b\"walnut\"]")->kind, "modify");
    assert_string_equal(find_row(query, MG_BY_FIELD, "Stock.by_name[] (key)")->kind, "rewrite");
    assert_int_equal(find_row(query, MG_BY_NATIVE_TYPE, "borrow_box_mut<vector<u8>, u64")->count,
                     1);
    mg_query_close(query);
    mg_gaslog_free(log);

    log = run_and_keep(chain, "0xa11ce::dear::afford", ARGUMENTS("u64:9"));
    query = profile_query(log);
    const mg_reads *reads = mg_query_reads(query, NULL);
    assert_int_equal(reads->size, 8 + 2 + 5000);
    assert_int_equal(reads->used_size, 8);
    assert_int_equal(reads->fixed.units, 3023850);
    assert_int_equal(reads->rounding.units, (2 * 4096 - 5010) * 1510);
    assert_int_equal(reads->unused.units, 5002 * 1510);
    mg_query_close(query);

    /* A file whose fields do not add up is refused. */
    ((log_field *)detail_of(log, find_charge(log, MG_CHARGE_LOAD, "Listing"))->fields)->size++;
    mg_error error;
    assert_null(log_copy(log, &error));
    assert_contains(error.message, "its fields do not add up");
    mg_gaslog_free(log);
    mg_chain_close(chain);
}

static void like_reads_of_one_line_are_one_cause(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    profile_publish(chain, profile_example("patterns"), "0xa11ce", MG_ARTIFACTS_ALL);
    mg_gaslog *log = run_and_keep(chain, "0xa11ce::dear::pay", ARGUMENTS("address:0xb0b", "u64:1"));
    mg_query *query = profile_query(log);
    const mg_row *row = find_row(query, MG_BY_CAUSE, "first reads of");
    assert_contains(row->text, "coin::transfer");
    assert_int_equal(row->self.gas, log->total.amount[MG_CATEGORY_IO_READS]);
    mg_query_close(query);
    mg_gaslog_free(log);
    mg_chain_close(chain);
}

/* Its layout's code for a vector is 5 on the chain, and was 6 in the sessions of movegas 0.1. */
static void a_closure_is_measured_with_what_it_captured(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    mg_inspector *inspector = mg_chain_inspector(chain, NULL);
    const mg_type *function =
        mg_inspect_tag(inspector, (mg_bytes){(const uint8_t[]){11, 0, 0, 0}, 4}, NULL);
    require(function);
    for (unsigned code = 5; code <= 6; code++) {
        buffer value = {0};
        require(
            hex_read(test_format("070100%064x016d0166000100000000000000%02x0201%016x", 1, code, 0),
                     &value, NULL));
        size_t size = 0;
        mg_error error;
        assert_ok(mg_inspect_size(inspector, function, buffer_bytes(&value), &size, &error), error);
        assert_int_equal(size, value.size);
        char *json = mg_inspect_value(inspector, function, buffer_bytes(&value), &error);
        assert_ok(json, error);
        assert_contains(json, "[\"0\"]");
        mg_free(json);
        buffer_free(&value);
    }
    mg_inspector_close(inspector);
    mg_chain_close(chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_field_pays_for_its_own_bytes),
        cmocka_unit_test(stores_are_named_by_owner_and_plain_exports_stay),
        cmocka_unit_test(keys_are_decoded_and_reads_explained),
        cmocka_unit_test(like_reads_of_one_line_are_one_cause),
        cmocka_unit_test(a_closure_is_measured_with_what_it_captured),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
