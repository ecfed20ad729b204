/* For developers: compiles a package with the compiler library of @initia/builder.js, and gives
 * its modules the metadata that the Aptos CLI would. compile.sh runs it.
 *
 *     compile_package LIBRARY PACKAGE BYTECODE_VERSION [--test | --run-tests]
 *     compile_package --convert MODULE.mv SOURCE.move */
#include "base/bcs.h"
#include "base/file.h"
#include "base/hex.h"
#include "vm/aptos/publish/metadata.h"

#include <dlfcn.h>
#include <stdlib.h>

enum {
    METADATA_TABLE = 0x10,
    MAX_ATTRIBUTES = 1024,
    NAME_SIZE = 256,
    APTOS_VERSION_MARK = 0x0A, /* the last byte of the version, from bytecode 7 on */
};

/* --- Compiling --- */

typedef struct borrowed_bytes {
    bool is_none;
    const uint8_t *data;
    size_t size;
} borrowed_bytes;

typedef struct owned_bytes {
    bool is_none;
    char *data;
    size_t size;
    size_t capacity;
} owned_bytes;

static bool compile(const char *library_path, const char *package, unsigned version,
                    const char *mode, mg_error *error) {
    bool is_test = mode != NULL;
    bool runs_tests = is_test && strcmp(mode, "--run-tests") == 0;
    void *library = dlopen(library_path, RTLD_NOW);
    owned_bytes (*build)(owned_bytes *, borrowed_bytes) =
        library ? dlsym(library, "build_move_package") : NULL;
    owned_bytes (*test)(owned_bytes *, borrowed_bytes, borrowed_bytes) =
        library ? dlsym(library, "test_move_package") : NULL;
    if (!build || !test)
        return error_set(error, MG_ERROR_IO, "%s is not Initia's compiler library", library_path);
    /* Verbose, dev, test, docs, ABIs, no install folder, force, fetch only, skip git. */
    const uint8_t flags[] = {0, is_test, is_test, 0, 0, 0, 1, 0, 1};
    buffer request = {0};
    buffer_byte(&request, true);
    bcs_write_string(&request, package);
    buffer_add(&request, flags, sizeof flags);
    bcs_write_uint(&request, version, sizeof(uint32_t));
    bcs_write_string(&request, "2.0"); /* the compiler, and the language: 2.1 counts as unstable */
    bcs_write_string(&request, "2.0");
    bcs_write_uleb(&request, 0); /* no further named addresses */
    owned_bytes problem = {.is_none = true};
    bool ok = buffer_check(&request, error);
    borrowed_bytes arguments = {false, request.data, request.size};
    /* No filter, statistics or storage dump; ignore warnings; no coverage. */
    const uint8_t test_flags[] = {0, 0, 0, 1, 0};
    if (ok && runs_tests)
        test(&problem, arguments, (borrowed_bytes){false, test_flags, sizeof test_flags});
    else if (ok)
        build(&problem, arguments);
    buffer_free(&request);
    return ok && (problem.is_none ||
                  error_set(error, MG_ERROR_FORMAT, "%.*s", (int)problem.size, problem.data));
}

/* --- Attributes --- */

typedef struct attribute_list {
    ap_attribute items[MAX_ATTRIBUTES];
    size_t count;
} attribute_list;

static void add(attribute_list *list, ap_attribute attribute) {
    if (list->count == MAX_ATTRIBUTES || !attribute.owner)
        abort();
    list->items[list->count++] = attribute;
}

/* "aptos_framework::m::S" or "NAME::m::S", with a number for the address. */
static const char *group_name(const mv_module *module, const char *path, arena *pool) {
    const char *rest = strstr(path, "::");
    char own[MG_ADDRESS_TEXT_SIZE];
    if (!rest || strncmp(path, "0x", 2) == 0)
        return arena_string(pool, path);
    bool is_framework = strncmp(path, "aptos_framework:", strlen("aptos_framework:")) == 0;
    return arena_format(pool, "%s%s",
                        is_framework ? "0x1" : mg_address_format(module->id.address, own), rest);
}

/* Initia's compiler drops the attributes that only Aptos has, so they are read from the source. */
static void scan_source(const mv_module *module, const char *source, arena *pool,
                        attribute_list *structs, attribute_list *functions) {
    for (const char *at = strstr(source, "#["); at; at = strstr(at + 1, "#[")) {
        char argument[NAME_SIZE];
        char name[NAME_SIZE];
        ap_attribute found = {.kind = AP_ATTRIBUTE_RANDOMNESS};
        if (sscanf(at, "#[resource_group_member ( group = %255[^ )]", argument) == 1)
            found = (ap_attribute){.kind = AP_ATTRIBUTE_GROUP_MEMBER,
                                   .argument = group_name(module, argument, pool)};
        else if (sscanf(at, "#[resource_group ( scope = %255[^ )]", argument) == 1)
            found = (ap_attribute){.kind = AP_ATTRIBUTE_GROUP,
                                   .argument = arena_string(pool, argument)};
        else if (strncmp(at, "#[randomness", strlen("#[randomness")) != 0)
            continue;
        bool is_function = found.kind == AP_ATTRIBUTE_RANDOMNESS;
        const char *item = strstr(at, is_function ? "fun " : "struct ");
        if (!item || sscanf(item, "%*s %255[A-Za-z0-9_]", name) != 1 ||
            (is_function ? mv_find_function : mv_find_struct)(module, name) == MV_NONE)
            continue;
        found.owner = arena_string(pool, name);
        add(is_function ? functions : structs, found);
    }
}

