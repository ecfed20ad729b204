/* The bytecode of a log's functions, for the answers that read it. */
#include "profiler/query/query_state.h"

const mg_bytecode *code_of(mg_query *query, const mg_log_function *function) {
    mg_bytecode **code = &query->modules[function->module];
    if (!*code && !query->is_unreadable[function->module]) {
        mg_error cause;
        *code = module_open(&query->log->modules[function->module], &cause);
        query->is_unreadable[function->module] = !*code;
        query->code_failed |= !*code && cause.code == MG_ERROR_MEMORY;
    }
    const mg_bytecode_function *found =
        *code ? mg_bytecode_function_at(*code, function->definition) : NULL;
    return found && found->instruction_count == function->instruction_count ? *code : NULL;
}

static const char *keep_after(mg_query *query, char *text, const mg_error *cause, char mark) {
    const char *start = text ? strchr(text, mark) : NULL;
    const char *kept = start ? arena_string(&query->pool, start + 1) : "";
    query->code_failed |= !kept || (!text && cause->code == MG_ERROR_MEMORY);
    mg_free(text);
    return kept ? kept : "";
}

const char *operand_text(mg_query *query, const mg_log_function *function, uint32_t offset) {
    const mg_bytecode *code = code_of(query, function);
    if (!code)
        return "";
    mg_error cause;
    char *text = mg_bytecode_instruction_text(code, function->definition, offset, &cause);
    return keep_after(query, text, &cause, ' ');
}

const char *signature_text(mg_query *query, const mg_log_function *function) {
    const mg_bytecode *code = code_of(query, function);
    if (!code)
        return "";
    mg_error cause;
    char *text = mg_bytecode_function_text(code, function->definition, &cause);
    return keep_after(query, text, &cause, '(');
}

bool is_field_borrow(uint8_t opcode) {
    mg_operand operand = mg_opcode_describe(opcode)->operand;
    return operand == MG_OPERAND_FIELD || operand == MG_OPERAND_FIELD_INSTANCE ||
           operand == MG_OPERAND_VARIANT_FIELD || operand == MG_OPERAND_VARIANT_FIELD_INSTANCE;
}

bool is_element_borrow(uint8_t opcode) {
    return opcode == MG_OP_VEC_IMM_BORROW || opcode == MG_OP_VEC_MUT_BORROW;
}
