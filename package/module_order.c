/* The compiler's dependency_ordering::verify visits the modules by address and name. Before each it
 * puts the modules that its source names, and those whose friend it is, from the last name to the
 * first. Bytecode would not tell which those are, since inlining adds imports and removes others.
 */
#include "package/module_order.h"

#include "base/hex.h"
#include "base/sort.h"
#include "package/declarations.h"
#include "package/metadata.h"

typedef struct ordering {
    mg_package *package;
    const read_unit *units; /* sorted */
    size_t count;
    uint8_t *follows; /* a bit for each pair: the first must come after the second */
    bool *is_placed;
    unit_list *ordered;
    arena scratch;
} ordering;

static int compare_units(const void *left, const void *right) {
    const mg_package_unit *a = left;
    const mg_package_unit *b = right;
    int order = memcmp(&a->address, &b->address, sizeof a->address);
    return order != 0 ? order : strcmp(a->name, b->name);
}

/* `count` for a module that is not among them. */
static size_t index_of(const ordering *all, const mg_address *address, const char *name) {
    mg_package_unit key = {.address = *address, .name = name};
    const read_unit *found = bsearch(&key, all->units, all->count, sizeof *found, compare_units);
    return found ? (size_t)(found - all->units) : all->count;
}

static void note_follows(const ordering *all, size_t later, size_t earlier) {
    size_t bit = later * all->count + earlier;
    if (later < all->count && earlier < all->count)
        all->follows[bit / 8] |= (uint8_t)(1U << bit % 8);
}

static bool follows(const ordering *all, size_t later, size_t earlier) {
    size_t bit = later * all->count + earlier;
    return all->follows[bit / 8] >> bit % 8 & 1;
}

/* --- What a module's source names --- */

/* A name that a `use` brings in from another module of the package. */
typedef struct import {
    const move_token *name;
    size_t module;
    bool is_module;
    const struct import *next;
} import;

typedef struct mention_search {
    ordering *all;
    size_t module;
    const import *imports;
    bool out_of_memory;
} mention_search;

static size_t module_named(mention_search *search, const move_token *owner,
                           const move_token *name) {
    ordering *all = search->all;
    mg_address address;
    if (!resolve_address_token(all->package, owner, &address))
        return all->count;
    const char *text = arena_text(&all->scratch, name->text, name->size);
    search->out_of_memory |= !text;
    return text ? index_of(all, &address, text) : all->count;
}

static void add_imports(mention_search *search, token_span use) {
    import_reader reader = imports_open(use);
    size_t module = reader.module ? module_named(search, reader.owner, reader.module) : SIZE_MAX;
    for (imported_name name; module < search->all->count && imports_next(&reader, &name);) {
import added = {name.alias, module, !name.member, search->imports };
        search->imports = arena_copy(&search->all->scratch, &added, sizeof added);
        search->out_of_memory |= !search->imports;
    }
}

static void note_mentions(mention_search *search, token_span in) {
    for (const move_token *previous = NULL; in.at < in.end; previous = in.at - 1) {
        if (span_accept(&in, "use")) {
            add_imports(search, span_split(&in, ";"));
            continue;
        }
        const move_token *word = in.at++;
        if (!token_is_word(word) ||
            (previous && (token_is(previous, "::") || token_is(previous, "."))))
            continue;
        bool starts_path = in.end - in.at >= 2 && token_is(in.at, "::");
        if (starts_path && in.end - in.at >= 3 && token_is(in.at + 2, "::"))
            note_follows(search->all, search->module, module_named(search, word, in.at + 1));
        for (const import *known = search->imports; known; known = known->next)
            if ((starts_path || !known->is_module) &&
                bytes_equal(token_text(known->name), token_text(word)))
                note_follows(search->all, search->module, known->module);
    }
}

static bool read_source(ordering *all, size_t index) {
    const mg_package_unit *unit = &all->units[index].unit;
    bool has_tests = all->package->info.is_test_build;
    mention_search search = {.all = all, .module = index};
    module_declarations declared;
    if (!read_declarations(unit, &all->scratch, &declared))
        return false;
    for (const module_item *item = declared.items; item; item = item->next)
        if (item->kind == ITEM_USE && is_compiled(item->attributes, has_tests))
            add_imports(&search, item->rest);
    for (const module_item *item = declared.items; item; item = item->next) {
        /* Of a specification the compiler looks at the body alone. */
        token_span read = {item->kind == ITEM_SPECIFICATION ? item->rest.end : item->whole.at,
                           item->whole.end};
        if (item->kind != ITEM_USE && item->kind != ITEM_CONSTANT &&
            is_compiled(item->attributes, has_tests))
            note_mentions(&search, read);
    }
    /* Friends that `package` visibility implies are added to the bytecode later, and import it. */
    const mv_module *module = all->units[index].module;
    for (uint32_t i = 0; i < module->friend_count; i++)
        note_follows(all, index_of(all, module->friends[i].address, module->friends[i].name),
                     index);
    arena_reset(&all->scratch);
    return !search.out_of_memory;
}

/* --- Placing --- */

/* It recurses no deeper than MAX_FOLDER_ENTRIES. */
static void place(const ordering *all, size_t index) {
    if (index == all->count || all->is_placed[index])
        return;
    all->is_placed[index] = true;
    for (size_t other = all->count; other-- > 0;)
        if (follows(all, index, other))
            place(all, other);
    const mv_module *module = all->units[index].module;
    for (uint32_t i = module->module_handle_count; i-- > 0;)
        place(all,
              index_of(all, module->module_handles[i].address, module->module_handles[i].name));
    all->ordered->items[all->ordered->count++] = all->units[index].unit;
}

bool order_modules(mg_package *package, read_unit *units, size_t count, bool as_compiled,
                   unit_list *ordered, mg_error *error) {
    sort_items(units, count, sizeof *units, compare_units);
    *ordered = (unit_list){.items = arena_new(&package->pool, mg_package_unit, count)};
    ordering all = {.package = package,
                    .units = units,
                    .count = count,
                    .follows = arena_new(&package->pool, uint8_t, count * count / 8 + 1),
                    .is_placed = arena_new(&package->pool, bool, count),
                    .ordered = ordered};
    bool ok = ordered->items && all.follows && all.is_placed;
    for (size_t i = 0; ok && as_compiled && count > 1 && i < count; i++)
        ok = read_source(&all, i);
    for (size_t i = 0; ok && i < count; i++)
        place(&all, i);
    arena_free(&all.scratch);
    return ok || error_memory(error);
}

bool order_as_saved(mg_package *package, mg_error *error) {
    stored_package saved = {0};
    if (package->modules.count > 1 && !package_saved_metadata(package, &saved, error))
        return false;
    mg_package_unit *units = package->modules.items;
    size_t count = saved.bytes.size > 0 ? bcs_read_count(&saved.modules) : 0;
    for (size_t placed = 0; placed < count; placed++) {
        mg_bytes name = stored_module_read(&saved.modules).name;
        size_t at = placed;
        while (at + 1 < count && !bytes_equal(name, text_bytes(units[at].name)))
            at++;
        mg_package_unit found = units[at];
        units[at] = units[placed];
        units[placed] = found;
    }
    return true;
}
