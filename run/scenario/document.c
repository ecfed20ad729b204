#include "run/scenario/document.h"

#include "base/encoding.h"
#include "base/number.h"
#include "base/table.h"

#include <strings.h>
#include <yaml.h>

typedef struct anchor {
    const yaml_item *item;
    UT_hash_handle hh;
} anchor;

typedef struct tree_reader {
    yaml_parser_t parser;
    yaml_event_t event;
    size_t line; /* of the event, or of the fault */
    size_t nodes;
    anchor *anchors;
    arena *pool;
    mg_error *error;
} tree_reader;

static bool report_fault(tree_reader *in, mg_bytes text) {
    const yaml_parser_t *parser = &in->parser;
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        return error_memory(in->error);
    in->line = parser->problem_mark.line + 1;
    if (parser->error == YAML_READER_ERROR) {
        for (size_t i = 0; i < parser->problem_offset && i < text.size; i++)
            in->line += text.data[i] == '\n';
        return error_set(in->error, MG_ERROR_FORMAT, "not UTF-8 or UTF-16 text: %s",
                         parser->problem);
    }
    uint8_t found = parser->buffer.pointer ? *parser->buffer.pointer : 0;
    return error_set(in->error, MG_ERROR_FORMAT, "not valid YAML at column %zu: %s%s",
                     parser->problem_mark.column + 1, parser->problem,
                     found == '\t'  ? "; indent with spaces, not tabs"
                     : found == '@' ? "; write an address without the @"
                                    : "");
}

static bool next_event(tree_reader *in) {
    yaml_event_delete(&in->event);
    if (!yaml_parser_parse(&in->parser, &in->event))
        return false;
    in->line = in->event.start_mark.line + 1;
    return true;
}

/* A later anchor of the same name takes the place of the earlier. */
static bool keep_anchor(tree_reader *in, const char *name, const yaml_item *item) {
    anchor *entry;
    HASH_FIND_STR(in->anchors, name, entry);
    if (!entry && (entry = arena_new(in->pool, anchor, 1)))
        HASH_ADD_KEYPTR(hh, in->anchors, name, strlen(name), entry);
    if (!entry || !TABLE_ADDED(entry))
        return error_memory(in->error);
    entry->item = item;
    return true;
}

static bool read_alias(tree_reader *in, yaml_item *item) {
    const char *name = (const char *)in->event.data.alias.anchor;
    anchor *entry;
    HASH_FIND_STR(in->anchors, name, entry);
    if (!entry)
        return error_set(in->error, MG_ERROR_FORMAT, "no anchor &%s comes before *%s", name, name);
    *item = *entry->item;
    item->key = NULL;
    item->next = NULL;
    in->nodes += item->weight;
    return true;
}

static bool read_scalar(tree_reader *in, yaml_item *item) {
    size_t size = in->event.data.scalar.length;
    item->is_plain = in->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (!(item->text = arena_text(in->pool, in->event.data.scalar.value, size)))
        return error_memory(in->error);
    /* Long text counts as many nodes, so that aliases cannot multiply it without bound. */
    item->weight += size / 16;
    in->nodes += size / 16;
    return strlen(item->text) == size ||
           error_set(in->error, MG_ERROR_FORMAT, "text cannot hold a NUL; write the bytes in hex");
}

static yaml_item *read_item(tree_reader *in, size_t depth);

static yaml_item *read_entry(tree_reader *in, const yaml_item *map, size_t depth) {
    const yaml_item *key = read_item(in, depth);
    if (!key)
        return NULL;
    const yaml_item *earlier = yaml_member(map, key->text);
    if (key->kind != NODE_TEXT)
        error_fill(in->error, MG_ERROR_FORMAT, "a key must be a name");
    else if (earlier)
        error_fill(in->error, MG_ERROR_FORMAT, "'%s' is given twice, first at line %u", key->text,
                   earlier->line);
    else if (map->count == MAX_MAPPING_KEYS)
        error_fill(in->error, MG_ERROR_LIMIT, "a mapping has at most %d keys", MAX_MAPPING_KEYS);
    if (in->error->code != MG_OK)
        return NULL;
    yaml_item *value = next_event(in) ? read_item(in, depth) : NULL;
    if (value) {
        value->key = key->text;
        value->line = key->line;
    }
    return value;
}

static bool read_children(tree_reader *in, yaml_item *parent, size_t depth) {
    for (yaml_item **end = &parent->first; next_event(in); end = &(*end)->next) {
        if (in->event.type == YAML_SEQUENCE_END_EVENT || in->event.type == YAML_MAPPING_END_EVENT)
            return true;
        yaml_item *child =
            parent->kind == NODE_MAP ? read_entry(in, parent, depth + 1) : read_item(in, depth + 1);
        if (!child)
            return false;
        *end = child;
        parent->count++;
        parent->weight += child->weight;
        parent->height = larger(parent->height, child->height + 1);
    }
    return false;
}

