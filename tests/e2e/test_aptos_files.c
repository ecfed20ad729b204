/* The Aptos CLI's files, keys and compiler. No profile here names a fullnode that is asked. */
#include "tests/e2e/commands.h"

#include <sys/stat.h>

/* A made-up key; Node.js worked out its public key and account. */
#define KEY "abababababababababababababababababababababababababababababababab"
#define PUBLIC_KEY "248acbdbaf9e050196de704bea2d68770e519150d103b587dae2d9cad53dd930"
#define KEY_ACCOUNT "127319fc0835743608d147e9d0475b583865ef08ca62add80fb029765d7d3b3f"
#define ALICE "00000000000000000000000000000000000000000000000000000000000a11ce"

#define PAY_BOB "run", TRANSFER_FUNCTION, "--args", "address:bob", "u64:1000"

static const char clean_config[] = "---\nprofiles:\n  default:\n    account: " ALICE "\n"
                                   "  bob:\n    account: \"0xb0b\"\n";

static const char *folder_with_config(const char *config) {
    const char *folder = test_folder();
    test_write_text(test_path(folder, ".aptos/config.yaml"), config);
    return folder;
}

static const char *sender_of(test_run run) {
    assert_status(run, 0);
    return json_text_at(run.json, "Result.sender");
}

static mg_bytes as_utf16(const char *text) {
    buffer out = {0};
    buffer_text(&out, "\xff\xfe");
    for (; *text; text++)
        buffer_add(&out, (char[]){*text, 0}, 2);
    mg_bytes kept = {(const uint8_t *)test_copy(out.data, out.size), out.size};
    buffer_free(&out);
    return kept;
}

static void a_config_reads_the_same_however_it_is_spelled(void **state) {
    (void)state;
    const mg_bytes spellings[] = {
        text_bytes(clean_config),
        text_bytes(test_format("\xef\xbb\xbf%s", clean_config)),
        as_utf16(clean_config),
        text_bytes("profiles:\r\n  default:\r\n    account: 0xA11CE\r\n  bob:\r\n    account: B0B"),
        text_bytes(
            "# mine\nprofiles:\n    'bob':\n        account: '0XB0B ' # him\n\n    default:\n"
            "        rest_url: ~\n        tags: [a, {account: 5}]\n        account: a11ce\n"),
        text_bytes("{\"profiles\": {\"default\": {\"account\": \"0x" ALICE
                   "\", \"private_key\": \"" KEY
                   "\"}, \"bob\": {\"account\": \"b0b\"}, \"broken\": {\"account\": \"?\"}}}"),
    };
    const char *expected = run_movegas(NULL, TRANSFER).out;
    assert_contains(expected, "Executed successfully");
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const char *folder = test_folder();
        test_write(test_path(folder, i % 2 ? ".aptos/config.yml" : ".aptos/config.yaml"),
                   spellings[i]);
        assert_string_equal(run_movegas(folder, PAY_BOB).out, expected);
    }
}

static void a_json_file_reads_the_same_however_it_is_spelled(void **state) {
    (void)state;
    static const char form[] =
        "%s{\"function_id\": \"%s::aptos_account::transfer\",%s\"args\": ["
        "{\"type\": \"address\", \"value\": \"%s\"},%s{\"type\": \"u64\", \"value\": %s}]}";
    const char *clean = test_format(form, "", "0x1", "\"type_args\": [],", "0xb0b", "\n", "1000");
    const mg_bytes spellings[] = {
        text_bytes(clean),
        as_utf16(clean),
        text_bytes(test_format(form, "\xef\xbb\xbf", "0x1", "\r\n", "0xB0B", "\r\n", "1000")),
        text_bytes(test_format(form, "\n", "1", "", "b0b", "\t", "\"1000\"")),
        text_bytes(test_format(form, "", "0x0001", "", "bob", "", "1000")),
    };
    const char *folder = folder_with_config(clean_config);
    const char *expected = run_movegas(NULL, TRANSFER).out;
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        test_write(test_path(folder, "call.json"), spellings[i]);
        assert_string_equal(run_movegas(folder, "run", "--json-file", "call.json").out, expected);
    }
}

