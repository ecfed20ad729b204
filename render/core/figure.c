#include "render/core/figure.h"

#include "base/text.h"

#include <stdio.h>

#define MILLION 1000000
#define MONEY_IN_APT ((int128)100000000 * MILLION)
#define PRICE_LIMIT ((uint64_t)MILLION * MILLION * 10)

static int128 magnitude(int128 value) {
    return value < 0 ? -value : value;
}

/* `value` counts units of the last decimal. */
static figure fixed(int128 value, unsigned decimals) {
    char digits[sizeof(figure)];
    char *at = digits + sizeof digits;
    *--at = '\0';
    int128 rest = magnitude(value);
    for (unsigned place = 0; rest > 0 || place <= decimals; place++) {
        if (place > 0 && place >= decimals && (place - decimals) % 3 == 0)
            *--at = place == decimals ? '.' : ',';
        /* Dividing 128 bits is slow. */
        int128 tens = rest > UINT64_MAX ? rest / 10 : (uint64_t)rest / 10;
        *--at = (char)('0' + (rest - tens * 10));
        rest = tens;
    }
    if (value < 0)
        *--at = '-';
    figure result;
    memcpy(result.text, at, (size_t)(digits + sizeof digits - at));
    return result;
}

static figure between(const char *prefix, figure number, const char *suffix) {
    figure result;
    snprintf(result.text, sizeof result.text, "%s%s%s", prefix, number.text, suffix);
    return result;
}

/* The ratio in units of its last decimal, by long division where it could overflow. */
static int128 rounded(int128 numerator, int128 denominator, unsigned decimals) {
    if (denominator <= 0)
        return 0;
    int128 scaled = magnitude(numerator);
    unsigned place = 0;
    for (; place < decimals && scaled <= UINT64_MAX; place++)
        scaled *= 10;
    int128 quotient = scaled / denominator;
    int128 rest = scaled % denominator;
    for (; place < decimals; place++) {
        quotient = quotient * 10 + rest * 10 / denominator;
        rest = rest * 10 % denominator;
    }
    quotient += rest * 2 >= denominator;
    return numerator < 0 ? -quotient : quotient;
}

/* With `least` decimals, or up to `most` if it takes more for the digits to reach `enough`. */
static figure significant(int128 numerator, int128 denominator, unsigned least, unsigned most,
                          int128 enough) {
    unsigned decimals = least;
    while (numerator != 0 && decimals < most &&
           magnitude(rounded(numerator, denominator, decimals)) < enough)
        decimals++;
    return figure_ratio(numerator, denominator, decimals);
}

figure figure_count(int128 value) {
    return fixed(value, 0);
}

figure figure_change(int128 value) {
    return between(value > 0 ? "+" : "", fixed(value, 0), "");
}

figure figure_ratio(int128 numerator, int128 denominator, unsigned decimals) {
    return fixed(rounded(numerator, denominator, decimals), denominator > 0 ? decimals : 0);
}

figure figure_brief(int128 numerator, int128 denominator) {
    return significant(numerator, denominator, 2, 6, 10);
}

figure figure_share(int128 part, int128 whole) {
    if (part > 0 && whole > 0 && rounded(part * 100, whole, 1) == 0)
        return (figure){"<0.1%"};
    return between("", figure_ratio(part * 100, whole, 1), "%");
}

figure figure_growth(int128 before, int128 after) {
    if (before == after)
        return (figure){"0%"};
    if (before == 0)
        return (figure){"new"};
    return between(after > before ? "+" : "",
                   significant((after - before) * 100, magnitude(before), 2, 10, 1), "%");
}

figure figure_gas(int128 units, uint64_t scaling_factor) {
    figure result = figure_ratio(units, scaling_factor, 6);
    if (!strchr(result.text, '.'))
        return result;
    size_t size = strlen(result.text);
    while (result.text[size - 1] == '0')
        size--;
    result.text[size - (result.text[size - 1] == '.')] = '\0';
    return result;
}

figure figure_octas(int128 money) {
    return significant(money, MILLION, 2, 6, 1);
}

figure figure_octas_change(int128 money) {
    return between(money > 0 ? "+" : "", figure_octas(money), "");
}

figure figure_apt(int128 money) {
    return significant(money, MONEY_IN_APT, 8, 14, 1);
}

figure figure_fiat(int128 money, const price *apt) {
    int128 value = magnitude(money) * apt->millionths;
    figure amount = significant(value, MONEY_IN_APT * MILLION, 2, 14, 100);
    return between(money < 0 ? "-" : "", between(apt->prefix, amount, apt->suffix), "");
}

/* Copies the currency's sign or name, without the spaces around it. */
static bool copy_currency(char out[16], const char *lead, const char *text, size_t size) {
    for (; size > 0 && *text == ' '; size--)
        text++;
    while (size > 0 && text[size - 1] == ' ')
        size--;
    for (size_t i = 0; i < size; i++)
        if ((uint8_t)text[i] < 0x80 && text[i] != '$' &&
            !((text[i] | 0x20) >= 'a' && (text[i] | 0x20) <= 'z'))
            return false;
    snprintf(out, 16, "%s%.*s", size ? lead : "", (int)size, text);
    buffer escaped = {0};
    text_escape(&escaped, out, ESCAPE_PLAIN);
    bool is_clean = escaped.failed || escaped.size == strlen(out);
    buffer_free(&escaped);
    return size <= 12 && is_clean;
}

bool price_parse(const char *text, price *result, mg_error *error) {
    *result = (price){.is_set = true};
    const char *start = text + strcspn(text, ".0123456789");
    const char *at = start;
    bool has_digit = false;
    for (; *at >= '0' && *at <= '9' && result->millionths < PRICE_LIMIT; at++, has_digit = true)
        result->millionths = result->millionths * 10 + (uint64_t)(*at - '0') * MILLION;
    uint64_t place = MILLION;
    if (*at == '.')
        for (at++; *at >= '0' && *at <= '9'; at++, has_digit = true)
            result->millionths += (uint64_t)(*at - '0') * (place /= 10);
    if (!has_digit || result->millionths >= PRICE_LIMIT ||
        !copy_currency(result->prefix, "", text, (size_t)(start - text)) ||
        !copy_currency(result->suffix, " ", at, strlen(at)))
        return error_set(error, MG_ERROR_ARGUMENT,
                         "'%.100s' is not a price of APT: expected a number below 10000000, "
                         "such as 4.25, $4.25 or 3.90 EUR",
                         text);
    if (!result->prefix[0] && !result->suffix[0])
        result->prefix[0] = '$';
    return true;
}
