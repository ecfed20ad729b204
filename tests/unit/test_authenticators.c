/* Abstracted accounts, SLH-DSA and encrypted payloads, as a fullnode serves them for a replay. */
#include "base/bcs.h"
#include "base/digest.h"
#include "tests/support/assembler.h"
#include "tests/support/chain.h"
#include "tests/support/node.h"

#include <movegas/movegas.h>

#include <inttypes.h>
#include <sodium.h>

#define ALICE MG_BUILTIN_SENDER
#define SOLANA "solana_derivable_account"
#define DOMAIN "wallet.example"

enum {
    ED25519_AUTHENTICATOR_SIZE = 1 + 33 + 65,
    SIGNED_FEE_PAYER = 3,
    SIGNED_SINGLE_SENDER = 4,
    ACCOUNT_ABSTRACTED = 5,
};

static mg_error error;
static mg_chain *chain;
static test_node *node;
static mg_ledger *ledger;
static uint64_t by_gate, by_wallet, paid_by_gate, by_slh_dsa, encrypted;

/* --- Signing --- */

/* Appends a transfer of 5 octas without its authenticator. */
static void write_raw_transfer(buffer *out, const mg_address *sender) {
    mg_chain_info info;
    mg_transaction *call = test_transfer(ALICE, "0xb0b", 5);
    call->sender = *sender;
    assert_ok(mg_chain_describe(chain, &info, &error) &&
                  mg_chain_sequence_number(chain, sender, &call->sequence_number, &error),
              error);
    call->max_gas = 100000;
    call->gas_unit_price = 100;
    call->expiration = UINT64_MAX;
    call->chain_id = info.chain_id;
    size_t size;
    uint8_t *plain = mg_transaction_encode(call, &size, &error);
    assert_ok(plain, error);
    buffer_add(out, plain, size - ED25519_AUTHENTICATOR_SIZE);
    mg_free(plain);
    mg_transaction_free(call);
}

static void write_function(buffer *out, const char *address, const char *module,
                           const char *function) {
    mg_address owner = test_address(address);
    bcs_write_address(out, &owner);
    bcs_write_string(out, module);
    bcs_write_string(out, function);
}

static void write_gate_proof(buffer *out) {
    buffer_byte(out, ACCOUNT_ABSTRACTED);
    write_function(out, "0x42", "gate", "open");
    buffer_add(out, (uint8_t[]){0, 0, 0}, 3); /* the first form, with no digest and no proof */
}

/* Of a key that does not start with a zero. */
static const char *base58(const uint8_t key[crypto_sign_PUBLICKEYBYTES]) {
    uint8_t number[crypto_sign_PUBLICKEYBYTES];
    char text[2 * sizeof number] = "";
    size_t start = sizeof text - 1;
    memcpy(number, key, sizeof number);
    while (!sodium_is_zero(number, sizeof number)) {
        unsigned rest = 0;
        for (size_t i = 0; i < sizeof number; i++) {
            rest = rest << 8 | number[i];
            number[i] = (uint8_t)(rest / 58);
            rest %= 58;
        }
        text[--start] = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"[rest];
    }
    return test_format("%s", text + start);
}

/* A Solana wallet signs the transfer, and the framework's own Move code checks that signature.
 * Returns the address that derives from the wallet. */
static mg_address write_wallet_proof(buffer *out) {
    uint8_t key[crypto_sign_PUBLICKEYBYTES];
    uint8_t secret[crypto_sign_SECRETKEYBYTES];
    crypto_sign_seed_keypair(key, secret, (uint8_t[crypto_sign_SEEDBYTES]){7});
    mg_bytes message = text_bytes(test_format(
        DOMAIN " wants you to sign in with your Solana account:\n%s\n\nPlease confirm you "
               "explicitly initiated this request from " DOMAIN ". You are approving to execute "
               "transaction 0x1::aptos_account::transfer on Aptos blockchain (custom network: "
               "255).\n\nNonce: 0x2a",
        base58(key)));
    uint8_t signature[2 + crypto_sign_BYTES] = {0, crypto_sign_BYTES};
    crypto_sign_detached(signature + 2, NULL, message.data, message.size, secret);
    buffer identity = {0};
    bcs_write_string(&identity, base58(key));
    bcs_write_string(&identity, DOMAIN);

    buffer_byte(out, ACCOUNT_ABSTRACTED);
    write_function(out, "0x1", SOLANA, "authenticate");
    buffer_add(out, (uint8_t[]){1, 1, 0x2a}, 3); /* the derivable form, and its digest */
    bcs_write_bytes(out, (mg_bytes){signature, sizeof signature});
    bcs_write_bytes(out, buffer_bytes(&identity));

    buffer seed = {0};
    write_function(&seed, "0x1", SOLANA, "authenticate");
    bcs_write_bytes(&seed, buffer_bytes(&identity));
    buffer_byte(&seed, ACCOUNT_ABSTRACTED);
    mg_address account;
    digest_sha3_256(buffer_bytes(&seed), account.bytes);
    buffer_free(&seed);
    buffer_free(&identity);
    return account;
}

