/* Parsing, help and completion. Command lines that name a network are only parsed, never run. */
#include "cli/cli.h"
#include "tests/e2e/commands.h"

enum {
    MAX_WORDS = 40
};

/* Splits as a shell does, for the quoting that these lines use. */
static size_t split(const char *line, const char *words[MAX_WORDS]) {
    size_t count = 0;
    while (*(line += strspn(line, " "))) {
        bool is_quoted = *line == '\'';
        size_t size = strcspn(line + is_quoted, is_quoted ? "'" : " ");
        require(count < MAX_WORDS);
        words[count++] = test_copy(line + is_quoted, size);
        line += size + (is_quoted ? 2 : 0);
    }
    return count;
}

static bool parse(invocation *cli, const char *line) {
    const char *words[MAX_WORDS];
    *cli = (invocation){0};
    return parse_command_line(cli, words, split(line, words));
}

static void expect_parses(const char *line) {
    invocation cli;
    if (!parse(&cli, line))
        FAIL("%s\n%s", line, cli.error.message);
    assert_false(cli.wants_help);
    arena_free(&cli.pool);
}

static void expect_refused(const char *line, const char *cause) {
    invocation cli;
    if (parse(&cli, line))
        FAIL("this parses: %s", line);
    assert_true(cli.is_usage_error);
    assert_contains(cli.error.message, cause);
    arena_free(&cli.pool);
}

/* One line for each shape of command in the Aptos documentation, and for each flag of its CLI. */
static void commands_of_the_aptos_cli_parse(void **state) {
    (void)state;
    static const char *const lines[] = {
        "run --function-id default::shop::open",
        "run --function-id default::shop::name --args 'string:Corner shop!' --profile-gas",
        "run --function-id default::shop::name --args string:x --local",
        "run --assume-yes --function-id 0x1::m::f --profile shop-owner_2",
        "run --profile owner --function-id 0x1::m::f --args address:0xa u64:7 bool:true hex:0xff",
        ("run --function-id 0xa::m::f --type-args 0x1::a::A 0x1::b::B --args u8:1 'bool:[true, "
         "false]' 'address:[[\"0xa\"], []]' i8:-5 --private-key-file owner.key --assume-yes"),
        "run --json-file call.json --private-key-file owner.key --assume-no",
        "run --session local --function-id 0x1::m::f --args address:default",
        "run --function-id 0x1::m::f --args --type-args --max-gas=9 --gas-unit-price 150",
        ("run --function-id 0x1::m::f --sender-account 0xa --private-key 0x00 --encoding hex --url "
         "http://127.0.0.1:8080 --node-api-key k --connection-timeout-secs 5 --expiration-secs 60 "
         "--profile-gas --fold-unique-stack --skip-gas-profiler-consistency-check "
         "--replay-protection-type nonce"),
        ("run-script --compiled-script-path build/Shop/bytecode_scripts/main.mv --args address:a1 "
         "--args u64:5"),
        "run-script --compiled-script-path main.mv --json-file arguments.json --assume-yes",
        "run-script --script-path ./sources/restock.move --args 'u8:[1, 2]' --bytecode-version 7",
        "publish",
        "publish --named-addresses shop=default --assume-yes",
        "publish --profile ledger --package-dir /srv/shop --named-addresses Shop=local,b=0x2",
        ("deploy --output-dir out --included-artifacts none --override-size-check --chunk-size 9 "
         "--large-packages-module-address 0x7 --dev --optimize extra --bytecode-version 8 "
         "--compiler-version 2 --language-version 2.2 --override-std mainnet "
         "--skip-fetch-latest-git-deps --skip-attribute-checks --skip-checks-on-test-code "
         "--fail-on-warning"),
        "deploy-object --address-name shop",
        "create-object-and-publish-package --address-name shop",
        "upgrade-object --address-name shop --object-address 0xb",
        "upgrade-object-package --object-address 0xb",
        "view --args address:0xa --function-id 0x1::m::f --url http://localhost:8080",
        "view --function-id devnet::shop::price --profile devnet --args address:devnet",
        "view --json-file view.json --profile-gas",
        "view --session local --function-id 0xa::m::f --type-args u8 u64",
        "replay --network mainnet --txn-id 1234567",
        "replay --network testnet --txn-id 7 --profile-gas --fold-unique-stack --node-api-key k",
        "replay --network devnet --txn-id 7 --use-local-package a --use-local-package b",
        "replay --network http://127.0.0.1:8080 --txn-id 7 --skip-comparison",
        "sim init --path local",
        "sim init --path local --network testnet --api-key k --network-version 5",
        "sim fund --session local --account default --amount 5",
        "sim view-resource --session local --account default --resource 0x1::account::Account",
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        expect_parses(lines[i]);
        expect_parses(test_format("move %s", lines[i]));
    }
}

