/* A Move module or script, decoded from its file. A table never changes once it is read, so threads
 * may share it. Every index in a table is within the table that it names; all else is for the
 * verifier to check (vm/move/verify/verify.h). */
#ifndef MOVEGAS_VM_MOVE_FORMAT_MODULE_H
#define MOVEGAS_VM_MOVE_FORMAT_MODULE_H

#include "base/arena.h"
#include "base/buffer.h"

#include <movegas/opcodes.h>
#include <movegas/status.h>
#include <pthread.h>
#include <stdatomic.h>

enum {
    MV_OLDEST_VERSION = 5,
    MV_OLDEST_SCRIPT_VERSION = 2,
    MV_NEWEST_VERSION = 10,
    MV_MAX_FILE_SIZE = 1 << 20, /* the size of the largest transaction */
    MV_MAX_TABLE_ROWS = 65534,
    MV_MAX_TOKEN_DEPTH = 256,
    MV_MAX_LOCALS = 255, /* parameters included */
    MV_NONE = 0xFFFF,    /* in place of an index */
};

/* Why bytecode was refused. `status` is MG_STATUS_NONE if the cause is ours and not the bytecode's:
 * `error.code` is then MG_ERROR_MEMORY, MG_ERROR_LIMIT or MG_ERROR_UNSUPPORTED. The message does
 * not repeat the status. */
typedef struct mv_rejection {
    mg_status status;
    mg_error error;
} mv_rejection;

/* Each returns false. `failure` is never NULL, here or in any other function. */
#define mv_reject(failure, name, ...)                                                              \
    ((failure)->status = (name), error_set(&(failure)->error, MG_ERROR_FORMAT, __VA_ARGS__))
#define mv_give_up(failure, code, ...)                                                             \
    ((failure)->status = MG_STATUS_NONE, error_set(&(failure)->error, code, __VA_ARGS__))
#define mv_no_memory(failure) mv_give_up(failure, MG_ERROR_MEMORY, "out of memory")
/* Sets `error` to "MESSAGE (STATUS)" and returns false. */
bool mv_rejection_report(const mv_rejection *failure, mg_error *error);

/* ---- Types ---- */

typedef enum mv_kind {
    MV_BOOL,
    MV_U8,
    MV_U16,
    MV_U32,
    MV_U64,
    MV_U128,
    MV_U256,
    MV_I8,
    MV_I16,
    MV_I32,
    MV_I64,
    MV_I128,
    MV_I256,
    MV_ADDRESS,
    MV_SIGNER,
    MV_VECTOR,
    MV_STRUCT,
    MV_FUNCTION,
    MV_REFERENCE,
    MV_MUT_REFERENCE,
    MV_PARAMETER,
} mv_kind;

static inline bool mv_is_integer(mv_kind kind) {
    return kind >= MV_U8 && kind <= MV_I256;
}

static inline bool mv_is_signed(mv_kind kind) {
    return kind >= MV_I8 && kind <= MV_I256;
}

static inline bool mv_is_reference(mv_kind kind) {
    return kind == MV_REFERENCE || kind == MV_MUT_REFERENCE;
}

/* The bytes in an integer. */
static inline size_t mv_integer_size(mv_kind kind) {
    return (size_t)1 << (kind - (mv_is_signed(kind) ? MV_I8 : MV_U8));
}

/* "bool", "u8" ... "signer", "vector"; NULL for the kinds after it. */
const char *mv_kind_name(mv_kind kind);

typedef uint8_t mv_abilities;
enum {
    MV_COPY = 1,
    MV_DROP = 2,
    MV_STORE = 4,
    MV_KEY = 8,
    MV_ALL_ABILITIES = 15,
};

typedef struct mv_token {
    uint8_t kind;           /* an mv_kind */
    mv_abilities abilities; /* of a function type */
    /* Children: 1 for a vector or a reference, a struct's type arguments, a function's parameters.
     * A function's results follow its parameters in `arguments`. */
    uint8_t count;
    uint8_t result_count;
    uint16_t index;           /* a struct handle, or a type parameter's position */
    uint16_t parameter_bound; /* 1 + the highest type parameter within; 0 if it has none */
    const struct mv_token *arguments;
} mv_token;

static inline size_t mv_child_count(const mv_token *token) {
    return (size_t)token->count + token->result_count;
}

