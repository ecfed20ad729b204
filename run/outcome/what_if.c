/* What a change of code or rules did to one transaction. */
#include "base/json_write.h"

#include <movegas/outcome.h>

#include <inttypes.h>
#include <stdlib.h>

typedef struct cost {
    uint64_t gas_used;
    uint64_t execution;
    uint64_t io;
    mg_fee_statement fee;
    char *vm_status;
} cost;

struct mg_what_if {
    cost before;
    cost after;
    mg_comparison *effects;
    char *layout_change;
};

static cost cost_of(const mg_result *result) {
    return (cost){result->gas_used, result->execution, result->io, result->fee_statement,
                  strdup(result->vm_status)};
}

mg_what_if *mg_what_if_compare(const mg_transaction *transaction, const mg_result *before,
                               const mg_result *after, mg_state *state,
                               const mg_chain_options *changed, mg_error *error) {
    mg_what_if *self = calloc(1, sizeof *self);
    if (!self) {
        (void)error_memory(error);
        return NULL;
    }
    self->before = cost_of(before);
    self->after = cost_of(after);
    if ((self->before.vm_status && self->after.vm_status) || error_memory(error))
        self->effects = mg_compare_effects(transaction, before, after, error);
    if (self->effects && (!state || !changed ||
                          mg_inspect_layout_change(state, changed->modules, changed->module_count,
                                                   &self->layout_change, error)))
        return self;
    mg_what_if_free(self);
    return NULL;
}

void mg_what_if_free(mg_what_if *what_if) {
    if (!what_if)
        return;
    mg_comparison_free(what_if->effects);
    mg_free(what_if->layout_change);
    free(what_if->before.vm_status);
    free(what_if->after.vm_status);
    free(what_if);
}

const mg_comparison *mg_what_if_effects(const mg_what_if *what_if) {
    return what_if->effects;
}

const char *mg_what_if_layout_change(const mg_what_if *what_if) {
    return what_if->layout_change;
}

bool mg_what_if_saving(const mg_what_if *what_if, int64_t *gas_units) {
    bool counts = what_if->effects->status_equal;
    *gas_units = counts ? (int64_t)(what_if->before.gas_used - what_if->after.gas_used) : 0;
    return counts;
}

static char *take_text(buffer *text, mg_error *error) {
    buffer_byte(text, '\0');
    if (!buffer_check(text, error))
        buffer_free(text);
    return (char *)text->data;
}

/* --- JSON --- */

static json_t *cost_json(const cost *run) {
    json_t *out = json_with(json_object(), "gas_used", json_amount(run->gas_used));
    out = json_with(out, "execution", json_amount(run->execution));
    out = json_with(out, "io", json_amount(run->io));
    out = json_with(out, "storage_fee_octas", json_amount(run->fee.storage_fee_octas));
    out =
        json_with(out, "storage_fee_refund_octas", json_amount(run->fee.storage_fee_refund_octas));
    return json_with(out, "vm_status", json_text(run->vm_status));
}

static json_t *with_comparison(json_t *out, const mg_comparison *comparison) {
    out = json_with(out, "gas_equal", json_boolean(comparison->gas_equal));
    out = json_with(out, "status_equal", json_boolean(comparison->status_equal));
    out = json_with(out, "events_equal", json_boolean(comparison->events_equal));
    out = json_with(out, "writes_equal", json_boolean(comparison->writes_equal));
    return json_with(out, "differences",
                     json_texts(comparison->differences, comparison->difference_count));
}

char *mg_comparison_json(const mg_comparison *comparison, mg_error *error) {
    buffer text = {0};
    json_to_buffer(&text, with_comparison(json_object(), comparison), JSON_COMPACT);
    return take_text(&text, error);
}

char *mg_what_if_json(const mg_what_if *what_if, mg_error *error) {
    int64_t saving;
    bool has_saving = mg_what_if_saving(what_if, &saving);
    json_t *out = json_with(json_object(), "before", cost_json(&what_if->before));
    out = json_with(out, "after", cost_json(&what_if->after));
    out = json_with(out, "gas_saved", has_saving ? json_amount(saving) : json_null());
    out = json_with(out, "layout_change",
                    what_if->layout_change ? json_text(what_if->layout_change) : json_null());
    out = json_with(out, "same_effects", json_boolean(what_if->effects->equal));
    buffer text = {0};
    json_to_buffer(&text, with_comparison(out, what_if->effects), JSON_COMPACT);
    return take_text(&text, error);
}

/* --- Text --- */

char *mg_what_if_text(const mg_what_if *what_if, mg_error *error) {
    const cost *before = &what_if->before;
    const cost *after = &what_if->after;
    const mg_comparison *effects = what_if->effects;
    buffer text = {0};
    if (what_if->layout_change)
        buffer_format(&text,
                      "Changed layout: %s. The new build misreads what the old one stored, and the "
                      "chain would refuse it as an upgrade.\n",
                      what_if->layout_change);
    if (effects->status_equal)
        buffer_format(&text,
                      "Gas before: %" PRIu64 ", after: %" PRIu64 " (execution and IO: %" PRIu64
                      " and %" PRIu64 " internal units).",
                      before->gas_used, after->gas_used, before->execution + before->io,
                      after->execution + after->io);
    else
        buffer_format(&text,
                      "The status changed, so the gas (%" PRIu64 " before, %" PRIu64
                      " after) is no saving or loss.",
                      before->gas_used, after->gas_used);
    buffer_text(&text, effects->equal ? " The effects are the same." : " The effects differ:");
    for (size_t i = 0; i < effects->difference_count; i++)
        buffer_format(&text, "\n  %s", effects->differences[i]);
    return take_text(&text, error);
}
