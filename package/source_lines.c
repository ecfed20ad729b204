#include "package/source_lines.h"

#include "base/digest.h"

enum {
    NAME_SEARCH_TOKENS = 4096, /* how far the name of an inlined function is looked for */
    CALL_TOKENS = 64,          /* from the start of a call to its bracket */
    SEARCH_EFFORT = 1 << 23,   /* steps for one function; past them, calls are placed roughly */
};

/* --- The text. A position in it is a count of bytes. --- */

bool source_text_index(source_text *text, arena *pool) {
    mg_bytes bytes = text->bytes;
    size_t count = 1;
    for (size_t i = 0; i < bytes.size; i++)
        count += bytes.data[i] == '\n';
    text->line_starts = arena_new(pool, uint32_t, count);
    text->line_count = 1;
    for (size_t i = 0; text->line_starts && i < bytes.size; i++)
        if (bytes.data[i] == '\n')
            text->line_starts[text->line_count++] = (uint32_t)i + 1;
    return text->line_starts && move_tokenize(bytes, pool, &text->tokens);
}

bool source_text_holds(const source_text *text, source_span span) {
    return memcmp(span.file, text->hash, DIGEST_SIZE) == 0 && span.start <= span.end &&
           span.end <= text->bytes.size && span.start < text->bytes.size;
}

static uint32_t line_at(const source_text *text, size_t position) {
    size_t low = 0;
    for (size_t high = text->line_count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        if (text->line_starts[middle] <= position)
            low = middle;
        else
            high = middle;
    }
    return (uint32_t)low + 1;
}

static size_t line_start_at(const source_text *text, size_t position) {
    return text->line_starts[line_at(text, position) - 1];
}

/* Bytes that continue a character of UTF-8 do not count. */
static uint32_t column_at(const source_text *text, size_t position) {
    uint32_t column = 1;
    for (size_t at = line_start_at(text, position); at < position; at++)
        column += (text->bytes.data[at] & 0xC0) != 0x80;
    return column;
}

static size_t position_of(const source_text *text, const move_token *token) {
    return (size_t)((const uint8_t *)token->text - text->bytes.data);
}

/* The first token that starts at the position or after it. */
static const move_token *token_from(const source_text *text, size_t position) {
    token_span range = text->tokens;
    while (range.at < range.end) {
        const move_token *middle = range.at + (range.end - range.at) / 2;
        if (position_of(text, middle) < position)
            range.at = middle + 1;
        else
            range.end = middle;
    }
    return range.at;
}

/* --- A function's text --- */

/* The positions of a function's name, of its body, and just past its end. */
typedef struct extent {
    size_t start;
    size_t body;
    size_t end;
} extent;

/* It ends with its closing brace, or a native's semicolon. */
static extent function_extent(const source_text *text, size_t start) {
    token_span in = {token_from(text, start), text->tokens.end};
    while (in.at < in.end && !token_is(in.at, "{") && !token_is(in.at, ";"))
        in.at++;
    if (in.at == in.end)
        return (extent){start, text->bytes.size, text->bytes.size};
    size_t body = position_of(text, in.at);
    span_step_over(&in);
    return (extent){start, body, position_of(text, in.at - 1) + in.at[-1].size};
}

static bool copy_extent(const source_text *text, extent range, arena *pool,
                        mg_function_source *function) {
    uint32_t last = line_at(text, range.end > range.start ? range.end - 1 : range.start);
    size_t start = line_start_at(text, range.start);
    size_t end = last < text->line_count ? text->line_starts[last] - 1 : text->bytes.size;
    char *out = arena_take(pool, end - start + 2);
    if (!out)
        return false;
    function->text = out;
    function->first_line = line_at(text, range.start);
    function->name_column = column_at(text, range.start);
    for (size_t i = start; i < end; i++)
        if (text->bytes.data[i] != '\r')
            *out++ = (char)(text->bytes.data[i] ? text->bytes.data[i] : ' ');
    memcpy(out, "\n", 2);
    return true;
}

bool copy_function_text(const source_text *text, const move_token *name, arena *pool,
                        mg_function_source *function) {
    return copy_extent(text, function_extent(text, position_of(text, name)), pool, function);
}

