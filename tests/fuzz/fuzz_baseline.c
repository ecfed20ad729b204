/* A baseline is read, then compared with one of ours in both directions. */
#include "tests/fuzz/target.h"

#include "tests/support/scenes.h"

#include <movegas/diff.h>

static void add_case(mg_baseline *baseline, const char *name, mg_gaslog *log) {
    assert_ok(baseline && mg_baseline_add(baseline, name, log, &fuzz_error), fuzz_error);
    mg_gaslog_free(log);
}

static mg_baseline *shop_baseline(unsigned more_items) {
    mg_baseline *baseline = mg_baseline_new(&fuzz_error);
    add_case(baseline, "buy", scene_shop((shop_options){.more_items = more_items}));
    return baseline;
}

static void compare(const mg_baseline *before, const mg_baseline *after, mg_format format) {
    static const mg_limit limits[] = {
        {.scope = MG_LIMIT_NET, .direction = MG_LIMIT_BOTH, .is_relative = true, .tolerance = 900},
        {.scope = MG_LIMIT_OVERALL},
    };
    char *text = NULL;
    mg_gate *gate;
    if (JUDGED(gate = mg_gate_check(before, after, limits, COUNT_OF(limits), &fuzz_error)))
        JUDGED(mg_render_gate(gate, format, NULL, &(mg_output){.data = &text}, &fuzz_error));
    mg_gate_free(gate);
    mg_free(text);

    text = NULL;
    mg_diff *diff;
    if (JUDGED(diff = mg_diff_baselines(before, after, NULL, &fuzz_error)))
        JUDGED(mg_render_diff(diff, format, NULL, &(mg_output){.data = &text}, &fuzz_error));
    mg_diff_free(diff);
    mg_free(text);
}

void fuzz_baseline(mg_bytes input) {
    static const mg_format formats[] = {MG_FORMAT_TEXT, MG_FORMAT_MARKDOWN, MG_FORMAT_JSON,
                                        MG_FORMAT_SVG};
    static mg_baseline *ours;
    if (!ours)
        ours = shop_baseline(0);
    mg_baseline *read;
    if (!JUDGED(read = mg_baseline_decode(input, &fuzz_error)))
        return;
    mg_format format = formats[input.size / 2 % COUNT_OF(formats)];
    compare(input.size % 2 ? ours : read, input.size % 2 ? read : ours, format);
    mg_baseline_free(read);
}

void seed_baseline(seed_sink *keep) {
    const char *path = fuzz_file((mg_bytes){0});
    mg_baseline *baseline = shop_baseline(50);
    for (int i = 0; i < 2; i++) {
        assert_ok(mg_baseline_write(baseline, path, &fuzz_error), fuzz_error);
        keep(test_read(path));
        add_case(baseline, AWKWARD_TEXT, scene_naming(AWKWARD_TEXT));
    }
    mg_baseline_free(baseline);
}
