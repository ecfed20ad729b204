/* The formats, by name. */
#include "render/core/formats.h"
#include "render/flame/picture.h"
#include "render/flame/script.h"

static bool build_log_graph(flame *f, caption *words, view *v, mg_graph graph, const void *unused) {
    (void)unused;
    graph_shape form = graph_shape_of(v, graph);
    form.wanted = script_frames_within(SVG_BUDGET);
    bool ok = graph_build(f, v, form);
    if (ok)
        *words = caption_of(f);
    return ok;
}

void write_svg_graph(view *v) {
    write_pictures(v, MG_FORMAT_SVG, build_log_graph, NULL);
}

static void write_png_graph(view *v) {
    write_pictures(v, MG_FORMAT_PNG, build_log_graph, NULL);
}

static void write_pdf_graphs(view *v) {
    write_pictures(v, MG_FORMAT_PDF, build_log_graph, NULL);
}

static const struct {
    const char *name;
    void (*write)(view *);
    bool is_binary;
} FORMATS[] = {
    [MG_FORMAT_HTML] = {"html", write_page, false},
    [MG_FORMAT_SVG] = {"svg", write_svg_graph, false},
    [MG_FORMAT_PNG] = {"png", write_png_graph, true},
    [MG_FORMAT_PDF] = {"pdf", write_pdf_graphs, true},
    [MG_FORMAT_TEXT] = {"text", write_text_report, false},
    [MG_FORMAT_JSON] = {"json", write_json_report, false},
    [MG_FORMAT_CSV] = {"csv", write_csv, false},
    [MG_FORMAT_FOLDED] = {"folded", write_folded, false},
    [MG_FORMAT_PPROF] = {"pprof", write_pprof, true},
    [MG_FORMAT_SPEEDSCOPE] = {"speedscope", write_speedscope, false},
    [MG_FORMAT_MARKDOWN] = {"markdown", write_markdown_report, false},
    [MG_FORMAT_GNU] = {"gnu", NULL, false},
    [MG_FORMAT_SARIF] = {"sarif", NULL, false},
    [MG_FORMAT_GITHUB] = {"github", NULL, false},
    [MG_FORMAT_BMF] = {"bmf", NULL, false},
};

bool mg_format_parse(const char *name, mg_format *format, mg_error *error) {
    char names[128] = "";
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (strcmp(name, FORMATS[i].name) == 0) {
            *format = (mg_format)i;
            return true;
        }
        size_t size = strlen(names);
        snprintf(names + size, sizeof names - size, "%s%s", i ? ", " : "", FORMATS[i].name);
    }
    return error_set(error, MG_ERROR_ARGUMENT, "unknown format '%.100s': use one of %s", name,
                     names);
}

bool mg_graph_parse(const char *name, mg_graph *graph, mg_error *error) {
    bool is_storage = strcmp(name, "storage") == 0;
    if (!is_storage && strcmp(name, "exec_io") != 0)
        return error_set(error, MG_ERROR_ARGUMENT, "unknown graph '%.100s': use exec_io or storage",
                         name);
    *graph = is_storage ? MG_GRAPH_STORAGE : MG_GRAPH_EXEC_IO;
    return true;
}

bool mg_format_is_binary(mg_format format) {
    return (size_t)format < COUNT_OF(FORMATS) && FORMATS[format].is_binary;
}

bool mg_render(const mg_gaslog *log, mg_format format, const mg_render_options *options,
               const mg_output *output, mg_error *error) {
    if ((size_t)format >= COUNT_OF(FORMATS))
        return error_set(error, MG_ERROR_ARGUMENT, "unknown format %d", (int)format);
    if (!FORMATS[format].write)
        return error_set(error, MG_ERROR_ARGUMENT, "a whole report cannot be written as %s",
                         FORMATS[format].name);
    return view_render(log, FORMATS[format].write, options, output, error);
}
