/* Checking a scenario's steps against its packages and the state, with nothing run. */
#include "run/scenario/design.h"

#include "base/hex.h"
#include "base/json.h"

#include <movegas/slots.h>

#include <stdlib.h>

typedef struct step_checker {
    design *design;
    mg_package_unit *modules; /* those that the steps so far publish */
    size_t module_count, module_capacity;
    mg_error *error;
} step_checker;

/* --- Finding a module's functions and structs --- */

typedef struct module_search {
    const char *name;
    spelling guess;
    json_t *abi;
} module_search;

static bool visit_module(void *user, const char *name, mg_bytes bytecode, mg_error *error) {
    module_search *search = user;
    spelling_consider(&search->guess, name);
    if (search->abi || strcmp(name, search->name) != 0)
        return true;
    char *text = mg_module_abi(bytecode, error);
    search->abi = text ? json_parse(text_bytes(text), error) : NULL;
    mg_free(text);
    return search->abi != NULL;
}

/* The module's ABI, for the caller to release. Not found is MG_ERROR_NOT_FOUND. */
static json_t *find_abi(step_checker *in, const mg_address *account, const char *name,
                        mg_error *error) {
    module_search search = {name, {.typed = name}, NULL};
    bool ok = true;
    for (size_t i = in->module_count; ok && i-- > 0;) {
        if (address_equal(&in->modules[i].address, account))
            ok = visit_module(&search, in->modules[i].name, in->modules[i].bytecode, error);
    }
    if (ok && !search.abi)
        ok = mg_state_each_module(mg_chain_state(in->design->chain), account, visit_module, &search,
                                  error);
    if (ok && !search.abi)
        error_fill(error, MG_ERROR_NOT_FOUND,
                   "neither the state nor an earlier step has a module '%s' at that address%s",
                   name, spelling_hint(&search.guess));
    return search.abi;
}

/* The entry of a list that has this "name"; or NULL, with an error that offers the nearest. */
static json_t *find_named(json_t *list, const char *name, const char *owner, const char *what,
                          mg_error *error) {
    spelling guess = {.typed = name};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *known = json_string_value(json_object_get(json_array_get(list, i), "name"));
        if (known && strcmp(known, name) == 0)
            return json_array_get(list, i);
        spelling_consider(&guess, known ? known : "");
    }
    error_fill(error, MG_ERROR_NOT_FOUND, "%s has no %s '%s'%s", owner, what, name,
               spelling_hint(&guess));
    return NULL;
}

/* Puts the nearest name in the error, if it is the module or the function that is missing. */
static void explain_missing(step_checker *in, const mg_transaction *call) {
    mg_error better = {0};
    if (call->kind != MG_PAYLOAD_ENTRY_FUNCTION)
        return;
    json_t *abi = find_abi(in, &call->module_address, call->module, &better);
    if (abi)
        find_named(json_object_get(abi, "exposed_functions"), call->function, call->module,
                   "entry or view function", &better);
    json_decref(abi);
    if (better.code == MG_ERROR_NOT_FOUND)
        *in->error = better;
}

/* --- Packages --- */

static bool add_modules(step_checker *in, const mg_package_unit *modules, size_t count) {
    for (const mg_package_unit *module = modules; module < modules + count; module++) {
        if (mg_address_is_special(&module->address))
            continue;
        if (!ARRAY_RESERVE(in->modules, in->module_capacity, in->module_count + 1))
            return error_memory(in->error);
        in->modules[in->module_count++] = *module;
        if (!mg_inspector_add_module(in->design->inspector, module->bytecode, in->error))
            return false;
    }
    return true;
}

static bool add_package(step_checker *in, const yaml_item *path) {
    mg_package *package = package_at(in->design, path)->package;
    const mg_package_info *info = mg_package_describe(package);
    const mg_package_unit *others;
    size_t count;
    return (mg_package_dependencies(package, &others, &count, in->error) &&
            add_modules(in, others, count) && add_modules(in, info->modules, info->module_count)) ||
           design_at(in->design, path, in->error);
}

static bool check_address_name(step_checker *in, const design_package *opened,
                               const yaml_item *given) {
    spelling guess = {.typed = given->text};
    for (size_t i = 0; i < opened->address_count; i++) {
        if (strcmp(opened->addresses[i].name, given->text) == 0)
            return true;
        spelling_consider(&guess, opened->addresses[i].name);
    }
    return plan_mistake(in->design->plan, given, in->error,
                        "the package has no named address '%s'%s", given->text,
                        spelling_hint(&guess));
}

static bool check_publish(step_checker *in, const plan_step *step) {
    design *d = in->design;
    const design_package *opened = package_at(d, step->given[KEY_PUBLISH]);
    const mg_package_info *info = mg_package_describe(opened->package);
    const yaml_item *given = step->given[KEY_SENDER];
    mg_transaction terms = {0};
    mg_address sender;
    if (!names_signer(d, given, &sender, in->error))
        return false;
    /* Once a package lies in an object, the object's owner publishes it. */
    bool is_home = info->module_count == 0 || d->scope.met_unknown ||
                   address_equal(&sender, &info->modules[0].address);
    for (const plan_step *earlier = d->plan->steps; earlier && earlier->index < step->index;
         earlier = earlier->next)
        is_home |= earlier->into == INTO_OBJECT;
    if (given && step->into == INTO_ACCOUNT && !is_home)
        return plan_mistake(d->plan, given, in->error,
                            "a package is published by its own address, which is not %s's; leave "
                            "'sender' out, or move it with 'addresses: {NAME: %s}'",
                            given->text, given->text);
    return (!step->given[KEY_ADDRESS_NAME] ||
            check_address_name(in, opened, step->given[KEY_ADDRESS_NAME])) &&
           call_add_terms(d, step, &terms, in->error) && add_package(in, step->given[KEY_PUBLISH]);
}

