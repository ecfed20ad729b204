/* Each entry of the map keeps its order, and loses none, some or all of its instructions. Dynamic
 * programming picks the losses under which instructions agree best with their entries' text. */
#include "profiler/realign.h"

#include <stdlib.h>

enum {
    MOST_CELLS = 1 << 20, /* instructions times possible shifts */
    UNSEEN_SHIFT = 16,    /* deletions that the length of the map does not give away */
    TEXT_SIZE = 400,      /* of a span, that is looked at */
    NO_SCORE = INT32_MIN,
    /* Scores: */
    LEADS = 12, /* the text starts with the instruction's clue */
    HOLDS = 6,
    CONTRADICTS = -30,
    DANGLES = -3, /* an entry ends by loading a local, which belongs with what uses it */
    DELETED = -1,
};

/* What the source of an instruction must spell. */
typedef struct clue {
    const char *words; /* any one of them, each ended by a space; NULL for no clue */
    bool is_certain;
    bool is_load;
} clue;

static const clue CLUES[MG_OPCODE_LIMIT] = {
    [MG_OP_ADD] = {"+ for ", true},
    [MG_OP_SUB] = {"- ", true},
    [MG_OP_MUL] = {"* ", true},
    [MG_OP_DIV] = {"/ ", true},
    [MG_OP_MOD] = {"% ", true},
    [MG_OP_LT] = {"< for ", true},
    [MG_OP_LE] = {"<= ", true},
    [MG_OP_GT] = {"> ", true},
    [MG_OP_GE] = {">= ", true},
    [MG_OP_EQ] = {"== ", true},
    [MG_OP_NEQ] = {"!= ", true},
    [MG_OP_SHL] = {"<< ", true},
    [MG_OP_SHR] = {">> ", true},
    [MG_OP_XOR] = {"^ ", true},
    [MG_OP_BIT_OR] = {"| ", true},
    [MG_OP_BIT_AND] = {"& ", true},
    [MG_OP_CAST_U8] = {"u8 ", true},
    [MG_OP_CAST_U16] = {"u16 ", true},
    [MG_OP_CAST_U32] = {"u32 ", true},
    [MG_OP_CAST_U64] = {"u64 ", true},
    [MG_OP_CAST_U128] = {"u128 ", true},
    [MG_OP_CAST_U256] = {"u256 ", true},
    [MG_OP_NOT] = {"! "},
    [MG_OP_WRITE_REF] = {"= "},
    [MG_OP_BR_TRUE] = {"if while assert for match && || "},
    [MG_OP_BR_FALSE] = {"if while assert for match && || "},
    [MG_OP_BRANCH] = {"if while loop assert for match break continue && || "},
    [MG_OP_RET] = {"{ return "},
    [MG_OP_ABORT] = {"assert abort match "},
    [MG_OP_MUT_BORROW_GLOBAL] = {"borrow_global_mut "},
    [MG_OP_IMM_BORROW_GLOBAL] = {"borrow_global "},
    [MG_OP_EXISTS] = {"exists "},
    [MG_OP_MOVE_TO] = {"move_to "},
    [MG_OP_MOVE_FROM] = {"move_from "},
    [MG_OP_VEC_LEN] = {"length "},
    [MG_OP_VEC_IMM_BORROW] = {"borrow [ "},
    [MG_OP_VEC_MUT_BORROW] = {"borrow_mut [ "},
    [MG_OP_VEC_PUSH_BACK] = {"push_back "},
    [MG_OP_VEC_POP_BACK] = {"pop_back "},
    [MG_OP_VEC_PACK] = {"vector "},
    [MG_OP_COPY_LOC] = {.is_load = true},
    [MG_OP_MOVE_LOC] = {.is_load = true},
};

typedef struct aligner {
    const module_source *source;
    function_map *map;
    clue *clues; /* by offset */
    size_t size; /* of the code */
    size_t shifts;
    int32_t *scores;   /* by entry and shift: the best for all entries before */
    uint16_t *choices; /* likewise: the shift of the entry before */
    arena pool;
} aligner;

/* A call, a struct, a variant and a field are spelt by the name that ends their disassembly. */
static bool find_clue(aligner *work, const mg_bytecode *code, size_t offset) {
    mg_opcode opcode = mg_bytecode_opcode(code, work->map->definition, offset);
    mg_operand operand = mg_opcode_describe(opcode)->operand;
    bool is_call = operand == MG_OPERAND_FUNCTION || operand == MG_OPERAND_FUNCTION_INSTANCE;
    bool is_field = operand == MG_OPERAND_FIELD || operand == MG_OPERAND_FIELD_INSTANCE ||
                    operand == MG_OPERAND_VARIANT_FIELD ||
                    operand == MG_OPERAND_VARIANT_FIELD_INSTANCE || operand == MG_OPERAND_VARIANT ||
                    operand == MG_OPERAND_VARIANT_INSTANCE;
    work->clues[offset] = CLUES[opcode];
    if (!is_call && !is_field && opcode != MG_OP_PACK && opcode != MG_OP_PACK_GENERIC)
        return true;
    char *text = mg_bytecode_instruction_text(code, work->map->definition, offset, NULL);
    if (!text)
        return false;
    const char *end = text + (is_field ? strlen(text) : strcspn(text, "<"));
    const char *name = end;
    while (name > text && !strchr(" :.", name[-1]))
        name--;
    work->clues[offset] =
        (clue){arena_format(&work->pool, "%.*s ", (int)(end - name), name), .is_certain = true};
    mg_free(text);
    return work->clues[offset].words != NULL;
}

