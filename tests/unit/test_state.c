/* Keys, forks and genesis files. */
#include "base/hex.h"
#include "tests/support/slots.h"
#include "vm/state/key.h"

static mg_error error;

static void check_key(mg_bytes key, key_kind kind, size_t billed_size, const char *expected) {
    key_parts parts;
    require(key_split(key, &parts));
    assert_int_equal(parts.kind, kind);
    assert_int_equal(parts.billed_size, billed_size);
    char *text = mg_state_key_text(key);
    assert_string_equal(text, expected);
    mg_free(text);
    for (size_t size = 0; size < key.size; size++)
        assert_false(key_split((mg_bytes){key.data, size}, &parts));
}

static void keys_come_apart(void **unused) {
    (void)unused;
    check_key(test_module_key("shop"), KEY_MODULE, 32 + 1 + 32 + 5, "0xc::shop");
    check_key(test_key("A"), KEY_RESOURCE, 32 + 1 + 32 + 5 + 2 + 1, "0x1/0x1::test::A");
    buffer item = {0};
    key_write_table_item(&item, &(mg_address)ADDRESS_OF(7), text_bytes("hi"));
    check_key(buffer_bytes(&item), KEY_TABLE_ITEM, 32 + 2, "table 0x7/0x6869");
    buffer_free(&item);
}

static void a_joined_key_splits_into_its_parts(void **unused) {
    (void)unused;
    static const uint8_t name[300] = {1, 2, 3};
    for (key_kind kind = KEY_MODULE; kind <= KEY_RAW; kind++) {
        for (size_t size = 0; size <= sizeof name; size++) {
            uint8_t key[2 * sizeof name];
            key_parts joined = {kind, ADDRESS_OF(kind == KEY_RAW ? 0 : 7), {name, size}, 0};
            key_parts split;
            key_join(&joined, key);
            require(key_split((mg_bytes){key, key_size(kind, joined.name)}, &split));
            assert_int_equal(split.kind, kind);
            assert_true(address_equal(&split.address, &joined.address));
            assert_true(bytes_equal(split.name, (mg_bytes){name, size}));
            assert_true(bytes_equal(split.name, joined.name));
            assert_int_equal(split.billed_size, joined.billed_size);
        }
    }
}

static bool count_slot(void *count, mg_bytes key, const mg_state_slot *slot, mg_error *unused) {
    (void)unused;
    *(size_t *)count += key.size && slot->exists;
    return true;
}

static size_t count_slots(mg_state *state) {
    size_t count = 0;
    assert_ok(mg_state_each(state, count_slot, &count, &error), error);
    return count;
}

static void a_fork_leaves_its_base_alone(void **unused) {
    (void)unused;
    mg_state *base = test_state(4);
    test_put(base, test_key("A"), "a");
    test_put(base, test_key("B"), "b");
    mg_state *fork = mg_state_fork(base, &error);
    test_put(fork, test_key("A"), NULL);
    test_put(fork, test_key("B"), "");
    assert_string_equal(test_get(base, test_key("A")), "a");
    mg_state_close(base);
    assert_string_equal(test_get(fork, test_key("A")), "absent");
    assert_string_equal(test_get(fork, test_key("B")), "");
    assert_int_equal(count_slots(fork), 2);
    assert_int_equal(mg_state_describe(fork).ledger_version, 5);
    assert_false(test_try_put(fork, text_bytes("no key"), "x", &error));
    mg_state_close(fork);
}

static void snapshots_end_in_order(void **unused) {
    (void)unused;
    mg_state *fork = test_state(4);
    mg_snapshot outer, inner;
    assert_ok(mg_state_snapshot(fork, &outer, &error), error);
    test_put(fork, test_module_key("m"), "code");
    assert_ok(mg_state_snapshot(fork, &inner, &error), error);
    test_put(fork, test_key("A"), "a");
    uint64_t code = mg_state_code_revision(fork);
    assert_ok(mg_state_rollback(fork, inner, &error), error);
    assert_int_equal(mg_state_code_revision(fork), code);
    assert_ok(mg_state_rollback(fork, outer, &error), error);
    assert_true(mg_state_code_revision(fork) > code);
    assert_int_equal(mg_state_describe(fork).ledger_version, 1);
    assert_false(mg_state_rollback(fork, inner, &error));
    assert_ok(mg_state_release(fork, outer, &error), error);
    assert_false(mg_state_rollback(fork, outer, &error));
    mg_state_close(fork);
}

