/* Making a step's transaction. A scalar stays text, and the function's signature gives its type. */
#include "run/scenario/design.h"

#include <stdlib.h>

bool step_number(design *d, const plan_step *step, step_key key, uint64_t *number,
                 mg_error *error) {
    const yaml_item *given = step->given[key];
    const number_unit *units = key == KEY_AMOUNT         ? OCTA_UNITS
                               : key == KEY_ADVANCE_TIME ? SECOND_UNITS
                                                         : NULL;
    *number = 0;
    return !given || scope_quantity(&d->scope, given->text, units, number, error) ||
           design_at(d, given, error);
}

/* --- Arguments as JSON. Each function returns NULL on a failure. `type` may be NULL. --- */

typedef struct argument_maker {
    design *design;
    size_t items;
    buffer text;
    mg_error *error;
} argument_maker;

static json_t *make_value(argument_maker *in, const yaml_item *item, const mg_type *type);

static json_t *checked(const argument_maker *in, json_t *value) {
    if (!value && in->error->code == MG_OK)
        (void)error_memory(in->error);
    return value;
}

static bool count_items(argument_maker *in, uint64_t count) {
    in->items += smaller(count, MG_SCENARIO_MAX_ITEMS + 1);
    return in->items <= MG_SCENARIO_MAX_ITEMS ||
           error_set(in->error, MG_ERROR_LIMIT, "it has more than %d values and bytes",
                     MG_SCENARIO_MAX_ITEMS);
}

static bool is_option(const mg_type *type) {
    static const char START[] = "0x1::option::Option<";
    return type && strncmp(type->name, START, strlen(START)) == 0;
}

static const mg_type *field_type(const mg_type *type, const char *name) {
    for (size_t i = 0; type && i < type->variant_count; i++) {
        for (size_t j = 0; j < type->variants[i].field_count; j++) {
            if (strcmp(type->variants[i].fields[j].name, name) == 0)
                return type->variants[i].fields[j].type;
        }
    }
    return NULL;
}

/* An option is written as its value, or as a list of at most one. */
static const mg_type *element_type(const mg_type *type) {
    if (!is_option(type))
        return type ? type->element : NULL;
    return type->arguments[0]->element ? NULL : type->arguments[0];
}

static json_t *make_scalar(argument_maker *in, const yaml_item *item, const mg_type *type) {
    scope *names = &in->design->scope;
    json_t *saved = scope_whole_value(names, item->text);
    if (json_is_array(saved) || json_is_object(saved))
        return json_incref(saved);
    if (is_option(type) && yaml_is_null(item))
        return json_null();
    type = is_option(type) ? type->arguments[0] : type;
    buffer_clear(&in->text);
    if (!scope_expand(names, item->text, &in->text, in->error) || !count_items(in, in->text.size))
        return NULL;
    const char *text = buffer_string(&in->text);
    bool truth;
    uint64_t octas;
    if (type && type->kind == MG_TYPE_BOOL && yaml_read_truth(text, &truth))
        return json_boolean(truth);
    if (type && type->kind == MG_TYPE_INTEGER && strstr(text, "APT"))
        return read_quantity(text, OCTA_UNITS, &octas, in->error) ? json_amount(octas) : NULL;
    return json_text(text);
}

static bool append_text(argument_maker *in, const yaml_item *part) {
    size_t before = in->text.size;
    return scope_expand(&in->design->scope, part->text, &in->text, in->error) &&
           count_items(in, excess(in->text.size - before, 1));
}

/* {repeat: N, item: VALUE} is a list, and {repeat: N, text: TEXT} is text. */
static json_t *make_repeated(argument_maker *in, const yaml_item *item, const mg_type *type) {
    scope *names = &in->design->scope;
    const yaml_item *part = repeated_part(item);
    bool is_text = strcmp(part->key, "text") == 0;
    uint64_t count;
    if (!scope_quantity(names, yaml_member(item, "repeat")->text, NULL, &count, in->error) ||
        !count_items(in, count))
        return NULL;
    json_t *list = json_array();
    counter *round = scope_push(names, counter_name(yaml_member(item, "as")));
    buffer_clear(&in->text);
    for (; list && round->value < count; round->value++) {
        if (!is_text)
            list = json_append(list, make_value(in, part, element_type(type)));
        else if (!append_text(in, part))
            list = json_append(list, NULL);
    }
    names->number_count--;
    if (!is_text || !list)
        return list;
    json_decref(list);
    return json_text(buffer_string(&in->text));
}

