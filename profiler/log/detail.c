/* Checking the details of charges, and adding them up. */
#include "profiler/log/detail.h"

#include "base/number.h"
#include "profiler/log/log.h"

const log_detail NO_DETAIL = {.key = "", .object = {.kind = "", .symbol = ""}};

static bool is_address_or_empty(mg_bytes bytes) {
    return bytes.size == 0 || bytes.size == MG_ADDRESS_SIZE;
}

static bool is_shallow(const log_field *fields, uint32_t at) {
    for (size_t depth = 0; at != MG_NONE; at = fields[at].parent)
        if (++depth > DETAIL_MAX_DEPTH)
            return false;
    return true;
}

static bool detail_is_sound(const log_detail *detail, const mg_log_charge *charge) {
    if (!is_address_or_empty(detail->object.owner) || !is_address_or_empty(detail->object.asset))
        return false;
    if (!detail->is_known)
        return detail->field_count == 0;
    uint128 size = 0;
    uint128 old_size = 0;
    for (uint32_t i = 0; i < detail->field_count; i++) {
        const log_field *field = &detail->fields[i];
        if ((field->parent != MG_NONE && field->parent >= i) || field->kind > LOG_FIELD_ELEMENT ||
            field->changed > field->size || !is_shallow(detail->fields, i))
            return false;
        size += field->size;
        old_size += field->old_size;
    }
    /* An event also pays for the name of its type. */
    return (charge->kind == MG_CHARGE_EVENT ? size <= charge->size : size == charge->size) &&
           old_size == charge->old_size &&
           (charge->size | charge->old_size | charge->key_size | detail->padding |
            detail->idle_deposit) < LOG_MAX_AMOUNT;
}

bool details_are_sound(const mg_gaslog *log) {
    if (log->detail_count != 0 && log->detail_count != log->charge_count)
        return false;
    for (size_t i = 0; i < log->detail_count; i++)
        if (!detail_is_sound(&log->details[i], &log->charges[i]))
            return false;
    return true;
}

/* --- Adding up --- */

static bool keep_text(const char **text, arena *pool) {
    const char *copy = (*text)[0] ? arena_string(pool, *text) : "";
    *text = copy ? copy : "";
    return copy != NULL;
}

static bool keep_bytes(mg_bytes *bytes, arena *pool) {
    bytes->data = arena_copy(pool, bytes->data, bytes->size);
    bytes->size = bytes->data ? bytes->size : 0;
    return bytes->data != NULL;
}

static bool start_sum(detail_sum *sum, const log_detail *first, arena *pool) {
    log_detail *detail = &sum->detail;
    *detail = (log_detail){.is_known = true, .key = first->key, .object = first->object};
    return keep_text(&detail->key, pool) && keep_text(&detail->object.kind, pool) &&
           keep_text(&detail->object.symbol, pool) && keep_bytes(&detail->object.owner, pool) &&
           keep_bytes(&detail->object.asset, pool);
}

static void agree_on_text(const char **kept, const char *text) {
    if (!texts_equal(*kept, text))
        *kept = "";
}

static void agree_on_names(log_detail *kept, const log_detail *more) {
    agree_on_text(&kept->key, more->key);
    agree_on_text(&kept->object.kind, more->object.kind);
    agree_on_text(&kept->object.symbol, more->object.symbol);
    kept->object.is_senders &= more->object.is_senders;
    if (!bytes_equal(kept->object.owner, more->object.owner))
        kept->object.owner.size = 0;
    if (!bytes_equal(kept->object.asset, more->object.asset))
        kept->object.asset.size = 0;
}

/* Values of one type have their fields in one order as a rule, so the search starts at `guess`.
 * MG_NONE if memory runs out. */
