#include "vm/state/key.h"

#include "base/bcs.h"
#include "base/digest.h"
#include "base/hex.h"
#include "vm/move/tag.h"

#include <movegas/slots.h>

enum {
    FORM_ACCESS_PATH,
    FORM_TABLE_ITEM,
    FORM_RAW
};

static size_t prefixed_size(size_t size) {
    return bcs_uleb_size(size) + size;
}

/* A key is a form, an address unless it is raw, and a body with its length. The body of an access
 * path starts with its kind, and a module's has the address again. */
static size_t body_size(key_kind kind, size_t name_size) {
    return kind == KEY_MODULE  ? 1 + MG_ADDRESS_SIZE + prefixed_size(name_size)
           : kind <= KEY_GROUP ? 1 + name_size
                               : name_size;
}

size_t key_size(key_kind kind, mg_bytes name) {
    return 1 + (kind == KEY_RAW ? 0 : MG_ADDRESS_SIZE) + prefixed_size(body_size(kind, name.size));
}

static uint8_t *put_address(uint8_t *at, const mg_address *address) {
    return (uint8_t *)memcpy(at, address->bytes, MG_ADDRESS_SIZE) + MG_ADDRESS_SIZE;
}

void key_join(key_parts *parts, uint8_t *key) {
    key_kind kind = parts->kind;
    mg_bytes name = parts->name;
    size_t body = body_size(kind, name.size);
    *key++ = kind == KEY_RAW          ? FORM_RAW
             : kind == KEY_TABLE_ITEM ? FORM_TABLE_ITEM
                                      : FORM_ACCESS_PATH;
    if (kind != KEY_RAW)
        key = put_address(key, &parts->address);
    key = bcs_put_uleb(key, body);
    if (kind <= KEY_GROUP)
        *key++ = (uint8_t)kind;
    if (kind == KEY_MODULE)
        key = bcs_put_uleb(put_address(key, &parts->address), name.size);
    parts->name.data = name.size ? memcpy(key, name.data, name.size) : key;
    parts->billed_size = body + (kind == KEY_RAW ? 0 : MG_ADDRESS_SIZE);
}

static void write_key(buffer *out, key_kind kind, const mg_address *address, mg_bytes name) {
    uint8_t *room = buffer_extend(out, key_size(kind, name));
    if (room)
        key_join(&(key_parts){kind, *address, name, 0}, room);
}

void key_write_module(buffer *out, const mg_address *address, mg_bytes name) {
    write_key(out, KEY_MODULE, address, name);
}

void key_write_resource(buffer *out, const mg_address *owner, mg_bytes struct_tag) {
    write_key(out, KEY_RESOURCE, owner, struct_tag);
}

void key_write_group(buffer *out, const mg_address *owner, mg_bytes struct_tag) {
    write_key(out, KEY_GROUP, owner, struct_tag);
}

mg_address mg_derived_object_address(const mg_address *source, const mg_address *derive_from) {
    enum {
        OBJECT_FROM_OBJECT_SCHEME = 0xFC
    };
    return address_derive((mg_bytes){source->bytes, MG_ADDRESS_SIZE},
                          (mg_bytes){derive_from->bytes, MG_ADDRESS_SIZE},
                          OBJECT_FROM_OBJECT_SCHEME);
}

void key_write_account_prefix(buffer *out, const mg_address *owner) {
    buffer_byte(out, FORM_ACCESS_PATH);
    bcs_write_address(out, owner);
}

void key_write_raw(buffer *out, mg_bytes bytes) {
    write_key(out, KEY_RAW, &(mg_address){{0}}, bytes);
}

void key_write_table_item(buffer *out, const mg_address *handle, mg_bytes item_key) {
    write_key(out, KEY_TABLE_ITEM, handle, item_key);
}

void key_write_framework_resource(buffer *out, const mg_address *owner, const char *module,
                                  const char *name) {
    const mg_address framework = ADDRESS_OF(1);
    size_t size = MG_ADDRESS_SIZE + prefixed_size(strlen(module)) + prefixed_size(strlen(name)) + 1;
    key_write_account_prefix(out, owner);
    bcs_write_uleb(out, body_size(KEY_RESOURCE, size));
    buffer_byte(out, KEY_RESOURCE);
    bcs_write_address(out, &framework);
    bcs_write_string(out, module);
    bcs_write_string(out, name);
    buffer_byte(out, 0);
}

