/* A scenario's growth in tables and sentences. */
#include "render/growth/growth.h"

enum {
    PARTS_IN_TEXT = 2,
    NAME_WIDTH = 48,
    SOURCE_WIDTH = 56,
};

mg_growth *growth_of_view(view *v) {
    mg_growth *growth =
        view_ok(v) && mg_gaslog_has_growth(v->log) ? mg_growth_read(v->log, view_error(v)) : NULL;
    if (!growth || growth->step_count > 0 || growth->crossing_count > 0)
        return growth;
    mg_growth_free(growth);
    return NULL;
}

const char *growth_class_words(mg_growth_class growth_class) {
    return growth_class == MG_GROWTH_N_LOG_N ? "n log n" : mg_growth_class_name(growth_class);
}

static const char *plain(view *v, const char *text) {
    return view_escape(v, text, ESCAPE_PLAIN);
}

const char *growth_step_title(view *v, const mg_growth_step *step) {
    return plain(v, *step->design ? view_format(v, "%s (%s)", step->label, step->design)
                                  : step->label);
}

const char *growth_step_notice(view *v, const mg_growth_step *step) {
    if (step->limit)
        return plain(v, view_format(v, "%s%s%s", step->design, *step->design ? ": " : "",
                                    step->limit->sentence));
    if (step->growth_class != MG_GROWTH_UNKNOWN)
        return "";
    return view_format(v, "%s has no class: %s", growth_step_title(v, step),
                       step->point_count < 3 ? "that takes three sizes or more"
                                             : "more sizes, or sizes further apart, may show one");
}

static const char *size_words(view *v, const mg_growth *growth, uint64_t size) {
    return view_format(v, "%s = %s", plain(v, growth->size_name), figure_count(size).text);
}

grid growth_steps_grid(view *v, const mg_growth *growth) {
    static const column COLUMNS[] = {
        {"step", COLUMN_CODE},        {"design", COLUMN_CODE},
        {"class", COLUMN_WORDS},      {"fails from", COLUMN_NUMBER},
        {"sizes", COLUMN_NUMBER},     {"gas, first", COLUMN_NUMBER},
        {"gas, last", COLUMN_NUMBER}, {0},
    };
    grid rows = grid_new(v, COLUMNS, growth->step_count);
    for (size_t i = 0; i < growth->step_count; i++) {
        const mg_growth_step *step = growth->steps[i];
        if (step->point_count == 0)
            continue;
        const mg_growth_point *last = &step->points[step->point_count - 1];
        grid_add(&rows, plain(v, step->label));
        grid_add(&rows, plain(v, step->design));
        grid_add(&rows, growth_class_words(step->growth_class));
        grid_add(&rows, !step->limit ? ""
                                     : view_format(v, "%s%s", step->limit->verified ? "" : "about ",
                                                   figure_count(step->limit->size).text));
        grid_add(&rows, view_format(v, "%s to %s", figure_count(step->points->size).text,
                                    figure_count(last->size).text));
        grid_add_figure(&rows, figure_count(step->points->gas_used));
        grid_add_figure(&rows, figure_count(last->gas_used));
    }
    return rows;
}

/* The page has the listings of the scenario's own design. */
static source_link link_of_line(const view *v, const mg_growth_step *step,
                                const mg_growth_part *line) {
    for (uint32_t i = 0; line->line && !step->is_compared && i < v->log->function_count; i++) {
        if (strcmp(v->log->functions[i].name, line->name) == 0)
            return (source_link){i, line->line};
    }
    return NO_LINK;
}

static void add_part(grid *rows, const char *title, const mg_growth_step *step,
                     const mg_growth_part *part, bool is_slot) {
    view *v = rows->view;
    const char *name = view_fold(v, part->name, NAME_WIDTH);
    grid_add(rows, title);
    grid_add(rows, growth_class_words(part->growth_class));
    grid_add_linked(rows, plain(v, part->place), is_slot ? NO_LINK : link_of_line(v, step, part));
    grid_add_figure(rows, figure_count(part->first));
    grid_add_figure(rows, figure_count(part->last));
    grid_add(rows, is_slot ? view_format(v, "bytes %s", plain(v, part->text)) : "internal gas");
    grid_add(rows,
             is_slot || !*part->text ? name : view_cut(v, plain(v, part->text), SOURCE_WIDTH));
}

grid growth_parts_grid(view *v, const mg_growth *growth, const mg_growth_step *only, size_t most) {
    static const column COLUMNS[] = {
        {"step", COLUMN_CODE},         {"class", COLUMN_WORDS},
        {"place", COLUMN_CODE},        {"first", COLUMN_NUMBER},
        {"last", COLUMN_NUMBER},       {"unit", COLUMN_WORDS},
        {"line or slot", COLUMN_CODE}, {0},
    };
    grid rows = grid_new(v, COLUMNS, 2 * most * (only ? 1 : growth->step_count));
    for (size_t i = 0; i < growth->step_count; i++) {
        const mg_growth_step *step = growth->steps[i];
        if (only && step != only)
            continue;
        const char *title = only ? "" : growth_step_title(v, step);
        for (size_t j = 0; j < step->line_count && j < most; j++)
            add_part(&rows, title, step, &step->lines[j], false);
        for (size_t j = 0; j < step->slot_count && j < most; j++)
            add_part(&rows, title, step, &step->slots[j], true);
    }
    return rows;
}

grid growth_crossings_grid(view *v, const mg_growth *growth, bool with_all) {
    static const column COLUMNS[] = {
        {"step", COLUMN_CODE},
        {"cheaper", COLUMN_CODE},
        {"than", COLUMN_CODE},
        {"from", COLUMN_WORDS},
        {0},
    };
    grid rows = grid_new(v, COLUMNS, growth->crossing_count);
    for (size_t i = 0; i < growth->crossing_count; i++) {
        const mg_growth_crossing *crossing = &growth->crossings[i];
        if (crossing->is_smallest && !with_all)
            continue;
        grid_add(&rows, plain(v, crossing->label));
        grid_add(&rows, plain(v, crossing->cheaper));
        grid_add(&rows, plain(v, crossing->than));
        grid_add(&rows, crossing->is_smallest
                            ? "every size that ran"
                            : view_format(v, "%s%s", size_words(v, growth, crossing->size),
                                          crossing->verified ? "" : " or less (not verified)"));
    }
    return rows;
}

void document_growth(const document *doc) {
    view *v = doc->view;
    mg_growth *growth = growth_of_view(v);
    const char **notices = growth ? view_new(v, const char *, growth->step_count + 1) : NULL;
    if (notices) {
        size_t count = 0;
        for (size_t i = 0; i < growth->step_count; i++) {
            notices[count] = growth_step_notice(v, growth->steps[i]);
            count += *notices[count] != '\0';
        }
        if (!growth->is_complete)
            notices[count++] = "The scenario was interrupted: these are the sizes that finished";
        /* With many designs, the pairs that never cross would hide those that do. */
        bool are_few = growth->crossing_count <= 2 * view_limit(v, 4);
        document_table(doc, "Growth", growth_steps_grid(v, growth));
        document_table(doc, "What grows", growth_parts_grid(v, growth, NULL, PARTS_IN_TEXT));
        document_table(doc, "Crossings", growth_crossings_grid(v, growth, are_few));
        document_items(doc, "Breaking points and notes", notices, count);
    }
    mg_growth_free(growth);
}
