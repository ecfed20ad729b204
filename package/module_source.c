/* Deciding how much of a module's source and source map fits the code that ran. A map that fits
 * the package's own bytecode serves each function whose instructions are the same in both. */
#include "package/source_lines.h"

#include "base/hex.h"
#include "package/declarations.h"
#include "package/line_ends.h"

#include <stdlib.h>

enum {
    MAX_SOURCE_SIZE = 64 << 20
};

struct mg_module_source {
    arena pool;
    const mg_package_unit *unit;
    const mg_bytecode *code;
    const mg_bytecode *built; /* what the unit compiled to; `code` if it has no bytecode */
    mg_bytecode *own_built;
    bool is_same_module;
    bool map_fits;   /* it fits `built` and the text */
    mg_error misfit; /* its code is MG_OK if there is none */
    source_map map;
    buffer compiled_text; /* with the line ends that the compiler saw */
    source_text text;
    module_declarations declared;
    const mg_function_source **functions; /* those that were asked for, by their index in `code` */
};

/* --- Is it the same code? Unless memory runs out, a failure here means that it is not. --- */

static const char *past_address(const char *text) {
    if (strncmp(text, "0x", 2) != 0)
        return text;
    for (text += 2; hex_digit(*text) >= 0;)
        text++;
    return text;
}

static bool differ_only_in_addresses(const char *a, const char *b) {
    for (;; a++, b++) {
        if (past_address(a) != a && past_address(b) != b) {
            a = past_address(a);
            b = past_address(b);
        }
        if (*a != *b || *a == '\0')
            return *a == *b;
    }
}

static bool other_code(mg_error *error) {
    return error_set(error, MG_ERROR_FORMAT, "its bytecode is not the code that ran");
}

static bool same_function(const mg_module_source *source, size_t in_code, size_t in_built,
                          mg_error *error) {
    const mg_bytecode_function *a = mg_bytecode_function_at(source->code, in_code);
    const mg_bytecode_function *b = mg_bytecode_function_at(source->built, in_built);
    if (strcmp(a->name, b->name) != 0 || a->instruction_count != b->instruction_count ||
        a->parameter_count != b->parameter_count)
        return other_code(error);
    bool is_same = true;
    for (size_t i = 0; is_same && i < a->instruction_count; i++) {
        char *ran = mg_bytecode_instruction_text(source->code, in_code, i, error);
        char *built = mg_bytecode_instruction_text(source->built, in_built, i, error);
        is_same = ran && built && (differ_only_in_addresses(ran, built) || other_code(error));
        mg_free(ran);
        mg_free(built);
    }
    return is_same;
}

static bool same_constants(const mg_bytecode *a, const mg_bytecode *b, mg_error *error) {
    bool is_same =
        mg_bytecode_constant_count(a) == mg_bytecode_constant_count(b) || other_code(error);
    for (size_t i = 0; is_same && i < mg_bytecode_constant_count(a); i++) {
        if (bytes_equal(mg_bytecode_constant_value(a, i), mg_bytecode_constant_value(b, i)))
            continue;
        char *type = mg_bytecode_constant_type(a, i, error);
        is_same = type && (strstr(type, "address") || other_code(error));
        mg_free(type);
    }
    return is_same;
}

/* Equal but for addresses and metadata, which publishing may change. */
static bool same_module(const mg_module_source *source, mg_error *error) {
    size_t count = mg_bytecode_function_count(source->code);
    bool is_same = (mg_bytecode_function_count(source->built) == count || other_code(error)) &&
                   same_constants(source->code, source->built, error);
    for (size_t i = 0; is_same && i < count; i++)
        is_same = same_function(source, i, i, error);
    return is_same;
}

/* --- Does the map fit? --- */

static bool is_lambda(const char *name) {
    return strstr(name, "__lambda__") != NULL;
}

/* The accessor of a public struct, or what compiler v1 adds to keep a test build off the chain. */
static bool has_no_source(const char *name) {
    return strchr(name, '$') || strcmp(name, "unit_test_poison") == 0;
}

static bool names_function(mg_bytes declared, const char *name, arena *pool, bool *is_named) {
    token_span in;
    if (!move_tokenize(declared, pool, &in))
        return false;
    for (*is_named = false; in.at < in.end; in.at++)
        *is_named |= token_is(in.at, name);
    return true;
}

static bool check_function(mg_module_source *source, size_t index, mg_error *error) {
    const mg_bytecode_function *function = mg_bytecode_function_at(source->built, index);
    const function_map *map = source_map_function(&source->map, index);
    if (has_no_source(function->name))
        return true;
    /* Some builds of compiler v2 make their maps before a last pass that deletes instructions. One
     * map that runs past its code shows that, and then the others cannot be trusted either. */
    if (map && map->code_count > 0 &&
        map->code[map->code_count - 1].offset >= function->instruction_count)
        return error_set(error, MG_ERROR_FORMAT,
                         "its source map is out of step with the function %s: compile with a "
                         "newer compiler, or with MVC_EXP=peephole-optimization=off",
                         function->name);
    if (is_lambda(function->name))
        return true;
    bool fits = map && source_text_holds(&source->text, map->name) &&
                map->parameter_count == function->parameter_count &&
                (map->code_count == 0) == (function->instruction_count == 0);
    if (fits && !mg_bytecode_is_script(source->built) &&
        !names_function(
            (mg_bytes){source->text.bytes.data + map->name.start, map->name.end - map->name.start},
            function->name, &source->pool, &fits))
        return error_memory(error);
    return fits || error_set(error, MG_ERROR_FORMAT, "its source map does not fit the function %s",
                             function->name);
}

