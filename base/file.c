#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    READ_STEP = 1 << 16,
    TEMPORARY_NAME_TRIES = 1000
};

static bool too_large(const char *path, size_t limit, mg_error *error) {
    return error_set(error, MG_ERROR_LIMIT, "%s is larger than the limit of %zu bytes", path,
                     limit);
}

static bool read_all(int file, const char *path, size_t limit, buffer *out, mg_error *error) {
    struct stat status;
    if (fstat(file, &status) != 0)
        return error_system(error, errno, "cannot read %s", path);
    size_t expected = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    if (expected > limit)
        return too_large(path, limit, error);
    for (size_t total = 0;;) {
        /* One byte past the expected end is enough to see it, and spares a reallocation. */
        size_t step = expected && total <= expected ? expected - total + 1 : READ_STEP;
        if (step > limit - total)
            step = limit - total + 1;
        uint8_t *room = buffer_extend(out, step);
        if (!room)
            return error_memory(error);
        ssize_t got = read(file, room, step);
        out->size -= step - (got > 0 ? (size_t)got : 0);
        if (got == 0)
            return true;
        if (got < 0 && errno != EINTR)
            return error_system(error, errno, "cannot read %s", path);
        total += got > 0 ? (size_t)got : 0;
        if (total > limit)
            return too_large(path, limit, error);
    }
}

bool file_read(const char *path, size_t limit, buffer *out, mg_error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return error_system(error, errno, "cannot read %s", path);
    bool done = read_all(file, path, limit, out, error);
    close(file);
    return done;
}

/* Opens a new file in the folder of writer->path. Its name is short, since the final one may be as
 * long as names get. Unlike mkstemp, this gives the mode that the umask asks for. */
static int open_temporary(file_writer *writer) {
    const char *slash = strrchr(writer->path, '/');
    int folder_size = slash ? (int)(slash + 1 - writer->path) : 0;
    size_t size = (size_t)folder_size + 64;
    char *name = malloc(size);
    if (!name) {
        errno = ENOMEM;
        return -1;
    }
    for (int try = 0; try < TEMPORARY_NAME_TRIES; try++) {
        snprintf(name, size, "%.*s.movegas-%ld-%d.tmp", folder_size, writer->path, (long)getpid(),
                 try);
        int file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0) {
            writer->temporary = name;
            return file;
        }
        if (errno != EEXIST)
            break;
    }
    int failure = errno;
    free(name);
    errno = failure;
    return -1;
}

static int open_target(file_writer *writer, const char *path) {
    struct stat status;
    bool exists = stat(path, &status) == 0;
    bool regular = exists && S_ISREG(status.st_mode);
    writer->path = regular ? realpath(path, NULL) : strdup(path);
    if (!writer->path)
        return -1;
    if (exists && !regular)
        return open(path, O_WRONLY | O_CLOEXEC);
    int file = open_temporary(writer);
    if (file >= 0 && regular)
        fchmod(file, status.st_mode & 0777);
    return file;
}

bool file_begin(file_writer *writer, const char *path, mg_error *error) {
    *writer = (file_writer){0};
    int file = open_target(writer, path);
    writer->stream = file < 0 ? NULL : fdopen(file, "wb");
    if (writer->stream)
        return true;
    int failure = errno;
    if (file >= 0)
        close(file);
    file_abandon(writer);
    return error_system(error, failure, "cannot write %s", path);
}

void file_add(file_writer *writer, const void *data, size_t size) {
    if (!writer->failure && size && fwrite(data, 1, size, writer->stream) != size)
        writer->failure = errno;
}

bool file_sync(FILE *stream) {
    /* A pipe or a device has no disk behind it. */
    return fflush(stream) == 0 &&
           (fsync(fileno(stream)) == 0 || errno == EINVAL || errno == ENOTSUP);
}

/* Returns the errno of what failed, or 0. */
static int finish(file_writer *writer) {
    int failure = writer->failure;
    if (!failure && fflush(writer->stream) != 0)
        failure = errno;
    if (!failure && ferror(writer->stream))
        failure = EIO;
    /* A loss of power must not keep the renaming and lose the content. A new file is spared the
     * wait, since nothing is lost with it. */
    if (!failure && writer->temporary && file_exists(writer->path) && !file_sync(writer->stream))
        failure = errno;
    if (fclose(writer->stream) != 0 && !failure)
        failure = errno;
    writer->stream = NULL;
    if (failure || !writer->temporary)
        return failure;
    if (rename(writer->temporary, writer->path) != 0)
        return errno;
    free(writer->temporary);
    writer->temporary = NULL;
    return 0;
}

