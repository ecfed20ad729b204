/* What the files that implement <movegas/package.h> share. */
#ifndef MOVEGAS_PACKAGE_PACKAGE_H
#define MOVEGAS_PACKAGE_PACKAGE_H

#include "base/arena.h"
#include "base/buffer.h"

#include <movegas/package.h>

enum {
    MAX_PACKAGE_FILE = 8 << 20,    /* a source, a map or a manifest, unpacked */
    MAX_PACKAGE_BYTES = 128 << 20, /* all of them together */
    MAX_FOLDER_ENTRIES = 4096,
    MAX_LOCAL_PACKAGES = 256,
};

typedef struct name_list {
    const char **items;
    size_t count;
} name_list;

typedef struct unit_list {
    mg_package_unit *items;
    size_t count;
} unit_list;

/* An entry of a table in Move.toml. */
typedef struct manifest_entry {
    const char *name;
    const char *value;
    struct manifest_entry *next;
} manifest_entry;

/* As 0x1::code numbers them. */
typedef enum upgrade_policy {
    POLICY_ARBITRARY,
    POLICY_COMPATIBLE,
    POLICY_IMMUTABLE,
} upgrade_policy;

typedef struct package_manifest {
    const char *folder; /* NULL if there is no Move.toml; then the rest is empty */
    mg_bytes text;
    const char *name;
    upgrade_policy policy;
    manifest_entry *addresses; /* the value is "_" for one that is left open */
    manifest_entry *locals;    /* local dependencies, each with its path as written */
    manifest_entry *dev_locals;
} package_manifest;

/* A package that this one reaches through `local` dependencies alone. */
typedef struct local_package {
    const char *name;
    const char *folder;
    package_manifest manifest;
    struct local_package *next;
} local_package;

/* An address that was replaced without compiling. */
typedef struct address_move {
    mg_address from;
    mg_address to;
} address_move;

typedef struct move_list {
    address_move *items;
    size_t count;
} move_list;

typedef struct source_file {
    const char *path;
    const char *relative_path; /* from the package's folder */
    mg_bytes text;
    mg_bytes compiled_text; /* the build's copy, if that differs in line ends at most */
    struct source_file *next;
} source_file;

/* The author's file for a module or script. */
typedef struct unit_path {
    const char *package;
    const char *name;
    const char *relative_path;
    struct unit_path *next;
} unit_path;

struct mg_package {
    arena pool;
    mg_package_info info;
    unit_list modules;
    unit_list scripts;
    mg_named_address *addresses;

    package_manifest manifest;
    local_package *locals; /* each after those that it depends on */
    const char *source_digest;
    bool is_dev_build;
    name_list dependency_names;
    name_list given_names; /* of the addresses that the compiler was given beside the manifest */
    unit_path *paths;
    mg_bytes saved_metadata; /* the file; its data is NULL until it has been read */
    move_list moves;         /* from the addresses as compiled to those that it has now */

    /* What has been worked out for the present addresses. */
    bool has_dependency_list;
    const mg_package_dependency *dependency_list;
    mg_bytes metadata[MG_ARTIFACTS_ALL + 1];
    bool has_dependencies; /* their modules have been read */
    unit_list dependencies;
    struct found_unit *found;                 /* dependencies that were read one by one */
    struct module_declarations *declarations; /* of the modules whose source has been parsed */
};

mg_package *package_new(mg_error *error);
/* Returns the package if `ok`; otherwise frees it and returns NULL. */
mg_package *package_finish(mg_package *package, bool ok);

bool name_list_has(const name_list *names, const char *name);

/* --- package_files.c. All that these give lies in the package's pool. --- */

/* Formats a path, or any other text of at most PATH_MAX bytes. */
const char *package_path(mg_package *package, mg_error *error, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* Keeps a terminated copy, within MAX_PACKAGE_BYTES. */
bool package_keep(mg_package *package, mg_bytes *bytes, mg_error *error);
/* A missing file is empty. */
bool package_read(mg_package *package, const char *path, mg_bytes *content, mg_error *error);
/* The sorted names that end in `suffix`, without it; hidden ones are left out. A missing folder is
 * empty. */
bool package_list(mg_package *package, const char *folder, const char *suffix, name_list *names,
                  mg_error *error);
/* The Move files of the package in `folder` that a build like this one compiles. */
bool package_read_sources(mg_package *package, const char *folder, source_file **files,
                          mg_error *error);

/* --- manifest.c, build_info.c --- */

/* Reads FOLDER/Move.toml, if there is one. */
bool package_read_manifest(mg_package *package, const char *folder, package_manifest *manifest,
                           mg_error *error);
bool package_read_build_info(mg_package *package, mg_error *error);

/* --- build_folder.c --- */

/* Sets `*unit` to some module of a dependency, or to NULL if the build holds none. */
bool package_module_of(mg_package *package, const char *dependency, const mg_package_unit **unit,
                       mg_error *error);

/* --- dependencies.c --- */

/* Follows the manifests' `local` dependencies, and sets `locals`. The framework is left out. */
bool package_find_locals(mg_package *package, mg_error *error);

/* --- staleness.c --- */

/* Finds the author's file for each module and script, and whether the build is stale. */
bool package_match_sources(mg_package *package, mg_error *error);

/* --- relocate.c --- */

/* The address that one of the build has now. */
mg_address package_moved_address(const mg_package *package, const mg_address *compiled);
/* Gives a dependency's module, as the build holds it, the addresses that the package has now. */
bool package_move_dependency(mg_package *package, mg_package_unit *unit, mg_error *error);

#endif
