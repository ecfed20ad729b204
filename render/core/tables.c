#include "render/core/tables.h"

#include "render/core/totals.h"

#include <inttypes.h>

#define SOURCE_WIDTH 160

/* The figure that orders a table comes first, so that it and the name fit on a phone. */
const table_kind TABLE_KINDS[TABLE_KIND_COUNT] = {
    {"cause",
     "causes",
     "Costliest causes",
     MG_BY_CAUSE,
     {FIELD_OCTAS, FIELD_SHARE, FIELD_KIND, FIELD_NAME, FIELD_PLACE, FIELD_APT, FIELD_FIAT,
      FIELD_SOURCE}},
    {"function",
     "functions",
     "Functions",
     MG_BY_FUNCTION,
     {FIELD_SELF_OCTAS, FIELD_SHARE, FIELD_CODE, FIELD_TOTAL_OCTAS, FIELD_SELF_GAS, FIELD_TOTAL_GAS,
      FIELD_CALLS}},
    {"line",
     "lines",
     "Lines",
     MG_BY_LINE,
     {FIELD_SELF_OCTAS, FIELD_SHARE, FIELD_PLACE, FIELD_CODE, FIELD_SOURCE, FIELD_TOTAL_OCTAS,
      FIELD_SELF_GAS, FIELD_COUNT}},
    {"field",
     "fields",
     "Bytes by field",
     MG_BY_FIELD,
     {FIELD_OCTAS, FIELD_SHARE, FIELD_KIND, FIELD_NAME, FIELD_PLACE, FIELD_GAS, FIELD_FEE,
      FIELD_REFUND, FIELD_SIZE, FIELD_COUNT}},
    {"module",
     "modules",
     "Modules",
     MG_BY_MODULE,
     {FIELD_SELF_OCTAS, FIELD_SHARE, FIELD_CODE, FIELD_TOTAL_OCTAS, FIELD_SELF_GAS,
      FIELD_TOTAL_GAS}},
    {"opcode",
     "opcodes",
     "Opcodes",
     MG_BY_OPCODE,
     {FIELD_OCTAS, FIELD_GAS_SHARE, FIELD_NAME, FIELD_GAS, FIELD_COUNT}},
    {"native",
     "natives",
     "Natives",
     MG_BY_NATIVE,
     {FIELD_OCTAS, FIELD_SHARE, FIELD_NAME, FIELD_GAS, FIELD_FEE, FIELD_REFUND, FIELD_CALLS}},
    {"native-type",
     "native_types",
     "Natives by type",
     MG_BY_NATIVE_TYPE,
     {FIELD_OCTAS, FIELD_SHARE, FIELD_NAME, FIELD_GAS, FIELD_FEE, FIELD_REFUND, FIELD_CALLS}},
    {"read",
     "reads",
     "Reads",
     MG_BY_READ,
     {FIELD_OCTAS, FIELD_GAS_SHARE, FIELD_NAME, FIELD_PLACE, FIELD_GAS, FIELD_SIZE, FIELD_COUNT}},
    {"write",
     "writes",
     "Writes",
     MG_BY_WRITE,
     {FIELD_OCTAS, FIELD_SHARE, FIELD_KIND, FIELD_NAME, FIELD_PLACE, FIELD_GAS, FIELD_FEE,
      FIELD_REFUND, FIELD_SIZE, FIELD_COUNT}},
    {"event",
     "events",
     "Events",
     MG_BY_EVENT,
     {FIELD_OCTAS, FIELD_SHARE, FIELD_NAME, FIELD_PLACE, FIELD_GAS, FIELD_FEE, FIELD_SIZE,
      FIELD_COUNT}},
    {"dependency",
     "dependencies",
     "Dependencies",
     MG_BY_DEPENDENCY,
     {FIELD_OCTAS, FIELD_GAS_SHARE, FIELD_NAME, FIELD_GAS, FIELD_SIZE}},
    {"key",
     "keys",
     "State keys",
     MG_BY_KEY,
     {FIELD_OCTAS, FIELD_SHARE, FIELD_NAME, FIELD_PLACE, FIELD_GAS, FIELD_FEE, FIELD_REFUND}},
};

const table_kind *table_kind_of(mg_grouping grouping) {
    size_t at = 0;
    while (at < TABLE_KIND_COUNT - 1 && TABLE_KINDS[at].grouping != grouping)
        at++;
    return &TABLE_KINDS[at];
}

