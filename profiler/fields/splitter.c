#include "profiler/fields/splitter.h"

#include "base/number.h"

/* The two values that are walked side by side. Either reader is NULL where its value lacks the
 * part, as with the elements that a vector gained. */
typedef struct pair {
    bcs_reader *before;
    bcs_reader *after;
} pair;

/* --- Types --- */

const mg_type *splitter_type(splitter *work, const char *name) {
    mg_error cause;
    const mg_type *type = mg_chain_layout(work->chain, name, &cause);
    work->out_of_memory |= !type && cause.code == MG_ERROR_MEMORY;
    return type;
}

bool type_is(const mg_type *type, const char *name) {
    size_t size = strlen(name);
    return strncmp(type->name, name, size) == 0 && (!type->name[size] || type->name[size] == '<');
}

static bool is_bytes(const mg_type *type) {
    return type->kind == MG_TYPE_VECTOR && type->element->kind == MG_TYPE_INTEGER &&
           type->element->size == 1;
}

/* A framework struct that only wraps an address or some bytes, such as Object, Table or String, is
 * one thing to an author. Gives what it wraps, or else the type itself. */
static const mg_type *unwrapped(const mg_type *type) {
    if (type->kind != MG_TYPE_STRUCT || type->variants[0].field_count != 1 ||
        strncmp(type->name, "0x1::", strlen("0x1::")) != 0)
        return type;
    const mg_type *inner = type->variants[0].fields[0].type;
    return inner->kind == MG_TYPE_ADDRESS || is_bytes(inner) ? inner : type;
}

/* --- The tree --- */

static uint32_t add_field(splitter *work, uint32_t parent, log_field_kind kind, const char *name,
                          const char *type) {
    uint32_t at = work->field_count++;
    work->fields[at] = (log_field){name, type, parent, (uint8_t)kind, .count = 0};
    work->first_child[at] = work->next_sibling[at] = 0;
    return at;
}

/* Finds or adds a child. Texts are told apart by address. With no room it gives the parent; one
 * place is left for a second tree's root. */
static uint32_t child_of(splitter *work, uint32_t parent, log_field_kind kind, const char *name,
                         const char *type) {
    uint32_t *link = &work->first_child[parent];
    for (; *link; link = &work->next_sibling[*link])
        if (work->fields[*link].name == name && work->fields[*link].type == type)
            return *link;
    if (work->field_count + 1 >= DETAIL_MAX_FIELDS)
        return parent;
    return *link = add_field(work, parent, kind, name, type);
}

static uint64_t differing_bytes(mg_bytes before, mg_bytes after) {
    size_t shared = smaller(before.size, after.size);
    if (!before.data || !after.data || memcmp(before.data, after.data, shared) == 0)
        return 0;
    uint64_t count = 0;
    for (size_t i = 0; i < shared; i++)
        count += before.data[i] != after.data[i];
    return count;
}

static void add_bytes(log_field *field, mg_bytes before, mg_bytes after) {
    field->old_size += before.size;
    field->size += after.size;
    field->changed += differing_bytes(before, after);
}

/* --- Walking values --- */

static mg_bytes read_raw(bcs_reader *in, size_t size) {
    return in ? bcs_read_raw(in, size) : (mg_bytes){0};
}

static bool is_damaged(pair in) {
    return (in.before && in.before->problem) || (in.after && in.after->problem);
}

/* Reads a vector's length or an enum's variant from each value, and counts its bytes. */
static void read_heads(log_field *field, pair in, size_t heads[2]) {
    bcs_reader *readers[] = {in.before, in.after};
    mg_bytes bytes[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        size_t start = readers[i] ? readers[i]->offset : 0;
        heads[i] = readers[i] ? bcs_read_uleb(readers[i], UINT32_MAX) : 0;
        if (readers[i])
            bytes[i] = bcs_read_since(readers[i], start);
    }
    add_bytes(field, bytes[0], bytes[1]);
}

