/* Whatever is stored stays whole when the process is killed, the disk is full or the folder is
 * read-only. Each kind of store counts the steps that it has taken, and checks itself. */
#include "tests/faults/child.h"

#include "tests/support/program.h"
#include "tests/support/scenes.h"
#include "tests/support/slots.h"
#include "vm/state/node/cache.h"

#include <glob.h>
#include <inttypes.h>
#include <movegas/movegas.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    KILLS = 40,
    BATCH_ROUNDS = 5,
    BATCH_ENTRIES = 1000,
    SLOTS = 6,
    VALUE_SIZE = 3000,
    CHAIN_ID = 4,
};

#define NOT_COUNTED UINT64_MAX

typedef struct store {
    const char *(*make)(void);
    child_work *step;
    /* Fails unless it is whole. Returns how many steps it holds, or NOT_COUNTED. */
    uint64_t (*check)(const char *folder);
    bool gives_way; /* it only saves time, so a step succeeds without it */
} store;

static mg_error error;
static mg_bytes keys[SLOTS];

static mg_bytes value_of_step(uint64_t step) {
    static uint8_t value[VALUE_SIZE];
    return (mg_bytes){memset(value, (uint8_t)step, sizeof value), sizeof value};
}

/* --- A local chain --- */

static const char *make_session(void) {
    return test_session(CHAIN_ID);
}

static bool commit_step(const char *folder, mg_error *cause) {
    mg_state *state = mg_state_open_session(folder, NULL, cause);
    if (!state)
        return false;
    mg_bytes value = value_of_step(mg_state_describe(state).ledger_version + 1);
    mg_state_write writes[SLOTS];
    for (size_t i = 0; i < SLOTS; i++)
        writes[i] = (mg_state_write){.key = keys[i], .kind = MG_WRITE_MODIFY, .value = value};
    bool kept = mg_state_commit(state, &(mg_commit){.writes = writes, .write_count = SLOTS}, cause);
    mg_state_close(state);
    return kept;
}

static uint64_t check_session(const char *folder) {
    mg_state *state = mg_state_open_session(folder, NULL, &error);
    assert_ok(state, error);
    uint64_t version = mg_state_describe(state).ledger_version;
    for (size_t i = 0; i < SLOTS; i++) {
        mg_state_slot slot;
        assert_ok(mg_state_read(state, keys[i], &slot, &error), error);
        assert_true(version ? bytes_equal(slot.value, value_of_step(version)) : !slot.exists);
    }
    mg_state_close(state);
    return version;
}

/* --- The cache of a fullnode's replies --- */

static bool open_cache(node_cache *cache, const char *folder, mg_error *cause) {
    static const uint8_t fingerprint[DIGEST_SIZE];
    return cache_open(cache, folder, true, "http://127.0.0.1/v1", cause) &&
           (cache->chain.row || cache_confirm(cache, CHAIN_ID, fingerprint, 1, cause));
}

static bool put_values(node_cache *cache, mg_error *cause) {
    uint64_t version = cache->chain.pinned + 1;
    for (size_t i = 0; i < SLOTS; i++)
        if (!cache_put_value(cache, version, keys[i], value_of_step(version), cause))
            return false;
    return cache_pin(cache, version, cause);
}

static bool cache_step(const char *folder, mg_error *cause) {
    node_cache cache;
    bool kept = open_cache(&cache, folder, cause) && database_begin(cache.db, cause) &&
                database_end(cache.db, put_values(&cache, cause), cause);
    database_close(cache.db);
    return kept;
}

static uint64_t check_cache(const char *folder) {
    node_cache cache;
    assert_ok(open_cache(&cache, folder, &error), error);
    uint64_t last = cache.chain.pinned;
    for (uint64_t version = last ? last : 1; version <= last + 1; version++) {
        for (size_t i = 0; i < SLOTS; i++) {
            cache_entry entry;
            assert_ok(cache_get_value(&cache, version, keys[i], &entry, &error), error);
            assert_int_equal(entry.found, version == last);
            assert_true(!entry.found || bytes_equal(entry.bytes, value_of_step(version)));
        }
    }
    database_close(cache.db);
    return last;
}

/* --- Files that are replaced: a report, a baseline and a genesis file --- */

static mg_gaslog *shop;
static mg_baseline *baseline;
static mg_state *small_state;
static const char *model_folder;

static bool write_files(const char *folder, mg_error *cause) {
    return mg_render_profile_files(shop, folder, NULL, NULL, cause) &&
           mg_baseline_write(baseline, test_path(folder, "gas.baseline"), cause) &&
           mg_state_save_genesis(small_state, test_path(folder, "genesis.blob"), cause) &&
           mg_render(shop, MG_FORMAT_PPROF, NULL, &(mg_output){.path = test_path(folder, "pprof")},
                     cause);
}

static const char *make_files(void) {
    const char *folder = test_folder();
    assert_ok(write_files(folder, &error), error);
    return folder;
}

