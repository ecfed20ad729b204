/* Fails each allocation of a rendering in turn. The linker sends the library's calls here. */
#include "tests/support/allocations.h"
#include "tests/support/scenes.h"

#include <jansson.h>
#include <stdlib.h>

static void fail_each(const mg_gaslog *log, mg_format format, const mg_render_options *options) {
    mg_bytes whole = rendered(log, format, options);
    bool has_failed = true;
    /* Past the first few hundred, allocations repeat themselves. */
    for (long turn = 0; has_failed; turn += turn < 300 ? 1 : 17) {
        char *data = NULL;
        size_t size = 0;
        mg_error error = {0};
        test_allocations_left = turn;
        bool ok =
            mg_render(log, format, options, &(mg_output){.data = &data, .size = &size}, &error);
        has_failed = test_allocations_left < 0;
        test_allocations_left = -1;
        if (ok ? !bytes_equal(whole, (mg_bytes){(uint8_t *)data, size})
               : error.code != MG_ERROR_MEMORY)
            FAIL("format %d, allocation %ld: %s", format, turn,
                 ok ? "other output" : error.message);
        mg_free(data);
    }
}

static void a_failed_allocation_is_an_error_and_never_other_output(void **state) {
    (void)state;
    mg_gaslog *log = scene_shop((shop_options){.trace = true});
    json_set_alloc_funcs(test_failing_malloc, free);
    for (mg_format format = 0; format <= MG_FORMAT_MARKDOWN; format++)
        if (format != MG_FORMAT_PNG && format != MG_FORMAT_PDF) /* cairo allocates for itself */
            fail_each(log, format, NULL);
    fail_each(log, MG_FORMAT_SVG,
              &(mg_render_options){MG_GRAPH_STORAGE, .invert = true, .apt_price = "4"});
    mg_gaslog_free(log);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_allocation_is_an_error_and_never_other_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
