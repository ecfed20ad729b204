#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE

#include "tests/support/support.h"

#include "base/arena.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static arena kept;
static const char *scratch;
static pid_t scratch_owner;

void test_fail(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void test_skip(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_message(format, arguments);
    va_end(arguments);
    print_message("\n");
    skip();
    abort();
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line) {
    if (!text || (strstr(text, part) != NULL) != wanted)
        test_fail(file, line, "\"%s\" is %s in:\n%s", part, wanted ? "missing" : "unwanted",
                  text ? text : "(null)");
}

const char *test_copy(const void *data, size_t size) {
    const char *copy = arena_text(&kept, size ? data : "", size);
    require(copy);
    return copy;
}

const char *test_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    require(size >= 0);
    char *text = arena_take(&kept, (size_t)size + 1);
    require(text);
    va_start(arguments, format);
    vsnprintf(text, (size_t)size + 1, format, arguments);
    va_end(arguments);
    return text;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    remove(path);
    return 0;
}

static void remove_scratch(void) {
    if (getpid() == scratch_owner) /* not in a child that a test forked */
        nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static const char *new_folder_in(const char *parent) {
    char *path = arena_format(&kept, "%s/movegas-XXXXXX", parent);
    require(path && mkdtemp(path));
    return path;
}

const char *test_folder(void) {
    if (!scratch) {
        const char *parent = getenv("TMPDIR");
        scratch = new_folder_in(parent && *parent ? parent : "/tmp");
        scratch_owner = getpid();
        require(atexit(remove_scratch) == 0);
    }
    return new_folder_in(scratch);
}

const char *test_path(const char *folder, const char *name) {
    return test_format("%s/%s", folder, name);
}

const char *test_source_path(const char *name) {
    return test_path(MOVEGAS_SOURCE_ROOT, name);
}

const char *test_build_path(const char *name) {
    return test_path(MOVEGAS_BUILD_ROOT, name);
}

const char *test_corpus_path(const char *name) {
    const char *corpus = getenv("MOVEGAS_CORPUS");
    if (!corpus || !*corpus)
        test_skip("needs %s of the corpus: MOVEGAS_CORPUS is not set", name);
    const char *path = test_path(corpus, name);
    if (!test_exists(path))
        test_skip("needs %s", path);
    return path;
}

mg_bytes test_read(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        FAIL("cannot read %s: %s", path, strerror(errno));
    buffer content = {0};
    char piece[16384];
    while (!feof(file) && !ferror(file))
        buffer_add(&content, piece, fread(piece, 1, sizeof piece, file));
    bool whole = !ferror(file) && !content.failed;
    fclose(file);
    mg_bytes bytes = {(const uint8_t *)test_copy(content.data, content.size), content.size};
    buffer_free(&content);
    require(whole);
    return bytes;
}

const char *test_read_text(const char *path) {
    return (const char *)test_read(path).data;
}

const char *test_write(const char *path, mg_bytes content) {
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/'))
        mkdir(test_copy(path, (size_t)(slash - path)), 0777);
    FILE *file = fopen(path, "wb");
    if (!file)
        FAIL("cannot write %s: %s", path, strerror(errno));
    bool whole = content.size == 0 || fwrite(content.data, content.size, 1, file) == 1;
    require(fclose(file) == 0 && whole);
    return path;
}

const char *test_write_text(const char *path, const char *text) {
    return test_write(path, text_bytes(text));
}

bool test_exists(const char *path) {
    return access(path, F_OK) == 0;
}

size_t test_count_entries(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing)
        return 0;
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(listing));)
        count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    closedir(listing);
    return count;
}
