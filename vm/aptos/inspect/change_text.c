/* Events and writes as short text for people, from their BCS. The notation is that of
 * vm/move/notation.h. */
#include "base/decimal.h"
#include "base/number.h"
#include "vm/move/notation.h"
#include "vm/move/tag.h"

#include <movegas/charged.h>
#include <movegas/values.h>

#define ARROW " → "

typedef struct describer {
    buffer text;
    buffer field; /* the way to the part that is being compared: "Board.games[3]" */
    mg_error failure;
} describer;

static bool goes_on(const describer *d) {
    return d->text.size < MG_CHANGE_TEXT_SIZE && !d->text.failed && d->failure.code == MG_OK;
}

/* Takes the next value of this type off the input. */
static mg_bytes take_value(describer *d, bcs_reader *in, const mg_type *type) {
    size_t size = type->size;
    if (size == 0 && d->failure.code == MG_OK)
        (void)mg_inspect_size(NULL, type, (mg_bytes){in->input.data + in->offset, bcs_left(in)},
                              &size, &d->failure);
    return bcs_read_raw(in, size);
}

static const mg_type_variant *take_variant(bcs_reader *in, const mg_type *type) {
    return &type->variants[type->kind == MG_TYPE_ENUM ? bcs_read_uleb(in, type->variant_count - 1)
                                                      : 0];
}

static bool is_string(const mg_type *type) {
    return strcmp(type->name, "0x1::string::String") == 0;
}

static bool is_byte_vector(const mg_type *type) {
    return type->kind == MG_TYPE_VECTOR && strcmp(type->element->name, "u8") == 0;
}

/* "Coin" for "0x1::coin::Coin<T>". */
static void write_bare_name(buffer *out, const mg_type *type) {
    size_t end = strcspn(type->name, "<");
    size_t start = end;
    while (start > 0 && type->name[start - 1] != ':')
        start--;
    buffer_add(out, type->name + start, end - start);
}

/* --- One value, whose bytes take_value has checked --- */

static void show(describer *d, const mg_type *type, mg_bytes value);

static void show_items(describer *d, bcs_reader *in, const mg_type *element, size_t count) {
    size_t shown = smaller(count, MV_SHOWN_ITEMS);
    buffer_byte(&d->text, '[');
    for (size_t i = 0; i < shown && goes_on(d); i++) {
        buffer_text(&d->text, i > 0 ? ", " : "");
        show(d, element, take_value(d, in, element));
    }
    mv_show_vector_end(&d->text, count - shown);
}

static void show_fields(describer *d, bcs_reader *in, const mg_type *type) {
    const mg_type_variant *variant = take_variant(in, type);
    write_bare_name(&d->text, type);
    if (type->kind == MG_TYPE_ENUM)
        buffer_format(&d->text, "::%s", variant->name);
    for (size_t i = 0; i < variant->field_count && goes_on(d); i++) {
        buffer_format(&d->text, "%s%s: ", i > 0 ? ", " : " { ", variant->fields[i].name);
        show(d, variant->fields[i].type, take_value(d, in, variant->fields[i].type));
    }
    buffer_text(&d->text, variant->field_count > 0 ? " }" : "");
}

static void show(describer *d, const mg_type *type, mg_bytes value) {
    bcs_reader in = bcs_open(value);
    if (!goes_on(d) || value.size == 0)
        return;
    if (type->kind == MG_TYPE_BOOL) {
        buffer_text(&d->text, value.data[0] ? "true" : "false");
    } else if (type->kind == MG_TYPE_INTEGER) {
        decimal_write(&d->text, value.data, value.size, type->is_signed);
    } else if (type->kind == MG_TYPE_ADDRESS || type->kind == MG_TYPE_SIGNER) {
        mg_address address = bcs_read_address(&in);
        mv_show_address(&d->text, &address);
    } else if (type->kind == MG_TYPE_FUNCTION) {
        buffer_format(&d->text, "|…| (%zu bytes)", value.size);
    } else if (is_string(type)) {
        mv_show_string(&d->text, bcs_read_bytes(&in));
    } else if (is_byte_vector(type)) {
        mv_show_bytes(&d->text, bcs_read_bytes(&in));
    } else if (type->kind == MG_TYPE_VECTOR) {
        show_items(d, &in, type->element, bcs_read_count(&in));
    } else {
        show_fields(d, &in, type);
    }
}

/* --- Two values --- */

static void compare(describer *d, const mg_type *type, mg_bytes before, mg_bytes after);

/* Starts a line about the present field. */
static void start_line(describer *d, const char *words) {
    buffer_format(&d->text, "%s%s%s%s", d->text.size > 0 ? "\n" : "", buffer_string(&d->field),
                  d->field.size > 0 ? ": " : "", words);
}

/* Compares the next value of each input, and leaves the field's name as long as `name_size`. */
static void compare_next(describer *d, const mg_type *type, bcs_reader *before, bcs_reader *after,
                         size_t name_size) {
    mg_bytes old = take_value(d, before, type);
    compare(d, type, old, take_value(d, after, type));
    d->field.size = smaller(d->field.size, name_size);
}

