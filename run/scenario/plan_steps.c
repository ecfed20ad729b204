/* Reading a scenario's steps, and finding the mistakes that show without its packages. */
#include "run/scenario/plan.h"

#include "base/spelling.h"

typedef enum value_form {
    FORM_TEXT,   /* with variables */
    FORM_FIXED,  /* text that is taken as it stands */
    FORM_NUMBER, /* with variables */
    FORM_TEXTS,  /* a list of texts */
    FORM_VALUES, /* a list of arguments */
    FORM_OTHER,  /* read by code of its own */
} value_form;

#define ON(kind) (1U << KEY_##kind)
#define ON_CALLS (ON(RUN) | ON(SCRIPT) | ON(VIEW))
#define ON_SENT (ON(PUBLISH) | ON(RUN) | ON(SCRIPT))

static const struct {
    const char *name;
    unsigned kinds; /* of step that take it */
    value_form form;
    const number_unit *units;
} KEYS[STEP_KEY_COUNT] = {
    [KEY_PUBLISH] = {"publish", ON(PUBLISH), FORM_FIXED, NULL},
    [KEY_RUN] = {"run", ON(RUN), FORM_TEXT, NULL},
    [KEY_SCRIPT] = {"script", ON(SCRIPT), FORM_FIXED, NULL},
    [KEY_VIEW] = {"view", ON(VIEW), FORM_TEXT, NULL},
    [KEY_FUND] = {"fund", ON(FUND), FORM_TEXT, NULL},
    [KEY_ADVANCE_TIME] = {"advance_time", ON(ADVANCE_TIME), FORM_NUMBER, SECOND_UNITS},
    [KEY_REPEAT] = {"repeat", ON(REPEAT), FORM_NUMBER, NULL},
    [KEY_SENDER] = {"sender", ON_SENT, FORM_TEXT, NULL},
    [KEY_SIGNERS] = {"signers", ON(RUN) | ON(SCRIPT), FORM_TEXTS, NULL},
    [KEY_FEE_PAYER] = {"fee_payer", ON_SENT, FORM_TEXT, NULL},
    [KEY_MAX_GAS] = {"max_gas", ON_SENT, FORM_NUMBER, NULL},
    [KEY_GAS_UNIT_PRICE] = {"gas_unit_price", ON_SENT, FORM_NUMBER, NULL},
    [KEY_TYPE_ARGS] = {"type_args", ON_CALLS, FORM_TEXTS, NULL},
    [KEY_ARGS] = {"args", ON_CALLS, FORM_VALUES, NULL},
    [KEY_SAVE] = {"save", ON_CALLS | ON(PUBLISH), FORM_OTHER, NULL},
    [KEY_EXPECT_ABORT] = {"expect_abort", ON_CALLS | ON(PUBLISH), FORM_FIXED, NULL},
    [KEY_MEASURE] = {"measure", ON_CALLS | ON(PUBLISH), FORM_FIXED, NULL},
    [KEY_KEEP] = {"keep", ON(RUN) | ON(SCRIPT), FORM_FIXED, NULL},
    [KEY_INTO] = {"into", ON(PUBLISH), FORM_FIXED, NULL},
    [KEY_ADDRESS_NAME] = {"address_name", ON(PUBLISH), FORM_FIXED, NULL},
    [KEY_SEED] = {"seed", ON(PUBLISH), FORM_TEXT, NULL},
    [KEY_ARTIFACTS] = {"artifacts", ON(PUBLISH), FORM_FIXED, NULL},
    [KEY_DEPENDENCIES] = {"dependencies", ON(PUBLISH), FORM_FIXED, NULL},
    [KEY_AMOUNT] = {"amount", ON(FUND), FORM_NUMBER, OCTA_UNITS},
    [KEY_STEPS] = {"steps", ON(REPEAT), FORM_OTHER, NULL},
    [KEY_AS] = {"as", ON(REPEAT), FORM_FIXED, NULL},
};

typedef struct step_reader {
    mg_scenario *plan;
    scope names;
    buffer text;
    mg_error *error;
} step_reader;

