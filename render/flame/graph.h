/* A log's graph for an export that asks for fields. Pictures, which are not exact, always have
 * them.
 */
#ifndef MOVEGAS_RENDER_FLAME_GRAPH_H
#define MOVEGAS_RENDER_FLAME_GRAPH_H

#include "render/flame/flame.h"

/* As graph_build. `with_fields` splits charges by field, and names them as an author would. */
bool graph_build_with(flame *f, view *v, graph_shape shape, bool with_fields);

#endif
