/* What stands behind a public mg_gaslog. */
#ifndef MOVEGAS_PROFILER_LOG_LOG_H
#define MOVEGAS_PROFILER_LOG_LOG_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/sort.h"
#include "profiler/log/detail.h"
#include "profiler/log/origin.h"
#include "profiler/log/shared.h"
#include "profiler/log/spool.h"

#include <movegas/bytecode.h>
#include <movegas/gaslog.h>

enum {
    LOG_MAX_PATHS = 1 << 22,
    LOG_MAX_CHARGES = 1 << 22,
    MONEY_SCALE = 1000000, /* millionths in an octa */
};

/* No total may pass this, so that sums and differences of totals fit a signed number. */
#define LOG_MAX_AMOUNT (UINT64_C(1) << 60)

typedef struct log_store {
    mg_gaslog log; /* first, so that a pointer to it is one to the store */
    arena pool;
    shared **holds; /* the bytecode and schedule that the log points into */
    size_t hold_count;
    void *charges; /* from malloc, if they do not lie in the pool */
    spool trace;
} log_store;

static inline log_store *store_of(const mg_gaslog *log) {
    return (log_store *)log;
}

extern const mg_gaslog EMPTY_LOG;

mg_gaslog *log_new(mg_error *error);
/* A copy that points into nothing but its own memory, whatever `log` points into. */
mg_gaslog *log_copy(const mg_gaslog *log, mg_error *error);

/* Sums the log's parts, without looking at its `total`. */
bool log_add_up(const mg_gaslog *log, mg_cost *sum, mg_error *error);

/* Checks all that gaslog.h promises of a log from outside, and completes its `total`. */
bool log_check(mg_gaslog *log, mg_error *error);

/* What `units` are worth at a price in octas for each `scale` of them. Saturates. */
mg_money worth_at_price(uint64_t units, uint64_t price, uint64_t scale);

/* The same, and quick at the scale that every chain has. */
static inline mg_gas gas_at_price(uint64_t units, uint64_t price, uint64_t scale) {
    uint64_t millionths;
    if (__builtin_expect(scale != MONEY_SCALE || __builtin_mul_overflow(units, price, &millionths),
                         0))
        return (mg_gas){units, worth_at_price(units, price, scale)};
    return (mg_gas){units,
                    {(int64_t)(millionths / MONEY_SCALE), (uint32_t)(millionths % MONEY_SCALE)}};
}

/* Inline, since merging a log does it for each instruction. */
static inline void gas_add(mg_gas *sum, mg_gas more) {
    uint32_t millionths = sum->worth.millionths + more.worth.millionths;
    bool carry = millionths >= MONEY_SCALE;
    sum->units += more.units;
    sum->worth.octas = (int64_t)((uint64_t)sum->worth.octas + (uint64_t)more.worth.octas + carry);
    sum->worth.millionths = carry ? millionths - MONEY_SCALE : millionths;
}

/* Quick for the empty texts that most of a log's are. */
static inline bool texts_equal(const char *a, const char *b) {
    return a[0] == b[0] && (!a[0] || strcmp(a, b) == 0);
}

static inline mg_money money_of_octas(uint64_t octas) {
    return (mg_money){(int64_t)octas, 0};
}

/* What a cost's gas is worth: its `net` without the storage fee and refund. */
mg_money cost_gas_worth(const mg_cost *cost);
/* Completes a `net` that is only that so far. */
void cost_add_storage_to_net(mg_cost *cost);
/* Whether all its figures are below LOG_MAX_AMOUNT. */
bool cost_is_in_range(const mg_cost *cost);
/* Whether the amounts are equal, whatever they are worth. */
bool costs_equal(const mg_cost *a, const mg_cost *b);

mg_money money_size(mg_money money);

/* `money` * `part` / `whole`, rounded towards zero; 0 if `whole` is. Saturates. */
mg_money money_share(mg_money money, uint64_t part, uint64_t whole);

/* Appends what a charge is for: see mg_query_charge_name. */
void charge_write_name(buffer *out, const mg_log_charge *charge);
/* The same with a table item's key in these words, unless they are "". */
void charge_write_name_with_key(buffer *out, const mg_log_charge *charge, const char *key);
/* Appends what an author would call it: see mg_query_charge_label. */
void charge_write_label(buffer *out, const mg_log_charge *charge, const log_detail *detail);
/* Appends what all slots of its kind are called, whatever their addresses and keys. */
void charge_write_subject(buffer *out, const mg_log_charge *charge);

/* Whether the pointer is one into the log's own array. */
static inline bool is_charge_of(const mg_gaslog *log, const mg_log_charge *charge) {
    return (uintptr_t)charge - (uintptr_t)log->charges < log->charge_count * sizeof *charge;
}

/* Appends a slot's name as a trace has it: "ADDRESS::TYPE". */
void charge_write_key(buffer *out, const mg_log_charge *charge);

/* Adds a charge's figures to those of `sum`. */
void charge_add(mg_log_charge *sum, const mg_log_charge *more);

/* Reads the bytecode of a module or script. */
mg_bytecode *module_open(const mg_log_module *module, mg_error *error);

bool schedules_equal(const mg_gaslog *a, const mg_gaslog *b);
/* An instruction's price is `base` + `rate` * units. False if the schedule lacks either. */
bool opcode_prices(const mg_gas_parameter *schedule, size_t size, uint8_t opcode, uint64_t *base,
                   uint64_t *rate);

#endif
