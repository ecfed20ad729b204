#include "run/test/declarations.h"

static ap_span read_attributes(ap_span *in) {
    ap_span attributes = {in->at, in->at};
    while (ap_accept(in, "#")) {
        ap_step_over(in);
        attributes.end = in->at;
    }
    return attributes;
}

/* All before the next body or semicolon. `in` is left at that. */
static ap_span read_head(ap_span *in) {
    ap_span head = {in->at, in->at};
    while (in->at < in->end && !ap_token_is(in->at, "{") && !ap_token_is(in->at, ";")) {
        ap_step_over(in);
        head.end = in->at;
    }
    return head;
}

/* False for an item of no interest, such as a specification. */
static bool read_item(ap_span *in, ap_item *item) {
    *item = (ap_item){.attributes = read_attributes(in)};
    bool is_use = ap_accept(in, "use");
    if (is_use || ap_accept(in, "const")) {
        item->kind = is_use ? AP_ITEM_USE : AP_ITEM_CONSTANT;
        item->rest = ap_split(in, ";");
    } else {
        ap_span head = read_head(in);
        ap_step_over(in);
        if (ap_accept(&head, "spec"))
            return false;
        item->kind = AP_ITEM_STRUCT;
        while (head.at < head.end && !ap_accept(&head, "struct") && !ap_accept(&head, "enum")) {
            if (ap_accept(&head, "fun")) {
                item->kind = AP_ITEM_FUNCTION;
                break;
            }
            ap_step_over(&head);
        }
        item->rest = head;
    }
    item->name = item->rest.at;
    return item->rest.at < item->rest.end;
}

static bool read_items(module_declarations *declared, ap_span body, arena *pool) {
    ap_item **last = &declared->items;
    while (body.at < body.end) {
        ap_item item;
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
static bool find_module(module_declarations *declared, ap_span in, ap_span *body) {
    while (in.at < in.end) {
        if (ap_accept(&in, "}"))
            continue;
        ap_span attributes = read_attributes(&in);
        ap_span head = read_head(&in);
        if (ap_accept(&head, "address") && ap_accept(&in, "{"))
            continue;
        *body = ap_step_over(&in);
        if (ap_accept(&head, "module") && head.at < head.end &&
            ap_token_is(head.end - 1, declared->unit->name)) {
            declared->attributes = attributes;
            return true;
        }
    }
    return false;
}

const module_declarations *declarations_of(declaration_index *index, const mg_package_unit *unit) {
    for (const module_declarations *known = index->made; known; known = known->next)
        if (known->unit == unit)
            return known;
    module_declarations *declared = arena_new(index->pool, module_declarations, 1);
    ap_span tokens;
    ap_span body;
    if (declared && ap_tokenize(unit->source, index->pool, &tokens)) {
        declared->unit = unit;
        declared->is_found = find_module(declared, tokens, &body);
        if (!declared->is_found || read_items(declared, body, index->pool)) {
            declared->next = index->made;
            index->made = declared;
            return declared;
        }
    }
    index->out_of_memory = true;
    return NULL;
}

const ap_item *ap_find_item(const module_declarations *declared, ap_item_kind kind, mg_bytes name) {
    for (const ap_item *item = declared->items; item; item = item->next)
        if (item->kind == kind && bytes_equal(ap_token_text(item->name), name))
            return item;
    return NULL;
}