typedef struct mv_signature {
    const mv_token *tokens;
    uint16_t count;
    uint16_t parameter_bound; /* the highest of its tokens' */
    mg_bytes encoded;         /* as in the file; equal signatures have equal bytes */
} mv_signature;

/* ---- Handles: what a module names, in itself or in another ---- */

typedef struct mv_module_id {
    const mg_address *address;
    const char *name;
} mv_module_id;

bool mv_module_id_equal(mv_module_id a, mv_module_id b);

typedef struct mv_struct_handle {
    const char *name;
    uint16_t module;     /* in `module_handles` */
    uint16_t definition; /* in `structs`, or MV_NONE if this file does not define it */
    mv_abilities abilities;
    uint8_t type_parameter_count;
    const mv_abilities *constraints; /* one for each type parameter */
    const bool *is_phantom;          /* likewise */
} mv_struct_handle;

typedef struct mv_access_specifier {
    enum mv_access_kind {
        MV_ACCESS_READS = 1,
        MV_ACCESS_WRITES,
    } kind;
    bool negated;
    enum mv_access_resource {
        MV_RESOURCE_ANY = 1,
        MV_RESOURCE_AT_ADDRESS, /* `resource_index` is in `addresses` */
        MV_RESOURCE_IN_MODULE,  /* in `module_handles` */
        MV_RESOURCE_STRUCT,     /* in `struct_handles` */
        MV_RESOURCE_INSTANCE,   /* likewise, with `type_arguments` */
    } resource;
    enum mv_access_address {
        MV_ADDRESS_ANY = 1,
        MV_ADDRESS_LITERAL,   /* `address_index` is in `addresses` */
        MV_ADDRESS_PARAMETER, /* it is a parameter, passed through `address_function` */
    } address;
    uint16_t resource_index;
    uint16_t type_arguments; /* in `signatures` */
    uint16_t address_index;
    uint16_t address_function; /* in `function_instances`, or MV_NONE */
} mv_access_specifier;

enum {
    MV_ATTRIBUTE_PERSISTENT = 1 << 1,
    MV_ATTRIBUTE_MODULE_LOCK = 1 << 2,
    /* From version 10, on the functions that the compiler makes for a public struct. Those from
     * MV_ATTRIBUTES_WITH_OPERAND name a variant or a field in `attribute_operand`. */
    MV_ATTRIBUTE_PACK = 1 << 3,
    MV_ATTRIBUTE_PACK_VARIANT = 1 << 4,
    MV_ATTRIBUTE_UNPACK = 1 << 5,
    MV_ATTRIBUTE_UNPACK_VARIANT = 1 << 6,
    MV_ATTRIBUTE_TEST_VARIANT = 1 << 7,
    MV_ATTRIBUTE_BORROW_FIELD = 1 << 8,
    MV_ATTRIBUTE_BORROW_FIELD_MUT = 1 << 9,
    MV_ATTRIBUTES_WITH_OPERAND = MV_ATTRIBUTE_PACK_VARIANT | MV_ATTRIBUTE_UNPACK_VARIANT |
                                 MV_ATTRIBUTE_TEST_VARIANT | MV_ATTRIBUTE_BORROW_FIELD |
                                 MV_ATTRIBUTE_BORROW_FIELD_MUT,
};

typedef struct mv_function_handle {
    const char *name;
    uint16_t module;     /* in `module_handles`; MV_NONE for a script's own function */
    uint16_t definition; /* in `functions`, or MV_NONE if this file does not define it */
    uint16_t parameters; /* in `signatures` */
    uint16_t results;    /* in `signatures` */
    uint16_t attributes; /* MV_ATTRIBUTE_* */
    uint16_t attribute_operand;
    uint8_t type_parameter_count;
    uint8_t access_count;
    const mv_abilities *constraints;     /* one for each type parameter */
    const mv_access_specifier *accesses; /* NULL if it declares no list; a list may be empty */
} mv_function_handle;

typedef struct mv_field_handle {
    uint16_t owner; /* in `structs` */
    uint16_t field;
} mv_field_handle;

typedef struct mv_variant_handle {
    uint16_t owner; /* in `structs` */
    uint16_t variant;
} mv_variant_handle;

/* The field at one position in one or more variants. */
typedef struct mv_variant_field_handle {
    uint16_t owner; /* in `structs` */
    uint16_t field;
    uint16_t variant_count;
    const uint8_t *variants;
} mv_variant_field_handle;

/* A row of a plain table, with type arguments. */
typedef struct mv_instance {
    uint16_t target;
    uint16_t type_arguments; /* in `signatures` */
} mv_instance;

