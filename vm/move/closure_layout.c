#include "vm/move/closure_layout.h"

#include "vm/move/tag.h"
#include "vm/move/value.h"

/* The scalars have the codes of their type tags, but the signed integers come one later. */
enum {
    LAYOUT_DELAYED = 11, /* is never stored */
    LAYOUT_FUNCTION = 12,
    LAYOUT_LAST = TAG_I256 + 1,
    LAYOUT_OF_STRUCT = 0,
    LAYOUT_OF_ENUM = 1,
    MAX_LAYOUT_DEPTH = 500,
};

typedef struct layout_codes {
    uint8_t vector;
    uint8_t structure;
    uint8_t signer;
} layout_codes;

static const layout_codes CHAIN = {.vector = 5, .structure = 6, .signer = 7};
static const layout_codes LEGACY = {.vector = 6, .structure = 7, .signer = 5};

static uint8_t code_of(mv_vm *vm, const layout_codes *codes, const mv_type *type) {
    switch (type->kind) {
    case MV_VECTOR:
        return codes->vector;
    case MV_STRUCT:
        return codes->structure;
    case MV_SIGNER:
        return codes->signer;
    case MV_FUNCTION:
        return LAYOUT_FUNCTION;
    default:
        return mv_type_tag(vm, type).data[0] + mv_is_signed(type->kind);
    }
}

void mv_write_layout(mv_vm *vm, buffer *out, const mv_type *type) {
    buffer_byte(out, code_of(vm, &CHAIN, type));
    if (type->kind == MV_VECTOR)
        mv_write_layout(vm, out, type->element);
    if (type->kind != MV_STRUCT)
        return;
    buffer_byte(out, type->is_enum ? LAYOUT_OF_ENUM : LAYOUT_OF_STRUCT);
    if (type->is_enum)
        bcs_write_uleb(out, type->variant_count);
    for (uint32_t v = 0; v < type->variant_count; v++) {
        bcs_write_uleb(out, type->variants[v].count);
        for (uint32_t i = 0; i < type->variants[v].count; i++)
            mv_write_layout(vm, out, type->variants[v].members[i].type);
    }
}

/* A pass over a layout in the codes `from`. If `rewritten` is set, it is a copy of the input, and
 * receives the codes `to`. */
typedef struct layout_pass {
    bcs_reader *in;
    const layout_codes *from;
    const layout_codes *to;
    uint8_t *rewritten;
} layout_pass;

static void pass_over(const layout_pass *pass, unsigned depth) {
    bcs_reader *in = pass->in;
    const layout_codes *from = pass->from;
    uint8_t code = bcs_read_u8(in);
    if (depth > MAX_LAYOUT_DEPTH || code > LAYOUT_LAST || code == LAYOUT_DELAYED)
        bcs_fail(in, "a closure's layout is damaged");
    if (in->problem)
        return;
    if (pass->rewritten)
        pass->rewritten[in->offset - 1] = code == from->vector      ? pass->to->vector
                                          : code == from->structure ? pass->to->structure
                                          : code == from->signer    ? pass->to->signer
                                                                    : code;
    if (code == from->vector)
        pass_over(pass, depth + 1);
    if (code != from->structure)
        return;
    size_t variants = bcs_read_uleb(in, LAYOUT_OF_ENUM) ? bcs_read_count(in) : 1;
    for (; variants > 0 && !in->problem; variants--)
        for (size_t fields = bcs_read_count(in); fields > 0 && !in->problem; fields--)
            pass_over(pass, depth + 1);
}

static void recode(uint8_t *layout, size_t size, const layout_codes *from, const layout_codes *to) {
    bcs_reader in = bcs_open((mg_bytes){layout, size});
    pass_over(&(layout_pass){&in, from, to, layout}, 0);
}

mg_bytes mv_read_layout(mv_vm *vm, bcs_reader *in, const mv_type *type) {
    size_t start = in->offset;
    bool is_legacy = bcs_left(in) > 0 && in->input.data[start] != code_of(vm, &CHAIN, type) &&
                     in->input.data[start] == code_of(vm, &LEGACY, type);
    pass_over(&(layout_pass){.in = in, .from = is_legacy ? &LEGACY : &CHAIN}, 0);
    size_t size = in->offset - start;
    uint8_t *layout = memcpy(mv_stage_memory(vm, size), in->input.data + start, size);
    if (is_legacy)
        recode(layout, size, &LEGACY, &CHAIN);
    return (mg_bytes){layout, size};
}

void mv_layout_to_legacy(uint8_t *layout, size_t size) {
    recode(layout, size, &CHAIN, &LEGACY);
}
