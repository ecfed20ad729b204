/* The groupings behind each table. */
#include "profiler/query/tabulate.h"

static bool set_id(row_id *id, const char *kind, const char *name, code_place place) {
    *id = (row_id){kind, name, place};
    return true;
}

static bool charge_id(tabulator *table, const mg_log_charge *charge, row_id *id) {
    charge_write_name(&table->name, charge);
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

static bool category_sample(tabulator *table, const mg_sample *sample, row_id *id) {
    (void)table;
    return set_id(id, "category", mg_category_name(sample->category), NO_PLACE);
}

/* --- The one ranking --- */

static bool cause_sample(tabulator *table, const mg_sample *sample, row_id *id) {
    const mg_query *query = table->query;
    if (sample->charge) {
        mg_log_charge alike = *sample->charge; /* the items of one table are one cause */
        alike.item_key.size = 0;
        (void)charge_id(table, &alike, id);
        id->place = user_place(table, sample->site);
        return true;
    }
    const mg_log_function *function = function_of(query->log, sample->site.path);
    uint32_t entered = query->links[sample->site.path].framework_entry;
    if (entered != MG_NONE)
        return set_id(id, "call", function_of(query->log, entered)->name,
                      user_place(table, sample->site));
    if (sample->line && !function->is_native)
        return line_id(table, sample->site, id);
    return function_call(table, sample->site.path, id);
}

const mg_table *mg_query_top(mg_query *query, mg_grouping grouping, mg_order order,
                             mg_error *error) {
    static const row_rules GROUPINGS[] = {
        [MG_BY_FUNCTION] = {function_sample, function_call, .counts_calls = true},
        [MG_BY_LINE] = {line_sample, line_call, .counts_instructions = true},
        [MG_BY_OPCODE] = {.sample = opcode_sample},
        [MG_BY_KEY] = {.sample = key_sample},
        [MG_BY_NATIVE] = {native_sample, native_call, .counts_calls = true},
        [MG_BY_MODULE] = {module_sample, module_call, .counts_calls = true},
        [MG_BY_READ] = {.sample = read_sample},
        [MG_BY_WRITE] = {.sample = write_sample},
        [MG_BY_EVENT] = {.sample = event_sample},
        [MG_BY_DEPENDENCY] = {.sample = dependency_sample},
        [MG_BY_CATEGORY] = {.sample = category_sample, .is_placeless = true},
        [MG_BY_CAUSE] = {.sample = cause_sample, .counts_instructions = true},
    };
    if ((size_t)grouping >= COUNT_OF(GROUPINGS)) {
        (void)error_set(error, MG_ERROR_ARGUMENT, "there is no grouping %d", (int)grouping);
        return NULL;
    }
    return tabulate(&(tabulator){.query = query, .grouping = &GROUPINGS[grouping]}, &order, error);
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