/* --- The served chain --- */

static uint64_t latest_version(void) {
    return mg_state_describe(mg_chain_state(chain)).ledger_version;
}

/* Frees the authenticator, and returns the transaction's version. */
static uint64_t commit_signed(const mg_address *sender, buffer *authenticator) {
    buffer bytes = {0};
    write_raw_transfer(&bytes, sender);
    buffer_add(&bytes, authenticator->data, authenticator->size);
    mg_transaction *decoded = mg_transaction_decode(buffer_bytes(&bytes), NULL, &error);
    assert_ok(decoded, error);
    mg_result *result =
        test_run_balanced(chain, decoded, (mg_run_options){.keep = true, .replay = true}, NULL);
    assert_string_equal(result->vm_status, "Executed successfully");
    mg_result_free(result);
    mg_transaction_free(decoded);
    buffer_free(&bytes);
    buffer_free(authenticator);
    return latest_version();
}

static void commit_abstracted(void) {
    test_install(chain, assemble("module 0x42::gate\n"
                                 "use struct 0x1::auth_data::AbstractionAuthData has copy, drop\n"
                                 "public fun open(s: signer, d: AbstractionAuthData): signer "
                                 "{ move_loc s; ret }"));
    test_commit(chain, test_call(ALICE, "0x1::account_abstraction::add_authentication_function",
                                 MG_LIST("address:0x42", "string:gate", "string:open")));
    mg_transaction *registration =
        test_call("0x1", "0x1::account_abstraction::register_derivable_authentication_function",
                  MG_LIST("address:0x1", "address:0x1", test_format("string:%s", SOLANA),
                          "string:authenticate"));
    mg_result *registered =
        mg_chain_call(chain, registration, &(mg_run_options){.keep = true}, &error);
    assert_ok(registered, error);
    assert_true(registered->success);
    mg_result_free(registered);
    mg_transaction_free(registration);

    const mg_address alice = test_address(ALICE);
    buffer proof = {0};
    buffer_byte(&proof, SIGNED_SINGLE_SENDER);
    write_gate_proof(&proof);
    by_gate = commit_signed(&alice, &proof);

    buffer_byte(&proof, SIGNED_SINGLE_SENDER);
    mg_address wallet = write_wallet_proof(&proof);
    assert_ok(mg_chain_fund(chain, &wallet, TEST_APT, &error), error);
    by_wallet = commit_signed(&wallet, &proof);

    buffer_byte(&proof, SIGNED_FEE_PAYER);
    write_wallet_proof(&proof);
    buffer_add(&proof, (uint8_t[]){0, 0}, 2); /* no secondary signers */
    bcs_write_address(&proof, &alice);
    write_gate_proof(&proof);
    paid_by_gate = commit_signed(&wallet, &proof);
}

static uint64_t commit_simulated(mg_signature_scheme scheme, bool is_encrypted) {
    mg_transaction *call = test_transfer(ALICE, "0xb0b", 5);
    call->sender_scheme = scheme;
    call->is_encrypted = is_encrypted;
    test_commit(chain, call);
    return latest_version();
}

static int serve_chain(void **unused) {
    (void)unused;
    require(sodium_init() >= 0);
    const char *session = test_folder();
    mg_state *state = mg_state_open_builtin(&error);
    assert_ok(state && mg_session_create(session, state, &error), error);
    mg_state_close(state);
    state = mg_state_open_session(session, NULL, &error);
    assert_ok(state && (chain = mg_chain_open(state, NULL, &error)), error);
    commit_abstracted();
    encrypted = commit_simulated(MG_SIGNATURE_ED25519, true);
    by_slh_dsa = commit_simulated(MG_SIGNATURE_SLH_DSA, false);
    mg_chain_close(chain);
    mg_state_close(state);
    node = test_node_start(session);
    mg_node_options options = {.url = test_node_url(node), .cache_folder = test_folder()};
    assert_ok(ledger = mg_ledger_open_node(&options, &error), error);
    return 0;
}