static const column COLUMNS[] = {
    [FIELD_KIND] = {"kind", COLUMN_WORDS},
    [FIELD_NAME] = {"name", COLUMN_CODE},
    [FIELD_CODE] = {"name", COLUMN_CODE},
    [FIELD_PLACE] = {"place", COLUMN_CODE},
    [FIELD_SOURCE] = {"source", COLUMN_CODE},
    [FIELD_COUNT] = {"count", COLUMN_NUMBER},
    [FIELD_CALLS] = {"calls", COLUMN_NUMBER},
    [FIELD_SIZE] = {"bytes", COLUMN_NUMBER},
    [FIELD_GAS] = {"internal gas", COLUMN_NUMBER},
    [FIELD_SELF_GAS] = {"self internal gas", COLUMN_NUMBER},
    [FIELD_TOTAL_GAS] = {"total internal gas", COLUMN_NUMBER},
    [FIELD_FEE] = {"fee octas", COLUMN_NUMBER},
    [FIELD_REFUND] = {"refund octas", COLUMN_NUMBER},
    [FIELD_OCTAS] = {"net octas", COLUMN_NUMBER},
    [FIELD_SELF_OCTAS] = {"self octas", COLUMN_NUMBER},
    [FIELD_TOTAL_OCTAS] = {"total octas", COLUMN_NUMBER},
    [FIELD_APT] = {"APT", COLUMN_NUMBER},
    [FIELD_FIAT] = {"value", COLUMN_NUMBER},
    [FIELD_SHARE] = {"", COLUMN_SHARE}, /* see column_of */
    [FIELD_GAS_SHARE] = {GAS_SHARE_TITLE, COLUMN_SHARE},
};

static column column_of(const view *v, field which) {
    return which == FIELD_SHARE ? (column){share_title(v), COLUMN_SHARE} : COLUMNS[which];
}

static figure unless_zero(uint64_t amount) {
    return amount ? figure_count(amount) : (figure){""};
}

static figure field_figure(const view *v, field which, const mg_row *row, bool by_total) {
    int128 net = money_millionths(row->self.net);
    const mg_cost *ranked = by_total ? &row->total : &row->self;
    switch (which) {
    case FIELD_COUNT:
    case FIELD_CALLS:
        return unless_zero(row->count);
    case FIELD_SIZE:
        return figure_count(row->size);
    case FIELD_GAS:
    case FIELD_SELF_GAS:
        return figure_count(row->self.gas);
    case FIELD_TOTAL_GAS:
        return figure_count(row->total.gas);
    case FIELD_FEE:
        return unless_zero(ranked->amount[MG_CATEGORY_STORAGE_FEE]);
    case FIELD_REFUND:
        return unless_zero(ranked->amount[MG_CATEGORY_STORAGE_REFUND]);
    case FIELD_TOTAL_OCTAS:
        return figure_octas(money_millionths(row->total.net));
    case FIELD_APT:
        return figure_apt(net);
    case FIELD_FIAT:
        return v->apt.is_set ? figure_fiat(net, &v->apt) : (figure){""};
    case FIELD_SHARE:
        return share_of(v, ranked);
    case FIELD_GAS_SHARE:
        return figure_share(ranked->gas, mg_query_total(v->query)->gas);
    default:
        return figure_octas(net);
    }
}

source_link link_of_row(const view *v, const mg_row *row) {
    if (row->function == MG_NONE || v->log->functions[row->function].is_native)
        return NO_LINK;
    return (source_link){row->function, row->line ? row->line : row->offset};
}

/* Without source a place is an offset, which needs its function unless the row is named for it. */
static const char *place_of_row(view *v, const mg_row *row, bool is_named_for_code) {
    if (row->line || is_named_for_code || !*row->place)
        return view_escape(v, row->place, ESCAPE_PLAIN);
    return link_place(v, link_of_row(v, row));
}

static void add_field(grid *g, field which, const mg_row *row, bool by_total) {
    view *v = g->view;
    if (COLUMNS[which].kind == COLUMN_NUMBER || COLUMNS[which].kind == COLUMN_SHARE) {
        grid_add_figure(g, field_figure(v, which, row, by_total));
        return;
    }
    source_link link = link_of_row(v, row);
    bool is_code =
        row->function != MG_NONE && strcmp(row->name, v->log->functions[row->function].name) == 0;
    if (which == FIELD_KIND)
        grid_add(g, row->kind);
    else if (which == FIELD_CODE && strcmp(row->kind, "dependency") == 0)
        grid_add_name(g, view_format(v, "dependency<%s>", row->name), NO_LINK);
    else if (which == FIELD_NAME || which == FIELD_CODE)
        grid_add_name(g, row->name, is_code ? (source_link){link.function, MG_NONE} : NO_LINK);
    else if (which == FIELD_PLACE)
        grid_add_linked(g, place_of_row(v, row, is_code), link);
    else
        grid_add_cut(g, view_escape(v, row->text, ESCAPE_PLAIN), SOURCE_WIDTH, NO_LINK);
}

