/* Advice on how data is laid out over slots: too much in one, or too little in several. */
#include "profiler/query/advice/adviser.h"

enum {
    SMALL_RESOURCE = 1024, /* bytes, with those of its group */
    SMALL_PART = 8,        /* a part is small if the whole is this many times its size */
    COMPARISONS_PER_TRAVERSAL = 3,
};

/* A value that was loaded, and the rewrite of its slot if there was one. */
typedef struct stored_value {
    const mg_log_charge *load;
    const mg_log_charge *write; /* or NULL */
    const mg_field *bulk;       /* the largest field that the author declared; or NULL */
    uint64_t bulk_changed;      /* how many of that field's bytes the write changed, added or cut */
    uint64_t changed;           /* the same of the whole slot */
} stored_value;

/* --- Prices --- */

/* What a load would save if its value had so many bytes fewer: whole pages, and on chains that
 * charge for walking a value as it is loaded, an abstract unit a byte. */
static uint64_t read_saving(const mg_query *query, const mg_log_charge *load, uint64_t bytes) {
    uint64_t size = load->size / load->count;
    uint64_t pages = divide_up(size, READ_PAGE_SIZE) -
                     divide_up(larger(excess(size, bytes / load->count), 1), READ_PAGE_SIZE);
    uint64_t walking = bytes * COMPARISONS_PER_TRAVERSAL *
                       price_of(query, "move_stdlib.cmp.compare.per_abs_val_unit");
    return pages * load->count * READ_PAGE_SIZE *
               price_of(query, "txn.storage_io_per_state_byte_read") +
           smaller(walking, query->log->traversal_gas);
}

/* What an instruction cost by itself; or a native, which has none. */
static uint64_t gas_at(const mg_gaslog *log, mg_log_site site) {
    const mg_log_path *path = &log->paths[site.path];
    for (size_t i = 0; i < path->instruction_count; i++)
        if (path->instructions[i].offset == site.offset)
            return path->instructions[i].cost.units + path->instructions[i].type_cost.units;
    return path->native_cost.units;
}

/* --- Too much in one slot --- */

static mg_money judge_rewrite(const mg_query *query, const evidence *seen, buffer *finding) {
    (void)query;
    buffer_format(finding, "All %" PRIu64 " bytes of %s are written to change %" PRIu64 " of them.",
                  each(seen->sum.size, seen), seen->name, each(seen->sum.changed_bytes, seen));
    if (seen->note[0])
        buffer_format(finding, " Most are in `%s`.", seen->note);
    return seen->saving;
}

static const rule LARGE_REWRITE = {
    "large-rewrite",
    "Move the part that changes to a small resource of its own. That costs one more slot, once.",
    judge_rewrite, false};

static mg_money judge_read(const mg_query *query, const evidence *seen, buffer *finding) {
    (void)query;
    buffer_format(finding, "The %" PRIu64 " bytes of %s are loaded, and not used.",
                  each(seen->sum.size, seen), seen->name);
    return seen->saving;
}

static const rule LARGE_READ = {
    "large-read",
    "Move that field to a resource of its own, which only its readers load. That costs one more "
    "slot, once.",
    judge_read, false};

static mg_money judge_collection(const mg_query *query, const evidence *seen, buffer *finding) {
    (void)query;
    buffer_format(finding, "All %" PRIu64 " bytes of %s are loaded%s for a few of its entries.",
                  each(seen->sum.size, seen), seen->name, seen->sum.old_size ? " and written" : "");
    buffer_format(finding, " %s", seen->note);
    return seen->saving;
}

static const rule WHOLE_COLLECTION = {
    "whole-collection",
    "Use that container, which loads and writes one bucket at a time. Each bucket pays for a slot.",
    judge_collection, true};

/* What to use in the place of a collection of this type; NULL if it is none. */
static const char *better_container(const char *type) {
    if (starts_with(type, "0x1::simple_map::SimpleMap<") ||
        starts_with(type, "0x1::ordered_map::OrderedMap<"))
        return "It could be a BigOrderedMap.";
    return starts_with(type, "vector<") && strcmp(type, "vector<u8>") != 0
               ? "It could be a SmartVector, or a BigOrderedMap if it is searched."
               : NULL;
}

