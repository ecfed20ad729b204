/* What the files of the module reader share. */
#ifndef MOVEGAS_VM_MOVE_FORMAT_READER_H
#define MOVEGAS_VM_MOVE_FORMAT_READER_H

#include "base/bcs.h"
#include "vm/move/format/module.h"

/* Like a bcs_reader, it gives zeros after its first fault. An index is then not to be trusted. */
typedef struct mv_reader {
    bcs_reader in; /* the whole file, cut at the end of the table being read */
    mv_module *module;
    mg_status status;   /* of the fault, if it is not MALFORMED */
    mg_error_code code; /* of the fault, if the cause is ours */
    buffer rows;        /* the table being read */
} mv_reader;

static inline bool reader_ok(const mv_reader *reader) {
    return !reader->in.problem;
}

/* Records a fault unless there is one. `problem` must be a literal. */
void mv_reader_fail(mv_reader *reader, mg_status status, const char *problem);
void mv_reader_give_up(mv_reader *reader, mg_error_code code, const char *problem);
/* `count` cleared items that last as long as the module; NULL after a fault. */
void *mv_reader_array(mv_reader *reader, size_t count, size_t item_size);

static inline uint64_t read_number(bcs_reader *in, uint64_t max) {
    if (bcs_left(in)) {
        uint8_t byte = in->input.data[in->offset];
        if (byte < 0x80 && byte <= max) {
            in->offset++;
            return byte;
        }
    }
    return bcs_read_uleb(in, max);
}

static inline uint8_t read_small(mv_reader *reader, uint8_t max) {
    return (uint8_t)read_number(&reader->in, max);
}

static inline void check_index(mv_reader *reader, size_t index, size_t count) {
    if (index >= count)
        mv_reader_fail(reader, MG_STATUS_INDEX_OUT_OF_BOUNDS, "an index is out of bounds");
}

static inline uint16_t read_index(mv_reader *reader, size_t count) {
    uint16_t index = (uint16_t)read_number(&reader->in, UINT16_MAX);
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

/* Each fills one cleared row of a table. */
typedef void mv_row_reader(mv_reader *reader, void *row);
mv_row_reader mv_row_identifier, mv_row_address, mv_row_module_id, mv_row_struct_handle,
    mv_row_signature, mv_row_constant, mv_row_function_handle, mv_row_instance, mv_row_struct,
    mv_row_field_handle, mv_row_variant_handle, mv_row_variant_field_handle, mv_row_function,
    mv_row_metadata;

void mv_read_constraints(mv_reader *reader, mv_function_handle *handle);
void mv_read_accesses(mv_reader *reader, mv_function_handle *handle);
/* Reads the locals and checks the instructions, keeping only where they lie. */
void mv_read_code(mv_reader *reader, const mv_function_handle *handle, mv_function_def *function);

enum {
    MV_HEADER_SIZE = 8 /* the magic number and the version */
};

bool mv_has_magic(mg_bytes file);

/* Each says why the file is another Move chain's, or returns NULL: by its header; by the table of
 * addresses in one that could not be read; and by the imports of one that could. */
const char *mv_foreign_header(mg_bytes file);
const char *mv_foreign_fault(const mv_module *module, mg_bytes addresses);
const char *mv_foreign_import(const mv_module *module);

/* Builds `struct_names` and `function_names`. False if memory runs out. */
bool mv_index_names(mv_module *module);

#endif