/* {metadata_of: DIR} and {code_of: DIR}, for a function that publishes a package itself. */
static json_t *make_package_part(argument_maker *in, const yaml_item *part, const mg_type *type) {
    design_package *opened = package_at(in->design, part);
    mg_bytes metadata;
    bool is_rebuilt;
    if (!package_update(in->design, opened, in->error))
        return NULL;
    if (strcmp(part->key, "metadata_of") == 0)
        return mg_package_metadata(opened->package, MG_ARTIFACTS_DEFAULT, &metadata, &is_rebuilt,
                                   in->error)
                   ? json_hex(metadata)
                   : NULL;
    const mg_package_info *info = mg_package_describe(opened->package);
    bool takes_one = type && type->element && type->element->kind == MG_TYPE_INTEGER;
    if (takes_one && info->module_count != 1) {
        error_fill(in->error, MG_ERROR_ARGUMENT, "it takes one module, but %s has %zu", info->name,
                   info->module_count);
        return NULL;
    }
    if (takes_one)
        return json_hex(info->modules[0].bytecode);
    json_t *list = json_array();
    for (size_t i = 0; i < info->module_count; i++)
        list = json_append(list, json_hex(info->modules[i].bytecode));
    return list;
}

static json_t *make_value(argument_maker *in, const yaml_item *item, const mg_type *type) {
    if (item->kind == NODE_TEXT)
        return checked(in, make_scalar(in, item, type));
    if (repeated_part(item))
        return checked(in, make_repeated(in, item, type));
    if (package_part(item))
        return checked(in, make_package_part(in, package_part(item), type));
    json_t *out = item->kind == NODE_MAP ? json_object() : json_array();
    if (!count_items(in, item->count + 1))
        out = json_append(out, NULL);
    for (const yaml_item *child = item->first; child && out; child = child->next)
        out = child->key
                  ? json_with(out, child->key, make_value(in, child, field_type(type, child->key)))
                  : json_append(out, make_value(in, child, element_type(type)));
    return checked(in, out);
}

/* --- The transaction --- */

static bool add_argument(design *d, const yaml_item *item, const mg_type *type,
                         mg_transaction *call, mg_error *error) {
    argument_maker in = {.design = d, .error = error};
    error->code = MG_OK;
    d->scope.met_unknown = false;
    d->unknown_name[0] = '\0';
    json_t *value = make_value(&in, item, type);
    buffer_clear(&in.text);
    if (value)
        json_to_buffer(&in.text, value, JSON_COMPACT | JSON_ENCODE_ANY);
    const char *json = buffer_string(&in.text);
    bool ok = value && buffer_check(&in.text, error);
    if (ok && !d->scope.met_unknown) {
        size_t size = 0;
        uint8_t *bytes =
            mg_inspect_encode(d->inspector, type, json, MG_NOTATION_LOOSE, &d->names, &size, error);
        /* A script's arguments carry their types in the transaction, which JSON lets them have. */
        ok = !bytes ? names_explain(d, error)
             : call->kind == MG_PAYLOAD_SCRIPT
                 ? mg_transaction_add_json_argument(call, json, MG_NOTATION_LOOSE, &d->names, error)
                 : mg_transaction_add_bcs_argument(call, (mg_bytes){bytes, size}, error);
        mg_free(bytes);
    }
    buffer_free(&in.text);
    return ok;
}

static bool wrong_count(design *d, const plan_step *step, const mg_signature *signature,
                        mg_error *error) {
    const yaml_item *given = step->given[KEY_ARGS];
    buffer types = {0};
    for (size_t i = 0; i < signature->parameter_count; i++)
        buffer_format(&types, "%s%s", i ? ", " : "", signature->parameters[i]->node_name);
    error_fill(error, MG_ERROR_ARGUMENT, "%s takes %zu argument%s (%s), but 'args' has %zu",
               step->given[step->kind]->text, signature->parameter_count,
               signature->parameter_count == 1 ? "" : "s", buffer_string(&types),
               given ? given->count : 0);
    buffer_free(&types);
    return plan_at(d->plan, given ? given->line : step->line, error);
}