/* A group's first load pays for a member twice: as itself, and within the group. */
static uint64_t bytes_paid_for(const stored_value *value, uint64_t bytes, uint64_t value_size) {
    return value->load->size > value_size ? 2 * bytes : bytes;
}

static bool witness_collection(adviser *work, const stored_value *value, uint64_t value_size) {
    const mg_query *query = work->query;
    const mg_field *bulk = value->bulk;
    const char *container = bulk ? better_container(bulk->type) : NULL;
    if (!container || bulk->total_used == 0 ||
        larger(bulk->total_used, value->bulk_changed) > bulk->total_size / SMALL_PART)
        return false;
    const mg_log_charge *load = value->load;
    uint64_t written = value->write ? value->write->count * (bulk->total_size / load->count) : 0;
    uint64_t gas = read_saving(query, load, bytes_paid_for(value, bulk->total_size, value_size)) +
                   smaller(gas_at(query->log, load->site), query->log->traversal_gas) +
                   write_gas(query, 0, written);
    mg_log_charge figures = {
        .site = load->site, .count = load->count, .size = bulk->total_size, .old_size = written};
    evidence *seen = witness(work, &WHOLE_COLLECTION, bulk->path, &figures,
                             worth_of(query, excess(gas, load->count * slot_read_price(query))));
    if (seen)
        seen->note = container;
    return true;
}

/* If the rest is used too, it has to be read from its new slot, and only the write gets smaller. */
static bool witness_rewrite(adviser *work, const stored_value *value, uint64_t value_size) {
    const mg_query *query = work->query;
    const mg_log_charge *write = value->write;
    const mg_field *bulk = value->bulk;
    if (!write || write->is_unchanged || write->size / write->count < LARGE_VALUE ||
        value->changed > write->size / SMALL_PART || value->bulk_changed > 0 ||
        !is_authors_doing(query, write->site) ||
        (write->slot_kind == MG_SLOT_RESOURCE && mg_is_framework_name(write->name)))
        return false;
    uint64_t spared = bulk ? smaller(bulk->total_size, write->size) : write->size - value->changed;
    uint64_t gas = write_gas(query, 0, spared);
    if (bulk && bulk->total_used)
        gas = excess(gas, write->count * slot_read_price(query));
    else
        gas += read_saving(query, value->load, bytes_paid_for(value, spared, value_size));
    mg_log_charge figures = *write;
    figures.changed_bytes = value->changed;
    evidence *seen =
        witness(work, &LARGE_REWRITE, label_of(work, write), &figures, worth_of(query, gas));
    if (seen && bulk)
        seen->note = bulk->name;
    return true;
}

static void witness_read(adviser *work, const stored_value *value, uint64_t value_size) {
    const mg_field *bulk = value->bulk;
    const mg_log_charge *load = value->load;
    if (!bulk || bulk->total_used > 0 || value->bulk_changed > 0)
        return;
    uint64_t gas =
        read_saving(work->query, load, bytes_paid_for(value, bulk->total_size, value_size));
    mg_log_charge figures = {.site = load->site, .count = load->count, .size = bulk->total_size};
    witness(work, &LARGE_READ, bulk->path, &figures, worth_of(work->query, gas));
}

static bool is_in_vector(const mg_field *const *fields, const mg_field *field) {
    while (field->kind != MG_FIELD_ELEMENT && field->parent != MG_NONE)
        field = fields[field->parent];
    return field->kind == MG_FIELD_ELEMENT;
}

/* The innermost large field that stands once in the value. Gives the value's size. */
static uint64_t find_bulk(adviser *work, stored_value *value) {
    size_t count;
    const mg_field *const *fields = fields_of(work, value->load, &count);
    uint64_t value_size = value->load->size;
    for (size_t i = 0; i < count; i++) {
        const mg_field *field = fields[i];
        if (field->kind == MG_FIELD_VALUE)
            value_size = field->total_size;
        if (field->total_size / value->load->count < LARGE_VALUE ||
            !is_authors_field(fields, field) || is_in_vector(fields, field))
            continue;
        if (!value->bulk || field->total_size > value->bulk->total_size ||
            fields[field->parent] == value->bulk)
            value->bulk = field;
    }
    return value_size;
}

