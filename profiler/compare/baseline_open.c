/* Makes a baseline of whatever can be compared: its own file, a gas log, or a folder of logs. */
#include "base/file.h"
#include "profiler/compare/baseline.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool add_log_file(mg_baseline *baseline, const char *path, mg_error *error) {
    mg_gaslog *log = mg_gaslog_read(path, error);
    bool ok = log && mg_baseline_add(baseline, NULL, log, error);
    mg_gaslog_free(log);
    return ok;
}

static int is_log_file(const struct dirent *entry) {
    const char *extension = strrchr(entry->d_name, '.');
    return extension && extension != entry->d_name && strcmp(extension, ".gaslog") == 0;
}

static bool add_folder(mg_baseline *baseline, const char *folder, mg_error *error) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_log_file, alphasort);
    if (count < 0)
        return error_system(error, errno, "cannot list %s", folder);
    bool ok = count || error_set(error, MG_ERROR_NOT_FOUND, "%s holds no .gaslog file", folder);
    for (int i = 0; i < count; i++) {
        char *path = ok ? path_join(folder, entries[i]->d_name, error) : NULL;
        ok = path && add_log_file(baseline, path, error);
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
    return ok;
}

/* What is not a plain file can be read only once, and is taken for a baseline: `<(git show ...)`.
 */
static bool starts_as_log(const char *path) {
    static const uint8_t CBOR_MARK[] = {0xD9, 0xD9, 0xF7};
    struct stat status;
    uint8_t start[sizeof CBOR_MARK] = {0};
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    bool is_log = file && fread(start, sizeof start, 1, file) == 1 &&
                  memcmp(start, CBOR_MARK, sizeof start) == 0;
    if (file)
        (void)fclose(file);
    return is_log;
}

mg_baseline *mg_baseline_open(const char *path, mg_error *error) {
    bool is_folder = folder_exists(path);
    const char *ending = strrchr(path, '.');
    if (!is_folder && !starts_as_log(path) && !(ending && strcmp(ending, ".gaslog") == 0))
        return mg_baseline_read(path, error);
    mg_baseline *baseline = mg_baseline_new(error);
    if (baseline && (is_folder ? add_folder : add_log_file)(baseline, path, error))
        return baseline;
    mg_baseline_free(baseline);
    return NULL;
}
