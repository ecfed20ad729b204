/* What a module's source text says and its bytecode does not: attributes, and the line of each
 * instruction. The test runner (test.h) and sources.h are built on this, and most programs need
 * only those. */
#ifndef MOVEGAS_MOVE_SOURCE_H
#define MOVEGAS_MOVE_SOURCE_H

#include <movegas/bytecode.h>
#include <movegas/package.h>
#include <movegas/status.h>

/* --- Attributes --- */

/* A function or a struct. */
typedef struct mg_declaration {
    const struct mg_declaration *next;
    const char *name;
    uint32_t line;
    bool is_function;
    bool is_test;
    bool is_test_only; /* it is marked so, or its module is */
    bool uses_randomness;
    mg_bytes group; /* of a #[resource_group_member]: the group's StructTag in BCS; else empty */

    /* The rest is of a test. */
    const char *obstacle;        /* why its attributes cannot be worked out; or NULL */
    const mg_address *arguments; /* one for each parameter */
    size_t argument_count;
    bool expects_failure;
    mg_status expected_status; /* MG_STATUS_NONE if any failure will do */
    bool has_expected_code;    /* an abort code, or a minor status */
    uint64_t expected_code;
    const mg_package_unit *expected_location; /* NULL if any module will do */
} mg_declaration;

/* Lists what a module of the package or of a dependency declares, in the order of its source. The
 * package owns the list. The error is MG_ERROR_NOT_FOUND if the build lacks that source. */
MG_API bool mg_package_declarations(mg_package *package, const mg_package_unit *unit,
                                    const mg_declaration **first, mg_error *error);

/* --- The functions of any text --- */

typedef struct mg_function_extent {
    const char *module; /* "" in a script */
    const char *name;
    uint32_t first_line; /* that of its name */
    uint32_t last_line;
} mg_function_extent;

/* The extent lasts for the call. */
typedef bool mg_function_visitor(void *user, const mg_function_extent *function, mg_error *error);

/* Visits the functions that a Move file declares, in order. The text may be any bytes, such as
 * those of a file that is being edited: a function whose braces are open ends before the next. */
MG_API bool mg_move_functions(mg_bytes text, mg_function_visitor *visit, void *user,
                              mg_error *error);

/* --- Lines --- */

typedef struct mg_module_source mg_module_source;

/* Lays the source of a package's module or script beside `code`, which may have been compiled from
 * other text or for another address. Both are borrowed until it is closed. It fails only if memory
 * runs out. */
MG_API mg_module_source *mg_module_source_open(const mg_package_unit *unit, const mg_bytecode *code,
                                               mg_error *error);
MG_API void mg_module_source_close(mg_module_source *source);

/* Why it does not give lines for all of the code, as a clause such as "it has no source map"; or
 * NULL if it does. */
MG_API const char *mg_module_source_misfit(const mg_module_source *source);

/* Lines and columns count from 1, and columns count Unicode characters. */
typedef struct mg_function_source {
    const char *text; /* whole lines, each ended by "\n"; "" if the source lacks the function */
    uint32_t first_line;
    uint32_t name_column;
    bool is_same_code; /* the function was compiled from this text */
    bool has_lines;    /* the source map fits, and the next two have an item for each instruction */
    const uint32_t *lines;
    const uint32_t *columns;
    const char *const *local_names; /* where it has lines: of the parameters, then the locals */
    size_t local_name_count;
} mg_function_source;

/* Of the function with this index in `code`. It lasts as long as `source`. NULL if memory runs out.
 */
MG_API const mg_function_source *mg_module_source_function(mg_module_source *source, size_t index,
                                                           mg_error *error);

#endif