static void flags_that_cannot_be_honoured_are_refused_by_name(void **state) {
    (void)state;
    expect_refused("move run --function-id 0x1::m::f --benchmark", "--benchmark is not supported");
    expect_refused("move replay --network mainnet --txn-id 7 --benchmark", "--benchmark is not");
    expect_refused("move publish --upgrade-policy immutable", "--upgrade-policy is not supported");
}

static void wrong_usage_is_explained(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "no command"},
        {"repot x", "unknown command 'repot'; did you mean 'report'?"},
        {"session", "'session' needs one of: init, fund"},
        {"move sim view-table", "'session' needs one of: init, fund"},
        {"move compile", "use `aptos move compile`"},
        {"run", "run needs --function-id or --json-file"},
        {"run --function-id", "--function-id needs a value"},
        {"run --function-id a --function-id b", "--function-id is given more than once"},
        {"run --json-file a --args u8:1", "--json-file cannot be used with --args"},
        {"run --json-file a --profile-gass", "did you mean '--profile-gas'?"},
        {"run --json-file a --profile-gas=yes", "--profile-gas takes no value"},
        {"run --json-file a --fold-unique-stack", "--fold-unique-stack needs --profile-gas"},
        {"run --json-file a --max-gas -1", "--max-gas takes a whole number"},
        {"run --json-file a --max-gas 18446744073709551616", "--max-gas takes a whole number"},
        {"run --json-file a --enable-feature 1 99999", "from 0 to 4095, not '99999'"},
        {"run --json-file a --genesis g --session s", "--genesis cannot be used with --session"},
        {"run --json-file a stray", "unexpected argument 'stray'"},
        {"publish shop", "'shop': publish takes only options, such as --package-dir DIR"},
        {"view 0x1::m::f", "such as --function-id ADDRESS::MODULE::NAME"},
        {"session fund chain", "such as --session DIR"},
        {"cache size all", "unexpected argument 'all'"},
        {"scenario a b", "'b': scenario takes FILE"},
        {"top a.gaslog b.gaslog", "top takes LOG. If a pattern matched several logs"},
        {"list a.gaslog b.gaslog f", "list takes LOG FUNCTION. If a pattern matched several"},
        {"diff a.gaslog b.gaslog c.gaslog", "diff takes OLD NEW. If a pattern matched several"},
        {"node npm test --silent", "unknown option '--silent'. Put -- before a command"},
        {"node --prot 1 npm", "did you mean '--port'?"},
        {"batch -j4x", "--jobs takes a whole number"},
        {"batch -x4", "unknown option '-x'"},
        {"report", "report needs LOG"},
        {"report a --format jpeg", "--format takes html|svg"},
        {"list a", "list needs FUNCTION"},
        {"merge a b", "merge needs --output"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refused(cases[i][0], cases[i][1]);
}

static void values_reach_the_command(void **state) {
    (void)state;
    invocation cli;
    assert_true(parse(&cli, "run --args u8:1 i8:-2 --sender=0xa --function-id f --args u8:3 "
                            "--replay-protection-type NONCE --seed 18446744073709551615"));
    size_t count;
    const char **arguments = option_list(&cli, "--args", &count);
    require(arguments && count == 3);
    assert_string_equal(arguments[1], "i8:-2");
    assert_string_equal(arguments[2], "u8:3");
    assert_string_equal(option_text(&cli, "--sender-account"), "0xa");
    assert_string_equal(option_text(&cli, "--replay-protection-type"), "nonce");
    assert_int_equal(option_number(&cli, "--seed", 0), UINT64_MAX);
    assert_int_equal(option_number(&cli, "--max-gas", 7), 7);
    arena_free(&cli.pool);

    assert_true(parse(&cli, "top a.gaslog -n25"));
    assert_int_equal(option_number(&cli, "--limit", 0), 25);
    arena_free(&cli.pool);

    assert_true(parse(&cli, "list -- --odd.gaslog -h"));
    require(cli.operand_count == 2 && !cli.wants_help);
    assert_string_equal(cli.operands[0], "--odd.gaslog");
    arena_free(&cli.pool);
}

