/* The attributes that a test build records only in its sources. Aptos reads them in
 * plan_builder::build_test_info and in its extended checks. */
#include "package/declarations.h"

#include "base/bcs.h"
#include "base/decimal.h"

#include <movegas/move_source.h>

typedef struct attribute_reader {
    declaration_index index;
    const module_declarations *module;
    arena *pool;
} attribute_reader;

/* --- #[expected_failure]. Each is false if it cannot be worked out. --- */

/* A constant names its module as the place of the abort; a number names none. */
static bool read_abort(attribute_reader *reader, token_span code, mg_declaration *test) {
    test->expected_status = MG_STATUS_ABORTED;
    test->has_expected_code = true;
    if (!evaluate_constant(&reader->index, reader->module, code, &test->expected_code))
        return false;
    const move_token *name;
    if (!is_decimal_digit((uint8_t)(code.end - 1)->text[0]))
        test->expected_location = resolve_member(&reader->index, reader->module, code, &name);
    return true;
}

static bool read_status(attribute_reader *reader, token_span list, mg_declaration *test) {
    static const struct {
        const char *attribute;
        mg_status status;
    } named[] = {{"arithmetic_error", MG_STATUS_ARITHMETIC_ERROR},
                 {"out_of_gas", MG_STATUS_OUT_OF_GAS},
                 {"vector_error", MG_STATUS_VECTOR_OPERATION_ERROR}};
    token_span value;
    uint64_t number;
    if (span_find_entry(list, text_bytes("abort_code"), &value))
        return read_abort(reader, value, test);
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (span_find_entry(list, text_bytes(named[i].attribute), NULL))
            test->expected_status = named[i].status;
    bool has_major = span_find_entry(list, text_bytes("major_status"), &value);
    if (has_major && evaluate_constant(&reader->index, reader->module, value, &number))
        test->expected_status = mg_status_name(number) ? (mg_status)number : MG_STATUS_NONE;
    test->has_expected_code =
        (has_major || test->expected_status == MG_STATUS_VECTOR_OPERATION_ERROR) &&
        span_find_entry(list, text_bytes("minor_status"), &value);
    return test->expected_status &&
           (!test->has_expected_code ||
            evaluate_constant(&reader->index, reader->module, value, &test->expected_code));
}

static bool read_expectation(attribute_reader *reader, token_span attributes,
                             mg_declaration *test) {
    token_span list;
    token_span location;
    test->expects_failure = span_find_attribute(attributes, "expected_failure", &list);
    if (!test->expects_failure || list.at == list.end)
        return true;
    if (!read_status(reader, list, test))
        return false;
    if (!span_find_entry(list, text_bytes("location"), &location))
        return true;
    test->expected_location = resolve_module(&reader->index, reader->module, location);
    return test->expected_location != NULL;
}

/* --- #[test] --- */

/* Each parameter takes the address that #[test] assigns to its name. */
static bool read_arguments(attribute_reader *reader, const module_item *item,
                           token_span assignments, mg_declaration *test) {
    token_span head = {item->name + 1, item->rest.end};
    if (head.at == head.end || !token_is(head.at, "("))
        return false;
    token_span parameters = span_step_over(&head);
    for (token_span rest = parameters; rest.at < rest.end; test->argument_count++)
        span_split(&rest, ",");
    mg_address *arguments = arena_new(reader->pool, mg_address, test->argument_count);
    reader->index.out_of_memory |= !arguments;
    test->arguments = arguments;
    for (size_t i = 0; arguments && i < test->argument_count; i++) {
        token_span value;
        if (!span_find_entry(assignments, token_text(span_split(&parameters, ",").at), &value) ||
            !span_accept(&value, "@") || value.end - value.at != 1 ||
            !resolve_address_token(reader->index.package, value.at, &arguments[i]))
            return false;
    }
    return true;
}

static void read_function(attribute_reader *reader, const module_item *item,
                          mg_declaration *function) {
    token_span assignments;
    function->uses_randomness = span_find_attribute(item->attributes, "randomness", NULL);
    function->is_test = span_find_attribute(item->attributes, "test", &assignments);
    if (!function->is_test)
        return;
    if (!read_arguments(reader, item, assignments, function))
        function->obstacle = "cannot work out the arguments in its #[test]";
    else if (!read_expectation(reader, item->attributes, function))
        function->obstacle = "cannot work out a constant or a module in its #[expected_failure]";
}

/* --- #[resource_group_member] --- */

static bool read_group(attribute_reader *reader, const module_item *item, mg_bytes *group,
                       mg_error *error) {
    token_span arguments;
    token_span path;
    const move_token *name;
    if (!span_find_attribute(item->attributes, "resource_group_member", &arguments))
        return true;
    const mg_package_unit *home = span_find_entry(arguments, text_bytes("group"), &path)
                                      ? resolve_member(&reader->index, reader->module, path, &name)
                                      : NULL;
    if (!home)
        return error_set(error, MG_ERROR_FORMAT, "%s:%u: cannot tell which resource group is meant",
                         reader->module->unit->source_path, item->name->line);
    buffer tag = {0};
    bcs_write_address(&tag, &home->address);
    bcs_write_string(&tag, home->name);
    bcs_write_bytes(&tag, token_text(name));
    bcs_write_uleb(&tag, 0);
    *group = buffer_bytes(&tag);
    bool ok = buffer_check(&tag, error) && package_keep(reader->index.package, group, error);
    buffer_free(&tag);
    return ok;
}

static bool read_items(attribute_reader *reader, const mg_declaration **last, mg_error *error) {
    bool is_for_tests = !is_compiled(reader->module->attributes, false);
    for (const module_item *item = reader->module->items; item; item = item->next) {
        if (item->kind != ITEM_FUNCTION && item->kind != ITEM_STRUCT)
            continue;
        mg_declaration *added = arena_new(reader->pool, mg_declaration, 1);
        const char *name = arena_text(reader->pool, item->name->text, item->name->size);
        if (!added || !name)
            return error_memory(error);
        *added =
            (mg_declaration){.name = name,
                             .line = item->name->line,
                             .is_function = item->kind == ITEM_FUNCTION,
                             .is_test_only = is_for_tests || !is_compiled(item->attributes, false)};
        if (added->is_function)
            read_function(reader, item, added);
        else if (!read_group(reader, item, &added->group, error))
            return false;
        *last = added;
        last = &added->next;
    }
    return true;
}

bool mg_package_declarations(mg_package *package, const mg_package_unit *unit,
                             const mg_declaration **first, mg_error *error) {
    attribute_reader reader = {.index = {.package = package}, .pool = &package->pool};
    *first = NULL;
    reader.module = declarations_of(&reader.index, unit);
    if (reader.module && !reader.module->is_found)
        return error_set(error, MG_ERROR_NOT_FOUND, "%s lacks the source of the module %s",
                         package->info.build_folder, unit->name);
    bool ok = reader.module && read_items(&reader, first, error);
    return reader.index.out_of_memory ? error_memory(error) : ok;
}
