/* The source lines of a baseline's functions. A file keeps a short hash of each, which is enough to
 * tell later which line is new, and which does not change when costs do. */
#include "profiler/compare/baseline.h"
#include "profiler/query/query_state.h"

#include <stdlib.h>
#include <zlib.h>

uint16_t line_hash(mg_bytes text) {
    return (uint16_t)crc32_z(0, text.data, text.size);
}

static size_t count_hash(const code_unit *unit, size_t line_count, uint16_t hash) {
    size_t count = 0;
    for (size_t i = 0; i < line_count; i++)
        count += unit->hashes[i] == hash;
    return count;
}

bool line_is_new(const code_unit *old, const code_unit *now, size_t index) {
    uint16_t hash = now->hashes[index];
    return count_hash(now, index + 1, hash) > count_hash(old, old->line_count, hash);
}

/* --- From a log --- */

/* Where an instruction's expression starts. */
typedef struct line_start {
    uint32_t line;
    uint32_t column;
} line_start;

static int compare_starts(const void *first, const void *second) {
    const line_start *a = first;
    const line_start *b = second;
    return a->line != b->line ? COMPARE(a->line, b->line) : COMPARE(a->column, b->column);
}

static bool copy_lines(code_unit *unit, const mg_gaslog *log, uint32_t index, arena *pool) {
    const mg_log_function *function = &log->functions[index];
    line_start *starts = calloc(function->line_count + 1, sizeof *starts);
    if (!starts)
        return false;
    for (uint32_t i = 0; i < function->line_count; i++)
        starts[i] = (line_start){function->lines[i], mg_gaslog_place(log, index, i).column};
    sort_items(starts, function->line_count, sizeof *starts, compare_starts);
    size_t count = 0;
    for (size_t i = 0; i < function->line_count; i++)
        if (count == 0 || starts[count - 1].line != starts[i].line)
            starts[count++] = starts[i];
    code_line *lines = arena_new(pool, code_line, count);
    uint16_t *hashes = arena_new(pool, uint16_t, count);
    bool ok = lines && hashes;
    for (size_t i = 0; ok && i < count; i++) {
        mg_bytes text = place_source(log, (code_place){index, starts[i].line, MG_NONE});
        hashes[i] = line_hash(text);
        lines[i] = (code_line){arena_text(pool, text.data, text.size), starts[i].line,
                               .column = starts[i].column};
        ok = lines[i].text != NULL;
    }
    free(starts);
    unit->lines = lines;
    unit->hashes = hashes;
    unit->line_count = ok ? count : 0;
    return ok;
}

static bool copy_source(code_unit *unit, const mg_gaslog *log, uint32_t index, arena *pool) {
    const mg_log_function *function = &log->functions[index];
    unit->first_line = function->first_line;
    unit->place = mg_gaslog_place(log, index, MG_NONE);
    unit->place.line = unit->place.line ? unit->place.line : function->first_line;
    unit->place.package = arena_string(pool, unit->place.package);
    unit->place.path = arena_string(pool, mg_gaslog_file(log, index));
    unit->file = arena_string(pool, log->modules[function->module].file);
    return unit->place.package && unit->place.path && unit->file &&
           copy_lines(unit, log, index, pool);
}

/* Gives the function's unit if that has this very source, and otherwise MG_NONE. Of two versions of
 * a function the one with the lesser hash is kept, so the order of additions never shows. */
static bool adopt_function(mg_baseline *baseline, const mg_gaslog *log, uint32_t index,
                           uint32_t *found) {
    const mg_log_function *function = &log->functions[index];
    const char *name = without_addresses(&baseline->name, function->name);
    if (baseline->name.failed || (*found = baseline_unit(baseline, name, false)) == MG_NONE)
        return false;
    code_unit *unit = unit_at(baseline, *found);
    uint64_t hash =
        (uint64_t)crc32_z(0, (const uint8_t *)function->source, strlen(function->source)) << 32 |
        function->first_line;
    if (unit->file && hash >= unit->source_hash) {
        *found = hash == unit->source_hash ? *found : MG_NONE;
        return true;
    }
    unit->source_hash = hash;
    return copy_source(unit, log, index, &baseline->pool);
}

typedef struct line_counter {
    const mg_baseline *baseline;
    const mg_gaslog *log;
    uint32_t *units;    /* for each function; MG_NONE if its lines are not kept */
    mg_log_site *calls; /* for each path without a part, the call that answers for it */
} line_counter;

static int compare_line(const void *number, const void *line) {
    return COMPARE(*(const uint32_t *)number, ((const code_line *)line)->number);
}

static bool add_to_line(void *user, const mg_sample *sample) {
    const line_counter *work = user;
    mg_log_site site = sample->site;
    if (site.path == MG_NONE || sample->category == MG_CATEGORY_DEPENDENCIES)
        return true;
    if (!path_has_part(work->log, site.path))
        site = work->calls[site.path];
    uint32_t index = work->units[work->log->paths[site.path].function];
    const code_unit *unit = index == MG_NONE ? NULL : unit_at(work->baseline, index);
    uint32_t number = place_of(work->log, site).line;
    code_line *line = unit && unit->line_count ? bsearch(&number, unit->lines, unit->line_count,
                                                         sizeof *line, compare_line)
                                               : NULL;
    if (line)
        mg_cost_add_sample(&line->cost, sample);
    return true;
}

static bool count_lines(mg_baseline *baseline, line_counter *work) {
    const mg_gaslog *log = work->log;
    bool *is_seen = calloc(log->function_count + 1, sizeof *is_seen);
    bool ok = is_seen != NULL;
    for (size_t i = 0; i < log->function_count; i++)
        work->units[i] = MG_NONE;
    for (uint32_t i = 0; ok && i < log->path_count; i++) {
        const mg_log_path *path = &log->paths[i];
        if (!path_has_part(log, i)) {
            work->calls[i] = path_has_part(log, path->parent)
                                 ? (mg_log_site){path->parent, path->call_offset}
                                 : work->calls[path->parent];
        } else if (!is_seen[path->function] && log->functions[path->function].line_count) {
            is_seen[path->function] = true;
            ok = adopt_function(baseline, log, path->function, &work->units[path->function]);
        }
        ok = ok && visit_code(log, i, add_to_line, work);
    }
    for (size_t i = 0; ok && i < log->charge_count; i++)
        ok = visit_charge(log, &log->charges[i], add_to_line, work);
    free(is_seen);
    return ok;
}

bool mg_baseline_add_sources(mg_baseline *baseline, const mg_gaslog *log, mg_error *error) {
    line_counter work = {baseline, log, calloc(log->function_count + 1, sizeof *work.units),
                         calloc(log->path_count + 1, sizeof *work.calls)};
    bool ok = work.units && work.calls && count_lines(baseline, &work);
    free(work.units);
    free(work.calls);
    return ok || error_memory(error);
}