/* ---- Definitions ---- */

typedef struct mv_field {
    const char *name;
    mv_token type;
} mv_field;

typedef struct mv_variant {
    const char *name; /* NULL for the one variant of a struct */
    const mv_field *fields;
    uint16_t field_count;
} mv_variant;

typedef struct mv_struct_def {
    const char *name;
    uint16_t handle; /* in `struct_handles` */
    bool is_enum;
    bool is_native; /* it then has one variant with no fields */
    uint16_t variant_count;
    const mv_variant *variants;
} mv_struct_def;

typedef enum mv_visibility {
    MV_PRIVATE = 0,
    MV_PUBLIC = 1,
    MV_FRIEND = 3,
} mv_visibility;

typedef struct mv_function_def {
    const char *name;
    uint16_t handle; /* in `function_handles` */
    uint16_t locals; /* in `signatures`: the locals after the parameters. MV_NONE if native */
    uint16_t instruction_count;
    uint8_t visibility; /* an mv_visibility */
    bool is_entry;
    bool is_native;
    uint8_t acquire_count;
    const uint16_t *acquires; /* in `structs` */
    mg_bytes body;            /* for mv_decode_body */
} mv_function_def;

typedef struct mv_constant {
    mv_token type;
    mg_bytes value;   /* BCS */
    mg_bytes encoded; /* both, as in the file */
} mv_constant;

typedef struct mv_metadata {
    mg_bytes key;
    mg_bytes value;
} mv_metadata;

/* A hash table from names to definitions, behind mv_find_struct and mv_find_function. */
typedef struct mv_name_index {
    const uint16_t *slots;
    uint32_t mask;
} mv_name_index;

/* A script appears as a module with the address 0x0, the name "script" and one function, "main",
 * whose handle is the last one. */
typedef struct mv_module {
    arena pool;
    mg_bytes bytes; /* its own copy of the file */
    uint32_t version;
    bool is_script;
    mv_module_id id;
    uint16_t self; /* in `module_handles`; MV_NONE in a script */

    const char *const *identifiers;
    const mg_address *addresses;
    const mv_module_id *module_handles;
    const mv_struct_handle *struct_handles;
    const mv_function_handle *function_handles;
    const mv_field_handle *field_handles;
    const mv_variant_handle *variant_handles;
    const mv_variant_field_handle *variant_field_handles;
    const mv_instance *function_instances;      /* of `function_handles` */
    const mv_instance *struct_instances;        /* of `structs` */
    const mv_instance *field_instances;         /* of `field_handles` */
    const mv_instance *variant_instances;       /* of `variant_handles` */
    const mv_instance *variant_field_instances; /* of `variant_field_handles` */
    const mv_signature *signatures;
    const mv_constant *constants;
    const mv_struct_def *structs;
    const mv_function_def *functions;
    const mv_module_id *friends;
    const mv_metadata *metadata;

    uint32_t identifier_count;
    uint32_t address_count;
    uint32_t module_handle_count;
    uint32_t struct_handle_count;
    uint32_t function_handle_count;
    uint32_t field_handle_count;
    uint32_t variant_handle_count;
    uint32_t variant_field_handle_count;
    uint32_t function_instance_count;
    uint32_t struct_instance_count;
    uint32_t field_instance_count;
    uint32_t variant_instance_count;
    uint32_t variant_field_instance_count;
    uint32_t signature_count;
    uint32_t constant_count;
    uint32_t struct_count;
    uint32_t function_count;
    uint32_t friend_count;
    uint32_t metadata_count;

    mv_name_index struct_names;
    mv_name_index function_names;

    atomic_size_t holders;

    /* For a module from mv_open_module. */
    bool is_lazy;
    atomic_bool has_functions;
    pthread_mutex_t function_lock; /* held while they are read */
    arena function_pool;
    const struct mv_directory *directory; /* where the tables lie */
    struct mv_body *_Atomic *bodies;      /* each function's verified body, or NULL as yet */
} mv_module;

/* Each reads a whole file, and checks every instruction's index too. The caller frees the result
 * with mv_module_free. */
mv_module *mv_read_module(mg_bytes bytes, mv_rejection *failure);
mv_module *mv_read_script(mg_bytes bytes, mv_rejection *failure);

/* A run needs little of most modules, so the VM reads them in three steps. The first reads only
 * `identifiers`, `addresses`, `module_handles`, `friends`, `struct_handles`, `structs` and
 * `metadata`. */
