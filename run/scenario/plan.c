/* Reading a scenario's file, apart from its steps. */
#include "run/scenario/plan.h"

#include "base/decimal.h"
#include "base/file.h"
#include "base/sort.h"
#include "base/spelling.h"

bool plan_check_keys(const mg_scenario *plan, const yaml_item *map, const char *const *keys,
                     mg_error *error) {
    EACH_ITEM(member, map) {
        spelling guess = {.typed = member->key};
        const char *const *key = keys;
        for (; *key && strcmp(*key, member->key) != 0; key++)
            spelling_consider(&guess, *key);
        if (!*key)
            return plan_mistake(plan, member, error, "unknown key '%s'%s", member->key,
                                spelling_hint(&guess));
    }
    return true;
}

/* Sets `*map` to the mapping under `key`, or to NULL if there is nothing. */
static bool find_mapping(const mg_scenario *plan, const yaml_item *root, const char *key,
                         const char *example, const yaml_item **map, mg_error *error) {
    *map = yaml_member(root, key);
    if (*map && yaml_is_null(*map))
        *map = NULL;
    return !*map || (*map)->kind == NODE_MAP ||
           plan_mistake(plan, *map, error, "'%s' takes names with values, as in %s", key, example);
}

/* --- Accounts and addresses --- */

static bool read_balance(const mg_scenario *plan, const yaml_item *given, plan_account *account,
                         mg_error *error) {
    return !given || yaml_is_null(given) ||
           read_quantity(given->text, OCTA_UNITS, &account->balance, error) ||
           plan_at(plan, given->line, error);
}

static bool read_account(mg_scenario *plan, const yaml_item *given, plan_account *account,
                         mg_error *error) {
    size_t size = strlen(given->key);
    account->line = given->line;
    account->is_family = size > 0 && given->key[size - 1] == '*';
    if (!(account->name = arena_text(&plan->pool, given->key, size - account->is_family)))
        return error_memory(error);
    if (!account->is_family && strncmp(given->key, "0x", 2) == 0) {
        account->has_address = true;
        if (!mg_address_parse(given->key, &account->address, error))
            return plan_at(plan, given->line, error);
    } else if (!*account->name || is_decimal_digit((uint8_t)*account->name) ||
               strpbrk(account->name, " $:*,<>")) {
        return plan_mistake(plan, given, error, "'%s' cannot name an account%s", given->key,
                            is_decimal_digit((uint8_t)*account->name)
                                ? "; write a balance without commas"
                                : "; write it as in alice: 100, with a space after the colon");
    }
    if (given->kind != NODE_MAP)
        return read_balance(plan, given, account, error);
    const yaml_item *address = yaml_member(given, "address");
    if (!plan_check_keys(plan, given, MG_LIST("address", "balance"), error) ||
        !read_balance(plan, yaml_member(given, "balance"), account, error))
        return false;
    if (address && account->is_family)
        return plan_mistake(plan, address, error, "a family of accounts has no one address");
    account->has_address |= address != NULL;
    return !address || mg_address_parse(address->text, &account->address, error) ||
           plan_at(plan, address->line, error);
}

static bool read_accounts(mg_scenario *plan, const yaml_item *root, mg_error *error) {
    const yaml_item *map;
    if (!find_mapping(plan, root, "accounts", "{alice: 10 APT}", &map, error))
        return false;
    if (!(plan->accounts = arena_new(&plan->pool, plan_account, map ? map->count : 0)))
        return error_memory(error);
    EACH_ITEM(given, map) {
        if (!read_account(plan, given, &plan->accounts[plan->account_count++], error))
            return false;
    }
    return find_mapping(plan, root, "addresses", "{market: alice}", &plan->addresses, error);
}

/* --- Sizes --- */

