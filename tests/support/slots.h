/* Small made-up states, for tests of where state comes from. */
#ifndef MOVEGAS_TESTS_SLOTS_H
#define MOVEGAS_TESTS_SLOTS_H

#include "tests/support/support.h"

#include <movegas/state.h>

/* The keys of the resource 0x1::test::NAME, of the module 0xc::NAME, and of 0xc's packages. */
mg_bytes test_key(const char *name);
mg_bytes test_module_key(const char *name);
mg_bytes test_registry_key(void);

/* A fork of nothing that holds only a chain id. */
mg_state *test_state(uint8_t chain_id);
/* Makes a session of it in a new folder, which it returns. */
const char *test_session(uint8_t chain_id);

/* Commits one write; a NULL value deletes. */
bool test_try_put(mg_state *state, mg_bytes key, const char *value, mg_error *error);
void test_put(mg_state *state, mg_bytes key, const char *value);
/* The value as text, or "absent". */
const char *test_get(mg_state *state, mg_bytes key);

#endif
