/* What an author would call a slot. */
#include "base/hex.h"
#include "profiler/log/log.h"

#include <movegas/slots.h>

static mg_address address_in(mg_bytes bytes) {
    mg_address address;
    memcpy(address.bytes, bytes.data, sizeof address.bytes);
    return address;
}

static void write_address(buffer *out, mg_bytes bytes) {
    mg_address address = address_in(bytes);
    address_write(out, &address);
}

/* An account has one primary store for each asset, so its address says nothing more. */
static bool is_primary_store(const log_object *object, const char *address) {
    if (!object->asset.size || !object->owner.size)
        return false;
    mg_address owner = address_in(object->owner);
    mg_address asset = address_in(object->asset);
    mg_address store = mg_derived_object_address(&owner, &asset);
    char text[MG_ADDRESS_TEXT_SIZE];
    return strcmp(mg_address_format(&store, text), address) == 0;
}

static void write_object(buffer *out, const log_object *object, const char *address) {
    if (object->is_senders) {
        buffer_text(out, "the sender's ");
    } else if (object->owner.size) {
        write_address(out, object->owner);
        buffer_text(out, "'s ");
    } else {
        buffer_text(out, "each owner's ");
    }
    if (object->symbol[0])
        buffer_text(out, object->symbol);
    else if (object->asset.size)
        write_address(out, object->asset);
    else
        buffer_text(out, object->kind);
    buffer_text(out, object->symbol[0] || object->asset.size ? " store" : " object");
    if (address[0] && !is_primary_store(object, address))
        buffer_format(out, " at %s", address);
}

void charge_write_label(buffer *out, const mg_log_charge *charge, const log_detail *detail) {
    const log_object *object = &detail->object;
    if (!object->kind[0]) {
        charge_write_name_with_key(out, charge, detail->key);
        return;
    }
    if (charge->slot_kind != MG_SLOT_GROUP && strcmp(charge->name, object->kind) != 0)
        buffer_format(out, "%s of ", charge->name);
    write_object(out, object, charge->address);
}

void charge_write_subject(buffer *out, const mg_log_charge *charge) {
    const char *field = strstr(charge->owner, "::");
    if (charge->slot_kind == MG_SLOT_MODULE)
        charge_write_key(out, charge);
    else if (charge->slot_kind != MG_SLOT_TABLE_ITEM)
        buffer_text(out, charge->name);
    else if (field)
        buffer_format(out, "%s[]", field + strlen("::"));
    else
        buffer_format(out, "table<%s, %s>[]", charge->key_type, charge->name);
}
