#include "run/batch/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#define GZIP_MARK "\x1f\x8b"

bool stream_open(stream *in, const char *path, mg_error *error) {
    bool is_standard = strcmp(path, "-") == 0;
    in->name = is_standard ? "standard input" : path;
    in->file =
        is_standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    in->is_open = in->file >= 0;
    in->bytes_read = in->piece_size = in->held = 0;
    return in->is_open || error_system(error, errno, "cannot read %s", in->name);
}

void stream_close(stream *in) {
    text_decoder_close(&in->decoder);
    buffer_free(&in->text);
    if (in->is_open)
        close(in->file);
    in->is_open = false;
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
    mg_bytes raw = {in->raw, in->held + (size_t)size};
    if (raw.size == 0)
        return SOURCE_END;
    if (in->bytes_read == 0 && raw.size >= 2 && memcmp(raw.data, GZIP_MARK, 2) == 0) {
        error_fill(error, MG_ERROR_FORMAT,
                   "%s is compressed: pipe it through zcat, and give - for the file", in->name);
        return SOURCE_FAILED;
    }
    in->bytes_read += (uint64_t)size;
    in->piece_size = (size_t)size;
    buffer_clear(&in->text);
    if (!text_decode_piece(&in->decoder, &raw, size == 0, &in->text, error)) {
        error_fill_context(error, "%s", in->name);
        return SOURCE_FAILED;
    }
    in->held = raw.size;
    memmove(in->raw, raw.data, raw.size);
    *piece = buffer_bytes(&in->text);
    return SOURCE_ITEM;
}