static int stop_serving(void **unused) {
    (void)unused;
    mg_ledger_close(ledger);
    if (node)
        test_node_stop(node);
    return 0;
}

/* --- Replaying --- */

/* Checks the outcome against the record, frees the case, and returns the folded profile. */
static const char *replay_case(mg_case *found, const char *save_as) {
    assert_ok(found, error);
    mg_profiler *profiler = mg_profiler_new(&(mg_profiler_options){.trace = true}, &error);
    mg_chain *before = profiler ? mg_case_open_chain(found, NULL, &error) : NULL;
    assert_ok(before && mg_chain_attach(before, mg_profiler_hooks(profiler), &error), error);
    mg_result *result = mg_case_run(found, before, &error);
    mg_comparison *comparison = result ? mg_case_compare(found, result, &error) : NULL;
    mg_gaslog *log = comparison ? mg_profiler_take(profiler, &error) : NULL;
    assert_ok(log, error);
    if (!comparison->equal)
        FAIL("%s", comparison->differences[0]);
    mg_output folded = {.path = test_path(test_folder(), "folded")};
    assert_ok(mg_render(log, MG_FORMAT_FOLDED, NULL, &folded, &error) &&
                  (!save_as || mg_case_save(found, save_as, &error)),
              error);
    mg_gaslog_free(log);
    mg_comparison_free(comparison);
    mg_result_free(result);
    mg_chain_close(before);
    mg_profiler_free(profiler);
    mg_case_free(found);
    return test_read_text(folded.path);
}

static mg_case *find_version(uint64_t version) {
    return mg_ledger_find(ledger, test_format("%" PRIu64, version), &error);
}

/* From the node, and again from a case file. */
static const char *replay(uint64_t version) {
    const char *path = test_path(test_folder(), "saved.case");
    const char *profile = replay_case(find_version(version), path);
    assert_string_equal(replay_case(mg_case_open(path, &error), NULL), profile);
    assert_contains(profile, "0x1::aptos_account::transfer");
    return profile;
}

static void an_account_with_its_own_authenticator_replays(void **unused) {
    (void)unused;
    const char *profile = replay(by_gate);
    assert_contains(profile, "0x1::account_abstraction::authenticate;");
    assert_contains(profile, "0x42::gate::open");
}

static void a_derivable_account_replays(void **unused) {
    (void)unused;
    assert_contains(replay(by_wallet), "0x1::ed25519::signature_verify_strict");
}

static void an_abstracted_fee_payer_replays(void **unused) {
    (void)unused;
    const char *profile = replay(paid_by_gate);
    assert_contains(profile, "0x42::gate::open");
    assert_contains(profile, SOLANA "::authenticate");
}

static void slh_dsa_replays_with_its_surcharge(void **unused) {
    (void)unused;
    assert_contains(replay(by_slh_dsa), "slh_dsa 138000000\n");
}

static void an_encrypted_transaction_is_refused_by_name(void **unused) {
    (void)unused;
    assert_null(find_version(encrypted));
    assert_int_equal(error.code, MG_ERROR_UNSUPPORTED);
    assert_contains(error.message, "an encrypted payload");
}

/* A range is read ahead in one reply, in which the encrypted record hides where the next starts. */
static void a_range_goes_on_past_an_encrypted_transaction(void **unused) {
    (void)unused;
    mg_node_options options = {.url = test_node_url(node), .cache_folder = test_folder()};
    mg_ledger *range = mg_ledger_open_node(&options, &error);
    assert_ok(range, error);
    mg_ledger_expect(range, by_slh_dsa);
    for (uint64_t version = by_gate; version <= by_slh_dsa; version++) {
        mg_case *found = NULL;
        assert_int_equal(mg_ledger_fetch(range, version, &found, &error), version != encrypted);
        if (found)
            replay_case(found, NULL);
    }
    mg_ledger_close(range);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_account_with_its_own_authenticator_replays),
        cmocka_unit_test(a_derivable_account_replays),
        cmocka_unit_test(an_abstracted_fee_payer_replays),
        cmocka_unit_test(slh_dsa_replays_with_its_surcharge),
        cmocka_unit_test(an_encrypted_transaction_is_refused_by_name),
        cmocka_unit_test(a_range_goes_on_past_an_encrypted_transaction),
    };
    return cmocka_run_group_tests(tests, serve_chain, stop_serving);
}
