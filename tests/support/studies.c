#include "tests/support/studies.h"

#include "base/json.h"

static mg_state *builtin;
static json_t *results;

json_t *test_try_study(mg_bytes text, const mg_scenario_options *options, mg_error *error) {
    mg_scenario_options chosen = options ? *options : (mg_scenario_options)MG_SCENARIO_OPTIONS_INIT;
    if (!builtin)
        assert_ok((results = json_array()) && (builtin = mg_state_open_builtin(error)), *error);
    chosen.state = builtin;
    mg_scenario *scenario = mg_scenario_decode(text, test_source_path("s.yaml"), error);
    mg_study *study = scenario ? mg_scenario_run(scenario, &chosen, error) : NULL;
    json_t *found = study ? json_parse(text_bytes(mg_study_growth(study)->json), error) : NULL;
    mg_study_free(study);
    mg_scenario_free(scenario);
    require(!found || json_array_append_new(results, found) == 0);
    return found;
}

json_t *test_study(const char *text) {
    mg_error error;
    json_t *found = test_try_study(text_bytes(text), NULL, &error);
    assert_ok(found, error);
    return found;
}

const char *test_study_error(const char *text) {
    mg_error error;
    if (test_try_study(text_bytes(text), NULL, &error))
        FAIL("this scenario ran:\n%s", text);
    assert_contains(error.message, "s.yaml:");
    return test_format("%s", strstr(error.message, "s.yaml:") + strlen("s.yaml"));
}
