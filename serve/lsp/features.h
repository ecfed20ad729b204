/* What the editor shows for a document. Each returns the protocol's result, or NULL if memory runs
 * out. */
#ifndef MOVEGAS_SERVE_LSP_FEATURES_H
#define MOVEGAS_SERVE_LSP_FEATURES_H

#include "serve/lsp/document.h"

#define OPEN_REPORT_COMMAND "movegas.openReport"

json_t *inlay_hints(const document *self, const json_t *params);
json_t *code_lenses(const document *self);
json_t *hover(const document *self, const json_t *params);
json_t *diagnostics(const document *self);

#endif
