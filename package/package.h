/* What the files that implement <movegas/package.h> share. */
#ifndef MOVEGAS_PACKAGE_PACKAGE_H
#define MOVEGAS_PACKAGE_PACKAGE_H

#include "base/arena.h"
#include "base/buffer.h"

#include <movegas/package.h>

enum {
    AP_MAX_PACKAGE_FILE = 8 << 20,    /* a source, a map or a manifest, unpacked */
    AP_MAX_PACKAGE_BYTES = 128 << 20, /* all of them together */
    AP_MAX_FOLDER_ENTRIES = 4096,
};

typedef struct ap_names {
    const char **items;
    size_t count;
} ap_names;

typedef struct ap_units {
    mg_package_unit *items;
    size_t count;
} ap_units;

struct mg_package {
    arena pool;
    mg_package_info info;
    ap_units modules;
    ap_units scripts;
    mg_named_address *addresses;

    const char *root; /* the folder with Move.toml, or NULL */
    mg_bytes manifest;
    const char *source_digest;
    bool is_dev_build;
    ap_names dependency_names;
    bool was_moved; /* an address was replaced */

    bool has_dependencies; /* they have been read */
    ap_units dependencies;
    struct ap_found_unit *found; /* dependencies that were read one by one */
};

mg_package *ap_new_package(mg_error *error);
/* Returns the package if `ok`; otherwise frees it and returns NULL. */
mg_package *ap_finish_package(mg_package *package, bool ok);

/* --- Files. All that these give lies in the package's pool. --- */

const char *ap_package_path(mg_package *package, mg_error *error, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* Keeps a terminated copy, within AP_MAX_PACKAGE_BYTES. */
bool ap_package_keep(mg_package *package, mg_bytes *bytes, mg_error *error);
/* A missing file is empty. */
bool ap_package_read(mg_package *package, const char *path, mg_bytes *content, mg_error *error);
/* The sorted names that end in `suffix`, without it; hidden ones are left out. A missing folder is
 * empty. */
bool ap_package_list(mg_package *package, const char *folder, const char *suffix, ap_names *names,
                     mg_error *error);

/* --- The manifest and BuildInfo.yaml --- */

/* A string of the manifest's [package] section; empty if it has none. */
mg_bytes ap_manifest_field(mg_bytes manifest, const char *key);
bool ap_read_build_info(mg_package *package, mg_error *error);

/* Finds the author's file for each unit, and sets `stale_source`. */
bool ap_match_sources(mg_package *package, mg_error *error);

/* The address of a package that this one depends on. */
bool ap_dependency_address(mg_package *package, const char *name, mg_address *address,
                           mg_error *error);

#endif
