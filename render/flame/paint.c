/* Pictures as PNG and PDF, drawn by cairo. */
#include "render/flame/picture.h"

#include <cairo-pdf.h>
#include <cairo.h>

/* A PNG of up to this many pixels is drawn at twice the size, to be sharp on any screen. */
#define SHARP_AREA (2 * 1000 * 1000)

static double pixels(int tenths) {
    return (double)tenths / PIXEL;
}

static void set_color(cairo_t *cr, uint32_t color) {
    cairo_set_source_rgb(cr, (color >> 16) / 255.0, (color >> 8 & 255) / 255.0,
                         (color & 255) / 255.0);
}

static void paint_box(cairo_t *cr, const shape *one) {
    static const double QUARTER = 1.5707963267948966;
    double radius = one->width < 4 * PIXEL ? 0 : 2;
    double left = pixels(one->x) + radius;
    double top = pixels(one->y) + radius;
    double right = pixels(one->x + one->width) - radius;
    double bottom = pixels(one->y + one->height) - radius;
    cairo_new_path(cr);
    cairo_arc(cr, right, bottom, radius, 0, QUARTER);
    cairo_arc(cr, left, bottom, radius, QUARTER, 2 * QUARTER);
    cairo_arc(cr, left, top, radius, 2 * QUARTER, 3 * QUARTER);
    cairo_arc(cr, right, top, radius, 3 * QUARTER, 4 * QUARTER);
    set_color(cr, one->color);
    cairo_fill(cr);
}

static void paint_text(cairo_t *cr, const phrase *one) {
    if (!one->text)
        return;
    const font *style = &FONTS[one->style];
    cairo_select_font_face(cr, style->is_monospace ? "monospace" : "sans-serif",
                           CAIRO_FONT_SLANT_NORMAL,
                           style->is_bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(cr, style->size);
    set_color(cr, style->color);
    cairo_move_to(cr, pixels(one->x), pixels(one->y));
    cairo_show_text(cr, one->text);
}

static cairo_status_t paint(cairo_surface_t *surface, const picture *p, int scale) {
    cairo_t *cr = cairo_create(surface);
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_set_font_options(cr, options);
    cairo_font_options_destroy(options);
    cairo_scale(cr, scale, scale);
    set_color(cr, COLOR_PAPER);
    cairo_paint(cr);
    for (const shape *one = p->shapes; one < p->shapes + p->count; one++) {
        if (one->width > 0)
            paint_box(cr, one);
        for (size_t i = 0; i < COUNT_OF(one->phrases); i++)
            paint_text(cr, &one->phrases[i]);
    }
    cairo_show_page(cr);
    cairo_status_t status = cairo_status(cr);
    cairo_destroy(cr);
    return status;
}

/* The sink keeps a failure, and reports it better than cairo could. */
static cairo_status_t add_bytes(void *user, const unsigned char *data, unsigned size) {
    view *v = user;
    buffer_add(v->out, data, size);
    view_drain(v);
    return CAIRO_STATUS_SUCCESS;
}

static void finish(view *v, cairo_surface_t *surface, cairo_status_t status) {
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    if (view_need(v, status != CAIRO_STATUS_NO_MEMORY) && status != CAIRO_STATUS_SUCCESS)
        error_fill(view_error(v), MG_ERROR_IO, "cairo cannot draw the picture: %s",
                   cairo_status_to_string(status));
}

void write_png(const picture *p) {
    view *v = p->flame->view;
    int width = p->width / PIXEL;
    int height = p->height / PIXEL;
    int scale = width * height <= SHARP_AREA ? 2 : 1;
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, width * scale, height * scale);
    cairo_status_t status = paint(surface, p, scale);
    finish(v, surface, status ? status : cairo_surface_write_to_png_stream(surface, add_bytes, v));
}

void write_pdf(const picture *pages, size_t count) {
    view *v = pages->flame->view;
    cairo_surface_t *surface = cairo_pdf_surface_create_for_stream(add_bytes, v, 1, 1);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE, pages->caption.subject);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR, "movegas");
    /* A fixed date, so that one log always gives the same file. */
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, "1970-01-01T00:00:00Z");
    cairo_status_t status = CAIRO_STATUS_SUCCESS;
    for (size_t i = 0; i < count && status == CAIRO_STATUS_SUCCESS; i++) {
        cairo_pdf_surface_set_size(surface, pixels(pages[i].width), pixels(pages[i].height));
        status = paint(surface, &pages[i], 1);
    }
    finish(v, surface, status);
}
