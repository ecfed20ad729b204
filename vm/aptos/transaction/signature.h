/* The types that a module declares, as type tags with their type arguments put in. */
#ifndef MOVEGAS_VM_APTOS_TRANSACTION_SIGNATURE_H
#define MOVEGAS_VM_APTOS_TRANSACTION_SIGNATURE_H

#include "vm/aptos/transaction/transaction.h"
#include "vm/move/format/module.h"
#include "vm/move/tag.h"

/* Appends the tag of a token to an empty buffer. `arguments` holds the tags that stand for the type
 * parameters, one after another. */
bool ap_write_token_tag(buffer *out, const mv_module *module, const mv_token *token,
                        mg_bytes arguments, mg_error *error);

/* What a reference points to; any other token itself. */
static inline const mv_token *ap_referent(const mv_token *token) {
    return mv_is_reference(token->kind) ? token->arguments : token;
}

/* The struct or enum of that name, if it takes that many type arguments. */
const mv_struct_def *ap_find_definition(const mv_module *module, const tag_struct *type,
                                        mg_error *error);

/* The function or script that a transaction names. */
typedef struct ap_callee {
    const mv_module *module;
    size_t signer_count;
    const mv_token *parameters; /* those after the signers */
    size_t parameter_count;
    const mv_signature *results;
    bool is_entry;
    buffer type_arguments; /* as ap_write_token_tag takes them */
    mv_module *script;
} ap_callee;

/* Free the callee whether or not this fails. */
bool ap_find_callee(const mg_transaction *call, const ap_module_finder *modules, ap_callee *callee,
                    mg_error *error);
void ap_callee_free(ap_callee *callee);

/* Says that the module has no such function, and lists those for which `is_wanted` holds, under the
 * word `kind`. Returns false. */
bool ap_no_such_function(const mv_module *module, const char *name, const char *kind,
                         bool (*is_wanted)(const void *user, const mv_function_def *function),
                         const void *user, mg_error *error);

#endif
