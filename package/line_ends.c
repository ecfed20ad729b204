#include "package/line_ends.h"

#include "base/digest.h"

void write_with_line_ends(buffer *out, mg_bytes text, line_ends ends) {
    while (ends != LINE_ENDS_KEPT && text.size > 0) {
        const uint8_t *feed = memchr(text.data, '\n', text.size);
        if (!feed)
            break;
        size_t size = (size_t)(feed - text.data);
        buffer_add(out, text.data, size - (size > 0 && feed[-1] == '\r'));
        buffer_text(out, ends == LINE_ENDS_CRLF ? "\r\n" : "\n");
        text = (mg_bytes){feed + 1, text.size - size - 1};
    }
    buffer_add(out, text.data, text.size);
}

static size_t past_return(mg_bytes text, size_t at) {
    return at + (at + 1 < text.size && text.data[at] == '\r' && text.data[at + 1] == '\n');
}

bool same_but_for_line_ends(mg_bytes a, mg_bytes b) {
    if (bytes_equal(a, b))
        return true;
    size_t in_a = 0;
    size_t in_b = 0;
    for (; in_a < a.size && in_b < b.size; in_a++, in_b++) {
        in_a = past_return(a, in_a);
        in_b = past_return(b, in_b);
        if (a.data[in_a] != b.data[in_b])
            return false;
    }
    return in_a == a.size && in_b == b.size;
}

bool find_line_ends(mg_bytes text, const uint8_t *hash, buffer *out) {
    for (line_ends ends = 0; ends < LINE_ENDS_COUNT && !out->failed; ends++) {
        uint8_t digest[DIGEST_SIZE];
        out->size = 0;
        write_with_line_ends(out, text, ends);
        digest_sha2_256(buffer_bytes(out), digest);
        if (memcmp(digest, hash, DIGEST_SIZE) == 0)
            return true;
    }
    return false;
}
