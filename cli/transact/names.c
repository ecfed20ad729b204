#include "cli/transact/names.h"

#include "base/hex.h"
#include "cli/transact/config.h"

#include <movegas/package.h>

typedef struct name_list {
    invocation *cli;
    bool (*find_profile)(const invocation *cli, const char *name, mg_address *account);
    const address_name *first;
} name_list;

static bool is_digits(const char *text) {
    return text[strspn(text, "0123456789")] == '\0';
}

bool find_address_name(const address_name *names, const char *name, mg_address *address) {
    /* A name of digits alone would hide an address. */
    for (names = is_digits(name) ? NULL : names; names; names = names->next) {
        if (names->folder && mg_package_manifest_address(names->folder, name, address, NULL))
            return true;
        if (names->name && strcmp(names->name, name) == 0) {
            *address = names->address;
            return true;
        }
    }
    return false;
}

/* It hides the names that were added before it. */
static void add_entry(name_list *list, address_name entry) {
    entry.next = list->first;
    const address_name *added = arena_copy(&list->cli->pool, &entry, sizeof entry);
    if (added)
        list->first = added;
}

static void add_name(name_list *list, const char *name, size_t size, mg_address address) {
    add_entry(list,
              (address_name){.name = arena_text(&list->cli->pool, name, size), .address = address});
}

static void add_framework(name_list *list) {
    static const struct {
        const char *name;
        uint8_t number;
    } known[] = {{"std", 1},         {"aptos_std", 1},           {"aptos_framework", 1},
                 {"aptos_token", 3}, {"aptos_token_objects", 4}, {"aptos_fungible_asset", 0xa}};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        add_name(list, known[i].name, strlen(known[i].name),
                 (mg_address)ADDRESS_OF(known[i].number));
}

static void add_package(name_list *list, const char *folder) {
    mg_package *package = folder ? mg_package_open(folder, NULL) : NULL;
    const mg_package_info *info = package ? mg_package_describe(package) : NULL;
    for (size_t i = 0; info && i < info->address_count; i++)
        add_name(list, info->addresses[i].name, strlen(info->addresses[i].name),
                 info->addresses[i].address);
    if (folder && !package)
        add_entry(list, (address_name){.folder = folder});
    mg_package_free(package);
}

/* `pair` is "NAME=ADDRESS". */
static void add_pair(name_list *list, const char *pair) {
    pair += strspn(pair, " ");
    const char *equals = strrchr(pair, '=');
    mg_address address;
    if (equals && (list->find_profile(list->cli, equals + 1, &address) ||
                   find_address_name(list->first, equals + 1, &address) ||
                   mg_address_parse(equals + 1, &address, NULL)))
        add_name(list, pair, (size_t)(equals - pair), address);
}

static void add_pairs(name_list *list, const char *pairs) {
    char *copy = arena_string(&list->cli->pool, pairs);
    for (const char *pair; (pair = strsep(&copy, ","));)
        add_pair(list, pair);
}

static void add_option(name_list *list, const char *name, void (*add)(name_list *, const char *)) {
    size_t count = 0;
    const char **values = option_list(list->cli, name, &count);
    while (values && count > 0)
        add(list, values[--count]);
}

const address_name *list_address_names(invocation *cli,
                                       bool (*find_profile)(const invocation *cli, const char *name,
                                                            mg_address *account)) {
    name_list list = {cli, find_profile, NULL};
    add_framework(&list);
    add_package(&list, find_upwards(cli, ".", "Move.toml"));
    add_option(&list, "--use-local-package", add_package);
    add_option(&list, "--package-dir", add_package);
    add_option(&list, "--named-addresses", add_pairs);
    add_option(&list, "--label", add_pair);
    return list.first;
}
