/* A scenario's findings as structs, read from the JSON in which a gas log keeps them. */
#include "run/scenario/results.h"

#include "base/json.h"

#include <stdlib.h>

#define ATTACHMENT "growth"

enum {
    MAX_STEPS = MG_SCENARIO_MAX_MEASURES * MG_SCENARIO_MAX_DESIGNS,
    MAX_CROSSINGS = MAX_STEPS * MG_SCENARIO_MAX_DESIGNS,
    MAX_PARTS = 64,
};

static const char *const CLASS_NAMES[] = {"unknown", "constant", "logarithmic",
                                          "linear",  "n_log_n",  "quadratic"};

const char *mg_growth_class_name(mg_growth_class growth_class) {
    return CLASS_NAMES[(size_t)growth_class < COUNT_OF(CLASS_NAMES) ? growth_class : 0];
}

bool mg_growth_class_parse(const char *name, mg_growth_class *growth_class) {
    for (size_t i = 0; i < COUNT_OF(CLASS_NAMES); i++) {
        if (strcmp(CLASS_NAMES[i], name) == 0) {
            *growth_class = (mg_growth_class)i;
            return true;
        }
    }
    return false;
}

/* Its strings lie in `root`. */
typedef struct owned_growth {
    mg_growth growth;
    json_t *root;
    buffer json;
    arena pool;
    bool is_damaged;
    bool lacks_memory;
} owned_growth;

/* --- Members. One that is missing or of another type marks the whole as damaged. --- */

static const char *text_of(owned_growth *in, const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    in->is_damaged |= !text;
    return text ? text : "";
}

static uint64_t number_of(owned_growth *in, const json_t *object, const char *key) {
    uint64_t number = 0;
    in->is_damaged |= !json_read_u64(json_object_get(object, key), &number);
    return number;
}

static bool truth_of(owned_growth *in, const json_t *object, const char *key) {
    in->is_damaged |= !json_is_boolean(json_object_get(object, key));
    return json_is_true(json_object_get(object, key));
}

/* A class that a later release has added reads as unknown. */
static mg_growth_class class_of(owned_growth *in, const json_t *object) {
    mg_growth_class growth_class = MG_GROWTH_UNKNOWN;
    mg_growth_class_parse(text_of(in, object, "class"), &growth_class);
    return growth_class;
}

/* Room for an item for each of the list's. On a failure `*count` is 0. */
static void *room_for(owned_growth *in, const json_t *list, size_t most, size_t item_size,
                      size_t *count) {
    bool is_sound = json_is_array(list) && json_array_size(list) <= most;
    void *items = is_sound ? arena_array(&in->pool, json_array_size(list), item_size) : NULL;
    in->is_damaged |= !is_sound;
    in->lacks_memory |= is_sound && !items;
    *count = items ? json_array_size(list) : 0;
    return items;
}

/* --- Structs --- */

static const mg_growth_part *read_parts(owned_growth *in, const json_t *list, bool are_slots,
                                        size_t *count) {
    mg_growth_part *parts = room_for(in, list, MAX_PARTS, sizeof *parts, count);
    for (size_t i = 0; i < *count; i++) {
        const json_t *part = json_array_get(list, i);
        parts[i] = (mg_growth_part){.name = text_of(in, part, are_slots ? "name" : "function"),
                                    .place = text_of(in, part, "place"),
                                    .text = text_of(in, part, are_slots ? "use" : "text"),
                                    .line = (uint32_t)number_of(in, part, "line"),
                                    .growth_class = class_of(in, part),
                                    .first = number_of(in, part, "first"),
                                    .last = number_of(in, part, "last")};
    }
    return parts;
}

static void read_points(owned_growth *in, const json_t *measures, mg_growth_step *step) {
    mg_growth_point points[MG_SCENARIO_MAX_SIZES];
    size_t count = 0;
    in->is_damaged |= json_array_size(measures) > COUNT_OF(points) * MG_SCENARIO_MAX_MEASURES;
    for (size_t i = 0; i < json_array_size(measures) && !in->is_damaged; i++) {
        const json_t *measure = json_array_get(measures, i);
        if (strcmp(text_of(in, measure, "label"), step->label) != 0)
            continue;
        mg_growth_point point = {.size = number_of(in, measure, "size"),
                                 .gas_used = number_of(in, measure, "gas_used")};
        point.net_octas = json_integer_value(json_object_get(measure, "net_octas"));
        for (int category = 0; category < MG_CATEGORY_COUNT; category++)
            point.octas[category] = number_of(in, json_object_get(measure, "octas"),
                                              mg_category_name((mg_category)category));
        in->is_damaged |= count == COUNT_OF(points) || point.size > MG_SCENARIO_MAX_SIZE ||
                          (count > 0 && point.size <= points[count - 1].size);
        if (!in->is_damaged)
            points[count++] = point;
    }
    step->points = arena_copy(&in->pool, points, count * sizeof *points);
    step->point_count = step->points ? count : 0;
    in->lacks_memory |= !step->points;
}

static const mg_growth_limit *read_limit(owned_growth *in, const json_t *given) {
    if (!given)
        return NULL;
    mg_growth_limit limit = {.size = number_of(in, given, "size"),
                             .verified = truth_of(in, given, "verified"),
                             .in_setup = truth_of(in, given, "in_setup"),
                             .status = text_of(in, given, "status"),
                             .function = text_of(in, given, "function"),
                             .line = (uint32_t)number_of(in, given, "line"),
                             .place = text_of(in, given, "place"),
                             .sentence = text_of(in, given, "message")};
    const mg_growth_limit *kept = arena_copy(&in->pool, &limit, sizeof limit);
    in->lacks_memory |= !kept;
    return kept;
}

