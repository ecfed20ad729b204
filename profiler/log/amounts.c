/* Arithmetic on money, gas and costs. */
#include "base/number.h"
#include "profiler/log/log.h"

#include <movegas/query.h>

/* Sums wrap instead of overflowing; a log's own limits keep real ones far from that. */
mg_money mg_money_add(mg_money a, mg_money b) {
    uint32_t millionths = a.millionths + b.millionths;
    bool carry = millionths >= MONEY_SCALE;
    return (mg_money){(int64_t)((uint64_t)a.octas + (uint64_t)b.octas + carry),
                      carry ? millionths - MONEY_SCALE : millionths};
}

mg_money mg_money_subtract(mg_money a, mg_money b) {
    bool borrow = a.millionths < b.millionths;
    return (mg_money){(int64_t)((uint64_t)a.octas - (uint64_t)b.octas - borrow),
                      a.millionths + (borrow ? MONEY_SCALE : 0) - b.millionths};
}

int mg_money_compare(mg_money a, mg_money b) {
    return a.octas != b.octas ? COMPARE(a.octas, b.octas) : COMPARE(a.millionths, b.millionths);
}

/* `millionths` * `part` / `whole`. */
static mg_money scale_millionths(uint128 millionths, uint64_t part, uint64_t whole) {
    const mg_money most = {.octas = LOG_MAX_AMOUNT * 2};
    if (whole == 0)
        return (mg_money){0};
    uint128 scaled;
    if (__builtin_mul_overflow(millionths / whole, (uint128)part, &scaled) ||
        __builtin_add_overflow(scaled, millionths % whole * part / whole, &scaled) ||
        scaled / MONEY_SCALE > LOG_MAX_AMOUNT)
        return most;
    return (mg_money){(int64_t)(scaled / MONEY_SCALE), (uint32_t)(scaled % MONEY_SCALE)};
}

mg_money money_size(mg_money money) {
    return money.octas < 0 ? mg_money_subtract((mg_money){0}, money) : money;
}

mg_money money_share(mg_money money, uint64_t part, uint64_t whole) {
    const mg_money zero = {0};
    mg_money size = money_size(money);
    size = scale_millionths((uint128)(uint64_t)size.octas * MONEY_SCALE + size.millionths, part,
                            whole);
    return money.octas < 0 ? mg_money_subtract(zero, size) : size;
}

mg_money worth_at_price(uint64_t units, uint64_t price, uint64_t scale) {
    return scale_millionths((uint128)units * price, MONEY_SCALE, scale);
}

void mg_cost_add_sample(mg_cost *cost, const mg_sample *sample) {
    cost->amount[sample->category] += sample->amount;
    if (sample->category < MG_CATEGORY_STORAGE_FEE)
        cost->gas += sample->amount;
    cost->net = mg_money_add(cost->net, sample->net);
}

void mg_cost_add(mg_cost *cost, const mg_cost *more) {
    for (size_t i = 0; i < MG_CATEGORY_COUNT; i++)
        cost->amount[i] += more->amount[i];
    cost->gas += more->gas;
    cost->net = mg_money_add(cost->net, more->net);
}

static mg_money storage_net(const mg_cost *cost) {
    return money_of_octas(cost->amount[MG_CATEGORY_STORAGE_FEE] -
                          cost->amount[MG_CATEGORY_STORAGE_REFUND]);
}

mg_money cost_gas_worth(const mg_cost *cost) {
    return mg_money_subtract(cost->net, storage_net(cost));
}

void cost_add_storage_to_net(mg_cost *cost) {
    cost->net = mg_money_add(cost->net, storage_net(cost));
}

bool cost_is_in_range(const mg_cost *cost) {
    return (cost->gas | cost->amount[MG_CATEGORY_STORAGE_FEE] |
            cost->amount[MG_CATEGORY_STORAGE_REFUND] | (uint64_t)cost_gas_worth(cost).octas) <
           LOG_MAX_AMOUNT;
}

bool costs_equal(const mg_cost *a, const mg_cost *b) {
    return memcmp(a->amount, b->amount, sizeof a->amount) == 0;
}

const char *mg_category_name(mg_category category) {
    static const char *const NAMES[MG_CATEGORY_COUNT] = {
        "intrinsic", "dependencies", "execution",      "io_reads",
        "io_writes", "storage_fee",  "storage_refund",
    };
    return (unsigned)category < MG_CATEGORY_COUNT ? NAMES[category] : "";
}
