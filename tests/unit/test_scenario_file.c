/* Reading a scenario: its values, the ways that people save it, and its mistakes. */
#include "tests/support/studies.h"

#include "base/json.h"

#define ALICE "accounts: {alice: 100 APT}\n"
#define PUBLISHED ALICE "steps:\n- publish: " MARKET "\n"
#define ECHO(arguments) PUBLISHED "- {view: market::pool::echo, args: [" arguments "]}\n"

static void assert_echo(json_t *found, const char *expected) {
    json_t *wanted = json_parse(text_bytes(expected), NULL);
    json_t *got = json_at(found, "views.0.result");
    if (!json_equal(got, wanted))
        FAIL("the view returned %s", json_dumps(got, 0));
    json_decref(wanted);
}

static void the_signature_gives_each_scalar_its_type(void **state) {
    (void)state;
    assert_echo(test_study(ECHO("0x1, 0x10, 0x1, Yes, 0x01ff, ~, [1e3, 1_000, 2 APT]")),
                "[\"0x1\", \"16\", \"0x1\", true, \"0x01ff\", {\"vec\": []}, "
                "[\"1000\", \"1000\", \"200000000\"]]");
    assert_echo(test_study(ECHO("1e3, 1e3, '@std', 'false', no, 7, {repeat: 3, item: $(i * i)}")),
                "[\"1e3\", \"1000\", \"0x1\", false, \"0x6e6f\", {\"vec\": [7]}, "
                "[\"0\", \"1\", \"4\"]]");
    assert_echo(test_study(ECHO("null, 010, market, off, [], [], []")),
                "[\"null\", \"10\", "
                "\"0xcafe\", false, \"0x\", {\"vec\": []}, []]");
    assert_string_equal(
        json_text_at(
            test_study(ECHO("{repeat: 2, as: k, text: '${k}x$$5 '}, 0, std, no, '', ~, []")),
            "views.0.result.0"),
        "0x$5 1x$5 ");
}

static mg_bytes in_utf16(const char *text) {
    buffer out = {0};
    buffer_text(&out, "\xFF\xFE");
    for (; *text; text++)
        buffer_add(&out, (const char[]){*text, 0}, 2);
    mg_bytes kept = {(const uint8_t *)test_copy(out.data, out.size), out.size};
    buffer_free(&out);
    return kept;
}

static void it_reads_the_same_however_it_is_saved(void **state) {
    (void)state;
    static const char WINDOWS[] = "# A note\r\n---\r\naccounts:\r\n  alice: 10_000_000_000  \r\n"
                                  "steps:\r\n  - publish: tests\\packages\\market\\\r\n\r\n"
                                  "  - view: \"market::pool::echo\"\r\n"
                                  "    args: [a, 1, alice, true, b, 1, [1]]\r\n...\r\n";
    const mg_bytes forms[] = {
        text_bytes(WINDOWS),
        text_bytes(test_format("\xEF\xBB\xBF%s", WINDOWS)),
        in_utf16(WINDOWS),
        text_bytes("{\"accounts\": {\"alice\": 1e10}, \"steps\": [{\"publish\": \"" MARKET "\"},\n"
                   "{\"view\": \"market::pool::echo\", \"args\": [\"a\", &one 1, \"alice\", true, "
                   "\"b\", *one, [*one]]}]}"),
    };
    json_t *plain = test_study(ECHO("a, 1, alice, true, b, 1, [1]"));
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        mg_error error;
        json_t *found = test_try_study(forms[i], NULL, &error);
        assert_ok(found, error);
        assert_true(json_equal(json_at(found, "views.0.result"), json_at(plain, "views.0.result")));
    }
}

static void mistakes_name_their_line_and_the_nearest_name(void **state) {
    (void)state;
    static const char *const MISTAKES[][2] = {
        {"", ":1: the file is empty"},
        {"step: []", ":1: unknown key 'step'; did you mean 'steps'?"},
        {"version: 2\nlater: 1", ":1: this release reads scenarios of version 1, not 2"},
        {"steps:\n\t- fund: a", "indent with spaces"},
        {"steps: []\nsteps: []", ":2: 'steps' is given twice, first at line 1"},
        {"steps: []\n---\nsteps: []", ":3: a second document"},
        {"sizes: {n: [1,000]}\nsteps: []", ":1: the size '000' starts with a zero"},
        {"accounts: {a: 1,000}\nsteps: []", "write a balance without commas"},
        {"accounts:\n  a: 1.5\nsteps: []", ":2: '1.5' is not a whole number"},
        {"steps:\n- rnu: a::b::c", ":2: unknown key 'rnu'; did you mean 'run'?"},
        {"steps:\n- run: a::b::c\n  sendr: x", ":3: unknown key 'sendr'; did you mean 'sender'?"},
        {"steps:\n- run: a::b::c\n  view: a::b::c", ":3: a 'run' step takes no 'view'"},
        {"steps:\n- {publish: ., into: objet}", "did you mean 'object'?"},
        {"steps:\n- {fund: 0x1, amount: $i}", ":2: $i is no size, counter or value saved so far"},
        {"steps:\n- {fund: 0x1, amount: $(1 +)}", ":2: a sum has whole numbers"},
        {"steps:\n- {fund: 0x1, amount: $(1 - 2)}", ":2: a sum is below zero"},
        {"steps:\n- {view: a::b::c, save: {pool: 0}}\n- {fund: $pol, amount: 1}", "mean 'pool'?"},
        {"steps:\n- {run: a::b::c, measure: m}\n- {run: a::b::c, measure: m}", ":3: the step at"},
        {"sizes: {a: [1, 2], b: [1, 2]}\nsteps: [{advance_time: 1}]", "one size varies at a time"},
        {ALICE "steps:\n- publish: nowhere", ":3: "},
        {PUBLISHED "- {run: markt::pool::bid}", ":4: 'markt' is no account, named address or "
                                                "address; did you mean 'market'?"},
        {PUBLISHED "- {run: market::pol::bid}", "did you mean 'pool'?"},
        {PUBLISHED "- {run: market::pool::setle}", ":4: pool has no entry or view function "
                                                   "'setle'; did you mean 'settle'?"},
        {PUBLISHED "- {run: 0x1::aptos_account::tranfer}", "did you mean 'transfer'?"},
        {PUBLISHED "- {run: market::pool::home}", "not an entry function; use 'view:'"},
        {PUBLISHED "- {run: market::pool::create, args: [1]}", "takes 2 arguments (u64, "},
        {PUBLISHED "- run: market::pool::create\n  args:\n  - many\n  - a", ":6: argument 1 of"},
        {PUBLISHED "- {run: market::pool::take, args: [a], sender: alcie}", "mean 'alice'?"},
        {PUBLISHED "- {run: market::pool::bid, args: [alic, 1]}", "did you mean 'alice'?"},
        {PUBLISHED "- {run: market::pool::take, args: [a], save: {p: market::pool::Create.pool}}",
         "did you mean 'Created'?"},
        {PUBLISHED "- {run: market::pool::take, args: [a], save: {p: market::pool::Created.pol}}",
         "did you mean 'pool'?"},
        {PUBLISHED "- {view: market::pool::home, save: {p: 2}}", "none of the view's 2 results"},
        {PUBLISHED "- {script: greet}", ":4: no package of this scenario has a script 'greet'"},
        {ALICE "steps:\n- {publish: " MARKET ", sender: alice}", "addresses: {NAME: alice}"},
    };
    for (size_t i = 0; i < COUNT_OF(MISTAKES); i++)
        assert_contains(test_study_error(MISTAKES[i][0]), MISTAKES[i][1]);
}

