/* The options that shape a report, and where a report goes. */
#ifndef MOVEGAS_CLI_REPORT_DISPLAY_H
#define MOVEGAS_CLI_REPORT_DISPLAY_H

#include "cli/cli.h"

#include <movegas/findings.h>
#include <movegas/gaslog.h>
#include <movegas/render.h>

extern const option_group naming_options; /* --label, --apt-price */
extern const option_group view_options;   /* --focus, --ignore, --invert, --output... */

/* For a command that goes through display_log. */
#define SOURCES_OPTION                                                                             \
    {                                                                                              \
        "--package-dir", "DIR", "A built package, for source lines that the log lacks",            \
            .traits = OPTION_REPEATS                                                               \
    }

/* For a command that writes findings. */
#define SOURCE_ROOT_OPTION                                                                         \
    {                                                                                              \
        "--source-root", "[PACKAGE=]DIR",                                                          \
            "Put this folder before the paths of source files, which start at their package",      \
            .traits = OPTION_REPEATS                                                               \
    }
#define FINDINGS_FORMAT_OPTION                                                                     \
    {                                                                                              \
        "--format", "text|json|gnu|sarif|github",                                                  \
            "What to write; by default as --output ends, or else text", .traits = OPTION_CHOICE    \
    }

/* What those groups and --graph say, and the size and colour of the terminal that `stream` is, if
 * it is one; pass -1 for none. */
bool render_options_of(invocation *cli, int stream, mg_render_options *options);

/* Adds what --source-root says. A finding with no place in the sources is shown at `fallback`. */
bool findings_options_of(invocation *cli, mg_format format, const mg_render_options *render,
                         const char *fallback, mg_findings_options *options);

/* Standard output or standard error, as a place to render to. */
mg_output output_to_stream(FILE *stream);

/* A report on its way to --output or, without that, to standard output. */
typedef struct display {
    mg_format format;
    mg_render_options options;
    mg_findings_options findings; /* it points to `options`, so a display must not move */
    mg_output output;
} display;

/* The format is that of --format, else that of the ending of --output, else text. */
bool display_open(invocation *cli, display *shown);
/* After rendering: where the report went to a file, prints the result that names it. */
bool display_finish(invocation *cli, const display *shown);

/* For a command whose first operand is a log, and which only renders it. */
typedef bool log_renderer(invocation *cli, const mg_gaslog *log, const display *shown);
bool display_log(invocation *cli, log_renderer *render);

#endif
