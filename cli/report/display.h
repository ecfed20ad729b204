/* The options that shape a report, and where a report goes. */
#ifndef MOVEGAS_CLI_REPORT_DISPLAY_H
#define MOVEGAS_CLI_REPORT_DISPLAY_H

#include "cli/cli.h"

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

/* What those groups and --graph say, and the size and colour of the terminal that `stream` is, if
 * it is one; pass -1 for none. */
bool render_options_of(invocation *cli, int stream, mg_render_options *options);

/* Standard output or standard error, as a place to render to. */
mg_output output_to_stream(FILE *stream);

/* A report on its way to --output or, without that, to standard output. */
typedef struct display {
    mg_format format;
    mg_render_options options;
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
