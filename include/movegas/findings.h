/* Reports for other tools: an editor's list of places, code scanning, and a pull request.
 *
 *     mg_findings_options options = MG_FINDINGS_OPTIONS_INIT;
 *     options.format = MG_FORMAT_SARIF;
 *     mg_render_advice_as(log, &options, &(mg_output){.path = "gas.sarif"}, &error);
 *
 * Each call here is that of render.h without "_as". It takes MG_FORMAT_JSON, MG_FORMAT_GNU,
 * MG_FORMAT_SARIF and MG_FORMAT_GITHUB, besides the formats of that call. Places have a line, a
 * column in Unicode characters, and a path from the folder of their package. */
#ifndef MOVEGAS_FINDINGS_H
#define MOVEGAS_FINDINGS_H

#include <movegas/render.h>

typedef struct mg_findings_options {
    size_t size;
    mg_format format;
    const mg_render_options *render; /* may be NULL */
    /* Folders to put before paths, so that they open from elsewhere: "DIR" for every package, or
     * "PACKAGE=DIR" for the one of that name. The last that fits is taken. */
    const char *const *roots;
    size_t root_count;
    /* The file that a finding with no place in the sources is shown at; by default "Move.toml". */
    const char *fallback_path;
} mg_findings_options;

#define MG_FINDINGS_OPTIONS_INIT                                                                   \
    { .size = sizeof(mg_findings_options), .format = MG_FORMAT_GNU }

/* Rows with no place in the sources are findings only if no row has one. */
MG_API bool mg_render_top_as(const struct mg_gaslog *log, const char *by, bool total,
                             const mg_findings_options *options, const mg_output *output,
                             mg_error *error);
/* A finding for each line that cost anything. */
MG_API bool mg_render_list_as(const struct mg_gaslog *log, const char *function,
                              const mg_findings_options *options, const mg_output *output,
                              mg_error *error);
MG_API bool mg_render_advice_as(const struct mg_gaslog *log, const mg_findings_options *options,
                                const mg_output *output, mg_error *error);
/* A finding for each line whose cost changed. */
MG_API bool mg_render_diff_as(const struct mg_diff *diff, const mg_findings_options *options,
                              const mg_output *output, mg_error *error);
/* A finding for each reason that the gate failed. */
MG_API bool mg_render_gate_as(const struct mg_gate *gate, const mg_findings_options *options,
                              const mg_output *output, mg_error *error);

#endif
