/* The assembler's declarations. It reads the text three times, so that their order is free. */
#include "tests/support/assembly.h"

#include "base/digest.h"
#include "base/hex.h"

#include <stdlib.h>

typedef enum pass {
    TYPES,
    SIGNATURES,
    BODIES
} pass;

enum {
    USE = 1,
    NATIVE = 2, /* these two are a function's flags in a file */
    ENTRY = 4,
    PUBLIC = 8,
    FRIEND = 16,
    PERSISTENT = 32,
    MODULE_LOCK = 64,
};

typedef struct source_file {
    assembly *a;
    pass pass;
    bool is_script;
    buffer tail; /* what follows the tables */
} source_file;

static size_t identifier(assembly *a, const char *name) {
    buffer row = {0};
    bcs_write_string(&row, name);
    return asm_intern(a, ASM_IDENTIFIERS, &row);
}

/* Appends the handle of "ADDRESS::module", and returns what follows a second "::". */
static const char *module_id(assembly *a, const char *path, buffer *out) {
    size_t address_size = strcspn(path, ":");
    const char *address_text = arena_text(&a->pool, path, address_size);
    mg_address address;
    if (!address_text || !path[address_size] || !mg_address_parse(address_text, &address, NULL))
        asm_fail(a, "expected ADDRESS::module");
    path += address_size + 2;
    size_t name_size = strcspn(path, ":");
    buffer row = {0};
    bcs_write_address(&row, &address);
    bcs_write_uleb(out, asm_intern(a, ASM_ADDRESSES, &row));
    bcs_write_uleb(out, identifier(a, test_copy(path, name_size)));
    return path + name_size + (path[name_size] ? 2 : 0);
}

/* The start of a handle: its module and its name. */
static void handle_name(assembly *a, const char *path, buffer *out) {
    buffer module = {0};
    bool is_own = !strchr(path, ':');
    const char *name = is_own ? path : module_id(a, path, &module);
    bcs_write_uleb(out, is_own ? 0 : asm_intern(a, ASM_MODULES, &module));
    bcs_write_uleb(out, identifier(a, name));
}

static void type_parameters(assembly *a, bool of_struct, buffer *out) {
    buffer items = {0};
    size_t count = 0;
    for (bool any = asm_accept(a, "<"); any && asm_more(a, ">"); count++) {
        bool is_phantom = asm_accept(a, "phantom");
        asm_define(a, ASM_TYPE_PARAMETER, asm_take(a), count);
        buffer_byte(&items, asm_accept(a, ":") ? asm_abilities(a, false) : 0);
        if (of_struct)
            buffer_byte(&items, is_phantom);
    }
    asm_counted(out, count, &items);
}

static void skip_braces(assembly *a) {
    asm_expect(a, "{");
    while (!asm_accept(a, "}")) {
        if (asm_at(a, "{"))
            skip_braces(a);
        else
            asm_take(a);
    }
}

/* Names the member at `position` of `owner`, and returns its path. */
static const char *member_name(assembly *a, const char *owner, size_t position, buffer *out) {
    const char *path = asm_join(a, owner, ".", a->token);
    asm_define(a, ASM_MEMBER, path, position);
    bcs_write_uleb(out, identifier(a, asm_take(a)));
    return path;
}

static void fields(assembly *a, const char *owner, buffer *out) {
    buffer items = {0};
    size_t count = 0;
    for (bool any = asm_accept(a, "{"); any && asm_more(a, "}"); count++) {
        member_name(a, owner, count, &items);
        asm_expect(a, ":");
        asm_type(a, &items);
    }
    asm_counted(out, count, &items);
}

static void variants(assembly *a, const char *owner, buffer *out) {
    buffer items = {0};
    size_t count = 0;
    for (asm_expect(a, "{"); asm_more(a, "}"); count++)
        fields(a, member_name(a, owner, count, &items), &items);
    asm_counted(out, count, &items);
}

static void struct_declaration(source_file *file, unsigned modifiers, bool is_enum) {
    assembly *a = file->a;
    const char *name = asm_take(a);
    buffer row = {0};
    buffer parameters = {0};
    handle_name(a, name, &row);
    type_parameters(a, true, &parameters);
    buffer_byte(&row, asm_accept(a, "has") ? asm_abilities(a, true) : 0);
    buffer_add(&row, parameters.data, parameters.size);
    buffer_free(&parameters);
    if (file->pass == TYPES)
        asm_define(a, ASM_TYPE, name, asm_append(a, ASM_STRUCT_HANDLES, &row));
    buffer_free(&row);
    if (file->pass != SIGNATURES || modifiers & USE) {
        if (asm_at(a, "{"))
            skip_braces(a);
        return;
    }
    bcs_write_uleb(&row, asm_lookup(a, ASM_TYPE, name));
    buffer_byte(&row, modifiers & NATIVE ? 1 : is_enum ? 3 : 2);
    if (!(modifiers & NATIVE))
        (is_enum ? variants : fields)(a, name, &row);
    asm_define(a, ASM_DEFINITION, name, asm_append(a, ASM_STRUCTS, &row));
}