static bool check_map(mg_module_source *source, mg_error *error) {
    const mg_package_unit *unit = source->unit;
    if (!unit->source.size || !unit->source_map.size)
        return error_set(error, MG_ERROR_NOT_FOUND, "it has no source%s",
                         unit->source.size ? " map" : "");
    if (!source_map_read(unit->source_map, &source->pool, &source->map, error))
        return error_context(error, "its source map cannot be read");
    if (!mg_bytecode_is_script(source->built) &&
        !bytes_equal(source->map.module, text_bytes(mg_bytecode_name(source->built))))
        return error_set(error, MG_ERROR_FORMAT, "its source map is that of another module");
    if (!find_line_ends(unit->source, source->map.file, &source->compiled_text))
        return buffer_check(&source->compiled_text, error) &&
               error_set(error, MG_ERROR_FORMAT, "its source is not the text that was compiled");
    source->text.bytes = buffer_bytes(&source->compiled_text);
    source->text.hash = source->map.file;
    for (size_t i = 0; i < mg_bytecode_function_count(source->built); i++)
        if (!check_function(source, i, error))
            return false;
    return true;
}

/* --- Opening --- */

static bool open_built(mg_module_source *source, mg_error *error) {
    mg_bytes bytecode = source->unit->bytecode;
    source->built = source->code;
    if (bytecode.size == 0)
        return true;
    source->own_built = mg_bytecode_is_script(source->code)
                            ? mg_bytecode_open_script(bytecode, error)
                            : mg_bytecode_open_module(bytecode, error);
    source->built = source->own_built;
    return source->built != NULL;
}

/* False if memory runs out. */
static bool examine(mg_module_source *source) {
    mg_error *misfit = &source->misfit;
    if (source->unit->source.size > MAX_SOURCE_SIZE)
        return !error_set(misfit, MG_ERROR_LIMIT, "its source has more than %d bytes",
                          MAX_SOURCE_SIZE);
    if (!open_built(source, misfit))
        return misfit->code != MG_ERROR_MEMORY;
    source->text.bytes = source->unit->source;
    mg_error problem;
    source->map_fits = check_map(source, &problem);
    if (!source->map_fits)
        *misfit = problem;
    if (misfit->code == MG_ERROR_MEMORY)
        return false;
    source->is_same_module = source->built == source->code || same_module(source, misfit);
    return misfit->code != MG_ERROR_MEMORY && source_text_index(&source->text, &source->pool);
}

mg_module_source *mg_module_source_open(const mg_package_unit *unit, const mg_bytecode *code,
                                        mg_error *error) {
    mg_module_source *source = calloc(1, sizeof *source);
    if (source) {
        source->unit = unit;
        source->code = code;
        source->functions =
            arena_new(&source->pool, const mg_function_source *, mg_bytecode_function_count(code));
    }
    if (source && source->functions && examine(source))
        return source;
    mg_module_source_close(source);
    (void)error_memory(error);
    return NULL;
}

void mg_module_source_close(mg_module_source *source) {
    if (!source)
        return;
    mg_bytecode_close(source->own_built);
    buffer_free(&source->compiled_text);
    arena_free(&source->pool);
    free(source);
}

const char *mg_module_source_misfit(const mg_module_source *source) {
    return source->misfit.code == MG_OK ? NULL : source->misfit.message;
}

/* --- One function. These are false if memory runs out. --- */

static bool copy_declared(mg_module_source *source, const char *name,
                          mg_function_source *function) {
    if (!source->declared.unit &&
        !read_declarations_in(source->text.tokens, source->unit, &source->pool, &source->declared))
        return false;
    const module_item *item = declared_item(&source->declared, ITEM_FUNCTION, text_bytes(name));
    return !item || copy_function_text(&source->text, item->name, &source->pool, function);
}

static bool find_function(mg_module_source *source, size_t index, mg_function_source *function) {
    const mg_bytecode_function *ran = mg_bytecode_function_at(source->code, index);
    if (!source->built || has_no_source(ran->name))
        return true;
    size_t in_built = index;
    mg_error problem = {0};
    function->is_same_code =
        source->is_same_module || (mg_bytecode_find_function(source->built, ran->name, &in_built) &&
                                   same_function(source, index, in_built, &problem));
    if (problem.code == MG_ERROR_MEMORY)
        return false;
    const function_map *map = function->is_same_code && source->map_fits
                                  ? source_map_function(&source->map, in_built)
                                  : NULL;
    if (!map || !source_text_holds(&source->text, map->name))
        return copy_declared(source, ran->name, function);
    if (!map_function(&source->text, map, is_lambda(ran->name), ran->instruction_count,
                      &source->pool, function))
        return false;
    function->local_names = source_map_local_names(map, &source->pool, &function->local_name_count);
    return function->local_names != NULL;
}

const mg_function_source *mg_module_source_function(mg_module_source *source, size_t index,
                                                    mg_error *error) {
    static const mg_function_source absent = {.text = ""};
    if (index >= mg_bytecode_function_count(source->code))
        return &absent;
    if (source->functions[index])
        return source->functions[index];
    mg_function_source *function = arena_copy(&source->pool, &absent, sizeof absent);
    if (function && find_function(source, index, function))
        source->functions[index] = function;
    else
        (void)error_memory(error);
    return source->functions[index];
}