static grid fields_grid(view *v, const field *fields, size_t most_rows) {
    column columns[COLUMN_LIMIT + 1] = {0};
    for (size_t i = 0; fields[i] != FIELD_END; i++)
        columns[i] = column_of(v, fields[i]);
    return grid_new(v, columns, most_rows);
}

grid table_grid(view *v, const field *fields, const mg_table *table, bool by_total, size_t limit) {
    size_t count = table->row_count < limit ? table->row_count : limit;
    grid g = fields_grid(v, fields, count);
    g.figures_first = true;
    g.omitted = table->row_count - count;
    for (size_t row = 0; row < count; row++)
        for (const field *which = fields; *which != FIELD_END; which++)
            add_field(&g, *which, &table->rows[row], by_total);
    return g;
}

const mg_table *table_rows(view *v, const table_kind *kind, bool by_total) {
    static const mg_table EMPTY;
    mg_order order = {measure_of(v), by_total};
    const mg_table *table = mg_query_top(v->query, kind->grouping, order, view_error(v));
    return table ? table : &EMPTY;
}

/* The share stands beside the first figure, so that has to be the one that it is of. */
static field total_first(field which) {
    return which == FIELD_SELF_OCTAS    ? FIELD_TOTAL_OCTAS
           : which == FIELD_TOTAL_OCTAS ? FIELD_SELF_OCTAS
                                        : which;
}

grid top_grid(view *v, const table_kind *kind, bool by_total, size_t limit) {
    field fields[COLUMN_LIMIT];
    for (size_t i = 0; i < COLUMN_LIMIT; i++)
        fields[i] = by_total ? total_first(kind->fields[i]) : kind->fields[i];
    return table_grid(v, fields, table_rows(v, kind, by_total), by_total, limit);
}

grid storage_grid(view *v, const table_kind *kind, bool by_total, size_t limit) {
    field fields[COLUMN_LIMIT] = {FIELD_FEE, FIELD_REFUND};
    size_t field_count = 2;
    for (const field *which = kind->fields; *which != FIELD_END; which++)
        if (COLUMNS[*which].kind == COLUMN_WORDS || COLUMNS[*which].kind == COLUMN_CODE)
            fields[field_count++] = *which;
    const mg_table *all = table_rows(v, kind, by_total);
    mg_row *rows = view_new(v, mg_row, all->row_count);
    mg_table paying = {.rows = rows};
    for (size_t i = 0; rows && i < all->row_count; i++) {
        const mg_cost *cost = by_total ? &all->rows[i].total : &all->rows[i].self;
        if (cost->amount[MG_CATEGORY_STORAGE_FEE] || cost->amount[MG_CATEGORY_STORAGE_REFUND])
            rows[paying.row_count++] = all->rows[i];
    }
    return table_grid(v, fields, &paying, by_total, limit);
}

static void add_category(grid *g, const char *title, const mg_cost *cost, bool has_gas) {
    view *v = g->view;
    uint64_t factor = v->log->gas_scaling_factor;
    const mg_row row = {.self = *cost};
    grid_add(g, title);
    grid_add_figure(g, has_gas ? figure_count(cost->gas) : (figure){""});
    grid_add_figure(g, has_gas && factor ? figure_ratio(cost->gas, factor, 6) : (figure){""});
    grid_add_figure(g, field_figure(v, FIELD_OCTAS, &row, false));
    grid_add_figure(g, field_figure(v, FIELD_FIAT, &row, false));
    grid_add_figure(g, cost == mg_query_total(v->query) ? (figure){""} : share_of(v, cost));
}

/* A row under the total, which has money alone. */
static void add_money(grid *g, const char *title, int128 money) {
    view *v = g->view;
    grid_add(g, title);
    grid_add(g, "");
    grid_add(g, "");
    grid_add_figure(g, figure_octas(money));
    grid_add_figure(g, v->apt.is_set ? figure_fiat(money, &v->apt) : (figure){""});
    grid_add(g, "");
    g->sum_rows++;
}

grid categories_grid(view *v) {
    const column columns[] = {{"category", COLUMN_WORDS},
                              COLUMNS[FIELD_GAS],
                              {"gas units", COLUMN_NUMBER},
                              COLUMNS[FIELD_OCTAS],
                              COLUMNS[FIELD_FIAT],
                              column_of(v, FIELD_SHARE),
                              {0}};
    totals sum = totals_of(v);
    grid g = grid_new(v, columns, MG_CATEGORY_COUNT + 3);
    for (int category = 0; category < MG_CATEGORY_COUNT; category++)
        add_category(&g, CATEGORIES[category].title, &sum.of[category],
                     category < MG_CATEGORY_STORAGE_FEE);
    int128 unpaid = v->options.focus || v->options.ignore ? 0 : unpaid_of(v->log);
    add_category(&g, unpaid ? "Needed" : "Total", mg_query_total(v->query), true);
    g.sum_rows = 1;
    if (unpaid) {
        add_money(&g, v->log->is_merged ? "Not paid, less rounding" : "Not paid", -unpaid);
        add_money(&g, "Paid", octas_millionths(net_charge(v->log)));
    }
    return g;
}

