/* Some builds of compiler v2 made their source maps before a last pass that deletes instructions,
 * so a map's offsets run ahead of the code. This finds the deletions again. */
#ifndef MOVEGAS_PROFILER_REALIGN_H
#define MOVEGAS_PROFILER_REALIGN_H

#include "profiler/source_lines.h"

/* Does nothing unless some function's map is too long for its code. Then it corrects the maps of
 * all, and fails unless every call, operator and field access lies on text that spells it. */
bool realign(module_source *source, const mg_bytecode *code, mg_error *error);

#endif