/* --- A function's places --- */

typedef struct place_finder {
    const source_text *text;
    const function_map *map;
    extent function;
    size_t last_call; /* of an inline function, where one was found */
    size_t effort;    /* what is left for searching the text */
    bool has_previous;
    size_t previous; /* the place of the function's own code that was met last */
    /* The inlined call that was met last: its first span, all that it has covered, and its place.
     */
    source_span inlined_first;
    source_span inlined_extent;
    size_t inlined_place;
} place_finder;

static bool is_inside(const place_finder *finder, source_span span) {
    return source_text_holds(finder->text, span) && span.start >= finder->function.start &&
           span.start < finder->function.end;
}

/* What a block does itself, such as returning, happens at its closing brace. */
static size_t place_of(const place_finder *finder, source_span span) {
    bool is_block = finder->text->bytes.data[span.start] == '{' && span.end > span.start &&
                    span.end <= finder->function.end;
    return is_block ? span.end - 1 : span.start;
}

/* The name of the function whose text holds a position; or NULL. */
static const move_token *enclosing_name(const source_text *text, size_t position) {
    const move_token *at = token_from(text, position);
    for (size_t left = NAME_SEARCH_TOKENS; left > 0 && at > text->tokens.at; left--, at--)
        if (at < text->tokens.end && token_is(at - 1, "fun"))
            return at;
    return NULL;
}

/* The call nearest to `near` that names the function around `span`; `near` if there is none. */
static size_t call_naming(const place_finder *finder, source_span span, size_t near) {
    const source_text *text = finder->text;
    const move_token *name = enclosing_name(text, span.start);
    const move_token *middle = token_from(text, near);
    token_span in = {token_from(text, finder->function.start),
                     token_from(text, finder->function.end)};
    in.at = middle - in.at > NAME_SEARCH_TOKENS ? middle - NAME_SEARCH_TOKENS : in.at;
    in.end = in.end - middle > NAME_SEARCH_TOKENS ? middle + NAME_SEARCH_TOKENS : in.end;
    uint32_t line = line_at(text, near);
    uint32_t best_distance = UINT32_MAX;
    for (; name && in.end - in.at >= 2; in.at++) {
        uint32_t distance = in.at->line > line ? in.at->line - line : line - in.at->line;
        if (distance <= best_distance && bytes_equal(token_text(in.at), token_text(name)) &&
            (token_is(in.at + 1, "(") || token_is(in.at + 1, "<"))) {
            near = position_of(text, in.at);
            best_distance = distance;
        }
    }
    return near;
}

/* Whether `span` goes on with the inlined call before it, after the body of a lambda. */
static bool continues_inlined(const place_finder *finder, source_span span) {
    const source_span *covered = &finder->inlined_extent;
    return covered->file && memcmp(span.file, covered->file, DIGEST_SIZE) == 0 &&
           span.start >= covered->start && span.start < covered->end &&
           (span.start != finder->inlined_first.start || span.end != finder->inlined_first.end);
}

/* Whether some instruction comes from the call that this bracket belongs to. */
static bool is_mapped_call(const place_finder *finder, const move_token *bracket) {
    const source_text *text = finder->text;
    const move_token *first = bracket; /* of the whole expression, at the earliest */
    while (first > text->tokens.at && bracket - first < CALL_TOKENS &&
           !strchr("(={;,", first[-1].text[0]))
        first--;
    size_t start = position_of(text, first);
    size_t position = position_of(text, bracket);
    for (size_t i = 0; i < finder->map->code_count; i++) {
        source_span span = finder->map->code[i].span;
        if (span.start >= start && span.start <= position && span.end > position &&
            is_inside(finder, span))
            return true;
    }
    return false;
}

static bool opens_call(const source_text *text, const move_token *token) {
    if (token == text->tokens.at || !token_is(token, "("))
        return false;
    const move_token *before = token - 1;
    return before->text + before->size == token->text &&
           (token_is_word(before) || before->text[0] == '>');
}

