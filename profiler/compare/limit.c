/* Reads the gate's limits, and checks costs against them. */
#include "profiler/compare/limit.h"

#include "base/decimal.h"

#include <inttypes.h>

enum {
    PER_CENT = 10000, /* millionths */
};

static const char *const SCOPES[] = {
    [MG_LIMIT_OVERALL] = "overall",
    [MG_LIMIT_GAS] = "gas",
    [MG_LIMIT_STORAGE] = "storage",
    [MG_LIMIT_NET] = "net",
};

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

mg_money limit_figure(const mg_limit *limit, const mg_cost *cost) {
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

mg_money limit_movement(const mg_limit *limit, const mg_cost *before, const mg_cost *after) {
    return mg_money_subtract(limit_figure(limit, after), limit_figure(limit, before));
}

static bool is_past(const mg_limit *limit, const mg_cost *before, const mg_cost *after) {
    mg_money moved = limit_movement(limit, before, after);
    mg_money allowed = money_of_octas(limit->tolerance < INT64_MAX ? limit->tolerance : INT64_MAX);
    if (limit->is_relative)
        allowed =
            money_share(money_size(limit_figure(limit, before)), limit->tolerance, MONEY_SCALE);
    return limit->direction != (moved.octas < 0 ? MG_LIMIT_UP : MG_LIMIT_DOWN) &&
           mg_money_compare(money_size(moved), allowed) > 0;
}

bool limit_find_breach(const mg_limit *limits, size_t count, const mg_cost *before,
                       const mg_cost *after, mg_limit *breach) {
    for (size_t i = 0; i < count; i++) {
        *breach = limits[i];
        if (limits[i].scope == MG_LIMIT_OVERALL)
            breach->scope = MG_LIMIT_GAS;
        if (is_past(breach, before, after))
            return true;
        breach->scope = MG_LIMIT_STORAGE;
        if (limits[i].scope == MG_LIMIT_OVERALL && is_past(breach, before, after))
            return true;
    }
    return false;
}

void limit_describe_breach(buffer *out, const mg_limit *limit, const mg_cost *before,
                           const mg_cost *after) {
    bool is_category = limit->scope == MG_LIMIT_CATEGORY;
    bool is_gas =
        is_category ? limit->category < MG_CATEGORY_STORAGE_FEE : limit->scope == MG_LIMIT_GAS;
    buffer_format(out, "%s %s from %" PRId64 " to %" PRId64 " %s, by more than ",
                  is_category ? mg_category_name(limit->category) : SCOPES[limit->scope],
                  limit_movement(limit, before, after).octas < 0 ? "fell" : "grew",
                  limit_figure(limit, before).octas, limit_figure(limit, after).octas,
                  is_gas ? "internal units" : "octas");
    if (!limit->is_relative) {
        buffer_format(out, "%" PRIu64, limit->tolerance);
        return;
    }
    buffer_format(out, "%" PRIu64 ".%04" PRIu64, limit->tolerance / PER_CENT,
                  limit->tolerance % PER_CENT);
    while (!out->failed && out->data[out->size - 1] == '0')
        out->size--;
    out->size -= !out->failed && out->data[out->size - 1] == '.';
    buffer_byte(out, '%');
}
