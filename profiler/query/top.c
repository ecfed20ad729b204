/* The groupings behind each table. */
#include "profiler/query/tabulate.h"

#include <inttypes.h>

enum {
    FEWEST_GROUPED = 3 /* like charges of one line that become one cause */
};

static bool set_id(row_id *id, const char *kind, const char *name, code_place place) {
    *id = (row_id){kind, name, place};
    return true;
}

static bool charge_id(tabulator *table, const mg_log_charge *charge, row_id *id) {
    charge_write_label(&table->name, charge, detail_of(table->query->log, charge));
    return set_id(id, mg_charge_verb(charge), buffer_string(&table->name), NO_PLACE);
}

static const char *kind_of(const mg_log_function *function) {
    return function->is_native ? "native" : "function";
}

static code_place user_place(const tabulator *table, mg_log_site site) {
    return place_of(table->query->log, user_site(table->query, site));
}

/* --- Code --- */

static bool function_call(tabulator *table, uint32_t path, row_id *id) {
    const mg_gaslog *log = table->query->log;
    const mg_log_function *function = function_of(log, path);
    return set_id(id, kind_of(function), function->name,
                  (code_place){log->paths[path].function, function->first_line, MG_NONE});
}

static bool function_sample(tabulator *table, const mg_sample *sample, row_id *id) {
    return sample->site.path == MG_NONE ? charge_id(table, sample->charge, id)
                                        : function_call(table, sample->site.path, id);
}

static bool native_call(tabulator *table, uint32_t path, row_id *id) {
    return function_of(table->query->log, path)->is_native && function_call(table, path, id);
}

static bool native_sample(tabulator *table, const mg_sample *sample, row_id *id) {
    return sample->site.path != MG_NONE && native_call(table, sample->site.path, id);
}

static bool instance_call(tabulator *table, uint32_t path, row_id *id) {
    return native_call(table, path, id) &&
           set_id(id, id->kind, table->query->log->paths[path].name, id->place);
}

static bool instance_sample(tabulator *table, const mg_sample *sample, row_id *id) {
    return sample->site.path != MG_NONE && instance_call(table, sample->site.path, id);
}

static bool module_call(tabulator *table, uint32_t path, row_id *id) {
    const mg_gaslog *log = table->query->log;
    return set_id(id, "module", log->modules[function_of(log, path)->module].name, NO_PLACE);
}

static bool module_sample(tabulator *table, const mg_sample *sample, row_id *id) {
    return sample->site.path == MG_NONE ? charge_id(table, sample->charge, id)
                                        : module_call(table, sample->site.path, id);
}

/* A native has no lines, so it gets a row for each line that leads to it. */
static bool line_id(const tabulator *table, mg_log_site site, row_id *id) {
    const mg_log_function *function = function_of(table->query->log, site.path);
    if (function->is_native)
        return set_id(id, "native", function->name, user_place(table, site));
    code_place place = place_of(table->query->log, site);
    return set_id(id, place.line ? "line" : "instruction", function->name, place);
}

static bool line_call(tabulator *table, uint32_t path, row_id *id) {
    const mg_log_path *callee = &table->query->log->paths[path];
    return callee->parent != MG_NONE &&
           line_id(table, (mg_log_site){callee->parent, callee->call_offset}, id);
}

static bool line_sample(tabulator *table, const mg_sample *sample, row_id *id) {
    return sample->site.path == MG_NONE ? charge_id(table, sample->charge, id)
                                        : line_id(table, sample->site, id);
}

static bool opcode_sample(tabulator *table, const mg_sample *sample, row_id *id) {
    (void)table;
    return !sample->charge && !sample->is_native &&
           set_id(id, "opcode", mg_opcode_describe(sample->opcode)->name, NO_PLACE);
}

/* --- Charges --- */

static bool is_kind(const mg_sample *sample, mg_charge_kind kind) {
    return sample->charge && sample->charge->kind == kind;
}

static bool read_sample(tabulator *table, const mg_sample *sample, row_id *id) {
    return is_kind(sample, MG_CHARGE_LOAD) && charge_id(table, sample->charge, id);
}

