#include "profiler/query/usage.h"

#include "base/number.h"

/* The first byte of a key in the query's `touches`, whose items are counts. */
enum {
    TOUCH_STRUCT = 's',   /* some field of the struct was borrowed */
    TOUCH_UNPACKED = 'u', /* the struct was taken apart */
    TOUCH_FIELD = 'f',
    TOUCH_COPIED = 'c',   /* the field was copied whole */
    TOUCH_ELEMENTS = 'e', /* how often an element of the type was read or taken */
};

static mg_bytes without_arguments(const char *type) {
    return (mg_bytes){(const uint8_t *)type, strcspn(type, "<")};
}

static buffer *start_key(mg_query *query, char kind) {
    buffer *key = &query->touches.keys.key;
    buffer_clear(key);
    buffer_byte(key, (uint8_t)kind);
    return key;
}

/* --- Reading the code that ran --- */

static bool count_touch(mg_query *query, uint64_t count) {
    bool is_new;
    uint64_t *sum = keyed_item(&query->touches, sizeof *sum, &is_new);
    if (sum)
        *sum += count;
    return sum != NULL;
}

/* `operand` is "Struct<T0>.field". Only a struct's own module can name its fields. */
static bool touch_struct(mg_query *query, char kind, const char *module, const char *operand) {
    buffer *key = start_key(query, kind);
    buffer_format(key, "%s::", module);
    buffer_add(key, operand, strcspn(operand, "<."));
    const char *field = strrchr(operand, '.');
    if (field && (kind == TOUCH_FIELD || kind == TOUCH_COPIED))
        buffer_text(key, field);
    return count_touch(query, 1);
}

/* The type argument with this index in "<A, B<C, D>>". */
static mg_bytes type_argument(const char *arguments, size_t index) {
    const char *start = arguments + (arguments[0] != '\0');
    size_t depth = 0;
    for (const char *at = start; *at; at++) {
        if (depth == 0 && (*at == ',' || *at == '>')) {
            if (index-- == 0)
                return (mg_bytes){(const uint8_t *)start, (size_t)(at - start)};
            start = at + 1 + (at[1] == ' ');
        } else {
            depth += (size_t)(*at == '<') - (size_t)(*at == '>');
        }
    }
    return text_bytes("");
}

/* `operand` is "<Element<T0>>", and the path's type arguments take the parameters' places. */
static bool touch_elements(mg_query *query, const mg_log_path *path, const char *operand,
                           uint64_t count) {
    buffer *key = start_key(query, TOUCH_ELEMENTS);
    const char *end = strrchr(operand, '>');
    for (const char *at = operand + 1; end && at < end;) {
        size_t digits = *at == 'T' && strchr("< ", at[-1]) ? strspn(at + 1, "0123456789") : 0;
        mg_bytes part = digits ? type_argument(path->type_arguments, strtoul(at + 1, NULL, 10))
                               : (mg_bytes){(const uint8_t *)at, 1};
        buffer_add(key, part.data, part.size);
        at += 1 + digits;
    }
    return count_touch(query, count);
}

static bool is_unpack(uint8_t opcode) {
    return opcode == MG_OP_UNPACK || opcode == MG_OP_UNPACK_GENERIC ||
           opcode == MG_OP_UNPACK_VARIANT || opcode == MG_OP_UNPACK_VARIANT_GENERIC;
}

static bool note_instruction(mg_query *query, uint32_t path, const mg_log_instruction *step) {
    uint8_t opcode = step->opcode;
    bool takes_element = is_element_borrow(opcode) || opcode == MG_OP_VEC_POP_BACK;
    bool is_on_vector = takes_element || opcode == MG_OP_VEC_LEN || opcode == MG_OP_VEC_PUSH_BACK;
    if (!step->count || !(is_on_vector || is_field_borrow(opcode) || is_unpack(opcode)))
        return true;
    const mg_log_function *function = function_of(query->log, path);
    const char *operand = operand_text(query, function, step->offset);
    const char *module = query->log->modules[function->module].name;
    if (!operand[0])
        return true;
    if (is_on_vector)
        return touch_elements(query, &query->log->paths[path], operand,
                              takes_element ? step->count : 0);
    if (is_unpack(opcode))
        return touch_struct(query, TOUCH_UNPACKED, module, operand);
    bool is_copied = mg_bytecode_opcode(code_of(query, function), function->definition,
                                        step->offset + 1U) == MG_OP_READ_REF;
    return touch_struct(query, TOUCH_STRUCT, module, operand) &&
           touch_struct(query, TOUCH_FIELD, module, operand) &&
           (!is_copied || touch_struct(query, TOUCH_COPIED, module, operand));
}

