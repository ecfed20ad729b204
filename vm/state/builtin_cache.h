/* The built-in chain's state in the user's cache folder. The cache only saves time, so whatever
 * goes wrong here is no error: the caller makes the state anew. */
#ifndef MOVEGAS_VM_STATE_BUILTIN_CACHE_H
#define MOVEGAS_VM_STATE_BUILTIN_CACHE_H

#include <movegas/state.h>

/* `recipe` stands for all that the state was made from. NULL if the file is missing or damaged. */
mg_state *builtin_cache_open(const char *recipe);
void builtin_cache_save(const char *recipe, mg_state *state);

/* Whether a file of the cache folder is such a state, of this or another release. */
bool is_builtin_cache_name(const char *name);

#endif
