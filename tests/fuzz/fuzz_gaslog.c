/* A gas log is read, written again, and put through one of the reports, which its bytes pick. */
#include "tests/fuzz/target.h"

#include "tests/support/scenes.h"

#include <movegas/movegas.h>

static bool discard(void *user, const void *data, size_t size) {
    (void)user;
    (void)data;
    (void)size;
    return true;
}

#define NOWHERE &(mg_output){.write = discard}, &fuzz_error

static void write_again(const mg_gaslog *log) {
    uint8_t *bytes;
    size_t size;
    assert_ok(mg_gaslog_encode(log, &bytes, &size, &fuzz_error), fuzz_error);
    mg_gaslog *again = mg_gaslog_decode((mg_bytes){bytes, size}, &fuzz_error);
    assert_ok(again, fuzz_error);
    mg_gaslog_free(again);
    mg_free(bytes);
}

static void merge(const mg_gaslog *log) {
    mg_merger *merger = mg_merger_new(&fuzz_error);
    assert_ok(merger, fuzz_error);
    bool added = true;
    for (int i = 0; added && i < 2; i++)
        added = JUDGED(mg_merger_add(merger, log, &fuzz_error));
    mg_gaslog *sum = NULL;
    if (added && JUDGED(sum = mg_merger_result(merger, &fuzz_error)))
        write_again(sum);
    mg_gaslog_free(sum);
    mg_merger_free(merger);
}

static void compare(const mg_gaslog *log, bool as_graph) {
    static mg_gaslog *shop;
    if (!shop)
        shop = scene_shop((shop_options){0});
    mg_diff *diff;
    if (JUDGED(diff = mg_diff_logs(shop, log, &fuzz_error)))
        JUDGED(mg_render_diff(diff, as_graph ? MG_FORMAT_SVG : MG_FORMAT_TEXT, NULL, NOWHERE));
    mg_diff_free(diff);
}

static void reprice(const mg_gaslog *log) {
    const mg_gas_parameter prices[] = {{"instr.add", 1000}, {"txn.gas_unit_scaling_factor", 10}};
    mg_repricing *priced;
    if (JUDGED(priced = mg_reprice(log, log->gas_version, prices, COUNT_OF(prices), &fuzz_error)))
        JUDGED(mg_render_reprice(priced, MG_FORMAT_TEXT, NULL, NOWHERE));
    mg_repricing_free(priced);
}

static void report(const mg_gaslog *log, test_random *random) {
    static const char *const groupings[] = {"function", "line",  "module",    "opcode",
                                            "native",   "read",  "write",     "event",
                                            "key",      "cause", "dependency"};
    /* PNG and PDF draw the same figure as SVG does, and take far longer. */
    static const mg_format formats[] = {MG_FORMAT_HTML,  MG_FORMAT_SVG,      MG_FORMAT_TEXT,
                                        MG_FORMAT_JSON,  MG_FORMAT_CSV,      MG_FORMAT_FOLDED,
                                        MG_FORMAT_PPROF, MG_FORMAT_MARKDOWN, MG_FORMAT_SPEEDSCOPE};
    uint64_t bits = test_random_next(random);
    mg_render_options options = {.graph = bits & 1 ? MG_GRAPH_STORAGE : MG_GRAPH_EXEC_IO,
                                 .by_path = bits & 2,
                                 .invert = bits & 4,
                                 .width = bits & 8 ? 400 : 0,
                                 .ignore = bits & 48 ? NULL : "table",
                                 .apt_price = bits & 64 ? "4.25" : NULL};
    bool either = bits & 128;
    switch (test_random_below(random, 12)) {
    case 0:
        JUDGED(mg_render_top(log, groupings[test_random_below(random, COUNT_OF(groupings))], either,
                             &options, NOWHERE));
        break;
    case 1:
        JUDGED((either ? mg_render_list : mg_render_calls)(log, ".", &options, NOWHERE));
        break;
    case 2:
        JUDGED(mg_render_trace(log, either ? MG_FORMAT_TEXT : MG_FORMAT_CSV, &options, NOWHERE));
        break;
    case 3:
        JUDGED((either ? mg_render_advice : mg_render_summary)(log, &options, NOWHERE));
        break;
    case 4:
        merge(log);
        break;
    case 5:
        compare(log, either);
        break;
    case 6:
        reprice(log);
        break;
    case 7:
        write_again(log);
        break;
    default:
        JUDGED(mg_render(log, formats[test_random_below(random, COUNT_OF(formats))], &options,
                         NOWHERE));
    }
}

void fuzz_gaslog(mg_bytes input) {
    mg_gaslog *log;
    if (!JUDGED(log = mg_gaslog_decode(input, &fuzz_error)))
        return;
    report(log, &(test_random){fuzz_hash(input)});
    mg_gaslog_free(log);
}

static void keep_log(seed_sink *keep, mg_gaslog *log) {
    uint8_t *bytes;
    size_t size;
    assert_ok(log && mg_gaslog_encode(log, &bytes, &size, &fuzz_error), fuzz_error);
    keep((mg_bytes){bytes, size});
    mg_free(bytes);
    mg_gaslog_free(log);
}

void seed_gaslog(seed_sink *keep) {
    keep_log(keep, scene_shop((shop_options){0}));
    keep_log(keep, scene_shop((shop_options){.trace = true}));
    keep_log(keep, scene_shop((shop_options){.trace = true, .aborts = true}));
    keep_log(keep, scene_naming(AWKWARD_TEXT));
    keep_log(keep, scene_tree(1, 1));
    keep_log(keep, scene_tree(6, 2));
}