static void note_width(log_field *field, mg_bytes integers, size_t size) {
    for (size_t at = 0; at < integers.size; at += size)
        for (size_t width = size; width > field->width; width--)
            if (integers.data[at + width - 1])
                field->width = (uint8_t)width;
}

/* A run of numbers, booleans or addresses. One that differs at all has changed whole. */
static void walk_scalars(const splitter *work, log_field *field, const mg_type *type, pair in,
                         const size_t counts[2]) {
    size_t size = type->size;
    mg_bytes before = read_raw(in.before, counts[0] * size);
    mg_bytes after = read_raw(in.after, counts[1] * size);
    field->old_size += before.size;
    field->size += after.size;
    for (size_t at = 0; at < before.size && at < after.size; at += size)
        field->changed += memcmp(before.data + at, after.data + at, size) ? size : 0;
    if (!work->is_read && type->kind == MG_TYPE_INTEGER && !type->is_signed)
        note_width(field, after, size);
}

static bool is_scalar(const mg_type *type) {
    return type->kind == MG_TYPE_INTEGER || type->kind == MG_TYPE_BOOL ||
           type->kind == MG_TYPE_ADDRESS;
}

/* The recursion below follows a layout, whose depth the inspector limits. */
static void walk(splitter *work, uint32_t at, const mg_type *type, pair in);

static void walk_vector(splitter *work, uint32_t at, const mg_type *type, pair in) {
    size_t counts[2];
    read_heads(&work->fields[at], in, counts);
    if (is_bytes(type)) {
        mg_bytes before = read_raw(in.before, counts[0]);
        add_bytes(&work->fields[at], before, read_raw(in.after, counts[1]));
        return;
    }
    size_t most = larger(counts[0], counts[1]);
    if (most == 0)
        return;
    const mg_type *element = unwrapped(type->element);
    uint32_t child = child_of(work, at, LOG_FIELD_ELEMENT, "", type->element->name);
    work->fields[child].count += child == at ? 0 : most;
    if (is_scalar(element)) {
        walk_scalars(work, &work->fields[child], element, in, counts);
        return;
    }
    for (size_t i = 0; i < most && !is_damaged(in); i++)
        walk(work, child, element,
             (pair){i < counts[0] ? in.before : NULL, i < counts[1] ? in.after : NULL});
}

static void walk_fields(splitter *work, uint32_t at, const mg_type_variant *variant, pair in) {
    uint32_t child = 0;
    for (size_t i = 0; i < variant->field_count && !is_damaged(in); i++) {
        const mg_type_field *field = &variant->fields[i];
        /* A field's place is its elder's next, once the first such value has been walked. */
        uint32_t next = i == 0 ? work->first_child[at] : work->next_sibling[child];
        child = next && work->fields[next].name == field->name && work->fields[next].parent == at
                    ? next
                    : child_of(work, at, LOG_FIELD_NAMED, field->name, field->type->name);
        work->fields[child].count += child != at;
        walk(work, child, unwrapped(field->type), in);
    }
}

static void walk_variant(splitter *work, uint32_t at, const mg_type *type, size_t index, pair in) {
    if (index >= type->variant_count) {
        bcs_fail(in.after ? in.after : in.before, "there is no such variant");
        return;
    }
    const mg_type_variant *variant = &type->variants[index];
    if (variant->field_count == 0)
        return;
    uint32_t child = child_of(work, at, LOG_FIELD_VARIANT, variant->name, "");
    work->fields[child].count += child != at;
    walk_fields(work, child, variant, in);
}

static void walk_enum(splitter *work, uint32_t at, const mg_type *type, pair in) {
    size_t variants[2];
    read_heads(&work->fields[at], in, variants);
    if (in.before && in.after && variants[0] == variants[1]) {
        walk_variant(work, at, type, variants[0], in);
        return;
    }
    if (in.before)
        walk_variant(work, at, type, variants[0], (pair){.before = in.before});
    if (in.after)
        walk_variant(work, at, type, variants[1], (pair){.after = in.after});
}

