/* #[expected_failure], and how a test's end is judged. */
#ifndef MOVEGAS_RUN_TEST_EXPECTATION_H
#define MOVEGAS_RUN_TEST_EXPECTATION_H

#include "run/test/declarations.h"
#include "vm/move/vm.h"

typedef struct ap_expectation {
    bool fails;
    mg_status status; /* MG_STATUS_NONE if any failure will do */
    bool has_code;    /* an abort code, or a minor status */
    uint64_t code;
    const mg_package_unit *location; /* NULL if any module will do */
} ap_expectation;

/* From a test's attributes. False if they cannot be worked out. */
bool ap_read_expectation(declaration_index *index, const module_declarations *within,
                         ap_span attributes, ap_expectation *expected);

/* `failure` is NULL for a test that returned. */
bool ap_is_as_expected(const ap_expectation *expected, const mv_failure *failure);
/* Appends how the two differ. */
void ap_write_surprise(buffer *out, const ap_expectation *expected, const mv_failure *failure);

#endif