bool file_commit(file_writer *writer, mg_error *error) {
    int failure = finish(writer);
    if (failure)
        error_fill_system(error, failure, "cannot write %s", writer->path);
    file_abandon(writer);
    return !failure;
}

void file_abandon(file_writer *writer) {
    if (writer->stream)
        fclose(writer->stream);
    if (writer->temporary)
        unlink(writer->temporary);
    free(writer->temporary);
    free(writer->path);
    *writer = (file_writer){0};
}

bool file_write(const char *path, mg_bytes content, mg_error *error) {
    file_writer writer;
    if (!file_begin(&writer, path, error))
        return false;
    file_add(&writer, content.data, content.size);
    return file_commit(&writer, error);
}

int file_open_locked(const char *path, bool *is_taken, mg_error *error) {
    *is_taken = false;
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    struct stat status;
    if (file < 0) {
        error_fill_system(error, errno, "cannot write %s", path);
    } else if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
               flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        error_fill(error, MG_ERROR_IO, "another run is writing %s: give each a file of its own",
                   path);
        *is_taken = true;
        close(file);
        return -1;
    }
    return file;
}

bool file_append(const char *path, mg_bytes content, mg_error *error) {
    bool is_taken;
    int file = file_open_locked(path, &is_taken, error);
    if (file < 0)
        return false;
    ssize_t written = write(file, content.data, content.size);
    int failure = written < 0 ? errno : (size_t)written < content.size ? ENOSPC : 0;
    close(file);
    return !failure || error_system(error, failure, "cannot write %s", path);
}

bool file_check_spared(const char *input, const char *output, mg_error *error) {
    struct stat from;
    struct stat to;
    bool is_same = input && output && stat(input, &from) == 0 && stat(output, &to) == 0 &&
                   S_ISREG(to.st_mode) && from.st_dev == to.st_dev && from.st_ino == to.st_ino;
    return !is_same ||
           error_set(error, MG_ERROR_ARGUMENT, "%s is an input, and would be overwritten", output);
}

bool file_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool folder_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool make_one_folder(const char *path, mg_error *error) {
    if (mkdir(path, 0777) == 0)
        return true;
    int failure = errno == EEXIST ? ENOTDIR : errno;
    return folder_exists(path) || error_system(error, failure, "cannot make the folder %s", path);
}

bool folder_make_for(const char *path, mg_error *error) {
    char *copy = strdup(path);
    if (!copy)
        return error_memory(error);
    bool made = true;
    for (char *slash = strchr(copy + (*copy == '/'), '/'); made && slash;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        made = make_one_folder(copy, error);
        *slash = '/';
    }
    free(copy);
    return made;
}

bool folder_make(const char *path, mg_error *error) {
    return folder_exists(path) || (folder_make_for(path, error) && make_one_folder(path, error));
}

char *path_join(const char *folder, const char *name, mg_error *error) {
    size_t folder_size = strlen(folder);
    size_t size = folder_size + strlen(name) + 2;
    char *path = malloc(size);
    if (!path) {
        (void)error_memory(error);
        return NULL;
    }
    bool separate = folder_size && *name && folder[folder_size - 1] != '/';
    snprintf(path, size, "%s%s%s", folder, separate ? "/" : "", name);
    return path;
}

char *path_of_cache(mg_error *error) {
#ifdef __APPLE__
    const char *under_home = "Library/Caches/movegas";
#else
    const char *under_home = ".cache/movegas";
#endif
    const char *folder = getenv("MOVEGAS_CACHE_DIR");
    if (folder && *folder)
        return path_join(folder, "", error);
    folder = getenv("XDG_CACHE_HOME");
    if (folder && *folder == '/')
        return path_join(folder, "movegas", error);
    folder = getenv("HOME");
    if (folder && *folder)
        return path_join(folder, under_home, error);
    error_fill(error, MG_ERROR_NOT_FOUND, "there is no home folder: set MOVEGAS_CACHE_DIR");
    return NULL;
}
