/* Running a scenario from its text. Its paths are relative to the project's root. */
#ifndef MOVEGAS_TESTS_STUDIES_H
#define MOVEGAS_TESTS_STUDIES_H

#include "tests/support/program.h"

#include <movegas/scenario.h>

#define MARKET "tests/packages/market"
#define GROWTH "examples/move/growth"

/* What it found, as JSON that lasts until the program ends; or NULL, with the error. `options` may
 * be NULL. */
json_t *test_try_study(mg_bytes text, const mg_scenario_options *options, mg_error *error);
/* The same for one that must succeed. */
json_t *test_study(const char *text);
/* The message of one that must fail, from the colon after the file's name. */
const char *test_study_error(const char *text);

#endif
