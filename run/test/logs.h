/* The gas logs of a report of tests. */
#ifndef MOVEGAS_RUN_TEST_LOGS_H
#define MOVEGAS_RUN_TEST_LOGS_H

#include "base/arena.h"

#include <movegas/test.h>

/* Gives every log its source lines. `published` may be NULL. */
bool add_test_sources(const mg_test_report *report, mg_package *package, mg_package *published,
                      mg_error *error);
/* Adds to a failed test's message where it stopped, as far as its log has sources. False if memory
 * runs out. */
bool place_test_failure(mg_test *test, arena *pool);
void free_test_logs(const mg_test_report *report);

#endif
