#include "tests/support/slots.h"

#include "base/hex.h"
#include "vm/state/key.h"

static const mg_address framework = ADDRESS_OF(1);
static const mg_address publisher = ADDRESS_OF(0xc);

static mg_bytes lasting(buffer *key) {
    mg_bytes copy = {(const uint8_t *)test_copy(key->data, key->size), key->size};
    buffer_free(key);
    return copy;
}

static mg_bytes resource_key(const mg_address *owner, const char *module, const char *name) {
    buffer key = {0};
    key_write_framework_resource(&key, owner, module, name);
    return lasting(&key);
}

mg_bytes test_key(const char *name) {
    return resource_key(&framework, "test", name);
}

mg_bytes test_module_key(const char *name) {
    buffer key = {0};
    key_write_module(&key, &publisher, text_bytes(name));
    return lasting(&key);
}

mg_bytes test_registry_key(void) {
    return resource_key(&publisher, "code", "PackageRegistry");
}

mg_state *test_state(uint8_t chain_id) {
    mg_error error;
    mg_state *state = mg_state_fork(NULL, &error);
    assert_ok(state, error);
    test_put(state, resource_key(&framework, "chain_id", "ChainId"), test_format("%c", chain_id));
    return state;
}

const char *test_session(uint8_t chain_id) {
    mg_error error;
    const char *folder = test_folder();
    mg_state *origin = test_state(chain_id);
    assert_ok(mg_session_create(folder, origin, &error), error);
    mg_state_close(origin);
    return folder;
}

bool test_try_put(mg_state *state, mg_bytes key, const char *value, mg_error *error) {
    mg_state_write write = {.key = key, .kind = value ? MG_WRITE_MODIFY : MG_WRITE_DELETE};
    write.value = text_bytes(value ? value : "");
    return mg_state_commit(state, &(mg_commit){.writes = &write, .write_count = 1}, error);
}

void test_put(mg_state *state, mg_bytes key, const char *value) {
    mg_error error;
    assert_ok(test_try_put(state, key, value, &error), error);
}

const char *test_get(mg_state *state, mg_bytes key) {
    mg_error error;
    mg_state_slot slot;
    assert_ok(mg_state_read(state, key, &slot, &error), error);
    return slot.exists ? test_copy(slot.value.data, slot.value.size) : "absent";
}
