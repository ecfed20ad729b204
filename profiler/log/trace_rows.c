/* Expands a trace to rows. A first pass finds what each call cost, since its row comes first. */
#include "profiler/log/trace_reader.h"

#include <movegas/query.h>

#include <inttypes.h>
#include <stdlib.h>

#define KIND(name) (1U << MG_CHARGE_##name)
#define EVERYTHING (~0U) /* all charges, and the code too */

/* The rows come in these parts. Each has a heading or not, and lists charges or not. */
typedef struct section {
    const char *heading;
    uint32_t depth;
    unsigned kinds; /* the charges that the heading sums */
    bool lists_charges;
    bool is_optional; /* left out if it has no charge */
    bool is_code;
} section;

static const section SECTIONS[] = {
    {.heading = "execution & IO (gas unit, full trace)", .kinds = EVERYTHING},
    {.kinds = KIND(INTRINSIC), .lists_charges = true},
    {"dependencies", 1, KIND(DEPENDENCY), .lists_charges = true, .is_optional = true},
    {.is_code = true},
    {"ledger writes", 1, .kinds = KIND(TRANSACTION) | KIND(EVENT) | KIND(WRITE)},
    {"transaction", 2, .kinds = KIND(TRANSACTION)},
    {"events", 2, KIND(EVENT), .lists_charges = true},
    {"state write ops", 2, KIND(WRITE), .lists_charges = true},
};

struct mg_trace {
    uint64_t row_count;
    size_t section;
    bool is_past_heading;
    size_t next_charge;
    trace_event event; /* the one being expanded; EVENT_END if none is */
    mg_step last_step; /* if the last row was a step; otherwise zeros */
    buffer text;
    trace_reader reader;
};

/* How many charges the section has, and their gas. */
static size_t sum_section(const mg_gaslog *log, const section *part, uint64_t *cost) {
    size_t count = 0;
    *cost = 0;
    for (size_t i = 0; i < log->charge_count; i++) {
        if (part->kinds & (1U << log->charges[i].kind)) {
            *cost += log->charges[i].gas.units;
            count++;
        }
    }
    if (part->kinds == EVERYTHING)
        *cost = log->total.gas;
    return count;
}

/* Whether a target row is due before the event, and its offset. */
static bool lands_on(const mg_trace *trace, const trace_event *event, uint32_t *offset) {
    if (event->kind != EVENT_STEPS && event->kind != EVENT_LOAD)
        return false;
    *offset = event->kind == EVENT_STEPS ? event->steps->offset
                                         : trace->reader.log->charges[event->charge].site.offset;
    return step_jumped(&trace->last_step, *offset);
}

static bool pass_on_failure(const mg_trace *trace, mg_error *error) {
    return error_copy(error, &trace->reader.failure);
}

/* The first pass: counts the rows, and checks the trace against the summary. */
static bool survey(mg_trace *trace, mg_error *error) {
    const mg_gaslog *log = trace->reader.log;
    trace_event event;
    do {
        if (!trace_read(&trace->reader, &event))
            return pass_on_failure(trace, error);
        uint32_t offset;
        trace->row_count += lands_on(trace, &event, &offset) + event.step_count + event.jump_count;
        trace->row_count += event.kind == EVENT_CALL || event.kind == EVENT_LOAD;
        trace->last_step = event.step_count ? event.steps[event.step_count - 1] : (mg_step){0};
    } while (event.kind != EVENT_END);
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        uint64_t cost;
        size_t count = sum_section(log, &SECTIONS[i], &cost);
        trace->row_count += SECTIONS[i].heading && (count || !SECTIONS[i].is_optional);
        trace->row_count += SECTIONS[i].lists_charges ? count : 0;
    }
    const uint64_t *totals = log->total.amount;
    uint64_t expected = totals[MG_CATEGORY_EXECUTION] + totals[MG_CATEGORY_IO_READS];
    if (trace->reader.cost != expected)
        return error_set(error, MG_ERROR_FORMAT,
                         "the trace does not balance: its steps and loads add up to %" PRIu64
                         ", but the summary's to %" PRIu64,
                         trace->reader.cost, expected);
    trace_rewind(&trace->reader);
    return true;
}

mg_trace *mg_trace_open(const mg_gaslog *log, mg_error *error) {
    if (!log->has_trace) {
        (void)error_because(error, MG_CAUSE_NO_TRACE, MG_ERROR_NOT_FOUND,
                            "the gas log is a summary and has no trace");
        return NULL;
    }
    mg_trace *trace = calloc(1, sizeof *trace);
    if (!trace) {
        (void)error_memory(error);
        return NULL;
    }
    trace->reader.log = log;
    if (survey(trace, error))
        return trace;
    mg_trace_close(trace);
    return NULL;
}

