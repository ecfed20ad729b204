/* Whole files and folders. Every error names the path. */
#ifndef MOVEGAS_BASE_FILE_H
#define MOVEGAS_BASE_FILE_H

#include "base/buffer.h"

#include <stdio.h>

/* Appends the file (a pipe will do) to `out`. One of more than `limit` bytes is MG_ERROR_LIMIT; a
 * missing one is MG_ERROR_NOT_FOUND. */
bool file_read(const char *path, size_t limit, buffer *out, mg_error *error);

/* Replaces the file whole or not at all. */
bool file_write(const char *path, mg_bytes content, mg_error *error);

/* Adds to the end of the file, in one piece. It fails if another run is writing the file. */
bool file_append(const char *path, mg_bytes content, mg_error *error);

/* A file that is written piece by piece beside its final place, and appears there on file_commit.
 * A symbolic link is followed; a device or a pipe (/dev/stdout) is written directly. */
typedef struct file_writer {
    FILE *stream; /* may be written to directly: file_commit notices a failure */
    char *path;
    char *temporary; /* NULL when writing directly */
    int failure;     /* the errno of the first failed write */
} file_writer;

bool file_begin(file_writer *writer, const char *path, mg_error *error);
/* A failure is kept for file_commit to report. */
void file_add(file_writer *writer, const void *data, size_t size);
/* Ends the writer, also on failure, which leaves the old file as it was. */
bool file_commit(file_writer *writer, mg_error *error);
/* Ends the writer and leaves no trace. Harmless on a `{0}` or ended writer. */
void file_abandon(file_writer *writer);

/* Waits until what was written to the stream is on the disk. On a failure `errno` says why. */
bool file_sync(FILE *stream);

/* Opens a file for appending, makes it if need be, and locks it until it is closed. It gives the
 * descriptor, or -1; `*is_taken` then tells whether another holds the lock. A device, a pipe and a
 * file system without locks are opened without one. */
int file_open_locked(const char *path, bool *is_taken, mg_error *error);

/* Fails with MG_ERROR_ARGUMENT if writing to `output` would replace the file `input`, however the
 * two are spelt or linked. Either may be NULL. */
bool file_check_spared(const char *input, const char *output, mg_error *error);

bool file_exists(const char *path);
bool folder_exists(const char *path);
/* Makes the folder and its missing parents. */
bool folder_make(const char *path, mg_error *error);
/* Makes the folders that the file `path` is to lie in. */
bool folder_make_for(const char *path, mg_error *error);

/* "FOLDER/NAME", for the caller to free. */
char *path_join(const char *folder, const char *name, mg_error *error);
/* The folder for our caches, for the caller to free; it is not made. It is $MOVEGAS_CACHE_DIR, else
 * $XDG_CACHE_HOME/movegas, else ~/.cache/movegas (~/Library/Caches/movegas on macOS). */
char *path_of_cache(mg_error *error);

#endif
