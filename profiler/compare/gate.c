/* Checks each case against its limits, and finds what moved most in one that fails. */
#include "base/decimal.h"
#include "profiler/compare/pairing.h"

#include <movegas/query.h>

#include <inttypes.h>
#include <stdlib.h>

enum {
    PER_CENT = 10000, /* millionths */
};

static const char *const SCOPES[] = {
    [MG_LIMIT_OVERALL] = "overall",
    [MG_LIMIT_GAS] = "gas",
    [MG_LIMIT_STORAGE] = "storage",
    [MG_LIMIT_NET] = "net",
};

/* --- Limits --- */

static bool read_scope(mg_bytes name, mg_limit *limit) {
    for (mg_limit_scope i = 0; i < COUNT_OF(SCOPES); i++) {
        limit->scope = i;
        if (bytes_equal(name, text_bytes(SCOPES[i])))
            return true;
    }
    limit->scope = MG_LIMIT_CATEGORY;
    for (limit->category = 0; limit->category < MG_CATEGORY_COUNT; limit->category++)
        if (bytes_equal(name, text_bytes(mg_category_name(limit->category))))
            return true;
    return false;
}

static bool read_tolerance(const char *text, mg_limit *limit) {
    size_t digits = strspn(text, "0123456789");
    if (!decimal_read_u64((mg_bytes){(const uint8_t *)text, digits}, &limit->tolerance))
        return false;
    text += digits;
    if (!text[0])
        return true;
    limit->is_relative = true;
    if (limit->tolerance > UINT64_MAX / PER_CENT - 1)
        return false;
    limit->tolerance *= PER_CENT;
    if (text[0] == '.')
        for (unsigned unit = PER_CENT / 10; *++text >= '0' && *text <= '9' && unit; unit /= 10)
            limit->tolerance += (uint64_t)(*text - '0') * unit;
    return strcmp(text, "%") == 0;
}

bool mg_limit_parse(const char *text, mg_limit *limit, mg_error *error) {
    *limit = (mg_limit){0};
    const char *equals = strchr(text, '=');
    if (equals && !read_scope((mg_bytes){(const uint8_t *)text, (size_t)(equals - text)}, limit))
        return error_set(error, MG_ERROR_ARGUMENT,
                         "the limit '%s' is not on gas, storage, net, intrinsic, dependencies, "
                         "execution, io_reads, io_writes, storage_fee or storage_refund",
                         text);
    const char *at = equals ? equals + 1 : text;
    bool is_up = *at == '+';
    at += is_up;
    if (*at == '-') {
        limit->direction = is_up ? MG_LIMIT_BOTH : MG_LIMIT_DOWN;
        at++;
    }
    return read_tolerance(at, limit) ||
           error_set(error, MG_ERROR_ARGUMENT,
                     "'%s' is not a limit: expected a whole number or a percentage with up to four "
                     "decimals, such as 0, 2.5%% or execution=+-1000",
                     text);
}

/* For a limit on one figure. Net octas have fractions; the others are whole. */
static mg_money figure(const mg_limit *limit, const mg_cost *cost) {
    switch (limit->scope) {
    case MG_LIMIT_STORAGE:
        return mg_money_subtract(cost->net, cost_gas_worth(cost));
    case MG_LIMIT_NET:
        return cost->net;
    case MG_LIMIT_CATEGORY:
        return money_of_octas(cost->amount[limit->category]);
    default:
        return money_of_octas(cost->gas);
    }
}

static mg_money movement(const mg_limit *limit, const mg_cost *before, const mg_cost *after) {
    return mg_money_subtract(figure(limit, after), figure(limit, before));
}

static bool is_past(const mg_limit *limit, const mg_gate_case *checked) {
    mg_money moved = movement(limit, &checked->before, &checked->after);
    mg_money allowed = money_of_octas(limit->tolerance < INT64_MAX ? limit->tolerance : INT64_MAX);
    if (limit->is_relative)
        allowed =
            money_share(money_size(figure(limit, &checked->before)), limit->tolerance, MONEY_SCALE);
    return limit->direction != (moved.octas < 0 ? MG_LIMIT_UP : MG_LIMIT_DOWN) &&
           mg_money_compare(money_size(moved), allowed) > 0;
}