uint64_t mg_trace_size(const mg_trace *trace) {
    return trace->row_count;
}

void mg_trace_close(mg_trace *trace) {
    if (!trace)
        return;
    trace_reader_free(&trace->reader);
    buffer_free(&trace->text);
    free(trace);
}

static void charge_row(mg_trace *trace, uint32_t index, uint32_t depth, mg_trace_row *row) {
    const mg_log_charge *charge = &trace->reader.log->charges[index];
    *row = (mg_trace_row){.kind = MG_ROW_CHARGE,
                          .depth = depth,
                          .text = charge->name,
                          .cost = charge->gas.units,
                          .path = charge->site.path,
                          .offset = charge->site.offset,
                          .charge = index};
    if (charge->kind != MG_CHARGE_LOAD && charge->kind != MG_CHARGE_WRITE)
        return;
    buffer_format(&trace->text, "%s<", mg_charge_verb(charge));
    charge_write_key(&trace->text, charge);
    buffer_byte(&trace->text, '>');
    row->text = buffer_string(&trace->text);
}

/* These give false when their section has no more rows. */

static bool next_listed_row(mg_trace *trace, const section *part, mg_trace_row *row) {
    const mg_gaslog *log = trace->reader.log;
    if (part->heading && !trace->is_past_heading) {
        trace->is_past_heading = true;
        *row = (mg_trace_row){MG_ROW_GROUP, part->depth, part->heading, .path = MG_NONE,
                              .charge = MG_NONE};
        return sum_section(log, part, &row->cost) || !part->is_optional;
    }
    while (part->lists_charges && trace->next_charge < log->charge_count) {
        size_t index = trace->next_charge++;
        if (part->kinds & (1U << log->charges[index].kind)) {
            charge_row(trace, (uint32_t)index, part->depth + 1, row);
            return true;
        }
    }
    return false;
}

static bool next_code_row(mg_trace *trace, mg_trace_row *row) {
    trace_reader *reader = &trace->reader;
    trace_event *event = &trace->event;
    while (event->kind == EVENT_END || event->kind == EVENT_NATIVE) {
        if (event->kind == EVENT_NATIVE)
            trace->last_step = (mg_step){0};
        if (!trace_read(reader, event) || event->kind == EVENT_END)
            return false;
    }
    const trace_frame *frame = reader->depth ? &reader->frames[reader->depth - 1] : NULL;
    *row = (mg_trace_row){.depth = (uint32_t)reader->depth + 1,
                          .path = frame ? frame->path : MG_NONE,
                          .charge = MG_NONE};
    bool is_target = lands_on(trace, event, &row->offset);
    trace->last_step = (mg_step){0};
    if (is_target) {
        row->kind = MG_ROW_TARGET;
        buffer_format(&trace->text, "@%" PRIu32, row->offset);
        row->text = buffer_string(&trace->text);
        return true;
    }
    if (event->kind == EVENT_STEPS) {
        trace->last_step = *event->steps++;
        row->kind = MG_ROW_STEP;
        row->opcode = trace->last_step.opcode;
        row->text = mg_opcode_describe(row->opcode)->name;
        row->cost = trace->last_step.cost;
        if (--event->step_count)
            return true;
    } else if (event->kind == EVENT_CALL && frame) {
        row->kind = MG_ROW_FRAME;
        row->depth--;
        row->text = reader->log->paths[frame->path].name;
        row->cost = reader->call_costs[frame->call];
    } else {
        charge_row(trace, event->charge, row->depth, row);
    }
    event->kind = EVENT_END;
    return true;
}

bool mg_trace_next(mg_trace *trace, mg_trace_row *row, mg_error *error) {
    buffer_clear(&trace->text);
    for (; trace->section < COUNT_OF(SECTIONS); trace->section++) {
        const section *part = &SECTIONS[trace->section];
        if (part->is_code ? next_code_row(trace, row) : next_listed_row(trace, part, row))
            return buffer_check(&trace->text, error);
        if (trace->reader.failure.code != MG_OK)
            return pass_on_failure(trace, error);
        trace->is_past_heading = false;
        trace->next_charge = 0;
    }
    return error_set(error, MG_OK, "the trace has no more rows");
}