static size_t parameters(assembly *a, size_t *count) {
    buffer types = {0};
    asm_expect(a, "(");
    for (*count = 0; asm_more(a, ")"); ++*count) {
        if (asm_next_is(a, ":")) {
            asm_define(a, ASM_LOCAL, asm_take(a), *count);
            asm_take(a);
        }
        asm_type(a, &types);
    }
    return asm_signature(a, *count, &types);
}

static size_t results(assembly *a) {
    buffer types = {0};
    if (!asm_accept(a, ":"))
        return asm_signature(a, 0, &types);
    if (asm_accept(a, "("))
        return asm_signature(a, asm_types(a, ")", &types), &types);
    asm_type(a, &types);
    return asm_signature(a, 1, &types);
}

static void acquires(source_file *file, buffer *out) {
    assembly *a = file->a;
    buffer items = {0};
    size_t count = 0;
    for (; asm_accept(a, count ? "," : "acquires"); count++) {
        const char *name = asm_take(a);
        bcs_write_uleb(&items, file->pass == BODIES ? asm_lookup(a, ASM_DEFINITION, name) : 0);
    }
    asm_counted(out, count, &items);
}

static void accesses(assembly *a, buffer *out) {
    enum {
        NO = 1,
        YES = 2,
        ANY = 1,
        ONE_STRUCT = 4
    };
    bool is_pure = asm_accept(a, "pure");
    buffer items = {0};
    size_t count = 0;
    for (; asm_at(a, "reads") || asm_at(a, "writes"); count++) {
        buffer_byte(&items, asm_take(a)[0] == 'r' ? 1 : 2);
        buffer_byte(&items, asm_accept(a, "!") ? YES : NO);
        bool any = asm_accept(a, "*");
        buffer_byte(&items, any ? ANY : ONE_STRUCT);
        if (!any)
            bcs_write_uleb(&items, asm_lookup(a, ASM_TYPE, asm_take(a)));
        buffer_byte(&items, ANY);
    }
    buffer_byte(out, is_pure || count ? YES : NO);
    if (is_pure || count)
        asm_counted(out, count, &items);
}

static void attributes(assembly *a, unsigned modifiers, buffer *out) {
    buffer items = {0};
    if (modifiers & PERSISTENT)
        buffer_byte(&items, 1);
    if (modifiers & MODULE_LOCK)
        buffer_byte(&items, 2);
    if (asm_accept(a, "packs"))
        buffer_byte(&items, 3);
    size_t count = items.size;
    bool packs_variant = asm_accept(a, "packs_variant");
    if (packs_variant || asm_accept(a, "borrows")) {
        buffer_byte(&items, packs_variant ? 4 : 9);
        asm_integer(a, 2, &items);
        count++;
    }
    asm_counted(out, count, &items);
}

static void main_declaration(source_file *file) {
    assembly *a = file->a;
    size_t parameter_count;
    asm_take(a);
    buffer_clear(&file->tail);
    type_parameters(a, false, &file->tail);
    bcs_write_uleb(&file->tail, parameters(a, &parameter_count));
    if (a->version >= 8)
        accesses(a, &file->tail);
    if (file->pass == BODIES)
        asm_body(a, parameter_count, &file->tail);
    else
        skip_braces(a);
}

static void function_declaration(source_file *file, unsigned modifiers) {
    assembly *a = file->a;
    const char *name = asm_take(a);
    buffer handle = {0};
    buffer constraints = {0};
    size_t parameter_count;
    handle_name(a, name, &handle);
    type_parameters(a, false, &constraints);
    bcs_write_uleb(&handle, parameters(a, &parameter_count));
    bcs_write_uleb(&handle, results(a));
    buffer_add(&handle, constraints.data, constraints.size);
    buffer_free(&constraints);

    buffer def = {0};
    bcs_write_uleb(&def, file->pass == BODIES ? asm_lookup(a, ASM_FUNCTION, name) : 0);
    buffer_byte(&def, modifiers & PUBLIC ? 1 : modifiers & FRIEND ? 3 : 0);
    buffer_byte(&def, modifiers & (NATIVE | ENTRY));
    acquires(file, &def);
    if (a->version >= 7)
        accesses(a, &handle);
    if (a->version >= 8)
        attributes(a, modifiers, &handle);
    if (file->pass == SIGNATURES)
        asm_define(a, ASM_FUNCTION, name, asm_append(a, ASM_FUNCTION_HANDLES, &handle));
    bool has_body = !(modifiers & (USE | NATIVE));
    if (has_body && file->pass == BODIES)
        asm_body(a, parameter_count, &def);
    else if (has_body)
        skip_braces(a);
    if (file->pass == BODIES && !(modifiers & USE))
        asm_append(a, ASM_FUNCTIONS, &def);
    buffer_free(&handle);
    buffer_free(&def);
}

