/* Fingerprints, the listing of an account, and going back in a session. */
#include "base/bcs.h"
#include "base/hex.h"
#include "tests/support/node.h"
#include "tests/support/slots.h"
#include "vm/move/tag.h"
#include "vm/state/key.h"

#include <movegas/replay.h>
#include <movegas/slots.h>
#include <sqlite3.h>

enum {
    CHAIN_ID = 4
};

static mg_error error;
static const mg_address owner = ADDRESS_OF(0xc);

static mg_state *open_session(const char *folder) {
    mg_state *state = mg_state_open_session(folder, NULL, &error);
    assert_ok(state, error);
    return state;
}

static mg_state *fork_of(mg_state *base) {
    mg_state *fork = mg_state_fork(base, &error);
    assert_ok(fork, error);
    return fork;
}

static const char *fingerprint(mg_state *state) {
    uint8_t hash[MG_HASH_SIZE];
    char digits[2 * MG_HASH_SIZE + 1];
    assert_ok(mg_state_fingerprint(state, hash, &error), error);
    return test_format("%s", hex_format((mg_bytes){hash, sizeof hash}, digits));
}

static void run_sql(const char *folder, const char *sql) {
    sqlite3 *db;
    require(sqlite3_open(test_path(folder, "session.db"), &db) == SQLITE_OK);
    require(sqlite3_exec(db, sql, NULL, NULL, NULL) == SQLITE_OK);
    sqlite3_close(db);
}

/* The same random writes go to a session, to a fork of a session and to memory. */
static void a_fingerprint_follows_the_content_alone(void **unused) {
    (void)unused;
    const char *folder = test_session(CHAIN_ID);
    mg_state *base = open_session(test_session(CHAIN_ID));
    mg_state *states[] = {test_state(CHAIN_ID), fork_of(base), open_session(folder)};
    assert_ok(mg_session_expect_commits(states[2], &error), error);
    test_random random = {1};
    for (int step = 0; step < 200; step++) {
        mg_bytes key = test_key(test_format("K%d", (int)test_random_below(&random, 4)));
        const char *const values[] = {NULL, "a", "b"};
        const char *value = values[test_random_below(&random, COUNT_OF(values))];
        bool changes = strcmp(test_get(states[0], key), value ? value : "absent") != 0;
        const char *before = fingerprint(states[0]);
        if (step == 100) /* as if release 0.1 had made the steps so far */
            run_sql(folder, "DROP TABLE sums");
        assert_string_equal(fingerprint(states[2]), before);
        for (size_t i = 0; i < COUNT_OF(states); i++) {
            test_put(states[i], key, value);
            assert_string_equal(fingerprint(states[i]), fingerprint(states[0]));
        }
        assert_int_equal(strcmp(fingerprint(states[0]), before) != 0, changes);
    }
    for (size_t i = 0; i < COUNT_OF(states); i++)
        mg_state_close(states[i]);
    mg_state_close(base);
    assert_int_equal(test_count_entries(folder), 1);
}

static void a_session_goes_on_from_an_earlier_version(void **unused) {
    (void)unused;
    const char *folder = test_session(CHAIN_ID);
    mg_state *state = open_session(folder);
    test_put(state, test_key("A"), "first");
    const char *then = fingerprint(state);
    test_put(state, test_key("A"), "second");
    test_put(state, test_key("B"), "second");
    assert_string_equal(test_get(state, test_key("B")), "second");
    assert_false(mg_session_truncate(state, 4, &error));
    assert_ok(mg_session_truncate(state, 1, &error), error);
    assert_string_equal(test_get(state, test_key("B")), "absent");
    assert_string_equal(fingerprint(state), then);
    test_put(state, test_key("C"), "other");
    mg_state_close(state);
    state = open_session(folder);
    assert_int_equal(mg_state_describe(state).ledger_version, 2);
    assert_string_equal(test_get(state, test_key("A")), "first");
    mg_state_close(state);
}

/* The struct tag of 0x1::test::NAME. */
static void write_type(buffer *out, const char *name) {
    assert_ok(tag_parse_struct(test_format("0x1::test::%s", name), out, &error), error);
}

/* The owner's group, with a member for each letter. */
static void put_group(mg_state *state, const char *letters) {
    buffer type = {0};
    buffer key = {0};
    buffer value = {0};
    write_type(&type, "Group");
    key_write_group(&key, &owner, buffer_bytes(&type));
    bcs_write_uleb(&value, strlen(letters));
    for (const char *letter = letters; *letter; letter++) {
        write_type(&value, test_copy(letter, 1));
        bcs_write_string(&value, "m");
    }
    mg_state_write write = {buffer_bytes(&key), MG_WRITE_MODIFY, buffer_bytes(&value), {0}};
    assert_ok(mg_state_commit(state, &(mg_commit){.writes = &write, .write_count = 1}, &error),
              error);
    buffer_free(&type);
    buffer_free(&key);
    buffer_free(&value);
}

