/* The names that stand for addresses: accounts, families of them, and named addresses. */
#include "run/scenario/design.h"

#include "base/digest.h"
#include "base/hex.h"

mg_address address_from_name(const char *name) {
    mg_address address;
    digest_sha3_256(text_bytes(name), address.bytes);
    return address;
}

bool names_set(json_t *names, const char *name, const mg_address *address, mg_error *error) {
    return json_object_set_new_nocheck(names, name, json_address(address)) == 0 ||
           error_memory(error);
}

bool names_get(const json_t *names, const char *name, mg_address *address) {
    const char *text = json_string_value(json_object_get(names, name));
    return text && mg_address_parse(text, address, NULL);
}

/* The family "user*" has the members user0, user1... */
static const plan_account *family_of(const mg_scenario *plan, const char *name) {
    for (size_t i = 0; i < plan->account_count; i++) {
        const plan_account *family = &plan->accounts[i];
        size_t size = strlen(family->name);
        if (family->is_family && strncmp(family->name, name, size) == 0 && name[size] &&
            !name[size + strspn(name + size, "0123456789")])
            return family;
    }
    return NULL;
}

static bool resolve(void *user, const char *name, mg_address *address) {
    design *d = user;
    const mg_address_names *others = d->options->names;
    name += *name == '@';
    if (names_get(d->progress.moved, name, address) || names_get(d->addresses, name, address))
        return true;
    if (family_of(d->plan, name)) {
        *address = address_from_name(name);
        return true;
    }
    if (others && others->resolve(others->user, name, address))
        return true;
    if (!mg_address_parse(name, address, NULL))
        snprintf(d->unknown_name, sizeof d->unknown_name, "%s", name);
    return false;
}

static bool unknown_name(const design *d, const char *name, mg_error *error) {
    spelling guess = {.typed = name};
    for (void *at = json_object_iter(d->addresses); at;
         at = json_object_iter_next(d->addresses, at))
        spelling_consider(&guess, json_object_iter_key(at));
    for (size_t i = 0; i < d->plan->account_count; i++) {
        char member[SPELLING_SIZE];
        const plan_account *account = &d->plan->accounts[i];
        snprintf(member, sizeof member, "%s%s", account->name, account->is_family ? "0" : "");
        spelling_consider(&guess, member);
    }
    return error_set(error, MG_ERROR_NOT_FOUND, "'%s' is no account, named address or address%s",
                     name, spelling_hint(&guess));
}

bool names_explain(design *d, mg_error *error) {
    if (d->unknown_name[0] && error->code != MG_ERROR_MEMORY)
        unknown_name(d, d->unknown_name, error);
    return false;
}

/* A word such as "dead" is a mistyped name more often than an address, so that needs its "0x". */
static bool read_address(design *d, const char *text, mg_address *address, mg_error *error) {
    text += *text == '@';
    if (strncmp(text, "0x", 2) == 0 || strlen(text) == 2 * MG_ADDRESS_SIZE)
        return mg_address_parse(text, address, error);
    return resolve(d, text, address) || unknown_name(d, text, error);
}

/* The caller frees `name`. */
static bool read_account(design *d, const yaml_item *given, buffer *name, mg_address *address,
                         mg_error *error) {
    *address = (mg_address){0};
    d->scope.met_unknown = false;
    return (scope_expand(&d->scope, given->text, name, error) &&
            (d->scope.met_unknown || read_address(d, buffer_string(name), address, error))) ||
           design_at(d, given, error);
}

bool names_account(design *d, const yaml_item *given, mg_address *address, mg_error *error) {
    buffer name = {0};
    bool ok = read_account(d, given, &name, address, error);
    buffer_free(&name);
    return ok;
}

static bool fund_if_new(design *d, const plan_account *family, const mg_address *member,
                        mg_error *error) {
    uint64_t sent = 0;
    uint64_t balance = 0;
    if (!mg_chain_sequence_number(d->chain, member, &sent, error) ||
        (sent == 0 && !mg_chain_balance(d->chain, member, &balance, error)))
        return false;
    return sent > 0 || balance >= family->balance ||
           mg_chain_fund(d->chain, member, family->balance - balance, error);
}

bool names_signer(design *d, const yaml_item *given, mg_address *address, mg_error *error) {
    for (size_t i = 0; !given && i < d->plan->account_count; i++) {
        if (!d->plan->accounts[i].is_family)
            return names_get(d->addresses, d->plan->accounts[i].name, address);
    }
    if (!given)
        return mg_address_parse(MG_BUILTIN_SENDER, address, error);
    buffer name = {0};
    bool ok = read_account(d, given, &name, address, error);
    const plan_account *family = ok ? family_of(d->plan, buffer_string(&name)) : NULL;
    if (family && !d->is_checking && !json_object_get(d->addresses, buffer_string(&name)))
        ok = fund_if_new(d, family, address, error) || design_at(d, given, error);
    buffer_free(&name);
    return ok;
}

static bool is_plain_account(const mg_scenario *plan, const char *name) {
    for (size_t i = 0; i < plan->account_count; i++) {
        if (!plan->accounts[i].is_family && strcmp(plan->accounts[i].name, name) == 0)
            return true;
    }
    return false;
}

static bool add_named_address(design *d, const yaml_item *given, mg_error *error) {
    mg_address address = address_from_name(given->text);
    if (is_plain_account(d->plan, given->text) && !json_object_get(d->addresses, given->text) &&
        !names_set(d->addresses, given->text, &address, error))
        return false;
    return (read_address(d, given->text, &address, error) || design_at(d, given, error)) &&
           names_set(d->addresses, given->key, &address, error);
}

bool names_begin(design *d, mg_error *error) {
    d->names = (mg_address_names){resolve, d};
    for (size_t i = 0; i < d->plan->account_count; i++) {
        const plan_account *account = &d->plan->accounts[i];
        if (account->has_address &&
            !names_set(d->addresses, account->name, &account->address, error))
            return false;
    }
    EACH_ITEM(given, d->plan->addresses) {
        if (!add_named_address(d, given, error))
            return false;
    }
    return true;
}

bool names_finish(design *d, mg_error *error) {
    static const char *const FRAMEWORK[] = {"std", "aptos_std", "aptos_framework"};
    bool ok = true;
    for (const design_package *opened = d->packages; opened; opened = opened->next) {
        for (size_t i = 0; ok && i < opened->address_count; i++) {
            const mg_named_address *named = &opened->addresses[i];
            ok = json_object_get(d->addresses, named->name) ||
                 names_set(d->addresses, named->name, &named->address, error);
        }
    }
    for (size_t i = 0; ok && i < d->plan->account_count; i++) {
        const plan_account *account = &d->plan->accounts[i];
        mg_address address = address_from_name(account->name);
        ok = account->is_family || json_object_get(d->addresses, account->name) ||
             names_set(d->addresses, account->name, &address, error);
    }
    for (size_t i = 0; ok && i < COUNT_OF(FRAMEWORK); i++)
        ok = names_set(d->addresses, FRAMEWORK[i], &(mg_address)ADDRESS_OF(1), error);
    return ok;
}