/* The first limit that the case is past, narrowed to one figure. */
static bool find_breach(const mg_limit *limits, size_t count, const mg_gate_case *checked,
                        mg_limit *breach) {
    for (size_t i = 0; i < count; i++) {
        *breach = limits[i];
        if (limits[i].scope == MG_LIMIT_OVERALL)
            breach->scope = MG_LIMIT_GAS;
        if (is_past(breach, checked))
            return true;
        breach->scope = MG_LIMIT_STORAGE;
        if (limits[i].scope == MG_LIMIT_OVERALL && is_past(breach, checked))
            return true;
    }
    return false;
}

/* --- Blame --- */

static const char *path_text(const paired_node *nodes, uint32_t index, arena *pool) {
    size_t depth = 0;
    for (uint32_t at = index; at != MG_NONE; at = nodes[at].parent)
        depth++;
    const cost_node **path = arena_new(pool, const cost_node *, depth);
    if (!path)
        return NULL;
    for (size_t i = depth; i-- > 0; index = nodes[index].parent)
        path[i] = nodes[index].shown;
    buffer out = {0};
    for (size_t i = 0; i < depth; i++) {
        if (is_line(path[i]->kind))
            continue;
        buffer_text(&out, out.size ? " > " : "");
        if (path[i]->kind > NODE_NATIVE && strcmp(NODE_KINDS[path[i]->kind], path[i]->name) != 0)
            buffer_format(&out, "%s ", NODE_KINDS[path[i]->kind]);
        buffer_text(&out, path[i]->name);
    }
    const char *text = out.failed ? NULL : arena_text(pool, out.data, out.size);
    buffer_free(&out);
    return text;
}

/* The node that moved furthest the way that the whole case did. */
static uint32_t find_culprit(const mg_gate_case *checked, const keyed_list *list) {
    const paired_node *nodes = list->items;
    int way = movement(checked->limit, &checked->before, &checked->after).octas < 0 ? -1 : 1;
    uint32_t culprit = 0;
    mg_money furthest = {0};
    for (uint32_t i = 0; i < list->keys.count; i++) {
        mg_money moved = movement(checked->limit, &nodes[i].cost[BEFORE], &nodes[i].cost[AFTER]);
        if (mg_money_compare(moved, furthest) * way > 0) {
            culprit = i;
            furthest = moved;
        }
    }
    return culprit;
}

static bool place_blame(mg_gate_case *checked, const paired_node *nodes, uint32_t culprit,
                        arena *pool) {
    uint32_t line = nodes[culprit].answering_line;
    const cost_node *function = paired_function(nodes, line == MG_NONE ? culprit : line);
    checked->call_path = path_text(nodes, culprit, pool);
    checked->function = function ? arena_string(pool, function->name) : "";
    if (line != MG_NONE) {
        checked->place = node_place(nodes[line].shown, pool);
        checked->text = arena_string(pool, nodes[line].shown->name);
    }
    return checked->call_path && checked->function && checked->place && checked->text;
}

static const char *failure_message(const mg_gate_case *checked, arena *pool) {
    const mg_limit *limit = checked->limit;
    bool is_category = limit->scope == MG_LIMIT_CATEGORY;
    bool is_gas =
        is_category ? limit->category < MG_CATEGORY_STORAGE_FEE : limit->scope == MG_LIMIT_GAS;
    mg_money moved = movement(limit, &checked->before, &checked->after);
    buffer out = {0};
    buffer_format(&out, "%s %s from %" PRId64 " to %" PRId64 " %s, by more than ",
                  is_category ? mg_category_name(limit->category) : SCOPES[limit->scope],
                  moved.octas < 0 ? "fell" : "grew", figure(limit, &checked->before).octas,
                  figure(limit, &checked->after).octas, is_gas ? "internal units" : "octas");
    if (limit->is_relative) {
        buffer_format(&out, "%" PRIu64 ".%04" PRIu64, limit->tolerance / PER_CENT,
                      limit->tolerance % PER_CENT);
        while (!out.failed && out.data[out.size - 1] == '0')
            out.size--;
        out.size -= !out.failed && out.data[out.size - 1] == '.';
        buffer_byte(&out, '%');
    } else {
        buffer_format(&out, "%" PRIu64, limit->tolerance);
    }
    buffer_format(&out, "; most in %s", checked->call_path);
    if (checked->text[0] && checked->place[0] && checked->place[0] != '+')
        buffer_format(&out, ", at %s: %s", checked->place, checked->text);
    else if (checked->text[0])
        buffer_format(&out, ", at %s%s: %s", checked->function, checked->place, checked->text);
    const char *text = out.failed ? NULL : arena_text(pool, out.data, out.size);
    buffer_free(&out);
    return text;
}

