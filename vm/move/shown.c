#include "vm/move/shown.h"

#include "vm/move/liveness.h"
#include "vm/move/notation.h"
#include "vm/move/observe.h"

#include <movegas/values.h>

typedef struct mv_stopped_local {
    mg_value_state state;
    char text[MG_VALUE_TEXT_SIZE];
} mv_stopped_local;

void mv_notify_call(mv_vm *vm, mv_path *path, const uint8_t *values) {
    mv_report_open_block(vm);
    path->arguments = values;
    MV_NOTIFY(vm, call, &path->shown);
    path->arguments = NULL;
}

void mv_notify_return(mv_vm *vm, mv_path *path, const uint8_t *values) {
    mv_report_open_block(vm);
    path->results = values;
    MV_NOTIFY(vm, ret, &path->shown);
    path->results = NULL;
}

static void show_member(const mv_member *member, const uint8_t *values,
                        char text[MG_VALUE_TEXT_SIZE]) {
    buffer out = {0};
    mv_show_value(&out, MG_VALUE_TEXT_SIZE, member->type, values + member->offset);
    mv_cut_text(&out, text, MG_VALUE_TEXT_SIZE);
    buffer_free(&out);
}

/* A move leaves a local's bytes where they are, but what they point to may be gone. A return frees
 * what the locals own, and may fail when it has freed some. */
static mg_value_state state_of(const mv_frame *frame, const mv_local_doubts *doubts, size_t local) {
    const mv_type *type = frame->code->locals.members[local].type;
    if (!doubts->is_reached || mv_has_local(doubts->unset, local))
        return MG_VALUE_UNSET;
    bool points = type->owns_memory || mv_is_reference(type->kind);
    bool is_returning = frame->code->opcodes[frame->op->offset] == MG_OP_RET;
    return points && (is_returning || mv_has_local(doubts->empty, local)) ? MG_VALUE_MOVED
                                                                          : MG_VALUE_HELD;
}

static void keep_locals(mv_vm *vm, const mv_frame *frame, const mv_local_doubts *doubts) {
    const mv_record *locals = &frame->code->locals;
    mv_stopped_local *kept = arena_new(&vm->run, mv_stopped_local, locals->count);
    for (size_t i = 0; kept && i < locals->count; i++) {
        kept[i].state = state_of(frame, doubts, i);
        if (kept[i].state == MG_VALUE_HELD)
            show_member(&locals->members[i], frame->base, kept[i].text);
    }
    frame->path->stopped = kept;
}

void mv_keep_stopped_frames(mv_vm *vm) {
    if (!vm->frame || vm->failure.kind == MV_REFUSED)
        return;
    arena pool = {0};
    const mv_frame *frame = vm->frame;
    for (int left = MG_STOPPED_FRAMES; left > 0 && frame > vm->frames; left--, frame--) {
        const mv_local_doubts *doubts = mv_find_local_doubts(frame->code->function, &pool);
        if (doubts && frame->path)
            keep_locals(vm, frame, &doubts[frame->op->offset]);
        arena_reset(&pool);
    }
    arena_free(&pool);
}

size_t mg_path_value_count(const mg_path *path, mg_value_list list) {
    const mv_path *whole = (const mv_path *)path;
    const mv_function *function = (const mv_function *)path->function;
    switch (list) {
    case MG_VALUES_ARGUMENTS:
        return whole->arguments ? function->parameters.count : 0;
    case MG_VALUES_RESULTS:
        return whole->results ? function->results.count : 0;
    case MG_VALUES_LOCALS:
        return whole->stopped ? function->local_count : 0;
    default:
        return 0;
    }
}

mg_value_state mg_path_value(const mg_path *path, mg_value_list list, size_t index,
                             char text[MG_VALUE_TEXT_SIZE]) {
    const mv_path *whole = (const mv_path *)path;
    const mv_function *function = (const mv_function *)path->function;
    text[0] = '\0';
    if (index >= mg_path_value_count(path, list))
        return MG_VALUE_UNSET;
    if (list == MG_VALUES_LOCALS) {
        memcpy(text, whole->stopped[index].text, MG_VALUE_TEXT_SIZE);
        return whole->stopped[index].state;
    }
    if (list == MG_VALUES_ARGUMENTS)
        show_member(&function->parameters.members[index], whole->arguments, text);
    else
        show_member(&function->results.members[index], whole->results, text);
    return MG_VALUE_HELD;
}