static uint64_t bytes_touched(const mg_field *field) {
    return field->total_changed + larger(field->total_size, field->total_old_size) -
           smaller(field->total_size, field->total_old_size);
}

static void find_changes(adviser *work, stored_value *value) {
    size_t count;
    const mg_field *const *fields = fields_of(work, value->write, &count);
    value->changed = value->write->changed_bytes;
    for (size_t i = 0; i < count; i++) {
        if (fields[i]->kind == MG_FIELD_VALUE)
            value->changed = bytes_touched(fields[i]);
        if (value->bulk && strcmp(fields[i]->path, value->bulk->path) == 0)
            value->bulk_changed = bytes_touched(fields[i]);
    }
}

/* --- Pairing loads with rewrites --- */

static const mg_log_charge **rewrite_of(adviser *work, keyed_list *rewrites, const char *type,
                                        const mg_log_charge *charge) {
    key_text(&rewrites->keys, type);
    key_text(&rewrites->keys, charge->address);
    key_bytes(&rewrites->keys, charge->item_key);
    bool is_new;
    const mg_log_charge **write =
        (const mg_log_charge **)keyed_item(rewrites, sizeof *write, &is_new);
    work->failed |= !write;
    return write;
}

/* Loads name a group's members, so a group's rewrite is listed under each of them too. */
static void list_rewrite(adviser *work, keyed_list *rewrites, const mg_log_charge *write) {
    const mg_log_charge **listed = rewrite_of(work, rewrites, write->name, write);
    if (listed)
        *listed = write;
    const log_detail *detail = detail_of(work->query->log, write);
    for (size_t i = 0; i < detail->field_count; i++) {
        listed = detail->fields[i].kind == LOG_FIELD_MEMBER
                     ? rewrite_of(work, rewrites, detail->fields[i].type, write)
                     : NULL;
        if (listed)
            *listed = write;
    }
}

/* A rewrite is claimed by one load, so that its saving is counted once. */
static void witness_large_value(adviser *work, keyed_list *rewrites, const mg_log_charge *load,
                                bool *is_claimed) {
    const mg_log_charge *charges = work->query->log->charges;
    stored_value value = {.load = load};
    uint64_t value_size = find_bulk(work, &value);
    if (!value.bulk && value_size / load->count < LARGE_VALUE)
        return;
    const mg_log_charge **write = rewrite_of(work, rewrites, load->name, load);
    if (write && *write && !is_claimed[*write - charges]) {
        value.write = *write;
        find_changes(work, &value);
    }
    if (!witness_collection(work, &value, value_size) && !witness_rewrite(work, &value, value_size))
        witness_read(work, &value, value_size);
    else if (value.write)
        is_claimed[value.write - charges] = true;
}

/* --- Too little in several slots --- */

/* A table's native bills a first read at the price that a resource's has. */
static mg_money judge_items(const mg_query *query, const evidence *seen, buffer *finding) {
    (void)query;
    const mg_log_charge *sum = &seen->sum;
    if (per_transaction(sum->count, seen) < MANY)
        return (mg_money){0};
    buffer_format(finding,
                  "%" PRIu64 " items of %" PRIu64 " bytes in %s each pay for a first read.",
                  per_transaction(sum->count, seen), each(sum->size, seen), seen->name);
    return seen->saving;
}

static const rule MANY_READS = {
    "many-reads",
    "Keep items that are read together in one slot: in a vector or an OrderedMap if they are few, "
    "or else in a BigOrderedMap or a SmartTable.",
    judge_items, true};

/* The saving is at most all that the table's function cost, which its loads share. */
static void witness_item(adviser *work, const mg_log_charge *load) {
    const mg_query *query = work->query;
    uint32_t entered = framework_entry(query, load->site.path);
    if (load->is_absent || load->size / load->count > SMALL_ITEM || entered == MG_NONE ||
        !is_authors_doing(query, load->site) ||
        strstr(framework_call_of(query, load->site), "::remove"))
        return;
    mg_money all = worth_of(query, path_total(query, entered).amount[MG_CATEGORY_EXECUTION] +
                                       gas_at(query->log, user_site(query, load->site)));
    witness(work, &MANY_READS, label_of(work, load), load,
            money_share(all, load->count, larger(load->count, query->log->paths[entered].calls)));
}

