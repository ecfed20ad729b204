#include "profiler/source/source_lines.h"

#include "base/digest.h"
#include "package/move_source.h"

enum {
    SOURCE_MAX_SIZE = 64 << 20,
    NAME_SEARCH_SIZE = 16 << 10, /* how far the name of an inlined function is looked for */
    CALL_SIZE = 256,             /* from the start of a call to its bracket */
    SEARCH_EFFORT = 1 << 23,     /* steps for one function; past them, calls are placed roughly */
};

/* --- Does the map fit? --- */

static bool has_hash(mg_bytes text, const uint8_t *hash) {
    uint8_t digest[DIGEST_SIZE];
    digest_sha2_256(text, digest);
    return memcmp(digest, hash, DIGEST_SIZE) == 0;
}

/* Git may have changed the line ends since the build; the map counts bytes as they were. */
static bool find_text(module_source *source, mg_bytes text, mg_error *error) {
    source->text = text;
    if (has_hash(text, source->map.file))
        return true;
    uint8_t *other = arena_take(&source->pool, text.size * 2);
    if (!other)
        return error_memory(error);
    for (int with_return = 0; with_return <= 1; with_return++) {
        size_t size = 0;
        for (size_t i = 0; i < text.size; i++) {
            if (text.data[i] == '\r' && i + 1 < text.size && text.data[i + 1] == '\n')
                continue;
            if (text.data[i] == '\n' && with_return)
                other[size++] = '\r';
            other[size++] = text.data[i];
        }
        source->text = (mg_bytes){other, size};
        if (has_hash(source->text, source->map.file))
            return true;
    }
    return error_set(error, MG_ERROR_FORMAT, "its source is not the text that was compiled");
}

/* Whether a span lies in this source's text. */
static bool span_is_own(const module_source *source, source_span span) {
    return memcmp(span.file, source->map.file, DIGEST_SIZE) == 0 && span.start <= span.end &&
           span.end <= source->text.size && span.start < source->text.size;
}

/* Where a symbol, or a word by itself, stands in `text` from `from` on; `text.size` if nowhere. */
static size_t find_word(mg_bytes text, size_t from, mg_bytes word) {
    for (size_t at = from; word.size && at + word.size <= text.size; at++) {
        size_t end = at + word.size;
        if (text.data[at] != word.data[0] || memcmp(text.data + at, word.data, word.size) != 0)
            continue;
        if (!is_word_byte(word.data[0]) || ((at == 0 || !is_word_byte(text.data[at - 1])) &&
                                            (end == text.size || !is_word_byte(text.data[end]))))
            return at;
    }
    return text.size;
}

/* A lifted lambda, or the accessor of a public struct. */
static bool is_generated(const char *name) {
    return strstr(name, "__lambda__") || strchr(name, '$');
}

static bool function_fits(const module_source *source, const mg_bytecode *code, size_t index) {
    const mg_bytecode_function *function = mg_bytecode_function_at(code, index);
    const function_map *map = source_map_function(&source->map, index);
    if (is_generated(function->name))
        return true;
    if (!map || !span_is_own(source, map->name) ||
        map->parameter_count != function->parameter_count)
        return false;
    mg_bytes declared = {source->text.data + map->name.start, map->name.end - map->name.start};
    if (!mg_bytecode_is_script(code) &&
        find_word(declared, 0, text_bytes(function->name)) == declared.size)
        return false;
    return (map->code_count == 0) == (function->instruction_count == 0);
}

/* Some builds of compiler v2 make their maps before a last pass that deletes instructions. One map
 * that runs past its code shows that, and then the others cannot be trusted either. A name with '$'
 * is a function that the compiler made. */
