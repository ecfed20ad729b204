/* What the real chain charged, instruction by instruction and in fee statements. */
#include "base/bcs.h"
#include "base/hex.h"
#include "tests/support/assembler.h"
#include "tests/support/chain.h"

#include <movegas/profiler.h>

#include <inttypes.h>
#include <stdlib.h>

/* --- The profiler's trace against the rows of Aptos's own report --- */

/* That profiler swaps two pairs of names, and has one name for both forms of pack and unpack. */
static const char *name_in_report(uint8_t opcode) {
    switch (opcode) {
    case MG_OP_CREATE_TY:
        return "create_ty";
    case MG_OP_EXISTS:
        return "exists_generic";
    case MG_OP_EXISTS_GENERIC:
        return "exists";
    case MG_OP_MOVE_TO:
        return "move_to_generic";
    case MG_OP_MOVE_TO_GENERIC:
        return "move_to";
    case MG_OP_PACK_GENERIC:
        return "pack";
    case MG_OP_UNPACK_GENERIC:
        return "unpack";
    default:
        return mg_opcode_describe(opcode)->name;
    }
}

/* Cuts every long address to four digits, as the report does with most. */
static const char *shorten(const char *text) {
    for (const char *at = text; (at = strstr(at, "0x")); at += 2)
        if (strspn(at + 2, "0123456789abcdef") == 64)
            return shorten(test_format("%.*s..%s", (int)(at + 6 - text), text, at + 66));
    return text;
}

static mg_result *run_against(mg_chain *chain, const mg_transaction *call, const char *oracle,
                              size_t row_count) {
    mg_error error;
    mg_profiler *profiler = mg_profiler_new(&(mg_profiler_options){.trace = true}, &error);
    assert_ok(profiler && mg_chain_attach(chain, mg_profiler_hooks(profiler), &error), error);
    mg_result *result = test_run_balanced(chain, call, (mg_run_options){0}, NULL);
    mg_chain_detach(chain, mg_profiler_hooks(profiler)->user);
    mg_gaslog *log = mg_profiler_take(profiler, &error);
    mg_trace *trace = log ? mg_trace_open(log, &error) : NULL;
    assert_ok(trace, error);

    const char *line = test_read_text(test_path(test_source_path("tests/conformance"), oracle));
    size_t count = 0;
    for (const char *end; (end = strchr(line, '\n')); line = end + 1) {
        const char *expected = shorten(test_copy(line, (size_t)(end - line)));
        /* That profiler lists the keyless surcharge even where there is none. */
        if (line[0] < '0' || line[0] > '9' || strcmp(expected, "1\tkeyless\t0") == 0)
            continue;
        mg_trace_row ours;
        assert_ok(mg_trace_next(trace, &ours, &error), error);
        const char *label = ours.kind == MG_ROW_STEP ? name_in_report(ours.opcode) : ours.text;
        assert_string_equal(shorten(test_format("%u\t%s\t%" PRIu64, ours.depth, label, ours.cost)),
                            expected);
        count++;
    }
    assert_int_equal(count, mg_trace_size(trace));
    assert_int_equal(count, row_count);
    mg_trace_close(trace);
    mg_gaslog_free(log);
    mg_profiler_free(profiler);
    return result;
}

/* --- Instruction by instruction --- */

#define SENDER "0xc94e000000000000000000000000000000000000000000000000000000000001"
#define RECIPIENT "0x551f000000000000000000000000000000000000000000000000000000000002"
#define AUTHOR "0xdbcbe741d003a7369d87ec8717afb5df425977106497052f96f4e236372f7dd5"

static void mainnet_transfer_matches_row_for_row(void **state) {
    (void)state;
    mg_chain *chain = test_chain("devnet-2024-02.blob", NULL);
    test_fund(chain, SENDER, TEST_APT);
    test_fund(chain, RECIPIENT, 1);
    mg_transaction *call = test_transfer(SENDER, RECIPIENT, 1000);
    mg_result *result = run_against(chain, call, "oracles/mainnet-transfer.tsv", 289);
    assert_int_equal(result->execution + result->io, 6030623);
    assert_int_equal(result->gas_used, 7);
    assert_int_equal(result->assumption_count, 0);
    mg_result_free(result);
    mg_transaction_free(call);
    mg_chain_close(chain);
}