static int compare_sizes(const void *a, const void *b) {
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static bool add_size(plan_size *size, const char *text, mg_error *error) {
    uint64_t value;
    /* In a list, "1,000" is 1 and 000. */
    if (text[0] == '0' && is_decimal_digit((uint8_t)text[1]))
        return error_set(error, MG_ERROR_FORMAT,
                         "the size '%s' starts with a zero; write a thousand as 1000 or 1_000",
                         text);
    if (!read_quantity(text, NULL, &value, error))
        return false;
    if (value > MG_SCENARIO_MAX_SIZE)
        return error_set(error, MG_ERROR_LIMIT, "a size is at most %d", MG_SCENARIO_MAX_SIZE);
    for (size_t i = 0; i < size->count; i++) {
        if (size->values[i] == value)
            return true;
    }
    if (size->count == MG_SCENARIO_MAX_SIZES)
        return error_set(error, MG_ERROR_LIMIT, "'%s' has more than %d sizes", size->name,
                         MG_SCENARIO_MAX_SIZES);
    size->values[size->count++] = value;
    sort_items(size->values, size->count, sizeof value, compare_sizes);
    return true;
}

/* Adds the sizes of a list such as "10, 30". */
static bool add_sizes(mg_scenario *plan, plan_size *size, const char *text, mg_error *error) {
    do {
        text += strspn(text, " ");
        size_t length = strcspn(text, ",");
        const char *one = arena_text(&plan->pool, text, length);
        if (!(one ? add_size(size, one, error) : error_memory(error)))
            return false;
        text += length;
    } while (*text++);
    return true;
}

static bool read_size(mg_scenario *plan, const yaml_item *given, mg_error *error) {
    if (plan->size_count == MG_SCENARIO_MAX_SIZE_NAMES)
        return error_set(error, MG_ERROR_LIMIT, "sizes have at most %d names",
                         MG_SCENARIO_MAX_SIZE_NAMES);
    if (!is_variable_name(given->key))
        return error_set(error, MG_ERROR_FORMAT, "'%s' cannot name a size; write {n: [10, 100]}",
                         given->key);
    plan_size *size = &plan->sizes[plan->size_count++];
    size->name = given->key;
    if (given->kind == NODE_TEXT)
        return add_sizes(plan, size, given->text, error);
    if (given->kind == NODE_MAP || given->count == 0)
        return error_set(error, MG_ERROR_FORMAT, "'%s' takes a list of sizes, as in [10, 100]",
                         given->key);
    EACH_ITEM(value, given) {
        if (!add_size(size, value->text, error))
            return false;
    }
    return true;
}

static bool read_sizes(mg_scenario *plan, const yaml_item *root, mg_error *error) {
    const yaml_item *map;
    if (!find_mapping(plan, root, "sizes", "{n: [10, 100]}", &map, error))
        return false;
    EACH_ITEM(given, map) {
        if (!read_size(plan, given, error))
            return plan_at(plan, given->line, error);
    }
    return true;
}

bool mg_scenario_set_sizes(mg_scenario *scenario, const char *name, const char *values,
                           mg_error *error) {
    spelling guess = {.typed = name};
    for (plan_size *size = scenario->sizes; size < scenario->sizes + scenario->size_count; size++) {
        plan_size given = {.name = size->name};
        spelling_consider(&guess, size->name);
        if (strcmp(size->name, name) != 0)
            continue;
        if (!add_sizes(scenario, &given, values, error))
            return false;
        *size = given;
        return true;
    }
    return error_set(error, MG_ERROR_NOT_FOUND, "%s has no size '%s'%s", scenario->path, name,
                     spelling_hint(&guess));
}

/* --- The file --- */

static bool check_version(const mg_scenario *plan, const yaml_item *given, mg_error *error) {
    uint64_t version = MG_SCENARIO_VERSION;
    if (given && !read_quantity(given->text, NULL, &version, error))
        return plan_at(plan, given->line, error);
    if (!given || (version >= 1 && version <= MG_SCENARIO_VERSION))
        return true;
    error_fill(error, MG_ERROR_UNSUPPORTED, "this release reads scenarios of version %d, not %s",
               MG_SCENARIO_VERSION, given->text);
    return plan_at(plan, given->line, error);
}

static bool read_plan(mg_scenario *plan, mg_bytes content, mg_error *error) {
    if (content.size > MG_SCENARIO_MAX_FILE_SIZE)
        return error_set(error, MG_ERROR_LIMIT, "%s is larger than %d bytes", plan->path,
                         MG_SCENARIO_MAX_FILE_SIZE);
    const yaml_item *root = yaml_parse(content, plan->path, &plan->pool, error);
    if (!root)
        return false;
    const yaml_item *steps = yaml_member(root, "steps");
    if (root->kind == NODE_MAP &&
        (!check_version(plan, yaml_member(root, "version"), error) ||
         !plan_check_keys(plan, root,
                          MG_LIST("version", "accounts", "addresses", "sizes", "steps", "$schema"),
                          error)))
        return false;
    if (!steps)
        return plan_mistake(plan, root, error, "a scenario needs 'steps:', with a list under it");
    return read_accounts(plan, root, error) && read_sizes(plan, root, error) &&
           plan_read_steps(plan, steps, error);
}

mg_scenario *mg_scenario_decode(mg_bytes content, const char *path, mg_error *error) {
    mg_scenario *plan = calloc(1, sizeof *plan);
    bool ok = (plan && (plan->path = arena_string(&plan->pool, path))) || error_memory(error);
    if (ok && read_plan(plan, content, error))
        return plan;
    mg_scenario_free(plan);
    return NULL;
}

mg_scenario *mg_scenario_read(const char *path, mg_error *error) {
    buffer content = {0};
    mg_scenario *plan = file_read(path, MG_SCENARIO_MAX_FILE_SIZE, &content, error)
                            ? mg_scenario_decode(buffer_bytes(&content), path, error)
                            : NULL;
    buffer_free(&content);
    return plan;
}

void mg_scenario_free(mg_scenario *scenario) {
    if (scenario)
        arena_free(&scenario->pool);
    free(scenario);
}

bool mg_scenario_compare(mg_scenario *scenario, const char *package, const char *folder,
                         mg_error *error) {
    if (scenario->replacement_count == COUNT_OF(scenario->replacements))
        return error_set(error, MG_ERROR_LIMIT, "at most %d designs can be compared",
                         MG_SCENARIO_MAX_DESIGNS);
    replacement added = {arena_string(&scenario->pool, package),
                         arena_string(&scenario->pool, folder)};
    if (!added.package || !added.folder)
        return error_memory(error);
    scenario->replacements[scenario->replacement_count++] = added;
    return true;
}
