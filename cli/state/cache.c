/* The commands on the cache folder. */
#include "cli/cli.h"

#include <movegas/state.h>

static bool print_size(invocation *cli) {
    mg_cache_info info;
    if (!mg_cache_usage(NULL, &info, &cli->error))
        return false;
    json_t *out = json_with(json_object(), "path", json_text(info.path));
    out = json_with(out, "bytes", json_amount(info.bytes));
    out = json_with(out, "values", json_amount(info.values));
    return print_result(cli, json_with(out, "transactions", json_amount(info.transactions)));
}

static bool clear(invocation *cli) {
    return mg_cache_clear(NULL, &cli->error) && print_size(cli);
}

const command command_cache_size = {
    .name = "cache size",
    .aliases = "cache info|cache show",
    .summary =
        "Show where the cache of fullnodes' replies and of the built-in chain is, and how large",
    .examples = EXAMPLES("cache size"),
    .run = print_size,
};

const command command_cache_clear = {
    .name = "cache clear",
    .summary = "Empty that cache",
    .details = "Other runs may go on meanwhile. A session over a fullnode keeps its own changes, "
               "and fetches the rest again.",
    .examples = EXAMPLES("cache clear"),
    .run = clear,
};
