/* Copying a module's source into a gas log. These are false if memory runs out. */
#ifndef MOVEGAS_PROFILER_SOURCE_FILL_H
#define MOVEGAS_PROFILER_SOURCE_FILL_H

#include <movegas/gaslog.h>
#include <movegas/move_source.h>

/* A package's module, laid beside the code that ran. */
typedef struct source_match {
    const mg_package *package;
    const mg_package_unit *unit;
    mg_module_source *source; /* NULL if there is no match */
} source_match;

/* Gives the module's functions what the match has for them. Sets `*lacks_lines` if a function that
 * ran is left without. */
bool fill_module(mg_gaslog *log, uint32_t module, const mg_bytecode *code,
                 const source_match *match, bool *lacks_lines);
/* Gives a log that has values the names of the module's parameters and locals. */
bool fill_local_names(mg_gaslog *log, uint32_t module, const source_match *match);
/* Makes the package's named addresses the labels of those that have none. */
bool fill_labels(mg_gaslog *log, const mg_package *package);

#endif