static bool write_sample(tabulator *table, const mg_sample *sample, row_id *id) {
    return is_kind(sample, MG_CHARGE_WRITE) && charge_id(table, sample->charge, id);
}

static bool event_sample(tabulator *table, const mg_sample *sample, row_id *id) {
    return is_kind(sample, MG_CHARGE_EVENT) && charge_id(table, sample->charge, id);
}

static bool dependency_sample(tabulator *table, const mg_sample *sample, row_id *id) {
    return is_kind(sample, MG_CHARGE_DEPENDENCY) && charge_id(table, sample->charge, id);
}

static bool key_sample(tabulator *table, const mg_sample *sample, row_id *id) {
    return (read_sample(table, sample, id) || write_sample(table, sample, id)) &&
           set_id(id, "key", id->name, NO_PLACE);
}

/* For a charge whose log has no fields. */
static bool whole_sample(tabulator *table, const mg_sample *sample, row_id *id) {
    return read_sample(table, sample, id) || write_sample(table, sample, id) ||
           event_sample(table, sample, id);
}

static bool category_sample(tabulator *table, const mg_sample *sample, row_id *id) {
    (void)table;
    return set_id(id, "category", mg_category_name(sample->category), NO_PLACE);
}

/* --- The one ranking --- */

/* Spells the key of the charges that one row could stand for: all the first reads that a line
 * causes, or its writes of one kind to slots of one type. False for any other charge. */
static bool spell_likeness(tabulator *table, const mg_log_charge *charge) {
    if (charge->site.path == MG_NONE || charge->slot_kind == MG_SLOT_TABLE_ITEM ||
        (charge->kind != MG_CHARGE_LOAD && charge->kind != MG_CHARGE_WRITE))
        return false;
    dictionary *keys = &table->alike.keys;
    code_place place = user_place(table, charge->site);
    key_bytes(keys, (mg_bytes){(const uint8_t *)&place, sizeof place});
    key_text(keys, mg_charge_verb(charge));
    if (charge->kind == MG_CHARGE_WRITE) {
        key_text(keys, charge->name);
        key_text(keys, detail_of(table->query->log, charge)->object.kind);
    }
    return true;
}

static uint64_t *count_of_alike(tabulator *table, const mg_log_charge *charge) {
    if (!spell_likeness(table, charge))
        return NULL;
    bool is_new;
    uint64_t *count = keyed_item(&table->alike, sizeof *count, &is_new);
    table->failed |= !count;
    return count;
}

static void count_alike(tabulator *table) {
    const mg_gaslog *log = table->query->log;
    for (const mg_log_charge *charge = log->charges; charge < log->charges + log->charge_count;
         charge++) {
        uint64_t *count =
            query_keeps(table->query, charge->site.path) ? count_of_alike(table, charge) : NULL;
        if (count)
            *count += 1;
    }
}

static bool charge_cause(tabulator *table, const mg_log_charge *charge, row_id *id) {
    const uint64_t *alike = count_of_alike(table, charge);
    const log_detail *detail = detail_of(table->query->log, charge);
    if (!alike || *alike < FEWEST_GROUPED) {
        mg_log_charge any_item = *charge; /* the items of one table are one cause */
        any_item.item_key.size = 0;
        charge_write_label(&table->name, &any_item, detail);
    } else if (charge->kind == MG_CHARGE_LOAD) {
        buffer_format(&table->name, "first reads of %" PRIu64 " resources", *alike);
    } else {
        buffer_format(&table->name, "%" PRIu64 " %s %s", *alike,
                      detail->object.kind[0] ? detail->object.kind : charge->name,
                      detail->object.kind[0] ? "objects" : "slots");
    }
    return set_id(id, mg_charge_verb(charge), buffer_string(&table->name),
                  user_place(table, charge->site));
}

static bool cause_sample(tabulator *table, const mg_sample *sample, row_id *id) {
    const mg_query *query = table->query;
    if (sample->charge)
        return charge_cause(table, sample->charge, id);
    const mg_log_function *function = function_of(query->log, sample->site.path);
    uint32_t entered = framework_entry(query, sample->site.path);
    if (entered != MG_NONE)
        return set_id(id, "call", function_of(query->log, entered)->name,
                      user_place(table, sample->site));
    if (sample->line && !function->is_native)
        return line_id(table, sample->site, id);
    return function_call(table, sample->site.path, id);
}