static uint32_t find_field(detail_sum *sum, const log_field *wanted, uint32_t parent, size_t guess,
                           arena *pool) {
    size_t count = sum->detail.field_count;
    for (size_t tried = 0, at = guess; tried < count; tried++, at++) {
        at = at < count ? at : 0;
        const log_field *field = &sum->fields[at];
        if (field->parent == parent && field->kind == wanted->kind &&
            texts_equal(field->name, wanted->name) && texts_equal(field->type, wanted->type))
            return (uint32_t)at;
    }
    log_field added = {wanted->name, wanted->type, parent, wanted->kind, .count = 0};
    if (!ARRAY_RESERVE(sum->fields, sum->capacity, count + 1) || !keep_text(&added.name, pool) ||
        !keep_text(&added.type, pool))
        return MG_NONE;
    sum->fields[sum->detail.field_count++] = added;
    return (uint32_t)count;
}

/* `numbers` has room for what each of the added fields is called in the sum. */
static bool add_fields(detail_sum *sum, const log_detail *more, uint32_t *numbers, arena *pool) {
    for (size_t i = 0; i < more->field_count; i++) {
        const log_field *from = &more->fields[i];
        uint32_t parent = from->parent == MG_NONE ? MG_NONE : numbers[from->parent];
        numbers[i] = find_field(sum, from, parent, i ? numbers[i - 1] + 1 : 0, pool);
        if (numbers[i] == MG_NONE)
            return false;
        log_field *field = &sum->fields[numbers[i]];
        field->width = from->width > field->width ? from->width : field->width;
        field->count += from->count;
        field->size += from->size;
        field->old_size += from->old_size;
        field->changed += from->changed;
    }
    return true;
}

bool detail_sum_add(detail_sum *sum, const log_detail *more, bool is_first, arena *pool) {
    log_detail *detail = &sum->detail;
    if (!more->is_known || (!is_first && !detail->is_known)) {
        *detail = NO_DETAIL;
        return true;
    }
    if (is_first && !start_sum(sum, more, pool))
        return false;
    agree_on_names(detail, more);
    detail->slot_gas += more->slot_gas;
    detail->slot_deposit += more->slot_deposit;
    detail->padding += more->padding;
    detail->idle_deposit += more->idle_deposit;
    uint32_t usual[DETAIL_MAX_FIELDS];
    uint32_t *numbers =
        more->field_count <= COUNT_OF(usual) ? usual : malloc(more->field_count * sizeof *numbers);
    bool ok = numbers && add_fields(sum, more, numbers, pool);
    if (numbers != usual)
        free(numbers);
    if (detail->field_count > DETAIL_MAX_MERGED_FIELDS)
        *detail = NO_DETAIL;
    return ok;
}

/* --- The result --- */

typedef struct sortable_field {
    log_field field;
    uint32_t was;
    uint32_t depth;
} sortable_field;

static int compare_fields(const void *first, const void *second) {
    const sortable_field *a = first;
    const sortable_field *b = second;
    int order = COMPARE(a->depth, b->depth);
    order = order ? order : COMPARE(a->field.parent, b->field.parent);
    order = order ? order : COMPARE(a->field.kind, b->field.kind);
    order = order ? order : strcmp(a->field.name, b->field.name);
    return order ? order : strcmp(a->field.type, b->field.type);
}

/* Level by level, so that parents have their final numbers when their children are compared. */
bool detail_sum_result(const detail_sum *sum, log_detail *result, arena *pool) {
    size_t count = sum->detail.field_count;
    sortable_field *entries = arena_new(pool, sortable_field, count);
    log_field *sorted = arena_new(pool, log_field, count);
    uint32_t *moved = arena_new(pool, uint32_t, count);
    if (!entries || !sorted || !moved)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t parent = sum->fields[i].parent;
        entries[i] =
            (sortable_field){sum->fields[i], i, parent == MG_NONE ? 0 : entries[parent].depth + 1};
    }
    sort_items(entries, count, sizeof *entries, compare_fields);
    for (uint32_t start = 0, end = 0; start < count; start = end) {
        for (; end < count && entries[end].depth == entries[start].depth; end++)
            if (entries[end].depth)
                entries[end].field.parent = moved[entries[end].field.parent];
        sort_items(&entries[start], end - start, sizeof *entries, compare_fields);
        for (uint32_t i = start; i < end; i++) {
            sorted[i] = entries[i].field;
            moved[entries[i].was] = i;
        }
    }
    *result = sum->detail;
    result->fields = sorted;
    return true;
}
