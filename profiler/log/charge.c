/* What a charge is called, and how it is counted. */
#include "base/hex.h"
#include "profiler/log/log.h"

#include <movegas/query.h>

mg_category mg_charge_category(mg_charge_kind kind) {
    switch (kind) {
    case MG_CHARGE_INTRINSIC:
        return MG_CATEGORY_INTRINSIC;
    case MG_CHARGE_DEPENDENCY:
        return MG_CATEGORY_DEPENDENCIES;
    case MG_CHARGE_LOAD:
        return MG_CATEGORY_IO_READS;
    default:
        return MG_CATEGORY_IO_WRITES;
    }
}

const char *mg_charge_verb(const mg_log_charge *charge) {
    static const char *const KINDS[] = {"intrinsic", "dependency", "load", "transaction", "event"};
    static const char *const WRITES[] = {"create", "modify", "delete"};
    return charge->kind == MG_CHARGE_WRITE ? WRITES[charge->write_kind] : KINDS[charge->kind];
}

static void write_item_key(buffer *out, const mg_log_charge *charge, const char *key) {
    if (key[0] && charge->item_key.size) {
        buffer_format(out, "[%s]", key);
        return;
    }
    buffer_text(out, charge->item_key.size ? "[0x" : "[*");
    hex_write(out, charge->item_key);
    buffer_byte(out, ']');
}

static const char *address_of(const mg_log_charge *charge) {
    return charge->address[0] ? charge->address : "*";
}

static void write_slot(buffer *out, const mg_log_charge *charge, const char *key) {
    if (charge->slot_kind != MG_SLOT_TABLE_ITEM) {
        buffer_format(out, "%s::%s", address_of(charge), charge->name);
        return;
    }
    if (charge->owner[0])
        buffer_text(out, charge->owner);
    else
        buffer_format(out, "table %s<%s, %s>", address_of(charge), charge->key_type, charge->name);
    write_item_key(out, charge, key);
}

void charge_write_key(buffer *out, const mg_log_charge *charge) {
    write_slot(out, charge, "");
}

void charge_write_name(buffer *out, const mg_log_charge *charge) {
    charge_write_name_with_key(out, charge, "");
}

void charge_write_name_with_key(buffer *out, const mg_log_charge *charge, const char *key) {
    if (charge->kind != MG_CHARGE_LOAD && charge->kind != MG_CHARGE_WRITE) {
        buffer_text(out, charge->name);
        return;
    }
    bool is_item = charge->slot_kind == MG_SLOT_TABLE_ITEM;
    const char *field = is_item ? strstr(charge->owner, "::") : NULL;
    if (charge->slot_kind == MG_SLOT_MODULE || (is_item && !field)) {
        write_slot(out, charge, key);
        return;
    }
    const char *type = field ? field + strlen("::") : charge->name;
    const char *holder = field ? charge->owner : address_of(charge);
    size_t size = strcspn(holder, ":");
    buffer_text(out, type);
    if (is_item)
        write_item_key(out, charge, key);
    if (strncmp(type, holder, size) != 0 || type[size] != ':')
        buffer_format(out, " at %.*s", (int)size, holder);
}

void charge_add(mg_log_charge *sum, const mg_log_charge *more) {
    sum->count += more->count;
    sum->size += more->size;
    gas_add(&sum->gas, more->gas);
    sum->fee += more->fee;
    sum->waived += more->waived;
    sum->refund += more->refund;
    sum->key_size += more->key_size;
    sum->old_size += more->old_size;
    sum->changed_bytes += more->changed_bytes;
}