/* A killed writer may leave its hidden temporary file, which the pattern passes by. */
static uint64_t check_files(const char *folder) {
    glob_t files;
    require(glob(test_path(folder, "*"), 0, NULL, &files) == 0);
    assert_int_equal(files.gl_pathc, test_count_entries(model_folder));
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const char *model = test_path(model_folder, strrchr(files.gl_pathv[i], '/') + 1);
        assert_true(bytes_equal(test_read(files.gl_pathv[i]), test_read(model)));
    }
    globfree(&files);
    return NOT_COUNTED;
}

/* --- What happens to each --- */

static const store SESSION = {make_session, commit_step, check_session, false};
static const store CACHE = {test_folder, cache_step, check_cache, true};
static const store FILES = {make_files, write_files, check_files, false};

static void survives_being_killed(void **state) {
    const store *tested = *state;
    const char *folder = tested->make();
    uint64_t duration = microseconds_of(tested->step, folder);
    test_random random = {11};
    for (unsigned kill = 0; kill < KILLS; kill++) {
        uint64_t before = tested->check(folder);
        uint64_t done = child_kill_during(tested->step, folder, kill % 2, duration, &random);
        if (before != NOT_COUNTED)
            assert_in_range(tested->check(folder) - before, done, done + 1);
    }
    tested->check(folder);
    print_message("killed %d times\n", KILLS);
}

static void assert_step_was_whole(const store *tested, const char *folder, uint64_t before,
                                  mg_error outcome) {
    uint64_t after = tested->check(folder);
    if (before != NOT_COUNTED && (outcome.code != MG_OK || !tested->gives_way))
        assert_int_equal(after, before + (outcome.code == MG_OK));
    if (outcome.code != MG_OK) {
        assert_int_equal(outcome.code, MG_ERROR_IO);
        assert_contains(outcome.message, folder);
    }
}

static void survives_a_full_disk(void **state) {
    const store *tested = *state;
    const char *folder = tested->make();
    microseconds_of(tested->step, folder);
    size_t entries = test_count_entries(folder);
    unsigned refusals = 0;
    for (uint64_t room = 0; room < 1 << 19; room += 1 + room / 4) {
        uint64_t before = tested->check(folder);
        child_conditions full = {.has_file_limit = true, .file_limit = room};
        mg_error outcome = child_run(tested->step, folder, full);
        assert_step_was_whole(tested, folder, before, outcome);
        assert_int_equal(test_count_entries(folder), entries);
        if (outcome.code != MG_OK)
            assert_contains(outcome.message, "File too large");
        refusals += outcome.code != MG_OK || (tested->gives_way && tested->check(folder) == before);
    }
    assert_true(refusals > 0);
    print_message("%u writes found the disk full\n", refusals);
}

static void survives_a_read_only_folder(void **state) {
    const store *tested = *state;
    const char *folder = tested->make();
    microseconds_of(tested->step, folder);
    uint64_t before = tested->check(folder);
    require(chmod(test_path(folder, ".."), 0755) == 0 && chmod(folder, 0555) == 0);
    mg_error outcome = child_run(tested->step, folder, (child_conditions){.is_unprivileged = true});
    require(chmod(folder, 0755) == 0);
    assert_int_equal(tested->check(folder), before);
    if (tested->gives_way) {
        assert_string_equal(outcome.message, "");
        return;
    }
    assert_step_was_whole(tested, folder, before, outcome);
    assert_contains(outcome.message, tested == &SESSION ? "read-only" : "Permission denied");
}

/* --- Making a local chain --- */

static bool create_session(const char *parent, mg_error *cause) {
    size_t count = test_count_entries(parent);
    return mg_session_create(test_format("%s/%zu", parent, count), small_state, cause);
}

static void a_session_is_made_whole_or_can_be_made_again(void **state) {
    (void)state;
    uint64_t duration = microseconds_of(create_session, test_folder());
    test_random random = {5};
    for (unsigned kill = 0; kill < KILLS; kill++) {
        const char *parent = test_folder();
        child_kill_during(create_session, parent, 0, duration, &random);
        const char *folder = test_path(parent, "0");
        mg_state *session = mg_state_open_session(folder, NULL, &error);
        if (!session) {
            assert_int_equal(mg_error_cause(&error), MG_CAUSE_NO_SESSION);
            assert_ok(mg_session_create(folder, small_state, &error), error);
            assert_ok(session = mg_state_open_session(folder, NULL, &error), error);
        }
        assert_string_equal(test_get(session, keys[SLOTS - 1]), "last");
        mg_state_close(session);
    }
    print_message("killed %d times\n", KILLS);
}

/* --- A batch --- */

static const char *batch_input;

static bool run_batch(const char *folder, mg_error *cause) {
    mg_batch_options options = {.inputs = MG_LIST(batch_input),
                                .jobs = 2,
                                .folder = folder,
                                .rows_path = test_path(folder, "rows.csv"),
                                .resume = true,
                                .checkpoint_ms = 1};
    mg_gaslog *log = mg_batch_run(&options, cause);
    bool done = log && mg_render_batch_files(log, folder, NULL, cause);
    mg_gaslog_free(log);
    return done;
}

