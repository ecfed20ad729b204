/* A module's file: its header, its directory of tables, and what follows the tables. */
#include "vm/move/format/reader.h"

#include <stdlib.h>

void mv_reader_fail(mv_reader *reader, mg_status status, const char *problem) {
    if (reader_ok(reader))
        reader->status = status;
    bcs_fail(&reader->in, problem);
}

void mv_reader_give_up(mv_reader *reader, mg_error_code code, const char *problem) {
    if (reader_ok(reader))
        reader->code = code;
    bcs_fail(&reader->in, problem);
}

void *mv_reader_array(mv_reader *reader, size_t count, size_t item_size) {
    if (!reader_ok(reader))
        return NULL;
    void *items = arena_array(&reader->module->pool, count, item_size);
    if (!items)
        mv_reader_give_up(reader, MG_ERROR_MEMORY, "out of memory");
    return items;
}

typedef struct table_form {
    const char *name;
    mv_row_reader *read_row;
    size_t row_size;
    size_t rows_at; /* offsets in mv_module */
    size_t count_at;
    uint8_t tag;
    uint8_t since;
    bool in_scripts;
} table_form;

#define TABLE(tag, rows, singular, read_row, since, in_scripts)                                    \
    {                                                                                              \
#rows, read_row, sizeof *((mv_module *)NULL)->rows, offsetof(mv_module, rows),             \
            offsetof(mv_module, singular##_count), tag, since, in_scripts                          \
    }

/* In the order of reading. Function bodies come last, when every other table is whole. */
static const table_form TABLES[] = {
    TABLE(0x07, identifiers, identifier, mv_row_identifier, 5, true),
    TABLE(0x08, addresses, address, mv_row_address, 5, true),
    TABLE(0x01, module_handles, module_handle, mv_row_module_id, 5, true),
    TABLE(0x0F, friends, friend, mv_row_module_id, 5, false),
    TABLE(0x02, struct_handles, struct_handle, mv_row_struct_handle, 5, true),
    TABLE(0x05, signatures, signature, mv_row_signature, 5, true),
    TABLE(0x06, constants, constant, mv_row_constant, 5, true),
    TABLE(0x10, metadata, metadata, mv_row_metadata, 5, true),
    TABLE(0x04, function_instances, function_instance, mv_row_instance, 5, true),
    TABLE(0x03, function_handles, function_handle, mv_row_function_handle, 5, true),
    TABLE(0x0A, structs, struct, mv_row_struct, 5, false),
    TABLE(0x0B, struct_instances, struct_instance, mv_row_instance, 5, false),
    TABLE(0x0D, field_handles, field_handle, mv_row_field_handle, 5, false),
    TABLE(0x0E, field_instances, field_instance, mv_row_instance, 5, false),
    TABLE(0x11, variant_field_handles, variant_field_handle, mv_row_variant_field_handle, 7, false),
    TABLE(0x12, variant_field_instances, variant_field_instance, mv_row_instance, 7, false),
    TABLE(0x13, variant_handles, variant_handle, mv_row_variant_handle, 7, false),
    TABLE(0x14, variant_instances, variant_instance, mv_row_instance, 7, false),
    TABLE(0x0C, functions, function, mv_row_function, 5, false),
};
enum {
    TABLE_COUNT = COUNT_OF(TABLES)
};

typedef struct directory {
    struct span {
        size_t offset; /* from `start` */
        size_t size;   /* 0 if the table is absent */
    } spans[TABLE_COUNT];
    size_t start;
    size_t end;
} directory;

static const uint8_t MAGIC[] = {0xA1, 0x1C, 0xEB, 0x0B};

bool mv_has_magic(mg_bytes file) {
    return file.size >= sizeof MAGIC && memcmp(file.data, MAGIC, sizeof MAGIC) == 0;
}

static void read_version(mv_reader *reader) {
    const uint32_t aptos_mark = 0x0A000000;
    if (!mv_has_magic(reader->in.input))
        mv_reader_fail(reader, MG_STATUS_BAD_MAGIC,
                       "this is not Move bytecode: a wrong magic number");
    bcs_read_raw(&reader->in, sizeof MAGIC);
    reader->module->version = (uint32_t)bcs_read_uint(&reader->in, 4) & ~aptos_mark;
}

static void read_directory_entry(mv_reader *reader, directory *tables) {
    uint8_t tag = bcs_read_u8(&reader->in);
    struct span span = {.offset = read_number(&reader->in, UINT32_MAX)};
    span.size = read_number(&reader->in, UINT32_MAX);
    size_t at = 0;
    while (at < TABLE_COUNT && TABLES[at].tag != tag)
        at++;
    if (at == TABLE_COUNT) {
        mv_reader_fail(reader, MG_STATUS_UNKNOWN_TABLE_TYPE, "a table is of an unknown kind");
        return;
    }
    if (span.size == 0 || span.size > reader->in.input.size)
        mv_reader_fail(reader, MG_STATUS_BAD_HEADER_TABLE,
                       "a table is empty, or longer than the file");
    if (tables->spans[at].size)
        mv_reader_fail(reader, MG_STATUS_DUPLICATE_TABLE, "a table comes twice");
    if (reader->module->is_script && !TABLES[at].in_scripts)
        bcs_fail(&reader->in, "a script has a table that only a module may have");
    require_version(reader, TABLES[at].since);
    if (TABLES[at].read_row == mv_row_metadata && reader->module->version < MV_OLDEST_VERSION)
        bcs_fail(&reader->in, "metadata needs bytecode version 5");
    tables->spans[at] = span;
}

/* The tables must follow each other with no gap or overlap. */
static void read_directory(mv_reader *reader, directory *tables) {
    size_t count = read_small(reader, UINT8_MAX);
    for (size_t i = 0; i < count && reader_ok(reader); i++)
        read_directory_entry(reader, tables);
    size_t covered = 0;
    for (; count > 0 && reader_ok(reader); count--) {
        size_t at = 0;
        while (at < TABLE_COUNT && (!tables->spans[at].size || tables->spans[at].offset != covered))
            at++;
        if (at == TABLE_COUNT || (covered += tables->spans[at].size) > reader->in.input.size)
            mv_reader_fail(reader, MG_STATUS_BAD_HEADER_TABLE, "the tables do not fit the file");
    }
    tables->start = reader->in.offset;
    bcs_read_raw(&reader->in, covered);
    tables->end = reader->in.offset;
}

/* Keeps one spare row, for what a script adds. */
static void read_table(mv_reader *reader, const table_form *form) {
    uint8_t *module = (uint8_t *)reader->module;
    uint32_t *count = (uint32_t *)(module + form->count_at);
    buffer_clear(&reader->rows);
    for (; bcs_left(&reader->in); ++*count) {
        uint8_t *row = buffer_extend(&reader->rows, form->row_size);
        if (!row)
            mv_reader_give_up(reader, MG_ERROR_MEMORY, "out of memory");
        else if (*count == MV_MAX_TABLE_ROWS)
            mv_reader_give_up(reader, MG_ERROR_LIMIT, "a table has more than 65534 rows");
        else
            form->read_row(reader, memset(row, 0, form->row_size));
    }
    void *rows = mv_reader_array(reader, *count + 1, form->row_size);
    if (rows && reader->rows.size)
        memcpy(rows, reader->rows.data, reader->rows.size);
    memcpy(module + form->rows_at, (const void *)&rows, sizeof rows);
}

static void check_targets(mv_reader *reader, const mv_instance *rows, size_t count, size_t limit) {
    for (size_t i = 0; i < count; i++)
        check_index(reader, rows[i].target, limit);
}

static void check_instances(mv_reader *reader) {
    const mv_module *m = reader->module;
    check_targets(reader, m->function_instances, m->function_instance_count,
                  m->function_handle_count);
    check_targets(reader, m->struct_instances, m->struct_instance_count, m->struct_count);
    check_targets(reader, m->field_instances, m->field_instance_count, m->field_handle_count);
    check_targets(reader, m->variant_instances, m->variant_instance_count, m->variant_handle_count);
    check_targets(reader, m->variant_field_instances, m->variant_field_instance_count,
                  m->variant_field_handle_count);
}

/* Returns the name of the table at fault, if any. */
static const char *read_tables(mv_reader *reader, const directory *tables) {
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        if (TABLES[i].read_row == mv_row_function)
            check_instances(reader);
        if (!reader_ok(reader))
            return "instances";
        reader->in.offset = tables->start + tables->spans[i].offset;
        reader->in.input.size = reader->in.offset + tables->spans[i].size;
        read_table(reader, &TABLES[i]);
        if (!reader_ok(reader))
            return TABLES[i].name;
    }
    reader->in.offset = tables->end;
    reader->in.input = reader->module->bytes;
    return NULL;
}

