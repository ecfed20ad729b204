/* Every module that a real chain has accepted must read, verify, link and disassemble, and every
 * upgrade that mainnet made must be compatible. */
#include "base/bcs.h"
#include "base/file.h"
#include "base/hex.h"
#include "base/json.h"
#include "tests/support/support.h"
#include "vm/move/verify/verify.h"

#include <glob.h>
#include <stdlib.h>

static const uint8_t MAGIC[] = {0xA1, 0x1C, 0xEB, 0x0B};

/* The newest version of each module. */
typedef struct shelf {
    mv_module **modules;
    size_t count;
    size_t capacity;
    size_t upgrades;
} shelf;

static void check(bool ok, const char *source, const mv_rejection *failure) {
    if (!ok)
        FAIL("%s: %s (%s)", source, failure->error.message,
             failure->status ? mg_status_name(failure->status) : "");
}

static size_t place_of(const shelf *all, mv_module_id id) {
    size_t at = 0;
    while (at < all->count && !mv_module_id_equal(all->modules[at]->id, id))
        at++;
    return at;
}

static void add(shelf *all, mg_bytes bytes, const char *source) {
    mv_rejection failure;
    mv_module *module = mv_read_module(bytes, &failure);
    check(module, source, &failure);
    size_t at = place_of(all, module->id);
    if (at < all->count && bytes_equal(all->modules[at]->bytes, bytes)) {
        mv_module_free(module);
        return;
    }
    check(mv_verify_module(module, NULL, &failure) && mv_check_complexity(module, &failure), source,
          &failure);
    if (at < all->count) {
        /* Option became an enum, by an exception that publishing makes for it. */
        mv_upgrade_rules rules = {.check_layout = strcmp(module->id.name, "option") != 0};
        check(mv_check_compatible(all->modules[at], module, rules, &failure), source, &failure);
        mv_module_free(all->modules[at]);
        all->upgrades++;
    } else {
        require(ARRAY_RESERVE(all->modules, all->capacity, at + 1) && all->modules);
        all->count++;
    }
    all->modules[at] = module;
}

static bool resolve(void *context, mv_module_id id, const mv_module **module,
                    mv_rejection *failure) {
    (void)failure;
    const shelf *all = context;
    size_t at = place_of(all, id);
    *module = at < all->count ? all->modules[at] : NULL;
    return true;
}

static void link_all(shelf *all, const char *source) {
    mv_rejection failure;
    for (size_t i = 0; i < all->count; i++)
        check(mv_verify_links(all->modules[i], resolve, all, &failure), source, &failure);
}

static void disassemble(const mv_module *module) {
    arena pool = {0};
    buffer text = {0};
    for (size_t f = 0; f < module->function_count; f++) {
        const mv_instruction *code = mv_decode_body(module, f, &pool);
        require(code);
        for (size_t i = 0; i < module->functions[f].instruction_count; i++) {
            buffer_clear(&text);
            mv_write_instruction(&text, module, &code[i]);
            assert_contains(buffer_string(&text), mg_opcode_describe(code[i].opcode)->name);
        }
    }
    buffer_free(&text);
    arena_free(&pool);
}

/* Empties the shelf, and returns how many modules it held. */
static size_t clear(shelf *all) {
    size_t count = all->count;
    for (size_t i = 0; i < count; i++)
        mv_module_free(all->modules[i]);
    free(all->modules);
    *all = (shelf){0};
    return count;
}

/* In a genesis file each module follows its length, which follows a byte below 0x80. */
static void add_genesis(shelf *all, const char *name) {
    mg_bytes file = test_read(test_corpus_path(name));
    for (size_t at = 8; at + sizeof MAGIC <= file.size; at++) {
        if (memcmp(file.data + at, MAGIC, sizeof MAGIC) != 0)
            continue;
        bcs_reader in = {.input = file, .offset = at - 1};
        while (file.data[in.offset - 1] & 0x80U)
            in.offset--;
        add(all, bcs_read_bytes(&in), name);
        at = in.offset;
    }
}

static void accepts_each_genesis(void **state) {
    (void)state;
    static const char *const NAMES[] = {
        "mainnet-launch.blob", "devnet-2024-02.blob", "devnet-2024-03.blob",
        "devnet-2024-09.blob", "devnet-2025-02.blob", "devnet-2025-10.blob",
        "devnet-2026-03.blob", "devnet-2026-04.blob", "devnet-2026-07.blob",
    };
    size_t total = 0;
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        shelf all = {0};
        add_genesis(&all, NAMES[i]);
        link_all(&all, NAMES[i]);
        for (size_t m = 0; i + 1 == COUNT_OF(NAMES) && m < all.count; m++) {
            mv_rejection failure;
            check(mv_verify_acyclic(all.modules[m], resolve, &all, &failure), NAMES[i], &failure);
            disassemble(all.modules[m]);
        }
        total += clear(&all);
    }
    assert_int_equal(total, 1227);
}