static bool check_limits(tree_reader *in, size_t depth) {
    if (depth > MAX_DOCUMENT_DEPTH)
        return error_set(in->error, MG_ERROR_LIMIT, "nested deeper than %d levels",
                         MAX_DOCUMENT_DEPTH);
    return in->nodes <= MAX_DOCUMENT_NODES ||
           error_set(in->error, MG_ERROR_LIMIT, "with its aliases it has more than %d values",
                     MAX_DOCUMENT_NODES);
}

/* Reads the node that the present event starts. */
static yaml_item *read_item(tree_reader *in, size_t depth) {
    const yaml_event_t *event = &in->event;
    bool is_map = event->type == YAML_MAPPING_START_EVENT;
    bool is_list = event->type == YAML_SEQUENCE_START_EVENT;
    bool is_scalar = event->type == YAML_SCALAR_EVENT;
    const yaml_char_t *given = is_map      ? event->data.mapping_start.anchor
                               : is_list   ? event->data.sequence_start.anchor
                               : is_scalar ? event->data.scalar.anchor
                                           : NULL;
    const char *name = given ? arena_string(in->pool, (const char *)given) : "";
    yaml_item *item = arena_new(in->pool, yaml_item, 1);
    if (!item || !name) {
        (void)error_memory(in->error);
        return NULL;
    }
    *item = (yaml_item){.line = (uint32_t)in->line, .text = "", .weight = 1, .height = 1};
    item->kind = is_map ? NODE_MAP : is_list ? NODE_LIST : NODE_TEXT;
    in->nodes++;
    bool ok = check_limits(in, depth) && (is_scalar           ? read_scalar(in, item)
                                          : is_map || is_list ? read_children(in, item, depth)
                                                              : read_alias(in, item));
    ok = ok && check_limits(in, depth + item->height) && (!*name || keep_anchor(in, name, item));
    return ok ? item : NULL;
}

static bool skip_to_content(tree_reader *in) {
    bool ok;
    while ((ok = next_event(in)) && (in->event.type == YAML_STREAM_START_EVENT ||
                                     in->event.type == YAML_DOCUMENT_START_EVENT ||
                                     in->event.type == YAML_DOCUMENT_END_EVENT)) {
    }
    return ok;
}

static const yaml_item *read_stream(tree_reader *in) {
    const yaml_item *root = NULL;
    while (skip_to_content(in)) {
        if (in->event.type == YAML_STREAM_END_EVENT) {
            if (!root)
                error_fill(in->error, MG_ERROR_FORMAT, "the file is empty");
            return root;
        }
        const yaml_item *document = read_item(in, 0);
        if (!document)
            return NULL;
        if (yaml_is_null(document))
            continue;
        if (root) {
            in->line = document->line;
            error_fill(in->error, MG_ERROR_FORMAT, "a second document starts here");
            return NULL;
        }
        root = document;
    }
    return NULL;
}

const yaml_item *yaml_parse(mg_bytes content, const char *path, arena *pool, mg_error *error) {
    mg_error fault = {0};
    tree_reader in = {.line = 1, .pool = pool, .error = &fault};
    buffer text = {0};
    const yaml_item *root = NULL;
    if (text_decode(content, &text, &fault) &&
        (yaml_parser_initialize(&in.parser) || error_memory(&fault))) {
        yaml_parser_set_input_string(&in.parser, text.size ? text.data : (const uint8_t *)"",
                                     text.size);
        root = read_stream(&in);
        if (!root && fault.code == MG_OK)
            report_fault(&in, buffer_bytes(&text));
        yaml_event_delete(&in.event);
        yaml_parser_delete(&in.parser);
    }
    HASH_CLEAR(hh, in.anchors);
    buffer_free(&text);
    if (!root) {
        error_fill_context(&fault, "%s:%zu", path, in.line);
        (void)error_copy(error, &fault);
    }
    return root;
}

const yaml_item *yaml_member(const yaml_item *map, const char *key) {
    EACH_ITEM(child, map) {
        if (child->key && strcmp(child->key, key) == 0)
            return child;
    }
    return NULL;
}

bool yaml_is_null(const yaml_item *item) {
    return item->kind == NODE_TEXT && item->is_plain &&
           (!*item->text || strcmp(item->text, "~") == 0 || strcasecmp(item->text, "null") == 0);
}

bool yaml_read_truth(const char *text, bool *truth) {
    static const char *const WORDS[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        if (strcasecmp(text, WORDS[i]) == 0) {
            *truth = i % 2;
            return true;
        }
    }
    return false;
}