static void every_command_has_examples_that_parse(void **state) {
    (void)state;
    for (const command *const *each = all_commands; *each; each++) {
        require((*each)->examples);
        for (const char *const *example = (*each)->examples; *example; example++)
            expect_parses(*example);
        const char *words[MAX_WORDS] = {0};
        split(test_format("movegas %s --help", (*each)->name), words);
        words[0] = test_program();
        test_run help = run_command(&(test_command){.arguments = words});
        assert_status(help, 0);
        assert_contains(help.out, test_format("Usage: movegas %s", (*each)->name));
        assert_contains(help.out, "Examples:");
    }
}

static void no_command_has_two_options_of_one_name(void **state) {
    (void)state;
    for (const command *const *each = all_commands; *each; each++) {
        const option *first;
        for (size_t i = 0; (first = command_option(*each, i, NULL)); i++) {
            assert_true(first->help || first->traits & OPTION_IGNORED);
            for (size_t j = 0; j < i; j++)
                assert_string_not_equal(first->name, command_option(*each, j, NULL)->name);
        }
    }
}

static void version_and_exit_statuses(void **state) {
    (void)state;
    assert_string_equal(run_movegas(NULL, "--version").out,
                        test_format("movegas %s\n", mg_version()));
    test_run wrong = run_movegas(NULL, "run", "--no-such\x1b[2J");
    assert_error(wrong, 2, "unknown option");
    assert_contains(wrong.err, "Try 'movegas run --help'");
    assert_lacks(wrong.err, "\x1b");
    assert_lacks(wrong.out, "\x1b");
}

static void the_reference_in_docs_is_current(void **state) {
    (void)state;
    if (strcmp(run_movegas(NULL, "help", "--format", "markdown").out,
               test_read_text(test_source_path("docs/commands.md"))) != 0)
        FAIL("run: build/movegas help --format markdown > docs/commands.md");
}

static void the_manual_page_is_valid(void **state) {
    (void)state;
    test_need_tool("man");
    test_run page = run_tool(NULL, "man", "--warnings", "-l", test_build_path("movegas.1"));
    if (strstr(page.out, "has been minimized"))
        test_skip("this system's man is a stand-in");
    assert_status(page, 0);
    assert_lacks(page.err, "warning");
    assert_contains(page.out, "EXIT STATUS");
}

static const char *complete_in_bash(const char *words) {
    const char *script =
        test_format("source \"$1\"; COMP_WORDS=(\"$0\" %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
                    "_movegas \"$0\"; echo \"${COMPREPLY[*]}\"",
                    words);
    return run_tool(NULL, "bash", "-c", script, test_program(), test_build_path("movegas.bash"))
        .out;
}

static void bash_completes(void **state) {
    (void)state;
    assert_string_equal(complete_in_bash("ru"), "run run-script\n");
    assert_string_equal(complete_in_bash("se"), "session\n");
    assert_string_equal(complete_in_bash("move session f"), "fund\n");
    assert_string_equal(complete_in_bash("run --prof"), "--profile-gas --profile\n");
    assert_string_equal(complete_in_bash("report x --format p"), "png pdf pprof\n");
    assert_string_equal(complete_in_bash("report ''"), "\n");
}

static void zsh_completes(void **state) {
    (void)state;
    test_need_tool("zsh");
    static const char script[] = "compdef() { :; }; _describe() { print -l ${(P)2}; }; source $1; "
                                 "words=($0 top x --by ''); CURRENT=5; _movegas";
    test_run run =
        run_tool(NULL, "zsh", "-fc", script, test_program(), test_build_path("_movegas"));
    assert_status(run, 0);
    assert_contains(run.out, "opcode:\n");
}

static void fish_completes(void **state) {
    (void)state;
    test_need_tool("fish");
    static const char script[] = "set PATH $argv[1] $PATH; source $argv[1]/movegas.fish; "
                                 "complete -C 'movegas run --max'";
    test_run run = run_tool(NULL, "fish", "--no-config", "-c", script, test_build_path("."));
    assert_status(run, 0);
    assert_contains(run.out, "--max-gas\tIn gas units");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_of_the_aptos_cli_parse),
        cmocka_unit_test(flags_that_cannot_be_honoured_are_refused_by_name),
        cmocka_unit_test(wrong_usage_is_explained),
        cmocka_unit_test(values_reach_the_command),
        cmocka_unit_test(every_command_has_examples_that_parse),
        cmocka_unit_test(no_command_has_two_options_of_one_name),
        cmocka_unit_test(version_and_exit_statuses),
        cmocka_unit_test(the_reference_in_docs_is_current),
        cmocka_unit_test(the_manual_page_is_valid),
        cmocka_unit_test(bash_completes),
        cmocka_unit_test(zsh_completes),
        cmocka_unit_test(fish_completes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
