/* Records values beside a trace. Its hooks stand in front of the profiler's own, so a profiler that
 * was not asked for values runs none of this. */
#include "profiler/log/trace_values.h"

#include "profiler/record/recorder.h"

#include <stdio.h>
#include <stdlib.h>

/* The latest call on a path. */
typedef struct latest_call {
    bool is_kept;
    uint64_t number;
    size_t arguments; /* where in `records` its first argument lies */
    size_t argument_count;
} latest_call;

typedef struct value_recorder {
    mg_hooks inner;
    struct mg_chain *chain;
    buffer records;
    size_t charge_bytes; /* how much of `records` is about events and writes */
    uint64_t call_count;
    uint64_t omitted;
    latest_call *latest; /* by path */
    size_t path_count;
    size_t path_capacity;
} value_recorder;

static value_recorder *recorder_of(void *user) {
    return ((mg_profiler *)user)->trace.values;
}

static void on_begin(void *user, const mg_run_info *info) {
    value_recorder *r = recorder_of(user);
    r->inner.begin(user, info);
    buffer_clear(&r->records);
    r->charge_bytes = r->path_count = 0;
    r->call_count = r->omitted = 0;
}

/* --- Calls --- */

/* NULL if memory runs out. */
static latest_call *latest_on(value_recorder *r, const mg_path *path) {
    if (!ARRAY_RESERVE(r->latest, r->path_capacity, (size_t)path->id + 1)) {
        r->records.failed = true;
        return NULL;
    }
    while (r->path_count <= path->id)
        r->latest[r->path_count++] = (latest_call){0};
    return &r->latest[path->id];
}

static void add_values(value_recorder *r, const mg_path *path, mg_value_list list, size_t count) {
    char text[MG_VALUE_TEXT_SIZE];
    for (size_t i = 0; i < count; i++) {
        mg_value_state state = mg_path_value(path, list, i, text);
        values_add_item(&r->records, state, text);
    }
}

static void on_call(void *user, const mg_path *path) {
    value_recorder *r = recorder_of(user);
    r->inner.call(user, path);
    latest_call *call = latest_on(r, path);
    if (!call)
        return;
    call->number = r->call_count++;
    call->is_kept = mg_path_calls(path) <= MG_VALUE_CALLS_PER_PATH &&
                    r->records.size - r->charge_bytes < MG_VALUE_BYTES;
    call->argument_count = call->is_kept ? mg_path_value_count(path, MG_VALUES_ARGUMENTS) : 0;
    r->omitted += !call->is_kept;
    if (call->argument_count == 0)
        return;
    values_begin_record(&r->records, RECORD_ARGUMENTS, call->number, call->argument_count);
    call->arguments = r->records.size;
    add_values(r, path, MG_VALUES_ARGUMENTS, call->argument_count);
}

static void on_return(void *user, const mg_path *path) {
    value_recorder *r = recorder_of(user);
    const latest_call *call = latest_on(r, path);
    size_t count = call && call->is_kept ? mg_path_value_count(path, MG_VALUES_RESULTS) : 0;
    if (count == 0)
        return;
    values_begin_record(&r->records, RECORD_RESULTS, call->number, count);
    add_values(r, path, MG_VALUES_RESULTS, count);
}

/* --- Events and writes --- */

static bool has_room_for_charge(value_recorder *r) {
    r->omitted += r->charge_bytes >= MG_VALUE_BYTES;
    return r->charge_bytes < MG_VALUE_BYTES;
}

/* For the charge that the profiler has just added. A value that cannot be decoded does not cost the
 * user the trace: the cause takes its place. */
static void add_charge_text(mg_profiler *profiler, char text[MG_CHANGE_TEXT_SIZE],
                            const mg_error *fault) {
    value_recorder *r = profiler->trace.values;
    r->records.failed |= fault->code == MG_ERROR_MEMORY;
    if (fault->code != MG_OK)
        (void)snprintf(text, MG_CHANGE_TEXT_SIZE, "not decoded: %.1000s", fault->message);
    size_t start = r->records.size;
    values_begin_record(&r->records, RECORD_CHARGE, profiler->charge_count - 1, 1);
    values_add_item(&r->records, MG_VALUE_HELD, text);
    r->charge_bytes += r->records.size - start;
}

