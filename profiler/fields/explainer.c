#include "profiler/fields/explainer.h"

#include "base/hex.h"
#include "base/number.h"
#include "base/utf8.h"
#include "profiler/fields/key_text.h"
#include "profiler/fields/objects.h"
#include "profiler/fields/splitter.h"
#include "profiler/log/dictionary.h"

#include <stdlib.h>

enum {
    RECENT_TEXTS = 128, /* a power of two */
};

/* A layout's text, and its copy in the log. */
typedef struct kept_text {
    const char *from;
    const char *copy;
} kept_text;

struct explainer {
    splitter splitter;
    mg_address sender;
    arena *pool;
    bool failed;
    log_detail *details; /* by charge */
    size_t detail_count;
    size_t detail_capacity;
    kept_text recent[RECENT_TEXTS];
    keyed_list symbols; /* of the assets whose metadata was read, by address */
    buffer text;
    member_list old_members; /* of the present charge's group */
    member_list members;

    /* A group's members are read one after another, and share one description. */
    const uint8_t *last_group;
    log_object last_object;
    bool is_last_bare;
};

explainer *explainer_new(void) {
    return calloc(1, sizeof(explainer));
}

void explainer_free(explainer *work) {
    if (!work)
        return;
    free(work->details);
    free(work->old_members.members);
    free(work->members.members);
    keyed_list_free(&work->symbols);
    buffer_free(&work->text);
    free(work);
}

void explainer_begin(explainer *work, mg_chain *chain, const mg_address *sender, arena *pool) {
    work->splitter.chain = chain;
    work->splitter.out_of_memory = work->failed = false;
    work->sender = *sender;
    work->pool = pool;
    work->detail_count = 0;
    work->last_group = NULL;
    memset(work->recent, 0, sizeof work->recent);
    dictionary_clear(&work->symbols.keys);
}

/* --- Copying into the log --- */

static const char *keep_text(explainer *work, mg_bytes text) {
    const char *copy = text.size ? arena_text(work->pool, text.data, text.size) : "";
    work->failed |= !copy;
    return copy ? copy : "";
}

/* The same types come again and again, and share a copy. A publication replaces the layouts, so
 * an equal address alone proves nothing. */
static const char *keep_layout_text(explainer *work, const char *text) {
    if (!text[0])
        return "";
    kept_text *kept = &work->recent[(uintptr_t)text / sizeof(void *) % RECENT_TEXTS];
    if (kept->from != text || strcmp(kept->copy, text) != 0)
        *kept = (kept_text){text, keep_text(work, text_bytes(text))};
    return kept->copy;
}

static mg_bytes keep_bytes(explainer *work, mg_bytes bytes) {
    const uint8_t *copy = bytes.size ? arena_copy(work->pool, bytes.data, bytes.size) : NULL;
    work->failed |= bytes.size && !copy;
    return (mg_bytes){copy, copy ? bytes.size : 0};
}

static void keep_fields(explainer *work, log_detail *detail) {
    const splitter *found = &work->splitter;
    log_field *fields = arena_copy(work->pool, found->fields, found->field_count * sizeof *fields);
    work->failed |= !fields;
    for (size_t i = 0; fields && i < found->field_count; i++) {
        fields[i].name = keep_layout_text(work, fields[i].name);
        fields[i].type = keep_layout_text(work, fields[i].type);
    }
    detail->fields = fields;
    detail->field_count = fields ? found->field_count : 0;
}

/* --- Names --- */

static void note_symbol(explainer *work, const mg_address *asset, mg_bytes symbol) {
    if (!symbol.size || memchr(symbol.data, '\0', symbol.size) || !utf8_is_valid(symbol))
        return;
    buffer_add(&work->symbols.keys.key, asset->bytes, MG_ADDRESS_SIZE);
    bool is_new;
    const char **kept = (const char **)keyed_item(&work->symbols, sizeof *kept, &is_new);
    work->failed |= !kept;
    if (kept && is_new)
        *kept = keep_text(work, symbol);
}

static const char *symbol_of(const explainer *work, mg_bytes asset) {
    static const mg_address apt = ADDRESS_OF(0xA);
    if (bytes_equal(asset, (mg_bytes){apt.bytes, MG_ADDRESS_SIZE}))
        return "APT";
    uint32_t index = dictionary_find(&work->symbols.keys, asset);
    return index == MG_NONE ? "" : ((const char *const *)work->symbols.items)[index];
}

static void describe_object(explainer *work, const mg_address *address, const member_list *group) {
    object_facts facts = object_facts_of(group);
    note_symbol(work, address, facts.symbol);
    work->is_last_bare = facts.is_bare;
    work->last_object = (log_object){
        .kind = facts.kind ? keep_layout_text(work, facts.kind) : "",
        .owner = keep_bytes(work, facts.owner),
        .is_senders = bytes_equal(facts.owner, (mg_bytes){work->sender.bytes, MG_ADDRESS_SIZE}),
        .asset = keep_bytes(work, facts.asset),
        .symbol = ""};
}

