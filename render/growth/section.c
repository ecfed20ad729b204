/* The section "Growth" of a scenario's page. */
#include "render/growth/growth.h"

enum {
    TABLE_BUDGET = 40000,
    PARTS_ON_PAGE = 8,
    /* Steps get plots of their own while the page has this much room for the sections after. */
    ROOM_TO_LEAVE = PAGE_SIZE_LIMIT / 2,
};

static void write_plot(page *p, const mg_growth *growth, const mg_growth_step *step,
                       bool has_designs) {
    view *v = p->view;
    const char *title = has_designs ? step->label : growth_step_title(v, step);
    buffer_format(p->out,
                  "<svg class=\"chart\" role=\"img\" aria-label=\"Cost of %s against size\" "
                  "viewBox=\"0 0 %d %d\">",
                  view_escape(v, title, ESCAPE_XML), GROWTH_PLOT_WIDTH, GROWTH_PLOT_HEIGHT);
    (has_designs ? plot_designs : plot_categories)(v, growth, step);
    buffer_text(p->out, "</svg>\n");
}

/* A card for each step: with all designs, or with one by category. */
static void write_cards(page *p, const mg_growth *growth, bool has_designs) {
    view *v = p->view;
    buffer_text(p->out, "<div class=\"spreads\">\n");
    for (size_t i = 0; i < growth->step_count && page_room(p) > ROOM_TO_LEAVE; i++) {
        const mg_growth_step *step = growth->steps[i];
        if (step->point_count == 0 || (has_designs && step->is_compared))
            continue;
        buffer_text(p->out, "<div>");
        page_element(p, "h3", "",
                     has_designs ? view_escape(v, step->label, ESCAPE_PLAIN)
                                 : view_format(v, "%s: %s", growth_step_title(v, step),
                                               growth_class_words(step->growth_class)));
        write_plot(p, growth, step, has_designs);
        if (!has_designs && *growth_step_notice(v, step))
            page_element(p, "p", step->limit ? "" : " class=\"hint\"", growth_step_notice(v, step));
        buffer_text(p->out, "</div>\n");
    }
    buffer_text(p->out, "</div>\n");
}

static void write_parts(page *p, const mg_growth *growth) {
    bool has_begun = false;
    for (size_t i = 0; i < growth->step_count && page_room(p) > ROOM_TO_LEAVE; i++) {
        const mg_growth_step *step = growth->steps[i];
        grid parts = growth_parts_grid(p->view, growth, step, PARTS_ON_PAGE);
        if (grid_rows(&parts) == 0)
            continue;
        if (!has_begun) {
            page_section(p, "what-grows", "What grows");
            page_element(p, "p", " class=\"hint\"",
                         "Lines and slots, at the first and the last size. A line counts the "
                         "framework code that it calls, but not the slots that it reads.");
        }
        buffer_format(p->out, "<details%s>", has_begun ? "" : " open");
        has_begun = true;
        page_element(p, "summary", "", growth_step_title(p->view, step));
        grid_write_html(&parts, "What grows", TABLE_BUDGET);
        buffer_text(p->out, "</details>\n");
    }
}

void page_growth(page *p) {
    view *v = p->view;
    mg_growth *growth = growth_of_view(v);
    if (!growth)
        return;
    if (growth->step_count > 0) {
        grid steps = growth_steps_grid(v, growth);
        page_section(p, "growth", "Growth");
        if (!growth->is_complete)
            page_element(p, "p", " class=\"notice\"",
                         "The scenario was interrupted: these are the sizes that finished.");
        grid_write_html(&steps, "Growth", TABLE_BUDGET);
        if (*growth->steps[0]->design)
            write_cards(p, growth, true);
        write_cards(p, growth, false);
    }
    page_table(p, "crossings", "Crossings", growth_crossings_grid(v, growth, true));
    write_parts(p, growth);
    mg_growth_free(growth);
}
