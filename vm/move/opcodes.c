#include <movegas/opcodes.h>

static const mg_opcode_info OPCODES[] = {
    [MG_OP_CREATE_TY] = {"create_ty", MG_OPERAND_NONE, UINT32_MAX, "", "subst_ty_per_node"},
#define MG_OPCODE(NAME, encoding, name, operand, since, base, rate)                                \
    [encoding] = {#name, MG_OPERAND_##operand, since, base, rate},
#include <movegas/opcodes.def>
};

const mg_opcode_info *mg_opcode_describe(unsigned opcode) {
    return opcode < sizeof OPCODES / sizeof OPCODES[0] ? &OPCODES[opcode] : NULL;
}
