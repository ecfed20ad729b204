/* Arguments as the Aptos CLI spells them: "TYPE:VALUE", or a type and a JSON value. */
#include "vm/aptos/transaction/json_value.h"

#include <stdlib.h>
#include <strings.h>

/* A type that names only the innermost values: lists around them make vectors. */
typedef struct leaf_type {
    enum leaf_form {
        LEAF_SCALAR,
        LEAF_HEX,
        LEAF_STRING,
        LEAF_RAW,
    } form;
    tag_kind kind;
    const char *name;
} leaf_type;

static bool find_leaf_type(const char *name, leaf_type *leaf) {
    static const char *const others[] = {
        [LEAF_HEX] = "hex", [LEAF_STRING] = "string", [LEAF_RAW] = "raw"};
    for (unsigned form = LEAF_HEX; form <= LEAF_RAW; form++) {
        *leaf = (leaf_type){.form = form, .name = form == LEAF_HEX ? "vector<u8>" : others[form]};
        if (strcasecmp(name, others[form]) == 0)
            return true;
    }
    for (unsigned kind = 0; kind < TAG_KIND_COUNT; kind++) {
        *leaf = (leaf_type){LEAF_SCALAR, kind, tag_primitive_name(kind)};
        if (leaf->name && kind != TAG_SIGNER && strcasecmp(name, leaf->name) == 0)
            return true;
    }
    return false;
}

static bool write_leaf(buffer *out, const leaf_type *leaf, const json_t *value,
                       const mg_address_names *names, mg_error *error) {
    if (leaf->form == LEAF_SCALAR)
        return ap_write_scalar(out, leaf->kind, value, &(ap_spelling){AP_NOTATION_CLI, names},
                               error);
    if (leaf->form == LEAF_STRING)
        return ap_write_string(out, value, error);
    return ap_write_hex(out, value, leaf->form == LEAF_HEX, error);
}

/* How deep the leaves of a value lie. Empty lists only set a least depth. */
typedef struct nesting {
    unsigned depth;
    bool has_leaf;
} nesting;

static bool write_nested(buffer *out, const leaf_type *leaf, const json_t *value, unsigned level,
                         nesting *seen, const mg_address_names *names, mg_error *error) {
    bool is_list = json_is_array(value);
    unsigned depth = level + is_list;
    if (depth > AP_MAX_VALUE_DEPTH)
        return error_set(error, MG_ERROR_LIMIT, "nested more than %d deep", AP_MAX_VALUE_DEPTH);
    if ((seen->has_leaf && depth > seen->depth) || (!is_list && depth < seen->depth))
        return error_set(error, MG_ERROR_ARGUMENT, "the items of a list differ in depth");
    seen->depth = depth > seen->depth ? depth : seen->depth;
    if (!is_list) {
        seen->has_leaf = true;
        return write_leaf(out, leaf, value, names, error);
    }
    bcs_write_uleb(out, json_array_size(value));
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!write_nested(out, leaf, json_array_get(value, i), depth, seen, names, error))
            return level == 0 && error_context(error, "item %zu", i + 1);
    return true;
}

static bool add_leaves(mg_transaction *transaction, const leaf_type *leaf, const json_t *value,
                       const mg_address_names *names, mg_error *error) {
    buffer bytes = {0};
    buffer type = {0};
    nesting seen = {0};
    bool ok = write_nested(&bytes, leaf, value, 0, &seen, names, error);
    for (unsigned i = 0; i < seen.depth; i++)
        buffer_text(&type, "vector<");
    buffer_text(&type, leaf->name);
    for (unsigned i = 0; i < seen.depth; i++)
        buffer_byte(&type, '>');
    mg_argument argument = {.value = buffer_bytes(&bytes), .type = buffer_string(&type)};
    ok = ok && buffer_check(&bytes, error) && buffer_check(&type, error) &&
         ap_add_argument(transaction, argument, error);
    buffer_free(&bytes);
    buffer_free(&type);
    return ok;
}