#define MISTAKE(in, item, ...) plan_mistake((in)->plan, item, (in)->error, __VA_ARGS__)

const yaml_item *repeated_part(const yaml_item *argument) {
    const yaml_item *part = yaml_member(argument, "item");
    part = part ? part : yaml_member(argument, "text");
    bool is_exact = argument->count == (yaml_member(argument, "as") ? 3 : 2);
    return is_exact && yaml_member(argument, "repeat") ? part : NULL;
}

const yaml_item *package_part(const yaml_item *argument) {
    const yaml_item *part = yaml_member(argument, "code_of");
    return argument->count != 1 ? NULL : part ? part : yaml_member(argument, "metadata_of");
}

/* --- Values --- */

static bool check_text(step_reader *in, const yaml_item *item) {
    buffer_clear(&in->text);
    return scope_expand(&in->names, item->text, &in->text, in->error) ||
           plan_at(in->plan, item->line, in->error);
}

static bool check_number(step_reader *in, const yaml_item *item, const number_unit *units) {
    uint64_t number;
    return scope_quantity(&in->names, item->text, units, &number, in->error) ||
           plan_at(in->plan, item->line, in->error);
}

/* A new variable may hide a counter, but not a size. */
static bool check_new_name(step_reader *in, const yaml_item *item, const char *name) {
    if (!is_variable_name(name))
        return MISTAKE(in, item, "'%s' cannot name a variable: use letters, digits and _", name);
    for (size_t i = 0; i < in->plan->size_count; i++) {
        if (strcmp(in->plan->sizes[i].name, name) == 0)
            return MISTAKE(in, item, "'%s' is the name of a size", name);
    }
    return true;
}

static bool check_value(step_reader *in, const yaml_item *value) {
    const yaml_item *part = repeated_part(value);
    if (part) {
        const char *name = counter_name(yaml_member(value, "as"));
        if (!check_number(in, yaml_member(value, "repeat"), NULL) ||
            !check_new_name(in, value, name))
            return false;
        scope_push(&in->names, name);
        bool ok = check_value(in, part);
        in->names.number_count--;
        return ok;
    }
    if (package_part(value))
        return true;
    EACH_ITEM(child, value) {
        if (!check_value(in, child))
            return false;
    }
    return check_text(in, value);
}

static bool check_form(step_reader *in, step_key key, const yaml_item *item) {
    value_form form = KEYS[key].form;
    if (form == FORM_OTHER)
        return true;
    if (form == FORM_TEXTS || form == FORM_VALUES) {
        if (item->kind != NODE_LIST && !yaml_is_null(item))
            return MISTAKE(in, item, "'%s' takes a list, in [ ]", item->key);
        EACH_ITEM(child, item) {
            if (form == FORM_TEXTS && child->kind != NODE_TEXT)
                return MISTAKE(in, child, "'%s' takes a list of names", item->key);
        }
        return check_value(in, item);
    }
    if (item->kind != NODE_TEXT || (!*item->text && key != KEY_SEED))
        return MISTAKE(in, item, "'%s' takes one value", item->key);
    return form == FORM_FIXED ||
           (form == FORM_NUMBER ? check_number(in, item, KEYS[key].units) : check_text(in, item));
}

/* Sets `*choice` to the index of the word among `words`, or leaves it if `item` is NULL. */
static bool read_choice(step_reader *in, const yaml_item *item, const char *const words[3],
                        int *choice) {
    if (!item)
        return true;
    spelling guess = {.typed = item->text};
    for (*choice = 0; *choice < 3; ++*choice) {
        if (strcmp(words[*choice], item->text) == 0)
            return true;
        spelling_consider(&guess, words[*choice]);
    }
    return MISTAKE(in, item, "'%s' is %s, %s or %s%s", item->key, words[0], words[1], words[2],
                   spelling_hint(&guess));
}

static bool read_switch(step_reader *in, const yaml_item *item, bool *value) {
    *value = true;
    return !item || yaml_read_truth(item->text, value) ||
           MISTAKE(in, item, "'%s' is true or false", item->key);
}

/* --- One step --- */