static bool keeps_step(const module_source *source, const mg_bytecode *code, mg_error *error) {
    for (size_t i = 0; i < source->map.function_count; i++) {
        const function_map *map = &source->map.functions[i];
        const mg_bytecode_function *function = mg_bytecode_function_at(code, map->definition);
        if (function && map->code_count && !strchr(function->name, '$') &&
            map->code[map->code_count - 1].offset >= function->instruction_count)
            return error_set(error, MG_ERROR_FORMAT,
                             "its source map is out of step with the function %s: compile with a "
                             "newer compiler, or with MVC_EXP=peephole-optimization=off",
                             function->name);
    }
    return true;
}

static bool index_lines(module_source *source) {
    mg_bytes text = source->text;
    size_t count = 1;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == '\n';
    source->line_starts = arena_new(&source->pool, uint32_t, count);
    source->line_count = 1;
    for (size_t i = 0; source->line_starts && i < text.size; i++)
        if (text.data[i] == '\n')
            source->line_starts[source->line_count++] = (uint32_t)i + 1;
    return source->line_starts != NULL;
}

bool module_source_open(module_source *source, mg_bytes text, mg_bytes map, const mg_bytecode *code,
                        mg_error *error) {
    if (!text.size || !map.size)
        return error_set(error, MG_ERROR_NOT_FOUND, "it has no source%s", text.size ? " map" : "");
    if (text.size > SOURCE_MAX_SIZE)
        return error_set(error, MG_ERROR_LIMIT, "its source has more than %d bytes",
                         SOURCE_MAX_SIZE);
    if (!source_map_read(map, &source->pool, &source->map, error))
        return error_context(error, "its source map cannot be read");
    if (!mg_bytecode_is_script(code) &&
        !bytes_equal(source->map.module, text_bytes(mg_bytecode_name(code))))
        return error_set(error, MG_ERROR_FORMAT, "its source map is that of another module");
    if (!find_text(source, text, error))
        return false;
    for (size_t i = 0; i < mg_bytecode_function_count(code); i++)
        if (!function_fits(source, code, i))
            return error_set(error, MG_ERROR_FORMAT, "its source map does not fit the function %s",
                             mg_bytecode_function_at(code, i)->name);
    return keeps_step(source, code, error) && (index_lines(source) || error_memory(error));
}

void module_source_free(module_source *source) {
    arena_free(&source->pool);
}

/* --- A function's text --- */

static uint32_t line_at(const module_source *source, size_t position) {
    size_t low = 0;
    for (size_t high = source->line_count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        if (source->line_starts[middle] <= position)
            low = middle;
        else
            high = middle;
    }
    return (uint32_t)low + 1;
}

/* The map marks only a function's name. This finds its closing brace, or a native's semicolon. */
static size_t function_end(mg_bytes text, size_t at) {
    size_t depth = 0;
    while (at < text.size) {
        size_t next = skip_prose(text, at);
        if (next != at) {
            at = next;
            continue;
        }
        uint8_t byte = text.data[at++];
        depth += byte == '{';
        if ((byte == '}' && depth-- <= 1) || (byte == ';' && depth == 0))
            return at;
    }
    return text.size;
}

static const char *copy_lines(const module_source *source, uint32_t first, uint32_t last,
                              arena *pool) {
    size_t start = source->line_starts[first - 1];
    size_t end = last < source->line_count ? source->line_starts[last] - 1 : source->text.size;
    char *copy = arena_take(pool, end - start + 2);
    if (!copy)
        return NULL;
    char *out = copy;
    for (size_t i = start; i < end; i++)
        if (source->text.data[i] != '\r')
            *out++ = (char)(source->text.data[i] ? source->text.data[i] : ' ');
    memcpy(out, "\n", 2);
    return copy;
}

/* --- A function's lines --- */

typedef struct line_finder {
    const module_source *source;
    const function_map *map;
    size_t start; /* of the function's text */
    size_t body;
    size_t end;
    size_t last_call; /* of an inline function, where one was found */
    size_t effort;    /* what is left for searching the text */
    uint32_t previous_line;
    /* The inlined call that was met last: its first span, all that it has covered, and its line. */
    source_span inlined_first;
    source_span inlined_extent;
    uint32_t inlined_line;
} line_finder;

