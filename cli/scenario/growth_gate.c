#include "cli/scenario/growth_gate.h"

#include "base/file.h"

#include <inttypes.h>

const option_group growth_gate_options = {
    "Gate on growth",
    OPTIONS({"--max-class", "constant|logarithmic|linear|n_log_n|quadratic",
             "Fail if a measured step has a worse class than this, or none",
             .traits = OPTION_CHOICE},
            {"--fail-below", "SIZE", "Fail if a measured step stops working below this size",
             .traits = OPTION_NUMBER}),
};

enum {
    CHECKS_OF_STEP = 3
};

typedef struct check_list {
    invocation *cli;
    mg_junit_case *checks;
    size_t count;
} check_list;

static bool add_check(check_list *list, const char *name, mg_junit_verdict verdict,
                      const char *message) {
    list->checks[list->count++] =
        (mg_junit_case){.group = "growth", .name = name, .verdict = verdict, .message = message};
    return (name && message) || error_memory(&list->cli->error);
}

/* A class that has become unknown may hide a worse one, so it does not pass. */
static bool check_class(check_list *list, const char *name, const mg_growth_step *step,
                        mg_growth_class allowed, const char *whose) {
    mg_growth_class now = step->growth_class;
    const mg_growth_part *cause = step->line_count ? step->lines : step->slots;
    if (step->slot_count && step->slots->growth_class > cause->growth_class)
        cause = step->slots;
    const char *place = (step->line_count || step->slot_count) && now ? cause->place : "";
    const char *message = arena_format(&list->cli->pool, "the class of `%s` is %s%s%s, and %s %s",
                                       step->label, mg_growth_class_name(now), *place ? " at " : "",
                                       place, whose, mg_growth_class_name(allowed));
    return add_check(list, name, now && now <= allowed ? MG_JUNIT_PASSED : MG_JUNIT_FAILED,
                     message);
}

static bool check_step(check_list *list, const mg_growth_step *step, const mg_baseline *before,
                       mg_baseline *now) {
    invocation *cli = list->cli;
    const char *note = arena_format(&cli->pool, "growth of %s", step->label);
    if (!note)
        return error_memory(&cli->error);
    const char *was = before ? mg_baseline_note(before, note) : NULL;
    const char *most = option_text(cli, "--max-class");
    mg_growth_class allowed;
    if (now &&
        !mg_baseline_set_note(now, note, mg_growth_class_name(step->growth_class), &cli->error))
        return false;
    if (was && mg_growth_class_parse(was, &allowed) && allowed != MG_GROWTH_UNKNOWN &&
        !check_class(list, note, step, allowed, "in the baseline it is"))
        return false;
    if (most && mg_growth_class_parse(most, &allowed) &&
        !check_class(list, arena_format(&cli->pool, "class of %s", step->label), step, allowed,
                     "--max-class is"))
        return false;
    if (!option_given(cli, "--fail-below"))
        return true;
    uint64_t least = option_number(cli, "--fail-below", 0);
    bool fails = step->limit && step->limit->size < least;
    return add_check(list, arena_format(&cli->pool, "breaking point of %s", step->label),
                     fails ? MG_JUNIT_FAILED : MG_JUNIT_PASSED,
                     fails ? arena_format(&cli->pool, "%s, and --fail-below is %" PRIu64,
                                          step->limit->sentence, least)
                           : "");
}

bool growth_gate_check(invocation *cli, const mg_growth *growth, mg_baseline *now,
                       gate_input *gate) {
    const char *path = option_text(cli, "--baseline");
    check_list list = {
        cli, arena_new(&cli->pool, mg_junit_case, CHECKS_OF_STEP * growth->step_count), 0};
    if (!list.checks)
        return error_memory(&cli->error);
    if (growth->step_count == 0 &&
        (option_given(cli, "--max-class") || option_given(cli, "--fail-below")))
        return usage_error(cli,
                           "--max-class and --fail-below need a measured step and several sizes");
    mg_baseline *before = NULL;
    bool ok = !path || option_given(cli, "--update-baseline") || !file_exists(path) ||
              (before = mg_baseline_read(path, &cli->error));
    for (size_t i = 0; ok && i < growth->step_count && !growth->steps[i]->is_compared; i++)
        ok = check_step(&list, growth->steps[i], growth->is_complete ? before : NULL, now);
    mg_baseline_free(before);
    gate->checks = list.checks;
    gate->check_count = list.count;
    return ok;
}

json_t *growth_gate_report(invocation *cli, const gate_input *gate, json_t *result) {
    json_t *failed = json_array();
    for (size_t i = 0; i < gate->check_count; i++) {
        const mg_junit_case *check = &gate->checks[i];
        if (check->verdict != MG_JUNIT_FAILED)
            continue;
        /* The baseline's verdict has listed them already. */
        if (!option_given(cli, "--baseline"))
            print_note(cli, "Failed: %s", check->message);
        json_t *one = json_with(json_object(), "name", json_text(check->name));
        failed = json_append(failed, json_with(one, "message", json_text(check->message)));
    }
    return json_with(result, "failed_checks", failed);
}