static void the_nearest_config_counts_unless_the_global_one_is_chosen(void **state) {
    (void)state;
    const char *project = folder_with_config("profiles: {default: {account: '0x11'}}");
    const char *home = folder_with_config("profiles: {default: {account: '0x22'}}");
    test_write_text(test_path(project, "move/sources/a.move"), "");
    test_command command = {
        .arguments = WORDS(test_program(), TRANSFER, "--fund", "900000000"),
        .folder = test_path(project, "move/sources"),
        .environment = WORDS(test_format("HOME=%s", home)),
    };
    assert_string_equal(sender_of(run_command(&command)), test_format("%064x", 0x11));
    test_write_text(test_path(home, ".aptos/global_config.yaml"), "---\nconfig_type: Global\n");
    assert_string_equal(sender_of(run_command(&command)), test_format("%064x", 0x22));
    assert_string_equal(sender_of(run_movegas(project, TRANSFER, "--builtin")), ALICE);
}

static void an_address_follows_from_a_key(void **state) {
    (void)state;
    const char *folder = folder_with_session();
    test_write_text(test_path(folder, "hex.key"), "0x" KEY "\r\n");
    test_write_text(test_path(folder, "base64.key"),
                    "q6urq6urq6urq6urq6urq6urq6urq6urq6urq6urq6s=");
    test_write_text(test_path(folder, ".aptos/config.yaml"),
                    "profiles:\n  new:\n    private_key: ed25519-priv-0x" KEY "\n"
                    "  ledger:\n    public_key: ed25519-pub-0x" PUBLIC_KEY "\n");
    static const char *const ways[][4] = {
        {"--profile", "new"},
        {"--profile", "ledger"},
        {"--sender-account", "new"},
        {"--private-key", KEY},
        {"--private-key-file", "hex.key"},
        {"--private-key-file", "base64.key", "--encoding", "base64"},
    };
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        test_run run = run_movegas(folder, TRANSFER, "--session", "chain", "--fund", "900000000",
                                   ways[i][0], ways[i][1], ways[i][2], ways[i][3]);
        assert_string_equal(sender_of(run), KEY_ACCOUNT);
    }
}

static void a_faulty_config_is_named_with_its_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"profiles:\n  default:\n\taccount: 1\n", "config.yaml: not valid YAML at line 3"},
        {"profiles:\n  default: {account: 1}\n  default: {account: 2}\n",
         "line 3: the profile 'default' is there twice"},
        {"profiles:\n  default:\n    account: " KEY "z\n", "its account is not an address"},
        {"profiles:\n  default:\n    private_key: \"" KEY "\n", "not valid YAML"},
        {"profiles:\n  default:\n    private_key: secp256k1-priv-0x" KEY "\n",
         "not an Ed25519 key"},
        {"profiles:\n  default: {network: Custom, account: 1}\n", "has no rest_url"},
        {KEY, "expected 'name: value'"},
        {"a: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "nested deeper than 32"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_run run = run_movegas(folder_with_config(cases[i][0]), TRANSFER);
        assert_error(run, 1, cases[i][1]);
        assert_lacks(run.out, KEY);
        assert_lacks(run.err, KEY);
    }
    test_run run = run_movegas(folder_with_config(clean_config), TRANSFER, "--profile", "carol");
    assert_error(run, 1, "has no profile 'carol'");
    run = run_movegas(folder_with_config("profiles:\n  ace:\n    account:\n"), "run",
                      TRANSFER_FUNCTION, "--args", "address:ace", "u64:1");
    assert_error(run, 1, "the profile 'ace' has no address");
}

static void keys_reach_no_output(void **state) {
    (void)state;
    const char *folder = folder_with_config(
        "profiles:\n  default: {account: a11ce, private_key: '0x" KEY "'}\n"
        "  node: {account: a11ce, private_key: '0x" KEY "', rest_url: 'http://127.0.0.1:9'}\n");
    static const char *const slips[][5] = {
        {"--profile-gas", "--private-key", KEY, "--node-api-key", KEY},
        {"--profile", "node", "--offline", "--node-api-key", KEY},
        {("--private-kye=" KEY)},
        {"--local", ("ed25519-priv-0x" KEY)},
        {"--max-gas", KEY},
        {"--private-key", KEY, "--sender-account", ("0x" KEY "z")},
        {"--genesis", KEY, "--node-api-key", KEY},
    };
    for (size_t i = 0; i < COUNT_OF(slips); i++) {
        const char *const *more = slips[i];
        test_run run = run_movegas(folder, TRANSFER, more[0], more[1], more[2], more[3], more[4]);
        assert_int_equal(run.status == 0, i == 0);
        assert_lacks(run.out, KEY);
        assert_lacks(run.err, KEY);
    }
    assert_status(run_tool(folder, "grep", "-rqi", KEY, "gas-profiling"), 1);
}