static void read_self(mv_reader *reader) {
    mv_module *module = reader->module;
    if (module->module_handle_count == 0)
        mv_reader_fail(reader, MG_STATUS_NO_MODULE_HANDLES, "the module has no name");
    module->self = read_index(reader, module->module_handle_count);
    if (reader_ok(reader))
        module->id = module->module_handles[module->self];
}

static uint16_t empty_signature(mv_module *module) {
    uint16_t index = 0;
    while (module->signatures[index].count) /* the spare row is empty */
        index++;
    module->signature_count += index == module->signature_count;
    return index;
}

static void read_main(mv_reader *reader) {
    static const mg_address ZERO;
    mv_module *module = reader->module;
    module->id = (mv_module_id){&ZERO, "script"};
    module->self = MV_NONE;
    mv_function_handle handle = {.name = "main", .module = MV_NONE};
    mv_function_def def = {.name = "main", .handle = (uint16_t)module->function_handle_count};
    mv_read_constraints(reader, &handle);
    handle.parameters = read_index(reader, module->signature_count);
    if (module->version >= 8)
        mv_read_accesses(reader, &handle);
    if (!reader_ok(reader))
        return;
    check_parameter_bound(reader, module->signatures[handle.parameters].parameter_bound,
                          handle.type_parameter_count);
    mv_read_code(reader, &handle, &def);
    handle.results = empty_signature(module);
    ((mv_function_handle *)module->function_handles)[module->function_handle_count++] = handle;
    ((mv_function_def *)module->functions)[module->function_count++] = def;
}

