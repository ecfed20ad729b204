#include "serve/lsp/logs.h"

#include "base/file.h"
#include "serve/lsp/uri.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>

enum {
    MAX_FOLDER_DEPTH = 3,
    MAX_VISITED_ENTRIES = 20000,
};

static const char ENDING[] = ".gaslog";

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

typedef struct scan {
    log_file files[MG_LSP_MAX_LOGS];
    size_t count;
    size_t visited;
} scan;

static bool ends_with(const char *text, const char *ending) {
    size_t size = strlen(text);
    return size >= strlen(ending) && strcmp(text + size - strlen(ending), ending) == 0;
}

static int64_t time_of(const struct stat *status) {
    return status->st_mtim.tv_sec * 1000000LL + status->st_mtim.tv_nsec / 1000;
}

static bool is_same_file(const log_file *a, const log_file *b) {
    if (!a->path || !b->path)
        return a->path == b->path;
    return strcmp(a->path, b->path) == 0 && time_of(&a->status) == time_of(&b->status) &&
           a->status.st_size == b->status.st_size && a->status.st_ino == b->status.st_ino;
}

static void close_file(log_file *file) {
    mg_annotations_close(file->annotations);
    mg_diff_free(file->change);
    mg_gaslog_free(file->log);
    free(file->path);
    *file = (log_file){0};
}

/* --- Finding them --- */

static bool comes_before(const char *path, const struct stat *status, const log_file *other) {
    int64_t newer = time_of(status) - time_of(&other->status);
    return newer ? newer > 0 : strcmp(path, other->path) > 0;
}

static void offer(scan *found, const char *path, const struct stat *status) {
    size_t at = found->count;
    while (at > 0 && comes_before(path, status, &found->files[at - 1]))
        at--;
    char *copy = at < MG_LSP_MAX_LOGS ? strdup(path) : NULL;
    if (!copy)
        return;
    if (found->count == MG_LSP_MAX_LOGS)
        close_file(&found->files[--found->count]);
    memmove(found->files + at + 1, found->files + at, (found->count++ - at) * sizeof *found->files);
    found->files[at] = (log_file){.path = copy, .status = *status};
}

/* A batch's worst transactions, and its run without the what-if, are parts of another log. */
static bool is_passed_over(const char *name) {
    return name[0] == '.' || strcmp(name, "worst") == 0 || ends_with(name, ".before.gaslog");
}

static void scan_folder(scan *found, const char *folder, unsigned depth) {
    DIR *entries = opendir(folder);
    for (const struct dirent *entry;
         entries && (entry = readdir(entries)) && found->visited++ < MAX_VISITED_ENTRIES;) {
        bool is_log = ends_with(entry->d_name, ENDING);
        if (is_passed_over(entry->d_name) || (!is_log && entry->d_type == DT_REG))
            continue;
        char *path = path_join(folder, entry->d_name, NULL);
        struct stat status;
        if (path && stat(path, &status) == 0) {
            if (is_log && S_ISREG(status.st_mode))
                offer(found, path, &status);
            else if (S_ISDIR(status.st_mode) && depth < MAX_FOLDER_DEPTH)
                scan_folder(found, path, depth + 1);
        }
        free(path);
    }
    if (entries)
        closedir(entries);
}

/* Gives the places of `name`, one a call: in the package, then in each folder above it. `*left`
 * starts as the size of `root`. An absolute name has one place. */
static bool next_place(const char *root, const char *name, ptrdiff_t *left, char path[PATH_MAX]) {
    if (*left < 0)
        return false;
    bool is_absolute = name[0] == '/';
    snprintf(path, PATH_MAX, "%.*s%s%s", is_absolute ? 0 : (int)*left, root, is_absolute ? "" : "/",
             name);
    do
        --*left;
    while (*left >= 0 && (is_absolute || root[*left] != '/'));
    return true;
}

static log_file find_baseline(const char *root, const char *name) {
    log_file file = {0};
    char path[PATH_MAX];
    for (ptrdiff_t left = (ptrdiff_t)strlen(root);
         !file.path && next_place(root, name, &left, path);)
        if (stat(path, &file.status) == 0 && S_ISREG(file.status.st_mode))
            file.path = strdup(path);
    return file;
}

