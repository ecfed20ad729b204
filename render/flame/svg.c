/* A picture as SVG. It is complete without its script, which redraws it to zoom and search. */
#include "render/assets.h"
#include "render/flame/picture.h"
#include "render/flame/script.h"

static void write_length(buffer *out, const char *name, int tenths) {
    buffer_format(out, " %s=\"%d", name, tenths / PIXEL);
    if (tenths % PIXEL)
        buffer_format(out, ".%d", tenths % PIXEL);
    buffer_byte(out, '"');
}

static void write_phrase(buffer *out, const phrase *words) {
    if (!words->text || !*words->text)
        return;
    buffer_format(out, "<text class=\"%s\"", FONTS[words->style].name);
    write_length(out, "x", words->x);
    write_length(out, "y", words->y);
    buffer_byte(out, '>');
    text_escape(out, words->text, ESCAPE_XML);
    buffer_text(out, "</text>");
}

static void write_shape(const picture *p, const shape *one) {
    view *v = p->flame->view;
    buffer *out = v->out;
    if (one->frame != FLAME_ROOT) {
        buffer_text(out, "<g class=\"frame\"><title>");
        text_escape(out, display_name_title(v, p->flame->frames[one->frame].name), ESCAPE_XML);
        buffer_byte(out, '\n');
        text_escape(out, frame_figures(p->flame, one->frame), ESCAPE_XML);
        buffer_text(out, "</title>");
    }
    if (one->width > 0) {
        buffer_text(out, "<rect");
        write_length(out, "x", one->x);
        write_length(out, "y", one->y);
        write_length(out, "width", one->width);
        write_length(out, "height", one->height);
        buffer_format(out, " rx=\"2\" fill=\"#%06x\"/>", one->color);
    }
    for (size_t i = 0; i < COUNT_OF(one->phrases); i++)
        write_phrase(out, &one->phrases[i]);
    buffer_text(out, one->frame != FLAME_ROOT ? "</g>\n" : "\n");
}

void write_font_styles(buffer *out) {
    for (const font *one = FONTS; one < FONTS + LETTERING_COUNT; one++)
        buffer_format(out, "text.%s, .sheet .%s { font: %s%dpx %s; fill: #%06x; color: #%06x; }\n",
                      one->name, one->name, one->is_bold ? "bold " : "", one->size,
                      one->is_monospace ? "Menlo, Consolas, 'DejaVu Sans Mono', monospace"
                                        : "system-ui, sans-serif",
                      one->color, one->color);
}

static void push_line(view *v, json_t *lines, lettering style, const char *text) {
    if (*text)
        json_push(v, lines, json_pack("[ss]", FONTS[style].name, text));
}

/* The caption's lines, uncut, for the script to fit to a window. */
static json_t *heading_json(const picture *p) {
    view *v = p->flame->view;
    const caption *words = &p->caption;
    json_t *lines = json_array();
    push_line(v, lines, LETTERING_TITLE, view_format(v, "%s: %s", words->title, words->amount));
    push_line(v, lines, LETTERING_SUBJECT, words->subject);
    for (size_t i = 0; i < COUNT_OF(words->notes); i++)
        push_line(v, lines, LETTERING_NOTE, words->notes[i]);
    push_line(v, lines, LETTERING_ALARM, words->failure);
    push_line(v, lines, LETTERING_SUBJECT, words->empty);
    return lines;
}

static void write_script(const picture *p) {
    view *v = p->flame->view;
    script_data data;
    script_open(&data, v);
    buffer_text(&data.text, ",\"graph\":");
    script_graph(&data, p->flame, SVG_BUDGET);
    script_put(&data, "heading", heading_json(p));
    script_put(&data, "margin", json_integer(PICTURE_MARGIN / PIXEL));
    script_close(&data);
    buffer_text(v->out, "<script><![CDATA[\n" COMMON_JS FLAME_JS SVG_JS "]]></script>\n");
}

void write_svg(const picture *p) {
    view *v = p->flame->view;
    buffer *out = v->out;
    int width = p->width / PIXEL;
    int height = p->height / PIXEL;
    buffer_format(out,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                  "viewBox=\"0 0 %d %d\">\n<title>",
                  width, height, width, height);
    text_escape(out, view_format(v, "%s: %s", p->caption.title, p->caption.subject), ESCAPE_XML);
    buffer_text(out, "</title>\n<style><![CDATA[\n");
    write_font_styles(out);
    buffer_text(out, FLAME_CSS "]]></style>\n");
    buffer_format(out, "<rect width=\"100%%\" height=\"100%%\" fill=\"#%06x\"/>\n", COLOR_PAPER);
    buffer_text(out, "<g id=\"heading\">\n");
    for (size_t i = 0; i < p->heading_count; i++)
        write_shape(p, &p->shapes[i]);
    buffer_text(out, "</g>\n<g id=\"frames\">\n");
    for (size_t i = p->heading_count; i < p->count && view_drain(v); i++)
        write_shape(p, &p->shapes[i]);
    buffer_text(out, "</g>\n");
    write_script(p);
    buffer_text(out, "</svg>\n");
}