static bool unknown_key(step_reader *in, const plan_step *step, const yaml_item *item) {
    spelling guess = {.typed = item->key};
    for (size_t key = 0; key < STEP_KEY_COUNT; key++) {
        if (step->kind == STEP_KIND_COUNT || KEYS[key].kinds >> step->kind & 1)
            spelling_consider(&guess, KEYS[key].name);
    }
    return MISTAKE(in, item, "unknown key '%s'%s", item->key,
                   strchr(item->key, ':') ? "; put a space after the colon"
                                          : spelling_hint(&guess));
}

static bool sort_keys(step_reader *in, const yaml_item *map, plan_step *step) {
    step->kind = STEP_KIND_COUNT;
    for (size_t key = STEP_KEY_COUNT; key-- > 0;) {
        if ((step->given[key] = yaml_member(map, KEYS[key].name)) && key < STEP_KIND_COUNT)
            step->kind = (step_key)key;
    }
    EACH_ITEM(item, map->kind == NODE_MAP ? map : NULL) {
        size_t key = 0;
        while (key < STEP_KEY_COUNT && step->given[key] != item)
            key++;
        if (key == STEP_KEY_COUNT)
            return unknown_key(in, step, item);
        if (step->kind == STEP_KIND_COUNT)
            continue;
        if (!(KEYS[key].kinds >> step->kind & 1))
            return MISTAKE(in, item, "a '%s' step takes no '%s'%s", KEYS[step->kind].name,
                           item->key, key < STEP_KIND_COUNT ? "; start a new step with '- '" : "");
        if (!check_form(in, (step_key)key, item))
            return false;
    }
    return step->kind != STEP_KIND_COUNT ||
           MISTAKE(in, map,
                   "a step has one of the keys publish, run, script, view, fund, advance_time and "
                   "repeat");
}

static bool read_measure(step_reader *in, plan_step *step) {
    mg_scenario *plan = in->plan;
    const yaml_item *given = step->given[KEY_MEASURE];
    step->label = given ? (int)plan->measure_count : NO_LABEL;
    if (!given)
        return true;
    if (strchr(given->text, '$'))
        return MISTAKE(in, given, "a label holds no variable: each size is reported by itself");
    for (size_t i = 0; i < plan->measure_count; i++) {
        if (strcmp(label_of(plan->measures[i]), given->text) == 0)
            return MISTAKE(in, given, "the step at line %u is measured as '%s' too",
                           plan->measures[i]->line, given->text);
    }
    if (plan->measure_count == MG_SCENARIO_MAX_MEASURES) {
        error_fill(in->error, MG_ERROR_LIMIT, "at most %d steps are measured",
                   MG_SCENARIO_MAX_MEASURES);
        return plan_at(plan, given->line, in->error);
    }
    plan->measures[plan->measure_count++] = step;
    return true;
}

static bool read_saves(step_reader *in, const plan_step *step) {
    const yaml_item *save = step->given[KEY_SAVE];
    if (save && (save->kind != NODE_MAP || step->expects_abort))
        return MISTAKE(in, save, "%s",
                       step->expects_abort ? "a step that aborts has nothing to save"
                       : step->kind == KEY_VIEW
                           ? "'save' takes names with the places of results, as in {total: 0}"
                           : "'save' takes names with events' fields, as in "
                             "{pool: market::pool::Created.pool}");
    EACH_ITEM(item, save) {
        if (item->kind != NODE_TEXT || !*item->text)
            return MISTAKE(in, item, "'%s' takes one value", item->key);
        if (!check_text(in, item) || !check_new_name(in, item, item->key))
            return false;
    }
    EACH_ITEM(item, save) {
        if (json_object_set_new(in->names.saved, item->key, json_null()) != 0)
            return error_memory(in->error);
    }
    return true;
}

