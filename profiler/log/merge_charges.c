/* Merging charges: those of one kind, name and site become one. */
#include "profiler/log/merger.h"

static merged_charge *find_charge(mg_merger *merger, const mg_log_charge *from, uint32_t path,
                                  uint32_t guess, bool *is_new) {
    dictionary *keys = &merger->charges.keys;
    merged_charge *item =
        guess < keys->count ? (merged_charge *)merger->charges.items + guess : NULL;
    *is_new = false;
    if (item && item->charge.site.path == path && item->charge.site.offset == from->site.offset &&
        charge_variety(&item->charge) == charge_variety(from) &&
        texts_equal(item->charge.name, from->name) &&
        texts_equal(item->charge.key_type, from->key_type))
        return item;
    key_number(keys, (uint64_t)path << 32 | from->site.offset);
    key_number(keys, charge_variety(from));
    key_text(keys, from->name);
    key_text(keys, from->key_type);
    return merger_item(merger, &merger->charges, sizeof *item, is_new);
}

/* `*number` is a guess at the charge's index in the sum, and is corrected. */
static void merge_charge(mg_merger *merger, const mg_log_charge *from, const log_detail *detail,
                         uint32_t path, uint32_t *number) {
    bool is_new;
    merged_charge *item = find_charge(merger, from, path, *number, &is_new);
    if (!item)
        return;
    *number = (uint32_t)(item - (merged_charge *)merger->charges.items);
    merger->failed |= !detail_sum_add(&item->details, detail, is_new, &merger->pool);
    mg_log_charge *kept = &item->charge;
    if (is_new) {
        *kept = *from;
        kept->site.path = path;
        kept->name = merger_keep(merger, from->name);
        kept->key_type = merger_keep(merger, from->key_type);
        kept->address = merger_keep(merger, from->address);
        kept->owner = merger_keep(merger, from->owner);
        kept->item_key = merger_keep_bytes(merger, from->item_key);
        return;
    }
    charge_add(kept, from);
    merger_agree(merger, &kept->address, from->address, false);
    if (!bytes_equal(kept->item_key, from->item_key))
        kept->item_key.size = 0;
    /* Tables of one field in different accounts share the owner's "::TYPE.field". */
    if (!texts_equal(kept->owner, from->owner)) {
        const char *field = kept->owner + strcspn(kept->owner, ":");
        if (!field[0] || strcmp(field, from->owner + strcspn(from->owner, ":")) != 0)
            kept->owner = "";
        else if (field != kept->owner + 1 || kept->owner[0] != '*')
            kept->owner = arena_format(&merger->pool, "*%s", field);
        merger->failed |= !kept->owner;
    }
}

void merge_charges(mg_merger *merger, const mg_gaslog *log, const uint32_t *paths) {
    uint32_t *numbers = merger_numbers(merger, &merger->charge_numbers, log->charge_count);
    for (size_t i = 0; i < log->charge_count && !merger->failed; i++) {
        uint32_t path = log->charges[i].site.path;
        merge_charge(merger, &log->charges[i], detail_of(log, &log->charges[i]),
                     path == MG_NONE ? MG_NONE : paths[path], &numbers[i]);
    }
}