/* As BCS sorts a map's keys, for names under 128 bytes. */
static int compare_owners(const void *left, const void *right) {
    const char *a = ((const ap_attribute *)left)->owner;
    const char *b = ((const ap_attribute *)right)->owner;
    return strlen(a) == strlen(b) ? strcmp(a, b) : (int)strlen(a) - (int)strlen(b);
}

static void write_attributes(buffer *out, attribute_list *list, const ap_attributes *compiled) {
    for (size_t i = 0; i < compiled->count; i++)
        add(list, compiled->items[i]);
    ap_attribute *items = list->items;
    qsort(items, list->count, sizeof *items, compare_owners);
    size_t owners = 0;
    for (size_t i = 0; i < list->count; i++)
        owners += i == 0 || compare_owners(&items[i - 1], &items[i]) != 0;
    bcs_write_uleb(out, owners);
    for (size_t i = 0, end = 0; i < list->count;) {
        while (end < list->count && compare_owners(&items[i], &items[end]) == 0)
            end++;
        bcs_write_string(out, items[i].owner);
        bcs_write_uleb(out, end - i);
        for (; i < end; i++) {
            buffer_byte(out, items[i].kind);
            bcs_write_uleb(out, items[i].argument != NULL);
            if (items[i].argument)
                bcs_write_string(out, items[i].argument);
        }
    }
}

/* --- The module's file --- */

static void write_metadata_table(buffer *out, const mv_module *module, const char *source) {
    static attribute_list structs;
    static attribute_list functions;
    arena pool = {0};
    ap_metadata compiled;
    out->failed |= !ap_read_metadata(module, &pool, &compiled);
    scan_source(module, source, &pool, &structs, &functions);
    buffer value = {0};
    mg_bytes errors = compiled.is_present ? compiled.errors : (mg_bytes){(const uint8_t[]){0}, 1};
    buffer_add(&value, errors.data, errors.size);
    write_attributes(&value, &structs, &compiled.structs);
    write_attributes(&value, &functions, &compiled.functions);

    const mv_metadata *compiler = mv_find_metadata(module, AP_METADATA_COMPILER);
    if (compiler) {
        bcs_write_bytes(out, compiler->key);
        bcs_write_bytes(out, compiler->value);
    }
    if (errors.size > 1 || structs.count + functions.count > 0) {
        bcs_write_string(out, AP_METADATA_V1);
        bcs_write_bytes(out, buffer_bytes(&value));
    }
    out->failed |= value.failed;
    buffer_free(&value);
    arena_free(&pool);
}

/* The file is a header, a directory of tables, their content, and the module's own handle. */
static void write_module(buffer *out, const mv_module *module, mg_bytes metadata) {
    bcs_reader in = bcs_open(module->bytes);
    buffer_add(out, bcs_read_raw(&in, sizeof(uint64_t)).data, sizeof(uint64_t));
    if (module->version >= 7 && !out->failed)
        out->data[sizeof(uint64_t) - 1] = APTOS_VERSION_MARK;
    size_t count = bcs_read_count(&in);
    bcs_reader directory = in;
    for (size_t field = 0; field < 3 * count; field++)
        bcs_read_uleb(&in, UINT32_MAX);
    buffer content = {0};
    size_t old_size = 0;
    bcs_write_uleb(out, count);
    for (; count > 0; count--) {
        uint8_t kind = bcs_read_u8(&directory);
        mg_bytes table = {module->bytes.data + in.offset + bcs_read_uleb(&directory, UINT32_MAX),
                          0};
        table.size = bcs_read_uleb(&directory, UINT32_MAX);
        old_size += table.size;
        if (kind == METADATA_TABLE)
            table = metadata;
        buffer_byte(out, kind);
        bcs_write_uleb(out, content.size);
        bcs_write_uleb(out, table.size);
        buffer_add(&content, table.data, table.size);
    }
    bcs_read_raw(&in, old_size);
    buffer_add(out, content.data, content.size);
    buffer_add(out, module->bytes.data + in.offset, bcs_left(&in));
    out->failed |= content.failed;
    buffer_free(&content);
}

static bool convert(const char *module_path, const char *source_path, mg_error *error) {
    buffer file = {0};
    buffer source = {0};
    buffer metadata = {0};
    mv_rejection rejection;
    mv_module *module = NULL;
    bool ok = file_read(module_path, MV_MAX_FILE_SIZE, &file, error) &&
              file_read(source_path, MV_MAX_FILE_SIZE, &source, error);
    if (ok) {
        module = mv_read_module(buffer_bytes(&file), &rejection);
        ok = module ||
             error_set(error, MG_ERROR_FORMAT, "%s: %s", module_path, rejection.error.message);
    }
    if (module) {
        write_metadata_table(&metadata, module, buffer_string(&source));
        buffer_clear(&file);
        write_module(&file, module, buffer_bytes(&metadata));
        ok = buffer_check(&metadata, error) && buffer_check(&file, error) &&
             file_write(module_path, buffer_bytes(&file), error);
    }
    mv_module_free(module);
    buffer_free(&file);
    buffer_free(&source);
    buffer_free(&metadata);
    return ok;
}

int main(int count, char **arguments) {
    mg_error error = {.message = "see compile.sh for how to run this"};
    bool ok = false;
    if (count == 4 && strcmp(arguments[1], "--convert") == 0)
        ok = convert(arguments[2], arguments[3], &error);
    else if (count == 4 || count == 5)
        ok = compile(arguments[1], arguments[2], (unsigned)strtoul(arguments[3], NULL, 10),
                     arguments[4], &error);
    if (!ok)
        (void)fprintf(stderr, "%s\n", error.message);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