/* Runs with PATH holding only a stand-in for the Aptos CLI, which records its arguments. */
static test_run run_with_compiler(const char *folder, const char *then, const char *const *words) {
    const char *script =
        test_format("#!/bin/sh\nprintf '%%s\\n' \"$@\" >called\necho built\n%s\n", then);
    require(chmod(test_write_text(test_path(folder, "bin/aptos"), script), 0700) == 0);
    return run_command(&(test_command){.arguments = words,
                                       .folder = folder,
                                       .environment = WORDS(test_format("PATH=%s/bin", folder))});
}

static const char *copy_of_hello(const char *folder, const char *name) {
    assert_status(run_tool(folder, "cp", "-R", hello_package(), name), 0);
    return name;
}

static void an_installed_aptos_cli_compiles(void **state) {
    (void)state;
    const char *folder = folder_with_config(clean_config);
    const char *package = copy_of_hello(folder, "my package; $(echo)");
    const char *const *publish =
        WORDS(test_program(), "publish", "--package-dir", package, "--named-addresses",
              "example=default", "--optimize", "extra", "--private-key", KEY, "--dev");
    test_run run = run_with_compiler(folder, "", publish);
    assert_executed(run);
    assert_contains(run.err, "built\n");
    assert_string_equal(test_read_text(test_path(folder, "called")),
                        "move\ncompile\n--package-dir\nmy package; $(echo)\n--save-metadata\n"
                        "--included-artifacts\nsparse\n--named-addresses\nexample=0x" ALICE "\n"
                        "--optimize\nextra\n--dev\n");
    run = run_with_compiler(folder, "exit 1", publish);
    assert_error(run, 1, "`aptos move compile` failed");
}

static void a_lone_script_is_compiled_in_a_package_of_its_own(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_write_text(test_path(folder, "tip.move"), "script { fun main() {} }");
    const char *compiled =
        test_path(hello_package(), "build/Hello/bytecode_scripts/greet_and_tip.mv");
    test_run run = run_with_compiler(
        folder,
        test_format("/bin/cp \"$4/Move.toml\" \"$4\"/sources/* . && /bin/cp '%s' \"$6\"", compiled),
        WORDS(test_program(), "run-script", "--script-path", "tip.move", "--framework-git-rev",
              "testnet"));
    assert_string_equal(run.out,
                        run_movegas(NULL, "run-script", "--compiled-script-path", compiled).out);
    assert_contains(test_read_text(test_path(folder, "Move.toml")), "rev = \"testnet\"");
    assert_string_equal(test_read_text(test_path(folder, "script.move")),
                        "script { fun main() {} }");
}

static void without_a_compiler_a_stale_build_and_unheeded_flags_are_named(void **state) {
    (void)state;
    const char *folder = test_folder();
    const char *package = test_path(folder, copy_of_hello(folder, "hello"));
    assert_lacks(run_movegas(package, "publish", "--no-compile").err, "Warning");
    const char *source = test_path(package, "sources/greeting.move");
    test_write_text(source, test_format("%s// changed\n", test_read_text(source)));
    test_run run = run_movegas(test_path(package, "sources"), "publish", "--no-compile", "--dev");
    assert_executed(run);
    assert_contains(run.err, "greeting.move has changed since the build");
    assert_contains(run.out, "--dev had no effect");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_config_reads_the_same_however_it_is_spelled),
        cmocka_unit_test(a_json_file_reads_the_same_however_it_is_spelled),
        cmocka_unit_test(the_nearest_config_counts_unless_the_global_one_is_chosen),
        cmocka_unit_test(an_address_follows_from_a_key),
        cmocka_unit_test(a_faulty_config_is_named_with_its_line),
        cmocka_unit_test(keys_reach_no_output),
        cmocka_unit_test(an_installed_aptos_cli_compiles),
        cmocka_unit_test(a_lone_script_is_compiled_in_a_package_of_its_own),
        cmocka_unit_test(without_a_compiler_a_stale_build_and_unheeded_flags_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