/* The instructions that the tutorial's module ran, at their offsets, with `padding` bytes more. */
static mg_bytes message_module(int padding) {
    return assemble(test_format(
        "module " AUTHOR "::message version 6\n"
        "metadata \"padding\" x\"%0*d\"\n"
        "use struct 0x1::string::String has copy, drop, store\n"
        "use fun 0x1::signer::address_of(&signer): address\n"
        "struct MessageHolder has key { message: String }\n"
        "public entry fun set_message(account: signer, message: String) {\n"
        "  let owner: address  let old: String  let holder: &mut MessageHolder\n"
        "  imm_borrow_loc account; call address_of; st_loc owner\n"
        "  copy_loc owner; exists MessageHolder; not; br_false update\n"
        "  imm_borrow_loc account; move_loc message; pack MessageHolder; move_to MessageHolder\n"
        "  branch done\n"
        " update:\n"
        "  nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop\n"
        " done:\n"
        "  ret\n"
        "}",
        2 * padding, 0));
}

static void set_message_matches_row_for_row(void **state) {
    (void)state;
    enum {
        MODULE_SIZE = 567,
        SOME_PADDING = 200
    };
    mg_chain *chain = test_chain("devnet-2024-03.blob", NULL);
    mg_bytes module =
        message_module(SOME_PADDING + MODULE_SIZE - (int)message_module(SOME_PADDING).size);
    assert_int_equal(module.size, MODULE_SIZE);
    test_install(chain, module);
    test_fund(chain, AUTHOR, TEST_APT);
    mg_transaction *call =
        test_call(AUTHOR, AUTHOR "::message::set_message", MG_LIST("string:abc"));
    mg_result *result = run_against(chain, call, "oracles/set-message.tsv", 37);
    assert_int_equal(result->execution + result->io, 3242616);
    assert_int_equal(result->fee_statement.storage_fee_octas, 43680);
    assert_int_equal(result->gas_used, 441);
    mg_result_free(result);
    mg_transaction_free(call);
    mg_chain_close(chain);
}

/* --- The publication in the guide "Your First Move Module": devnet, 2024-12-28 --- */

static const char *as_hex(mg_bytes bytes) {
    char digits[4096];
    require(bytes.size < sizeof digits / 2);
    return test_format("0x%s", hex_format(bytes, digits));
}

static mg_bytes filler(size_t size) {
    return text_bytes(test_format("%0*d", (int)size, 0));
}

/* The guide gives the package's names and size, but not how code and source share that. */
static mg_transaction *first_module(size_t code_padding, size_t source_size) {
    static const char *const dependencies[] = {"AptosFramework", "AptosStdlib", "MoveStdlib"};
    const mg_address framework = test_address("0x1");
    buffer metadata = {0};
    bcs_write_string(&metadata, "my_first_module");
    buffer_byte(&metadata, 1); /* compatible */
    bcs_write_u64(&metadata, 0);
    bcs_write_bytes(&metadata, filler(64));  /* the digest */
    bcs_write_bytes(&metadata, filler(180)); /* the manifest */
    bcs_write_uleb(&metadata, 1);
    bcs_write_string(&metadata, "message");
    bcs_write_bytes(&metadata, filler(source_size));
    buffer_add(&metadata, "\0", 2); /* no source map, no extension */
    bcs_write_uleb(&metadata, COUNT_OF(dependencies));
    for (size_t i = 0; i < COUNT_OF(dependencies); i++) {
        bcs_write_address(&metadata, &framework);
        bcs_write_string(&metadata, dependencies[i]);
    }
    buffer_byte(&metadata, 0);

    mg_bytes module = assemble(test_format("module " AUTHOR "::message version 6\n"
                                           "use fun 0x1::signer::address_of(&signer): address\n"
                                           "fun f%s() { ret }",
                                           (const char *)filler(code_padding).data));
    mg_transaction *call = test_call(AUTHOR, "0x1::code::publish_package_txn",
                                     MG_LIST(test_format("hex:%s", as_hex(buffer_bytes(&metadata))),
                                             test_format("hex:[\"%s\"]", as_hex(module))));
    buffer_free(&metadata);
    return call;
}