static bool read_code(mg_query *query) {
    const mg_gaslog *log = query->log;
    bool ok = true;
    for (uint32_t i = 0; !query->has_touches && i < log->path_count; i++)
        for (size_t j = 0; ok && j < log->paths[i].instruction_count; j++)
            ok = note_instruction(query, i, &log->paths[i].instructions[j]);
    query->has_touches = true;
    query->code_failed |= !ok;
    return !query->code_failed;
}

/* --- Judging fields --- */

/* NULL if there was no such touch. `field` may be NULL. */
static const uint64_t *find_touch(mg_query *query, char kind, mg_bytes type, const char *field) {
    buffer *key = start_key(query, kind);
    buffer_add(key, type.data, type.size);
    if (field)
        buffer_format(key, ".%s", field);
    query->code_failed |= key->failed;
    uint32_t index = dictionary_find(&query->touches.keys, buffer_bytes(key));
    return index == MG_NONE ? NULL : (const uint64_t *)query->touches.items + index;
}

static bool is_taken_whole(mg_query *query, mg_bytes type) {
    return find_touch(query, TOUCH_UNPACKED, type, NULL) ||
           !find_touch(query, TOUCH_STRUCT, type, NULL);
}

/* Whether the load only asked if the resource exists. */
static bool is_probe(mg_query *query, const mg_log_charge *load) {
    if (load->site.path == MG_NONE || load->slot_kind == MG_SLOT_TABLE_ITEM)
        return false;
    const mg_log_function *function = function_of(query->log, load->site.path);
    const mg_bytecode *code = code_of(query, function);
    mg_opcode opcode =
        code ? mg_bytecode_opcode(code, function->definition, load->site.offset) : MG_OP_CREATE_TY;
    mg_bytes type = without_arguments(load->name);
    return (function->is_native || opcode == MG_OP_EXISTS || opcode == MG_OP_EXISTS_GENERIC) &&
           !find_touch(query, TOUCH_STRUCT, type, NULL) &&
           !find_touch(query, TOUCH_UNPACKED, type, NULL);
}

typedef struct field_use {
    uint64_t count; /* of its values */
    bool is_whole;
} field_use;

static uint64_t scaled(uint64_t amount, uint64_t part, uint64_t whole) {
    return whole ? (uint64_t)((uint128)amount * smaller(part, whole) / whole) : 0;
}

static field_use use_of(mg_query *query, const mg_log_charge *load, const log_field *fields,
                        const log_field *field, field_use outer) {
    const log_field *parent = &fields[field->parent];
    field_use use = {scaled(field->count, outer.count, parent->count), outer.is_whole};
    if (outer.is_whole || field->kind == LOG_FIELD_VARIANT)
        return use;
    if (field->kind == LOG_FIELD_ELEMENT) {
        const uint64_t *accesses = find_touch(query, TOUCH_ELEMENTS, text_bytes(field->type), NULL);
        return (field_use){accesses ? smaller(use.count, *accesses) : use.count, !accesses};
    }
    if (parent->kind == LOG_FIELD_VARIANT && parent->parent != MG_NONE)
        parent = &fields[parent->parent];
    mg_bytes type = without_arguments(parent->type[0] ? parent->type : load->name);
    if (is_taken_whole(query, type))
        return use;
    use.count = find_touch(query, TOUCH_FIELD, type, field->name) ? use.count : 0;
    use.is_whole = find_touch(query, TOUCH_COPIED, type, field->name) != NULL;
    return use;
}

bool find_used_bytes(mg_query *query, const mg_log_charge *load, uint64_t *used) {
    const log_detail *detail = detail_of(query->log, load);
    field_use *uses = calloc(detail->field_count + 1, sizeof *uses);
    bool ok = uses && read_code(query);
    for (size_t i = 0; ok && i < detail->field_count; i++) {
        const log_field *field = &detail->fields[i];
        if (field->parent != MG_NONE)
            uses[i] = use_of(query, load, detail->fields, field, uses[field->parent]);
        else if (field->kind == LOG_FIELD_VALUE && !is_probe(query, load))
            uses[i].count = field->count;
        used[i] = scaled(field->size, uses[i].count, field->count);
    }
    free(uses);
    return ok && !query->code_failed;
}
