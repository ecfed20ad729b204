#include "package/toml_walk.h"

extern "C" {
#include "base/error.h"
}

#define TOML_HEADER_ONLY 1
#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
/* Some of the parser's assertions fire on a wrong file, which it would go on to report. */
#define TOML_ASSERT(condition) static_cast<void>(0)
#undef NDEBUG
#include <toml++/toml.h>

#include <algorithm>
#include <array>

namespace {

struct walk {
    toml_visitor *visit;
    void *user;
    mg_error *error;
    std::array<const char *, MAX_TOML_DEPTH> keys;
};

bool walk_table(walk &state, const toml::table &table, size_t depth) {
    for (const auto &[key, node] : table) {
        state.keys[depth] = key.data();
        const auto *text = node.as_string();
        const toml_entry entry{state.keys.data(), depth + 1, text ? text->get().c_str() : nullptr,
                               key.source().begin.line};
        if (!state.visit(state.user, &entry, state.error))
            return false;
        if (node.is_table() && entry.depth < MAX_TOML_DEPTH &&
            !walk_table(state, *node.as_table(), entry.depth))
            return false;
    }
    return true;
}

} // namespace

bool toml_walk(mg_bytes text, toml_visitor *visit, void *user, mg_error *error) {
    const std::string_view view(reinterpret_cast<const char *>(text.data), text.size);
    if (std::count(view.begin(), view.end(), '.') > MAX_TOML_DOTS)
        return error_set(error, MG_ERROR_LIMIT, "it has more than %d dots", MAX_TOML_DOTS);
    try {
        const toml::parse_result result = toml::parse(view);
        if (result.failed()) {
            const std::string_view cause = result.error().description();
            return error_set(error, MG_ERROR_FORMAT, "line %u: not valid TOML: %.*s",
                             result.error().source().begin.line, static_cast<int>(cause.size()),
                             cause.data());
        }
        walk state{visit, user, error, {}};
        return walk_table(state, result.table(), 0);
    } catch (const std::bad_alloc &) {
        return error_memory(error);
    }
}
