#include "render/core/display_name.h"

/* The length past which the middle spelling folds type arguments. */
#define FOLD_WIDTH 56
/* Longer lines of code are cut: in a listing, and in the name of a frame. */
#define LINE_WIDTH 4000
#define LABEL_BYTES 200
/* How many callers up a site looks for source. */
#define SOURCE_REACH 16

display_name *display_name_of(view *v, const char *name, source_link link) {
    buffer *key = view_scratch(v);
    buffer_add(key, &link, sizeof link);
    buffer_add(key, name, strlen(name) + 1);
    if (!view_need(v, !key->failed))
        return NULL;
    display_name *found;
    HASH_FIND(hh, v->display_names, key->data, key->size, found);
    if (found)
        return found;

    char *kept = arena_copy(&v->memory, key->data, key->size);
    display_name *made = view_new(v, display_name, 1);
    if (!view_need(v, kept && made))
        return NULL;
    made->name = kept + sizeof link;
    made->link = link;
    HASH_ADD_KEYPTR(hh, v->display_names, kept, key->size, made);
    return view_need(v, TABLE_ADDED(made)) ? made : NULL;
}

static const char *file_of(const view *v, source_link link) {
    return v->log->modules[v->log->functions[link.function].module].file;
}

display_name *display_name_of_line(view *v, source_link link) {
    char place[320];
    snprintf(place, sizeof place, "%.300s:%u", file_of(v, link), link.line);
    display_name *line = display_name_of(v, place, link);
    if (line)
        line->is_line = true;
    return line;
}

display_name *display_name_of_charge(view *v, const mg_log_charge *charge) {
    const char *name = mg_query_charge_label(v->query, charge);
    if (charge->kind == MG_CHARGE_LOAD || charge->kind == MG_CHARGE_WRITE)
        name = view_format(v, "%s<%s>", mg_charge_verb(charge), name);
    return display_name_of(v, name, link_of_site(v, charge->site));
}

const char *opcode_name(unsigned opcode) {
    const mg_opcode_info *info = mg_opcode_describe(opcode);
    return info && info->name ? info->name : "unknown";
}

/* Drops each "qualifier::". */
static const char *without_qualifiers(view *v, const char *text) {
    buffer *bare = view_scratch(v);
    size_t word = 0; /* where the last word began */
    for (; *text; text++) {
        if (text[0] == ':' && text[1] == ':') {
            bare->size = word;
            text++;
            continue;
        }
        buffer_byte(bare, (uint8_t)*text);
        if (strchr("<>[](), |&", *text))
            word = bare->size;
    }
    return view_keep(v);
}

const char *line_code(view *v, source_link link, size_t most) {
    mg_bytes text = mg_function_line_text(&v->log->functions[link.function], link.line);
    while (text.size > 0 && (text.data[0] == ' ' || text.data[0] == '\t'))
        text = (mg_bytes){text.data + 1, text.size - 1};
    return view_format(v, "%.*s%s", (int)smaller(text.size, most),
                       text.size ? (const char *)text.data : "", text.size > most ? "…" : "");
}

static void spell_line(view *v, display_name *line) {
    const char *code = line_code(v, line->link, LABEL_BYTES);
    line->spellings[0] = view_escape(v, view_format(v, "%s  %s", line->name, code), ESCAPE_PLAIN);
    line->spellings[1] =
        view_escape(v, view_format(v, "%u: %s", line->link.line, code), ESCAPE_PLAIN);
    line->spellings[2] = line->spellings[1];
}

const char *const *display_name_spellings(view *v, display_name *name) {
    if (name->spellings[0])
        return name->spellings;
    if (name->is_line) {
        spell_line(v, name);
    } else {
        name->spellings[0] = view_short(v, name->name);
        name->spellings[1] = view_fold(v, name->name, FOLD_WIDTH);
        name->spellings[2] = without_qualifiers(v, name->spellings[1]);
    }
    return name->spellings;
}

const char *display_name_title(view *v, display_name *name) {
    return name->is_line ? display_name_spellings(v, name)[0]
                         : view_escape(v, name->name, ESCAPE_PLAIN);
}

source_link link_of_site(const view *v, mg_log_site site) {
    source_link instruction = NO_LINK;
    for (int step = 0; site.path != MG_NONE && step < SOURCE_REACH; step++) {
        const mg_log_path *path = &v->log->paths[site.path];
        const mg_log_function *function = &v->log->functions[path->function];
        uint32_t line = function->is_native ? 0 : mg_function_line(function, site.offset);
        if (line)
            return (source_link){path->function, line};
        if (!function->is_native && instruction.function == MG_NONE)
            instruction = (source_link){path->function, site.offset};
        site = (mg_log_site){path->parent, path->call_offset};
    }
    return instruction;
}

const char *link_place(view *v, source_link link) {
    if (link.function == MG_NONE || link.line == MG_NONE)
        return "";
    const mg_log_function *function = &v->log->functions[link.function];
    if (function->line_count)
        return view_format(v, "%s:%u", view_escape(v, file_of(v, link), ESCAPE_PLAIN), link.line);
    if (link.line == MG_OFFSET_ENTRY)
        return view_short(v, function->name);
    return view_format(v, "%s @%u", view_short(v, function->name), link.line);
}

const char *listing_text(view *v, const mg_listing *listing, const mg_listing_line *line) {
    const char *text =
        listing->is_source ? view_escape(v, line->text, ESCAPE_PLAIN) : view_short(v, line->text);
    return view_cut(v, text, LINE_WIDTH);
}

void display_names_free(view *v) {
    HASH_CLEAR(hh, v->display_names);
}
