#include "base/encoding.h"

#include "base/file.h"

#include <errno.h>

static const char UTF8_MARK[] = "\xEF\xBB\xBF";

static bool starts_with(mg_bytes bytes, const char *mark) {
    return bytes.size >= strlen(mark) && memcmp(bytes.data, mark, strlen(mark)) == 0;
}

static bool read_mark(text_decoder *decoder, mg_bytes *bytes, mg_error *error) {
    decoder->has_begun = true;
    if (starts_with(*bytes, UTF8_MARK))
        *bytes = (mg_bytes){bytes->data + strlen(UTF8_MARK), bytes->size - strlen(UTF8_MARK)};
    else if (starts_with(*bytes, "\xFF\xFE") || starts_with(*bytes, "\xFE\xFF")) {
        decoder->converter = iconv_open("UTF-8", "UTF-16");
        decoder->is_utf16 = decoder->converter != (iconv_t)-1;
        return decoder->is_utf16 || error_system(error, errno, "cannot read UTF-16");
    }
    return true;
}

bool text_decode_piece(text_decoder *decoder, mg_bytes *bytes, bool is_last, buffer *out,
                       mg_error *error) {
    bool may_be_a_mark =
        bytes->size < strlen(UTF8_MARK) && (!bytes->size || bytes->data[0] >= 0x80);
    if (!decoder->has_begun && may_be_a_mark && !is_last)
        return true;
    if (!decoder->has_begun && !read_mark(decoder, bytes, error))
        return false;
    if (!decoder->is_utf16) {
        buffer_add(out, bytes->data, bytes->size);
        bytes->size = 0;
        return buffer_check(out, error);
    }
    size_t room = bytes->size * 2;
    char *to = (char *)buffer_extend(out, room);
    if (out->failed)
        return error_memory(error);
    char *from = (char *)bytes->data;
    bool is_valid = iconv(decoder->converter, &from, &bytes->size, &to, &room) != (size_t)-1 ||
                    (errno == EINVAL && !is_last);
    bytes->data = (const uint8_t *)from;
    out->size -= room;
    return is_valid || error_set(error, MG_ERROR_FORMAT, "not valid UTF-16 text");
}

void text_decoder_close(text_decoder *decoder) {
    if (decoder->is_utf16)
        iconv_close(decoder->converter);
    *decoder = (text_decoder){0};
}

bool text_decode(mg_bytes bytes, buffer *out, mg_error *error) {
    text_decoder decoder = {0};
    bool ok = text_decode_piece(&decoder, &bytes, true, out, error);
    text_decoder_close(&decoder);
    return ok;
}

bool text_read_file(const char *path, size_t limit, buffer *out, mg_error *error) {
    buffer bytes = {0};
    bool ok = file_read(path, limit, &bytes, error) &&
              (text_decode(buffer_bytes(&bytes), out, error) || error_context(error, "%s", path));
    buffer_free(&bytes);
    return ok;
}
