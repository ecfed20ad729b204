#include "tests/support/chain.h"

#include "vm/move/format/module.h"
#include "vm/state/key.h"

#include <inttypes.h>
#include <stdio.h>

mg_address test_address(const char *text) {
    mg_error error;
    mg_address address;
    assert_ok(mg_address_parse(text, &address, &error), error);
    return address;
}

mg_chain *test_chain(const char *blob, const mg_chain_options *options) {
    mg_error error;
    mg_state *state = NULL;
    if (blob)
        assert_ok(state = mg_state_open_genesis(test_corpus_path(blob), &error), error);
    mg_chain *chain = mg_chain_open(state, options, &error);
    mg_state_close(state); /* the chain's own fork holds on to it */
    assert_ok(chain, error);
    return chain;
}

void test_fund(mg_chain *chain, const char *account, uint64_t octas) {
    mg_error error;
    mg_address address = test_address(account);
    assert_ok(mg_chain_fund(chain, &address, octas, &error), error);
}

uint64_t test_balance(mg_chain *chain, const char *account) {
    mg_error error;
    mg_address address = test_address(account);
    uint64_t octas;
    assert_ok(mg_chain_balance(chain, &address, &octas, &error), error);
    return octas;
}

void test_install(mg_chain *chain, mg_bytes module) {
    mv_rejection rejection;
    mv_module *read = mv_read_module(module, &rejection);
    assert_ok(read, rejection.error);
    buffer key = {0};
    key_write_module(&key, read->id.address, text_bytes(read->id.name));
    mg_state_write write = {.key = buffer_bytes(&key), .kind = MG_WRITE_CREATE, .value = module};
    mg_error error;
    mg_commit commit = {.writes = &write, .write_count = 1};
    assert_ok(mg_state_commit(mg_chain_state(chain), &commit, &error), error);
    buffer_free(&key);
    mv_module_free(read);
}

mg_transaction *test_call(const char *sender, const char *function, const char *const *arguments) {
    mg_error error;
    mg_transaction *call = mg_transaction_call(function, NULL, arguments, NULL, &error);
    assert_ok(call, error);
    call->sender = test_address(sender);
    return call;
}

mg_transaction *test_transfer(const char *sender, const char *recipient, uint64_t octas) {
    return test_call(
        sender, "0x1::aptos_account::transfer",
        MG_LIST(test_format("address:%s", recipient), test_format("u64:%" PRIu64, octas)));
}

/* --- The tally --- */

static void on_begin(void *user, const mg_run_info *info) {
    (void)info;
    ((test_tally *)user)->begins++;
}

static void on_end(void *user, const mg_run_totals *totals) {
    test_tally *tally = user;
    tally->ends++;
    tally->totals = *totals;
    snprintf(tally->stop_phase, sizeof tally->stop_phase, "%s", totals->stop_phase);
}

static void on_intrinsic(void *user, const char *name, uint64_t cost) {
    (void)name;
    ((test_tally *)user)->execution += cost;
}

static void on_dependency(void *user, mg_site site, const mg_address *address, const char *module,
                          uint64_t size, uint64_t cost) {
    (void)site, (void)address, (void)module, (void)size;
    ((test_tally *)user)->execution += cost;
    ((test_tally *)user)->dependencies += cost;
}

static void on_instruction(void *user, const mg_path *path, const mg_step *step) {
    (void)path;
    ((test_tally *)user)->execution += step->cost;
}

static void on_native(void *user, const mg_path *path, uint64_t input_size, uint64_t cost) {
    (void)path, (void)input_size;
    ((test_tally *)user)->execution += cost;
}

static void on_load(void *user, mg_site site, const mg_slot *slot, bool exists, uint64_t size,
                    uint64_t cost) {
    (void)site, (void)slot, (void)exists, (void)size;
    ((test_tally *)user)->io += cost;
}

static void on_transaction_io(void *user, uint64_t size, uint64_t cost) {
    (void)size;
    ((test_tally *)user)->io += cost;
}

static void on_event(void *user, const mg_emitted_event *event, uint64_t cost) {
    (void)event;
    ((test_tally *)user)->io += cost;
}

