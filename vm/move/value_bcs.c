/* A closure is stored as a sequence: a format version, its function's module, name and type
 * arguments, the mask, and then each captured value after a description of its layout. */
#include "vm/move/value_bcs.h"

#include "vm/move/closure_layout.h"
#include "vm/move/runtime.h"
#include "vm/move/tag.h"

enum {
    CLOSURE_FORMAT = 1,
    CLOSURE_HEAD_ITEMS = 5,
    MAX_BCS_DEPTH = 500,
};

/* Whether values at this depth can be copied whole, with no part too deep. */
static bool is_copied(const mv_type *type, unsigned depth, unsigned max_depth) {
    return type->is_verbatim && depth + type->value_depth - 1 <= max_depth;
}

/* Most scalars are a word or an address, and those need no call. */
static void copy_bytes(void *to, const void *from, size_t size) {
    if (size == sizeof(uint64_t))
        memcpy(to, from, sizeof(uint64_t));
    else if (size == MG_ADDRESS_SIZE)
        memcpy(to, from, MG_ADDRESS_SIZE);
    else if (size == 1)
        memcpy(to, from, 1);
    else
        memcpy(to, from, size);
}

/* --- Writing --- */

typedef struct writer {
    mv_vm *vm;
    buffer *out;
    mv_signer_form signers;
    unsigned max_depth;
    bool legacy_layouts;
} writer;

static bool write_parts(const writer *how, const mv_type *type, const void *value, unsigned depth);

static inline bool write_value(const writer *how, const mv_type *type, const void *value,
                               unsigned depth) {
    if (depth > how->max_depth)
        return false;
    if (type->kind != MV_BOOL && !is_copied(type, depth, how->max_depth))
        return write_parts(how, type, value, depth);
    uint8_t *room = buffer_extend(how->out, type->width);
    if (room)
        copy_bytes(room, value, type->width);
    return true;
}

static bool write_closure(const writer *how, const mv_closure *closure, unsigned depth) {
    const mv_function *function = closure->function;
    buffer *out = how->out;
    if (!function->is_persistent)
        return false;
    bcs_write_uleb(out, CLOSURE_HEAD_ITEMS + 2 * (uint64_t)__builtin_popcountll(closure->mask));
    bcs_write_uint(out, CLOSURE_FORMAT, 2);
    bcs_write_address(out, &function->binary->address);
    bcs_write_string(out, function->binary->name);
    bcs_write_string(out, function->info.name);
    bcs_write_uleb(out, function->type_argument_count);
    for (uint32_t i = 0; i < function->type_argument_count; i++) {
        mg_bytes tag = mv_type_tag(how->vm, function->type_arguments[i]);
        if (!tag_is_serializable(tag))
            return false;
        buffer_add(out, tag.data, tag.size);
    }
    bcs_write_u64(out, closure->mask);
    const mg_bytes *stored = closure->layouts;
    FOR_EACH_CAPTURE(at, closure) {
        size_t start = out->size;
        if (stored) {
            buffer_add(out, stored->data, stored->size);
            stored++;
        } else {
            mv_write_layout(how->vm, out, at.type);
        }
        if (how->legacy_layouts && !out->failed)
            mv_layout_to_legacy(out->data + start, out->size - start);
        if (!write_value(how, at.type, closure->captured + at.offset, depth + 1))
            return false;
    }
    return true;
}

static bool write_signer(const writer *how, const mv_signer *signer) {
    if (how->signers == MV_SIGNER_TAGGED)
        bcs_write_uleb(how->out, signer->is_permissioned);
    else if (signer->is_permissioned)
        return false;
    bcs_write_address(how->out, &signer->address);
    if (signer->is_permissioned)
        bcs_write_address(how->out, &signer->permissions);
    return true;
}

static bool write_vector(const writer *how, const mv_type *element, const mv_vector *vector,
                         unsigned depth) {
    bcs_write_uleb(how->out, mv_length(vector));
    if (vector && (mv_is_scalar(element->kind) || is_copied(element, depth + 1, how->max_depth))) {
        buffer_add(how->out, vector->items, (size_t)vector->length * element->width);
        return true;
    }
    for (uint32_t i = 0; i < mv_length(vector); i++)
        if (!write_value(how, element, mv_item(element, vector, i), depth + 1))
            return false;
    return true;
}

