/* A 0x1::code::PackageMetadata in BCS, as the chain and package-metadata.bcs hold it. */
#ifndef MOVEGAS_PACKAGE_METADATA_H
#define MOVEGAS_PACKAGE_METADATA_H

#include "base/bcs.h"
#include "package/package.h"

#include <zlib.h>

enum {
    GZIP_WINDOW = 16 + MAX_WBITS
};

typedef struct stored_module {
    mg_bytes name;
    mg_bytes source; /* these two are compressed */
    mg_bytes source_map;
} stored_module;

/* It points into what was read. The two readers stand at the counts of their lists. */
typedef struct stored_package {
    mg_bytes bytes;
    mg_bytes name;
    mg_bytes source_digest;
    bcs_reader modules;
    bcs_reader dependencies;
    size_t extension_offset; /* within the input: where the dependencies end */
} stored_package;

stored_package stored_package_read(bcs_reader *in);
stored_module stored_module_read(bcs_reader *in);
bool stored_dependency_address(const stored_package *stored, const char *name, mg_address *address);

/* Reads the build's package-metadata.bcs. Its `bytes` are empty if there is none, or if it is
 * damaged or was left by another build. */
bool package_saved_metadata(mg_package *package, stored_package *saved, mg_error *error);

#endif
