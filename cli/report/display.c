#include "cli/report/display.h"

#include "base/file.h"
#include "cli/transact/annotate.h"
#include "cli/transact/config.h"
#include "cli/words.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    MAX_WIDTH = 16384
};

const option_group naming_options = {
    "Names and money",
    OPTIONS({"--label", "NAME=ADDRESS", "Show this address by a name", .traits = OPTION_REPEATS},
            {"--apt-price", "PRICE", "Also show costs in fiat: 4.25, '$4.25' or '3.90 EUR'"}),
};

const option_group view_options = {
    "View",
    OPTIONS({"--output", "FILE", "Write to this file, not to standard output", .alias = "-o"},
            {"--focus", "REGEX", "Keep only the costs whose call path matches"},
            {"--ignore", "REGEX", "Drop the costs whose call path matches"},
            {"--limit", "N", "Rows in a table; 0 for all", .traits = OPTION_NUMBER, .alias = "-n",
             .max = UINT32_MAX},
            {"--width", "N", "Of a picture in pixels, or of text in columns",
             .traits = OPTION_NUMBER, .max = MAX_WIDTH},
            {"--color", "auto|always|never", "Colour in text (auto)", .traits = OPTION_CHOICE}),
};

/* Puts the address in the place of a profile's name. */
static bool read_labels(invocation *cli, mg_render_options *options) {
    const char **labels = option_list(cli, "--label", &options->label_count);
    if (!labels)
        return false;
    options->labels = labels;
    for (; *labels; labels++) {
        const char *equals = strrchr(*labels, '=');
        if (!equals || equals == *labels)
            return usage_error(cli, "--label takes NAME=ADDRESS, not '%s'", *labels);
        mg_address address;
        char text[MG_ADDRESS_TEXT_SIZE];
        if (!read_account(cli, "--label", equals + 1, &address))
            return false;
        *labels = arena_format(&cli->pool, "%.*s=%s", (int)(equals - *labels), *labels,
                               mg_address_format(&address, text));
        if (!*labels)
            return error_memory(&cli->error);
    }
    return true;
}

static bool wants_color(const invocation *cli, bool is_terminal) {
    const char *choice = option_text(cli, "--color");
    if (choice && strcmp(choice, "auto") != 0)
        return strcmp(choice, "always") == 0;
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return is_terminal && !(no_color && *no_color) && terminal && strcmp(terminal, "dumb") != 0;
}

bool render_options_of(invocation *cli, int stream, mg_render_options *options) {
    struct winsize size = {0};
    bool is_terminal = stream >= 0 && ioctl(stream, TIOCGWINSZ, &size) == 0;
    uint64_t limit = option_number(cli, "--limit", 0);
    *options = (mg_render_options){
        .by_path = option_given(cli, "--by-path"),
        .invert = option_given(cli, "--invert"),
        .focus = option_text(cli, "--focus"),
        .ignore = option_text(cli, "--ignore"),
        .apt_price = option_text(cli, "--apt-price"),
        .width = (uint32_t)option_number(cli, "--width", size.ws_col),
        .limit = (limit == 0 && option_given(cli, "--limit")) || option_given(cli, "--all")
                     ? UINT32_MAX
                     : (uint32_t)limit,
        .color = wants_color(cli, is_terminal),
    };
    const char *graph = option_text(cli, "--graph");
    return (!graph || mg_graph_parse(graph, &options->graph, &cli->error)) &&
           read_labels(cli, options);
}

bool findings_options_of(invocation *cli, mg_format format, const mg_render_options *render,
                         const char *fallback, mg_findings_options *options) {
    *options = (mg_findings_options){sizeof *options, format, render, .fallback_path = fallback};
    options->roots = option_list(cli, "--source-root", &options->root_count);
    return options->roots != NULL;
}

static bool write_to_stream(void *stream, const void *data, size_t size) {
    return fwrite(data, 1, size, stream) == size;
}

mg_output output_to_stream(FILE *stream) {
    return (mg_output){.write = write_to_stream, .user = stream};
}

static mg_format format_of_path(const char *path) {
    static const struct {
        const char *ending;
        mg_format format;
    } endings[] = {
        {".html", MG_FORMAT_HTML},        {".svg", MG_FORMAT_SVG},
        {".png", MG_FORMAT_PNG},          {".pdf", MG_FORMAT_PDF},
        {".csv", MG_FORMAT_CSV},          {".speedscope.json", MG_FORMAT_SPEEDSCOPE},
        {".sarif.json", MG_FORMAT_SARIF}, {".json", MG_FORMAT_JSON},
        {".md", MG_FORMAT_MARKDOWN},      {".folded", MG_FORMAT_FOLDED},
        {".pprof", MG_FORMAT_PPROF},      {".pb.gz", MG_FORMAT_PPROF},
        {".sarif", MG_FORMAT_SARIF},
    };
    for (size_t i = 0; path && i < COUNT_OF(endings); i++)
        if (has_ending(path, endings[i].ending))
            return endings[i].format;
    return MG_FORMAT_TEXT;
}

/* Such a file would otherwise get text, as any other unknown ending does. */
static bool names_foreign_picture(const char *path) {
    static const char *const endings[] = {".jpg", ".jpeg", ".gif", ".webp"};
    for (size_t i = 0; path && i < COUNT_OF(endings); i++)
        if (has_ending(path, endings[i]))
            return true;
    return false;
}

bool display_open(invocation *cli, display *shown) {
    const char *path = option_text(cli, "--output");
    /* Beside --baseline, --format is that of the gate's verdict. */
    const char *format = option_given(cli, "--baseline") ? NULL : option_text(cli, "--format");
    if (path && (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0))
        path = NULL;
    if (!format && names_foreign_picture(path))
        return usage_error(cli, "cannot draw %s: pictures end in .png, .svg or .pdf", path);
    shown->output = path ? (mg_output){.path = path} : output_to_stream(stdout);
    shown->format = format_of_path(path);
    if (format && !mg_format_parse(format, &shown->format, &cli->error))
        return false;
    if (!path && mg_format_is_binary(shown->format) && isatty(STDOUT_FILENO))
        return usage_error(cli, "%s is not text: name a file with --output", format);
    bool is_text = !path && shown->format == MG_FORMAT_TEXT;
    return render_options_of(cli, is_text ? STDOUT_FILENO : -1, &shown->options) &&
           findings_options_of(cli, shown->format, &shown->options, NULL, &shown->findings) &&
           (!path || folder_make_for(path, &cli->error));
}

bool display_finish(invocation *cli, const display *shown) {
    const char *path = shown->output.path;
    return !path || print_result(cli, json_with(json_object(), "output", json_text(path)));
}

static mg_gaslog *read_log(invocation *cli, const char *path) {
    mg_gaslog *log = mg_gaslog_read(path, &cli->error);
    if (log)
        return log;
    if (folder_exists(path))
        add_remedy(&cli->error, "Name a .gaslog file in it; `movegas merge` adds up several");
    else if (has_ending(path, ".html") || has_ending(path, ".svg"))
        add_remedy(&cli->error, "Name the .gaslog file that --profile-gas writes beside it");
    return NULL;
}

bool display_log(invocation *cli, log_renderer *render) {
    mg_gaslog *log = read_log(cli, cli->operands[0]);
    display shown;
    bool ok = log && (!option_given(cli, "--package-dir") || add_sources(cli, log, NULL)) &&
              display_open(cli, &shown) && render(cli, log, &shown) && display_finish(cli, &shown);
    mg_gaslog_free(log);
    return ok;
}