/* --- Calls --- */

static bool check_signature(step_checker *in, const plan_step *step,
                            const mg_signature *signature) {
    const mg_scenario *plan = in->design->plan;
    const yaml_item *subject = step->given[step->kind];
    size_t signers = 1 + (step->given[KEY_SIGNERS] ? step->given[KEY_SIGNERS]->count : 0);
    if (step->kind == KEY_RUN && !signature->is_entry)
        return plan_mistake(plan, subject, in->error, "%s is not an entry function%s",
                            subject->text, signature->is_view ? "; use 'view:'" : "");
    if (step->kind == KEY_VIEW && !signature->is_view)
        return plan_mistake(plan, subject, in->error, "%s is not a view function%s", subject->text,
                            signature->is_entry ? "; use 'run:'" : "");
    if (signature->signer_count > 0 && signature->signer_count != signers)
        return plan_mistake(plan, subject, in->error,
                            "%s takes %zu signers, but 'sender' and 'signers' give %zu",
                            subject->text, signature->signer_count, signers);
    EACH_ITEM(save, step->kind == KEY_VIEW ? step->given[KEY_SAVE] : NULL) {
        uint64_t index;
        mg_bytes digits = {(const uint8_t *)save->text, strcspn(save->text, ".")};
        if (*save->text != '$' &&
            (!decimal_read_u64(digits, &index) || index >= signature->result_count))
            return plan_mistake(plan, save, in->error,
                                "'%s' is none of the view's %zu results, which count from 0",
                                save->text, signature->result_count);
    }
    return true;
}

static bool check_call(step_checker *in, const plan_step *step) {
    design *d = in->design;
    mg_transaction *call;
    mg_address sender;
    if (!names_signer(d, step->given[KEY_SENDER], &sender, in->error) ||
        !call_begin(d, step, &call, in->error))
        return false;
    if (!call)
        return true;
    const mg_signature *signature = mg_inspect_signature(d->inspector, call, in->error);
    if (!signature) {
        explain_missing(in, call);
        (void)design_at(d, step->given[step->kind], in->error);
    }
    bool ok = signature && check_signature(in, step, signature) &&
              call_add_arguments(d, step, signature, call, in->error) &&
              call_add_terms(d, step, call, in->error);
    mg_transaction_free(call);
    EACH_ITEM(argument, step->given[KEY_ARGS]) {
        ok = ok && (!package_part(argument) || add_package(in, package_part(argument)));
    }
    return ok;
}

static bool check_event(step_checker *in, const event_path *path) {
    mg_error fault = {0};
    char field[SPELLING_SIZE];
    snprintf(field, sizeof field, "%.*s", (int)strcspn(path->fields, "."), path->fields);
    json_t *abi = find_abi(in, &path->address, path->module, &fault);
    json_t *event =
        abi ? find_named(json_object_get(abi, "structs"), path->name, path->module, "event", &fault)
            : NULL;
    /* An enum has no fields in an ABI. */
    if (*field && json_array_size(json_object_get(event, "fields")) > 0)
        find_named(json_object_get(event, "fields"), field, path->name, "field", &fault);
    json_decref(abi);
    /* Some states cannot list an account's modules. The run then finds the mistake. */
    return (fault.code != MG_ERROR_NOT_FOUND && fault.code != MG_ERROR_MEMORY) ||
           error_copy(in->error, &fault);
}

static bool check_saves(step_checker *in, const plan_step *step) {
    design *d = in->design;
    EACH_ITEM(given, step->given[KEY_SAVE]) {
        event_path path = {0};
        bool ok =
            step->kind == KEY_VIEW ||
            (event_path_read(d, given, &path, in->error) &&
             (d->scope.met_unknown || check_event(in, &path) || design_at(d, given, in->error)));
        buffer_free(&path.text);
        if (!ok)
            return false;
        if (json_object_set_new(d->progress.saved, given->key, json_null()) != 0)
            return error_memory(in->error);
    }
    return true;
}

/* --- Steps --- */

static bool check_steps(step_checker *in, const plan_step *step);

static bool check_step(step_checker *in, const plan_step *step) {
    design *d = in->design;
    mg_address account;
    uint64_t number;
    switch (step->kind) {
    case KEY_PUBLISH:
        return check_publish(in, step);
    case KEY_FUND:
        return names_account(d, step->given[KEY_FUND], &account, in->error) &&
               step_number(d, step, KEY_AMOUNT, &number, in->error);
    case KEY_ADVANCE_TIME:
        return step_number(d, step, KEY_ADVANCE_TIME, &number, in->error);
    case KEY_REPEAT: {
        if (!step_number(d, step, KEY_REPEAT, &number, in->error))
            return false;
        /* The last round has the largest counter, which is the likeliest not to fit its type. */
        scope_push(&d->scope, counter_name(step->given[KEY_AS]))->value = excess(number, 1);
        bool ok = check_steps(in, step->body);
        d->scope.number_count--;
        return ok;
    }
    default:
        return check_call(in, step);
    }
}

static bool check_steps(step_checker *in, const plan_step *step) {
    for (; step; step = step->next) {
        if (!check_step(in, step) || !check_saves(in, step))
            return false;
    }
    return true;
}

bool design_check(design *d, mg_error *error) {
    step_checker in = {.design = d, .error = error};
    d->is_checking = true;
    d->inspector = mg_chain_inspector(d->chain, error);
    bool ok = d->inspector && check_steps(&in, d->plan->steps);
    mg_inspector_close(d->inspector);
    d->inspector = NULL;
    d->is_checking = false;
    json_object_clear(d->progress.saved);
    free(in.modules);
    return ok;
}
