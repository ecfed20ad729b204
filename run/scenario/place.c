#include "run/scenario/place.h"

#include <movegas/framework.h>

#include <string.h>

mg_log_site own_site(const mg_gaslog *log, mg_log_site site) {
    while (site.path != MG_NONE) {
        const mg_log_path *path = &log->paths[site.path];
        if (path->parent == MG_NONE || !mg_is_framework_name(log->functions[path->function].name))
            break;
        site = (mg_log_site){path->parent, path->call_offset};
    }
    return site;
}

bool place_of_site(const mg_gaslog *log, mg_log_site site, arena *pool, code_place *place,
                   mg_error *error) {
    *place = NO_PLACE;
    site = own_site(log, site);
    if (site.path == MG_NONE)
        return true;
    const mg_log_function *function = &log->functions[log->paths[site.path].function];
    place->function = arena_string(pool, function->name);
    place->line = mg_function_line(function, site.offset);
    if (place->line) {
        mg_bytes text = mg_function_line_text(function, place->line);
        const char *copy = arena_text(pool, text.size ? text.data : (const uint8_t *)"", text.size);
        place->text = copy ? copy + strspn(copy, " \t") : NULL;
        place->place =
            arena_format(pool, "%s:%u", log->modules[function->module].file, place->line);
    }
    return (place->function && place->place && place->text) || error_memory(error);
}
