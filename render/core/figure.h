/* Numbers as people read them. All is done in integers, so no locale or machine changes a digit.
 * A figure is returned by value: use `figure_count(n).text` within one expression. */
#ifndef MOVEGAS_RENDER_CORE_FIGURE_H
#define MOVEGAS_RENDER_CORE_FIGURE_H

#include "base/number.h"
#include <movegas/gaslog.h>

typedef struct figure {
    char text[112];
} figure;

/* "1,234", and with its sign "+1,234" */
figure figure_count(int128 value);
figure figure_change(int128 value);
/* The ratio, rounded to that many decimals; "0" for a denominator of 0. */
figure figure_ratio(int128 numerator, int128 denominator, unsigned decimals);
/* The ratio with two decimals, or more if its first two digits need them. */
figure figure_brief(int128 numerator, int128 denominator);
/* "12.3%"; "<0.1%" for what would round to nothing. */
figure figure_share(int128 part, int128 whole);
/* "+1.25%", with more decimals for a tiny change; "new" if there was nothing before. */
figure figure_growth(int128 before, int128 after);
/* Internal units as gas units, with no trailing zeros. */
figure figure_gas(int128 units, uint64_t scaling_factor);

/* In millionths of an octa. */
static inline int128 money_millionths(mg_money money) {
    return (int128)money.octas * 1000000 + money.millionths;
}

static inline int128 octas_millionths(int128 octas) {
    return octas * 1000000;
}

/* These take millionths of an octa. */
figure figure_octas(int128 money);
figure figure_octas_change(int128 money);
figure figure_apt(int128 money);

/* The price of one APT. */
typedef struct price {
    bool is_set;
    uint64_t millionths;
    char prefix[16]; /* "$" */
    char suffix[16]; /* " EUR" */
} price;

bool price_parse(const char *text, price *result, mg_error *error);
/* With at least three significant digits. */
figure figure_fiat(int128 money, const price *apt);

#endif