static bool write_parts(const writer *how, const mv_type *type, const void *value, unsigned depth) {
    if (mv_is_reference(type->kind))
        return false;
    if (type->kind == MV_SIGNER)
        return write_signer(how, value);
    if (type->kind == MV_VECTOR)
        return write_vector(how, type->element, *(mv_vector *const *)value, depth);
    if (type->kind == MV_FUNCTION)
        return write_closure(how, *(mv_closure *const *)value, depth);
    if (type->is_enum)
        bcs_write_uleb(how->out, *(const uint64_t *)value);
    const mv_record *fields = mv_variant_of(type, value);
    for (uint32_t i = 0; i < fields->count; i++)
        if (!write_value(how, fields->members[i].type, mv_member_at(fields, value, i), depth + 1))
            return false;
    return true;
}

static bool serialize(mv_vm *vm, const mv_type *type, const void *value, mv_signer_form signers,
                      bool legacy_layouts, mg_bytes *bytes) {
    unsigned max_depth = vm->config.limits_serialized_depth ? MV_MAX_VALUE_DEPTH : MAX_BCS_DEPTH;
    buffer *out = &vm->scratch;
    buffer_clear(out);
    bool written =
        write_value(&(writer){vm, out, signers, max_depth, legacy_layouts}, type, value, 1);
    if (out->failed)
        mv_out_of_memory(vm);
    *bytes = buffer_bytes(out);
    return written;
}

bool mv_serialize(mv_vm *vm, const mv_type *type, const void *value, mv_signer_form signers,
                  mg_bytes *bytes) {
    return serialize(vm, type, value, signers, false, bytes);
}

bool mv_serialize_legacy(mv_vm *vm, const mv_type *type, const void *value, mg_bytes *bytes) {
    return serialize(vm, type, value, MV_SIGNER_TAGGED, true, bytes);
}

/* --- Reading --- */

typedef struct reader {
    mv_vm *vm;
    bcs_reader *in;
    mv_signer_form signers;
} reader;

static void read_parts(const reader *how, const mv_type *type, void *value, unsigned depth);

static inline void read_value(const reader *how, const mv_type *type, void *value, unsigned depth) {
    bcs_reader *in = how->in;
    if (is_copied(type, depth, MAX_BCS_DEPTH) && type->width <= bcs_left(in)) {
        copy_bytes(value, in->input.data + in->offset, type->width);
        in->offset += type->width;
    } else {
        read_parts(how, type, value, depth);
    }
}

static const char *read_name(const reader *how) {
    mg_bytes name = tag_read_identifier(how->in);
    char *text = mv_stage_memory(how->vm, name.size + 1);
    return name.size ? memcpy(text, name.data, name.size) : text;
}

typedef struct lookup {
    const reader *how;
    mv_function *function;
} lookup;

static void look_up_function(mv_vm *vm, void *user) {
    lookup *found = user;
    bcs_reader *in = found->how->in;
    mg_address address = bcs_read_address(in);
    const char *module = read_name(found->how);
    const char *name = read_name(found->how);
    size_t count = bcs_read_count(in);
    const mv_type **arguments = mv_stage_memory(vm, count * sizeof(mv_type *));
    for (size_t i = 0; i < count; i++) {
        bcs_reader tag = bcs_open(tag_read(in, TAG_MAX_NESTING));
        if (in->problem)
            return;
        arguments[i] = mv_type_from_tag(vm, &tag, false);
    }
    if (!in->problem)
        found->function =
            mv_function_named(vm, mv_binary_named(vm, &address, module), name, arguments, count);
}

static bool can_capture(const mv_function *function, uint64_t mask) {
    if (function->parameters.count < 64 && mask >> function->parameters.count)
        return false;
    for (mv_captures at = mv_first_capture(function, mask); at.type; mv_next_capture(&at))
        if (mv_is_reference(at.type->kind))
            return false;
    return true;
}

/* The chain finds the function only when the closure is called. We need its types now, so we read
 * its module free of charge, and the call pays. */
