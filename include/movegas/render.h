/* Rendering: from a gas log to everything that a person sees.
 *
 *     mg_render(log, MG_FORMAT_SVG, NULL, &(mg_output){.path = "gas.svg"}, &error);
 *
 * Output depends on the log and the options alone, so a saved log renders to the same bytes as it
 * did when it was made. Text from a log or a label stays text in every format. Logs are only read:
 * several threads may render one log at once. */
#ifndef MOVEGAS_RENDER_H
#define MOVEGAS_RENDER_H

#include <movegas/base.h>

struct mg_gaslog;      /* gaslog.h */
struct mg_diff;        /* diff.h */
struct mg_gate;        /* baseline.h */
struct mg_repricing;   /* reprice.h */
struct mg_test_report; /* test.h */

/* Where output goes. Set exactly one of `path`, `write` and `data`. */
typedef struct mg_output {
    const char *path; /* a file, which is replaced whole or not at all */

    /* Receives the output piece by piece, and returns false to stop the call (MG_ERROR_IO). */
    bool (*write)(void *user, const void *data, size_t size);
    void *user;

    char **data;  /* receives the output and a terminator, for the caller to mg_free */
    size_t *size; /* with `data`, receives the size without the terminator; may be NULL */
} mg_output;

typedef enum mg_format {
    MG_FORMAT_HTML,       /* the whole report, as one page that works offline */
    MG_FORMAT_SVG,        /* one flame graph, with tooltips, zoom and search */
    MG_FORMAT_PNG,        /* one flame graph */
    MG_FORMAT_PDF,        /* both flame graphs, a page each */
    MG_FORMAT_TEXT,       /* the whole report, for a terminal */
    MG_FORMAT_JSON,       /* totals, tables and advice */
    MG_FORMAT_CSV,        /* a row for each cost, with its call path and line */
    MG_FORMAT_FOLDED,     /* one graph as "frame;frame;... COST" lines */
    MG_FORMAT_PPROF,      /* gzipped profile.proto, with a sample type for each kind of cost */
    MG_FORMAT_SPEEDSCOPE, /* a profile for each graph */
    MG_FORMAT_MARKDOWN,   /* a summary for a pull request */
    /* These are for the calls of findings.h, and for diffs and gates. */
    MG_FORMAT_GNU,    /* "PATH:LINE:COLUMN: LEVEL: MESSAGE" lines, as compilers print them */
    MG_FORMAT_SARIF,  /* SARIF 2.1.0 */
    MG_FORMAT_GITHUB, /* the workflow commands that make annotations in GitHub Actions */
    MG_FORMAT_BMF,    /* of a gate only: each case's cost in Bencher's metric format */
} mg_format;

typedef enum mg_graph {
    MG_GRAPH_EXEC_IO, /* execution and IO, in internal gas units */
    MG_GRAPH_STORAGE, /* storage fees and refunds, in octas */
} mg_graph;

/* These read the names that the command line uses: "html", "svg"...; "exec_io", "storage". */
MG_API bool mg_format_parse(const char *name, mg_format *format, mg_error *error);
MG_API bool mg_graph_parse(const char *name, mg_graph *graph, mg_error *error);
/* True for a format that should not be sent to a terminal. */
MG_API bool mg_format_is_binary(mg_format format);

/* Functions that take these accept NULL for the defaults, and ignore what does not apply. */
typedef struct mg_render_options {
    mg_graph graph; /* for the formats that hold one graph */
    bool by_path;   /* put storage, writes and events under the code that caused them */
    bool invert;    /* start from what was charged, and go up to its callers */

    /* Patterns, as query.h describes them, that are matched against the names of functions. */
    const char *focus;  /* keep only the costs whose call path matches */
    const char *ignore; /* drop the costs whose call path matches */

    const char *const *labels; /* "NAME=ADDRESS" each; they win over the log's own names */
    size_t label_count;
    const char *apt_price; /* of one APT, such as "4.25", "$4.25" or "3.90 EUR" */

    uint32_t width; /* of a picture in pixels (1200), or of a terminal in columns (no limit) */
    uint32_t limit; /* rows in a table of text; 0 for the default, UINT32_MAX for all */
    bool color;     /* text may hold a terminal's colour codes */
} mg_render_options;

MG_API bool mg_render(const struct mg_gaslog *log, mg_format format,
                      const mg_render_options *options, const mg_output *output, mg_error *error);

/* The same, and folded stacks and speedscope's file also split loads, writes and events by field,
 * as pictures always do. CSV and pprof are refused. */
MG_API bool mg_render_with_fields(const struct mg_gaslog *log, mg_format format,
                                  const mg_render_options *options, const mg_output *output,
                                  mg_error *error);

/* A log's attachment of this name is a sentence in UTF-8 on how to avoid its failure, such as which
 * maximum gas would do. Reports show it under the failure. */
#define MG_REMEDY_ATTACHMENT "movegas.remedy.1"

/* --- The files of --profile-gas --- */

typedef struct mg_profile_files {
    char *exec_io_svg;
    char *storage_svg;
    char *gaslog;
    char *html;
} mg_profile_files;

/* Writes both graphs, the log and the page into `folder`, which is created if need be. Their names
 * start "txn-HASH-ADDRESS-MODULE-FUNCTION" and hold only letters, digits, '_', '-' and '.'.
 * On success `files`, unless NULL, receives the paths: release it with mg_profile_files_free. */