static void rollback_agrees_with_a_model(void **unused) {
    (void)unused;
    enum {
        KEYS = 6,
        DEPTH = 4
    };
    struct model {
        const char *values[KEYS];
        mg_snapshot snapshot;
    } now = {0}, saved[DEPTH];
    size_t depth = 0;
    test_random random = {7};
    mg_state *fork = test_state(4);
    for (int step = 0; step < 2000; step++) {
        size_t key = test_random_below(&random, KEYS);
        uint64_t action = test_random_below(&random, 8);
        if (action == 0 && depth < DEPTH) {
            assert_ok(mg_state_snapshot(fork, &now.snapshot, &error), error);
            saved[depth++] = now;
        } else if (action == 1 && depth) {
            depth = 1 + test_random_below(&random, depth);
            now = saved[depth - 1];
            assert_ok(mg_state_rollback(fork, now.snapshot, &error), error);
        } else if (action == 2 && depth) {
            assert_ok(mg_state_release(fork, saved[--depth].snapshot, &error), error);
        } else {
            now.values[key] = action == 3 ? NULL : test_format("%d", step);
            test_put(fork, test_key(test_format("K%zu", key)), now.values[key]);
        }
        key = test_random_below(&random, KEYS);
        assert_string_equal(test_get(fork, test_key(test_format("K%zu", key))),
                            now.values[key] ? now.values[key] : "absent");
    }
    mg_state_close(fork);
}

static const char *save_small_genesis(void) {
    mg_state *state = test_state(9);
    mg_state_write write = {test_key("Paid"), MG_WRITE_CREATE, text_bytes("v"), {true, 40, 2, 99}};
    assert_ok(mg_state_commit(state, &(mg_commit){.writes = &write, .write_count = 1}, &error),
              error);
    const char *path = test_path(test_folder(), "genesis.blob");
    assert_ok(mg_state_save_genesis(state, path, &error), error);
    mg_state_close(state);
    return path;
}

static void a_saved_genesis_keeps_deposits(void **unused) {
    (void)unused;
    mg_state *state = mg_state_open_genesis(save_small_genesis(), &error);
    assert_ok(state, error);
    mg_state_slot slot;
    assert_ok(mg_state_read(state, test_key("Paid"), &slot, &error), error);
    assert_true(slot.metadata.present && slot.metadata.slot_deposit == 40 &&
                slot.metadata.bytes_deposit == 2 && slot.metadata.creation_time_us == 99);
    assert_false(test_try_put(state, test_key("A"), "a", &error));
    assert_contains(error.message, "read-only");
    mg_state_close(state);
}

static void a_cut_or_foreign_genesis_is_named(void **unused) {
    (void)unused;
    mg_bytes whole = test_read(save_small_genesis());
    const char *path = test_path(test_folder(), "bad.blob");
    for (size_t size = 0; size < whole.size; size++) {
        assert_null(mg_state_open_genesis(test_write(path, (mg_bytes){whole.data, size}), &error));
        assert_int_equal(error.code, MG_ERROR_FORMAT);
        assert_contains(error.message, size < 3 ? "not a genesis file" : "truncated");
        assert_contains(error.message, "bad.blob");
    }
    assert_null(mg_state_open_genesis(test_write_text(path, "{\"json\": true}"), &error));
    assert_contains(error.message, "not a genesis file");
}

static void published_genesis_files_open(void **unused) {
    (void)unused;
    static const struct {
        const char *name;
        size_t slots; /* 0 where we know of no independent count */
        uint8_t chain_id;
    } files[] = {
        {"mainnet-launch.blob", 1394, 1},  {"devnet-2024-02.blob", 0, 0},
        {"devnet-2024-03.blob", 0, 0},     {"devnet-2024-09.blob", 0, 0},
        {"devnet-2025-02.blob", 0, 0},     {"devnet-2025-10.blob", 0, 0},
        {"devnet-2026-03.blob", 0, 0},     {"devnet-2026-04.blob", 0, 0},
        {"devnet-2026-07.blob", 302, 243},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        mg_state *state = mg_state_open_genesis(test_corpus_path(files[i].name), &error);
        assert_ok(state, error);
        uint8_t chain_id;
        assert_ok(mg_state_chain_id(state, &chain_id, &error), error);
        if (files[i].slots) {
            assert_int_equal(count_slots(state), files[i].slots);
            assert_int_equal(chain_id, files[i].chain_id);
        }
        mg_state_close(state);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_come_apart),
        cmocka_unit_test(a_joined_key_splits_into_its_parts),
        cmocka_unit_test(a_fork_leaves_its_base_alone),
        cmocka_unit_test(snapshots_end_in_order),
        cmocka_unit_test(rollback_agrees_with_a_model),
        cmocka_unit_test(a_saved_genesis_keeps_deposits),
        cmocka_unit_test(a_cut_or_foreign_genesis_is_named),
        cmocka_unit_test(published_genesis_files_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
