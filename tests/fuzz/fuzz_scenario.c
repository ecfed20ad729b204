/* A scenario's file is read. If it names no package, and so no file, it also runs for a moment.
 * An input that starts with a brace and a line feed is the growth that a log keeps instead. */
#include "tests/fuzz/target.h"

#include "tests/support/scenes.h"

#include <movegas/render_growth.h>
#include <movegas/scenario.h>

#define GROWTH_MARK "{\n"

static bool stop(void *user, const mg_scenario_progress *progress) {
    (void)user;
    (void)progress;
    return false;
}

static mg_package *open_nothing(void *user, const char *folder, const mg_named_address *addresses,
                                size_t count, mg_error *error) {
    (void)user;
    (void)addresses;
    (void)count;
    error_fill(error, MG_ERROR_NOT_FOUND, "%s is not opened", folder);
    return NULL;
}

static mg_study *run(const mg_scenario *scenario) {
    mg_scenario_options options = {.size = sizeof options,
                                   .state = mg_chain_state(fuzz_chain()),
                                   .budget_ms = 20,
                                   .open_package = open_nothing,
                                   .progress = stop};
    mg_study *study;
    JUDGED(study = mg_scenario_run(scenario, &options, &fuzz_error));
    return study;
}

static void render_growth(mg_bytes stored) {
    mg_gaslog *log = scene_shop((shop_options){0});
    assert_ok(mg_gaslog_attach(log, "growth", stored, &fuzz_error), fuzz_error);
    char *texts[2] = {0};
    JUDGED(mg_render_growth(log, NULL, &(mg_output){.data = &texts[0]}, &fuzz_error));
    JUDGED(mg_render(log, stored.size % 2 ? MG_FORMAT_HTML : MG_FORMAT_TEXT, NULL,
                     &(mg_output){.data = &texts[1]}, &fuzz_error));
    mg_free(texts[0]);
    mg_free(texts[1]);
    mg_gaslog_free(log);
}

/* A script's step may name any file, so one that could have such a step is only read. */
static bool may_name_a_script(mg_bytes input) {
    const char *text = (const char *)input.data;
    for (size_t i = 0; i < input.size; i++) {
        if (!text[i] || text[i] == '\\' || (input.size - i >= 6 && !memcmp(text + i, "script", 6)))
            return true;
    }
    return false;
}

void fuzz_scenario(mg_bytes input) {
    if (input.size >= strlen(GROWTH_MARK) &&
        !memcmp(input.data, GROWTH_MARK, strlen(GROWTH_MARK))) {
        render_growth(input);
        return;
    }
    mg_scenario *scenario;
    if (!JUDGED(scenario = mg_scenario_decode(input, "fuzz.yaml", &fuzz_error))) {
        assert_true(strncmp(fuzz_error.message, "fuzz.yaml", strlen("fuzz.yaml")) == 0 ||
                    fuzz_error.code == MG_ERROR_MEMORY);
        return;
    }
    if (!may_name_a_script(input))
        mg_study_free(run(scenario));
    mg_scenario_free(scenario);
}

void seed_scenario(seed_sink *keep) {
    static const char *const FILES[] = {"growth/classes.yaml", "growth/journal.yaml",
                                        "allowlist/allowlist.yaml"};
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        keep(test_read(test_path(test_source_path("examples/move"), FILES[i])));
    keep(text_bytes(
        "version: 1\n"
        "accounts: {alice: 10 APT, bob: {address: 0xb0b, balance: 1e9}, user*: 1_000_000_000}\n"
        "addresses: {example: 0xa11ce}\n"
        "sizes: {n: [1, 2, 4], m: 3}\n"
        "steps:\n"
        "  - {fund: bob, amount: $(m * (2 + 1) % 7)}\n"
        "  - advance_time: 2h\n"
        "  - repeat: $n\n"
        "    as: j\n"
        "    steps:\n"
        "      - &set {run: example::greeting::set, sender: user$j, args: ['${j}$$']}\n"
        "  - run: example::greeting::set\n"
        "    args: [{repeat: $n, text: ab$i}]\n"
        "    save: {event: example::greeting::GreetingSet}\n"
        "    measure: set\n"
        "  - {view: example::greeting::get, args: [alice], save: {text: 0}, measure: get}\n"
        "  - {run: example::greeting::clear, sender: bob, expect_abort: ENO_GREETING}\n"
        "  - run: 0x1::aptos_account::batch_transfer_coins\n"
        "    type_args: [aptos_framework::aptos_coin::AptosCoin]\n"
        "    args: [{repeat: $n, item: user$i}, {repeat: $n, item: 1}]\n"
        "    keep: no\n"));
    keep(text_bytes("steps: [{publish: p, into: resource_account, seed: s, address_name: a},\n"
                    "        {script: s, signers: [0x2], args: [{code_of: p}, ~, {a: [1]}]}]"));
    const char *stored = test_read_text(test_source_path("tests/formats/growth-1.json"));
    keep(text_bytes(test_format(GROWTH_MARK "%s", stored + 1)));
}
