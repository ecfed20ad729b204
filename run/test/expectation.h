/* Judging how a test ended by its #[expected_failure]. `failure` is NULL if the test returned. */
#ifndef MOVEGAS_RUN_TEST_EXPECTATION_H
#define MOVEGAS_RUN_TEST_EXPECTATION_H

#include "base/buffer.h"

#include <movegas/move_source.h>
#include <movegas/testing.h>

bool ended_as_expected(const mg_declaration *test, const mg_test_failure *failure);
/* Appends what was expected and what happened. */
void write_unexpected_end(buffer *out, const mg_declaration *test, const mg_test_failure *failure);

#endif
