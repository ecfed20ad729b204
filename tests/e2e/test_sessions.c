/* Looking into sessions, the folders of the Aptos CLI's `sim`, and the built-in chain's cache. */
#include "base/hex.h"
#include "tests/support/program.h"
#include "vm/state/key.h"
#include "vm/state/record.h"

#include <glob.h>
#include <movegas/chain.h>

#define TRANSFER "--function-id", "0x1::aptos_account::transfer", "--args", "address:0xb0b", "u64:5"
#define GROUP "0x1::object::ObjectGroup"
#define BALANCE "0x1::fungible_asset::FungibleStore.balance"

static const char *folder;

static json_t *succeed(test_run run) {
    assert_status(run, 0);
    json_t *result = json_object_get(run.json, "Result");
    require(result);
    return result;
}

#define movegas(...) run_movegas(folder, __VA_ARGS__)
#define view_store(...)                                                                            \
    succeed(movegas("sim", "view-resource-group", "--resource-group", GROUP,                       \
                    "--derived-object-address", "0xa", "--session", __VA_ARGS__))

static int make_session(void **unused) {
    (void)unused;
    folder = test_folder();
    succeed(movegas("session", "init", "chain"));
    for (int i = 0; i < 2; i++)
        succeed(movegas("run", TRANSFER, "--session", "chain"));
    return 0;
}

static void resources_are_viewed_by_name_and_are_null_if_absent(void **unused) {
    (void)unused;
    json_t *group = view_store("chain", "--account", "bob", "--label", "bob=0xb0b");
    assert_int_equal(json_number_at(group, BALANCE), 10);
    assert_true(json_is_null(view_store("chain", "--account", "0xdead")));
#define view(...) movegas("sim", "view-resource", "--session", "chain", __VA_ARGS__)
    json_t *id =
        succeed(view("--account", "std", "--resource", "aptos_framework::chain_id::ChainId"));
    assert_true(json_number_at(id, "id") > 0);
    const char *const absent[] = {"0x1::chain_id::ChainId", "0x1::chain_id::Other",
                                  "0x9::no::Such"};
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        assert_true(json_is_null(succeed(view("--account", "0xb0b", "--resource", absent[i]))));
    assert_status(view("--account", "0xb0b", "--resource", "nobody::a::B"), 1);
}

static void an_earlier_version_is_read_and_not_changed(void **unused) {
    (void)unused;
    json_t *then = view_store("chain", "--account", "0xb0b", "--ledger-version", "1");
    assert_int_equal(json_number_at(then, BALANCE), 5);
    json_t *first = succeed(movegas("replay", "--session", "chain", "--txn-id", "1"));
    json_t *again =
        succeed(movegas("run", TRANSFER, "--session", "chain", "--ledger-version", "0"));
    assert_int_equal(json_number_at(again, "gas_used"), json_number_at(first, "gas_used"));
    assert_int_equal(json_number_at(view_store("chain", "--account", "0xb0b"), BALANCE), 10);

    test_run future = movegas("run", TRANSFER, "--session", "chain", "--ledger-version", "3");
    assert_status(future, 1);
    assert_contains(future.err, "no version 3");
    json_t *copy =
        succeed(movegas("session", "init", "copy", "--session", "chain", "--ledger-version", "1"));
    assert_int_equal(json_number_at(copy, "version"), 0);
    assert_int_equal(json_number_at(view_store("copy", "--account", "0xb0b"), BALANCE), 5);
}

/* Writes an entry of delta.json. */
static bool add_entry(void *user, mg_bytes key, const mg_state_slot *slot, mg_error *error) {
    static const char *const kinds[] = {"code", "resource", "resource_group", "table_item"};
    buffer *out = user;
    key_parts parts;
    require(key_split(key, &parts));
    if (parts.kind == KEY_RAW)
        return true;
    char *text = mg_state_key_text(key);
    require(text);
    buffer_format(out, "\"%s::", kinds[parts.kind]);
    address_write(out, &parts.address);
    buffer_text(out, "::");
    if (parts.kind == KEY_TABLE_ITEM)
        hex_write(out, parts.name);
    else
        buffer_text(out, parts.kind == KEY_MODULE ? strrchr(text, ':') + 1 : strchr(text, '/') + 1);
    mg_free(text);
    buffer value = {0};
    slot_write(&value, slot);
    buffer_text(out, "\": \"");
    hex_write(out, buffer_bytes(&value));
    buffer_text(out, "\",\r\n");
    buffer_free(&value);
    return buffer_check(out, error);
}

