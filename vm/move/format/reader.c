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

bool mv_reader_report(const mv_reader *reader, mv_rejection *failure) {
    if (reader->code)
        return mv_give_up(failure, reader->code, "%s", reader->in.problem);
    failure->status = reader->status ? reader->status : MG_STATUS_MALFORMED;
    return bcs_check(&reader->in, &failure->error);
}

/* The parts of a module that can be read apart. */
enum {
    STRUCTS = 1,
    FUNCTIONS = 2,
    WHOLE = STRUCTS | FUNCTIONS,
};

typedef struct table_form {
    const char *name;
    mv_row_reader *read_row;
    size_t row_size;
    size_t rows_at; /* offsets in mv_module */
    size_t count_at;
    uint8_t tag;
    uint8_t since;
    bool in_scripts;
    uint8_t part;
} table_form;

#define TABLE(tag, rows, singular, read_row, since, in_scripts, part)                              \
    {                                                                                              \
#rows, read_row, sizeof *((mv_module *)NULL)->rows, offsetof(mv_module, rows),             \
            offsetof(mv_module, singular##_count), tag, since, in_scripts, part                    \
    }

/* In the order of reading. Function bodies come last, when every other table is whole. */
static const table_form TABLES[] = {
    TABLE(0x07, identifiers, identifier, mv_row_identifier, 5, true, STRUCTS),
    TABLE(0x08, addresses, address, mv_row_address, 5, true, STRUCTS),
    TABLE(0x01, module_handles, module_handle, mv_row_module_id, 5, true, STRUCTS),
    TABLE(0x0F, friends, friend, mv_row_module_id, 5, false, STRUCTS),
    TABLE(0x02, struct_handles, struct_handle, mv_row_struct_handle, 5, true, STRUCTS),
    TABLE(0x05, signatures, signature, mv_row_signature, 5, true, FUNCTIONS),
    TABLE(0x06, constants, constant, mv_row_constant, 5, true, FUNCTIONS),
    TABLE(0x10, metadata, metadata, mv_row_metadata, 5, true, STRUCTS),
    TABLE(0x04, function_instances, function_instance, mv_row_instance, 5, true, FUNCTIONS),
    TABLE(0x03, function_handles, function_handle, mv_row_function_handle, 5, true, FUNCTIONS),
    TABLE(0x0A, structs, struct, mv_row_struct, 5, false, STRUCTS),
    TABLE(0x0B, struct_instances, struct_instance, mv_row_instance, 5, false, FUNCTIONS),
    TABLE(0x0D, field_handles, field_handle, mv_row_field_handle, 5, false, FUNCTIONS),
    TABLE(0x0E, field_instances, field_instance, mv_row_instance, 5, false, FUNCTIONS),
    TABLE(0x11, variant_field_handles, variant_field_handle, mv_row_variant_field_handle, 7, false,
          FUNCTIONS),
    TABLE(0x12, variant_field_instances, variant_field_instance, mv_row_instance, 7, false,
          FUNCTIONS),
    TABLE(0x13, variant_handles, variant_handle, mv_row_variant_handle, 7, false, FUNCTIONS),
    TABLE(0x14, variant_instances, variant_instance, mv_row_instance, 7, false, FUNCTIONS),
    TABLE(0x0C, functions, function, mv_row_function, 5, false, FUNCTIONS),
};
enum {
    TABLE_COUNT = COUNT_OF(TABLES)
};

typedef struct mv_directory {
    struct span {
        uint32_t offset; /* from `start` */
        uint32_t size;   /* 0 if the table is absent */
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

static struct span read_directory_entry(mv_reader *reader, directory *tables) {
    uint8_t tag = bcs_read_u8(&reader->in);
    struct span span = {.offset = (uint32_t)bcs_read_uleb(&reader->in, UINT32_MAX)};
    span.size = (uint32_t)bcs_read_uleb(&reader->in, UINT32_MAX);
    size_t at = 0;
    while (at < TABLE_COUNT && TABLES[at].tag != tag)
        at++;
    if (at == TABLE_COUNT) {
        mv_reader_fail(reader, MG_STATUS_UNKNOWN_TABLE_TYPE, "a table is of an unknown kind");
        return span;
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
    return tables->spans[at] = span;
}

/* The tables must follow each other with no gap or overlap. */
static void read_directory(mv_reader *reader, directory *tables) {
    size_t count = read_small(reader, UINT8_MAX);
    size_t covered = 0;
    for (size_t left = count; left > 0 && reader_ok(reader); left--) {
        struct span span = read_directory_entry(reader, tables);
        if (span.offset == covered && covered + span.size <= reader->in.input.size) {
            covered += span.size; /* as in any compiler's file */
            count--;
        }
    }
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

/* A script gets one spare row, for what it adds. */
static void read_table(mv_reader *reader, const table_form *form) {
    uint8_t *module = (uint8_t *)reader->module;
    uint32_t *count = (uint32_t *)(module + form->count_at);
    size_t row_size = form->row_size;
    reader->rows.size = 0;
    for (*count = 0; bcs_left(&reader->in); ++*count) {
        uint8_t *row = buffer_extend(&reader->rows, row_size);
        if (!row)
            mv_reader_give_up(reader, MG_ERROR_MEMORY, "out of memory");
        else if (*count == MV_MAX_TABLE_ROWS)
            mv_reader_give_up(reader, MG_ERROR_LIMIT, "a table has more than 65534 rows");
        else
            form->read_row(reader, row);
    }
    size_t spare = reader->module->is_script;
    uint8_t *rows = reader_array(reader, *count + spare, row_size);
    if (rows && *count)
        memcpy(rows, reader->rows.data, reader->rows.size);
    if (rows && spare)
        memset(rows + reader->rows.size, 0, row_size);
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
static const char *read_tables(mv_reader *reader, const directory *tables, unsigned parts) {
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        if (!(TABLES[i].part & parts))
            continue;
        if (TABLES[i].read_row == mv_row_function)
            check_instances(reader);
        if (!reader_ok(reader))
            return "instances";
        reader->in.offset = tables->start + tables->spans[i].offset;
        reader->in.input.size = reader->in.offset + tables->spans[i].size;
        if (TABLES[i].read_row != mv_row_identifier || !mv_read_plain_identifiers(reader))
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
    mv_reader_report(reader, failure);
    return table && !reader->code && error_context(&failure->error, "in the table of %s", table);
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
    const char *table = read_tables(reader, &tables, module->is_lazy ? STRUCTS : WHOLE);
    if (reader_ok(reader))
        (module->is_script ? read_main : read_self)(reader);
    if (!reader_ok(reader))
        return (reader->code ||
                check_own_chain(mv_foreign_fault(module, address_table(module, &tables)),
                                failure)) &&
               report(reader, table, failure);
    if (!check_own_chain(mv_foreign_import(module), failure))
        return false;
    if (module->is_lazy)
        module->directory = arena_copy(reader->pool, &tables, sizeof tables);
    bool ok =
        module->is_lazy ? module->directory != NULL : mv_index_functions(module, reader->pool);
    return (ok && mv_index_structs(module, reader->pool)) || mv_no_memory(failure);
}

static mv_reader open_reader(mv_module *module, arena *pool) {
    enum {
        USUAL_TABLE_BYTES = 8192
    };
    mv_reader reader = {.in = bcs_open(module->bytes), .module = module, .pool = pool};
    if (!buffer_grow(&reader.rows, USUAL_TABLE_BYTES))
        mv_reader_give_up(&reader, MG_ERROR_MEMORY, "out of memory");
    return reader;
}

static mv_module *read_bytes(mg_bytes bytes, bool is_script, bool is_lazy, mv_rejection *failure) {
    if (bytes.size > MV_MAX_FILE_SIZE) {
        (void)mv_give_up(failure, MG_ERROR_LIMIT, "bytecode of %zu bytes is past the limit of %d",
                         bytes.size, MV_MAX_FILE_SIZE);
        return NULL;
    }
    mv_module *module = malloc(sizeof *module + bytes.size + MV_FILE_PADDING);
    if (!module) {
        (void)mv_no_memory(failure);
        return NULL;
    }
    uint8_t *file = (uint8_t *)(module + 1);
    *module = (mv_module){.bytes = {file, bytes.size},
                          .is_script = is_script,
                          .holders = 1,
                          .is_lazy = is_lazy,
                          .has_functions = !is_lazy,
                          .function_lock = PTHREAD_MUTEX_INITIALIZER};
    if (bytes.size)
        memcpy(file, bytes.data, bytes.size);
    memset(file + bytes.size, 0, MV_FILE_PADDING);
    mv_reader reader = open_reader(module, &module->pool);
    bool ok = read_file(&reader, failure);
    buffer_free(&reader.rows);
    if (ok)
        return module;
    mv_module_free(module);
    return NULL;
}

mv_module *mv_read_module(mg_bytes bytes, mv_rejection *failure) {
    return read_bytes(bytes, false, false, failure);
}

mv_module *mv_read_script(mg_bytes bytes, mv_rejection *failure) {
    return read_bytes(bytes, true, false, failure);
}

mv_module *mv_open_module(mg_bytes bytes, mv_rejection *failure) {
    return read_bytes(bytes, false, true, failure);
}

/* Other threads may be using the structs, so it writes to nothing of theirs. */
static bool read_functions(mv_reader *reader, mv_rejection *failure) {
    mv_module *module = reader->module;
    const char *table = read_tables(reader, module->directory, FUNCTIONS);
    if (!reader_ok(reader))
        return report(reader, table, failure);
    module->bodies = arena_array(reader->pool, module->function_count, sizeof *module->bodies);
    return (mv_index_functions(module, reader->pool) && module->bodies) || mv_no_memory(failure);
}

bool mv_read_functions(mv_module *module, mv_rejection *failure) {
    if (atomic_load(&module->has_functions))
        return true;
    pthread_mutex_lock(&module->function_lock);
    bool ok = atomic_load(&module->has_functions);
    if (!ok) {
        arena_free(&module->function_pool); /* what a failed attempt left */
        mv_reader reader = open_reader(module, &module->function_pool);
        ok = read_functions(&reader, failure);
        buffer_free(&reader.rows);
        atomic_store(&module->has_functions, ok);
    }
    pthread_mutex_unlock(&module->function_lock);
    return ok;
}

mv_module *mv_module_hold(mv_module *module) {
    atomic_fetch_add(&module->holders, 1);
    return module;
}

void mv_module_free(mv_module *module) {
    if (!module || atomic_fetch_sub(&module->holders, 1) > 1)
        return;
    for (size_t i = 0; module->is_lazy && module->has_functions && i < module->function_count; i++)
        free(module->bodies[i]);
    pthread_mutex_destroy(&module->function_lock);
    arena_free(&module->function_pool);
    arena_free(&module->pool);
    free(module);
}