static void read_path(bcs_reader *in, key_parts *parts) {
    bcs_reader path = bcs_open(parts->name);
    parts->kind = (key_kind)bcs_read_uleb(&path, KEY_GROUP);
    if (parts->kind == KEY_MODULE) {
        bcs_read_address(&path);
        parts->name = bcs_read_bytes(&path);
    } else {
        parts->name = bcs_read_raw(&path, bcs_left(&path));
    }
    if (!bcs_finish(&path, NULL))
        bcs_fail(in, "a state key has a bad path");
}

static void read_parts(bcs_reader *in, key_parts *parts) {
    uint8_t form = bcs_read_u8(in);
    if (form > FORM_RAW)
        bcs_fail(in, "a state key is of an unknown kind");
    *parts = (key_parts){.kind = form == FORM_RAW ? KEY_RAW : KEY_TABLE_ITEM};
    if (form != FORM_RAW)
        parts->address = bcs_read_address(in);
    parts->name = bcs_read_bytes(in);
    parts->billed_size = parts->name.size + (form == FORM_RAW ? 0 : MG_ADDRESS_SIZE);
    if (form == FORM_ACCESS_PATH)
        read_path(in, parts);
}

bool key_split(mg_bytes key, key_parts *parts) {
    bcs_reader in = bcs_open(key);
    read_parts(&in, parts);
    return bcs_finish(&in, NULL);
}

bool mg_state_key_place(mg_bytes key, mg_slot_kind *kind, mg_address *address) {
    static const mg_slot_kind kinds[] = {[KEY_MODULE] = MG_SLOT_MODULE,
                                         [KEY_RESOURCE] = MG_SLOT_RESOURCE,
                                         [KEY_GROUP] = MG_SLOT_GROUP,
                                         [KEY_TABLE_ITEM] = MG_SLOT_TABLE_ITEM};
    key_parts parts;
    if (!key_split(key, &parts) || parts.kind == KEY_RAW)
        return false;
    *kind = kinds[parts.kind];
    *address = parts.address;
    return true;
}

bool key_is_module(mg_bytes key) {
    key_parts parts;
    return key_split(key, &parts) && parts.kind == KEY_MODULE;
}

mg_bytes key_read(bcs_reader *in) {
    size_t start = in->offset;
    key_parts parts;
    read_parts(in, &parts);
    return in->problem ? (mg_bytes){0} : (mg_bytes){in->input.data + start, in->offset - start};
}

static bool is_struct_tag(mg_bytes bytes) {
    bcs_reader in = bcs_open(bytes);
    tag_read_struct(&in, TAG_MAX_NESTING);
    return bcs_finish(&in, NULL);
}

void key_describe(buffer *out, mg_bytes key) {
    key_parts parts;
    if (!key_split(key, &parts) || parts.kind == KEY_RAW) {
        buffer_text(out, "0x");
        hex_write(out, key);
        return;
    }
    if (parts.kind == KEY_TABLE_ITEM)
        buffer_text(out, "table ");
    address_write(out, &parts.address);
    if (parts.kind == KEY_MODULE) {
        buffer_text(out, "::");
        buffer_add(out, parts.name.data, parts.name.size);
    } else if (parts.kind != KEY_TABLE_ITEM && is_struct_tag(parts.name)) {
        buffer_byte(out, '/');
        tag_format_struct(out, parts.name);
    } else {
        buffer_text(out, "/0x");
        hex_write(out, parts.name);
    }
}

char *mg_state_key_text(mg_bytes key) {
    buffer text = {0};
    key_describe(&text, key);
    buffer_string(&text);
    if (text.failed)
        buffer_free(&text);
    return (char *)text.data;
}

char *mg_type_tag_text(mg_bytes type_tag, mg_error *error) {
    bcs_reader in = bcs_open(type_tag);
    tag_read(&in, TAG_MAX_NESTING);
    if (!bcs_finish(&in, error))
        return NULL;
    buffer text = {0};
    tag_format(&text, type_tag);
    buffer_string(&text);
    if (!buffer_check(&text, error))
        buffer_free(&text);
    return (char *)text.data;
}

mg_address address_derive(mg_bytes first, mg_bytes second, uint8_t scheme) {
    const mg_bytes parts[] = {first, second, {&scheme, 1}};
    mg_address address;
    digest_sha3_256_parts(parts, COUNT_OF(parts), address.bytes);
    return address;
}