static bool blame(mg_gate_case *checked, const cost_tree *before, const cost_tree *after,
                  arena *pool) {
    keyed_list nodes = {0};
    bool ok = checked->limit && pair_sides((const side[]){{before, 1}, {after, 1}}, &nodes) &&
              nodes.items &&
              place_blame(checked, nodes.items, find_culprit(checked, &nodes), pool) &&
              (checked->message = failure_message(checked, pool));
    keyed_list_free(&nodes);
    return ok;
}

/* --- The gate --- */

typedef struct gate_store {
    mg_gate gate;
    arena pool;
} gate_store;

static bool pronounce(mg_gate_case *checked, mg_verdict verdict, const char *message) {
    checked->verdict = verdict;
    checked->message = message;
    return true;
}

static bool check_case(mg_gate_case *checked, const cost_tree *before, const cost_tree *after,
                       const mg_limit *limits, size_t limit_count, arena *pool) {
    checked->call_path = checked->function = checked->place = checked->text = "";
    checked->before = before ? before->total : (mg_cost){0};
    checked->after = after ? after->total : (mg_cost){0};
    if (!before)
        return pronounce(checked, MG_VERDICT_NEW, "it is not in the baseline");
    if (!after)
        return pronounce(checked, MG_VERDICT_REMOVED, "it is in the baseline, but did not run");
    if (strcmp(before->schedule, after->schedule) != 0)
        return pronounce(checked, MG_VERDICT_OTHER_SCHEDULE,
                         "the baseline was made under another gas schedule: write it again");
    if (costs_equal(&before->total, &after->total))
        return pronounce(checked, MG_VERDICT_SAME, "");
    mg_limit breach;
    if (!find_breach(limits, limit_count, checked, &breach))
        return pronounce(checked, MG_VERDICT_WITHIN_LIMITS, "it changed, within the limits");
    checked->verdict = MG_VERDICT_FAILED;
    checked->limit = arena_copy(pool, &breach, sizeof breach);
    return blame(checked, before, after, pool);
}

static bool check_cases(gate_store *store, const mg_baseline *before, const mg_baseline *after,
                        const mg_limit *limits, size_t limit_count) {
    size_t count = 0;
    const char **names = case_names(before, after, &store->pool, &count);
    mg_gate_case *cases = arena_new(&store->pool, mg_gate_case, count);
    if (!names || !cases)
        return false;
    store->gate = (mg_gate){true, cases, count};
    for (size_t i = 0; i < count; i++) {
        if (!(cases[i].name = arena_string(&store->pool, names[i])) ||
            !check_case(&cases[i], baseline_find(before, names[i]), baseline_find(after, names[i]),
                        limits, limit_count, &store->pool))
            return false;
        store->gate.passed &=
            cases[i].verdict != MG_VERDICT_FAILED && cases[i].verdict != MG_VERDICT_OTHER_SCHEDULE;
    }
    return true;
}

mg_gate *mg_gate_check(const mg_baseline *before, const mg_baseline *after, const mg_limit *limits,
                       size_t limit_count, mg_error *error) {
    static const mg_limit NO_GROWTH = {0};
    for (size_t i = 0; i < limit_count; i++) {
        if ((unsigned)limits[i].scope > MG_LIMIT_CATEGORY ||
            (unsigned)limits[i].category >= MG_CATEGORY_COUNT) {
            (void)error_set(error, MG_ERROR_ARGUMENT, "limit %zu is on no known figure", i + 1);
            return NULL;
        }
    }
    gate_store *store = calloc(1, sizeof *store);
    if (store && check_cases(store, before, after, limit_count ? limits : &NO_GROWTH,
                             limit_count ? limit_count : 1))
        return &store->gate;
    mg_gate_free((mg_gate *)store);
    (void)error_memory(error);
    return NULL;
}

void mg_gate_free(mg_gate *gate) {
    if (!gate)
        return;
    arena_free(&((gate_store *)gate)->pool);
    free(gate);
}
