/* What the addresses, paths and constant expressions in an attribute stand for. */
#include "package/declarations.h"

#include "base/decimal.h"
#include "base/hex.h"
#include "base/number.h"

enum {
    MAX_NAME_SIZE = 255,
    MAX_EXPRESSION_DEPTH = 128,
    MAX_EXPRESSION_STEPS = 1 << 14,
};

static size_t length_of(token_span span) {
    return (size_t)(span.end - span.at);
}

/* --- Numbers and addresses --- */

/* A literal of up to 256 bits, which may end in its type. */
static bool read_number(const move_token *token, mg_address *number) {
    bool is_hex = token->size > 2 && token->text[0] == '0' && token->text[1] == 'x';
    int base = is_hex ? 16 : 10;
    *number = (mg_address){0};
    if (!is_decimal_digit((uint8_t)token->text[0]))
        return false;
    for (uint32_t i = is_hex ? 2 : 0; i < token->size && token->text[i] != 'u'; i++) {
        if (token->text[i] == '_')
            continue;
        int carry = hex_digit(token->text[i]);
        if (carry < 0 || carry >= base)
            return false;
        for (size_t at = MG_ADDRESS_SIZE; at-- > 0; carry >>= 8) {
            carry += number->bytes[at] * base;
            number->bytes[at] = (uint8_t)carry;
        }
        if (carry)
            return false;
    }
    return true;
}

bool resolve_address_token(const mg_package *package, const move_token *token,
                           mg_address *address) {
    for (size_t i = 0; i < package->info.address_count; i++) {
        if (token_is(token, package->addresses[i].name)) {
            *address = package->addresses[i].address;
            return true;
        }
    }
    if (!read_number(token, address))
        return false;
    *address = package_moved_address(package, address);
    return true;
}

/* --- Paths --- */

const module_declarations *declarations_of(declaration_index *index, const mg_package_unit *unit) {
    mg_package *package = index->package;
    for (const module_declarations *known = package->declarations; known; known = known->next)
        if (known->unit == unit)
            return known;
    module_declarations *declared = arena_new(&package->pool, module_declarations, 1);
    if (!declared || !read_declarations(unit, &package->pool, declared)) {
        index->out_of_memory = true;
        return NULL;
    }
    declared->next = package->declarations;
    package->declarations = declared;
    return declared;
}

/* A module that is not in the build gets a unit of its name alone. */
static const mg_package_unit *module_at(declaration_index *index, const move_token *owner,
                                        const move_token *name) {
    mg_package_unit missing = {0};
    if (name->size > MAX_NAME_SIZE ||
        !resolve_address_token(index->package, owner, &missing.address))
        return NULL;
    missing.name = arena_text(&index->package->pool, name->text, name->size);
    const mg_package_unit *unit = NULL;
    if (missing.name &&
        mg_package_find_module(index->package, &missing.address, missing.name, &unit, NULL) &&
        !unit)
        unit = arena_copy(&index->package->pool, &missing, sizeof missing);
    index->out_of_memory |= !unit;
    return unit;
}

/* With `member` NULL it looks for a module, and otherwise for a member of one. */
static const mg_package_unit *find_import(declaration_index *index,
                                          const module_declarations *within,
                                          const move_token *wanted, const move_token **member) {
    for (const module_item *item = within->items; item; item = item->next) {
        import_reader reader =
            item->kind == ITEM_USE ? imports_open(item->rest) : (import_reader){0};
        for (imported_name name; imports_next(&reader, &name);) {
            if (!name.member != !member || !bytes_equal(token_text(name.alias), token_text(wanted)))
                continue;
            if (member)
                *member = name.member;
            return module_at(index, reader.owner, reader.module);
        }
    }
    return NULL;
}

const mg_package_unit *resolve_module(declaration_index *index, const module_declarations *within,
                                      token_span path) {
    if (length_of(path) == 3)
        return module_at(index, path.at, path.at + 2);
    if (length_of(path) != 1)
        return NULL;
    return token_is(path.at, "Self") ? within->unit : find_import(index, within, path.at, NULL);
}

const mg_package_unit *resolve_member(declaration_index *index, const module_declarations *within,
                                      token_span path, const move_token **name) {
    if (length_of(path) % 2 == 0)
        return NULL;
    *name = path.end - 1;
    if (length_of(path) > 1)
        return resolve_module(index, within, (token_span){path.at, path.end - 2});
    const mg_package_unit *imported = find_import(index, within, path.at, name);
    return imported ? imported : within->unit;
}

