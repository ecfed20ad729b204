#include "run/batch/splitter.h"

#include <movegas/batch.h>

static bool is_line_end(uint8_t byte) {
    return byte == '\n' || byte == '\r';
}

static bool is_space(uint8_t byte) {
    return byte == ' ' || byte == '\t' || is_line_end(byte);
}

/* Files that were joined have a byte-order mark each. No JSON starts with one of its bytes. */
static bool is_of_mark(uint8_t byte) {
    return byte == 0xEF || byte == 0xBB || byte == 0xBF;
}

static void append(splitter *s, const uint8_t *bytes, size_t size) {
    s->size += size;
    if (s->size > MG_BATCH_MAX_ENTRY_SIZE)
        s->problem = "the entry is longer than 16 MiB";
    else
        buffer_add(&s->text, bytes, size);
}

static void begin(splitter *s, split_place place) {
    buffer_clear(&s->text);
    s->line = s->lines_ended + 1;
    s->size = 0;
    s->problem = NULL;
    s->place = place;
    s->depth = 0;
    s->in_string = s->is_escaped = false;
}

static bool end(splitter *s, split_place next) {
    while (s->text.size > 0 && is_space(s->text.data[s->text.size - 1]))
        s->text.size--;
    s->place = next;
    s->size = 0;
    return true;
}

/* No string goes on past its line, so one lost quote does not swallow the rest. */
static void follow_nesting(splitter *s, uint8_t byte) {
    if (s->in_string) {
        s->in_string = !is_line_end(byte) && (s->is_escaped || byte != '"');
        s->is_escaped = s->in_string && !s->is_escaped && byte == '\\';
    } else if (byte == '"') {
        s->in_string = true;
    } else if (byte == '{' || byte == '[') {
        s->depth++;
    } else if ((byte == '}' || byte == ']') && s->depth > 0) {
        s->depth--;
    }
}

static void skip(splitter *s, mg_bytes *input, size_t size) {
    uint8_t last = input->data[size - 1];
    s->lines_ended += last == '\r' || (last == '\n' && s->previous != '\r');
    s->previous = last;
    input->data += size;
    input->size -= size;
}

static bool feed_line(splitter *s, mg_bytes *input) {
    const uint8_t *stop = memchr(input->data, '\n', input->size);
    size_t size = stop ? (size_t)(stop - input->data) : input->size;
    stop = memchr(input->data, '\r', size);
    size = stop ? (size_t)(stop - input->data) : size;
    if (size > 0) {
        append(s, input->data, size);
        skip(s, input, size);
        return false;
    }
    end(s, SPLIT_BETWEEN);
    if (s->text.size != 1 || s->text.data[0] != '{')
        return true;
    s->place = SPLIT_OBJECT;
    s->depth = 1;
    return false;
}

static bool feed_nested(splitter *s, mg_bytes *input) {
    uint8_t byte = input->data[0];
    bool is_object = s->place == SPLIT_OBJECT;
    if (is_object && byte == '{' && s->depth == 1 && is_line_end(s->previous))
        return end(s, SPLIT_BETWEEN); /* it was never closed, and this is the next */
    if (!is_object && !s->in_string && s->depth == 0 && (byte == ',' || byte == ']'))
        return end(s, SPLIT_BETWEEN_ITEMS);
    follow_nesting(s, byte);
    append(s, &byte, 1);
    skip(s, input, 1);
    return is_object && s->depth == 0 && end(s, SPLIT_BETWEEN);
}

static void feed_between(splitter *s, mg_bytes *input) {
    uint8_t byte = input->data[0];
    bool in_array = s->place == SPLIT_BETWEEN_ITEMS;
    if (in_array ? byte == ']' : byte == '[' && !s->has_lines) {
        s->place = in_array ? SPLIT_BETWEEN : SPLIT_BETWEEN_ITEMS;
    } else if (!is_space(byte) && !(in_array ? byte == ',' : is_of_mark(byte))) {
        s->has_lines |= !in_array;
        begin(s, in_array ? SPLIT_ITEM : SPLIT_LINE);
        return;
    }
    skip(s, input, 1);
}

bool splitter_feed(splitter *s, mg_bytes *input) {
    while (input->size > 0) {
        if (s->place == SPLIT_BETWEEN || s->place == SPLIT_BETWEEN_ITEMS)
            feed_between(s, input);
        else if (s->place == SPLIT_LINE ? feed_line(s, input) : feed_nested(s, input))
            return true;
    }
    return false;
}

bool splitter_finish(splitter *s) {
    if (s->place == SPLIT_BETWEEN)
        return false;
    if (s->place == SPLIT_ITEM)
        return end(s, SPLIT_BETWEEN_ITEMS);
    if (s->place == SPLIT_BETWEEN_ITEMS) {
        begin(s, SPLIT_ITEM);
        s->problem = "the input ends inside an array: \"]\" is missing";
    }
    return end(s, SPLIT_BETWEEN);
}
