#include "base/text.h"

#include <unistr.h>
#include <uniwidth.h>

#define NOT_UTF8 UINT32_MAX

typedef struct character {
    uint32_t code; /* or NOT_UTF8, for one stray byte */
    size_t size;
} character;

static character decode(const char *text) {
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] < 0x80)
        return (character){bytes[0], 1};
    ucs4_t code;
    int size = u8_mbtoucr(&code, bytes, strnlen(text, 4));
    return size > 0 ? (character){code, (size_t)size} : (character){NOT_UTF8, 1};
}

static bool is_control(uint32_t code) {
    bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069) ||
                    code == 0x200E || code == 0x200F;
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || reorders || (code | 1) == 0xFFFF;
}

static const char *xml_entity(char byte) {
    switch (byte) {
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '&':
        return "&amp;";
    case '"':
        return "&quot;";
    case '\'':
        return "&#39;";
    case '\n':
        return "&#10;";
    default:
        return NULL;
    }
}

/* What the style writes in place of a byte that is special to it, or NULL. */
static const char *replacement(char byte, char previous, escaping style) {
    if (byte == '\t' && style != ESCAPE_UTF8)
        return "    ";
    switch (style) {
    case ESCAPE_LINES:
        return byte == '\n' ? "\n" : NULL;
    case ESCAPE_XML:
        return xml_entity(byte);
    case ESCAPE_FOLDED:
        return byte == ';' ? "\\x3b" : NULL;
    case ESCAPE_MARKDOWN:
        if (byte == '|')
            return previous == '\\' ? "\\x7c" : "\\|";
        return byte == '`' ? "\\x60" : NULL;
    default:
        return NULL;
    }
}

/* Whether it is printable ASCII that every style leaves as it is. */
static bool is_plain(char byte) {
    static const bool SPECIAL[0x80] = {['<'] = true,  ['>'] = true, ['&'] = true, ['"'] = true,
                                       ['\''] = true, [';'] = true, ['|'] = true, ['`'] = true};
    return byte >= ' ' && byte <= '~' && !SPECIAL[(uint8_t)byte];
}

void text_escape(buffer *out, const char *text, escaping style) {
    const char *start = text;
    const char *pending = text; /* the start of what can be copied as it is */
    while (*text) {
        if (is_plain(*text)) {
            text++;
            continue;
        }
        character next = decode(text);
        const char *other = replacement(*text, (char)(text > start ? text[-1] : 0), style);
        if (other || next.code == NOT_UTF8 || (style != ESCAPE_UTF8 && is_control(next.code))) {
            buffer_add(out, pending, (size_t)(text - pending));
            pending = text + next.size;
            if (other)
                buffer_text(out, other);
            else if (next.size == 1)
                buffer_format(out, "\\x%02x", (uint8_t)*text);
            else
                buffer_format(out, "\\u{%x}", next.code);
        }
        text += next.size;
    }
    buffer_add(out, pending, (size_t)(text - pending));
}

void text_csv(buffer *out, const char *text) {
    buffer plain = {0};
    text_escape(&plain, text, ESCAPE_PLAIN);
    const char *field = buffer_string(&plain);
    char first = field[strspn(field, " ")];
    bool is_quoted = strpbrk(field, ",;\"") != NULL;
    if (is_quoted)
        buffer_byte(out, '"');
    if (first && strchr("=+-@", first))
        buffer_byte(out, '\'');
    for (; *field; field++) {
        if (*field == '"')
            buffer_byte(out, '"');
        buffer_byte(out, (uint8_t)*field);
    }
    if (is_quoted)
        buffer_byte(out, '"');
    out->failed |= plain.failed;
    buffer_free(&plain);
}

void text_repeat(buffer *out, char filler, size_t count) {
    uint8_t *room = buffer_extend(out, count);
    if (room)
        memset(room, filler, count);
}

/* East Asian scripts and emoji take two columns, and combining marks none. */
static size_t columns_of(uint32_t code) {
    int columns = code < 0x80 || code == NOT_UTF8 ? 1 : uc_width(code, "UTF-8");
    return columns < 0 ? 1 : (size_t)columns;
}

size_t text_width(const char *text) {
    size_t width = 0;
    while (*text) {
        character next = decode(text);
        width += columns_of(next.code);
        text += next.size;
    }
    return width;
}

size_t text_fit(const char *text, size_t columns) {
    size_t size = 0;
    while (text[size]) {
        character next = decode(text + size);
        if (columns_of(next.code) > columns)
            break;
        columns -= columns_of(next.code);
        size += next.size;
    }
    return size;
}
