#include "render/core/view.h"

#include "render/core/display_name.h"

#include <stdarg.h>
#include <stdlib.h>

/* Puts a label into an array that is sorted by address and has room for it. */
static void insert_label(mg_label *labels, size_t *count, mg_label label) {
    size_t at = 0;
    while (at < *count && strcmp(labels[at].address, label.address) < 0)
        at++;
    if (at == *count || strcmp(labels[at].address, label.address) != 0)
        memmove(labels + at + 1, labels + at, ((*count)++ - at) * sizeof *labels);
    labels[at] = label;
}

static bool parse_label(view *v, const char *text, mg_label *label) {
    const char *sign = strrchr(text, '=');
    mg_address address;
    char canonical[MG_ADDRESS_TEXT_SIZE];
    if (!sign || sign == text)
        return error_set(&v->error, MG_ERROR_ARGUMENT,
                         "'%.100s' is not a label: expected NAME=ADDRESS", text);
    if (!mg_address_parse(sign + 1, &address, &v->error))
        return error_context(&v->error, "label '%.100s'", text);
    label->address = arena_string(&v->memory, mg_address_format(&address, canonical));
    label->name = arena_text(&v->memory, text, (size_t)(sign - text));
    return view_need(v, label->address && label->name);
}

/* The log is not ours to change, so the query gets a shallow copy with more labels. */
static bool add_labels(view *v) {
    if (v->options.label_count == 0)
        return true;
    mg_gaslog *copy = view_new(v, mg_gaslog, 1);
    mg_label *labels = view_new(v, mg_label, v->log->label_count + v->options.label_count);
    if (!copy || !labels)
        return false;
    *copy = *v->log;
    for (size_t i = 0; i < copy->label_count; i++)
        labels[i] = copy->labels[i];
    copy->labels = labels;
    for (size_t i = 0; i < v->options.label_count; i++) {
        mg_label label;
        if (!parse_label(v, v->options.labels[i], &label))
            return false;
        insert_label(labels, &copy->label_count, label);
    }
    v->labelled = copy;
    return true;
}

static bool open_query(view *v) {
    mg_query_options filter = {.focus = v->options.focus, .ignore = v->options.ignore};
    v->query = mg_query_open(v->labelled, &filter, &v->error);
    return v->query != NULL;
}

static bool refuse_filters(view *v) {
    if (view_is_filtered(v))
        return error_set(&v->error, MG_ERROR_ARGUMENT,
                         "a comparison cannot be filtered by a pattern to %s",
                         v->options.focus ? "focus on" : "ignore");
    return true;
}

bool view_open(view *v, const mg_gaslog *log, const mg_render_options *options,
               const mg_output *output, mg_error *error) {
    static const mg_gaslog NO_LOG;
    *v = (view){.log = log ? log : &NO_LOG, .labelled = log};
    if (options)
        v->options = *options;
    const char *apt_price = v->options.apt_price;
    bool ok = (!apt_price || price_parse(apt_price, &v->apt, &v->error)) &&
              (log ? add_labels(v) && open_query(v) : refuse_filters(v)) &&
              sink_open(&v->sink, output, &v->error);
    v->out = &v->sink.text;
    if (!ok)
        view_close(v, error);
    return ok;
}

bool view_open_beside(view *v, const view *owner, const mg_output *output, mg_error *error) {
    *v = (view){.log = owner->log,
                .query = owner->query,
                .options = owner->options,
                .apt = owner->apt,
                .borrows_query = true,
                .out = &v->sink.text};
    return sink_open(&v->sink, output, &v->error) || view_close(v, error);
}

bool view_close(view *v, mg_error *error) {
    view_need(v, !v->scratch.failed && (!v->query || mg_query_check_names(v->query, NULL)));
    bool ok = sink_close(&v->sink, view_ok(v), &v->error);
    if (!ok && error)
        *error = v->error;
    display_names_free(v);
    mg_trace_values_close(v->values);
    if (!v->borrows_query)
        mg_query_close(v->query);
    buffer_free(&v->scratch);
    arena_free(&v->memory);
    return ok;
}

bool view_render(const mg_gaslog *log, void (*write)(view *), const mg_render_options *options,
                 const mg_output *output, mg_error *error) {
    view v;
    if (!view_open(&v, log, options, output, error))
        return false;
    write(&v);
    return view_close(&v, error);
}

