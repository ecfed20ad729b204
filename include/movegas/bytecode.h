/* Reading compiled Move: a module or a script, of bytecode version 5 to 10.
 *
 * An mg_bytecode never changes, so threads may share it. Strings and bytes that it hands out last
 * as long as it does, unless a declaration tells the caller to free them. Functions and constants
 * are numbered from 0 in the file's order, as source maps number them. */
#ifndef MOVEGAS_BYTECODE_H
#define MOVEGAS_BYTECODE_H

#include <movegas/opcodes.h>

typedef struct mg_bytecode mg_bytecode;

/* Decode a file, which they copy. They do not verify it. */
MG_API mg_bytecode *mg_bytecode_open_module(mg_bytes bytes, mg_error *error);
MG_API mg_bytecode *mg_bytecode_open_script(mg_bytes bytes, mg_error *error);
/* NULL is ignored. */
MG_API void mg_bytecode_close(mg_bytecode *code);

/* A script has the address 0x0, the name "script" and one function, "main". */
MG_API bool mg_bytecode_is_script(const mg_bytecode *code);
MG_API const mg_address *mg_bytecode_address(const mg_bytecode *code);
MG_API const char *mg_bytecode_name(const mg_bytecode *code);
MG_API uint32_t mg_bytecode_version(const mg_bytecode *code);

typedef enum mg_visibility {
    MG_VISIBILITY_PRIVATE,
    MG_VISIBILITY_FRIEND,
    MG_VISIBILITY_PUBLIC,
} mg_visibility;

typedef struct mg_bytecode_function {
    const char *name;
    mg_visibility visibility;
    bool is_entry;
    bool is_native;
    size_t type_parameter_count;
    size_t parameter_count;
    size_t result_count;
    size_t local_count; /* parameters included */
    size_t instruction_count;
} mg_bytecode_function;

MG_API size_t mg_bytecode_function_count(const mg_bytecode *code);
/* NULL past the last one. */
MG_API const mg_bytecode_function *mg_bytecode_function_at(const mg_bytecode *code, size_t index);
/* False if it defines no such function. */
MG_API bool mg_bytecode_find_function(const mg_bytecode *code, const char *name, size_t *index);

/* The opcode of an instruction, or MG_OP_CREATE_TY if there is no such instruction. */
MG_API mg_opcode mg_bytecode_opcode(const mg_bytecode *code, size_t function, size_t offset);
/* Where an instruction may jump to. False if it is not a jump. */
MG_API bool mg_bytecode_jump_target(const mg_bytecode *code, size_t function, size_t offset,
                                    size_t *target);

/* The next three give one line of text, which the caller frees with mg_free. */

/* "call_generic 0x1::coin::value<T0>". */
MG_API char *mg_bytecode_instruction_text(const mg_bytecode *code, size_t function, size_t offset,
                                          mg_error *error);
/* "public entry fun transfer<T0>(&signer, address, u64)". */
MG_API char *mg_bytecode_function_text(const mg_bytecode *code, size_t function, mg_error *error);
/* "vector<u8>". */
MG_API char *mg_bytecode_constant_type(const mg_bytecode *code, size_t index, mg_error *error);

MG_API size_t mg_bytecode_constant_count(const mg_bytecode *code);
/* In BCS. Empty past the last one. */
MG_API mg_bytes mg_bytecode_constant_value(const mg_bytecode *code, size_t index);

/* An entry of the metadata table, such as "aptos::metadata_v1". False past the last one. */
MG_API bool mg_bytecode_metadata_at(const mg_bytecode *code, size_t index, mg_bytes *key,
                                    mg_bytes *value);
/* A module that it uses. False past the last one. */
MG_API bool mg_bytecode_dependency_at(const mg_bytecode *code, size_t index, mg_address *address,
                                      const char **name);

/* Checks all that mainnet checks of one file on its own. The message of a refusal ends with the
 * chain's status in brackets, such as "(MOVELOC_UNAVAILABLE_ERROR)". */
MG_API bool mg_bytecode_verify(const mg_bytecode *code, mg_error *error);
/* Checks what `code` imports against `modules`, which must hold its direct dependencies. All of
 * them must have passed mg_bytecode_verify. */
MG_API bool mg_bytecode_verify_links(const mg_bytecode *code, const mg_bytecode *const *modules,
                                     size_t count, mg_error *error);

#endif