static const char *spell_key(explainer *work, const mg_log_charge *charge) {
    const mg_type *type = splitter_type(&work->splitter, charge->key_type);
    buffer_clear(&work->text);
    bool is_spelt = type && key_text_write(&work->text, type, charge->item_key);
    work->failed |= work->text.failed;
    return is_spelt ? keep_text(work, buffer_bytes(&work->text)) : "";
}

/* --- Charges --- */

static const mg_type *type_of(explainer *work, const mg_log_charge *charge) {
    return charge->slot_kind == MG_SLOT_MODULE ? NULL
                                               : splitter_type(&work->splitter, charge->name);
}

static const member_list *list_members(explainer *work, member_list *list, mg_bytes group) {
    work->failed |= !members_read(list, work->splitter.chain, group);
    return list;
}

static void explain_load(explainer *work, const mg_log_charge *charge, const mg_address *address,
                         const mg_charged_value *value, log_detail *detail) {
    if (value->before.size)
        split_value(&work->splitter, type_of(work, charge), (mg_bytes){0}, value->before);
    bool pays_for_group = charge->size > value->before.size;
    if (value->group.size && (pays_for_group || value->group.data != work->last_group)) {
        describe_object(work, address, list_members(work, &work->members, value->group));
        work->last_group = value->group.data;
    }
    if (value->group.size)
        detail->object = work->last_object;
    if (value->group.size && pays_for_group)
        split_loaded_group(&work->splitter, &work->members);
    detail->padding = divide_up(charge->size, READ_PAGE_SIZE) * READ_PAGE_SIZE - charge->size;
}

/* In BCS, zero, false, an empty vector and an empty option are all bytes of 0. */
static bool is_blank(mg_bytes value) {
    for (size_t i = 0; i < value.size; i++)
        if (value.data[i])
            return false;
    return true;
}

static void explain_write(explainer *work, const mg_log_charge *charge, const mg_address *address,
                          const mg_charged_value *value, log_detail *detail) {
    bool is_group = charge->slot_kind == MG_SLOT_GROUP;
    if (is_group) {
        const member_list *before = list_members(work, &work->old_members, value->before);
        const member_list *after = list_members(work, &work->members, value->after);
        split_group(&work->splitter, before, after);
        describe_object(work, address, after->count ? after : before);
        detail->object = work->last_object;
        work->last_group = NULL;
    } else {
        split_value(&work->splitter, type_of(work, charge), value->before, value->after);
    }
    if (charge->write_kind != MG_WRITE_MODIFY)
        detail->slot_deposit = value->slot_deposit;
    else if (is_group ? work->is_last_bare && charge->size < charge->old_size
                      : is_blank(value->after) && !is_blank(value->before))
        detail->idle_deposit = value->deposit;
}

static bool reserve_details(explainer *work, size_t count) {
    if (!ARRAY_RESERVE(work->details, work->detail_capacity, count))
        return false;
    while (work->detail_count < count)
        work->details[work->detail_count++] = NO_DETAIL;
    return true;
}

/* A detail that does not add up would make the log unreadable, so it is left out. */
static bool adds_up(const splitter *found, const mg_log_charge *charge) {
    uint64_t size = 0;
    uint64_t old_size = 0;
    for (size_t i = 0; i < found->field_count; i++) {
        size += found->fields[i].size;
        old_size += found->fields[i].old_size;
    }
    return old_size == charge->old_size &&
           (size == charge->size || (size < charge->size && charge->kind == MG_CHARGE_EVENT));
}

bool explainer_add(explainer *work, size_t index, const mg_log_charge *charge,
                   const mg_address *address) {
    if (!reserve_details(work, index + 1))
        return false;
    const mg_charged_value *value = mg_chain_charged_value(work->splitter.chain);
    log_detail detail = NO_DETAIL;
    detail.is_known = true;
    detail.slot_gas = smaller(value->slot_gas, charge->gas.units);
    if (charge->slot_kind == MG_SLOT_TABLE_ITEM)
        detail.key = spell_key(work, charge);

    work->splitter.field_count = 0;
    work->splitter.is_read = charge->kind == MG_CHARGE_LOAD;
    if (charge->kind == MG_CHARGE_LOAD)
        explain_load(work, charge, address, value, &detail);
    else if (charge->kind == MG_CHARGE_WRITE)
        explain_write(work, charge, address, value, &detail);
    else
        split_value(&work->splitter, type_of(work, charge), (mg_bytes){0}, value->after);
    if (adds_up(&work->splitter, charge)) {
        keep_fields(work, &detail);
        work->details[index] = detail;
    }
    return !work->failed && !work->splitter.out_of_memory;
}

bool explainer_finish(explainer *work, mg_gaslog *log) {
    size_t count = log->charge_count;
    log_detail *details = reserve_details(work, count)
                              ? arena_copy(work->pool, work->details, count * sizeof *details)
                              : NULL;
    if (!details)
        return false;
    for (size_t i = 0; i < count; i++)
        if (details[i].object.asset.size)
            details[i].object.symbol = symbol_of(work, details[i].object.asset);
    log->details = details;
    log->detail_count = count;
    return true;
}
