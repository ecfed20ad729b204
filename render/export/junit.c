/* Test results as JUnit XML, which CI services show. It follows the schema of Ant's JUnit task, the
 * strictest that they use: so a case has no properties or output of its own, and a suite has both.
 */
#include "base/text.h"
#include "render/core/sink.h"

#include <inttypes.h>
#include <time.h>

static void write_attribute(buffer *out, const char *name, const char *value) {
    buffer_format(out, " %s=\"", name);
    text_escape(out, value ? value : "", ESCAPE_XML);
    buffer_byte(out, '"');
}

static const char *group_of(const char *suite, const mg_junit_case *one) {
    return one->group ? one->group : suite;
}

/* The schema wants a host and times. We time nothing, and "localhost" is its word for no host. */
static void begin_suite(buffer *out, const char *suite, const mg_junit_case *cases, size_t count) {
    size_t failures = 0;
    size_t skipped = 0;
    for (size_t i = 0; i < count; i++) {
        failures += cases[i].verdict == MG_JUNIT_FAILED;
        skipped += cases[i].verdict == MG_JUNIT_SKIPPED;
    }
    time_t now = time(NULL);
    struct tm parts = {0};
    char stamp[sizeof "2000-01-01T00:00:00"] = "";
    (void)strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now, &parts));
    buffer_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite");
    write_attribute(out, "name", suite);
    buffer_format(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\"", count,
                  failures, skipped);
    write_attribute(out, "package", suite);
    buffer_format(out, " id=\"0\" timestamp=\"%s\" hostname=\"localhost\" time=\"0\">\n", stamp);
}

static void write_case_name(buffer *out, const char *suite, const mg_junit_case *one) {
    text_escape(out, group_of(suite, one), ESCAPE_XML);
    buffer_text(out, "::");
    text_escape(out, one->name, ESCAPE_XML);
}

static void write_property(buffer *out, const char *suite, const mg_junit_case *one) {
    buffer_text(out, "      <property name=\"internal_gas ");
    write_case_name(out, suite, one);
    buffer_format(out, "\" value=\"%" PRIu64 "\"/>\n", one->gas);
}

static void write_case(buffer *out, const char *suite, const mg_junit_case *one) {
    buffer_text(out, "    <testcase");
    write_attribute(out, "classname", group_of(suite, one));
    write_attribute(out, "name", one->name);
    buffer_text(out, one->verdict == MG_JUNIT_PASSED ? " time=\"0\"/>\n" : " time=\"0\">\n");
    if (one->verdict == MG_JUNIT_PASSED)
        return;
    const char *element = one->verdict == MG_JUNIT_FAILED ? "failure" : "skipped";
    buffer_format(out, "      <%s", element);
    write_attribute(out, "message", one->message);
    buffer_text(out, one->verdict == MG_JUNIT_FAILED ? " type=\"failure\">" : ">");
    text_escape(out, one->details ? one->details : "", ESCAPE_XML);
    buffer_format(out, "</%s>\n    </testcase>\n", element);
}

static void write_details(buffer *out, const char *suite, const mg_junit_case *one) {
    if (one->verdict != MG_JUNIT_PASSED || !one->details)
        return;
    write_case_name(out, suite, one);
    buffer_text(out, ": ");
    text_escape(out, one->details, ESCAPE_XML);
    buffer_byte(out, '\n');
}

bool mg_render_junit(const char *suite, const mg_junit_case *cases, size_t count,
                     const mg_output *output, mg_error *error) {
    sink out;
    if (!sink_open(&out, output, error))
        return false;
    suite = suite && suite[strspn(suite, " \t\n")] ? suite : "movegas";
    begin_suite(&out.text, suite, cases, count);
    buffer_text(&out.text, "    <properties>\n");
    for (size_t i = 0; i < count && sink_drain(&out); i++)
        write_property(&out.text, suite, &cases[i]);
    buffer_text(&out.text, "    </properties>\n");
    for (size_t i = 0; i < count && sink_drain(&out); i++)
        write_case(&out.text, suite, &cases[i]);
    buffer_text(&out.text, "    <system-out>");
    for (size_t i = 0; i < count && sink_drain(&out); i++)
        write_details(&out.text, suite, &cases[i]);
    buffer_text(&out.text, "</system-out>\n    <system-err/>\n  </testsuite>\n</testsuites>\n");
    return sink_close(&out, true, error);
}