static void assert_batch_resumes(const char *folder, const char *undisturbed) {
    assert_ok(run_batch(folder, &error), error);
    for (const char *const *name = MG_LIST("batch.gaslog", "rows.csv"); *name; name++)
        assert_true(bytes_equal(test_read(test_path(folder, *name)),
                                test_read(test_path(undisturbed, *name))));
}

static void a_batch_resumes_to_the_same_result(void **state) {
    (void)state;
    buffer entries = {0};
    for (int i = 1; i <= BATCH_ENTRIES; i++)
        buffer_format(&entries,
                      "{\"function_id\": \"0x1::aptos_account::transfer\", \"type_args\": [], "
                      "\"args\": [{\"type\": \"address\", \"value\": \"0xb0b\"}, "
                      "{\"type\": \"u64\", \"value\": %d}]}\n",
                      i);
    batch_input = test_write(test_path(test_folder(), "in.jsonl"), buffer_bytes(&entries));
    buffer_free(&entries);
    const char *undisturbed = test_folder();
    uint64_t duration = microseconds_of(run_batch, undisturbed);
    test_random random = {3};
    for (unsigned round = 0; round < BATCH_ROUNDS; round++) {
        const char *folder = test_folder();
        for (unsigned kill = 0; kill < KILLS / BATCH_ROUNDS; kill++)
            child_kill_during(run_batch, folder, 0, duration / 2, &random);
        assert_batch_resumes(folder, undisturbed);

        folder = test_folder();
        child_conditions full = {.has_file_limit = true, .file_limit = (uint64_t)10 << 3 * round};
        assert_contains(child_run(run_batch, folder, full).message, "File too large");
        assert_batch_resumes(folder, undisturbed);
    }
    print_message("killed %d times, and %d runs found the disk full\n", KILLS, BATCH_ROUNDS);
}

/* --- The program --- */

static void racing_programs_lose_no_transaction(void **state) {
    (void)state;
    const char *folder = test_folder();
    assert_status(run_movegas(folder, "session", "init", "chain"), 0);
    const char *script =
        "send() { for i in 1 2 3 4 5 6; do \"$0\" run --session chain --function-id "
        "0x1::aptos_account::transfer --args address:0xb0b u64:1 >/dev/null && echo; done; }; "
        "send & send; wait";
    test_run race = run_tool(folder, "sh", "-c", script, test_program());
    if (race.out_size < 12)
        assert_contains(race.err, "another process changed the session");
    mg_state *session = mg_state_open_session(test_path(folder, "chain"), NULL, &error);
    assert_ok(session, error);
    mg_chain *chain = mg_chain_open(session, NULL, &error);
    assert_ok(chain, error);
    assert_in_range(race.out_size, 6, 12);
    mg_address recipient;
    uint64_t octas = 0;
    assert_ok(mg_address_parse("0xb0b", &recipient, &error) &&
                  mg_chain_balance(chain, &recipient, &octas, &error),
              error);
    assert_int_equal(octas, race.out_size);
    mg_chain_close(chain);
    mg_state_close(session);
}

static void output_to_a_full_device_is_a_failure(void **state) {
    (void)state;
    if (!test_exists("/dev/full"))
        test_skip("needs /dev/full");
    const char *log = test_path(test_folder(), "shop.gaslog");
    assert_ok(mg_gaslog_write(shop, log, &error), error);
    for (const char *const *command = MG_LIST("top", "report", "advice"); *command; command++) {
        test_run run = run_tool(NULL, "sh", "-c", "\"$0\" \"$1\" \"$2\" >/dev/full", test_program(),
                                *command, log);
        assert_int_not_equal(run.status, 0);
        assert_contains(run.err, "No space left on device");
    }
}

static int set_up(void **state) {
    (void)state;
    umask(022);
    small_state = test_state(CHAIN_ID);
    for (size_t i = 0; i < SLOTS; i++) {
        keys[i] = test_key(test_format("Slot%zu", i));
        test_put(small_state, keys[i], i + 1 < SLOTS ? "some" : "last");
    }
    shop = scene_shop((shop_options){.trace = true});
    baseline = mg_baseline_new(&error);
    assert_ok(baseline && mg_baseline_add(baseline, NULL, shop, &error), error);
    model_folder = make_files();
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    mg_state_close(small_state);
    mg_gaslog_free(shop);
    mg_baseline_free(baseline);
    return 0;
}

#define FOR_STORE(test, store)                                                                     \
    { #store " " #test, test, NULL, NULL, (void *)&(store) }
#define FOR_EACH_STORE(test)                                                                       \
    FOR_STORE(test, SESSION), FOR_STORE(test, CACHE), FOR_STORE(test, FILES)

int main(void) {
    const struct CMUnitTest tests[] = {
        FOR_EACH_STORE(survives_being_killed),
        FOR_EACH_STORE(survives_a_full_disk),
        FOR_EACH_STORE(survives_a_read_only_folder),
        cmocka_unit_test(a_session_is_made_whole_or_can_be_made_again),
        cmocka_unit_test(a_batch_resumes_to_the_same_result),
        cmocka_unit_test(racing_programs_lose_no_transaction),
        cmocka_unit_test(output_to_a_full_device_is_a_failure),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