grid headroom_grid(view *v) {
    static const column LIMITS[] = {{"limit on", COLUMN_CODE},
                                    {"used", COLUMN_NUMBER},
                                    {"limit", COLUMN_NUMBER},
                                    {"headroom", COLUMN_NUMBER},
                                    {"unit", COLUMN_WORDS},
                                    {"share used", COLUMN_SHARE},
                                    {0}};
    grid g = grid_new(v, LIMITS, v->log->headroom_count);
    for (size_t i = 0; i < v->log->headroom_count; i++) {
        const mg_headroom *room = &v->log->headroom[i];
        grid_add(&g, view_escape(v, room->name, ESCAPE_PLAIN));
        grid_add_figure(&g, figure_count(room->used));
        grid_add_figure(&g, figure_count(room->limit));
        grid_add_figure(&g, figure_count((int128)room->limit - room->used));
        grid_add(&g, view_escape(v, room->unit, ESCAPE_PLAIN));
        grid_add_figure(&g, figure_share(room->used, room->limit));
    }
    return g;
}

grid schedule_grid(view *v) {
    static const column PRICES[] = {{"parameter", COLUMN_CODE}, {"value", COLUMN_NUMBER}, {0}};
    grid g = grid_new(v, PRICES, v->log->schedule_size);
    for (size_t i = 0; i < v->log->schedule_size; i++) {
        grid_add(&g, view_escape(v, v->log->schedule[i].name, ESCAPE_PLAIN));
        grid_add_figure(&g, figure_count(v->log->schedule[i].value));
    }
    return g;
}

static grid pairs_grid(view *v) {
    static const column PAIRS[] = {{"", COLUMN_WORDS}, {"", COLUMN_CODE}, {0}};
    return grid_new(v, PAIRS, 12);
}

/* Leaves out what is not known. */
static void add_fact(grid *g, const char *name, const char *value) {
    if (!*value)
        return;
    grid_add(g, name);
    grid_add(g, view_escape(g->view, value, ESCAPE_PLAIN));
}

static void add_amount(grid *g, const char *name, uint64_t amount, const char *unit) {
    add_fact(g, name, view_format(g->view, "%s%s", figure_count(amount).text, unit));
}

grid facts_grid(view *v) {
    const mg_gaslog *log = v->log;
    grid g = pairs_grid(v);
    add_fact(&g, "Function", log->function);
    add_fact(&g, "Kind", log->kind);
    add_fact(&g, "Status", log->vm_status);
    add_fact(&g, "Hash", log->hash);
    add_fact(&g, "Sender", log->sender);
    add_fact(&g, "State", log->state);
    const char *versions = view_format(v, "%" PRIu64, log->ledger_version);
    if (log->last_ledger_version > log->ledger_version)
        versions = view_format(v, "%s to %" PRIu64, versions, log->last_ledger_version);
    add_fact(&g, "Ledger version", versions);
    if (log->chain_id)
        add_amount(&g, "Chain id", log->chain_id, "");
    if (log->gas_version)
        add_amount(&g, "Gas version", log->gas_version, "");
    if (log->gas_scaling_factor)
        add_amount(&g, "One gas unit", log->gas_scaling_factor, " internal units");
    add_amount(&g, "Peak memory", log->peak_memory, " abstract heap units");
    return g;
}

grid statement_grid(view *v) {
    const mg_gaslog *log = v->log;
    grid g = pairs_grid(v);
    add_amount(&g, "Gas used", log->gas_used, " gas units");
    add_amount(&g, "Intrinsic, dependencies and execution", log->execution_gas_units, " gas units");
    add_amount(&g, "IO reads and writes", log->io_gas_units, " gas units");
    add_amount(&g, "Storage fee", log->total.amount[MG_CATEGORY_STORAGE_FEE], " octas");
    add_amount(&g, "Storage refund", log->total.amount[MG_CATEGORY_STORAGE_REFUND], " octas");
    if (log->gas_unit_price || !log->is_merged)
        add_amount(&g, "Gas unit price", log->gas_unit_price, " octas");
    if (log->max_gas)
        add_amount(&g, "Max gas", log->max_gas, " gas units");
    add_fact(&g, "Net charge", view_money(v, octas_millionths(net_charge(log))));
    return g;
}