static void a_folder_of_the_aptos_cli_is_named_and_can_be_copied(void **unused) {
    (void)unused;
    mg_error error;
    mg_state *state = mg_state_open_session(test_path(folder, "chain"), NULL, &error);
    buffer delta = {0};
    buffer_text(&delta, "\xef\xbb\xbf{");
    assert_ok(state && mg_state_each(state, add_entry, &delta, &error), error);
    mg_state_close(state);
    buffer_text(&delta, "\"raw::00\": null}");
    const char *path = test_write(test_path(folder, "sim/delta.json"), buffer_bytes(&delta));
    buffer_free(&delta);
    test_write_text(test_path(folder, "sim/config.json"), "{\"base\": \"Empty\", \"ops\": 2}");

    const test_run refused[] = {movegas("run", TRANSFER, "--session", "sim"),
                                movegas("sim", "init", "--path", "sim")};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_status(refused[i], 1);
        assert_contains(refused[i].err, "a session of the Aptos CLI");
    }
    succeed(movegas("session", "init", "ours", "--session", "sim"));
    assert_int_equal(json_number_at(view_store("ours", "--account", "0xb0b"), BALANCE), 10);
    assert_int_equal(test_count_entries(test_path(folder, "sim")), 2);

    test_write_text(path, "{\"resource::0x1::u8\": \"00\"}");
    assert_contains(movegas("session", "init", "bad", "--session", "sim").err,
                    "sim/delta.json: the key \"resource::0x1::u8\"");
}

static json_t *with_cache(const char *cache, const char *const *arguments) {
    const char *setting = test_format("MOVEGAS_CACHE_DIR=%s", cache);
    return succeed(
        run_command(&(test_command){.arguments = arguments, .environment = WORDS(setting)}));
}

static void a_damaged_builtin_chain_is_made_again_and_can_be_cleared(void **unused) {
    (void)unused;
    const char *cache = test_folder();
    const char *const *transfer = WORDS(test_program(), "run", "--builtin", TRANSFER);
    uint64_t gas_used = json_number_at(with_cache(cache, transfer), "gas_used");
    glob_t found;
    require(glob(test_path(cache, "builtin-*"), 0, NULL, &found) == 0);
    const char *path = test_format("%s", found.gl_pathv[0]);
    globfree(&found);
    mg_bytes whole = test_read(path);

    uint8_t *damaged = (uint8_t *)test_copy(whole.data, whole.size);
    damaged[whole.size / 2] ^= 4;
    const size_t sizes[] = {whole.size, whole.size / 2, 0};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        test_write(path, (mg_bytes){damaged, sizes[i]});
        assert_int_equal(json_number_at(with_cache(cache, transfer), "gas_used"), gas_used);
        assert_true(bytes_equal(test_read(path), whole));
    }
    json_t *size = with_cache(cache, WORDS(test_program(), "cache", "size"));
    assert_int_equal(json_number_at(size, "bytes"), whole.size);
    with_cache(cache, WORDS(test_program(), "cache", "clear"));
    assert_int_equal(test_count_entries(cache), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resources_are_viewed_by_name_and_are_null_if_absent),
        cmocka_unit_test(an_earlier_version_is_read_and_not_changed),
        cmocka_unit_test(a_folder_of_the_aptos_cli_is_named_and_can_be_copied),
        cmocka_unit_test(a_damaged_builtin_chain_is_made_again_and_can_be_cleared),
    };
    return cmocka_run_group_tests(tests, make_session, NULL);
}
