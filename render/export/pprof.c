/* pprof's profile.proto, gzipped.
 *
 * A location is a line of a function, so that pprof can list costs by line. Anything that
 * is charged apart from code is a function of its own, called by the code that caused it. */
#include "base/bcs.h"
#include "render/core/display_name.h"
#include "render/core/formats.h"

#define ZLIB_CONST
#include <zlib.h>

/* Field numbers of the messages. */
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_MAPPING = 3,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_STRING = 6,
    PROFILE_DEFAULT_SAMPLE_TYPE = 14,
    TYPE_NAME = 1,
    TYPE_UNIT = 2,
    SAMPLE_LOCATIONS = 1,
    SAMPLE_VALUES = 2,
    MAPPING_ID = 1,
    MAPPING_FILE = 5,
    MAPPING_HAS_FUNCTIONS = 7,
    MAPPING_HAS_FILES = 8,
    MAPPING_HAS_LINES = 9,
    LOCATION_ID = 1,
    LOCATION_MAPPING = 2,
    LOCATION_LINE = 4,
    LINE_FUNCTION = 1,
    LINE_NUMBER = 2,
    FUNCTION_ID = 1,
    FUNCTION_NAME = 2,
    FUNCTION_FILE = 4,
    FUNCTION_FIRST_LINE = 5,
};

typedef struct profile {
    view *view;
    z_stream gzip;
    buffer fields; /* of the profile, waiting to be compressed */
    buffer message;
    buffer inner;
    uint64_t strings;
    uint32_t ids;             /* functions and locations draw on one series */
    uint32_t *call_locations; /* for each path, of the call that enters it; 0 until made */

    /* Samples in a row that share a location are summed. */
    uint32_t path;
    uint32_t location;
    mg_cost cost;
} profile;

static void put_number(buffer *out, unsigned field, uint64_t value) {
    bcs_write_uleb(out, field << 3);
    bcs_write_uleb(out, value);
}

/* Moves `content` into a field of `out`. */
static void put_message(buffer *out, unsigned field, buffer *content) {
    bcs_write_uleb(out, field << 3 | 2);
    bcs_write_bytes(out, buffer_bytes(content));
    out->failed |= content->failed;
    content->size = 0;
}

static uint64_t add_string(profile *p, const char *text) {
    text_escape(&p->inner, text, ESCAPE_PLAIN);
    put_message(&p->fields, PROFILE_STRING, &p->inner);
    return p->strings++;
}

static void compress_fields(profile *p, int flush) {
    uint8_t piece[16384];
    if (!view_need(p->view, !p->fields.failed))
        return;
    p->gzip.next_in = p->fields.data;
    p->gzip.avail_in = (uInt)p->fields.size;
    do {
        p->gzip.next_out = piece;
        p->gzip.avail_out = sizeof piece;
        deflate(&p->gzip, flush);
        buffer_add(p->view->out, piece, sizeof piece - p->gzip.avail_out);
    } while (p->gzip.avail_out == 0);
    p->fields.size = 0;
}

/* A display name stands for a function if it has no line, and otherwise for a location in it. */
static uint32_t function_id(profile *p, const char *name, uint32_t function) {
    view *v = p->view;
    display_name *known = display_name_of(v, name, (source_link){function, MG_NONE});
    if (!known || known->exported)
        return known ? known->exported : 0;
    known->exported = ++p->ids;
    put_number(&p->message, FUNCTION_ID, known->exported);
    put_number(&p->message, FUNCTION_NAME, add_string(p, mg_query_shorten(v->query, name)));
    if (function != MG_NONE) {
        const mg_log_function *code = &v->log->functions[function];
        put_number(&p->message, FUNCTION_FILE, add_string(p, mg_gaslog_file(v->log, function)));
        put_number(&p->message, FUNCTION_FIRST_LINE, code->first_line);
    }
    put_message(&p->fields, PROFILE_FUNCTION, &p->message);
    return known->exported;
}

static uint32_t location_id(profile *p, const char *name, uint32_t function, uint32_t line) {
    display_name *known = display_name_of(p->view, name, (source_link){function, line});
    if (!known || known->exported)
        return known ? known->exported : 0;
    uint32_t owner = function_id(p, name, function);
    known->exported = ++p->ids;
    put_number(&p->message, LOCATION_ID, known->exported);
    put_number(&p->message, LOCATION_MAPPING, 1);
    put_number(&p->inner, LINE_FUNCTION, owner);
    put_number(&p->inner, LINE_NUMBER, line);
    put_message(&p->message, LOCATION_LINE, &p->inner);
    put_message(&p->fields, PROFILE_LOCATION, &p->message);
    return known->exported;
}