static bool is_inside(const line_finder *finder, source_span span) {
    return span_is_own(finder->source, span) && span.start >= finder->start &&
           span.start < finder->end;
}

/* What a block does itself, such as returning, happens at its closing brace. */
static uint32_t line_of(const line_finder *finder, source_span span) {
    bool is_block = finder->source->text.data[span.start] == '{' && span.end > span.start &&
                    span.end <= finder->end;
    return line_at(finder->source, is_block ? span.end - 1 : span.start);
}

/* The name of the function whose text holds a position. */
static mg_bytes enclosing_name(mg_bytes text, size_t position) {
    for (size_t at = position; at > 0 && position - at < NAME_SEARCH_SIZE; at--) {
        if (!stands_at(text, at, "fun ") || is_word_byte(text.data[at - 1]))
            continue;
        size_t end = at + strlen("fun ");
        while (end < text.size && is_word_byte(text.data[end]))
            end++;
        return (mg_bytes){text.data + at + strlen("fun "), end - at - strlen("fun ")};
    }
    return (mg_bytes){0};
}

/* The line nearest to `line` that names the function around `span`; `line` if none does. */
static uint32_t line_naming(const line_finder *finder, source_span span, uint32_t line) {
    const module_source *source = finder->source;
    mg_bytes name = enclosing_name(source->text, span.start);
    size_t near = source->line_starts[line - 1];
    size_t from = near > finder->start + NAME_SEARCH_SIZE ? near - NAME_SEARCH_SIZE : finder->start;
    mg_bytes body = {source->text.data,
                     near + NAME_SEARCH_SIZE < finder->end ? near + NAME_SEARCH_SIZE : finder->end};
    uint32_t best = line;
    uint32_t best_distance = UINT32_MAX;
    for (size_t at = find_word(body, from, name); at < body.size;
         at = find_word(body, at + 1, name)) {
        uint32_t found = line_at(source, at);
        uint32_t distance = found > line ? found - line : line - found;
        bool is_call = stands_at(body, at + name.size, "(") || stands_at(body, at + name.size, "<");
        if (is_call && distance <= best_distance) {
            best = found;
            best_distance = distance;
        }
    }
    return best;
}

/* Whether `span` goes on with the inlined call before it, after the body of a lambda. */
static bool continues_inlined(const line_finder *finder, source_span span) {
    const source_span *extent = &finder->inlined_extent;
    return extent->file && memcmp(span.file, extent->file, DIGEST_SIZE) == 0 &&
           span.start >= extent->start && span.start < extent->end &&
           (span.start != finder->inlined_first.start || span.end != finder->inlined_first.end);
}

/* Whether some instruction comes from the call whose name stands at `position`. */
static bool is_mapped_call(const line_finder *finder, size_t position) {
    const uint8_t *text = finder->source->text.data;
    size_t start = position; /* of the whole expression, at the earliest */
    while (start > finder->start && position - start < CALL_SIZE &&
           !strchr("(={;,", text[start - 1]))
        start--;
    for (size_t i = 0; i < finder->map->code_count; i++) {
        source_span span = finder->map->code[i].span;
        if (span.start >= start && span.start <= position && span.end > position &&
            is_inside(finder, span))
            return true;
    }
    return false;
}

/* The line of the first call, on the lines `first` to `last`, that left no instruction of its own;
 * or 0. */
