/* Test results as JUnit XML, which CI services show. */
#include "base/text.h"
#include "render/core/sink.h"

#include <inttypes.h>

static void write_attribute(buffer *out, const char *name, const char *value) {
    buffer_format(out, " %s=\"", name);
    text_escape(out, value ? value : "", ESCAPE_XML);
    buffer_byte(out, '"');
}

static void write_case(buffer *out, const char *suite, const mg_junit_case *one) {
    buffer_text(out, "    <testcase");
    write_attribute(out, "classname", one->group ? one->group : suite);
    write_attribute(out, "name", one->name);
    buffer_format(out,
                  ">\n      <properties><property name=\"internal_gas\" value=\"%" PRIu64
                  "\"/></properties>\n",
                  one->gas);
    const char *element = one->verdict == MG_JUNIT_FAILED    ? "failure"
                          : one->verdict == MG_JUNIT_SKIPPED ? "skipped"
                                                             : "system-out";
    if (one->verdict != MG_JUNIT_PASSED || one->details) {
        buffer_format(out, "      <%s", element);
        if (one->verdict != MG_JUNIT_PASSED)
            write_attribute(out, "message", one->message);
        buffer_byte(out, '>');
        text_escape(out, one->details ? one->details : "", ESCAPE_XML);
        buffer_format(out, "</%s>\n", element);
    }
    buffer_text(out, "    </testcase>\n");
}

bool mg_render_junit(const char *suite, const mg_junit_case *cases, size_t count,
                     const mg_output *output, mg_error *error) {
    sink out;
    if (!sink_open(&out, output, error))
        return false;
    size_t failures = 0;
    size_t skipped = 0;
    for (size_t i = 0; i < count; i++) {
        failures += cases[i].verdict == MG_JUNIT_FAILED;
        skipped += cases[i].verdict == MG_JUNIT_SKIPPED;
    }
    buffer_text(&out.text,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite");
    write_attribute(&out.text, "name", suite);
    buffer_format(&out.text, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n",
                  count, failures, skipped);
    for (size_t i = 0; i < count && sink_drain(&out); i++)
        write_case(&out.text, suite, &cases[i]);
    buffer_text(&out.text, "  </testsuite>\n</testsuites>\n");
    return sink_close(&out, true, error);
}
