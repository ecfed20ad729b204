/* Findings as SARIF 2.1.0, which code scanning and editors' viewers read. */
#include "render/export/findings.h"

#define SARIF_SCHEMA                                                                               \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

static json_t *object_of(const char *key, json_t *value) {
    return json_with(json_object(), key, value);
}

static json_t *array_of(json_t *item) {
    return json_append(json_array(), item);
}

static json_t *artifact_of(view *v, const char *path) {
    buffer *uri = view_scratch(v);
    buffer_text(uri, path[0] == '/' ? "file://" : "");
    for (const uint8_t *at = (const uint8_t *)path; *at; at++) {
        bool is_letter = (*at | 0x20) >= 'a' && (*at | 0x20) <= 'z';
        if (is_letter || strchr("0123456789-._~/", *at))
            buffer_byte(uri, *at);
        else
            buffer_format(uri, "%%%02X", *at);
    }
    json_t *artifact = object_of("uri", json_text(view_keep(v)));
    return path[0] == '/' ? artifact : json_with(artifact, "uriBaseId", json_string("%SRCROOT%"));
}

/* Even in a plain message, "[text](target)" is a link. */
static json_t *message_of(view *v, const char *message) {
    const char *plain = view_escape(v, message, ESCAPE_PLAIN);
    bool has_link = strstr(plain, "](") != NULL;
    buffer *text = view_scratch(v);
    for (const char *at = plain; *at; at++) {
        buffer_text(text, has_link && strchr("[]\\", *at) ? "\\" : "");
        buffer_byte(text, (uint8_t)*at);
    }
    return object_of("text", json_text(view_keep(v)));
}

static json_t *result_of(findings *list, const finding *item) {
    static const char *const LEVELS[] = {"note", "warning", "error"};
    view *v = &list->view;
    mg_source_place place = findings_resolve(list, item->place);
    json_t *region = object_of("startLine", json_amount(place.line));
    region = json_with(region, "startColumn", json_amount(place.column));
    json_t *location =
        json_with(object_of("artifactLocation", artifact_of(v, place.path)), "region", region);
    json_t *result = object_of("ruleId", json_string(item->rule));
    result = json_with(result, "level", json_string(LEVELS[item->level]));
    result = json_with(result, "message", message_of(v, item->message));
    return json_with(result, "locations", array_of(object_of("physicalLocation", location)));
}

static json_t *with_rule(json_t *rules, const char *rule) {
    for (size_t i = 0; i < json_array_size(rules); i++)
        if (strcmp(json_string_value(json_object_get(json_array_get(rules, i), "id")), rule) == 0)
            return rules;
    return json_append(rules, object_of("id", json_string(rule)));
}

void write_sarif(findings *list) {
    json_t *rules = json_array();
    json_t *results = json_array();
    for (size_t i = 0; i < list->count; i++) {
        rules = with_rule(rules, list->items[i].rule);
        results = json_append(results, result_of(list, &list->items[i]));
    }
    json_t *driver = object_of("name", json_string("movegas"));
    driver = json_with(driver, "version", json_string(MG_VERSION_STRING));
    json_t *run = object_of("tool", object_of("driver", json_with(driver, "rules", rules)));
    run = json_with(run, "columnKind", json_string("unicodeCodePoints"));
    json_t *root = object_of("$schema", json_string(SARIF_SCHEMA));
    root = json_with(root, "version", json_string("2.1.0"));
    root = json_with(root, "runs", array_of(json_with(run, "results", results)));
    json_write(&list->view, root, JSON_FOR_PEOPLE);
}