/* --- Expressions --- */

typedef struct evaluation {
    declaration_index *index;
    unsigned depth;
    unsigned steps;
    bool failed;
} evaluation;

static uint128 evaluate_all(evaluation *e, const module_declarations *within,
                            token_span expression);

static uint128 fail(evaluation *e) {
    e->failed = true;
    return 0;
}

static uint128 evaluate_item(evaluation *e, const module_declarations *within,
                             const module_item *constant) {
    token_span definition = constant->rest;
    span_split(&definition, "=");
    return evaluate_all(e, within, definition);
}

static uint128 evaluate_path(evaluation *e, const module_declarations *within, token_span path) {
    mg_address number;
    if (length_of(path) == 1 && read_number(path.at, &number)) {
        uint128 value = 0;
        for (size_t i = 0; i < MG_ADDRESS_SIZE; i++)
            value = value >> 120 ? fail(e) : value << 8 | number.bytes[i];
        return value;
    }
    const move_token *name;
    const mg_package_unit *unit = resolve_member(e->index, within, path, &name);
    const module_declarations *home = unit ? declarations_of(e->index, unit) : NULL;
    const module_item *constant =
        home ? declared_item(home, ITEM_CONSTANT, token_text(name)) : NULL;
    return constant ? evaluate_item(e, home, constant) : fail(e);
}

static uint128 evaluate_operand(evaluation *e, const module_declarations *within, token_span *in) {
    if (in->at == in->end || ++e->steps > MAX_EXPRESSION_STEPS)
        return fail(e);
    if (token_is(in->at, "(") || token_is(in->at, "{"))
        return evaluate_all(e, within, span_step_over(in));
    token_span path = {in->at++, NULL};
    while (length_of(*in) >= 2 && span_accept(in, "::"))
        in->at++;
    path.end = in->at;
    return evaluate_path(e, within, path);
}

/* 0 for what is no operator. */
static unsigned precedence_of(const move_token *token) {
    static const struct {
        const char *text;
        unsigned precedence;
    } operators[] = {{"|", 1}, {"^", 2}, {"&", 3}, {"<<", 4}, {">>", 4},
                     {"+", 5}, {"-", 5}, {"*", 6}, {"/", 6},  {"%", 6}};
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (token_is(token, operators[i].text))
            return operators[i].precedence;
    return 0;
}

/* The compiler has refused whatever overflows, apart from bits that a shift drops. */
static uint128 apply(evaluation *e, char symbol, uint128 left, uint128 right) {
    switch (symbol) {
    case '|':
        return left | right;
    case '^':
        return left ^ right;
    case '&':
        return left & right;
    case '<':
        return right < 128 ? left << right : fail(e);
    case '>':
        return right < 128 ? left >> right : fail(e);
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    default:
        return right == 0 ? fail(e) : symbol == '/' ? left / right : left % right;
    }
}

static uint128 evaluate_above(evaluation *e, const module_declarations *within, token_span *in,
                              unsigned floor) {
    uint128 value = evaluate_operand(e, within, in);
    while (!e->failed && in->at < in->end && precedence_of(in->at) > floor) {
        const move_token *symbol = in->at++;
        uint128 right = evaluate_above(e, within, in, precedence_of(symbol));
        value = apply(e, symbol->text[0], value, right);
    }
    return value;
}

static uint128 evaluate_all(evaluation *e, const module_declarations *within,
                            token_span expression) {
    if (e->depth == MAX_EXPRESSION_DEPTH)
        return fail(e);
    e->depth++;
    uint128 value = evaluate_above(e, within, &expression, 0);
    e->depth--;
    bool is_cast = length_of(expression) == 2 && token_is(expression.at, "as");
    return is_cast || expression.at == expression.end ? value : fail(e);
}

static bool conclude(const evaluation *e, uint128 result, uint64_t *value) {
    *value = (uint64_t)result;
    return !e->failed && result <= UINT64_MAX;
}

bool evaluate_constant(declaration_index *index, const module_declarations *within,
                       token_span expression, uint64_t *value) {
    evaluation e = {.index = index};
    return conclude(&e, evaluate_all(&e, within, expression), value);
}
