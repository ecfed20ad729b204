#include "profiler/log/spool.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static bool make_file(spool *bytes, const char *folder, mg_error *error) {
    char *path = path_join(folder, "movegas-trace-XXXXXX", error);
    if (!path)
        return false;
    bytes->file = mkstemp(path);
    bytes->has_file = bytes->file >= 0;
    if (bytes->has_file) {
        (void)unlink(path);
        (void)fcntl(bytes->file, F_SETFD, FD_CLOEXEC);
    } else {
        (void)error_system(error, errno, "cannot make a file for the trace in %s", folder);
    }
    free(path);
    return bytes->has_file;
}

bool spool_spill(spool *bytes, const char *folder, mg_bytes more, mg_error *error) {
    if (!bytes->has_file && !make_file(bytes, folder, error))
        return false;
    for (size_t done = 0; done < more.size;) {
        ssize_t written = write(bytes->file, more.data + done, more.size - done);
        if (written < 0 && errno != EINTR)
            return error_system(error, errno, "cannot write the trace in %s", folder);
        done += written < 0 ? 0 : (size_t)written;
    }
    bytes->file_size += more.size;
    return true;
}

bool spool_read(const spool *bytes, uint64_t offset, uint8_t *out, size_t size, mg_error *error) {
    while (size && offset < bytes->file_size) {
        size_t wanted = size < bytes->file_size - offset ? size : bytes->file_size - offset;
        ssize_t got = pread(bytes->file, out, wanted, (off_t)(bytes->start + offset));
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return error_system(error, errno, "cannot read the trace");
        if (got == 0)
            return error_set(error, MG_ERROR_IO, "the trace's file was cut short while in use");
        out += got;
        offset += (size_t)got;
        size -= (size_t)got;
    }
    if (size)
        memcpy(out, bytes->tail.data + (offset - bytes->file_size), size);
    return true;
}

void spool_free(spool *bytes) {
    if (bytes->has_file)
        (void)close(bytes->file);
    buffer_free(&bytes->tail);
    *bytes = (spool){0};
}
