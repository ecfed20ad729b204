/* A row for each cost at each place: the finest grain, for a spreadsheet or a database. */
#include "render/core/display_name.h"
#include "render/core/formats.h"

#include <inttypes.h>

typedef struct csv_writer {
    view *view;
    uint32_t path;   /* the one that `stack` spells */
    buffer stack;    /* as a CSV field */
    uint32_t *calls; /* room for a call stack */
} csv_writer;

static void spell_stack(csv_writer *w, uint32_t path) {
    const mg_gaslog *log = w->view->log;
    size_t depth = 0;
    w->path = path;
    for (; path != MG_NONE; path = log->paths[path].parent)
        w->calls[depth++] = path;
    buffer *names = view_scratch(w->view);
    while (depth > 0) {
        text_escape(names, log->paths[w->calls[--depth]].name, ESCAPE_FOLDED);
        buffer_text(names, depth > 0 ? ";" : "");
    }
    w->stack.size = 0;
    text_csv(&w->stack, buffer_string(names));
}

static void write_field(buffer *out, const char *text) {
    text_csv(out, text);
    buffer_byte(out, ',');
}

static void write_octas(buffer *out, mg_money money) {
    int128 value = money_millionths(money);
    int128 size = value < 0 ? -value : value;
    buffer_format(out, "%s%" PRIu64 ".%06u,", value < 0 ? "-" : "", (uint64_t)(size / 1000000),
                  (unsigned)(size % 1000000));
}

static void write_place(const view *v, const mg_sample *sample) {
    if (sample->site.path == MG_NONE) {
        buffer_text(v->out, ",,,,");
        return;
    }
    uint32_t function = v->log->paths[sample->site.path].function;
    write_field(v->out, v->log->functions[function].name);
    write_field(v->out, mg_gaslog_file(v->log, function));
    if (sample->line)
        buffer_format(v->out, "%u", sample->line);
    buffer_byte(v->out, ',');
    if (!v->log->functions[function].is_native && sample->site.offset != MG_OFFSET_ENTRY)
        buffer_format(v->out, "%u", sample->site.offset);
    buffer_byte(v->out, ',');
}

static bool write_sample(void *user, const mg_sample *sample) {
    csv_writer *w = user;
    view *v = w->view;
    const mg_log_charge *charge = sample->charge;
    bool is_gas = sample->category < MG_CATEGORY_STORAGE_FEE;
    if (sample->amount == 0 && sample->count == 0)
        return true;
    write_field(v->out, mg_category_name(sample->category));
    write_field(v->out, charge              ? mg_charge_verb(charge)
                        : sample->is_native ? "native"
                                            : "instruction");
    write_field(v->out, charge              ? mg_query_charge_name(v->query, charge)
                        : sample->is_native ? v->log->paths[sample->site.path].name
                                            : opcode_name(sample->opcode));
    buffer_format(v->out, "%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",", sample->count,
                  is_gas ? sample->amount : 0, is_gas ? 0 : sample->amount);
    write_octas(v->out, sample->net);
    write_place(v, sample);
    if (w->path != sample->site.path)
        spell_stack(w, sample->site.path);
    buffer_add(v->out, w->stack.data, w->stack.size);
    buffer_byte(v->out, '\n');
    return view_drain(v);
}

void write_csv(view *v) {
    csv_writer w = {v, MG_NONE, .calls = view_new(v, uint32_t, v->log->path_count)};
    buffer_text(v->out, "category,kind,name,count,internal_gas,storage_octas,net_octas,function,"
                        "file,line,offset,call_path\n");
    if (w.calls)
        mg_query_samples(v->query, write_sample, &w);
    view_need(v, !w.stack.failed);
    buffer_free(&w.stack);
}
