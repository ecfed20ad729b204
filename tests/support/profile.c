#include "tests/support/profile.h"

#include <movegas/profiler.h>
#include <movegas/sources.h>

const char *profile_example(const char *name) {
    return test_path(test_source_path("examples/move"), name);
}

void profile_publish(mg_chain *chain, const char *folder, const char *address,
                     mg_artifacts artifacts) {
    mg_error error;
    mg_address account = test_address(address);
    mg_package *package = mg_package_open(folder, &error);
    assert_ok(package && mg_package_move_to(package, &account, &error), error);
    mg_transaction *publish =
        mg_package_publish(package, &(mg_publish_options){.artifacts = artifacts}, &error);
    assert_ok(publish, error);
    test_fund(chain, address, 1000 * TEST_APT);
    test_commit(chain, publish);
    mg_package_free(package);
}

void profile_add_sources(mg_gaslog *log, mg_chain *chain, const char *folder) {
    mg_error error;
    mg_sources *sources = mg_sources_new(&error);
    assert_ok(sources && (!folder || mg_sources_add_folder(sources, folder, &error)), error);
    mg_sources_use_chain(sources, chain, false);
    assert_ok(mg_sources_apply(sources, log, &error), error);
    mg_sources_free(sources);
}

mg_gaslog *profile_run(mg_chain *chain, mg_transaction *transaction, const char *folder) {
    mg_error error;
    mg_profiler *profiler = mg_profiler_new(NULL, &error);
    assert_ok(profiler && mg_profiler_attach(profiler, chain, &error), error);
    mg_result *result = mg_chain_run(chain, transaction, NULL, &error);
    assert_ok(result, error);
    mg_chain_detach(chain, mg_profiler_hooks(profiler)->user);
    mg_gaslog *log = mg_profiler_take(profiler, &error);
    assert_ok(log, error);
    assert_int_equal(log->total.gas, result->execution + result->io);
    mg_result_free(result);
    mg_profiler_free(profiler);
    mg_transaction_free(transaction);
    profile_add_sources(log, chain, folder);
    return log;
}

mg_query *profile_query(const mg_gaslog *log) {
    mg_error error;
    mg_query *query = mg_query_open(log, NULL, &error);
    assert_ok(query, error);
    return query;
}

const mg_listing *profile_list(mg_query *query, const char *function) {
    mg_error error;
    size_t count;
    const uint32_t *found = mg_query_find(query, function, &count, &error);
    const mg_listing *listing = found ? mg_query_list(query, found[0], false, &error) : NULL;
    assert_ok(listing, error);
    return listing;
}

const mg_listing_line *profile_line(const mg_listing *listing, const char *part) {
    for (size_t i = 0; i < listing->line_count; i++)
        if (strstr(listing->lines[i].text, part))
            return &listing->lines[i];
    FAIL("no line holds '%s' (%s)", part, listing->no_source);
}
