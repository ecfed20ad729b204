#include "vm/aptos/publish/metadata.h"

#include "vm/move/tag.h"

typedef struct metadata_reader {
    bcs_reader in;
    arena *pool;
    bool out_of_memory;
} metadata_reader;

static const char *keep_text(metadata_reader *reader, mg_bytes text) {
    const char *copy = arena_text(reader->pool, text.data, text.size);
    reader->out_of_memory |= !copy;
    return copy ? copy : "";
}

static mg_bytes parse_group(metadata_reader *reader, const char *text) {
    buffer tag = {0};
    mg_error error;
    mg_bytes group = {0};
    if (tag_parse_struct(text, &tag, &error)) {
        group = (mg_bytes){arena_copy(reader->pool, tag.data, tag.size), tag.size};
        reader->out_of_memory |= !group.data;
    } else {
        reader->out_of_memory |= error.code == MG_ERROR_MEMORY;
    }
    buffer_free(&tag);
    return group;
}

/* `attribute` is NULL on the counting pass. */
static void read_attribute(metadata_reader *reader, mg_bytes owner, ap_attribute *attribute) {
    bcs_reader *in = &reader->in;
    uint8_t kind = bcs_read_u8(in);
    size_t argument_count = bcs_read_count(in);
    mg_bytes first = argument_count > 0 ? bcs_read_bytes(in) : (mg_bytes){0};
    for (size_t i = 1; i < argument_count && !in->problem; i++)
        bcs_read_bytes(in);
    if (!attribute)
        return;
    /* The attributes of one owner share its name. */
    *attribute = (ap_attribute){.owner = (const char *)owner.data, .kind = kind};
    if (argument_count > 0)
        attribute->argument = keep_text(reader, first);
    if (attribute->argument && kind == AP_ATTRIBUTE_GROUP_MEMBER)
        attribute->group = parse_group(reader, attribute->argument);
}

/* BCS orders a map by the encodings of its keys. */
static void check_key_order(bcs_reader *in, size_t key_start, mg_bytes *previous) {
    mg_bytes key = {in->input.data + key_start, in->offset - key_start};
    if (bytes_compare(*previous, key) >= 0)
        bcs_fail(in, "a map is not sorted");
    *previous = key;
}

static size_t walk_attributes(metadata_reader *reader, ap_attribute *items) {
    bcs_reader *in = &reader->in;
    size_t count = 0;
    mg_bytes previous = {0};
    for (size_t owners = bcs_read_count(in); owners > 0 && !in->problem; owners--) {
        size_t start = in->offset;
        mg_bytes owner = bcs_read_bytes(in);
        check_key_order(in, start, &previous);
        if (items)
            owner = text_bytes(keep_text(reader, owner));
        for (size_t left = bcs_read_count(in); left > 0 && !in->problem; left--, count++)
            read_attribute(reader, owner, items ? &items[count] : NULL);
    }
    return count;
}

static ap_attributes read_attributes(metadata_reader *reader) {
    size_t start = reader->in.offset;
    size_t count = walk_attributes(reader, NULL);
    if (count == 0 || reader->in.problem)
        return (ap_attributes){0};
    ap_attribute *items = arena_new(reader->pool, ap_attribute, count);
    reader->out_of_memory |= !items;
    reader->in.offset = start;
    walk_attributes(reader, items);
    return (ap_attributes){items, items ? count : 0};
}

static mg_bytes read_errors(bcs_reader *in) {
    mg_bytes previous = {0};
    for (size_t left = bcs_read_count(in); left > 0 && !in->problem; left--) {
        size_t start = in->offset;
        bcs_read_u64(in);
        check_key_order(in, start, &previous);
        bcs_read_bytes(in);
        bcs_read_bytes(in);
    }
    return (mg_bytes){in->input.data, in->offset};
}

bool ap_read_metadata(const mv_module *module, arena *pool, ap_metadata *metadata) {
    *metadata = (ap_metadata){0};
    const mv_metadata *full = mv_find_metadata(module, AP_METADATA_V1);
    if (!full)
        full = mv_find_metadata(module, AP_METADATA_INITIA);
    const mv_metadata *entry = full ? full : mv_find_metadata(module, AP_METADATA_V0);
    if (!entry)
        return true;
    metadata_reader reader = {.in = bcs_open(entry->value), .pool = pool};
    ap_metadata read = {.is_present = true, .errors = read_errors(&reader.in)};
    if (full) {
        read.structs = read_attributes(&reader);
        read.functions = read_attributes(&reader);
    }
    if (!reader.out_of_memory && bcs_finish(&reader.in, NULL))
        *metadata = read;
    return !reader.out_of_memory;
}

const ap_attribute *ap_find_attribute(const ap_attributes *attributes, const char *owner,
                                      ap_attribute_kind kind) {
    for (size_t i = 0; i < attributes->count; i++)
        if (attributes->items[i].kind == kind && strcmp(attributes->items[i].owner, owner) == 0)
            return &attributes->items[i];
    return NULL;
}

mg_bytes ap_group_of(const ap_metadata *metadata, const char *struct_name) {
    const ap_attribute *member =
        ap_find_attribute(&metadata->structs, struct_name, AP_ATTRIBUTE_GROUP_MEMBER);
    return member ? member->group : (mg_bytes){0};
}

bool ap_is_view(const ap_metadata *metadata, const char *function) {
    return ap_find_attribute(&metadata->functions, function, AP_ATTRIBUTE_VIEW) ||
           ap_find_attribute(&metadata->functions, function, AP_ATTRIBUTE_OLD_VIEW);
}

static bool find_error(const ap_metadata *metadata, uint64_t code, mg_bytes *name,
                       mg_bytes *description) {
    bcs_reader in = bcs_open(metadata->errors);
    for (size_t left = bcs_read_count(&in); left > 0; left--) {
        uint64_t listed = bcs_read_u64(&in);
        mg_bytes listed_name = bcs_read_bytes(&in);
        mg_bytes listed_description = bcs_read_bytes(&in);
        if (listed == code) {
            *name = listed_name;
            *description = listed_description;
            return true;
        }
    }
    return false;
}

bool ap_explain_abort(const ap_metadata *metadata, uint64_t code, mg_bytes *name,
                      mg_bytes *description) {
    const uint64_t reason_mask = 0xFFF; /* the bits above hold the error's category */
    return find_error(metadata, code & reason_mask, name, description) ||
           find_error(metadata, code, name, description);
}

bool ap_read_stability(const mv_module *module, bool *is_unstable) {
    const mv_metadata *entry = mv_find_metadata(module, AP_METADATA_COMPILER);
    *is_unstable = false;
    if (!entry)
        return true;
    bcs_reader in = bcs_open(entry->value);
    bool flag = bcs_read_bool(&in);
    bcs_read_bytes(&in); /* the compiler's version */
    bcs_read_bytes(&in); /* the language's */
    bool is_whole = bcs_finish(&in, NULL);
    *is_unstable = is_whole && flag;
    return is_whole;
}
