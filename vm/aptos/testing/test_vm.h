/* The inside of an mg_test_vm: a chain for the tests themselves, and a second one that runs their
 * entry-function calls as transactions, over what the first has written so far. */
#ifndef MOVEGAS_VM_APTOS_TESTING_TEST_VM_H
#define MOVEGAS_VM_APTOS_TESTING_TEST_VM_H

#include "vm/aptos/chain.h"
#include "vm/aptos/publish/metadata.h"

#include <movegas/testing.h>

enum {
    AP_TEST_GAS_UNIT_PRICE = 100
};

typedef struct ap_test_chain {
    mg_chain *chain;
    mg_state *state;
} ap_test_chain;

typedef struct ap_test_module {
    mg_bytes key; /* in the state */
    const mg_test_module *given;
    ap_metadata metadata; /* made of its attributes, if it has any */
    UT_hash_handle hh;
} ap_test_module;

struct mg_test_vm {
    mg_test_vm_options options;
    arena pool;
    ap_test_module *modules;
    buffer features_key;
    ap_test_chain testing;
    ap_test_chain pricing;

    mg_bytes arguments; /* of the running test */
    mg_test_failure failure;
    struct ap_entry_call_site *call; /* during `entering`; otherwise NULL */
};

/* Gives the chain's VM the metadata that the test build lacks. Throws. */
void ap_lend_metadata(mg_chain *chain, const mg_test_vm *tester);

/* The watcher of the testing chain's VM, which calls the options' `entering`. */
mv_watcher ap_entry_call_watcher(mg_test_vm *tester);

#endif