static bool read_settings(step_reader *in, plan_step *step) {
    const yaml_item *const *given = step->given;
    int into = INTO_ACCOUNT;
    int artifacts = -1;
    bool with_dependencies;
    if (!read_choice(in, given[KEY_INTO], MG_LIST("account", "object", "resource_account"),
                     &into) ||
        !read_choice(in, given[KEY_ARTIFACTS], MG_LIST("none", "sparse", "all"), &artifacts) ||
        !read_switch(in, given[KEY_KEEP], &step->keeps) ||
        !read_switch(in, given[KEY_DEPENDENCIES], &with_dependencies))
        return false;
    step->into = (destination)into;
    step->artifacts = (mg_artifacts)(MG_ARTIFACTS_NONE + artifacts);
    step->skips_dependencies = !with_dependencies;
    step->expects_abort = given[KEY_EXPECT_ABORT] != NULL;
    if (given[KEY_EXPECT_ABORT])
        yaml_read_truth(given[KEY_EXPECT_ABORT]->text, &step->expects_abort);
    if (given[KEY_SEED] && step->into != INTO_RESOURCE_ACCOUNT)
        return MISTAKE(in, given[KEY_SEED], "'seed' goes with 'into: resource_account'");
    if (given[KEY_ADDRESS_NAME] && step->into == INTO_ACCOUNT)
        return MISTAKE(in, given[KEY_ADDRESS_NAME],
                       "'address_name' goes with 'into: object' or 'into: resource_account'");
    return step->kind != KEY_FUND || given[KEY_AMOUNT] ||
           MISTAKE(in, step, "a 'fund' step needs 'amount'");
}

static bool read_list(step_reader *in, const yaml_item *list, plan_step **first);

static bool read_body(step_reader *in, plan_step *step) {
    const char *name = counter_name(step->given[KEY_AS]);
    if (!step->given[KEY_STEPS])
        return MISTAKE(in, step, "a 'repeat' step needs 'steps'");
    if (in->names.number_count - in->plan->size_count == MG_SCENARIO_MAX_NESTING) {
        error_fill(in->error, MG_ERROR_LIMIT, "repeats nest at most %d deep",
                   MG_SCENARIO_MAX_NESTING);
        return plan_at(in->plan, step->line, in->error);
    }
    if (!check_new_name(in, step->given[KEY_REPEAT], name))
        return false;
    scope_push(&in->names, name);
    if (!read_list(in, step->given[KEY_STEPS], &step->body))
        return false;
    in->names.number_count--;
    for (const plan_step *inner = step->body; inner; inner = inner->next)
        step->body_sizes_used |= inner->sizes_used;
    step->sizes_used |= step->body_sizes_used;
    return true;
}

static bool read_step(step_reader *in, const yaml_item *map, plan_step *step) {
    step->line = map->line;
    step->index = in->plan->step_count++;
    if (step->index == MG_SCENARIO_MAX_STEPS) {
        error_fill(in->error, MG_ERROR_LIMIT, "a scenario has at most %d steps; use 'repeat'",
                   MG_SCENARIO_MAX_STEPS);
        return plan_at(in->plan, map->line, in->error);
    }
    in->names.sizes_used = 0;
    if (!sort_keys(in, map, step) || !read_settings(in, step) || !read_measure(in, step) ||
        !read_saves(in, step))
        return false;
    step->sizes_used = in->names.sizes_used & ((1U << in->plan->size_count) - 1);
    return step->kind != KEY_REPEAT || read_body(in, step);
}

static bool read_list(step_reader *in, const yaml_item *list, plan_step **first) {
    if (list->kind != NODE_LIST || list->count == 0)
        return MISTAKE(in, list, "'steps' takes a list of steps, each after a '- '");
    EACH_ITEM(map, list) {
        if (!(*first = arena_new(&in->plan->pool, plan_step, 1)))
            return error_memory(in->error);
        if (!read_step(in, map, *first))
            return false;
        first = &(*first)->next;
    }
    return true;
}

bool plan_read_steps(mg_scenario *plan, const yaml_item *list, mg_error *error) {
    step_reader in = {plan, {.saved = json_object(), .is_syntax_only = true}, {0}, error};
    for (size_t i = 0; i < plan->size_count; i++)
        scope_push(&in.names, plan->sizes[i].name);
    bool ok = in.names.saved ? read_list(&in, list, &plan->steps) : error_memory(error);
    json_decref(in.names.saved);
    buffer_free(&in.text);
    return ok;
}