static void on_write(void *user, const mg_slot_write *write, uint64_t cost) {
    (void)write;
    ((test_tally *)user)->io += cost;
}

static void on_storage_fee(void *user, const mg_storage_fee *fee) {
    ((test_tally *)user)->storage_fee += fee->fee;
    ((test_tally *)user)->storage_refund += fee->refund;
}

mg_hooks test_tally_hooks(test_tally *tally) {
    *tally = (test_tally){0};
    return (mg_hooks){.user = tally,
                      .begin = on_begin,
                      .end = on_end,
                      .intrinsic = on_intrinsic,
                      .dependency = on_dependency,
                      .instruction = on_instruction,
                      .native = on_native,
                      .load = on_load,
                      .transaction_io = on_transaction_io,
                      .event = on_event,
                      .write = on_write,
                      .storage_fee = on_storage_fee};
}

void assert_balanced(const test_tally *tally, const mg_result *result) {
    assert_int_equal(tally->begins, 1);
    assert_int_equal(tally->ends, 1);
    assert_int_equal(tally->execution, tally->totals.execution);
    assert_int_equal(tally->io, tally->totals.io);
    assert_int_equal(tally->storage_fee, tally->totals.storage_fee);
    assert_int_equal(tally->storage_refund, tally->totals.storage_refund);
    assert_int_equal(tally->totals.success, result->success);
    assert_int_equal(tally->totals.discarded, result->discarded);
    if (result->discarded)
        return;
    assert_int_equal(tally->execution, result->execution);
    assert_int_equal(tally->io, result->io);
    assert_int_equal(tally->storage_fee, result->fee_statement.storage_fee_octas);
    assert_int_equal(tally->storage_refund, result->fee_statement.storage_fee_refund_octas);
    assert_int_equal(tally->totals.gas_used, result->gas_used);
}

void assert_same_result(const mg_result *a, const mg_result *b) {
    assert_string_equal(a->vm_status, b->vm_status);
    assert_int_equal(a->execution, b->execution);
    assert_int_equal(a->io, b->io);
    assert_memory_equal(&a->fee_statement, &b->fee_statement, sizeof a->fee_statement);
    assert_int_equal(a->event_count, b->event_count);
    for (size_t i = 0; i < a->event_count; i++) {
        assert_string_equal(a->events[i].type, b->events[i].type);
        require(bytes_equal(a->events[i].data, b->events[i].data));
    }
    assert_int_equal(a->write_count, b->write_count);
    for (size_t i = 0; i < a->write_count; i++) {
        require(bytes_equal(a->writes[i].key, b->writes[i].key));
        require(bytes_equal(a->writes[i].value, b->writes[i].value));
        assert_int_equal(a->writes[i].metadata.bytes_deposit, b->writes[i].metadata.bytes_deposit);
    }
}

/* --- Running --- */

mg_result *test_run_balanced(mg_chain *chain, const mg_transaction *transaction,
                             mg_run_options options, test_tally *tally) {
    test_tally own;
    tally = tally ? tally : &own;
    mg_hooks hooks = test_tally_hooks(tally);
    mg_error error;
    assert_ok(mg_chain_attach(chain, &hooks, &error), error);
    mg_result *result = mg_chain_run(chain, transaction, &options, &error);
    mg_chain_detach(chain, tally);
    assert_ok(result, error);
    assert_balanced(tally, result);
    return result;
}

void test_commit(mg_chain *chain, mg_transaction *transaction) {
    mg_result *result = test_run_balanced(chain, transaction, (mg_run_options){.keep = true}, NULL);
    if (!result->success)
        FAIL("%s %s", result->vm_status, result->detail);
    mg_result_free(result);
    mg_transaction_free(transaction);
}

const char *test_refusal(mg_chain *chain, const mg_transaction *transaction) {
    mg_error error;
    mg_result *result = mg_chain_run(chain, transaction, NULL, &error);
    if (result)
        FAIL("it ran: %s", result->vm_status);
    return test_format("%s", error.message);
}

const char *test_assumptions(const mg_result *result) {
    const char *text = "";
    for (size_t i = 0; i < result->assumption_count; i++)
        text = test_format("%s%s\n", text, result->assumptions[i]);
    return text;
}
