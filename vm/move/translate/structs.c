/* Structs, enums and global storage. */
#include "vm/move/call_tree.h"
#include "vm/move/translate/translator.h"

/* Under this depth, no way of counting a packed type's depth reaches the chain's limit. */
enum {
    SURELY_SHALLOW = MV_MAX_VALUE_DEPTH / 2
};

/* The struct that the instruction names. */
typedef struct named_struct {
    mv_target target;
    const mv_type *type;
    const mv_record *variant;
    bool is_generic;
} named_struct;

static named_struct find_struct(translator *t) {
    size_t count;
    const mv_type *const *arguments = tr_signature(t, &count);
    named_struct found = {.target = mv_target_of(t->module, t->instruction),
                          .is_generic = count > 0};
    found.type =
        mv_struct_of_handle(t->vm, t->function->binary,
                            t->module->structs[found.target.index].handle, arguments, count);
    found.variant = &mv_lay_out(t->vm, found.type)->variants[found.target.variant];
    return found;
}

static void charge_struct_type(translator *t, const named_struct *named) {
    if (named->is_generic)
        tr_charge_type(t, mv_check_type_size(t->vm, named->type));
}

static void charge_field_types(translator *t, const named_struct *named) {
    for (uint32_t i = 0; named->is_generic && i < named->variant->count; i++)
        mv_check_type_size(t->vm, named->variant->members[i].type);
    for (uint32_t i = 0; named->is_generic && i < named->variant->count; i++)
        tr_charge_type(t, named->variant->members[i].type);
}

static uint64_t size_of_fields(const translator *t, const mv_record *fields) {
    uint64_t size = 0;
    for (uint32_t i = 0; i < fields->count; i++)
        size = gas_add(size, t->prices->size[fields->members[i].type->kind]);
    return size;
}

/* A field that several variants share may lie at another offset in each. */
static const uint32_t *offsets_by_variant(translator *t, const named_struct *named) {
    uint32_t *offsets = mv_code_memory(t->vm, named->type->variant_count, sizeof *offsets);
    for (uint32_t i = 0; i < named->target.variant_count; i++) {
        uint8_t variant = named->target.variants[i];
        offsets[variant] = named->type->variants[variant].members[named->target.field].offset;
    }
    return offsets;
}

void tr_borrow_field(translator *t, mv_kind kind) {
    named_struct named = find_struct(t);
    const mv_member *field = &named.variant->members[named.target.field];
    if (named.is_generic) {
        mv_check_type_size(t->vm, named.type);
        mv_check_type_size(t->vm, field->type);
        tr_charge_type(t, named.type);
        tr_charge_type(t, field->type);
    }
    tr_charge(t, 0);
    const mv_type *result = tr_reference(t, kind, field->type);
    if (!named.type->is_enum) {
        tr_top(t)->type = tr_checked(t, result);
        tr_top(t)->k += field->offset;
        return;
    }
    operand reference = tr_pop(t);
    tr_produce(t, result,
               (mv_op){.code = OP_BORROW_VARIANT,
                       .b = reference.at,
                       .c = (uint32_t)reference.k,
                       .data = offsets_by_variant(t, &named)});
    tr_checked(t, result);
}

typedef struct foreign_search {
    const mv_binary *own;
    bool found;
} foreign_search;

static void note_foreign(void *user, mv_binary *binary) {
    foreign_search *search = user;
    search->found |= binary != search->own;
}

void tr_check_packed_type(translator *t, const mv_type *type) {
    const mv_config *config = &t->vm->config;
    if (!config->pack_checks_depth)
        return;
    foreign_search search = {t->function->binary, false};
    if (config->lazy_loading)
        mv_walk_packed_type(t->vm, type, note_foreign, &search);
    if (search.found)
        tr_emit_between_blocks(t, (mv_op){.code = OP_VISIT_TYPE, .type = type});
    if (type->value_depth > MV_MAX_VALUE_DEPTH)
        mv_fail(t->vm, MG_STATUS_VM_MAX_VALUE_DEPTH_REACHED);
    if (type->value_depth > SURELY_SHALLOW)
        mv_refuse(t->vm, MG_ERROR_UNSUPPORTED,
                  "packing a type that nests over %d deep, under the chain's old depth check",
                  SURELY_SHALLOW);
}