/* A function value describes what it captured by itself, so the inspector measures it. */
static mg_bytes read_measured(splitter *work, const mg_type *type, bcs_reader *in) {
    if (!in || in->problem)
        return (mg_bytes){0};
    mg_error cause;
    size_t size = 0;
    mg_bytes rest = {in->input.data + in->offset, bcs_left(in)};
    if (!mg_chain_value_size(work->chain, type, rest, &size, &cause)) {
        work->out_of_memory |= cause.code == MG_ERROR_MEMORY;
        bcs_fail(in, "a value is not of its type");
    }
    return bcs_read_raw(in, size);
}

static void walk(splitter *work, uint32_t at, const mg_type *type, pair in) {
    if (is_scalar(type)) {
        walk_scalars(work, &work->fields[at], type, in, (const size_t[]){1, 1});
    } else if (type->kind == MG_TYPE_VECTOR) {
        walk_vector(work, at, type, in);
    } else if (type->kind == MG_TYPE_STRUCT) {
        walk_fields(work, at, &type->variants[0], in);
    } else if (type->kind == MG_TYPE_ENUM) {
        walk_enum(work, at, type, in);
    } else {
        mg_bytes before = read_measured(work, type, in.before);
        add_bytes(&work->fields[at], before, read_measured(work, type, in.after));
    }
}

/* Fills the newest field, `at`, from two whole values. */
static void walk_whole(splitter *work, uint32_t at, const mg_type *type, mg_bytes before,
                       mg_bytes after) {
    log_field untouched = work->fields[at];
    bcs_reader old = bcs_open(before);
    bcs_reader now = bcs_open(after);
    if (type && at + 1 == work->field_count) {
        walk(work, at, type, (pair){before.size ? &old : NULL, after.size ? &now : NULL});
        if (!old.problem && !now.problem && old.offset == before.size && now.offset == after.size)
            return;
        work->fields[at] = untouched;
        work->first_child[at] = 0;
        work->field_count = at + 1;
    }
    add_bytes(&work->fields[at], before, after);
}

static uint32_t add_root(splitter *work, log_field_kind kind) {
    uint32_t root = add_field(work, MG_NONE, kind, "", "");
    work->fields[root].count = 1;
    return root;
}

void split_value(splitter *work, const mg_type *type, mg_bytes before, mg_bytes after) {
    if (before.size || after.size)
        walk_whole(work, add_root(work, LOG_FIELD_VALUE), type, before, after);
}

/* --- Groups --- */

/* Moves a member's bytes from the root, which starts with all of the group's, to a new field. */
static void add_member(splitter *work, uint32_t root, const group_member *before,
                       const group_member *after, bool by_field) {
    const mg_type *type = after->size ? after->type : before->type;
    uint32_t at = type ? child_of(work, root, LOG_FIELD_MEMBER, "", type->name) : root;
    if (at == root)
        return;
    work->fields[root].old_size -= before->size;
    work->fields[root].size -= after->size;
    log_field *field = &work->fields[at];
    field->count++;
    field->old_size += before->size - before->value.size;
    field->size += after->size - after->value.size;
    walk_whole(work, at, by_field ? type : NULL, before->value, after->value);
}

static void split_members(splitter *work, log_field_kind kind, const member_list *before,
                          const member_list *after) {
    static const group_member none = {0};
    uint32_t root = add_root(work, kind);
    work->fields[root].old_size = before->group_size;
    work->fields[root].size = after->group_size;
    for (size_t old = 0, now = 0; old < before->count || now < after->count;) {
        int order = old == before->count ? 1
                    : now == after->count
                        ? -1
                        : bytes_compare(before->members[old].tag, after->members[now].tag);
        add_member(work, root, order <= 0 ? &before->members[old] : &none,
                   order >= 0 ? &after->members[now] : &none, kind == LOG_FIELD_VALUE);
        old += order <= 0;
        now += order >= 0;
    }
}

void split_group(splitter *work, const member_list *before, const member_list *after) {
    split_members(work, LOG_FIELD_VALUE, before, after);
}

void split_loaded_group(splitter *work, const member_list *group) {
    split_members(work, LOG_FIELD_GROUP, &(member_list){0}, group);
}
