/* Writes a baseline's file. docs/ci.md describes it. */
#include "base/decimal.h"
#include "base/file.h"
#include "base/utf8.h"
#include "profiler/compare/baseline.h"

#include <inttypes.h>

static const char LEGEND[] =
    "# Gas is in internal units, and storage in octas. A function's figures include the framework\n"
    "# code that it calls. They are execution/io_reads/io_writes/storage_fee/storage_refund.\n";

/* A key also has its spaces and its "=" spelt out, since it has no quotes. */
static void write_escaped(buffer *out, mg_bytes text, bool is_key) {
    while (text.size) {
        uint8_t byte = text.data[0];
        size_t size = utf8_character_size(text);
        bool is_control =
            byte < ' ' || byte == 0x7F || (size == 2 && byte == 0xC2 && text.data[1] < 0xA0);
        if (size == 0 || is_control || (is_key && strchr(" =\"", byte))) {
            buffer_format(out, "\\x%02x", byte);
            size = 1;
        } else {
            buffer_text(out, byte == '"' || byte == '\\' ? "\\" : "");
            buffer_add(out, text.data, size);
        }
        text = (mg_bytes){text.data + size, text.size - size};
    }
}

static void begin_line(buffer *out, const char *word, mg_bytes name) {
    buffer_text(out, word);
    buffer_text(out, " \"");
    write_escaped(out, name, false);
    buffer_byte(out, '"');
}

static void begin_pair(buffer *out, const char *key) {
    buffer_byte(out, ' ');
    write_escaped(out, text_bytes(key), true);
    buffer_byte(out, '=');
}

static void write_pair(buffer *out, const char *key, uint64_t value, uint64_t usual) {
    if (value == usual)
        return;
    begin_pair(out, key);
    decimal_write_u64(out, value);
}

/* --- Parts --- */

typedef struct named_part {
    const code_unit *unit;
    mg_bytes module;  /* of a function; empty if its name has none */
    const char *name; /* without that */
    const uint64_t *amount;
} named_part;

static named_part name_part(const mg_baseline *baseline, const case_part *part) {
    const code_unit *unit = unit_at(baseline, part->unit);
    const char *last = unit->is_dependency ? NULL : strrchr(unit->name, ':');
    if (!last || last < unit->name + 2 || last[-1] != ':')
        return (named_part){unit, {0}, unit->name, part->amount};
    mg_bytes module = {(const uint8_t *)unit->name, (size_t)(last - 1 - unit->name)};
    return (named_part){unit, module, last + 1, part->amount};
}

/* Dependencies come first, and then the functions of each module. */
static int compare_lines(const named_part *a, const named_part *b) {
    int order = COMPARE(b->unit->is_dependency, a->unit->is_dependency);
    return order ? order : bytes_compare(a->module, b->module);
}

static int compare_parts(const void *first, const void *second) {
    const named_part *a = first;
    const named_part *b = second;
    int order = compare_lines(a, b);
    return order ? order : strcmp(a->name, b->name);
}

/* How many categories there are up to its last that is not 0. */
static size_t count_figures(const uint64_t amount[MG_CATEGORY_COUNT]) {
    size_t count = MG_CATEGORY_COUNT;
    while (count > 0 && amount[count - 1] == 0)
        count--;
    return count;
}

static void write_part(buffer *out, const named_part *part) {
    size_t first = part->unit->is_dependency ? MG_CATEGORY_DEPENDENCIES : MG_CATEGORY_EXECUTION;
    begin_pair(out, part->name);
    for (size_t i = first; i < count_figures(part->amount); i++) {
        buffer_text(out, i > first ? "/" : "");
        decimal_write_u64(out, part->amount[i]);
    }
}

static bool write_parts(buffer *out, const mg_baseline *baseline, const baseline_case *one,
                        arena *pool) {
    named_part *parts = arena_new(pool, named_part, one->part_count);
    if (!parts)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < one->part_count; i++)
        if (count_figures(one->parts[i].amount))
            parts[count++] = name_part(baseline, &one->parts[i]);
    sort_items(parts, count, sizeof *parts, compare_parts);
    for (size_t i = 0; i < count; i++) {
        bool starts_line = i == 0 || compare_lines(&parts[i - 1], &parts[i]) != 0;
        if (starts_line && parts[i].unit->is_dependency)
            buffer_text(out, "\n  dependencies");
        else if (starts_line)
            begin_line(out, "\n  in", parts[i].module);
        write_part(out, &parts[i]);
    }
    return true;
}

/* --- Cases and sources --- */

