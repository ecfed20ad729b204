#include "batch/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

bool stream_open(stream *in, const char *path, mg_error *error) {
    bool is_standard = strcmp(path, "-") == 0;
    in->name = is_standard ? "standard input" : path;
    in->file =
        is_standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    in->is_open = in->file >= 0;
    in->has_begun = in->is_utf16 = false;
    in->bytes_read = in->piece_size = in->held = 0;
    return in->is_open || error_system(error, errno, "cannot read %s", in->name);
}

void stream_close(stream *in) {
    if (in->is_utf16)
        iconv_close(in->converter);
    if (in->is_open)
        close(in->file);
    in->is_open = in->is_utf16 = false;
}

static bool choose_encoding(stream *in, mg_error *error) {
    in->has_begun = true;
    if (memcmp(in->raw, "\x1f\x8b", 2) == 0)
        return error_set(error, MG_ERROR_FORMAT,
                         "%s is compressed: pipe it through zcat, and give - for the file",
                         in->name);
    if (memcmp(in->raw, "\xff\xfe", 2) != 0 && memcmp(in->raw, "\xfe\xff", 2) != 0)
        return true;
    in->converter = iconv_open("UTF-8", "UTF-16");
    in->is_utf16 = in->converter != (iconv_t)-1;
    return in->is_utf16 || error_system(error, errno, "cannot read the UTF-16 of %s", in->name);
}

static bool convert(stream *in, mg_bytes *piece, mg_error *error) {
    char *from = (char *)in->raw;
    char *to = (char *)in->converted;
    size_t room = sizeof in->converted;
    in->held = piece->size;
    if (iconv(in->converter, &from, &in->held, &to, &room) == (size_t)-1 && errno != EINVAL)
        return error_set(error, MG_ERROR_FORMAT, "%s is not valid UTF-16 text", in->name);
    memmove(in->raw, from, in->held);
    *piece = (mg_bytes){in->converted, sizeof in->converted - room};
    return true;
}

source_status stream_read(stream *in, int wait_ms, mg_bytes *piece, mg_error *error) {
    int ready = poll(&(struct pollfd){.fd = in->file, .events = POLLIN}, 1, wait_ms);
    ssize_t size = ready > 0 ? read(in->file, in->raw + in->held, sizeof in->raw - in->held) : -1;
    if (ready == 0 || (size < 0 && (errno == EINTR || errno == EAGAIN)))
        return SOURCE_WAITING;
    if (size < 0) {
        error_fill_system(error, errno, "cannot read %s", in->name);
        return SOURCE_FAILED;
    }
    *piece = (mg_bytes){in->raw, in->held + (size_t)size};
    in->bytes_read += (uint64_t)size;
    in->piece_size = (size_t)size;
    in->held = 0;
    if (size == 0)
        return piece->size ? SOURCE_ITEM : SOURCE_END;
    if (!in->has_begun && piece->size < 2) {
        in->held = piece->size;
        piece->size = 0;
        return SOURCE_ITEM;
    }
    bool ok = (in->has_begun || choose_encoding(in, error)) &&
              (!in->is_utf16 || convert(in, piece, error));
    return ok ? SOURCE_ITEM : SOURCE_FAILED;
}