static uint32_t site_location(profile *p, mg_log_site site) {
    uint32_t index = p->view->log->paths[site.path].function;
    const mg_log_function *function = &p->view->log->functions[index];
    return location_id(p, function->name, index, mg_function_line(function, site.offset));
}

/* Adds a sample of `cost` at `leaf`, if not 0, and above it `location` in `path`. */
static void add_sample(profile *p, uint32_t leaf) {
    const mg_log_path *paths = p->view->log->paths;
    if (leaf)
        bcs_write_uleb(&p->inner, leaf);
    if (p->location)
        bcs_write_uleb(&p->inner, p->location);
    for (uint32_t at = p->path; at != MG_NONE && paths[at].parent != MG_NONE; at = paths[at].parent)
        bcs_write_uleb(&p->inner, p->call_locations[at]);
    put_message(&p->message, SAMPLE_LOCATIONS, &p->inner);
    bcs_write_uleb(&p->inner, p->cost.gas);
    for (int category = 0; category < MG_CATEGORY_COUNT; category++)
        bcs_write_uleb(&p->inner, p->cost.amount[category]);
    bcs_write_uleb(&p->inner, (uint64_t)money_millionths(p->cost.net));
    put_message(&p->message, SAMPLE_VALUES, &p->inner);
    put_message(&p->fields, PROFILE_SAMPLE, &p->message);
    p->cost = (mg_cost){0};
    if (p->fields.size > 65536)
        compress_fields(p, Z_NO_FLUSH);
}

static bool take_sample(void *user, const mg_sample *sample) {
    profile *p = user;
    if (sample->amount == 0)
        return true;
    uint32_t location = sample->site.path == MG_NONE ? 0 : site_location(p, sample->site);
    if (p->cost.gas && (sample->charge || location != p->location || sample->site.path != p->path))
        add_sample(p, 0);
    p->path = sample->site.path;
    p->location = location;
    mg_cost_add_sample(&p->cost, sample);
    if (sample->charge) {
        const display_name *name = display_name_of_charge(p->view, sample->charge);
        add_sample(p, name ? location_id(p, name->name, MG_NONE, 0) : 0);
    }
    return view_drain(p->view);
}

static uint64_t add_sample_type(profile *p, const char *name, const char *unit) {
    uint64_t index = add_string(p, name);
    put_number(&p->message, TYPE_NAME, index);
    put_number(&p->message, TYPE_UNIT, add_string(p, unit));
    put_message(&p->fields, PROFILE_SAMPLE_TYPE, &p->message);
    return index;
}

static void add_header(profile *p) {
    add_string(p, "");
    uint64_t shown = add_sample_type(p, "exec_io", "gas");
    for (int category = 0; category < MG_CATEGORY_COUNT; category++) {
        uint64_t type = add_sample_type(p, mg_category_name(category),
                                        category < MG_CATEGORY_STORAGE_FEE ? "gas" : "octas");
        if (category == MG_CATEGORY_STORAGE_FEE && p->view->options.graph == MG_GRAPH_STORAGE)
            shown = type;
    }
    add_sample_type(p, "net", "microoctas");
    put_number(&p->fields, PROFILE_DEFAULT_SAMPLE_TYPE, shown);

    /* A mapping that has its symbols already keeps pprof from looking for a binary. */
    put_number(&p->message, MAPPING_ID, 1);
    put_number(&p->message, MAPPING_FILE, add_string(p, "movegas"));
    put_number(&p->message, MAPPING_HAS_FUNCTIONS, true);
    put_number(&p->message, MAPPING_HAS_FILES, true);
    put_number(&p->message, MAPPING_HAS_LINES, true);
    put_message(&p->fields, PROFILE_MAPPING, &p->message);
}

void write_pprof(view *v) {
    enum {
        GZIP_WINDOW = 15 + 16,
        MEMORY_LEVEL = 8
    };
    const mg_log_path *paths = v->log->paths;
    profile p = {.view = v, .call_locations = view_new(v, uint32_t, v->log->path_count)};
    if (!p.call_locations ||
        !view_need(v, deflateInit2(&p.gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW,
                                   MEMORY_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK))
        return;
    add_header(&p);
    for (size_t i = 0; i < v->log->path_count; i++)
        if (paths[i].parent != MG_NONE)
            p.call_locations[i] =
                site_location(&p, (mg_log_site){paths[i].parent, paths[i].call_offset});
    mg_query_samples(v->query, take_sample, &p);
    if (p.cost.gas)
        add_sample(&p, 0);
    compress_fields(&p, Z_FINISH);
    deflateEnd(&p.gzip);
    buffer_free(&p.fields);
    buffer_free(&p.message);
    buffer_free(&p.inner);
}