static bool report(const mv_reader *reader, const char *table, mv_rejection *failure) {
    if (reader->code)
        return mv_give_up(failure, reader->code, "%s", reader->in.problem);
    failure->status = reader->status ? reader->status : MG_STATUS_MALFORMED;
    bcs_check(&reader->in, &failure->error);
    return table ? error_context(&failure->error, "in the table of %s", table) : false;
}

/* Returns true if `reason` is NULL. */
static bool check_own_chain(const char *reason, mv_rejection *failure) {
    if (!reason)
        return true;
    failure->status = MG_STATUS_CODE_DESERIALIZATION_ERROR;
    return error_set(&failure->error, MG_ERROR_UNSUPPORTED,
                     "this is bytecode of another Move chain, not of Aptos or Movement: %s",
                     reason);
}

static mg_bytes address_table(const mv_module *module, const directory *tables) {
    size_t at = 0;
    while (TABLES[at].read_row != mv_row_address)
        at++;
    return (mg_bytes){module->bytes.data + tables->start + tables->spans[at].offset,
                      tables->spans[at].size};
}

static bool read_file(mv_reader *reader, mv_rejection *failure) {
    mv_module *module = reader->module;
    if (!check_own_chain(mv_foreign_header(module->bytes), failure))
        return false;
    read_version(reader);
    uint32_t version = module->version;
    uint32_t oldest = module->is_script ? MV_OLDEST_SCRIPT_VERSION : MV_OLDEST_VERSION;
    if (reader_ok(reader) && (version < oldest || version > MV_NEWEST_VERSION)) {
        /* The chain still reads the older versions, so its outcome is unknown for those. */
        failure->status =
            version > 0 && version < oldest ? MG_STATUS_NONE : MG_STATUS_UNKNOWN_VERSION;
        return error_set(&failure->error, MG_ERROR_UNSUPPORTED,
                         "bytecode version %u is not supported: movegas reads %u to %d%s", version,
                         oldest, MV_NEWEST_VERSION,
                         version < oldest ? "; it may be another Move chain's" : "");
    }
    directory tables = {0};
    read_directory(reader, &tables);
    if (!reader_ok(reader))
        return report(reader, NULL, failure);
    const char *table = read_tables(reader, &tables);
    if (reader_ok(reader))
        (module->is_script ? read_main : read_self)(reader);
    if (!reader_ok(reader))
        return (reader->code ||
                check_own_chain(mv_foreign_fault(module, address_table(module, &tables)),
                                failure)) &&
               report(reader, table, failure);
    return check_own_chain(mv_foreign_import(module), failure) &&
           (mv_index_names(module) || mv_no_memory(failure));
}

static mv_module *read_bytes(mg_bytes bytes, bool is_script, mv_rejection *failure) {
    if (bytes.size > MV_MAX_FILE_SIZE) {
        (void)mv_give_up(failure, MG_ERROR_LIMIT, "bytecode of %zu bytes is past the limit of %d",
                         bytes.size, MV_MAX_FILE_SIZE);
        return NULL;
    }
    mv_module *module = malloc(sizeof *module + bytes.size);
    if (!module) {
        (void)mv_no_memory(failure);
        return NULL;
    }
    *module = (mv_module){.is_script = is_script, .bytes = {(uint8_t *)(module + 1), bytes.size}};
    atomic_init(&module->holders, 1);
    if (bytes.size)
        memcpy(module + 1, bytes.data, bytes.size);
    mv_reader reader = {.in = bcs_open(module->bytes), .module = module};
    bool ok = read_file(&reader, failure);
    buffer_free(&reader.rows);
    if (ok)
        return module;
    mv_module_free(module);
    return NULL;
}

mv_module *mv_read_module(mg_bytes bytes, mv_rejection *failure) {
    return read_bytes(bytes, false, failure);
}

mv_module *mv_read_script(mg_bytes bytes, mv_rejection *failure) {
    return read_bytes(bytes, true, failure);
}

mv_module *mv_module_hold(mv_module *module) {
    atomic_fetch_add(&module->holders, 1);
    return module;
}

void mv_module_free(mv_module *module) {
    if (!module || atomic_fetch_sub(&module->holders, 1) > 1)
        return;
    for (size_t i = 0; module->bodies && i < module->function_count; i++)
        free(module->bodies[i]);
    arena_free(&module->pool);
    free(module);
}
