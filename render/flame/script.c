#include "render/flame/script.h"

#include "base/decimal.h"
#include "render/flame/picture.h"

/* What JSON has only inside strings, where an escape may stand for it. */
#define MARKUP "<>&"

/* --- Values --- */

static bool is_plain_ascii(char byte) {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

void script_string(buffer *out, const char *lead, const char *text) {
    buffer_text(out, lead);
    size_t size = 0;
    while (is_plain_ascii(text[size]))
        size++;
    if (text[size]) {
        json_to_buffer(out, json_string(text), JSON_ENSURE_ASCII);
        return;
    }
    buffer_byte(out, '"');
    buffer_add(out, text, size);
    buffer_byte(out, '"');
}

void script_amount(buffer *out, const char *lead, uint64_t amount) {
    buffer_text(out, lead);
    if (amount > INT64_MAX)
        json_to_buffer(out, json_amount(amount), 0);
    else
        decimal_write_u64(out, amount);
}

void script_flag(buffer *out, const char *lead, bool flag) {
    buffer_text(out, lead);
    buffer_text(out, flag ? "true" : "false");
}

void script_numbers(buffer *out, const uint64_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        decimal_write_u64(out, numbers[i]);
        buffer_byte(out, ',');
    }
}

size_t script_text_size(const char *text) {
    static const uint8_t MORE[0x80] = {['<'] = 5, ['>'] = 5, ['&'] = 5, ['"'] = 1, ['\\'] = 1};
    size_t size = 3;
    for (const uint8_t *at = (const uint8_t *)text; *at; at++)
        size += *at >= 0x80 ? 6 : 1 + MORE[*at];
    return size;
}

/* --- Display names --- */

/* Adds text to a display name's entry: "" if it is the same as the text before it. */
static void add_spelling(script_data *data, const char *text, const char *previous) {
    text = strcmp(text, previous) == 0 ? "" : text;
    script_string(&data->names, ",", text);
    data->size += script_text_size(text);
}

static void add_index(buffer *out, const char *lead, uint32_t index) {
    buffer_text(out, lead);
    script_amount(out, index == MG_NONE ? "-" : "", index == MG_NONE ? 1 : index);
}

uint32_t script_name(script_data *data, display_name *name) {
    view *v = data->view;
    if (!name)
        return 0;
    if (name->exported)
        return name->exported - 1;
    add_index(&data->names, data->name_count ? ",[" : "[", name->link.function);
    add_index(&data->names, ",", name->link.line);
    const char *previous = display_name_title(v, name);
    add_spelling(data, name->is_line ? "" : link_place(v, name->link), "");
    add_spelling(data, previous, "");
    for (size_t i = 0; i < SPELLING_COUNT; previous = name->spellings[i++])
        add_spelling(data, display_name_spellings(v, name)[i], previous);
    buffer_byte(&data->names, ']');
    data->size += 16;
    name->exported = ++data->name_count;
    return name->exported - 1;
}

/* --- The whole --- */

void script_put(script_data *data, const char *key, json_t *value) {
    buffer_format(&data->text, "%c\"%s\":", data->text.size ? ',' : '{', key);
    json_to_buffer(&data->text, value, JSON_ENSURE_ASCII | JSON_COMPACT);
}

void script_open(script_data *data, view *v) {
    *data = (script_data){.view = v};
    json_t *tones = json_array();
    for (size_t i = 0; i < TONE_COUNT; i++)
        json_push(v, tones,
                  json_pack("[os]", json_sprintf("#%06x", TONES[i].color), TONES[i].legend));
    script_put(data, "tones", tones);
    script_put(data, "feeTone", json_integer(TONE_FEE));
    script_put(data, "scalingFactor", json_amount(v->log->gas_scaling_factor));
    script_put(data, "metrics",
               json_pack("{si si si si si si si}", "pixel", PIXEL, "row", ROW_HEIGHT, "gap",
                         FRAME_GAP, "narrowest", NARROWEST_FRAME, "advance", LABEL_ADVANCE, "inset",
                         LABEL_INSET, "baseline", LABEL_BASELINE));
}

/* Writes JSON so that it is safe as the content of an HTML or XML element, and frees it. */
static void write_in_markup(view *v, buffer *json) {
    const char *at = buffer_string(json);
    view_need(v, !json->failed);
    while (*at && view_drain(v)) {
        size_t size = strcspn(at, MARKUP);
        view_write(v, at, size);
        at += size;
        if (*at) {
            buffer_text(v->out, *at == '<' ? "\\u003c" : *at == '>' ? "\\u003e" : "\\u0026");
            at++;
        }
    }
    buffer_free(json);
}

void script_close(script_data *data) {
    view *v = data->view;
    buffer_text(v->out, "<script id=\"data\" type=\"application/json\">");
    write_in_markup(v, &data->text);
    buffer_text(v->out, ",\"terms\":[");
    write_in_markup(v, &data->names);
    buffer_text(v->out, "]}\n</script>\n");
}