static bool add_text(void *user, const char *name, mg_bytes value, mg_error *failure) {
    (void)failure;
    const char **text = user;
    *text = test_format("%s%s=%s ", *text, name, test_copy(value.data, value.size));
    return true;
}

static const char *listed(mg_state *state, bool modules) {
    const char *text = "";
    assert_ok((modules ? mg_state_each_module : mg_state_each_resource)(state, &owner, add_text,
                                                                        (void *)&text, &error),
              error);
    return text;
}

static void check_listing(mg_state *base) {
    assert_string_equal(listed(base, false),
                        "0x1::code::PackageRegistry=p 0x1::test::A=m 0x1::test::B=m ");
    const char *modules = listed(base, true);
    assert_int_equal(strlen(modules), 45 * strlen("m00=c "));
    assert_contains(modules, "m19=c m20=c m21=c");

    mg_state *fork = fork_of(base);
    put_group(fork, "BC");
    test_put(fork, test_registry_key(), NULL);
    test_put(fork, test_module_key("m20"), NULL);
    test_put(fork, test_module_key("m21"), "new");
    assert_string_equal(listed(fork, false), "0x1::test::B=m 0x1::test::C=m ");
    assert_contains(listed(fork, true), "m19=c m21=new m22=c");
    assert_string_not_equal(fingerprint(fork), fingerprint(base));
    const char *members = "";
    assert_ok(
        mg_state_each_member(fork, &owner, "0x1::test::Group", add_text, (void *)&members, &error),
        error);
    assert_string_equal(members, "0x1::test::B=m 0x1::test::C=m ");
    mg_state_close(fork);
    mg_state_close(base);
}

static void an_account_is_listed_on_a_session_and_on_a_fullnode(void **unused) {
    (void)unused;
    const char *folder = test_session(CHAIN_ID);
    mg_state *state = open_session(folder);
    assert_ok(mg_session_expect_commits(state, &error), error);
    for (int i = 0; i < 45; i++)
        test_put(state, test_module_key(test_format("m%02d", i)), "c");
    test_put(state, test_registry_key(), "p");
    put_group(state, "AB");
    check_listing(state);

    test_node *node = test_node_start(folder);
    state = mg_state_open_node(&(mg_node_options){.url = test_node_url(node), .no_cache = true},
                               &error);
    assert_ok(state, error);
    check_listing(state);
    test_node_stop(node);
}

/* BCS orders a map by its serialised keys, so a short name comes before a longer one. */
static void a_write_set_is_recorded_in_the_order_of_bcs(void **unused) {
    (void)unused;
    const mg_state_write writes[] = {
        {test_module_key("aa"), MG_WRITE_CREATE, text_bytes("1"), {0}},
        {test_module_key("z"), MG_WRITE_CREATE, text_bytes("2"), {0}},
    };
    const char *folder = test_session(CHAIN_ID);
    mg_state *state = open_session(folder);
    assert_ok(mg_state_commit(state, &(mg_commit){.writes = writes, .write_count = 2}, &error),
              error);
    mg_state_close(state);
    size_t first = writes[1].key.size + 3;
    size_t second = writes[0].key.size + 3;
    for (int is_old = 0; is_old < 2; is_old++) {
        mg_ledger *ledger = mg_ledger_open_session(folder, NULL, &error);
        mg_record *record =
            ledger ? mg_ledger_record(ledger, 1, mg_transaction_length, &error) : NULL;
        assert_ok(record, error);
        const uint8_t *changes = record->bytes.data + record->bytes.size - first - second;
        assert_memory_equal(changes, writes[1].key.data, writes[1].key.size);
        assert_true(bytes_equal(record->commit.writes[1].value, writes[0].value));

        /* Release 0.1 kept the order in which they were given. */
        buffer sql = {0};
        buffer_text(&sql, "UPDATE steps SET record = x'");
        hex_write(&sql, (mg_bytes){record->bytes.data, record->bytes.size - first - second});
        hex_write(&sql, (mg_bytes){changes + first, second});
        hex_write(&sql, (mg_bytes){changes, first});
        buffer_text(&sql, "'");
        run_sql(folder, buffer_string(&sql));
        buffer_free(&sql);
        mg_record_free(record);
        mg_ledger_close(ledger);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fingerprint_follows_the_content_alone),
        cmocka_unit_test(a_session_goes_on_from_an_earlier_version),
        cmocka_unit_test(an_account_is_listed_on_a_session_and_on_a_fullnode),
        cmocka_unit_test(a_write_set_is_recorded_in_the_order_of_bcs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