/* The files that match the pattern at each depth below a folder, in the order of their names. */
static glob_t find_files(const char *folder, const char *pattern) {
    glob_t found = {0};
    for (int depth = 0; depth < 6; depth++, folder = test_path(folder, "*"))
        glob(test_path(folder, pattern), depth ? GLOB_APPEND : 0, NULL, &found);
    return found;
}

static void accepts_build_folders(void **state) {
    (void)state;
    static const char *const NAMES[] = {"todo-v6", "board-v7", "facoin-v8", "market-v9"};
    size_t total = 0;
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        shelf all = {0};
        glob_t files = find_files(test_corpus_path(NAMES[i]), "*.mv");
        for (size_t f = 0; f < files.gl_pathc; f++)
            add(&all, test_read(files.gl_pathv[f]), files.gl_pathv[f]);
        globfree(&files);
        link_all(&all, NAMES[i]);
        total += clear(&all);
    }
    assert_int_equal(total, 472);
}

static void add_listed(shelf *all, const char *path) {
    mg_error error;
    json_t *list = json_read_file(path, SIZE_MAX / 2, &error);
    assert_ok(list, error);
    for (size_t i = 0; i < json_array_size(list); i++) {
        buffer bytes = {0};
        const char *hex = json_string_value(json_object_get(json_array_get(list, i), "bytecode"));
        require(hex && hex_read(hex, &bytes, NULL));
        add(all, buffer_bytes(&bytes), path);
        buffer_free(&bytes);
    }
    json_decref(list);
}

static void accepts_the_npm_package(void **state) {
    (void)state;
    const char *folder = test_source_path(".cache/framework");
    if (!test_exists(test_path(folder, "third-party")))
        test_skip("scripts/fetch-framework has not run");
    shelf all = {0};
    glob_t files = find_files(folder, "0x*.json");
    for (size_t f = 0; f < files.gl_pathc; f++)
        add_listed(&all, files.gl_pathv[f]);
    globfree(&files);
    assert_int_equal(clear(&all), 178);
}

/* Reads the next x"..." or vector[1u8,...] of a script, and returns the text after it. */
static const char *next_literal(const char *text, buffer *out) {
    while (*text && strncmp(text, "x\"", 2) != 0 && strncmp(text, "vector[", 7) != 0)
        text++;
    if (*text == 'x') {
        for (text += 2; hex_digit(text[0]) >= 0; text += 2)
            buffer_byte(out, (uint8_t)(hex_digit(text[0]) * 16 + hex_digit(text[1])));
        return text;
    }
    for (unsigned number = 0; *text && *text != ']'; text++) {
        if (*text == 'u') {
            buffer_byte(out, (uint8_t)number);
            number = 0;
            text++;
        } else if (*text >= '0' && *text <= '9') {
            number = number * 10 + (unsigned)(*text - '0');
        }
    }
    return text;
}

static void add_proposal(shelf *all, const char *path) {
    buffer script = {0};
    buffer literal = {0};
    require(file_read(path, SIZE_MAX / 2, &script, NULL));
    for (const char *text = buffer_string(&script); *text; buffer_clear(&literal)) {
        text = next_literal(text, &literal);
        if (literal.size > sizeof MAGIC && memcmp(literal.data, MAGIC, sizeof MAGIC) == 0)
            add(all, buffer_bytes(&literal), path);
    }
    buffer_free(&script);
    buffer_free(&literal);
}

static void accepts_mainnets_upgrades(void **state) {
    (void)state;
    const char *folder = test_corpus_path("mainnet-proposals");
    shelf all = {0};
    add_genesis(&all, "mainnet-launch.blob");
    for (unsigned release = 2; release <= 46; release++) {
        for (int is_patch = 0; is_patch < 2; is_patch++) {
            const char *name = test_format("v1.%u%s", release, is_patch ? ".*" : "");
            glob_t files = find_files(test_path(folder, name), "*.move");
            for (size_t f = 0; f < files.gl_pathc; f++)
                add_proposal(&all, files.gl_pathv[f]);
            globfree(&files);
            link_all(&all, name);
        }
    }
    assert_int_equal(all.upgrades, 1497);
    clear(&all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(accepts_each_genesis),
        cmocka_unit_test(accepts_build_folders),
        cmocka_unit_test(accepts_the_npm_package),
        cmocka_unit_test(accepts_mainnets_upgrades),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