/* What the Aptos CLI prints as the package's size: the payload, without the transaction's terms. */
static size_t package_size(const mg_transaction *call) {
    enum {
        TERMS = MG_ADDRESS_SIZE + 4 * sizeof(uint64_t) + 1
    };
    mg_transaction_digest digest;
    require(mg_transaction_measure(call, &digest, NULL));
    return digest.raw_size - TERMS;
}

static void a_first_publication_on_devnet_matches(void **state) {
    (void)state;
    enum {
        PACKAGE_SIZE = 1271,
        SOME_SOURCE = 200
    };
    mg_chain *chain = test_chain("devnet-2024-12.blob", NULL);
    test_fund(chain, AUTHOR, TEST_APT);
    for (size_t code_padding = 10; code_padding <= 250; code_padding += 120) {
        mg_transaction *call = first_module(code_padding, SOME_SOURCE);
        size_t source_size = SOME_SOURCE + PACKAGE_SIZE - package_size(call);
        mg_transaction_free(call);
        call = first_module(code_padding, source_size);
        assert_int_equal(package_size(call), PACKAGE_SIZE);
        mg_result *result = test_run_balanced(chain, call, (mg_run_options){0}, NULL);
        assert_string_equal(result->vm_status, "Executed successfully");
        assert_int_equal(result->gas_used, 1413);
        assert_int_equal(result->assumption_count, 0);
        mg_result_free(result);
        mg_transaction_free(call);
    }
    mg_chain_close(chain);
}

/* --- Fee statements of two encrypted transactions on devnet --- */

static mg_fee_statement fees_when_encrypted(mg_chain *chain, mg_transaction *call) {
    call->is_encrypted = true;
    mg_result *result = test_run_balanced(chain, call, (mg_run_options){0}, NULL);
    assert_string_equal(result->vm_status, "Executed successfully");
    mg_fee_statement fees = result->fee_statement;
    mg_result_free(result);
    mg_transaction_free(call);
    mg_chain_close(chain);
    return fees;
}

/* 2026-03-27: a sender with no Account pays a new account. */
static void first_transfer_on_devnet_matches(void **state) {
    (void)state;
    mg_chain *chain = test_chain("devnet-2026-03.blob", NULL);
    test_fund(chain, SENDER, 10 * TEST_APT);
    mg_fee_statement fees = fees_when_encrypted(chain, test_transfer(SENDER, RECIPIENT, 500000));
    assert_int_equal(fees.execution_gas_units, 39);
    assert_int_equal(fees.io_gas_units, 60);
    assert_int_equal(fees.storage_fee_octas, 1024000);
    assert_int_equal(fees.total_charge_gas_units, 10339);
}

/* 2026-04-02: an account in use pays itself one octa. It reads a table item twice. */
static void coin_transfer_on_devnet_matches(void **state) {
    (void)state;
    mg_chain *chain = test_chain("devnet-2026-04.blob", NULL);
    test_fund(chain, SENDER, 10 * TEST_APT);
    test_commit(chain, test_transfer(SENDER, SENDER, 1));
    mg_transaction *call =
        test_call(SENDER, "0x1::coin::transfer", MG_LIST("address:" SENDER, "u64:1"));
    require(mg_transaction_add_type_argument(call, "0x1::aptos_coin::AptosCoin", NULL, NULL));
    mg_fee_statement fees = fees_when_encrypted(chain, call);
    assert_int_equal(fees.execution_gas_units, 49);
    assert_int_equal(fees.io_gas_units, 52);
    assert_int_equal(fees.storage_fee_octas, 0);
    assert_int_equal(fees.total_charge_gas_units, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mainnet_transfer_matches_row_for_row),
        cmocka_unit_test(set_message_matches_row_for_row),
        cmocka_unit_test(a_first_publication_on_devnet_matches),
        cmocka_unit_test(first_transfer_on_devnet_matches),
        cmocka_unit_test(coin_transfer_on_devnet_matches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
