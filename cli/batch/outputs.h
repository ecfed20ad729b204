/* Keeping a command from overwriting what it reads. */
#ifndef MOVEGAS_CLI_BATCH_OUTPUTS_H
#define MOVEGAS_CLI_BATCH_OUTPUTS_H

#include "cli/cli.h"

/* Fails if an option names a file to write that an operand or another option names too. */
bool check_outputs(invocation *cli);

#endif