static int score_of(const aligner *work, source_span span, size_t offset) {
    const clue *hint = &work->clues[offset];
    if (!hint->words || !span_is_own(work->source, span))
        return 0;
    mg_bytes text = {work->source->text.data + span.start, span.end - span.start};
    mg_bytes head = {text.data, text.size < TEXT_SIZE ? text.size : TEXT_SIZE};
    size_t path = 0; /* where the name starts, after any "module::" */
    for (size_t i = 0; i < head.size && (head.data[i] == ':' || is_word_byte(head.data[i])); i++)
        path = head.data[i] == ':' ? i + 1 : path;
    int best = hint->is_certain && text.size == head.size ? CONTRADICTS : 0;
    for (const char *word = hint->words; *word; word = strchr(word, ' ') + 1) {
        mg_bytes wanted = {(const uint8_t *)word, strcspn(word, " ")};
        size_t at = find_word(head, 0, wanted);
        bool ends = text.size >= wanted.size &&
                    !memcmp(text.data + text.size - wanted.size, word, wanted.size);
        if (at < head.size && (at == path || ends))
            return LEADS;
        best = at < head.size ? HOLDS : best;
    }
    return best;
}

/* Tries each length for the entry that starts `shift` instructions earlier than the map says. */
static void extend(aligner *work, size_t entry, size_t shift) {
    const code_span *at = &work->map->code[entry];
    int32_t score = work->scores[entry * work->shifts + shift];
    size_t start = at->offset - shift;
    bool is_last = entry + 1 == work->map->code_count;
    size_t most = is_last ? work->size - start : (size_t)(at[1].offset - at->offset);
    for (size_t length = 0; length <= most && start + length <= work->size; length++) {
        score += length ? score_of(work, at->span, start + length - 1) : 0;
        size_t next = is_last ? 0 : shift + most - length;
        if (next >= work->shifts || (is_last && length < most))
            continue;
        int32_t total = score + (int32_t)(most - length) * DELETED +
                        (length && work->clues[start + length - 1].is_load ? DANGLES : 0);
        size_t cell = (entry + 1) * work->shifts + next;
        if (total > work->scores[cell]) {
            work->scores[cell] = total;
            work->choices[cell] = (uint16_t)shift;
        }
    }
}

static bool agrees(const aligner *work) {
    const code_span *entries = work->map->code;
    for (size_t offset = 0, entry = 0; offset < work->size; offset++) {
        while (entry + 1 < work->map->code_count && entries[entry + 1].offset <= offset)
            entry++;
        if (score_of(work, entries[entry].span, offset) == CONTRADICTS)
            return false;
    }
    return entries[work->map->code_count - 1].offset <= work->size;
}

/* Shifts the map's entries as best they can be. False if memory runs out. */
static bool align(aligner *work) {
    size_t count = work->map->code_count;
    code_span *entries = (code_span *)work->map->code;
    size_t mapped = entries[count - 1].offset + 1U;
    work->shifts = (mapped > work->size ? mapped - work->size : 0) + UNSEEN_SHIFT;
    size_t cells = (count + 1) * work->shifts;
    if (entries[0].offset != 0 || (mapped + work->size) * work->shifts > MOST_CELLS ||
        cells > MOST_CELLS)
        return true;
    work->scores = arena_new(&work->pool, int32_t, cells);
    work->choices = arena_new(&work->pool, uint16_t, cells);
    if (!work->scores || !work->choices)
        return false;
    for (size_t i = 1; i < cells; i++)
        work->scores[i] = NO_SCORE;
    for (size_t entry = 0; entry < count; entry++)
        for (size_t shift = 0; shift < work->shifts; shift++)
            if (work->scores[entry * work->shifts + shift] != NO_SCORE)
                extend(work, entry, shift);
    for (size_t entry = count, shift = 0;
         work->scores[count * work->shifts] != NO_SCORE && entry-- > 0;) {
        shift = work->choices[(entry + 1) * work->shifts + shift];
        entries[entry].offset = (uint16_t)(entries[entry].offset - shift);
    }
    return true;
}

static bool realign_function(const module_source *source, function_map *map,
                             const mg_bytecode *code, mg_error *error) {
    const mg_bytecode_function *function = mg_bytecode_function_at(code, map->definition);
    aligner work = {source, map, .size = function->instruction_count};
    bool has_memory = (work.clues = arena_new(&work.pool, clue, work.size)) != NULL;
    for (size_t i = 0; has_memory && i < work.size; i++)
        has_memory = find_clue(&work, code, i);
    has_memory = has_memory && align(&work);
    bool ok = has_memory && agrees(&work);
    arena_free(&work.pool);
    if (!has_memory)
        return error_memory(error);
    return ok || error_set(error, MG_ERROR_FORMAT,
                           "its source map is out of step with the function %s", function->name);
}

/* The function that a map is for, if it has code that a person wrote. */
static const mg_bytecode_function *mapped_function(const mg_bytecode *code,
                                                   const function_map *map) {
    const mg_bytecode_function *function = mg_bytecode_function_at(code, map->definition);
    return function && map->code_count && !strchr(function->name, '$') ? function : NULL;
}

bool realign(module_source *source, const mg_bytecode *code, mg_error *error) {
    function_map *maps = (function_map *)source->map.functions;
    source->is_realigned = false;
    for (size_t i = 0; i < source->map.function_count; i++) {
        const mg_bytecode_function *function = mapped_function(code, &maps[i]);
        source->is_realigned |=
            function && maps[i].code[maps[i].code_count - 1].offset >= function->instruction_count;
    }
    for (size_t i = 0; source->is_realigned && i < source->map.function_count; i++)
        if (mapped_function(code, &maps[i]) && !realign_function(source, &maps[i], code, error))
            return false;
    return true;
}