static void write_schedule(buffer *out, const baseline_case *one, const baseline_case *last) {
    if (last && strcmp(last->schedule, one->schedule) == 0 && last->gas_version == one->gas_version)
        return;
    begin_line(out, "\nschedule", text_bytes(one->schedule));
    write_pair(out, "gas_version", one->gas_version, 0);
    buffer_byte(out, '\n');
}

static void write_totals(buffer *out, const baseline_case *one) {
    /* Octas for a million internal units, on average and to the nearest. */
    mg_money price = money_share(cost_gas_worth(&one->total), MONEY_SCALE, one->total.gas);
    begin_line(out, "\ncase", text_bytes(one->name));
    write_pair(out, "transactions", one->transactions, 1);
    write_pair(out, "failures", one->failures, 0);
    buffer_text(out, one->lacks_outcomes ? " outcomes=unknown" : "");
    if (one->total.gas)
        write_pair(out, "price", (uint64_t)price.octas + (price.millionths >= MONEY_SCALE / 2),
                   USUAL_GAS_PRICE);
    for (mg_category i = 0; i < MG_CATEGORY_COUNT; i++)
        write_pair(out, mg_category_name(i), one->total.amount[i], 0);
    write_pair(out, "traversal", one->traversal_gas, 0);
    for (size_t i = 0; i < one->failure_kind_count; i++) {
        begin_line(out, "\n  fails", text_bytes(one->failure_kinds[i].text));
        write_pair(out, "transactions", one->failure_kinds[i].count, 1);
    }
}

static bool write_cases(buffer *out, const mg_baseline *baseline, arena *pool) {
    size_t count = 0;
    const char **names = case_names(baseline, NULL, pool, &count);
    const baseline_case *last = NULL;
    arena scratch = {0};
    bool ok = names != NULL;
    for (size_t i = 0; ok && i < count && out->size <= BASELINE_MAX_SIZE; i++) {
        const baseline_case *one = baseline_find(baseline, names[i]);
        write_schedule(out, one, last);
        write_totals(out, one);
        ok = write_parts(out, baseline, one, &scratch);
        buffer_byte(out, '\n');
        arena_reset(&scratch);
        last = one;
    }
    arena_free(&scratch);
    return ok;
}

static bool write_sources(buffer *out, const mg_baseline *baseline, arena *pool) {
    size_t count = baseline->units.keys.count;
    code_unit *units = arena_copy(pool, baseline->units.items, count * sizeof *units);
    if (!units)
        return false;
    sort_items(units, count, sizeof *units, compare_leading_text);
    const char *heading = "\n# A hash of each source line, by which a failure names the one that "
                          "changed.\n";
    for (const code_unit *unit = units; unit < units + count; unit++) {
        if (unit->line_count == 0)
            continue;
        buffer_text(out, heading);
        heading = "";
        begin_line(out, "source", text_bytes(unit->name));
        for (size_t i = 0; i < unit->line_count; i++)
            buffer_format(out, " %04" PRIx16, unit->hashes[i]);
        buffer_byte(out, '\n');
    }
    return true;
}

static bool write_notes(buffer *out, const mg_baseline *baseline, arena *pool) {
    size_t count = baseline->notes.keys.count;
    baseline_note *notes = arena_copy(pool, baseline->notes.items, count * sizeof *notes);
    if (!notes)
        return false;
    sort_items(notes, count, sizeof *notes, compare_leading_text);
    for (size_t i = 0; i < count; i++) {
        begin_line(out, i == 0 ? "\nnote" : "note", text_bytes(notes[i].name));
        begin_line(out, "", text_bytes(notes[i].text));
        buffer_byte(out, '\n');
    }
    return true;
}

bool mg_baseline_write(const mg_baseline *baseline, const char *path, mg_error *error) {
    arena pool = {0};
    buffer out = {0};
    buffer_format(&out, BASELINE_MARK "%d\n%s", MG_BASELINE_VERSION, LEGEND);
    bool ok = write_cases(&out, baseline, &pool) && write_notes(&out, baseline, &pool) &&
              write_sources(&out, baseline, &pool);
    buffer_text(&out, "\nend\n");
    ok = (ok || error_memory(error)) && buffer_check(&out, error) &&
         (out.size <= BASELINE_MAX_SIZE ||
          error_set(error, MG_ERROR_LIMIT, "%s: the baseline would have more than %d bytes", path,
                    BASELINE_MAX_SIZE)) &&
         file_write(path, buffer_bytes(&out), error);
    buffer_free(&out);
    arena_free(&pool);
    return ok;
}