static mg_money judge_together(const mg_query *query, const evidence *seen, buffer *finding) {
    (void)query;
    buffer_format(finding, "%s are small and are read together, and each pays for a first read.",
                  seen->name);
    return seen->saving;
}

static const rule READ_TOGETHER = {
    "read-together",
    "Make them one resource, unless one is written so often that its readers would wait for it. "
    "Structs that are published already cannot change, so this takes a new one.",
    judge_together, false};

/* Small resources of one module at one address, with the same type arguments. */
typedef struct neighbours {
    const mg_log_charge *first;
    const char *names;
    uint64_t count;
    uint64_t size; /* of one of each */
    uint64_t spared_gas;
    uint64_t rewrites;
} neighbours;

static bool is_small_resource(const mg_gaslog *log, const mg_log_charge *load) {
    return load->slot_kind == MG_SLOT_RESOURCE && !load->is_absent && load->gas.units &&
           load->size / load->count <= SMALL_RESOURCE && is_authors(log, load->site.path);
}

/* In a merged log, those that are not read equally often are not always read together. */
static void add_neighbour(adviser *work, keyed_list *all, keyed_list *rewrites,
                          const mg_log_charge *load) {
    mg_query *query = work->query;
    const char *module = query->log->modules[function_of(query->log, load->site.path)->module].name;
    key_text(&all->keys, module);
    key_text(&all->keys, load->name + strcspn(load->name, "<"));
    key_text(&all->keys, load->address);
    key_number(&all->keys, query->links[load->site.path].root);
    key_number(&all->keys, load->count);
    bool is_new;
    neighbours *group = keyed_item(all, sizeof *group, &is_new);
    const mg_log_charge **write = rewrite_of(work, rewrites, load->name, load);
    work->failed |= !group;
    if (!group || !write || group->size + load->size / load->count > READ_PAGE_SIZE ||
        (!is_new && strcmp(group->first->name, load->name) == 0))
        return;
    group->names =
        is_new ? load->name : arena_format(&query->pool, "%s, %s", group->names, load->name);
    work->failed |= !group->names;
    group->names = group->names ? group->names : "";
    group->first = is_new ? load : group->first;
    group->size += load->size / load->count;
    group->spared_gas += group->count++ ? load->gas.units : 0;
    if (*write && (*write)->slot_kind == MG_SLOT_RESOURCE && group->rewrites++)
        group->spared_gas += write_gas(query, (*write)->count, (*write)->key_size);
}

const rule *const READ_RULES[] = {&LARGE_REWRITE, &LARGE_READ,    &WHOLE_COLLECTION,
                                  &MANY_READS,    &READ_TOGETHER, NULL};

void gather_reads(adviser *work) {
    const mg_gaslog *log = work->query->log;
    const mg_log_charge *end = log->charges + log->charge_count;
    keyed_list rewrites = {0};
    keyed_list groups = {0};
    bool *is_claimed = arena_new(&work->query->pool, bool, log->charge_count);
    work->failed |= !is_claimed;
    for (const mg_log_charge *write = log->charges; write < end; write++)
        if (write->kind == MG_CHARGE_WRITE && write->write_kind == MG_WRITE_MODIFY && write->count)
            list_rewrite(work, &rewrites, write);
    for (const mg_log_charge *load = log->charges; is_claimed && load < end; load++) {
        if (load->kind != MG_CHARGE_LOAD || !load->count || load->site.path == MG_NONE)
            continue;
        if (load->size / load->count >= LARGE_VALUE)
            witness_large_value(work, &rewrites, load, is_claimed);
        if (load->slot_kind == MG_SLOT_TABLE_ITEM)
            witness_item(work, load);
        if (is_small_resource(log, load))
            add_neighbour(work, &groups, &rewrites, load);
    }
    for (size_t i = 0; i < groups.keys.count; i++) {
        const neighbours *group = (const neighbours *)groups.items + i;
        if (group->count > 1)
            witness(work, &READ_TOGETHER, group->names, group->first,
                    worth_of(work->query, group->spared_gas));
    }
    keyed_list_free(&rewrites);
    keyed_list_free(&groups);
}