static void constant(assembly *a, buffer *row) {
    buffer value = {0};
    asm_expect(a, ":");
    asm_type(a, row);
    asm_expect(a, "=");
    require(row->data);
    asm_value(a, row->data, &value);
    asm_counted(row, value.size, &value);
}

static unsigned read_modifiers(assembly *a) {
    static const char *const NAMES[] = {"use",    "native",     "entry",      "public",
                                        "friend", "persistent", "module_lock"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (asm_accept(a, NAMES[i]))
            return 1U << i | read_modifiers(a);
    return 0;
}

static void other_declaration(source_file *file, unsigned modifiers) {
    assembly *a = file->a;
    buffer row = {0};
    asm_table_tag table = ASM_FRIENDS;
    if (asm_accept(a, "const")) {
        table = ASM_CONSTANTS;
        const char *name = asm_take(a);
        if (file->pass == SIGNATURES)
            asm_define(a, ASM_CONSTANT, name, a->tables[table].count);
        constant(a, &row);
    } else if (asm_accept(a, "metadata")) {
        table = ASM_METADATA;
        bcs_write_bytes(&row, asm_bytes(a));
        bcs_write_bytes(&row, asm_bytes(a));
    } else if (modifiers == FRIEND) {
        module_id(a, asm_take(a), &row);
    } else {
        asm_fail(a, "expected a declaration");
    }
    if (file->pass == SIGNATURES)
        asm_append(a, table, &row);
    buffer_free(&row);
}

static void declaration(source_file *file) {
    assembly *a = file->a;
    for (size_t space = ASM_TYPE_PARAMETER; space < ASM_SPACE_COUNT; space++)
        a->symbols[space] = NULL;
    unsigned modifiers = read_modifiers(a);
    if (asm_at(a, "struct") || asm_at(a, "enum"))
        struct_declaration(file, modifiers, asm_take(a)[0] == 'e');
    else if (file->pass == TYPES && *a->token)
        asm_take(a); /* the rest may name types that are still to come */
    else if (!asm_accept(a, "fun"))
        other_declaration(file, modifiers);
    else if (file->is_script && !(modifiers & USE))
        main_declaration(file);
    else
        function_declaration(file, modifiers);
}

static void read_source(source_file *file) {
    assembly *a = file->a;
    a->token = NULL;
    a->rest = a->text;
    asm_take(a);
    file->is_script = asm_accept(a, "script");
    if (!file->is_script) {
        buffer self = {0};
        asm_expect(a, "module");
        module_id(a, asm_take(a), &self);
        buffer_clear(&file->tail);
        bcs_write_uleb(&file->tail, asm_intern(a, ASM_MODULES, &self));
    }
    a->version = asm_accept(a, "version") ? (uint32_t)asm_number(a) : 10;
    while (*a->token)
        declaration(file);
}

static void write_tables(const assembly *a, buffer *out) {
    buffer directory = {0};
    buffer contents = {0};
    size_t count = 0;
    for (size_t tag = 0; tag < ASM_TABLE_COUNT; tag++) {
        const struct asm_table *table = &a->tables[tag];
        if (table->count == 0)
            continue;
        size_t start = contents.size;
        for (size_t i = 0; i < table->count; i++)
            buffer_add(&contents, table->rows[i].data, table->rows[i].size);
        buffer_byte(&directory, (uint8_t)tag);
        bcs_write_uleb(&directory, start);
        bcs_write_uleb(&directory, contents.size - start);
        count++;
    }
    asm_counted(out, count, &directory);
    buffer_add(out, contents.data, contents.size);
    buffer_free(&contents);
}

static void keep_as_seed(mg_bytes module) {
    const char *folder = getenv("MOVEGAS_TEST_MODULES");
    uint8_t hash[DIGEST_SIZE];
    char digits[2 * DIGEST_SIZE + 1];
    if (!folder)
        return;
    digest_sha3_256(module, hash);
    test_write(test_path(folder, hex_format((mg_bytes){hash, sizeof hash}, digits)), module);
}

mg_bytes assemble(const char *text) {
    assembly a = {.text = text};
    source_file file = {.a = &a};
    for (file.pass = TYPES; file.pass <= BODIES; file.pass++)
        read_source(&file);

    buffer out = {0};
    buffer_text(&out, "\xA1\x1C\xEB\x0B");
    bcs_write_uint(&out, a.version | (a.version >= 7 ? 0x0A000000U : 0), 4);
    write_tables(&a, &out);
    buffer_add(&out, file.tail.data, file.tail.size);
    require(!out.failed);
    mg_bytes bytes = {(const uint8_t *)test_copy(out.data, out.size), out.size};

    buffer_free(&out);
    buffer_free(&file.tail);
    for (size_t tag = 0; tag < ASM_TABLE_COUNT; tag++)
        free(a.tables[tag].rows);
    arena_free(&a.pool);
    keep_as_seed(bytes);
    return bytes;
}
