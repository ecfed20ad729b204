/* The report as JSON. Names have whole addresses. */
#include "render/core/batch.h"
#include "render/core/formats.h"
#include "render/core/json.h"
#include "render/core/tables.h"
#include "render/core/totals.h"
#include "render/export/items_json.h"

#define USUAL_ROWS 10000

static void put_place(view *v, json_t *object, uint32_t function, uint32_t line, uint32_t offset) {
    if (function == MG_NONE)
        return;
    const mg_log_function *code = &v->log->functions[function];
    json_put_text(v, object, "function", code->name);
    json_put_text(v, object, "file", mg_gaslog_file(v->log, function));
    if (line)
        json_put_amount(v, object, "line", line);
    else if (offset != MG_NONE)
        json_put_amount(v, object, "offset", offset);
}

static void put_transaction(view *v, json_t *root) {
    const mg_gaslog *log = v->log;
    json_put_text(v, root, "transaction_hash", log->hash);
    json_put_text(v, root, "sender", log->sender);
    json_put_text(v, root, "kind", log->kind);
    json_put_text(v, root, "function", log->function);
    json_put(v, root, "success", json_boolean(log->failures == 0));
    json_put_text(v, root, "vm_status", log->vm_status);
    if (*log->stop_phase) {
        json_t *stop = json_object();
        json_put_text(v, stop, "phase", log->stop_phase);
        if (log->stop.path != MG_NONE) {
            uint32_t function = log->paths[log->stop.path].function;
            put_place(v, stop, function,
                      mg_function_line(&log->functions[function], log->stop.offset),
                      log->stop.offset);
        }
        json_put(v, root, "stop", stop);
    }
    json_put_amount(v, root, "transactions", log->transactions);
    json_put_amount(v, root, "failures", log->failures);
    json_put_text(v, root, "state", log->state);
    json_put_amount(v, root, "ledger_version", log->ledger_version);
    json_put_amount(v, root, "gas_version", log->gas_version);
    json_put(v, root, "assumptions", json_texts(log->assumptions, log->assumption_count));
}

static void put_statement(view *v, json_t *root) {
    const mg_gaslog *log = v->log;
    json_put_amount(v, root, "gas_used", log->gas_used);
    json_put_amount(v, root, "gas_unit_price", log->gas_unit_price);
    json_put_amount(v, root, "gas_scaling_factor", log->gas_scaling_factor);
    json_t *statement = json_object();
    json_put_amount(v, statement, "total_charge_gas_units", log->gas_used);
    json_put_amount(v, statement, "execution_gas_units", log->execution_gas_units);
    json_put_amount(v, statement, "io_gas_units", log->io_gas_units);
    json_put_amount(v, statement, "storage_fee_octas", log->total.amount[MG_CATEGORY_STORAGE_FEE]);
    json_put_amount(v, statement, "storage_fee_refund_octas",
                    log->total.amount[MG_CATEGORY_STORAGE_REFUND]);
    json_put(v, root, "fee_statement", statement);
}

static void put_totals(view *v, json_t *root) {
    const mg_cost *cost = mg_query_total(v->query);
    json_put_text(v, root, "focus", v->options.focus ? v->options.focus : "");
    json_put_text(v, root, "ignore", v->options.ignore ? v->options.ignore : "");
    json_t *gas = json_object();
    json_put_amount(v, gas, "total", cost->gas);
    for (int category = 0; category < MG_CATEGORY_STORAGE_FEE; category++)
        json_put_amount(v, gas, mg_category_name(category), cost->amount[category]);
    json_put(v, root, "exec_io", gas);

    int128 fee = cost->amount[MG_CATEGORY_STORAGE_FEE];
    int128 refund = cost->amount[MG_CATEGORY_STORAGE_REFUND];
    json_t *storage = json_object();
    json_put_amount(v, storage, "fee", fee);
    json_put_amount(v, storage, "refund", refund);
    json_put_amount(v, storage, "net", fee - refund);
    json_put_amount(v, storage, "waived", totals_of(v).waived);
    json_put(v, root, "storage", storage);
    json_put(v, root, "net_octas", json_octas(money_millionths(cost->net)));
    if (v->apt.is_set)
        json_put_text(v, root, "net_value", figure_fiat(money_millionths(cost->net), &v->apt).text);
}

static json_t *limits_json(view *v) {
    json_t *limits = json_array();
    for (size_t i = 0; i < v->log->headroom_count; i++) {
        const mg_headroom *room = &v->log->headroom[i];
        json_t *limit = json_object();
        json_put_text(v, limit, "name", room->name);
        json_put_text(v, limit, "unit", room->unit);
        json_put_amount(v, limit, "used", room->used);
        json_put_amount(v, limit, "limit", room->limit);
        json_push(v, limits, limit);
    }
    return limits;
}

static json_t *advice_json(view *v) {
    size_t count = 0;
    const mg_advice *advice = mg_query_advice(v->query, &count, view_error(v));
    json_t *items = json_array();
    for (size_t i = 0; advice && i < count; i++) {
        json_t *item = json_advice(v, &advice[i]);
        put_place(v, item, advice[i].function, advice[i].line, advice[i].site.offset);
        json_push(v, items, item);
    }
    return items;
}

static json_t *table_json(view *v, const mg_table *table) {
    json_t *rows = json_array();
    size_t limit = view_limit(v, USUAL_ROWS);
    for (size_t i = 0; i < table->row_count && i < limit && view_ok(v); i++) {
        const mg_row *row = &table->rows[i];
        json_t *place = json_object();
        put_place(v, place, row->function, row->line, MG_NONE);
        json_push(v, rows, json_row(v, row, place));
    }
    return rows;
}

static void put_reads(view *v, json_t *root) {
    const mg_reads *reads = explained_reads(v);
    if (!reads)
        return;
    const struct {
        const char *key;
        uint64_t amount;
    } figures[] = {
        {"count", reads->count},
        {"billed_by_natives", reads->billed_by_natives},
        {"bytes", reads->size},
        {"estimated_used_bytes", reads->used_size},
        {"rounding_bytes", reads->rounding_size},
        {"fixed_gas", reads->fixed.units},
        {"rounding_gas", reads->rounding.units},
        {"used_gas", reads->used.units},
        {"unused_gas", reads->unused.units},
        {"unexplained_gas", reads->unexplained.units},
    };
    json_t *object = json_object();
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        json_put_amount(v, object, figures[i].key, figures[i].amount);
    json_put(v, root, "reads_explained", object);
}

void write_json_report(view *v) {
    json_t *root = json_report(v);
    put_transaction(v, root);
    put_statement(v, root);
    put_totals(v, root);
    json_put_amount(v, root, "peak_memory", v->log->peak_memory);
    json_put(v, root, "limits", limits_json(v));
    json_put(v, root, "advice", advice_json(v));
    put_reads(v, root);
    if (unpaid_of(v->log))
        json_put(v, root, "unpaid_octas", json_octas(unpaid_of(v->log)));
    json_t *omitted = json_object();
    for (const table_kind *kind = TABLE_KINDS; kind < TABLE_KINDS + TABLE_KIND_COUNT; kind++) {
        const mg_table *table = table_rows(v, kind, false);
        json_t *rows = table_json(v, table);
        if (json_array_size(rows) < table->row_count)
            json_put_amount(v, omitted, kind->key, table->row_count - json_array_size(rows));
        json_put(v, root, kind->key, rows);
    }
    json_put(v, root, "omitted_rows", omitted);
    json_put_batch(v, root);
    json_write(v, root, JSON_FOR_PEOPLE);
}
