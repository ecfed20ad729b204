/* The bytes are cut into entries, as a batch's input is; and are read as the statistics that a
 * batch's log carries, which are then added up and rendered. */
#include "tests/fuzz/target.h"

#include "run/batch/splitter.h"
#include "run/batch/stats.h"

#include <movegas/movegas.h>

static const char ENTRIES[] =
    "{\"function_id\": \"0x1::aptos_account::transfer\", \"type_args\": [], \"args\": "
    "[{\"type\": \"address\", \"value\": \"0xb0b\"}, {\"type\": \"u64\", \"value\": 1}]}\n"
    "{\"function_id\": \"0xa11ce::greeting::clear\", \"type_args\": [], \"args\": []}\n"
    "[not an entry\n";

static void note_entry(const splitter *cut, buffer *found) {
    buffer_format(found, "\n%llu %s: ", (unsigned long long)cut->line,
                  cut->problem ? cut->problem : "");
    buffer_add(found, cut->text.data, cut->text.size);
}

static void split(mg_bytes input, size_t piece_size, buffer *found) {
    splitter cut = {0};
    for (size_t at = 0; at < input.size; at += piece_size) {
        size_t left = input.size - at;
        mg_bytes piece = {input.data + at, left < piece_size ? left : piece_size};
        while (splitter_feed(&cut, &piece))
            note_entry(&cut, found);
    }
    if (splitter_finish(&cut))
        note_entry(&cut, found);
    buffer_free(&cut.text);
}

/* How the input arrives must not matter. */
static void split_both_ways(mg_bytes input) {
    buffer whole = {0};
    buffer bytewise = {0};
    split(input, input.size, &whole);
    split(input, 1, &bytewise);
    require(bytes_equal(buffer_bytes(&whole), buffer_bytes(&bytewise)));
    buffer_free(&whole);
    buffer_free(&bytewise);
}

static void add_up(const mg_gaslog *log) {
    mg_batch_merger *merger = mg_batch_merger_new(&fuzz_error);
    assert_ok(merger, fuzz_error);
    bool added = true;
    for (int i = 0; added && i < 2; i++)
        added = JUDGED(mg_batch_merger_add(merger, log, &fuzz_error));
    mg_gaslog *sum = NULL;
    if (added)
        JUDGED(sum = mg_batch_merger_result(merger, &fuzz_error));
    mg_gaslog_free(sum);
    mg_batch_merger_free(merger);
}

void fuzz_batch(mg_bytes input) {
    static const mg_format formats[] = {MG_FORMAT_TEXT, MG_FORMAT_JSON, MG_FORMAT_HTML,
                                        MG_FORMAT_MARKDOWN};
    split_both_ways((mg_bytes){input.data, input.size < 1024 ? input.size : 1024});

    mg_merger *nothing = mg_merger_new(&fuzz_error);
    mg_gaslog *log = nothing ? mg_merger_result(nothing, &fuzz_error) : NULL;
    assert_ok(log && mg_gaslog_attach(log, STATS_ATTACHMENT, input, &fuzz_error), fuzz_error);
    mg_batch_stats *stats;
    if (JUDGED(stats = mg_batch_stats_read(log, &fuzz_error))) {
        char *text = NULL;
        mg_format format = formats[fuzz_hash(input) % COUNT_OF(formats)];
        JUDGED(mg_render(log, format, NULL, &(mg_output){.data = &text}, &fuzz_error));
        mg_free(text);
        add_up(log);
    }
    mg_batch_stats_free(stats);
    mg_gaslog_free(log);
    mg_merger_free(nothing);
}

static void keep_statistics(seed_sink *keep, const char *entries, bool calibrate) {
    mg_batch_options options = {.inputs = MG_LIST(fuzz_file(text_bytes(entries))),
                                .state = mg_chain_state(fuzz_chain()),
                                .calibrate = calibrate,
                                .jobs = 1};
    mg_gaslog *log = mg_batch_run(&options, &fuzz_error);
    assert_ok(log, fuzz_error);
    for (size_t i = 0; i < log->attachment_count; i++)
        if (strcmp(log->attachments[i].name, STATS_ATTACHMENT) == 0)
            keep(log->attachments[i].data);
    mg_gaslog_free(log);
}

void seed_batch(seed_sink *keep) {
    keep(text_bytes(ENTRIES));
    keep(text_bytes("[\n  {\"a\": \"]\\\"\",\n \"b\": [1]},\n 17, \"0xab\"\n]"));
    keep_statistics(keep, ENTRIES, false);
    keep_statistics(keep, strchr(ENTRIES, '\n') + 1, true);
}
