/* A batch's files: its log, its page, and the pages of its worst transactions, which link to it and
 * from it. */
#include "base/file.h"
#include "render/core/batch.h"
#include "render/core/formats.h"

#include <ctype.h>
#include <unistd.h>

#define USUAL_PAGE "batch.html"

typedef struct batch_files {
    arena pool;
    const mg_render_options *options;
    const char *page_url;  /* the batch's page, from the folder of the others */
    const char *worst;     /* that folder */
    const char *worst_url; /* and the same, from the batch's page */
    mg_error *error;
} batch_files;

/* A file's name as a part of a URL. NULL if memory runs out. */
static const char *url_of(arena *pool, const char *prefix, const char *name) {
    buffer url = {0};
    buffer_text(&url, prefix);
    for (; *name; name++) {
        uint8_t byte = (uint8_t)*name;
        bool is_plain = (byte < 0x80 && isalnum(byte)) || strchr("._-", byte);
        buffer_format(&url, is_plain ? "%c" : "%%%02X", byte);
    }
    const char *kept = arena_string(pool, buffer_string(&url));
    kept = url.failed ? NULL : kept;
    buffer_free(&url);
    return kept;
}

/* Pages of other names get a folder each, so that two batches can lie side by side. */
static bool name_files(batch_files *files, const char *page_path) {
    const char *slash = strrchr(page_path, '/');
    const char *name = slash ? slash + 1 : page_path;
    const char *folder = strcmp(name, USUAL_PAGE) == 0
                             ? WORST_FOLDER
                             : arena_format(&files->pool, "%s." WORST_FOLDER, name);
    if (folder) {
        files->worst =
            arena_format(&files->pool, "%.*s%s", (int)(name - page_path), page_path, folder);
        files->worst_url = url_of(&files->pool, "", folder);
        files->page_url = url_of(&files->pool, "../", name);
    }
    return (files->worst && files->worst_url && files->page_url) || error_memory(files->error);
}

static bool write_linked_page(const batch_files *files, const mg_gaslog *log, const char *path,
                              page_links links) {
    view v;
    if (!view_open(&v, log, files->options, &(mg_output){.path = path}, files->error))
        return false;
    v.links = links;
    write_page(&v);
    return view_close(&v, files->error);
}

/* What an earlier batch left in the folder must not pass for this one's, so it is removed. */
static bool write_worst(batch_files *files, const mg_batch_stats *stats, size_t index) {
    const char *saved = arena_format(&files->pool, "%s/%zu.gaslog", files->worst, index + 1);
    const char *shown = arena_format(&files->pool, "%s/%zu.html", files->worst, index + 1);
    if (!saved || !shown)
        return error_memory(files->error);
    if (index >= stats->worst_count) {
        unlink(saved);
        unlink(shown);
        return true;
    }
    mg_gaslog *log = mg_gaslog_decode(stats->worst[index].log, files->error);
    bool ok = log && folder_make_for(saved, files->error) &&
              file_write(saved, stats->worst[index].log, files->error) &&
              write_linked_page(files, log, shown, (page_links){.batch = files->page_url});
    mg_gaslog_free(log);
    return ok;
}

/* The batch's page comes last, so that it never links to a page that is not there. */
static bool write_pages(const mg_gaslog *log, const mg_batch_stats *stats, const char *path,
                        const mg_render_options *options, mg_error *error) {
    if (!stats)
        return mg_render(log, MG_FORMAT_HTML, options, &(mg_output){.path = path}, error);
    batch_files files = {.options = options, .error = error};
    bool ok = name_files(&files, path);
    for (size_t i = 0; ok && i < MG_BATCH_WORST_LOGS; i++)
        ok = write_worst(&files, stats, i);
    ok = ok && write_linked_page(&files, log, path, (page_links){.worst = files.worst_url});
    arena_free(&files.pool);
    return ok;
}

/* `*stats` is NULL for a log that is no batch's. */
static bool read_stats(const mg_gaslog *log, mg_batch_stats **stats, mg_error *error) {
    *stats = NULL;
    return !mg_gaslog_is_batch(log) || (*stats = mg_batch_stats_read(log, error)) != NULL;
}

bool mg_render_page_files(const mg_gaslog *log, const char *path, const mg_render_options *options,
                          mg_error *error) {
    mg_batch_stats *stats;
    bool ok = read_stats(log, &stats, error) && write_pages(log, stats, path, options, error);
    mg_batch_stats_free(stats);
    return ok;
}

bool mg_render_batch_files(const mg_gaslog *log, const char *folder,
                           const mg_render_options *options, mg_error *error) {
    arena pool = {0};
    const char *saved = arena_format(&pool, "%s/batch.gaslog", folder);
    const char *before = arena_format(&pool, "%s/batch.before.gaslog", folder);
    const char *shown = arena_format(&pool, "%s/" USUAL_PAGE, folder);
    mg_batch_stats *stats = NULL;
    bool ok = ((saved && before && shown) || error_memory(error)) &&
              folder_make_for(saved, error) && mg_gaslog_write(log, saved, error) &&
              read_stats(log, &stats, error);
    if (ok && stats && stats->before_log)
        ok = mg_gaslog_write(stats->before_log, before, error);
    else if (ok && stats)
        unlink(before);
    ok = ok && write_pages(log, stats, shown, options, error);
    mg_batch_stats_free(stats);
    arena_free(&pool);
    return ok;
}
