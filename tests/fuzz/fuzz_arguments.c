/* Text is read as a type, as a function's name, as an argument and as a JSON payload file. */
#include "tests/fuzz/target.h"

#include "tests/support/chain.h"
#include "vm/move/tag.h"

/* The canonical text of a type must give the same type. */
static void read_type(const char *text) {
    buffer tag = {0};
    buffer canonical = {0};
    buffer again = {0};
    if (JUDGED(tag_parse(text, &tag, &fuzz_error))) {
        tag_format(&canonical, buffer_bytes(&tag));
        assert_ok(tag_parse(buffer_string(&canonical), &again, &fuzz_error), fuzz_error);
        require(bytes_equal(buffer_bytes(&tag), buffer_bytes(&again)));
    }
    buffer_free(&tag);
    buffer_free(&canonical);
    buffer_free(&again);
}

static void read_tag(mg_bytes bytes) {
    bcs_reader in = bcs_open(bytes);
    mg_bytes tag = tag_read(&in, TAG_MAX_NESTING);
    buffer text = {0};
    if (!in.problem)
        tag_format(&text, tag);
    buffer_free(&text);
}

/* A struct's fields are looked up only when the transaction runs. */
static void run_and_free(mg_transaction *transaction) {
    if (!fuzz_judge(transaction != NULL, &fuzz_error))
        return;
    transaction->sender = test_address(MG_BUILTIN_SENDER);
    transaction->max_gas = 6000;
    fuzz_run(transaction, (mg_run_options){0});
    mg_transaction_free(transaction);
}

void fuzz_arguments(mg_bytes input) {
    buffer copy = {0};
    buffer_add(&copy, input.data, input.size);
    const char *text = buffer_string(&copy);
    read_tag(input);
    read_type(text);
    run_and_free(mg_transaction_call(text, NULL, NULL, NULL, &fuzz_error));
    run_and_free(
        mg_transaction_call("0x1::managed_coin::register", MG_LIST(text), NULL, NULL, &fuzz_error));
    run_and_free(
        mg_transaction_call("0xa11ce::greeting::set", NULL, MG_LIST(text), NULL, &fuzz_error));
    run_and_free(mg_transaction_from_json(input, (mg_bytes){0}, NULL, &fuzz_error));
    run_and_free(mg_transaction_parse(input, MG_NOTATION_LOOSE, NULL, &fuzz_error));
    buffer_free(&copy);
}

void seed_arguments(seed_sink *keep) {
    const char *const *seeds = MG_LIST(
        "0x1::aptos_coin::AptosCoin", "vector<0x1::option::Option<vector<u8>>>",
        "|&u8, &mut i64|(bool, address) has copy + drop", "0xa11ce::greeting::clear", "u64:5",
        "u256:115792089237316195423570985008687907853269984665640564039457584007913129639935",
        "i128:-17", "bool:[true, false]", "string:hello", "string:[[\"a\"], [\"b\", \"\\u00e9\"]]",
        "address:[\"0xa\", \"b0b\"]", "hex:0x00ff", "raw:0x0161", "u8:[[1, 2], []]",
        "0x1::option::Option<u64>:{\"Some\": {\"e\": 1}}",
        "{\"function\": \"0x1::aptos_account::transfer\", \"arguments\": [\"0xb0b\", 1e3]}",
        "0x42::values::Shape:{\"Line\": {\"a\": 1}}");
    for (; *seeds; seeds++)
        keep(text_bytes(*seeds));
    keep(text_bytes(
        "{\"function_id\": \"0x1::aptos_account::transfer_coins\", \"type_args\": "
        "[\"0x1::aptos_coin::AptosCoin\"], \"args\": [{\"type\": \"address\", \"value\": "
        "\"0xb0b\"}, {\"type\": \"u64\", \"value\": 5}], \"max_gas\": 9, \"nonce\": \"1\", "
        "\"fee_payer\": \"0xb0b\", \"secondary_signers\": [], \"gas_unit_price\": 100}"));
    keep(text_bytes(
        "{\"function_id\": \"0xa11ce::greeting::set\", \"type_args\": [], \"args\": [{\"type\": "
        "\"0x42::values::Box<0x42::values::Small>\", \"value\": {\"item\": {\"a\": true, \"b\": 1, "
        "\"c\": 2, \"d\": -3, \"e\": \"4\"}, \"more\": []}}]}"));
    keep(text_bytes(
        "{\"function_id\": \"0xa11ce::greeting::set\", \"args\": [{\"type\": "
        "\"vector<0x42::values::Shape>\", \"value\": [{\"Dot\": {}}, {\"Line\": {\"a\": 1}}]}]}"));
}
