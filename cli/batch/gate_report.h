/* What a command with the gate's options prints and writes about its verdict. */
#ifndef MOVEGAS_CLI_BATCH_GATE_REPORT_H
#define MOVEGAS_CLI_BATCH_GATE_REPORT_H

#include "cli/batch/gate.h"

/* Whether an option asks for the verdict in any form but text and JUnit. */
bool wants_gate_reports(const invocation *cli);
/* Prints the verdict and writes those forms. `is_new` says that the baseline was only just written.
 */
bool report_gate(invocation *cli, const mg_gate *gate, bool is_new);

/* `gate` is NULL for these two if nothing was compared. */
bool report_junit(invocation *cli, const gate_input *input, const mg_gate *gate);
/* The result's "baseline"; or NULL, with the error. */
json_t *describe_gate(invocation *cli, const gate_input *input, const mg_gate *gate);

#endif
