/* Shell completion. The scripts are stubs that hand the words typed so far back to the program, so
 * all three shells complete alike, and from the same tables that the parser reads. */
#include "cli/help/help.h"
#include "cli/words.h"

static const char bash_script[] =
    "_movegas() {\n"
    "    local name\n"
    "    COMPREPLY=()\n"
    "    while IFS=$'\\t' read -r name _; do\n"
    "        COMPREPLY+=(\"$name\")\n"
    "    done < <(\"$1\" completion words -- \"${COMP_WORDS[@]:1:COMP_CWORD}\" 2>/dev/null)\n"
    "}\n"
    "complete -o default -F _movegas movegas\n";

static const char zsh_script[] =
    "#compdef movegas\n"
    "_movegas() {\n"
    "    local -a found\n"
    "    found=(${(f)\"$(${words[1]} completion words -- \"${(@)words[2,CURRENT]}\" "
    "2>/dev/null)\"})\n"
    "    found=(\"${(@)found/$'\\t'/:}\")\n"
    "    if (( $#found )); then _describe movegas found; else _files; fi\n"
    "}\n"
    "if [[ $funcstack[1] == _movegas ]]; then _movegas \"$@\"; else compdef _movegas movegas; fi\n";

static const char fish_script[] =
    "function __movegas_words\n"
    "    set -l words (commandline -opc)\n"
    "    set -l current (commandline -ct)\n"
    "    set -l found ($words[1] completion words -- $words[2..] \"$current\" 2>/dev/null)\n"
    "    if set -q found[1]\n"
    "        printf '%s\\n' $found\n"
    "    else\n"
    "        __fish_complete_path \"$current\"\n"
    "    end\n"
    "end\n"
    "complete -c movegas -f -a '(__movegas_words)'\n";

static void offer(const char *typed, const char *word, const char *meaning) {
    if (starts_with(word, typed))
        printf("%s\t%s\n", word, meaning);
}

static void offer_commands(const char *family, const char *typed) {
    char last[WORD_SIZE] = "";
    for (const command *const *each = all_commands; *each; each++) {
        const char *name = family ? command_member(*each, family) : (*each)->name;
        char word[WORD_SIZE];
        if (!next_word(&name, " ", word) || strcmp(word, last) == 0)
            continue;
        offer(typed, word, *name ? "Has commands of its own" : (*each)->summary);
        memcpy(last, word, sizeof last);
    }
}

/* Nothing offered lets the shell complete a path. */
static void offer_options(const command *self, const char *previous, const char *typed) {
    const option *each;
    for (size_t i = 0; (each = command_option(self, i, NULL)); i++) {
        if (typed[0] == '-' && option_is_offered(each))
            offer(typed, each->name, each->help);
        if (!(each->traits & OPTION_CHOICE) || strcmp(each->name, previous) != 0)
            continue;
        const char *choices = each->value;
        for (char choice[WORD_SIZE]; next_word(&choices, "|", choice);)
            offer(typed, choice, "");
    }
    if (typed[0] == '-')
        offer(typed, "--help", "Print help");
}

/* The last word is the one being typed. */
static void offer_words(const char *const *words, size_t count) {
    size_t skipped = count > 1 && strcmp(words[0], "move") == 0;
    words += skipped;
    count -= skipped;
    const command *self = command_named(words, count - 1);
    if (self && self != &command_help)
        offer_options(self, words[count - 2], words[count - 1]);
    else
        offer_commands(count > 1 && !self ? words[0] : NULL, words[count - 1]);
}

static bool run(invocation *cli) {
    const char *shell = cli->operands[0];
    const char *script = strcmp(shell, "bash") == 0   ? bash_script
                         : strcmp(shell, "zsh") == 0  ? zsh_script
                         : strcmp(shell, "fish") == 0 ? fish_script
                                                      : NULL;
    if (script)
        fputs(script, stdout);
    else if (strcmp(shell, "words") == 0 && cli->operand_count > 1)
        offer_words(cli->operands + 1, cli->operand_count - 1);
    else
        return usage_error(cli, "the shell is bash, zsh or fish, not '%s'", shell);
    return true;
}

const command command_completion = {
    .name = "completion",
    .summary = "Print the completion script for bash, zsh or fish",
    .details = "An installed movegas has these in place already. The scripts call "
               "`movegas completion words -- WORD...`, which lists what the last word may become.",
    .operands = "SHELL [WORD...]",
    .examples = EXAMPLES("completion bash"),
    .run = run,
};
