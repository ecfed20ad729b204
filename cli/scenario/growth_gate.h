/* The gate's checks of a scenario's growth: its classes, and its breaking points. */
#ifndef MOVEGAS_CLI_SCENARIO_GROWTH_GATE_H
#define MOVEGAS_CLI_SCENARIO_GROWTH_GATE_H

#include "cli/batch/gate.h"

#include <movegas/growth.h>

extern const option_group growth_gate_options; /* --max-class, --fail-below */

/* Notes each step's class in `now`, unless that is NULL, and fills in the checks of `gate`. */
bool growth_gate_check(invocation *cli, const mg_growth *growth, mg_baseline *now,
                       gate_input *gate);
/* Prints the checks that failed. Takes over `result`, and returns it with those added. */
json_t *growth_gate_report(invocation *cli, const gate_input *gate, json_t *result);

#endif