bool logs_refresh(package_logs *logs, const mg_lsp_options *options) {
    scan found = {0};
    char path[PATH_MAX];
    for (ptrdiff_t left = (ptrdiff_t)strlen(logs->root);
         next_place(logs->root, options->folder, &left, path);)
        scan_folder(&found, path, 0);
    log_file baseline = find_baseline(logs->root, options->baseline);
    bool is_same = found.count == logs->count && is_same_file(&baseline, &logs->baseline_file);
    for (size_t i = 0; is_same && i < found.count; i++)
        is_same = is_same_file(&found.files[i], &logs->files[i]);

    for (size_t i = 0; i < MG_LSP_MAX_LOGS; i++)
        close_file(is_same ? &found.files[i] : &logs->files[i]);
    close_file(is_same ? &baseline : &logs->baseline_file);
    if (is_same)
        return false;
    memcpy(logs->files, found.files, sizeof found.files);
    logs->count = found.count;
    logs->baseline_file = baseline;
    mg_baseline_free(logs->baseline);
    logs->baseline = NULL;
    return true;
}

/* --- Reading them --- */

static bool report(transport *link, const mg_error *error) {
    send_text(link, "window/logMessage", MESSAGE_WARNING, error->message);
    return false;
}

/* Whether the two are "FOLDER/first/NAME" and "FOLDER/second/OTHER_NAME". */
static bool lie_in(const char *path, const char *first, const char *other, const char *second) {
    size_t size = (size_t)(strrchr(path, '/') + 1 - path);
    if (size < strlen(first))
        return false;
    size -= strlen(first);
    return strncmp(path + size, first, strlen(first)) == 0 && strncmp(path, other, size) == 0 &&
           strncmp(other + size, second, strlen(second)) == 0;
}

/* A run of unit tests leaves the tests' log and their calls' side by side, and its baseline has
 * the cases of both. */
static bool is_of_same_test_run(const char *path, const char *other) {
    return lie_in(path, "/tests/", other, "/transactions/") ||
           lie_in(path, "/transactions/", other, "/tests/");
}

static bool add_log_at(mg_baseline *sum, const char *path) {
    mg_gaslog *log = mg_gaslog_read(path, NULL);
    bool ok = log && mg_baseline_add(sum, NULL, log, NULL);
    mg_gaslog_free(log);
    return ok;
}

/* Sums can be compared only if they are of the same work, so a baseline with another number of
 * transactions, or with other prices, is not used. */
static mg_diff *if_comparable(mg_diff *change) {
    if (change && change->transactions_before == change->transactions_after &&
        !change->schedules_differ)
        return change;
    mg_diff_free(change);
    return NULL;
}

static mg_diff *compare_with_baseline(const package_logs *logs, const log_file *file) {
    mg_baseline *now = mg_baseline_new(NULL);
    bool ok = now && mg_baseline_add(now, NULL, file->log, NULL);
    for (const log_file *other = logs->files; ok && other < logs->files + logs->count; other++) {
        if (is_of_same_test_run(file->path, other->path)) {
            ok = add_log_at(now, other->path);
            break;
        }
    }
    mg_diff *change = ok ? if_comparable(mg_diff_baselines(logs->baseline, now, NULL, NULL)) : NULL;
    mg_baseline_free(now);
    return change;
}

bool logs_read(package_logs *logs, log_file *file, transport *link) {
    if (file->was_read)
        return file->annotations != NULL;
    file->was_read = true;
    mg_error error;
    if (logs->baseline_file.path && !logs->baseline_file.was_read &&
        !(logs->baseline = mg_baseline_read(logs->baseline_file.path, &error)))
        report(link, &error);
    logs->baseline_file.was_read = true;
    if (!(file->log = mg_gaslog_read(file->path, &error)))
        return report(link, &error);
    if (logs->baseline)
        file->change = compare_with_baseline(logs, file);
    file->annotations = mg_annotations_open(file->log, file->change, &error);
    return file->annotations || report(link, &error);
}

bool log_page(const log_file *file, buffer *uri) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s.html", (int)(strlen(file->path) - strlen(ENDING)),
             file->path);
    if (!file_exists(path))
        return false;
    uri_write(uri, path);
    return true;
}

void logs_free(package_logs *logs) {
    for (size_t i = 0; i < logs->count; i++)
        close_file(&logs->files[i]);
    close_file(&logs->baseline_file);
    mg_baseline_free(logs->baseline);
    free(logs->root);
    free(logs);
}