static void read_design(owned_growth *in, const json_t *given, const mg_growth_step **all) {
    const json_t *list = json_object_get(given, "growth");
    size_t count;
    mg_growth_step *steps = room_for(in, list, MG_SCENARIO_MAX_MEASURES, sizeof *steps, &count);
    for (size_t i = 0; i < count; i++) {
        const json_t *one = json_array_get(list, i);
        mg_growth_step *step = &steps[i];
        step->label = text_of(in, one, "label");
        step->design = json_object_get(given, "design") ? text_of(in, given, "design") : "";
        step->is_compared = given != in->root;
        step->function = text_of(in, one, "function");
        step->growth_class = class_of(in, one);
        step->lines = read_parts(in, json_object_get(one, "lines"), false, &step->line_count);
        step->slots = read_parts(in, json_object_get(one, "slots"), true, &step->slot_count);
        step->limit = read_limit(in, json_object_get(one, "limit"));
        read_points(in, json_object_get(given, "measures"), step);
        all[in->growth.step_count++] = step;
    }
}

static void read_crossings(owned_growth *in, const json_t *list) {
    mg_growth_crossing *crossings =
        room_for(in, list, MAX_CROSSINGS, sizeof *crossings, &in->growth.crossing_count);
    in->growth.crossings = crossings;
    for (size_t i = 0; i < in->growth.crossing_count; i++) {
        const json_t *one = json_array_get(list, i);
        crossings[i] = (mg_growth_crossing){.label = text_of(in, one, "label"),
                                            .cheaper = text_of(in, one, "cheaper"),
                                            .than = text_of(in, one, "than"),
                                            .size = number_of(in, one, "size"),
                                            .verified = truth_of(in, one, "verified"),
                                            .is_smallest = truth_of(in, one, "at_every_size")};
    }
}

static bool read_growth(owned_growth *in, mg_error *error) {
    uint64_t version = number_of(in, in->root, "version");
    if (version > MG_GROWTH_VERSION)
        return error_set(error, MG_ERROR_UNSUPPORTED,
                         "the log's growth is of version %llu, from a later release of movegas",
                         (unsigned long long)version);
    const json_t *others = json_object_get(in->root, "compare");
    const mg_growth_step **steps = arena_new(&in->pool, const mg_growth_step *, MAX_STEPS);
    if (!steps)
        return error_memory(error);
    in->growth.steps = steps;
    in->growth.size_name = text_of(in, in->root, "size_name");
    in->growth.is_complete = truth_of(in, in->root, "complete");
    in->is_damaged |= json_array_size(others) >= MG_SCENARIO_MAX_DESIGNS;
    read_design(in, in->root, steps);
    for (size_t i = 0; i < json_array_size(others) && !in->is_damaged; i++)
        read_design(in, json_array_get(others, i), steps);
    if (others)
        read_crossings(in, json_object_get(in->root, "crossings"));
    if (in->is_damaged)
        return error_set(error, MG_ERROR_FORMAT, "the log's growth is damaged");
    json_to_buffer(&in->json, json_incref(in->root), JSON_COMPACT);
    in->growth.json = buffer_string(&in->json);
    return (!in->lacks_memory && !in->json.failed) || error_memory(error);
}

mg_growth *growth_from_json(json_t *root, mg_error *error) {
    owned_growth *owned = root ? calloc(1, sizeof *owned) : NULL;
    if (!owned) {
        json_decref(root);
        (void)error_memory(error);
        return NULL;
    }
    owned->root = root;
    if (read_growth(owned, error))
        return &owned->growth;
    mg_growth_free(&owned->growth);
    return NULL;
}

/* --- The public calls --- */

static const mg_attachment *attachment_of(const mg_gaslog *log) {
    for (size_t i = 0; i < log->attachment_count; i++) {
        if (strcmp(log->attachments[i].name, ATTACHMENT) == 0)
            return &log->attachments[i];
    }
    return NULL;
}

bool mg_gaslog_has_growth(const mg_gaslog *log) {
    return attachment_of(log) != NULL;
}

mg_growth *mg_growth_read(const mg_gaslog *log, mg_error *error) {
    const mg_attachment *attachment = attachment_of(log);
    if (!attachment) {
        error_fill(error, MG_ERROR_NOT_FOUND, "the log is not a scenario's");
        return NULL;
    }
    json_t *root = json_parse(attachment->data, error);
    if (root)
        return growth_from_json(root, error);
    error_fill_context(error, "the log's growth");
    return NULL;
}

bool mg_growth_attach(const mg_growth *growth, mg_gaslog *log, mg_error *error) {
    return mg_gaslog_attach(log, ATTACHMENT, text_bytes(growth->json), error);
}

void mg_growth_free(mg_growth *growth) {
    owned_growth *owned = (owned_growth *)growth;
    if (!owned)
        return;
    json_decref(owned->root);
    buffer_free(&owned->json);
    arena_free(&owned->pool);
    free(owned);
}

static void consider(const char *name, mg_growth_class own, const char *function, bool *is_found,
                     mg_growth_class *worst) {
    if (strcmp(name, function) != 0)
        return;
    *worst = !*is_found || own > *worst ? own : *worst;
    *is_found = true;
}

bool mg_growth_of_function(const mg_growth *growth, const char *function,
                           mg_growth_class *growth_class) {
    bool is_found = false;
    for (size_t i = 0; i < growth->step_count && !growth->steps[i]->is_compared; i++) {
        const mg_growth_step *step = growth->steps[i];
        consider(step->function, step->growth_class, function, &is_found, growth_class);
        for (size_t j = 0; j < step->line_count; j++)
            consider(step->lines[j].name, step->lines[j].growth_class, function, &is_found,
                     growth_class);
    }
    return is_found;
}