const mg_table *mg_query_top(mg_query *query, mg_grouping grouping, mg_order order,
                             mg_error *error) {
    static const row_rules GROUPINGS[GROUPING_COUNT] = {
        [MG_BY_FUNCTION] = {function_sample, function_call, .counts_calls = true,
                            .is_by_path = true},
        [MG_BY_LINE] = {line_sample, line_call, .counts_instructions = true},
        [MG_BY_OPCODE] = {.sample = opcode_sample},
        [MG_BY_KEY] = {.sample = key_sample, .is_of_charges = true},
        [MG_BY_NATIVE] = {native_sample, native_call, .counts_calls = true, .is_by_path = true},
        [MG_BY_MODULE] = {module_sample, module_call, .counts_calls = true, .is_by_path = true},
        [MG_BY_READ] = {.sample = read_sample, .is_of_charges = true},
        [MG_BY_WRITE] = {.sample = write_sample, .is_of_charges = true},
        [MG_BY_EVENT] = {.sample = event_sample, .is_of_charges = true},
        [MG_BY_DEPENDENCY] = {.sample = dependency_sample, .is_of_charges = true},
        [MG_BY_CATEGORY] = {.sample = category_sample, .is_placeless = true, .is_by_path = true},
        [MG_BY_CAUSE] = {.sample = cause_sample, .counts_instructions = true},
        [MG_BY_FIELD] = {.sample = whole_sample, .is_of_charges = true, .is_by_field = true},
        [MG_BY_NATIVE_TYPE] = {instance_sample, instance_call, .counts_calls = true,
                               .is_by_path = true},
    };
    if ((size_t)grouping >= COUNT_OF(GROUPINGS)) {
        (void)error_set(error, MG_ERROR_ARGUMENT, "there is no grouping %d", (int)grouping);
        return NULL;
    }
    struct ordered_table *last = &query->last_tables[grouping];
    if (last->table && last->order.measure == order.measure &&
        last->order.by_total == order.by_total)
        return last->table;
    tabulator table = {.query = query, .grouping = &GROUPINGS[grouping]};
    if (grouping == MG_BY_CAUSE)
        count_alike(&table);
    *last = (struct ordered_table){tabulate(&table, &order, error), order};
    return last->table;
}

/* --- Callers and callees --- */

/* A call, under the name of the function on the path `named`. */
static bool call_id(const tabulator *table, const mg_log_path *callee, uint32_t named, row_id *id) {
    const mg_log_function *function = function_of(table->query->log, named);
    return set_id(id, kind_of(function), function->name,
                  place_of(table->query->log, (mg_log_site){callee->parent, callee->call_offset}));
}

static bool caller_call(tabulator *table, uint32_t path, row_id *id) {
    const mg_log_path *callee = &table->query->log->paths[path];
    return callee->function == table->function && callee->parent != MG_NONE &&
           call_id(table, callee, callee->parent, id);
}

static bool callee_call(tabulator *table, uint32_t path, row_id *id) {
    const mg_log_path *paths = table->query->log->paths;
    return paths[path].parent != MG_NONE && paths[paths[path].parent].function == table->function &&
           call_id(table, &paths[path], path, id);
}

const mg_table *mg_query_callers(mg_query *query, uint32_t function, mg_error *error) {
    static const row_rules CALLERS = {.call = caller_call,
                                      .counts_calls = true,
                                      .takes_callee_self = true,
                                      .is_about_function = true};
    tabulator table = {.query = query, .grouping = &CALLERS, .function = function};
    return tabulate(&table, &(mg_order){.by_total = true}, error);
}

const mg_table *mg_query_callees(mg_query *query, uint32_t function, mg_error *error) {
    static const row_rules CALLEES = {.call = callee_call,
                                      .counts_calls = true,
                                      .takes_callee_self = true,
                                      .is_about_function = true};
    tabulator table = {.query = query, .grouping = &CALLEES, .function = function};
    return tabulate(&table, &(mg_order){.by_total = true}, error);
}