static uint32_t line_of_unmapped_call(line_finder *finder, uint32_t first, uint32_t last) {
    const module_source *source = finder->source;
    size_t at = source->line_starts[first - 1];
    size_t end = last < source->line_count ? source->line_starts[last] : source->text.size;
    end = end < finder->end ? end : finder->end;
    at = at > finder->body ? at : finder->body;
    if (finder->last_call >= at && finder->last_call < end)
        at = finder->last_call + 1;
    while (at < end && finder->effort) {
        size_t next = skip_prose(source->text, at);
        bool is_call =
            next == at && source->text.data[at] == '(' && at > 0 &&
            (is_word_byte(source->text.data[at - 1]) || source->text.data[at - 1] == '>');
        size_t work = is_call ? finder->map->code_count : 1;
        finder->effort -= work < finder->effort ? work : finder->effort;
        if (is_call && !is_mapped_call(finder, at)) {
            finder->last_call = at;
            return line_at(source, at);
        }
        at = next > at ? next : at + 1;
    }
    return 0;
}

/* Where the inlined code that starts at this entry of the map was called. The map does not say:
 * the call lies between the code before it, such as its arguments, and the code after it. */
static uint32_t calling_line(line_finder *finder, size_t index) {
    const function_map *map = finder->map;
    uint32_t before =
        finder->previous_line ? finder->previous_line : line_at(finder->source, finder->start);
    uint32_t after = line_at(finder->source, finder->end ? finder->end - 1 : 0);
    size_t next = index;
    while (next < map->code_count && !is_inside(finder, map->code[next].span))
        next++;
    if (next < map->code_count)
        after = line_of(finder, map->code[next].span);
    uint32_t line = line_of_unmapped_call(finder, before, after > before ? after : before);
    if (!line)
        line = finder->previous_line ? before : after;
    source_span span = map->code[index].span;
    if (!span_is_own(finder->source, span) || finder->effort < NAME_SEARCH_SIZE)
        return line;
    finder->effort -= NAME_SEARCH_SIZE;
    return line_naming(finder, span, line);
}

/* Inlined code is mapped to the inline function's own text, and is charged to its call. */
static uint32_t inlined_line(line_finder *finder, size_t index) {
    const function_map *map = finder->map;
    source_span span = map->code[index].span;
    source_span *extent = &finder->inlined_extent;
    bool starts_run = index == 0 || is_inside(finder, map->code[index - 1].span);
    if (starts_run && !continues_inlined(finder, span)) {
        finder->inlined_line = calling_line(finder, index);
        finder->inlined_first = *extent = span;
    } else if (memcmp(span.file, extent->file, DIGEST_SIZE) == 0) {
        extent->start = span.start < extent->start ? span.start : extent->start;
        extent->end = span.end > extent->end ? span.end : extent->end;
    }
    return finder->inlined_line;
}

bool module_source_fill(const module_source *source, mg_log_function *function, arena *pool) {
    const function_map *map = source_map_function(&source->map, function->definition);
    if (!map || !span_is_own(source, map->name) || strchr(function->name, '$'))
        return true;
    line_finder finder = {
        .source = source, .map = map, .start = map->name.start, .effort = SEARCH_EFFORT};
    for (finder.body = finder.start;
         finder.body < source->text.size && source->text.data[finder.body] != '{';)
        finder.body++;
    finder.end =
        is_generated(function->name) ? map->name.end : function_end(source->text, finder.start);
    uint32_t first = line_at(source, finder.start);
    uint32_t last = finder.end > finder.start ? line_at(source, finder.end - 1) : first;
    const char *text = copy_lines(source, first, last, pool);
    uint32_t *lines = arena_new(pool, uint32_t, function->instruction_count);
    if (!text || !lines)
        return false;
    uint32_t line = first;
    for (size_t offset = 0, next = 0; offset < function->instruction_count; offset++) {
        for (; next < map->code_count && map->code[next].offset <= offset; next++) {
            if (is_inside(&finder, map->code[next].span))
                line = finder.previous_line = line_of(&finder, map->code[next].span);
            else
                line = inlined_line(&finder, next);
        }
        lines[offset] = line;
    }
    function->first_line = first;
    function->source = text;
    function->lines = lines;
    function->line_count = function->instruction_count;
    return true;
}
