/* What the files of the module reader share. */
#ifndef MOVEGAS_VM_MOVE_FORMAT_READER_H
#define MOVEGAS_VM_MOVE_FORMAT_READER_H

#include "base/bcs.h"
#include "vm/move/format/module.h"

/* Like a bcs_reader, it gives zeros after its first fault. An index is then not to be trusted. */
typedef struct mv_reader {
    bcs_reader in; /* the whole file, cut at the end of the table being read */
    mv_module *module;
    arena *pool;
    mg_status status;   /* of the fault, if it is not MALFORMED */
    mg_error_code code; /* of the fault, if the cause is ours */
    buffer rows;        /* the table being read */
} mv_reader;

static inline bool reader_ok(const mv_reader *reader) {
    return !reader->in.problem;
}

/* Records a fault unless there is one. `problem` must be a literal. */
__attribute__((cold)) void mv_reader_fail(mv_reader *reader, mg_status status, const char *problem);
__attribute__((cold)) void mv_reader_give_up(mv_reader *reader, mg_error_code code,
                                             const char *problem);
/* Fills `failure` from the fault, and returns false. */
bool mv_reader_report(const mv_reader *reader, mv_rejection *failure);

/* Room for `count` items, not cleared, that lasts as long as the module; NULL after a fault. */
static inline void *reader_array(mv_reader *reader, size_t count, size_t item_size) {
    static const uint64_t nothing;
    if (!reader_ok(reader))
        return NULL;
    void *items = count ? arena_take(reader->pool, count * item_size) : (void *)&nothing;
    if (!items)
        mv_reader_give_up(reader, MG_ERROR_MEMORY, "out of memory");
    return items;
}

static inline uint8_t read_small(mv_reader *reader, uint8_t max) {
    return (uint8_t)bcs_read_uleb(&reader->in, max);
}

static inline void check_index(mv_reader *reader, size_t index, size_t count) {
    if (index >= count)
        mv_reader_fail(reader, MG_STATUS_INDEX_OUT_OF_BOUNDS, "an index is out of bounds");
}

static inline uint16_t read_index(mv_reader *reader, size_t count) {
    uint16_t index = (uint16_t)bcs_read_uleb(&reader->in, UINT16_MAX);
    check_index(reader, index, count);
    return index;
}

static inline void check_parameter_bound(mv_reader *reader, size_t bound, size_t count) {
    if (bound > count)
        mv_reader_fail(reader, MG_STATUS_INDEX_OUT_OF_BOUNDS, "a type parameter is not declared");
}

/* The tables give version 5 for all that is at least as old. */
static inline void require_version(mv_reader *reader, uint32_t version) {
    if (version > MV_OLDEST_VERSION && reader->module->version < version)
        mv_reader_fail(reader, MG_STATUS_MALFORMED,
                       "this needs a newer bytecode version than the file's");
}

/* Each fills one row of a table. */
typedef void mv_row_reader(mv_reader *reader, void *row);
mv_row_reader mv_row_identifier, mv_row_address, mv_row_module_id, mv_row_struct_handle,
    mv_row_signature, mv_row_constant, mv_row_function_handle, mv_row_instance, mv_row_struct,
    mv_row_field_handle, mv_row_variant_handle, mv_row_variant_field_handle, mv_row_function,
    mv_row_metadata;

/* Reads the whole table of identifiers at once, if all of them are ordinary. Otherwise returns
 * false, having read nothing. */
bool mv_read_plain_identifiers(mv_reader *reader);

void mv_read_constraints(mv_reader *reader, mv_function_handle *handle);
void mv_read_accesses(mv_reader *reader, mv_function_handle *handle);
/* Reads the locals and where the instructions lie, and checks those unless the module is lazy. */
void mv_read_code(mv_reader *reader, const mv_function_handle *handle, mv_function_def *function);

enum {
    MV_HEADER_SIZE = 8, /* the magic number and the version */
    MV_FILE_PADDING =
        3, /* zeros after a module's copy of its file, for code.c to look ahead into */
};

bool mv_has_magic(mg_bytes file);

/* Each says why the file is another Move chain's, or returns NULL: by its header; by the table of
 * addresses in one that could not be read; and by the imports of one that could. */
const char *mv_foreign_header(mg_bytes file);
const char *mv_foreign_fault(const mv_module *module, mg_bytes addresses);
const char *mv_foreign_import(const mv_module *module);

/* They build `struct_names` and `function_names`. False if memory runs out. */
bool mv_index_structs(mv_module *module, arena *pool);
bool mv_index_functions(mv_module *module, arena *pool);

#endif
