/* Stands in for the VM: feeds a profiler's hooks by hand, to make any gas log that a test wants.
 *
 *     feed *run = feed_begin(NULL);
 *     feed_call(run, "0xcafe::shop::buy");
 *     feed_step(run, 0, MG_OP_MOVE_LOC, 441);
 *     feed_write(run, (feed_change){.slot = feed_resource("0xa11ce", "0xcafe::shop::Cart")});
 *     mg_gaslog *log = feed_end(run);
 *
 * Charges are placed at the last step, and the totals are kept to match. */
#ifndef MOVEGAS_TESTS_FEED_H
#define MOVEGAS_TESTS_FEED_H

#include "tests/support/support.h"

#include <movegas/profiler.h>

typedef struct feed feed;

typedef struct feed_options {
    bool trace;
    uint64_t price; /* 100 by default */
    const char *function;
    const mg_gas_parameter *schedule;
    size_t schedule_size;
    uint32_t instruction_count; /* of each function without bytecode; 64 by default */
} feed_options;

/* `options` may be NULL. */
feed *feed_begin(const feed_options *options);
/* What `end` will be told: change it to make a failure, or a log that does not balance. */
mg_run_totals *feed_totals(feed *run);
mg_profiler *feed_profiler(feed *run);
/* Both free the feed. The first fails the test if there is no log. */
mg_gaslog *feed_end(feed *run);
mg_gaslog *feed_try_end(feed *run, mg_error *error);

/* Gives later calls into this module its bytecode. */
void feed_module(feed *run, mg_bytes bytecode);

/* Enters "ADDRESS::module::function<T>" from the last step. Short addresses are spelt out. */
void feed_call(feed *run, const char *name);
void feed_return(feed *run);
/* Enters a native and charges it; feed_return leaves it. */
void feed_native(feed *run, const char *name, uint64_t cost);
void feed_step(feed *run, uint16_t offset, uint8_t opcode, uint64_t cost);
/* The block must last until the end. */
void feed_block(feed *run, const mg_block *block);
/* The last step. */
mg_site feed_site(const feed *run);

void feed_intrinsic(feed *run, const char *name, uint64_t cost);
void feed_dependency(feed *run, const char *address, const char *module, uint64_t size,
                     uint64_t cost);
void feed_transaction(feed *run, uint64_t size, uint64_t cost, uint64_t fee);
void feed_event(feed *run, const char *type, uint64_t size, uint64_t cost, uint64_t fee);

mg_slot feed_resource(const char *address, const char *type);
mg_slot feed_table_item(const char *handle, const char *owner, const char *type, uint64_t key);
/* A size of 0 means that the slot is absent. */
void feed_load(feed *run, mg_slot slot, uint64_t size, uint64_t cost);

/* A creation unless `old_size` is set; a deletion if only that is. */
typedef struct feed_change {
    mg_slot slot;
    uint64_t key_size, old_size, new_size, changed_bytes;
    uint64_t cost, fee, waived, refund;
} feed_change;
void feed_write(feed *run, feed_change change);

/* `text` with every address in canonical form. */
const char *feed_name(const char *text);

/* Gives the function that ends with `name` this source, in "MODULE.move": instruction N is on line
 * `first_line` + `lines[N]`, and those past `count` on the last of those lines. */
void feed_source(mg_gaslog *log, const char *name, uint32_t first_line, const char *source,
                 const uint32_t *lines, size_t count);

/* The bytes of the log's file. */
mg_bytes feed_encoded(const mg_gaslog *log);

#endif