/* Finds the first call, on the lines of `from` to `to`, that left no instruction of its own. */
static bool find_unmapped_call(place_finder *finder, size_t from, size_t to, size_t *place) {
    const source_text *text = finder->text;
    uint32_t last = line_at(text, to);
    size_t end = last < text->line_count ? text->line_starts[last] : text->bytes.size;
    end = end < finder->function.end ? end : finder->function.end;
    from = line_start_at(text, from);
    from = from > finder->function.body ? from : finder->function.body;
    if (finder->last_call >= from && finder->last_call < end)
        from = finder->last_call + 1;
    const move_token *stop = token_from(text, end);
    for (const move_token *at = token_from(text, from); at < stop && finder->effort; at++) {
        bool is_call = opens_call(text, at);
        size_t work = is_call ? finder->map->code_count : 1;
        finder->effort -= work < finder->effort ? work : finder->effort;
        if (is_call && !is_mapped_call(finder, at)) {
            finder->last_call = position_of(text, at);
            *place = position_of(text, at - 1);
            return true;
        }
    }
    return false;
}

/* Where the inlined code that starts at this entry of the map was called. The map does not say:
 * the call lies between the code before it, such as its arguments, and the code after it. */
static size_t calling_place(place_finder *finder, size_t index) {
    const function_map *map = finder->map;
    const extent *function = &finder->function;
    size_t before = finder->has_previous ? finder->previous : function->start;
    size_t after = function->end > function->start ? function->end - 1 : function->start;
    size_t next = index;
    while (next < map->code_count && !is_inside(finder, map->code[next].span))
        next++;
    if (next < map->code_count)
        after = place_of(finder, map->code[next].span);
    size_t place;
    if (!find_unmapped_call(finder, before, after > before ? after : before, &place))
        place = finder->has_previous ? before : after;
    source_span span = map->code[index].span;
    const size_t work = (size_t)3 * NAME_SEARCH_TOKENS;
    if (!source_text_holds(finder->text, span) || finder->effort < work)
        return place;
    finder->effort -= work;
    return call_naming(finder, span, place);
}

/* Inlined code is mapped to the inline function's own text, and is charged to its call. */
static size_t inlined_place(place_finder *finder, size_t index) {
    const function_map *map = finder->map;
    source_span span = map->code[index].span;
    source_span *covered = &finder->inlined_extent;
    bool starts_run = index == 0 || is_inside(finder, map->code[index - 1].span);
    if (starts_run && !continues_inlined(finder, span)) {
        finder->inlined_place = calling_place(finder, index);
        finder->inlined_first = *covered = span;
    } else if (covered->file && memcmp(span.file, covered->file, DIGEST_SIZE) == 0) {
        covered->start = span.start < covered->start ? span.start : covered->start;
        covered->end = span.end > covered->end ? span.end : covered->end;
    }
    return finder->inlined_place;
}

static size_t place_of_entry(place_finder *finder, size_t index) {
    source_span span = finder->map->code[index].span;
    if (!is_inside(finder, span))
        return inlined_place(finder, index);
    finder->has_previous = true;
    finder->previous = place_of(finder, span);
    return finder->previous;
}

bool map_function(const source_text *text, const function_map *map, bool is_lambda,
                  size_t instruction_count, arena *pool, mg_function_source *function) {
    place_finder finder = {.text = text,
                           .map = map,
                           .function = function_extent(text, map->name.start),
                           .effort = SEARCH_EFFORT};
    if (is_lambda)
        finder.function.end = map->name.end;
    uint32_t *lines = arena_new(pool, uint32_t, instruction_count);
    uint32_t *columns = arena_new(pool, uint32_t, instruction_count);
    if (!lines || !columns || !copy_extent(text, finder.function, pool, function))
        return false;
    uint32_t line = function->first_line;
    uint32_t column = function->name_column;
    for (size_t offset = 0, next = 0; offset < instruction_count; offset++) {
        for (; next < map->code_count && map->code[next].offset <= offset; next++) {
            size_t place = place_of_entry(&finder, next);
            line = line_at(text, place);
            column = column_at(text, place);
        }
        lines[offset] = line;
        columns[offset] = column;
    }
    function->has_lines = true;
    function->lines = lines;
    function->columns = columns;
    return true;
}