bool view_drain(view *v) {
    return view_ok(v) && sink_drain(&v->sink);
}

void view_write(view *v, const void *text, size_t size) {
    for (size_t at = 0; at < size && view_drain(v); at += SINK_PIECE_SIZE)
        buffer_add(v->out, (const char *)text + at, smaller(size - at, SINK_PIECE_SIZE));
}

void *view_array(view *v, size_t count, size_t item_size) {
    void *items = arena_array(&v->memory, count, item_size);
    view_need(v, items != NULL);
    return items;
}

static const char *or_empty(view *v, const char *text) {
    return view_need(v, text != NULL) ? text : "";
}

const char *view_format(view *v, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(&v->memory, format, arguments);
    va_end(arguments);
    return or_empty(v, text);
}

const char *view_figure(view *v, figure number) {
    return or_empty(v, arena_string(&v->memory, number.text));
}

buffer *view_scratch(view *v) {
    v->scratch.size = 0; /* a failure stays, for view_close to find */
    return &v->scratch;
}

const char *view_keep(view *v) {
    return or_empty(v, arena_string(&v->memory, buffer_string(&v->scratch)));
}

const char *view_escape(view *v, const char *text, escaping style) {
    text_escape(view_scratch(v), text, style);
    return view_keep(v);
}

const char *view_short(view *v, const char *text) {
    bool may_shorten = v->query && strstr(text, "0x");
    return view_escape(v, may_shorten ? mg_query_shorten(v->query, text) : text, ESCAPE_PLAIN);
}

const char *view_fold(view *v, const char *text, size_t width) {
    return view_escape(v, v->query ? mg_query_fold(v->query, text, width) : text, ESCAPE_PLAIN);
}

const char *view_cut(view *v, const char *text, size_t columns) {
    if (!text[text_fit(text, columns)])
        return text;
    return columns < 4 ? "" : view_format(v, "%.*s…", (int)text_fit(text, columns - 1), text);
}

size_t view_limit(const view *v, size_t usual) {
    return v->options.limit ? v->options.limit : usual;
}

const char *view_gas(view *v, int128 units) {
    if (v->log->gas_scaling_factor == 0)
        return view_format(v, "%s internal units", figure_count(units).text);
    return view_format(v, "%s gas", figure_gas(units, v->log->gas_scaling_factor).text);
}

const char *view_money(view *v, int128 money) {
    figure octas = money % 1000000 ? figure_octas(money) : figure_count(money / 1000000);
    return view_format(v, "%s octas (%s APT%s%s)", octas.text, figure_apt(money).text,
                       v->apt.is_set ? ", " : "",
                       v->apt.is_set ? figure_fiat(money, &v->apt).text : "");
}

const char *view_subject(view *v) {
    const char *function = view_short(v, v->log->function);
    if (!v->log->is_merged)
        return function;
    return view_format(v, "%s transaction%s%s%s", figure_count(v->log->transactions).text,
                       v->log->transactions == 1 ? "" : "s", *function ? " of " : "", function);
}

const char *view_failure(view *v) {
    const mg_gaslog *log = v->log;
    if (log->failures == 0)
        return "";
    if (log->is_merged)
        return view_format(v, "%s failed", figure_count(log->failures).text);
    const char *place = link_place(v, link_of_site(v, log->stop));
    const char *phase = *place ? "" : view_escape(v, log->stop_phase, ESCAPE_PLAIN);
    return view_format(v, "%s%s%s%s: %s", log->discarded ? "Discarded" : "Failed",
                       *place   ? " at "
                       : *phase ? " in "
                                : "",
                       place, phase, view_short(v, log->vm_status));
}

const char *view_filter_note(view *v) {
    const char *focus = v->options.focus ? view_escape(v, v->options.focus, ESCAPE_PLAIN) : "";
    const char *ignore = v->options.ignore ? view_escape(v, v->options.ignore, ESCAPE_PLAIN) : "";
    if (!*focus && !*ignore)
        return "";
    return view_format(v, "Only call paths%s%s%s%s%s: %s of %s", *focus ? " through " : "", focus,
                       *focus && *ignore ? " and" : "", *ignore ? " not through " : "", ignore,
                       view_gas(v, mg_query_total(v->query)->gas), view_gas(v, v->log->total.gas));
}
