#include "tests/bench/peers.h"

#include "base/bcs.h"
#include "base/digest.h"
#include "base/hex.h"
#include "tests/bench/measure.h"
#include "tests/support/program.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/utsname.h>

/* The peer's C interface. */
typedef struct lent {
    bool is_none;
    const uint8_t *data;
    size_t size;
} lent;

typedef struct given {
    bool is_none;
    uint8_t *data;
    size_t size;
    size_t capacity;
} given;

typedef struct store {
    rust_peer *peer;
    int32_t (*read)(rust_peer *peer, lent key, given *value, given *error);
    void *unused[3];
} store;

typedef struct chain_api {
    void *unused[7];
} chain_api;

struct rust_peer {
    mg_bytes module;
    void *vm;
    given (*give)(bool is_none, const uint8_t *data, size_t size);
    given (*view)(void *vm, uint64_t *gas, store state, chain_api api, lent environment,
                  lent message, given *error);
};

static const mg_address OWNER = ADDRESS_OF(0xBE);

static lent lend(mg_bytes bytes) {
    return (lent){false, bytes.data, bytes.size};
}

/* A key is the address, 0 for code or 1 for its hash, and the module's name. */
static int32_t read_state(rust_peer *peer, lent key, given *value, given *error) {
    (void)error;
    if (key.size <= MG_ADDRESS_SIZE || memcmp(key.data, &OWNER, MG_ADDRESS_SIZE) != 0)
        return 0;
    uint8_t hash[32];
    digest_sha3_256(peer->module, hash);
    *value = key.data[MG_ADDRESS_SIZE] ? peer->give(false, hash, sizeof hash)
                                       : peer->give(false, peer->module.data, peer->module.size);
    return 0;
}

static void find(void *library, const char *name, void *function) {
    void *symbol = dlsym(library, name);
    require(symbol);
    memcpy(function, (const void *)&symbol, sizeof symbol);
}

rust_peer *rust_peer_open(mg_bytes module) {
    const char *package = getenv("INITIA_BUILDER");
    struct utsname machine;
    if (!package || uname(&machine) != 0)
        return NULL;
    void *library =
        dlopen(test_format("%s/library/libmovevm.%s.so", package, machine.machine), RTLD_NOW);
    if (!library)
        FAIL("INITIA_BUILDER: %s", dlerror());
    rust_peer *peer = calloc(1, sizeof *peer);
    require(peer);
    void *(*allocate)(lent config);
    find(library, "allocate_vm", (void *)&allocate);
    find(library, "new_unmanaged_vector", (void *)&peer->give);
    find(library, "execute_view_function", (void *)&peer->view);
    static const uint8_t config[17] = {1, 100, [9] = 100}; /* the sizes of its two caches */
    peer->vm = allocate((lent){false, config, sizeof config});
    peer->module = module;
    return peer;
}

void rust_peer_close(rust_peer *peer) {
    free(peer);
}

double rust_peer_time(rust_peer *peer, const char *workload, uint64_t size, uint64_t expected) {
    if (!peer)
        return 0;
    buffer message = {0};
    bcs_write_address(&message, &OWNER);
    bcs_write_string(&message, "workloads");
    bcs_write_string(&message, workload);
    buffer_add(&message, "\0\1\10", 3); /* no type argument, and one argument of 8 bytes */
    bcs_write_u64(&message, size);
    buffer_byte(&message, 0);
    static const uint8_t environment[88];
    uint64_t gas = UINT64_C(1) << 40;
    given error = {.is_none = true};
    double start = processor_seconds();
    given reply = peer->view(peer->vm, &gas, (store){peer, read_state, {0}}, (chain_api){{0}},
                             (lent){false, environment, sizeof environment},
                             lend(buffer_bytes(&message)), &error);
    double seconds = processor_seconds() - start;
    buffer_free(&message);
    if (!error.is_none)
        FAIL("the peer failed: %s", test_copy(error.data, error.size));
    assert_contains(test_copy(reply.data, reply.size), test_format("\"%" PRIu64 "\"", expected));
    return seconds;
}

double lua_time(const char *workload, uint64_t size, uint64_t expected) {
    if (!test_has_tool("lua5.4"))
        return 0;
    const char *output =
        run_tool(NULL, "lua5.4", test_source_path("tests/bench/workloads/workloads.lua"), workload,
                 test_format("%" PRIu64, size))
            .out;
    char *rest;
    assert_int_equal(strtoull(output, &rest, 10), expected);
    return strtod(rest, NULL);
}
