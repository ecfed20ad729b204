#include "base/yaml_walk.h"

#include "base/arena.h"
#include "base/file.h"

#include <strings.h>
#include <yaml.h>

typedef struct walk {
    yaml_visitor *visit;
    void *user;
    arena pool;
    const char *keys[MAX_YAML_DEPTH];
    size_t depth;      /* of open mappings */
    size_t list_depth; /* of all that is open since the outermost list */
    bool has_key;      /* the innermost mapping awaits a value */
} walk;

static const char *scalar_text(walk *self, const yaml_event_t *event) {
    const char *text = (const char *)event->data.scalar.value;
    text += strspn(text, " \t\r\n");
    size_t size = strlen(text);
    while (size > 0 && strchr(" \t\r\n", text[size - 1]))
        size--;
    return arena_text(&self->pool, text, size);
}

static bool take_value(walk *self, const char *value, mg_error *error) {
    self->has_key = false;
    return self->visit(self->user, &(yaml_entry){self->keys, self->depth, value, NULL}, error);
}

static bool take_scalar(walk *self, const yaml_event_t *event, mg_error *error) {
    const char *text = scalar_text(self, event);
    if (!text)
        return error_memory(error);
    if (self->list_depth > 0)
        return self->visit(self->user, &(yaml_entry){self->keys, self->depth, NULL, text}, error);
    if (self->depth == 0)
        return !*text || error_set(error, MG_ERROR_FORMAT, "expected 'name: value' entries");
    if (!self->has_key) {
        self->keys[self->depth - 1] = text;
        self->has_key = true;
        return true;
    }
    bool is_null = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                   (strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0);
    return take_value(self, is_null || !*text ? NULL : text, error);
}

static bool open_collection(walk *self, bool is_list, mg_error *error) {
    if (self->depth + self->list_depth >= MAX_YAML_DEPTH)
        return error_set(error, MG_ERROR_LIMIT, "nested deeper than %d levels", MAX_YAML_DEPTH);
    if (self->list_depth == 0) {
        if (self->depth == 0 ? is_list : !self->has_key)
            return error_set(error, MG_ERROR_FORMAT, "expected 'name: value' entries");
        if (!take_value(self, NULL, error))
            return false;
    }
    *(is_list || self->list_depth ? &self->list_depth : &self->depth) += 1;
    return true;
}

static bool take_event(walk *self, const yaml_event_t *event, mg_error *error) {
    switch (event->type) {
    case YAML_MAPPING_START_EVENT:
    case YAML_SEQUENCE_START_EVENT:
        return open_collection(self, event->type == YAML_SEQUENCE_START_EVENT, error);
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT:
        *(self->list_depth ? &self->list_depth : &self->depth) -= 1;
        return true;
    case YAML_SCALAR_EVENT:
        return self->list_depth > 1 || take_scalar(self, event, error);
    case YAML_ALIAS_EVENT:
        return error_set(error, MG_ERROR_UNSUPPORTED, "write the value out in place of the alias");
    default:
        return true;
    }
}

static bool parser_fault(const yaml_parser_t *parser, mg_error *error) {
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        return error_memory(error);
    if (parser->error == YAML_READER_ERROR)
        return error_set(error, MG_ERROR_FORMAT, "not UTF-8 or UTF-16 text at byte %zu: %s",
                         parser->problem_offset, parser->problem);
    return error_set(error, MG_ERROR_FORMAT, "not valid YAML at line %zu, column %zu: %s",
                     parser->problem_mark.line + 1, parser->problem_mark.column + 1,
                     parser->problem);
}

static bool walk_text(walk *self, mg_bytes text, mg_error *error) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return error_memory(error);
    yaml_parser_set_input_string(&parser, text.data, text.size);
    bool ok = true;
    for (bool ended = false; ok && !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            ok = parser_fault(&parser, error);
            break;
        }
        ended = event.type == YAML_STREAM_END_EVENT;
        ok = take_event(self, &event, error) ||
             error_context(error, "line %zu", event.start_mark.line + 1);
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return ok;
}

bool yaml_walk_file(const char *path, size_t limit, yaml_visitor *visit, void *user,
                    mg_error *error) {
    buffer text = {0};
    walk self = {.visit = visit, .user = user};
    bool ok = file_read(path, limit, &text, error) &&
              (text.size == 0 || walk_text(&self, buffer_bytes(&text), error) ||
               error_context(error, "%s", path));
    arena_free(&self.pool);
    buffer_free(&text);
    return ok;
}