bool call_add_arguments(design *d, const plan_step *step, const mg_signature *signature,
                        mg_transaction *call, mg_error *error) {
    const yaml_item *given = step->given[KEY_ARGS];
    if ((given ? given->count : 0) != signature->parameter_count)
        return wrong_count(d, step, signature, error);
    size_t index = 0;
    EACH_ITEM(item, given) {
        const mg_type *type = signature->parameters[index++];
        if (!add_argument(d, item, type, call, error)) {
            error_fill_context(error, "argument %zu of %s", index, step->given[step->kind]->text);
            return design_at(d, item, error);
        }
    }
    return true;
}

static bool find_script(design *d, const plan_step *step, mg_bytes *script, mg_error *error) {
    const char *name = step->given[KEY_SCRIPT]->text;
    spelling guess = {.typed = name};
    *script = d->records[step->index].script;
    for (design_package *opened = d->packages; opened && !script->data; opened = opened->next) {
        if (!package_update(d, opened, error))
            return false;
        const mg_package_info *info = mg_package_describe(opened->package);
        for (size_t i = 0; i < info->script_count; i++) {
            spelling_consider(&guess, info->scripts[i].name);
            if (strcmp(info->scripts[i].name, name) == 0)
                *script = info->scripts[i].bytecode;
        }
    }
    return script->data ||
           error_set(error, MG_ERROR_NOT_FOUND, "no package of this scenario has a script '%s'%s",
                     name, spelling_hint(&guess));
}

static bool add_types(design *d, const plan_step *step, buffer *text, mg_transaction *call,
                      mg_error *error) {
    EACH_ITEM(type, step->given[KEY_TYPE_ARGS]) {
        buffer_clear(text);
        if (!scope_expand(&d->scope, type->text, text, error) ||
            (!d->scope.met_unknown &&
             !mg_transaction_add_type_argument(call, buffer_string(text), &d->names, error))) {
            names_explain(d, error);
            if (strchr(type->text, '<') && !strchr(type->text, '>'))
                error_fill_context(error, "a type that holds a comma needs quotes");
            return design_at(d, type, error);
        }
    }
    return true;
}

bool call_begin(design *d, const plan_step *step, mg_transaction **call, mg_error *error) {
    const yaml_item *subject = step->given[step->kind];
    buffer text = {0};
    mg_bytes script;
    *call = NULL;
    d->scope.met_unknown = false;
    d->unknown_name[0] = '\0';
    bool ok = step->kind == KEY_SCRIPT ? find_script(d, step, &script, error)
                                       : scope_expand(&d->scope, subject->text, &text, error);
    if (ok && !d->scope.met_unknown) {
        *call = step->kind == KEY_SCRIPT
                    ? mg_transaction_script(script, NULL, NULL, NULL, error)
                    : mg_transaction_call(buffer_string(&text), NULL, NULL, &d->names, error);
        ok = *call || names_explain(d, error);
    }
    ok = (ok || design_at(d, subject, error)) && add_types(d, step, &text, *call, error);
    buffer_free(&text);
    if (!ok || d->scope.met_unknown) {
        mg_transaction_free(*call);
        *call = NULL;
    }
    return ok;
}

bool call_add_terms(design *d, const plan_step *step, mg_transaction *call, mg_error *error) {
    EACH_ITEM(given, step->given[KEY_SIGNERS]) {
        mg_signer signer = {0};
        if (!names_signer(d, given, &signer.address, error) ||
            !mg_transaction_add_signer(call, signer, error))
            return false;
    }
    call->has_fee_payer = step->given[KEY_FEE_PAYER] != NULL;
    call->has_gas_unit_price = step->given[KEY_GAS_UNIT_PRICE] != NULL;
    return (!call->has_fee_payer ||
            names_signer(d, step->given[KEY_FEE_PAYER], &call->fee_payer.address, error)) &&
           step_number(d, step, KEY_MAX_GAS, &call->max_gas, error) &&
           step_number(d, step, KEY_GAS_UNIT_PRICE, &call->gas_unit_price, error);
}
