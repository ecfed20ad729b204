#include "package/declarations.h"

static token_span read_attributes(token_span *in) {
    token_span attributes = {in->at, in->at};
    while (span_accept(in, "#")) {
        span_step_over(in);
        attributes.end = in->at;
    }
    return attributes;
}

/* All before the next body or semicolon. `in` is left at that. */
static token_span read_head(token_span *in) {
    token_span head = {in->at, in->at};
    while (in->at < in->end && !token_is(in->at, "{") && !token_is(in->at, ";")) {
        span_step_over(in);
        head.end = in->at;
    }
    return head;
}

/* Takes all up to the name off `head`. */
static item_kind read_kind(token_span *head) {
    if (span_accept(head, "spec"))
        return ITEM_SPECIFICATION;
    while (head->at < head->end && !span_accept(head, "struct") && !span_accept(head, "enum")) {
        if (span_accept(head, "fun"))
            return ITEM_FUNCTION;
        span_step_over(head);
    }
    return ITEM_STRUCT;
}

/* False for an item of no interest, such as a friend. */
static bool read_item(token_span *in, module_item *item) {
    *item = (module_item){.attributes = read_attributes(in)};
    bool is_use = span_accept(in, "use");
    if (is_use || span_accept(in, "const")) {
        item->kind = is_use ? ITEM_USE : ITEM_CONSTANT;
        item->rest = span_split(in, ";");
    } else {
        item->rest = read_head(in);
        span_step_over(in);
        item->kind = read_kind(&item->rest);
    }
    item->name = item->rest.at;
    item->whole = (token_span){item->name, in->at};
    return item->rest.at < item->rest.end;
}

static bool read_items(module_declarations *declared, token_span body, arena *pool) {
    module_item **last = &declared->items;
    while (body.at < body.end) {
        module_item item;
        if (!read_item(&body, &item))
            continue;
        *last = arena_copy(pool, &item, sizeof item);
        if (!*last)
            return false;
        last = &(*last)->next;
    }
    return true;
}

/* Modules stand at the top of a file, or in `address X { ... }`, whose braces are passed over. */
bool next_module(token_span *in, module_heading *heading) {
    while (in->at < in->end) {
        if (span_accept(in, "}"))
            continue;
        heading->attributes = read_attributes(in);
        token_span head = read_head(in);
        if (span_accept(&head, "address") && span_accept(in, "{"))
            continue;
        heading->body = span_step_over(in);
        if (span_accept(&head, "module") && head.at < head.end) {
            heading->name = head.end - 1;
            heading->address = head.at < heading->name ? head.at : NULL;
            return true;
        }
    }
    return false;
}

bool is_compiled(token_span attributes, bool has_tests) {
    return !span_find_attribute(attributes, "verify_only", NULL) &&
           (has_tests || (!span_find_attribute(attributes, "test_only", NULL) &&
                          !span_find_attribute(attributes, "test", NULL)));
}

bool read_declarations_in(token_span tokens, const mg_package_unit *unit, arena *pool,
                          module_declarations *declared) {
    *declared = (module_declarations){.unit = unit};
    for (module_heading heading; next_module(&tokens, &heading);) {
        if (token_is(heading.name, unit->name)) {
            declared->is_found = true;
            declared->attributes = heading.attributes;
            return read_items(declared, heading.body, pool);
        }
    }
    return true;
}

bool read_declarations(const mg_package_unit *unit, arena *pool, module_declarations *declared) {
    token_span tokens;
    return move_tokenize(unit->source, pool, &tokens) &&
           read_declarations_in(tokens, unit, pool, declared);
}

const module_item *declared_item(const module_declarations *declared, item_kind kind,
                                 mg_bytes name) {
    for (const module_item *item = declared->items; item; item = item->next)
        if (item->kind == kind && bytes_equal(token_text(item->name), name))
            return item;
    return NULL;
}

import_reader imports_open(token_span path) {
    if (path.end - path.at < 3)
        return (import_reader){0};
    import_reader reader = {path.at, path.at + 2, {path.at + 3, path.end}, false};
    reader.is_bare = !span_accept(&reader.entries, "::");
    if (reader.is_bare)
        reader.entries.at = reader.module;
    else if (reader.entries.at < reader.entries.end && token_is(reader.entries.at, "{"))
        reader.entries = span_step_over(&reader.entries);
    return reader;
}

bool imports_next(import_reader *reader, imported_name *name) {
    while (reader->entries.at < reader->entries.end) {
        token_span entry = span_split(&reader->entries, ",");
        bool is_renamed = entry.end - entry.at == 3 && token_is(entry.at + 1, "as");
        if (!is_renamed && entry.end - entry.at != 1)
            continue;
        bool is_module = reader->is_bare || token_is(entry.at, "Self");
        name->member = is_module ? NULL : entry.at;
        name->alias = is_module ? reader->module : entry.at;
        if (is_renamed)
            name->alias = entry.at + 2;
        return true;
    }
    return false;
}