/* A value of a full Move type. One that needs a module's definitions is kept as JSON. */
static bool add_typed(mg_transaction *transaction, mg_bytes tag, const json_t *value,
                      const mg_address_names *names, mg_error *error) {
    buffer bytes = {0};
    buffer type = {0};
    char *json = NULL;
    mg_error fault = {0};
    bool ok =
        ap_write_typed(&bytes, tag, value, &(ap_spelling){AP_NOTATION_CLI, names}, NULL, &fault);
    if (!ok && fault.code == MG_ERROR_NOT_FOUND) {
        buffer_clear(&bytes);
        json = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
        ok = json || error_memory(&fault);
    }
    if (!ok && error)
        *error = fault;
    tag_format(&type, tag);
    mg_argument argument = {buffer_bytes(&bytes), buffer_string(&type), json};
    ok = ok && buffer_check(&bytes, error) && buffer_check(&type, error) &&
         ap_add_argument(transaction, argument, error) &&
         (!json || ap_keep_names(transaction, value, names, error));
    free(json);
    buffer_free(&bytes);
    buffer_free(&type);
    return ok;
}

bool ap_add_json_argument(mg_transaction *transaction, const char *type, const json_t *value,
                          const mg_address_names *names, mg_error *error) {
    leaf_type leaf;
    if (find_leaf_type(type, &leaf))
        return add_leaves(transaction, &leaf, value, names, error);
    if (strcasecmp(type, "signer") == 0)
        return error_set(error, MG_ERROR_ARGUMENT, "signers are not given as arguments");
    if (!strstr(type, "::") && strncmp(type, "vector<", strlen("vector<")) != 0)
        return error_set(
            error, MG_ERROR_ARGUMENT,
            "unknown type \"%.100s\": use address, bool, hex, string, raw, u8 to u256, "
            "i8 to i256, or a struct's full name",
            type);
    buffer tag = {0};
    bool ok = ap_parse_type(type, names, &tag, error) &&
              add_typed(transaction, buffer_bytes(&tag), value, names, error);
    buffer_free(&tag);
    return ok;
}

/* The first colon that is not half of a "::", or NULL. */
static const char *find_separator(const char *text) {
    const char *colon = strchr(text, ':');
    if (colon && colon - text == sizeof "string" - 1 &&
        strncasecmp(text, "string", colon - text) == 0)
        return colon;
    while (colon && colon[1] == ':')
        colon = strchr(colon + 2, ':');
    return colon;
}

/* A list is JSON. Anything else is read as the inside of a JSON string, so escapes apply. */
static json_t *parse_value(const char *type, const char *text, mg_error *error) {
    bool is_string = strcasecmp(type, "string") == 0;
    bool is_json = text[0] == '[' || (!is_string && (text[0] == '"' || text[0] == '{'));
    buffer json = {0};
    buffer_format(&json, is_json ? "%s" : "\"%s\"", text);
    json_t *value = buffer_check(&json, error) ? json_parse(buffer_bytes(&json), error) : NULL;
    if (!value && error && error->code == MG_ERROR_FORMAT) {
        error->code = MG_ERROR_ARGUMENT;
        error_fill_context(error, "%s",
                           is_json ? "a list is JSON, with addresses, hex and strings in quotes"
                                   : "quotes, backslashes and line ends need JSON's escapes");
    }
    buffer_free(&json);
    return value;
}

static bool add_text_argument(mg_transaction *transaction, const char *text,
                              const mg_address_names *names, mg_error *error) {
    const char *colon = find_separator(text);
    if (!colon)
        return error_set(error, MG_ERROR_ARGUMENT, "expected TYPE:VALUE, such as u64:5");
    if (strncmp(text, "vector<", strlen("vector<")) == 0 && strchr(colon, ',') && colon[1] != '[')
        return error_set(error, MG_ERROR_ARGUMENT,
                         "write a vector as a JSON list, such as u8:[1,2]");
    char *type = strndup(text, (size_t)(colon - text));
    if (!type)
        return error_memory(error);
    json_t *value = parse_value(type, colon + 1, error);
    bool ok = value && ap_add_json_argument(transaction, type, value, names, error);
    json_decref(value);
    free(type);
    return ok;
}

bool mg_transaction_add_argument(mg_transaction *transaction, const char *type_and_value,
                                 const mg_address_names *names, mg_error *error) {
    enum {
        QUOTED = 80
    };
    return add_text_argument(transaction, type_and_value, names, error) ||
           error_context(error, "argument %zu (%.*s%s)", transaction->argument_count + 1, QUOTED,
                         type_and_value, strlen(type_and_value) > QUOTED ? "..." : "");
}
