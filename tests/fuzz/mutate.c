/* Changing a byte at random seldom leaves a module that verifies. These changes move whole
 * instructions, and mend jumps and table sizes, so that many more reach the VM. */
#include "tests/fuzz/target.h"

#include "base/bcs.h"
#include "vm/move/format/module.h"

enum {
    HEADER_SIZE = 8,
    MAX_TABLES = 255,
    MAX_INSTRUCTIONS = 4000,
    MAX_RUN = 6,
};

typedef struct listing {
    mv_instruction *code;
    size_t count;
} listing;

static mg_operand operand_of(const mv_instruction *instruction) {
    return mg_opcode_describe(instruction->opcode)->operand;
}

static void write_instruction(buffer *out, const mv_instruction *instruction) {
    mg_operand operand = operand_of(instruction);
    buffer_byte(out, instruction->opcode);
    if (operand >= MG_OPERAND_INT8 && operand <= MG_OPERAND_INT256) {
        size_t size = (size_t)1 << (operand - MG_OPERAND_INT8);
        if (size > sizeof(uint64_t))
            buffer_add(out, instruction->long_literal, size);
        else
            bcs_write_uint(out, instruction->value, size);
    } else if (operand != MG_OPERAND_NONE) {
        bcs_write_uleb(out, instruction->index);
    }
    if (operand == MG_OPERAND_SIGNATURE_COUNT)
        bcs_write_u64(out, instruction->count);
    else if (operand == MG_OPERAND_FUNCTION_MASK || operand == MG_OPERAND_FUNCTION_INSTANCE_MASK)
        bcs_write_uleb(out, instruction->mask);
}

/* Puts `added` in the place of `removed` instructions. */
static void splice(listing *body, size_t at, size_t removed, listing added) {
    for (size_t i = 0; i < body->count; i++)
        if (operand_of(&body->code[i]) == MG_OPERAND_OFFSET && body->code[i].index > at)
            body->code[i].index = (uint16_t)(body->code[i].index + added.count - removed);
    memmove(body->code + at + added.count, body->code + at + removed,
            (body->count - at - removed) * sizeof *body->code);
    memcpy(body->code + at, added.code, added.count * sizeof *added.code);
    body->count += added.count - removed;
}

static void change_opcode(mv_instruction *instruction, test_random *random) {
    for (;;) {
        unsigned opcode = 1 + (unsigned)test_random_below(random, MG_OPCODE_LIMIT - 1);
        const mg_opcode_info *info = mg_opcode_describe(opcode);
        if (info && info->operand == operand_of(instruction)) {
            instruction->opcode = (uint8_t)opcode;
            return;
        }
    }
}

static listing pick_run(listing from, test_random *random) {
    size_t start = test_random_below(random, from.count);
    size_t left = from.count - start;
    return (listing){from.code + start,
                     1 + test_random_below(random, left < MAX_RUN ? left : MAX_RUN)};
}

static void change(listing *body, listing donor, test_random *random) {
    listing run = pick_run(*body, random);
    size_t at = (size_t)(run.code - body->code);
    switch (test_random_below(random, 7)) {
    case 0:
        change_opcode(run.code, random);
        break;
    case 1:
        run.code->index = (uint16_t)(run.code->index + test_random_below(random, 7) - 3);
        break;
    case 2: {
        mv_instruction first = *run.code;
        memmove(run.code, run.code + 1, (run.count - 1) * sizeof first);
        run.code[run.count - 1] = first;
        break;
    }
    case 3:
        splice(body, at, run.count, (listing){donor.code, 0});
        break;
    case 4:
        splice(body, at, run.count, pick_run(donor, random));
        break;
    default:
        splice(body, at, 0, pick_run(donor, random));
    }
}

/* The file with `replacement` in the place of `old`, which lies in one of its tables. */
static void rewrite(mg_bytes file, mg_bytes old, mg_bytes replacement, buffer *out) {
    bcs_reader in = bcs_open(file);
    buffer_add(out, bcs_read_raw(&in, HEADER_SIZE).data, HEADER_SIZE);
    size_t count = bcs_read_uleb(&in, MAX_TABLES);
    uint64_t tables[MAX_TABLES][3] = {0};
    for (size_t i = 0; i < count * 3; i++)
        tables[i / 3][i % 3] = bcs_read_uleb(&in, UINT32_MAX);
    const uint8_t *contents = file.data + in.offset;
    size_t place = (size_t)(old.data - contents);
    size_t growth = replacement.size - old.size;
    bcs_write_uleb(out, count);
    for (size_t i = 0; i < count; i++) {
        uint64_t start = tables[i][1];
        uint64_t size = tables[i][2];
        bcs_write_uleb(out, tables[i][0]);
        bcs_write_uleb(out, start > place ? start + growth : start);
        bcs_write_uleb(out, start <= place && place < start + size ? size + growth : size);
    }
    buffer_add(out, contents, place);
    buffer_add(out, replacement.data, replacement.size);
    buffer_add(out, old.data + old.size, file.size - in.offset - place - old.size);
}

static listing decode(const mv_module *module, size_t function, arena *pool) {
    listing body = {NULL, module->functions[function].instruction_count};
    if (body.count)
        require(body.code = mv_decode_body(module, function, pool));
    return body;
}

static bool mutate(const mv_module *module, test_random *random, arena *pool, buffer *out) {
    size_t function = test_random_below(random, module->function_count);
    size_t other = test_random_below(random, module->function_count);
    listing original = decode(module, function, pool);
    listing donor = decode(module, test_random_below(random, 3) ? function : other, pool);
    if (!original.count || !donor.count || original.count > MAX_INSTRUCTIONS)
        return false;
    listing body = {arena_new(pool, mv_instruction, original.count + MAX_RUN), original.count};
    require(body.code);
    memcpy(body.code, original.code, body.count * sizeof *body.code);
    change(&body, donor, random);

    buffer encoded = {0};
    bcs_write_uleb(&encoded, body.count);
    for (size_t i = 0; i < body.count; i++)
        write_instruction(&encoded, &body.code[i]);
    mg_bytes old = module->functions[function].body;
    size_t prefix = bcs_uleb_size(original.count);
    rewrite(module->bytes, (mg_bytes){old.data - prefix, old.size + prefix}, buffer_bytes(&encoded),
            out);
    buffer_free(&encoded);
    return true;
}

bool fuzz_mutate_code(mg_bytes module, uint64_t seed, buffer *out) {
    mv_rejection rejection;
    mv_module *read = mv_read_module(module, &rejection);
    arena pool = {0};
    bool changed = read && read->function_count && mutate(read, &(test_random){seed}, &pool, out);
    arena_free(&pool);
    mv_module_free(read);
    return changed;
}