static mv_closure *read_closure(const reader *how, const mv_type *type, unsigned depth) {
    mv_vm *vm = how->vm;
    bcs_reader *in = how->in;
    size_t items = bcs_read_count(in);
    if (bcs_read_uint(in, 2) != CLOSURE_FORMAT)
        bcs_fail(in, "a closure has an unknown format");
    lookup found = {how, NULL};
    (void)mv_attempt(vm, look_up_function, &found);
    uint64_t mask = bcs_read_u64(in);
    size_t count = (size_t)__builtin_popcountll(mask);
    if (!found.function || items != CLOSURE_HEAD_ITEMS + 2 * count ||
        !can_capture(found.function, mask) ||
        mv_closure_type(vm, found.function, mask, type->function_abilities) != type) {
        bcs_fail(in, "a closure does not name a function of its type");
        return NULL;
    }
    mv_closure *closure = mv_allocate_closure(vm, found.function, mask);
    memset(closure->captured, 0, closure->size);
    mg_bytes *layout = mv_stage_memory(vm, count * sizeof *layout);
    closure->layouts = layout;
    FOR_EACH_CAPTURE(at, closure) {
        *layout++ = mv_read_layout(vm, in, at.type);
        read_value(how, at.type, closure->captured + at.offset, depth + 1);
    }
    return closure;
}

static void read_in_place(bcs_reader *in, const mv_type *type, void *values, size_t count) {
    mg_bytes raw = bcs_read_raw(in, count * type->width);
    for (size_t i = 0; type->kind == MV_BOOL && i < raw.size; i++)
        if (raw.data[i] > 1)
            bcs_fail(in, "a boolean is neither 0 nor 1");
    copy_bytes(values, raw.data, raw.size);
}

static void read_vector(const reader *how, const mv_type *element, mv_vector **vector,
                        unsigned depth) {
    bcs_reader *in = how->in;
    size_t count = bcs_read_count(in);
    bool is_whole = count * element->width <= bcs_left(in);
    if (!mv_is_scalar(element->kind) &&
        !(is_whole && is_copied(element, depth + 1, MAX_BCS_DEPTH))) {
        for (size_t i = 0; i < count && !in->problem; i++)
            read_value(how, element, mv_extend(how->vm, element, vector, 1), depth + 1);
    } else if (!is_whole) {
        bcs_fail(in, "the data is cut short");
    } else if (count > 0) {
        read_in_place(in, element, mv_lengthen(how->vm, element->width, vector, count), count);
    }
}

static void read_signer(const reader *how, mv_signer *signer) {
    if (how->signers == MV_SIGNER_BARE)
        bcs_fail(how->in, "a signer cannot be read from bytes");
    signer->is_permissioned = bcs_read_uleb(how->in, 1);
    signer->address = bcs_read_address(how->in);
    if (signer->is_permissioned)
        signer->permissions = bcs_read_address(how->in);
}

static void read_parts(const reader *how, const mv_type *type, void *value, unsigned depth) {
    if (depth > MAX_BCS_DEPTH)
        bcs_fail(how->in, "a value is nested too deeply");
    if (mv_is_reference(type->kind))
        bcs_fail(how->in, "a reference cannot be read from bytes");
    if (how->in->problem)
        return;
    if (mv_is_scalar(type->kind)) {
        read_in_place(how->in, type, value, 1);
    } else if (type->kind == MV_SIGNER) {
        read_signer(how, value);
    } else if (type->kind == MV_VECTOR) {
        read_vector(how, type->element, value, depth);
    } else if (type->kind == MV_FUNCTION) {
        *(mv_closure **)value = read_closure(how, type, depth);
    } else {
        mv_check_value_size(how->vm, type);
        if (type->is_enum)
            *(uint64_t *)value = bcs_read_uleb(how->in, type->variant_count - 1);
        const mv_record *fields = mv_variant_of(type, value);
        for (uint32_t i = 0; i < fields->count; i++)
            read_value(how, fields->members[i].type, mv_member_at(fields, value, i), depth + 1);
    }
}

void mv_deserialize_next(mv_vm *vm, const mv_type *type, bcs_reader *in, mv_signer_form signers,
                         void *value) {
    read_value(&(reader){vm, in, signers}, mv_lay_out(vm, type), value, 1);
}

bool mv_deserialize(mv_vm *vm, const mv_type *type, mg_bytes bytes, mv_signer_form signers,
                    void *value) {
    bcs_reader in = bcs_open(bytes);
    mv_deserialize_next(vm, type, &in, signers, value);
    return bcs_finish(&in, NULL);
}