/* The first step would fail if it ran, and the size that does not fit is the last. */
static void mistakes_are_found_before_anything_runs(void **state) {
    (void)state;
    assert_contains(
        test_study_error("sizes: {n: [1, 256]}\n" PUBLISHED
                         "- {run: market::pool::settle, args: [0x5]}\n"
                         "- {view: market::pool::echo, args: [a, 1, std, no, b, $n, []]}"),
        ":6: argument 6 of market::pool::echo");
}

static const char *repeated(const char *piece, size_t count) {
    buffer out = {0};
    while (count-- > 0)
        buffer_text(&out, piece);
    const char *kept = test_format("%s", buffer_string(&out));
    buffer_free(&out);
    return kept;
}

static void input_past_a_limit_is_refused(void **state) {
    (void)state;
    const char *bomb = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
    for (int level = 1; level < 12; level++)
        bomb = test_format("%sa%d: &a%d [%s]\n", bomb, level, level,
                           repeated(test_format("*a%d, ", level - 1), 8));
    const char *const texts[] = {
        bomb,
        repeated("[", 100000),
        repeated("#", MG_SCENARIO_MAX_FILE_SIZE + 1),
        test_format("steps:\n%s", repeated("- advance_time: 1\n", MG_SCENARIO_MAX_STEPS + 1)),
        test_format("steps: %s[{advance_time: 1}]%s", repeated("[{repeat: 1, steps: ", 9),
                    repeated("}]", 9)),
        test_format("steps: [{advance_time: $%s}]", repeated("(", 100)),
        "sizes: {n: 100000001}\nsteps: [{advance_time: 1}]",
        "steps: [{repeat: 1e5, steps: [{repeat: 1e5, steps: [{advance_time: 1}]}]}]",
        PUBLISHED "- {run: market::pool::take, args: [{repeat: 1e18, item: 1}]}",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        mg_error error;
        assert_null(test_try_study(text_bytes(texts[i]), NULL, &error));
        if (error.code != MG_ERROR_LIMIT)
            FAIL("text %zu: %s", i, error.message);
    }
}

/* Each key of the schema is one that the reader takes in that kind of step, and no other is. */
static void the_schema_has_the_readers_keys(void **state) {
    (void)state;
    static const char *const KINDS[] = {"publish", "run",          "script", "view",
                                        "fund",    "advance_time", "repeat"};
    mg_error error;
    json_t *schema = json_parse(test_read(test_source_path("docs/scenario.schema.json")), &error);
    json_t *all = json_object();
    assert_ok(schema, error);
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        json_object_update(
            all, json_at(schema, test_format("definitions.%s_step.properties", KINDS[i])));
    assert_int_equal(json_object_size(all), 26);
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        for (void *at = json_object_iter(all); at; at = json_object_iter_next(all, at)) {
            const char *key = json_object_iter_key(at);
            const char *text = test_format("steps: [{%s: 1, %s: 1}]", KINDS[i], key);
            mg_scenario *scenario = mg_scenario_decode(text_bytes(text), "s.yaml", &error);
            bool is_taken = scenario || !strstr(error.message, "step takes no");
            mg_scenario_free(scenario);
            assert_true(scenario || !strstr(error.message, "unknown key"));
            const char *path = test_format("definitions.%s_step.properties.%s", KINDS[i], key);
            if (is_taken != (json_at(schema, path) != NULL))
                FAIL("the schema and the reader differ on %s", path);
        }
    }
    json_decref(all);
    json_decref(schema);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_signature_gives_each_scalar_its_type),
        cmocka_unit_test(it_reads_the_same_however_it_is_saved),
        cmocka_unit_test(mistakes_name_their_line_and_the_nearest_name),
        cmocka_unit_test(mistakes_are_found_before_anything_runs),
        cmocka_unit_test(input_past_a_limit_is_refused),
        cmocka_unit_test(the_schema_has_the_readers_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
