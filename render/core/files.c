/* The files of --profile-gas. */
#include "base/file.h"
#include "render/core/formats.h"

#include <movegas/gaslog.h>
#include <movegas/render.h>

#include <stdlib.h>

/* Keeps a file's name, with its ending, within the 255 bytes that file systems allow. */
#define PART_LIMIT 64
#define SHORT_DIGITS 8

/* Adds "-" and the text, with nothing in it that a path or a shell would read. */
static void add_part(buffer *stem, const char *prefix, const char *text, size_t size) {
    if (size == 0 || !*text)
        return;
    buffer_format(stem, "-%s", prefix);
    for (size_t i = 0; i < size && i < PART_LIMIT && text[i]; i++) {
        char letter = (char)(text[i] | 0x20);
        bool is_plain = (letter >= 'a' && letter <= 'z') || (text[i] >= '0' && text[i] <= '9');
        buffer_byte(stem, is_plain ? (uint8_t)text[i] : '_');
    }
}

static void write_stem(buffer *stem, const mg_gaslog *log) {
    const char *name = log->function;
    buffer_text(stem, "txn");
    add_part(stem, "", log->hash + (strncmp(log->hash, "0x", 2) == 0 ? 2 : 0), SHORT_DIGITS);
    if (strcmp(name, "<script>") == 0) {
        add_part(stem, "", "script", strlen("script"));
        return;
    }
    for (int part = 0; part < 3 && *name && *name != '<'; part++) {
        size_t size = strcspn(name, ":<");
        if (part == 0 && size == MG_ADDRESS_TEXT_SIZE - 1) {
            size_t zeros = 2 + strspn(name + 2, "0");
            add_part(stem, "0x", name + zeros,
                     size - zeros < SHORT_DIGITS ? size - zeros : SHORT_DIGITS);
        } else {
            add_part(stem, "", name, size);
        }
        name += size + strspn(name + size, ":");
    }
}

static bool name_file(char **path, const char *folder, const mg_gaslog *log, const char *ending,
                      mg_error *error) {
    buffer name = {0};
    write_stem(&name, log);
    buffer_text(&name, ending);
    const char *text = buffer_string(&name);
    *path = buffer_check(&name, error) ? path_join(folder, text, error) : NULL;
    buffer_free(&name);
    return *path != NULL;
}

static void write_graph(view *page, mg_graph graph, const char *path) {
    view v;
    if (!view_ok(page) || !view_open_beside(&v, page, &(mg_output){.path = path}, &page->error))
        return;
    v.options.graph = graph;
    write_svg_graph(&v);
    (void)view_close(&v, &page->error);
}

/* One query serves all three. */
static bool write_reports(const mg_gaslog *log, const mg_render_options *options,
                          const mg_profile_files *paths, mg_error *error) {
    view page;
    if (!view_open(&page, log, options, &(mg_output){.path = paths->html}, error))
        return false;
    write_graph(&page, MG_GRAPH_EXEC_IO, paths->exec_io_svg);
    write_graph(&page, MG_GRAPH_STORAGE, paths->storage_svg);
    if (view_ok(&page))
        write_page(&page);
    return view_close(&page, error);
}

bool mg_render_profile_files(const mg_gaslog *log, const char *folder,
                             const mg_render_options *options, mg_profile_files *files,
                             mg_error *error) {
    mg_profile_files paths = {0};
    /* The log goes first: all else can be made again from it. */
    bool ok = name_file(&paths.gaslog, folder, log, ".gaslog", error) &&
              name_file(&paths.exec_io_svg, folder, log, ".exec_io.svg", error) &&
              name_file(&paths.storage_svg, folder, log, ".storage.svg", error) &&
              name_file(&paths.html, folder, log, ".html", error) && folder_make(folder, error) &&
              mg_gaslog_write(log, paths.gaslog, error) &&
              write_reports(log, options, &paths, error);
    if (!ok || !files)
        mg_profile_files_free(&paths);
    if (files)
        *files = paths;
    return ok;
}

void mg_profile_files_free(mg_profile_files *files) {
    if (!files)
        return;
    free(files->exec_io_svg);
    free(files->storage_svg);
    free(files->gaslog);
    free(files->html);
    *files = (mg_profile_files){0};
}