mv_module *mv_open_module(mg_bytes bytes, mv_rejection *failure);
/* Reads the other tables, unless that has been done. Any thread may call it, and each must before
 * it looks at them. It finds where each body lies, and does not check its instructions. */
bool mv_read_functions(mv_module *module, mv_rejection *failure);
/* Checks a body's instructions, as mv_read_module would have. */
bool mv_check_code(const mv_module *module, size_t function, mv_rejection *failure);

void mv_module_free(mv_module *module);
/* One more mv_module_free is then needed. Returns `module`. */
mv_module *mv_module_hold(mv_module *module);

/* The index of a definition, or MV_NONE. */
uint16_t mv_find_struct(const mv_module *module, const char *name);
uint16_t mv_find_function(const mv_module *module, const char *name);
/* The first entry with that key, or NULL. */
const mv_metadata *mv_find_metadata(const mv_module *module, const char *key);
bool mv_has_friend(const mv_module *module, mv_module_id other);

/* ---- Function bodies ---- */

typedef struct mv_instruction {
    uint8_t opcode; /* an mg_opcode */
    uint16_t index; /* a local, a jump's target, or a row of the table that its mg_operand names */
    union {
        uint64_t value; /* INT8 to INT64: the bits, with zeros above them even if signed */
        uint64_t count; /* SIGNATURE_COUNT */
        uint64_t mask;  /* FUNCTION_MASK and FUNCTION_INSTANCE_MASK */
        const uint8_t
            *long_literal; /* INT128 and INT256: little-endian, unaligned, in the module */
    };
} mv_instruction;

/* The `instruction_count` instructions of a function, in `pool`. NULL only if memory runs out.
 * Their indexes are sound if the module was read whole, or the function passed mv_check_code. */
mv_instruction *mv_decode_body(const mv_module *module, size_t function, arena *pool);

/* What the file format says of an opcode. All is 0 if there is no such opcode. */
typedef struct mv_opcode_form {
    uint8_t operand; /* an mg_operand */
    uint8_t since;
    uint8_t size;       /* in bytes, if an index takes one; 0 if it has two operands */
    uint8_t index_mask; /* 0xFF if its only operand is an index */
} mv_opcode_form;

extern const mv_opcode_form MV_OPCODE_FORMS[MG_OPCODE_LIMIT];

static inline mg_operand mv_operand_of(uint8_t opcode) {
    return MV_OPCODE_FORMS[opcode].operand;
}

/* What an instruction refers to, the same for a *_GENERIC opcode as for its plain twin. */
typedef struct mv_target {
    /* FUNCTION*: a function handle. STRUCT*, FIELD* and VARIANT*: a struct definition. */
    uint16_t index;
    uint16_t field;          /* FIELD* and VARIANT_FIELD* */
    uint16_t variant;        /* VARIANT*; the first of VARIANT_FIELD*; otherwise 0 */
    uint16_t signature;      /* the type arguments, or the operand SIGNATURE*; or MV_NONE */
    uint16_t variant_count;  /* VARIANT_FIELD* */
    const uint8_t *variants; /* VARIANT_FIELD* */
} mv_target;

/* The slow part of mv_target_of. */
void mv_look_up_target(const mv_module *module, mg_operand operand, mv_target *target);

static inline mv_target mv_target_of(const mv_module *module, const mv_instruction *instruction) {
    mv_target target = {.index = instruction->index, .signature = MV_NONE};
    mg_operand operand = mv_operand_of(instruction->opcode);
    if (operand >= MG_OPERAND_FIELD && operand != MG_OPERAND_FUNCTION)
        mv_look_up_target(module, operand, &target);
    return target;
}

/* The plain twin of a *_GENERIC opcode; any other opcode itself. */
mg_opcode mv_plain_opcode(mg_opcode opcode);

/* ---- Text ---- */

/* "0x1::coin". */
void mv_write_module_id(buffer *out, mv_module_id id);
/* "vector<0x1::coin::Coin<T0>>". */
void mv_write_token(buffer *out, const mv_module *module, const mv_token *token);
/* "public entry fun transfer<T0>(&signer, address, u64)". */
void mv_write_function(buffer *out, const mv_module *module, size_t function);
/* "call_generic 0x1::coin::value<T0>". */
void mv_write_instruction(buffer *out, const mv_module *module, const mv_instruction *instruction);

#endif
