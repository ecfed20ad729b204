#include "package/source_map.h"

#include "base/bcs.h"
#include "base/digest.h"

#include <stdlib.h>

enum {
    SPAN_SIZE = DIGEST_SIZE + 8,
};

typedef struct map_reader {
    bcs_reader in;
    arena *pool;
    bool has_variants; /* since enums, a struct has a list of fields for each variant */
    bool is_out_of_memory;
} map_reader;

static source_span read_span(bcs_reader *in) {
    source_span span = {.file = bcs_read_raw(in, DIGEST_SIZE).data};
    span.start = (uint32_t)bcs_read_uint(in, 4);
    span.end = (uint32_t)bcs_read_uint(in, 4);
    return span;
}

/* Skips a list of names that each have `size` bytes after them, and gives their count. */
static size_t skip_names(bcs_reader *in, size_t size) {
    size_t count = bcs_read_count(in);
    for (size_t i = 0; i < count && !in->problem; i++) {
        (void)bcs_read_bytes(in);
        (void)bcs_read_raw(in, size);
    }
    return count;
}

static void skip_structs(map_reader *reader) {
    bcs_reader *in = &reader->in;
    for (size_t left = bcs_read_count(in); left && !in->problem; left--) {
        (void)bcs_read_raw(in, 2 + SPAN_SIZE);
        (void)skip_names(in, SPAN_SIZE);
        size_t lists = reader->has_variants ? bcs_read_count(in) : 1;
        for (; lists && !in->problem; lists--)
            (void)bcs_read_raw(in, bcs_read_count(in) * SPAN_SIZE);
    }
}

/* Room for a list whose items each start with an index and a span. */
static void *take_list(map_reader *reader, size_t item_size, size_t *count) {
    *count = bcs_read_count(&reader->in);
    if (*count > bcs_left(&reader->in) / (2 + SPAN_SIZE))
        bcs_fail(&reader->in, "a list is cut short");
    void *items = reader->in.problem ? NULL : arena_array(reader->pool, *count, item_size);
    if (!items && !reader->in.problem) {
        reader->is_out_of_memory = true;
        bcs_fail(&reader->in, "out of memory");
    }
    *count = items ? *count : 0;
    return items;
}

static void read_function(map_reader *reader, function_map *function) {
    bcs_reader *in = &reader->in;
    function->definition = (uint16_t)bcs_read_uint(in, 2);
    function->name = read_span(in);
    (void)skip_names(in, SPAN_SIZE); /* type parameters */
    size_t names_start = in->offset;
    function->parameter_count = skip_names(in, SPAN_SIZE);
    (void)skip_names(in, SPAN_SIZE); /* locals */
    function->local_names = bcs_read_since(in, names_start);
    (void)skip_names(in, 2); /* labels */
    code_span *code = take_list(reader, sizeof *code, &function->code_count);
    for (size_t i = 0; i < function->code_count; i++) {
        code[i].offset = (uint16_t)bcs_read_uint(in, 2);
        code[i].span = read_span(in);
    }
    function->code = code;
    (void)bcs_read_bool(in); /* whether it is native */
}

/* Items that start with a uint16_t. BCS orders a map by its keys' bytes, which are little-endian.
 */
static int compare_indices(const void *a, const void *b) {
    return *(const uint16_t *)a - *(const uint16_t *)b;
}

static bool read_layout(map_reader *reader, source_map *map, mg_error *error) {
    bcs_reader *in = &reader->in;
    *map = (source_map){.file = read_span(in).file};
    if (bcs_read_bool(in)) {
        (void)bcs_read_address(in);
        map->module = bcs_read_bytes(in);
    }
    skip_structs(reader);
    function_map *functions = take_list(reader, sizeof *functions, &map->function_count);
    for (size_t i = 0; i < map->function_count; i++)
        read_function(reader, &functions[i]);
    (void)skip_names(in, 2); /* constants */
    if (reader->is_out_of_memory)
        return error_memory(error);
    if (!bcs_finish(in, error) || !functions)
        return false;
    qsort(functions, map->function_count, sizeof *functions, compare_indices);
    for (size_t i = 0; i < map->function_count; i++)
        qsort((void *)functions[i].code, functions[i].code_count, sizeof(code_span),
              compare_indices);
    map->functions = functions;
    return true;
}

/* The file has no version: the layout that reads to its very end is the one. */
bool source_map_read(mg_bytes bytes, arena *pool, source_map *map, mg_error *error) {
    map_reader newer = {.in = bcs_open(bytes), .pool = pool, .has_variants = true};
    map_reader older = {.in = bcs_open(bytes), .pool = pool};
    if (read_layout(&newer, map, error))
        return true;
    if (newer.is_out_of_memory)
        return false;
    return read_layout(&older, map, NULL) || (older.is_out_of_memory && error_memory(error));
}

const function_map *source_map_function(const source_map *map, size_t definition) {
    uint16_t key = (uint16_t)definition;
    return bsearch(&key, map->functions, map->function_count, sizeof *map->functions,
                   compare_indices);
}

const char *const *source_map_local_names(const function_map *function, arena *pool,
                                          size_t *count) {
    bcs_reader in = bcs_open(function->local_names);
    const char **names = arena_new(pool, const char *, in.input.size / SPAN_SIZE);
    *count = 0;
    while (names && bcs_left(&in) > 0) { /* the parameters, and then the locals */
        for (size_t left = bcs_read_count(&in); left > 0; left--) {
            mg_bytes name = bcs_read_bytes(&in);
            (void)bcs_read_raw(&in, SPAN_SIZE);
            names[*count] = arena_text(pool, name.data, name.size);
            if (!names[(*count)++])
                return NULL;
        }
    }
    return names;
}
