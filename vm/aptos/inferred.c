/* Charges whose rule is inferred from a schedule's keys and from public descriptions, since the
 * node that makes them is not open source. A run that pays one says so, and how much it paid. */
#include "vm/aptos/chain.h"

#include "base/decimal.h"

static const char *const NATIVE_RULES[AP_INFERRED_COUNT] = {
    [AP_INFERRED_STRING_SEARCH] = "string::index_of also pays for each byte of the whole string",
    [AP_INFERRED_SUB_STRING] = "string::sub_string also pays for the bytes that it leaves out",
    [AP_INFERRED_TRANSACTION_KIND] =
        "asking transaction_context for the kind of transaction costs a base price alone",
    [AP_INFERRED_INIT] = "naming the caller in 0x1::init costs a base price and a SHA3-256 hash",
    [AP_INFERRED_STORAGE_SLOT] =
        "storage_slot costs a base price and, on a first read, a price for each unrounded byte",
};

/* Merging logs adds up the lines that differ only in this figure, so keep its form. */
static void name_rule(mg_chain *chain, const char *rule, uint64_t cost) {
    if (cost == 0)
        return;
    buffer *line = ap_fresh_scratch(chain);
    buffer_text(line, "inferred: ");
    buffer_text(line, rule);
    buffer_text(line, " (");
    decimal_write_u64(line, cost);
    buffer_text(line, " internal gas units)");
    const char *text = buffer_string(line);
    if (line->failed || !ap_notes_add(&chain->assumptions, &chain->run_pool, text))
        mv_out_of_memory(chain->context.vm);
}

void ap_name_inferred_charges(mg_chain *chain) {
    const mv_meter *meter = mv_meter_of(chain->context.vm);
    name_rule(chain,
              "value traversal, charged since August 2026, costs three times cmp::compare for each "
              "value that is read from or written to BCS",
              meter->traversal_gas);
    name_rule(chain, "a closure's size is closure_v2 and the weight of its type arguments",
              meter->closure_size_gas);
    for (size_t i = 0; i < AP_INFERRED_COUNT; i++)
        name_rule(chain, NATIVE_RULES[i], chain->context.inferred[i]);
}
