/* `save`: taking values from a transaction's events, or from what a view returns. */
#include "run/scenario/design.h"

#include "base/json.h"

/* Ends the text at the next "::", and returns what follows; NULL if there is none. */
static char *cut_at_colons(char *text) {
    char *colons = text ? strstr(text, "::") : NULL;
    if (colons)
        *colons = '\0';
    return colons ? colons + 2 : NULL;
}

bool event_path_read(design *d, const yaml_item *given, event_path *path, mg_error *error) {
    /* The text goes in twice: one copy is cut into its parts, and the other stays a whole type. */
    *path = (event_path){0};
    d->scope.met_unknown = false;
    bool ok = scope_expand(&d->scope, given->text, &path->text, error);
    size_t size = path->text.size;
    buffer_byte(&path->text, '\0');
    if (!ok || !scope_expand(&d->scope, given->text, &path->text, error))
        return design_at(d, given, error);
    char *account = (char *)path->text.data;
    char *whole = account + size + 1;
    char *module = cut_at_colons(account);
    char *name = cut_at_colons(module);
    if (!name)
        return plan_mistake(d->plan, given, error,
                            "'%s' is not an event's field, as in market::pool::Created.pool",
                            given->text);
    char *dot = strchr(whole, '.');
    path->fields = dot ? dot + 1 : "";
    if (dot)
        *dot = '\0';
    path->generic = strchr(whole, '<') ? whole : NULL;
    name[strcspn(name, "<.")] = '\0';
    path->module = module;
    path->name = name;
    return d->scope.met_unknown ||
           names_account(d, &(yaml_item){.line = given->line, .text = account}, &path->address,
                         error);
}

/* Follows a path such as "0.pool.id" into a value. */
static json_t *value_at(json_t *value, const char *path, mg_error *error) {
    while (*path) {
        char part[SPELLING_SIZE];
        size_t size = strcspn(path, ".");
        snprintf(part, sizeof part, "%.*s", (int)size, path);
        path += size + (path[size] != '\0');
        uint64_t index;
        json_t *inner = json_is_array(value) && decimal_read_u64(text_bytes(part), &index)
                            ? json_array_get(value, index)
                            : json_object_get(value, part);
        if (!inner) {
            spelling guess = {.typed = part};
            for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
                spelling_consider(&guess, json_object_iter_key(at));
            error_fill(error, MG_ERROR_NOT_FOUND, "the value has no %s '%s'%s",
                       json_is_array(value) ? "item" : "field", part, spelling_hint(&guess));
            return NULL;
        }
        value = inner;
    }
    return value;
}

static bool save_from_json(design *d, const char *name, const char *json, const char *path,
                           mg_error *error) {
    json_t *root = json_parse(text_bytes(json), error);
    json_t *value = root ? value_at(root, path, error) : NULL;
    /* An object is kept as its address, which serves for both. */
    if (json_object_size(value) == 1 && json_is_string(json_object_get(value, "inner")))
        value = json_object_get(value, "inner");
    bool ok =
        value && (json_object_set(d->progress.saved, name, value) == 0 || error_memory(error));
    json_decref(root);
    return ok;
}

/* The event's type as the library spells it. Without type arguments it stands for any. */
static bool spell_type(design *d, const event_path *path, buffer *out, mg_error *error) {
    char address[MG_ADDRESS_TEXT_SIZE];
    if (!path->generic) {
        buffer_format(out, "%s::%s::%s", mg_address_format(&path->address, address), path->module,
                      path->name);
        return buffer_check(out, error);
    }
    mg_transaction *holder =
        mg_transaction_call("0x1::m::f", MG_LIST(path->generic), NULL, &d->names, error);
    const mg_type *type =
        holder ? mg_inspect_tag(d->inspector, holder->type_arguments[0], error) : NULL;
    mg_transaction_free(holder);
    if (type)
        buffer_text(out, type->name);
    return type && buffer_check(out, error);
}

static const mg_event *find_event(const mg_result *result, const char *type, mg_error *error) {
    size_t size = strlen(type);
    buffer others = {0};
    for (size_t i = 0; i < result->event_count; i++) {
        const char *name = result->events[i].type;
        if (strncmp(name, type, size) == 0 && (!name[size] || name[size] == '<')) {
            buffer_free(&others);
            return &result->events[i];
        }
        const char *module = strstr(name, "::");
        if (others.size < sizeof error->message)
            buffer_format(&others, "%s%s", i ? ", " : "", module ? module + 2 : name);
    }
    error_fill(error, MG_ERROR_NOT_FOUND, "the transaction emitted no such event, only %s",
               buffer_string(&others));
    buffer_free(&others);
    return NULL;
}

static bool save_from_event(design *d, const yaml_item *given, const mg_result *result,
                            mg_error *error) {
    event_path path;
    buffer wanted = {0};
    bool is_read = event_path_read(d, given, &path, error);
    const mg_event *event = is_read && spell_type(d, &path, &wanted, error)
                                ? find_event(result, buffer_string(&wanted), error)
                                : NULL;
    const mg_type *type = event ? mg_inspect_tag(d->inspector, event->type_tag, error) : NULL;
    char *json = type ? mg_inspect_value(d->inspector, type, event->data, error) : NULL;
    bool ok = json && save_from_json(d, given->key, json, path.fields, error);
    mg_free(json);
    buffer_free(&wanted);
    buffer_free(&path.text);
    if (is_read && !ok) {
        error_fill_context(error, "%s", given->text);
        return design_at(d, given, error);
    }
    return ok;
}

static bool save_from_view(design *d, const yaml_item *given, const mg_result *result,
                           mg_error *error) {
    buffer path = {0};
    bool ok = scope_expand(&d->scope, given->text, &path, error) &&
              save_from_json(d, given->key, result->return_json, buffer_string(&path), error);
    buffer_free(&path);
    return ok || design_at(d, given, error);
}

bool save_values(design *d, const plan_step *step, const mg_result *result, mg_error *error) {
    EACH_ITEM(given, step->given[KEY_SAVE]) {
        if (!(step->kind == KEY_VIEW ? save_from_view : save_from_event)(d, given, result, error))
            return false;
    }
    return true;
}
