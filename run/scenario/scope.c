#include "run/scenario/scope.h"

#include "base/decimal.h"
#include "base/hex.h"
#include "base/spelling.h"

#include <strings.h>

enum {
    MAX_BRACKETS = 32,
    MAX_EXPONENT = 38,
};

const number_unit OCTA_UNITS[] = {{"APT", 100000000}, {"octas", 1}, {0}};
const number_unit SECOND_UNITS[] = {{"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}, {0}};

/* --- Numbers --- */

static bool append_digit(uint128 *number, unsigned base, unsigned digit) {
    return !__builtin_mul_overflow(*number, base, number) &&
           !__builtin_add_overflow(*number, digit, number);
}

/* Moves past digits and underscores, and returns how many digits there were; -1 on overflow. */
static int scan_digits(const char **at, unsigned base, uint128 *number) {
    int count = 0;
    for (;; ++*at) {
        int digit = hex_digit(**at);
        if (**at == '_' && count > 0)
            continue;
        if (digit < 0 || (unsigned)digit >= base)
            return count;
        if (!append_digit(number, base, (unsigned)digit))
            return -1;
        count++;
    }
}

/* Moves past a number and its unit. False if it is none, is too large, or has a fraction. */
static bool scan_number(const char **at, const number_unit *units, uint128 *number) {
    *number = 0;
    if (strncasecmp(*at, "0x", 2) == 0) {
        *at += 2;
        return scan_digits(at, 16, number) > 0;
    }
    int decimals = 0;
    uint128 exponent = 0;
    if (scan_digits(at, 10, number) <= 0)
        return false;
    if (**at == '.' && (++*at, decimals = scan_digits(at, 10, number)) <= 0)
        return false;
    if (**at == 'e' || **at == 'E') {
        *at += 1 + ((*at)[1] == '+');
        if (scan_digits(at, 10, &exponent) <= 0 || exponent > MAX_EXPONENT)
            return false;
    }
    for (const char *word = *at + strspn(*at, " "); units && units->word; units++) {
        if (strcasecmp(word, units->word) != 0)
            continue;
        *at = word + strlen(word);
        if (__builtin_mul_overflow(*number, units->factor, number))
            return false;
    }
    int shift = (int)exponent - decimals;
    for (; shift > 0 && append_digit(number, 10, 0); shift--) {
    }
    for (; shift < 0 && *number % 10 == 0; shift++)
        *number /= 10;
    return shift == 0;
}

bool read_quantity(const char *text, const number_unit *units, uint64_t *number, mg_error *error) {
    const char *at = text + strspn(text, " ");
    uint128 wide;
    if (!scan_number(&at, units, &wide) || at[strspn(at, " \n")] || wide > UINT64_MAX)
        return error_set(error, MG_ERROR_FORMAT, "'%s' is not a whole number that fits 64 bits%s",
                         text,
                         strchr(text, ',') ? "; write it without commas"
                         : strpbrk(text, "+-*/%") && strpbrk(text, "0123456789") == text
                             ? "; write a sum as $(n * 2)"
                             : "");
    *number = (uint64_t)wide;
    return true;
}

/* --- Variables --- */

static size_t name_size(const char *text) {
    static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    return is_decimal_digit((uint8_t)*text) ? 0 : strspn(text, LETTERS);
}

bool is_variable_name(const char *text) {
    return *text && text[name_size(text)] == '\0';
}

static bool unknown_variable(const scope *names, const char *name, size_t size, mg_error *error) {
    char typed[SPELLING_SIZE];
    snprintf(typed, sizeof typed, "%.*s", (int)size, name);
    spelling guess = {.typed = typed};
    for (size_t i = 0; i < names->number_count; i++)
        spelling_consider(&guess, names->numbers[i].name);
    for (void *at = json_object_iter(names->saved); at;
         at = json_object_iter_next(names->saved, at))
        spelling_consider(&guess, json_object_iter_key(at));
    return error_set(error, MG_ERROR_NOT_FOUND, "$%s is no size, counter or value saved so far%s",
                     typed, *spelling_hint(&guess) ? spelling_hint(&guess) : "; write $$ for a $");
}

/* Appends the text of the variable whose name `*at` starts with, and moves past the name. */
static bool write_variable(scope *names, const char **at, buffer *out, mg_error *error) {
    const char *name = *at;
    size_t size = name_size(name);
    *at += size;
    for (size_t i = names->number_count; i-- > 0;) {
        const counter *number = &names->numbers[i];
        if (strncmp(number->name, name, size) != 0 || number->name[size])
            continue;
        names->sizes_used |= i < MG_SCENARIO_MAX_SIZE_NAMES ? 1U << i : 0;
        names->met_unknown |= names->is_syntax_only;
        decimal_write(out, &number->value, sizeof number->value, false);
        return true;
    }
    json_t *value = json_object_getn(names->saved, name, size);
    if (!value)
        return unknown_variable(names, name, size, error);
    names->met_unknown |= json_is_null(value);
    if (json_is_string(value))
        buffer_text(out, json_string_value(value));
    else if (json_is_null(value))
        buffer_byte(out, '0');
    else
        json_to_buffer(out, json_incref(value), JSON_COMPACT | JSON_ENCODE_ANY);
    return true;
}

json_t *scope_whole_value(const scope *names, const char *text) {
    if (*text != '$' || !is_variable_name(text + 1))
        return NULL;
    for (size_t i = 0; i < names->number_count; i++) {
        if (strcmp(names->numbers[i].name, text + 1) == 0)
            return NULL;
    }
    return json_object_get(names->saved, text + 1);
}

/* --- Sums --- */

typedef struct sum_reader {
    scope *names;
    const char *at;
    size_t brackets;
    mg_error *error;
} sum_reader;

static char peek(sum_reader *in) {
    in->at += strspn(in->at, " ");
    return *in->at;
}

static bool bad_sum(const sum_reader *in) {
    return error_set(in->error, MG_ERROR_FORMAT,
                     "a sum has whole numbers, names, + - * / %% and brackets, as in $(n * 2 + 1); "
                     "this one goes wrong at '%.20s'",
                     in->at);
}

static bool read_sum(sum_reader *in, bool is_product, uint128 *value);

static bool read_named(sum_reader *in, uint128 *value) {
    const char *name = in->at;
    buffer text = {0};
    bool ok = write_variable(in->names, &in->at, &text, in->error);
    const char *digits = buffer_string(&text);
    ok = ok && buffer_check(&text, in->error) &&
         ((scan_number(&digits, NULL, value) && !*digits) ||
          error_set(in->error, MG_ERROR_ARGUMENT, "$%.*s is not a whole number that fits 128 bits",
                    (int)(in->at - name), name));
    buffer_free(&text);
    return ok;
}

static bool read_operand(sum_reader *in, uint128 *value) {
    in->at += peek(in) == '$';
    char first = *in->at;
    if (name_size(in->at) > 0)
        return read_named(in, value);
    if (first != '(' && first != '{')
        return scan_number(&in->at, NULL, value) || bad_sum(in);
    if (in->brackets++ == MAX_BRACKETS)
        return error_set(in->error, MG_ERROR_LIMIT, "a sum has at most %d levels of brackets",
                         MAX_BRACKETS);
    in->at++;
    if (!read_sum(in, false, value))
        return false;
    if (peek(in) != (first == '(' ? ')' : '}'))
        return bad_sum(in);
    in->at++;
    in->brackets--;
    return true;
}

static bool apply(char sign, uint128 *left, uint128 right) {
    if (sign == '+')
        return !__builtin_add_overflow(*left, right, left);
    if (sign == '-')
        return !__builtin_sub_overflow(*left, right, left);
    if (sign == '*')
        return !__builtin_mul_overflow(*left, right, left);
    if (right != 0)
        *left = sign == '/' ? *left / right : *left % right;
    return right != 0;
}

/* Reads terms joined by + and -; or, for a product, operands joined by *, / and %. */
static bool read_sum(sum_reader *in, bool is_product, uint128 *value) {
    *value = 0;
    for (char sign = '+';; sign = *in->at++) {
        uint128 next = 0;
        if (!(is_product ? read_operand(in, &next) : read_sum(in, true, &next)))
            return false;
        if (!apply(sign, value, next) && !in->names->met_unknown)
            return error_set(in->error, MG_ERROR_ARGUMENT, "a sum %s",
                             sign == '-'                  ? "is below zero"
                             : sign == '+' || sign == '*' ? "does not fit 128 bits"
                                                          : "divides by zero");
        if (!peek(in) || !strchr(is_product ? "*/%" : "+-", *in->at))
            return true;
    }
}

/* `*at` is at the opening bracket. "${name}" sets a name apart from the text after it. */
static bool write_bracketed(scope *names, const char **at, buffer *out, mg_error *error) {
    size_t size = name_size(*at + 1);
    if (size > 0 && (*at)[1 + size] == (**at == '(' ? ')' : '}')) {
        const char *name = *at + 1;
        *at += size + 2;
        return write_variable(names, &name, out, error);
    }
    sum_reader in = {names, *at, 0, error};
    uint128 value = 0;
    if (!read_operand(&in, &value))
        return false;
    *at = in.at;
    decimal_write(out, &value, sizeof value, false);
    return true;
}

bool scope_expand(scope *names, const char *text, buffer *out, mg_error *error) {
    for (const char *dollar; (dollar = strchr(text, '$'));) {
        buffer_add(out, text, (size_t)(dollar - text));
        text = dollar + 1;
        bool ok = true;
        if (*text == '(' || *text == '{') {
            ok = write_bracketed(names, &text, out, error);
        } else if (name_size(text) > 0) {
            ok = write_variable(names, &text, out, error);
        } else {
            buffer_byte(out, '$');
            text += *text == '$';
        }
        if (!ok)
            return false;
    }
    buffer_text(out, text);
    buffer_string(out);
    return buffer_check(out, error);
}

bool scope_quantity(scope *names, const char *text, const number_unit *units, uint64_t *number,
                    mg_error *error) {
    buffer expanded = {0};
    bool met_unknown = names->met_unknown;
    names->met_unknown = false;
    *number = 0;
    bool ok = scope_expand(names, text, &expanded, error) &&
              (names->met_unknown || read_quantity(buffer_string(&expanded), units, number, error));
    names->met_unknown |= met_unknown;
    buffer_free(&expanded);
    return ok;
}