void tr_pack(translator *t) {
    named_struct named = find_struct(t);
    const mv_record *fields = named.variant;
    if (named.is_generic && !named.type->is_enum && mv_has_call_tree(t->vm)) {
        tr_emit_between_blocks(t, (mv_op){.code = OP_PACK_TYPES, .type = named.type});
    } else {
        charge_field_types(t, &named);
        charge_struct_type(t, &named);
    }
    tr_check_packed_type(t, named.type);
    tr_use(t, size_of_fields(t, fields));
    tr_charge(t, fields->count);
    if (!named.type->is_enum) {
        tr_gather(t, fields->count);
        tr_push(t, named.type);
        return;
    }
    for (uint32_t i = 0; i < fields->count; i++) { /* last first, to make room for the number */
        operand field = tr_pop(t);
        tr_place(t, &field, field.home + WORD_BYTES);
    }
    uint32_t home = tr_push(t, named.type)->home;
    tr_emit(t, (mv_op){.code = OP_SET, .a = home, .k = named.target.variant});
}

void tr_unpack(translator *t) {
    named_struct named = find_struct(t);
    const mv_record *fields = named.variant;
    bool is_enum = named.type->is_enum;
    charge_field_types(t, &named);
    charge_struct_type(t, &named);
    operand whole = tr_pop(t);
    if (is_enum) { /* the chain charges for the variant that it finds, and then fails */
        tr_emit(t, (mv_op){.code = OP_CHECK_VARIANT,
                           .b = whole.at,
                           .c = named.target.variant,
                           .type = named.type,
                           .opcode = t->instruction->opcode});
        tr_release(t, t->prices->size[MV_U16]); /* to the chain, the number is one more field */
    }
    tr_release(t, size_of_fields(t, fields));
    tr_charge(t, fields->count + is_enum);
    for (uint32_t i = 0; i < fields->count; i++) {
        operand *field = tr_push(t, fields->members[i].type);
        field->at = whole.at + fields->members[i].offset;
        field->local = whole.local;
        if (whole.local == NO_LOCAL) {
            tr_place(t, field, field->home);
            field->at = field->home;
        }
    }
}

void tr_test_variant(translator *t) {
    named_struct named = find_struct(t);
    charge_struct_type(t, &named);
    tr_charge(t, 0);
    tr_load(t, tr_pop(t), mv_primitive(t->vm, MV_U64));
    tr_top_equals(t, named.target.variant);
}

void tr_global(translator *t, mv_op_code code) {
    named_struct named = find_struct(t);
    unsigned opcode = t->instruction->opcode;
    charge_struct_type(t, &named);
    mv_op op = {.code = code, .type = named.type, .opcode = opcode};
    if (code == OP_MOVE_TO) {
        op.a = tr_gather(t, 2);
    } else {
        operand address = tr_pop(t);
        op.a = address.home;
        op.b = tr_read(t, &address);
    }
    tr_emit_between_blocks(t, op);
    mv_kind kind = opcode == MG_OP_MUT_BORROW_GLOBAL || opcode == MG_OP_MUT_BORROW_GLOBAL_GENERIC
                       ? MV_MUT_REFERENCE
                       : MV_REFERENCE;
    if (code == OP_EXISTS)
        tr_push(t, mv_primitive(t->vm, MV_BOOL));
    else if (code == OP_MOVE_FROM)
        tr_push(t, named.type);
    else if (code == OP_BORROW_GLOBAL)
        tr_push(t, tr_checked(t, tr_reference(t, kind, named.type)))->producer = t->op_count;
}