MG_API bool mg_render_profile_files(const struct mg_gaslog *log, const char *folder,
                                    const mg_render_options *options, mg_profile_files *files,
                                    mg_error *error);
MG_API void mg_profile_files_free(mg_profile_files *files);

/* Writes "batch.gaslog" and "batch.html" into `folder`, which is created if need be. For a batch's
 * log it adds the logs and pages of the worst transactions under "worst/", to which the page links,
 * and for a comparison "batch.before.gaslog". */
MG_API bool mg_render_batch_files(const struct mg_gaslog *log, const char *folder,
                                  const mg_render_options *options, mg_error *error);

/* Writes the page to `path`, with the pages that it links to. Those are a batch's worst
 * transactions: they go into the folder PATH.worst, or for a "batch.html" into "worst" beside it.
 * The page that mg_render makes of a batch is that "batch.html", without the others. */
MG_API bool mg_render_page_files(const struct mg_gaslog *log, const char *path,
                                 const mg_render_options *options, mg_error *error);

/* --- Text for a terminal --- */

/* A few lines: the outcome, totals by category, and the costliest causes in octas. */
MG_API bool mg_render_summary(const struct mg_gaslog *log, const mg_render_options *options,
                              const mg_output *output, mg_error *error);

/* A table of the costliest rows. `by` is "function" (or NULL), "line", "module", "opcode",
 * "native", "read", "write", "event", "dependency", "key", or "cause" for the one ranking in net
 * octas. Rows are ordered by their own cost, or with `total` by their cost with all that they call.
 */
MG_API bool mg_render_top(const struct mg_gaslog *log, const char *by, bool total,
                          const mg_render_options *options, const mg_output *output,
                          mg_error *error);

/* The source, or else the disassembly, of each function whose name matches the regular expression,
 * with costs in the margin. MG_ERROR_NOT_FOUND if there is none. */
MG_API bool mg_render_list(const struct mg_gaslog *log, const char *function,
                           const mg_render_options *options, const mg_output *output,
                           mg_error *error);

/* The callers and callees of each function that matches, likewise. */
MG_API bool mg_render_calls(const struct mg_gaslog *log, const char *function,
                            const mg_render_options *options, const mg_output *output,
                            mg_error *error);

/* Every step in order, with any values (trace_values.h); of a summary log, the same tree with equal
 * steps summed. `format` is MG_FORMAT_TEXT (an indented tree) or MG_FORMAT_CSV (depth, step,
 * internal_gas). */
MG_API bool mg_render_trace(const struct mg_gaslog *log, mg_format format,
                            const mg_render_options *options, const mg_output *output,
                            mg_error *error);

/* What to change, each item with its place and the octas at stake. */
MG_API bool mg_render_advice(const struct mg_gaslog *log, const mg_render_options *options,
                             const mg_output *output, mg_error *error);

/* --- Comparing ---
 *
 * These write MG_FORMAT_TEXT, MG_FORMAT_MARKDOWN or MG_FORMAT_JSON. They refuse `focus` and
 * `ignore`, since what they show has been summed already. */

/* What changed, by category, function, line and key. As MG_FORMAT_SVG, MG_FORMAT_PNG or
 * MG_FORMAT_PDF it is a differential flame graph. */
MG_API bool mg_render_diff(const struct mg_diff *diff, mg_format format,
                           const mg_render_options *options, const mg_output *output,
                           mg_error *error);

/* The costs under two schedules side by side, by category. */
MG_API bool mg_render_reprice(const struct mg_repricing *repricing, mg_format format,
                              const mg_render_options *options, const mg_output *output,
                              mg_error *error);

/* A gate's verdict: its causes, worst first, with their cases. As Markdown it fits in a comment on
 * GitHub. */
MG_API bool mg_render_gate(const struct mg_gate *gate, mg_format format,
                           const mg_render_options *options, const mg_output *output,
                           mg_error *error);

/* The outcome and the gas of each unit test, and a table of the package's functions. */
MG_API bool mg_render_tests(const struct mg_test_report *report, mg_format format,
                            const mg_render_options *options, const mg_output *output,
                            mg_error *error);

/* --- JUnit XML --- */

typedef enum mg_junit_verdict {
    MG_JUNIT_PASSED,
    MG_JUNIT_FAILED,
    MG_JUNIT_SKIPPED,
} mg_junit_verdict;

/* The outcome of one test, or of one case of a gate. */
typedef struct mg_junit_case {
    const char *group; /* JUnit's class name, such as the module; may be NULL */
    const char *name;
    mg_junit_verdict verdict;
    const char *message; /* one line on why it failed or was skipped; may be NULL */
    const char *details; /* may be NULL */
    uint64_t gas;        /* in internal units; the suite's property "internal_gas GROUP::NAME" */
} mg_junit_case;

/* It is valid by the schema of Ant's JUnit task, which asks for the time of writing. */
MG_API bool mg_render_junit(const char *suite, const mg_junit_case *cases, size_t count,
                            const mg_output *output, mg_error *error);

/* Returns `text` with control characters and invalid UTF-8 spelled out ("\x1b"), so that it is safe
 * to print on a terminal; line feeds are kept. The caller frees it with mg_free. NULL if memory ran
 * out. */
MG_API char *mg_terminal_text(const char *text);

#endif
