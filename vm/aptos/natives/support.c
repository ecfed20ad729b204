#include "vm/aptos/natives/support.h"

#include "base/digest.h"
#include "vm/move/tag.h"

#include <stdlib.h>

void ap_refuse_native(const mv_call *call, const char *reason) {
    mv_refuse(call->vm, MG_ERROR_UNSUPPORTED, "movegas cannot run the native %s: %s",
              mv_function_info(call->vm, (mv_function *)call->function)->full_name, reason);
}

void ap_missing_native(mv_call *call) {
    mv_fail_with(call->vm, MG_STATUS_MISSING_DEPENDENCY, "the chain has no native %s",
                 mv_function_info(call->vm, (mv_function *)call->function)->full_name);
}

void ap_broken_invariant(const mv_call *call) {
    mv_fail(call->vm, MG_STATUS_UNKNOWN_INVARIANT_VIOLATION_ERROR);
}

ap_natives *ap_state(const mv_call *call) {
    ap_context *context = ap_context_of(call);
    if (!context->natives)
        context->natives = mv_allocated(call->vm, calloc(1, sizeof(ap_natives)));
    return context->natives;
}

void ap_natives_finish(ap_context *context) {
    if (!context->natives)
        return;
    ap_finish_tables(context);
    ap_finish_aggregators(context);
}

void ap_natives_release(ap_context *context) {
    ap_natives *state = context->natives;
    if (!state)
        return;
    ap_free_tables(state);
    ap_free_aggregators(state);
    free((void *)state->points.items);
    free((void *)state->elements.items);
    buffer_free(&state->text);
    arena_free(&state->pool);
    free(state);
    context->natives = NULL;
}

void *ap_keep(const mv_call *call, size_t size) {
    return mv_allocated(call->vm, arena_array(&ap_state(call)->pool, 1, size));
}

uint64_t ap_add_handle(const mv_call *call, ap_handles *handles, const void *item, size_t size) {
    if (!ARRAY_RESERVE(handles->items, handles->capacity, handles->count + 1))
        mv_out_of_memory(call->vm);
    handles->items[handles->count] = memcpy(ap_keep(call, size), item, size);
    return handles->count++;
}

void *ap_handle_item(const mv_call *call, const ap_handles *handles, uint64_t handle) {
    if (handle >= handles->count)
        ap_broken_invariant(call);
    return handles->items[handle];
}

buffer *ap_begin_text(const mv_call *call) {
    buffer *text = &ap_state(call)->text;
    buffer_clear(text);
    return text;
}

mg_bytes ap_end_text(const mv_call *call) {
    const buffer *text = &ap_state(call)->text;
    if (text->failed)
        mv_out_of_memory(call->vm);
    return text->size > 0 ? buffer_bytes(text) : text_bytes("");
}

void *ap_scratch(const mv_call *call, size_t size) {
    return mv_allocated(call->vm, buffer_extend(ap_begin_text(call), size + 1));
}

mg_address ap_numbered_address(const mv_call *call, uint32_t number) {
    uint32_t big_endian = __builtin_bswap32(number);
    const mg_bytes parts[] = {
        {ap_session_hash(ap_context_of(call)), DIGEST_SIZE},
        {(const uint8_t *)&big_endian, sizeof big_endian},
    };
    mg_address address;
    digest_sha3_256_parts(parts, COUNT_OF(parts), address.bytes);
    return address;
}

void ap_test_random(const mv_call *call, uint8_t *bytes, size_t size) {
    for (size_t done = 0; done < size; done += DIGEST_SIZE) {
        uint64_t count = ap_state(call)->test_random_count++;
        uint8_t block[DIGEST_SIZE];
        digest_sha3_256((mg_bytes){(const uint8_t *)&count, sizeof count}, block);
        memcpy(bytes + done, block, size - done < DIGEST_SIZE ? size - done : DIGEST_SIZE);
    }
}

void *ap_make_some(mv_vm *vm, const mv_type *option, void *value, const mv_type **content) {
    enum {
        SOME = 1
    };
    if (option->is_enum) {
        *(uint64_t *)value = SOME;
        *content = option->variants[SOME].members[0].type;
        return mv_member_at(&option->variants[SOME], value, 0);
    }
    *content = option->variants->members[0].type->element;
    return mv_extend(vm, *content, (mv_vector **)value, 1);
}

/* Whether the last word is "0x". No name starts with a digit, so an address's digits come next. */
static bool ends_with_hex_prefix(const uint8_t *text, size_t size) {
    return size >= 2 && memcmp(text + size - 2, "0x", 2) == 0 &&
           (size == 2 || strchr("<|(& ", text[size - 3]));
}

void ap_write_type_name(buffer *out, mg_bytes tag) {
    size_t start = out->size;
    tag_format(out, tag);
    if (out->failed)
        return;
    uint8_t *text = out->data;
    size_t kept = start;
    for (size_t at = start; at < out->size; at++) {
        bool is_leading_zero = ends_with_hex_prefix(text + start, kept - start) &&
                               text[at] == '0' && text[at + 1] != ':';
        if (!is_leading_zero)
            text[kept++] = text[at];
    }
    out->size = kept;
}

mv_cell *ap_touch_resource(mv_call *call, const mg_address *address, const mv_type *type,
                           bool *loaded, uint64_t *billed_size) {
    if (type->kind != MV_STRUCT)
        mv_fail(call->vm, MG_STATUS_INTERNAL_TYPE_ERROR);
    mv_stored stored = {0};
    *loaded = false;
    mv_cell *cell = mv_resource_cell(call->vm, address, type, loaded, &stored);
    *billed_size = stored.billed_size;
    if (*loaded)
        mv_report_load(call->vm, cell, stored.billed_size, 0);
    return cell;
}

void ap_charge_loaded_value(mv_call *call, const mv_cell *cell) {
    if (cell->exists)
        ap_charge(call, mv_deserialization_cost(call->vm, cell->type, cell->value));
}
