/* Whether a new build of a module would misread what the old one stored. */
#include "vm/aptos/inspect/inspector.h"

/* Appends a variant as text that is the same in every module that has it. */
static void write_variant(buffer *out, const mv_module *module, const mv_variant *variant) {
    buffer_format(out, "%s{", variant->name ? variant->name : "");
    for (size_t i = 0; i < variant->field_count; i++) {
        buffer_format(out, "%s:", variant->fields[i].name);
        mv_write_token(out, module, &variant->fields[i].type);
        buffer_byte(out, ';');
    }
}

/* As in an upgrade, an enum may gain variants at its end. A struct that cannot be stored is free to
 * change. A lack of memory is noted in `names`. */
static void list_changed_structs(buffer *names, const mv_module *old, const mv_module *next) {
    for (size_t i = 0; i < old->struct_count; i++) {
        const mv_struct_def *was = &old->structs[i];
        uint16_t index = mv_find_struct(next, was->name);
        if (index == MV_NONE || !(old->struct_handles[was->handle].abilities & (MV_KEY | MV_STORE)))
            continue;
        const mv_struct_def *now = &next->structs[index];
        buffer before = {0};
        buffer after = {0};
        for (size_t v = 0; v < was->variant_count; v++) {
            write_variant(&before, old, &was->variants[v]);
            if (v < now->variant_count)
                write_variant(&after, next, &now->variants[v]);
        }
        if (!bytes_equal(buffer_bytes(&before), buffer_bytes(&after))) {
            buffer_text(names, names->size ? ", " : "the fields differ in ");
            mv_write_module_id(names, old->id);
            buffer_format(names, "::%s", was->name);
        }
        names->failed |= before.failed || after.failed;
        buffer_free(&before);
        buffer_free(&after);
    }
}

/* A module that the state lacks is new. One that cannot be read, as from a saved case that never
 * used it, has no part in the run. */
static bool compare_module(mg_inspector *inspector, mg_bytes bytecode, buffer *names,
                           mg_error *error) {
    mv_rejection rejection;
    mv_module *next = mv_read_module(bytecode, &rejection);
    if (!next)
        return mv_rejection_report(&rejection, error);
    mg_error fault;
    const ap_inspected_module *old =
        ap_inspect_module(inspector, next->id.address, text_bytes(next->id.name), &fault);
    if (old)
        list_changed_structs(names, old->module, next);
    mv_module_free(next);
    return old || fault.code == MG_ERROR_NOT_FOUND || error_copy(error, &fault);
}

bool mg_inspect_layout_change(mg_state *state, const mg_bytes *modules, size_t count, char **change,
                              mg_error *error) {
    mg_inspector *inspector = mg_inspector_open(state, error);
    buffer names = {0};
    bool ok = inspector != NULL;
    for (size_t i = 0; ok && i < count; i++)
        ok = compare_module(inspector, modules[i], &names, error);
    mg_inspector_close(inspector);
    buffer_string(&names);
    ok = ok && buffer_check(&names, error);
    if (!ok || names.size == 0)
        buffer_free(&names);
    *change = (char *)names.data;
    return ok;
}