static void compare_items(describer *d, const mg_type *element, bcs_reader *before,
                          bcs_reader *after) {
    size_t old_count = bcs_read_count(before);
    size_t new_count = bcs_read_count(after);
    size_t common = smaller(old_count, new_count);
    if (old_count != new_count) {
        start_line(d, "");
        buffer_format(&d->text, "%zu" ARROW "%zu items", old_count, new_count);
    }
    size_t name_size = d->field.size;
    for (size_t i = 0; i < common && goes_on(d); i++) {
        buffer_format(&d->field, "[%zu]", i);
        compare_next(d, element, before, after, name_size);
    }
    if (old_count == new_count || !goes_on(d))
        return;
    start_line(d, old_count < new_count ? "added " : "removed ");
    show_items(d, old_count < new_count ? after : before, element,
               larger(old_count, new_count) - common);
}

static void compare(describer *d, const mg_type *type, mg_bytes before, mg_bytes after) {
    if (!goes_on(d) || bytes_equal(before, after))
        return;
    bcs_reader old = bcs_open(before);
    bcs_reader now = bcs_open(after);
    if (type->kind == MG_TYPE_VECTOR && !is_byte_vector(type))
        return compare_items(d, type->element, &old, &now);
    bool has_fields = type->variant_count > 0 && !is_string(type);
    const mg_type_variant *variant = has_fields ? take_variant(&old, type) : NULL;
    if (variant && variant == take_variant(&now, type)) {
        size_t name_size = d->field.size;
        for (size_t i = 0; i < variant->field_count; i++) {
            buffer_format(&d->field, ".%s", variant->fields[i].name);
            compare_next(d, variant->fields[i].type, &old, &now, name_size);
        }
        return;
    }
    start_line(d, "");
    show(d, type, before);
    buffer_text(&d->text, ARROW);
    show(d, type, after);
}

static mg_bytes checked(describer *d, const mg_type *type, mg_bytes value) {
    bcs_reader in = bcs_open(value);
    mg_bytes taken = value.size > 0 ? take_value(d, &in, type) : value;
    if (d->failure.code == MG_OK)
        (void)bcs_finish(&in, &d->failure);
    return taken;
}

/* Either value may be empty, for none. `type` is NULL after a failure. */
static void describe(describer *d, const mg_type *type, mg_bytes before, mg_bytes after) {
    if (!type)
        return;
    before = checked(d, type, before);
    after = checked(d, type, after);
    buffer_clear(&d->field);
    if (before.size > 0 && after.size > 0) {
        write_bare_name(&d->field, type);
        return compare(d, type, before, after);
    }
    start_line(d, before.size > 0 ? "deleted " : "");
    show(d, type, before.size > 0 ? before : after);
}

/* --- Slots --- */

typedef struct group_member {
    mg_bytes tag, value;
} group_member;

/* Empty past the last member. */
static group_member take_member(bcs_reader *in) {
    if (bcs_left(in) == 0)
        return (group_member){0};
    mg_bytes tag = tag_read_struct(in, TAG_MAX_NESTING);
    return (group_member){tag, bcs_read_bytes(in)};
}

static bcs_reader open_group(mg_bytes group) {
    bcs_reader in = bcs_open(group);
    if (group.size > 0)
        (void)bcs_read_count(&in);
    return in;
}

/* A group's members lie in the order of their tags' bytes. */
static void describe_group(describer *d, mg_chain *chain, const mg_charged_value *value) {
    static const mg_bytes NONE;
    bcs_reader before = open_group(value->before);
    bcs_reader after = open_group(value->after);
    group_member old = take_member(&before);
    group_member now = take_member(&after);
    while ((old.tag.size > 0 || now.tag.size > 0) && goes_on(d)) {
        int order = old.tag.size == 0   ? 1
                    : now.tag.size == 0 ? -1
                                        : bytes_compare(old.tag, now.tag);
        describe(d, mg_chain_member_layout(chain, order < 0 ? old.tag : now.tag, &d->failure),
                 order <= 0 ? old.value : NONE, order >= 0 ? now.value : NONE);
        if (order <= 0)
            old = take_member(&before);
        if (order >= 0)
            now = take_member(&after);
    }
}

static bool finish(describer *d, char text[MG_CHANGE_TEXT_SIZE], mg_error *error) {
    bool ok = (d->failure.code == MG_OK || error_copy(error, &d->failure)) &&
              buffer_check(&d->text, error) && buffer_check(&d->field, error);
    text[0] = '\0';
    if (ok)
        mv_cut_text(&d->text, text, MG_CHANGE_TEXT_SIZE);
    buffer_free(&d->text);
    buffer_free(&d->field);
    return ok;
}

bool mg_chain_event_text(mg_chain *chain, const mg_emitted_event *event,
                         char text[MG_CHANGE_TEXT_SIZE], mg_error *error) {
    describer d = {0};
    describe(&d, mg_chain_layout(chain, event->type, &d.failure), (mg_bytes){0},
             mg_chain_charged_value(chain)->after);
    return finish(&d, text, error);
}

bool mg_chain_write_text(mg_chain *chain, const mg_slot_write *write,
                         char text[MG_CHANGE_TEXT_SIZE], mg_error *error) {
    const mg_charged_value *value = mg_chain_charged_value(chain);
    describer d = {0};
    if (write->slot.kind == MG_SLOT_GROUP)
        describe_group(&d, chain, value);
    else if (write->slot.kind != MG_SLOT_MODULE)
        describe(&d, mg_chain_layout(chain, write->slot.name, &d.failure), value->before,
                 value->after);
    if (write->slot.kind != MG_SLOT_MODULE && d.text.size == 0)
        buffer_text(&d.text, "unchanged");
    return finish(&d, text, error);
}