static void on_event(void *user, const mg_emitted_event *event, uint64_t cost) {
    value_recorder *r = recorder_of(user);
    r->inner.event(user, event, cost);
    if (!has_room_for_charge(r))
        return;
    char text[MG_CHANGE_TEXT_SIZE];
    mg_error fault = {0};
    (void)mg_chain_event_text(r->chain, event, text, &fault);
    add_charge_text(user, text, &fault);
}

static void on_write(void *user, const mg_slot_write *write, uint64_t cost) {
    value_recorder *r = recorder_of(user);
    r->inner.write(user, write, cost);
    if (!has_room_for_charge(r))
        return;
    char text[MG_CHANGE_TEXT_SIZE];
    mg_error fault = {0};
    (void)mg_chain_write_text(r->chain, write, text, &fault);
    add_charge_text(user, text, &fault);
}

/* --- The end --- */

/* Copies out the text of an argument that the call was given, if that was kept. */
static void recall_argument(const value_recorder *r, const latest_call *call, size_t index,
                            char text[MG_VALUE_TEXT_SIZE]) {
    if (index >= call->argument_count || r->records.failed)
        return;
    bcs_reader in = {.input = buffer_bytes(&r->records), .offset = call->arguments};
    mg_bytes given = {0};
    for (size_t i = 0; i <= index; i++) {
        (void)bcs_read_u8(&in);
        given = bcs_read_bytes(&in);
    }
    (void)snprintf(text, MG_VALUE_TEXT_SIZE, "%.*s", (int)given.size, (const char *)given.data);
}

/* A native has no locals, so its arguments stand for them. */
static void add_stopped_frame(value_recorder *r, const mg_path *path) {
    const latest_call *call = latest_on(r, path);
    if (!call)
        return;
    bool is_native = path->function->is_native;
    size_t count = is_native ? call->argument_count : mg_path_value_count(path, MG_VALUES_LOCALS);
    if (count > 0)
        values_begin_record(&r->records, RECORD_LOCALS, path->id, count);
    for (size_t i = 0; i < count; i++) {
        char text[MG_VALUE_TEXT_SIZE];
        mg_value_state state = mg_path_value(path, MG_VALUES_LOCALS, i, text);
        if (is_native || state == MG_VALUE_MOVED)
            recall_argument(r, call, i, text);
        values_add_item(&r->records, is_native ? MG_VALUE_HELD : state, text);
    }
}

static void on_end(void *user, const mg_run_totals *totals) {
    mg_profiler *profiler = user;
    value_recorder *r = profiler->trace.values;
    for (const mg_path *path = totals->stop.path; path; path = path->parent)
        add_stopped_frame(r, path);
    values_begin_record(&r->records, RECORD_OMITTED, r->omitted, 0);
    /* A failure here ends the recording, so that no log is handed out without its values. */
    if (profiler->failure.code == MG_OK && buffer_check(&r->records, &profiler->failure))
        (void)mg_gaslog_attach(profiler->log, VALUES_ATTACHMENT, buffer_bytes(&r->records),
                               &profiler->failure);
    r->inner.end(user, totals);
}

bool mg_profiler_record_values(mg_profiler *profiler, struct mg_chain *chain, mg_error *error) {
    if (!profiler->is_tracing || profiler->trace.values)
        return error_set(error, MG_ERROR_ARGUMENT,
                         "values are asked for once, and of a profiler that traces");
    value_recorder *r = profiler->trace.values = calloc(1, sizeof *r);
    if (!r)
        return error_memory(error);
    mg_hooks *hooks = &profiler->hooks;
    r->inner = *hooks;
    r->chain = chain;
    hooks->begin = on_begin;
    hooks->end = on_end;
    hooks->call = on_call;
    hooks->ret = on_return;
    if (chain) {
        hooks->event = on_event;
        hooks->write = on_write;
    }
    return true;
}

void value_recorder_free(value_recorder *r) {
    if (!r)
        return;
    buffer_free(&r->records);
    free(r->latest);
    free(r);
}
