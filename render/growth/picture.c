/* A scenario's plots as one SVG file. */
#include "render/growth/growth.h"

#include <movegas/render_growth.h>

enum {
    MOST_COLUMNS = 3,
    TITLE_HEIGHT = 30,
    TITLE_LETTERS = 50,
    PANEL_HEIGHT = TITLE_HEIGHT + GROWTH_PLOT_HEIGHT,
};

static const char STYLE[] =
    "<style>svg{color:#1b1f27;font:11px system-ui,sans-serif}.paper{fill:#fff}text{fill:#59616e}"
    "line{stroke:#e1e4ea}.title{fill:currentColor;font-size:13px;font-weight:600}"
    "@media (prefers-color-scheme:dark){svg{color:#e6e8ec}.paper{fill:#1a1d24}text{fill:#9aa3b1}"
    "line{stroke:#363b47}}</style>\n";

static void write_panel(view *v, const mg_growth *growth, size_t index, size_t columns) {
    const mg_growth_step *step = growth->steps[index];
    const char *title = view_escape(v, step->label, ESCAPE_PLAIN);
    if (!*step->design)
        title = view_format(v, "%s: %s", title, growth_class_words(step->growth_class));
    if (!*step->design && step->limit)
        title = view_format(v, "%s, fails from %s%s", title, step->limit->verified ? "" : "about ",
                            figure_count(step->limit->size).text);
    buffer_format(v->out,
                  "<g transform=\"translate(%zu %zu)\"><text class=\"title\" x=\"4\" y=\"-6\">%s"
                  "</text>",
                  8 + index % columns * GROWTH_PLOT_WIDTH,
                  index / columns * PANEL_HEIGHT + TITLE_HEIGHT,
                  view_escape(v, view_cut(v, title, TITLE_LETTERS), ESCAPE_XML));
    (*step->design ? plot_designs : plot_categories)(v, growth, step);
    buffer_text(v->out, "</g>\n");
}

static void write_picture(view *v) {
    mg_growth *growth = growth_of_view(v);
    size_t count = 0;
    while (growth && count < growth->step_count && !growth->steps[count]->is_compared)
        count++;
    if (count > 0) {
        size_t columns = count == 4 ? 2 : smaller(count, MOST_COLUMNS);
        size_t width = 16 + columns * GROWTH_PLOT_WIDTH;
        size_t height = divide_up(count, columns) * PANEL_HEIGHT;
        buffer_format(v->out,
                      "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" aria-label=\"Cost "
                      "against size\" width=\"%zu\" height=\"%zu\" viewBox=\"0 0 %zu %zu\">\n%s"
                      "<rect class=\"paper\" width=\"100%%\" height=\"100%%\"/>\n",
                      width, height, width, height, STYLE);
        for (size_t i = 0; i < count; i++)
            write_panel(v, growth, i, columns);
        buffer_text(v->out, "</svg>\n");
    } else {
        error_fill(view_error(v), MG_ERROR_NOT_FOUND,
                   "the log is not that of a scenario with several sizes");
    }
    mg_growth_free(growth);
}

bool mg_render_growth(const mg_gaslog *log, const mg_render_options *options,
                      const mg_output *output, mg_error *error) {
    return view_render(log, write_picture, options, output, error);
}
