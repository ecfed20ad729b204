/* Move's instruction set. `opcodes.def` is the one table behind it. */
#ifndef MOVEGAS_OPCODES_H
#define MOVEGAS_OPCODES_H

#include <movegas/base.h>

typedef enum mg_opcode {
    MG_OP_CREATE_TY = 0, /* not an instruction: the charge for the type nodes that one builds */
#define MG_OPCODE(NAME, encoding, name, operand, since, base, rate) MG_OP_##NAME = (encoding),
#include <movegas/opcodes.def>
} mg_opcode;

/* Every opcode, of this release or a later one, is below this number. */
#define MG_OPCODE_LIMIT 256

/* What follows an opcode in a module: a number, or an index into one of the module's tables. */
typedef enum mg_operand {
    MG_OPERAND_NONE,
    MG_OPERAND_OFFSET,
    MG_OPERAND_LOCAL,
    MG_OPERAND_INT8,
    MG_OPERAND_INT16,
    MG_OPERAND_INT32,
    MG_OPERAND_INT64,
    MG_OPERAND_INT128,
    MG_OPERAND_INT256,
    MG_OPERAND_CONSTANT,
    MG_OPERAND_FIELD,
    MG_OPERAND_FIELD_INSTANCE,
    MG_OPERAND_FUNCTION,
    MG_OPERAND_FUNCTION_INSTANCE,
    MG_OPERAND_FUNCTION_MASK,
    MG_OPERAND_FUNCTION_INSTANCE_MASK,
    MG_OPERAND_STRUCT,
    MG_OPERAND_STRUCT_INSTANCE,
    MG_OPERAND_VARIANT,
    MG_OPERAND_VARIANT_INSTANCE,
    MG_OPERAND_VARIANT_FIELD,
    MG_OPERAND_VARIANT_FIELD_INSTANCE,
    MG_OPERAND_SIGNATURE,
    MG_OPERAND_SIGNATURE_COUNT,
} mg_operand;

typedef struct mg_opcode_info {
    const char *name; /* such as "copy_loc" */
    mg_operand operand;
    uint32_t since;         /* the first bytecode version that has it */
    const char *base_price; /* key in a gas schedule, after "instr." */
    const char *rate_price; /* likewise, for the price per unit; "" if there is none */
} mg_opcode_info;

/* The table's row for an opcode, or NULL if there is no such opcode. */
MG_API const mg_opcode_info *mg_opcode_describe(unsigned opcode);

#endif
