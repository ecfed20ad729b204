/* A gate's verdict for people, which render/export/gate_export.c draws on too. */
#ifndef MOVEGAS_RENDER_TEXT_GATE_H
#define MOVEGAS_RENDER_TEXT_GATE_H

#include "render/core/document.h"

#include <movegas/baseline.h>
#include <movegas/findings.h>

/* "same", "failed"... */
const char *verdict_name(mg_verdict verdict);
/* "4 cases, the worst by +7.02%" */
const char *cause_extent(view *v, const mg_gate_cause *cause);

/* In Markdown it is never longer than GitHub lets a comment be. */
void write_gate(const document *doc, const mg_gate *gate, const mg_findings_options *options);

#endif
