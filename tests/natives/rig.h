/* Runs natives on a VM whose instructions are free, so that the meter shows their own price. The
 * rig plays the transaction flow: it defines the functions of vm/aptos/context.h that they call.
 *
 * Values go in and out as BCS in hex, separated by spaces. Prices are the newest schedule's. */
#ifndef MOVEGAS_TESTS_NATIVES_RIG_H
#define MOVEGAS_TESTS_NATIVES_RIG_H

#include "tests/support/assembler.h"
#include "vm/aptos/context.h"

typedef struct natives_rig {
    ap_rules rules; /* every flag starts on */
    ap_context context;
    const char *log;   /* a line for each assumption, event, load and aggregator write */
    const char *after; /* what the mutable references of the last call then referred to */
    uint64_t cost;     /* of the last call */
} natives_rig;

extern natives_rig rig;

/* Starts afresh, with 0x1::string and 0x1::option. The session's hash is 32 times 07. */
void rig_start(uint64_t gas_version);
/* A cmocka teardown. */
int rig_stop(void **state);
#define RIG_TEST(function) cmocka_unit_test_teardown(function, rig_stop)

void rig_set_feature(ap_feature feature, bool on);
/* Replaces a module of the same name that has not been used yet. */
void rig_add_module(mg_bytes bytecode);
/* Assembles "module NAME", with String and Option in scope. */
void rig_module(const char *name, const char *body);
/* Stores a table item under the hex of its handle and key, or a resource under that of its address.
 */
void rig_store(const char *key, const char *value);
/* Makes the VM, by the rules as they are now, unless that is done. */
mv_vm *rig_vm(void);

/* Calls a function such as "0x1::m::f<u8>". Gives its results, or "abort 0x10001", a status such as
 * "OUT_OF_GAS", or the message of a refusal. */
const char *rig_call(const char *function, const char *arguments);

void rig_expect(const char *function, const char *arguments, const char *outcome, uint64_t cost,
                const char *file, int line);
#define EXPECT(function, arguments, outcome, cost)                                                 \
    rig_expect(function, arguments, outcome, cost, __FILE__, __LINE__)

const char *hex_u64(uint64_t number);
const char *hex_address(uint8_t number);
/* A vector<u8> or String, from hex and from text. */
const char *hex_vector(const char *hex);
const char *hex_text(const char *text);
const char *hex_repeat(const char *hex, size_t count);

/* Several values, and the parts of one. */
const char *join_with(const char *separator, const char *const *parts);
#define LIST(...) join_with(" ", (const char *const[]){__VA_ARGS__, NULL})
#define JOIN(...) join_with("", (const char *const[]){__VA_ARGS__, NULL})

#endif
