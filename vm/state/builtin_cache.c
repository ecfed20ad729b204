/* The file is a genesis file and then its CRC-32. Its name holds the hash of its recipe. */
#include "vm/state/builtin_cache.h"

#include "base/bcs.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/hex.h"
#include "vm/state/genesis.h"

#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#define NAME_START "builtin-"
#define NAME_END ".blob"

enum {
    CHECKSUM_SIZE = 4,
    NAME_HASH_SIZE = 8,
};

/* For the caller to free; or NULL. */
static char *path_of(const char *recipe) {
    uint8_t hash[DIGEST_SIZE];
    digest_sha3_256(text_bytes(recipe), hash);
    char digits[2 * NAME_HASH_SIZE + 1];
    char name[sizeof NAME_START + sizeof digits + sizeof NAME_END];
    snprintf(name, sizeof name, NAME_START "%s" NAME_END,
             hex_format((mg_bytes){hash, NAME_HASH_SIZE}, digits));
    char *folder = path_of_cache(NULL);
    char *path = folder ? path_join(folder, name, NULL) : NULL;
    free(folder);
    return path;
}

static uint64_t checksum_of(const buffer *content) {
    return crc32_z(0, content->data, content->size);
}

mg_state *builtin_cache_open(const char *recipe) {
    char *path = path_of(recipe);
    buffer file = {0};
    mg_state *state = NULL;
    if (path && file_read(path, GENESIS_MAX_SIZE, &file, NULL) && file.size > CHECKSUM_SIZE) {
        file.size -= CHECKSUM_SIZE;
        bcs_reader end = bcs_open((mg_bytes){file.data + file.size, CHECKSUM_SIZE});
        if (bcs_read_uint(&end, CHECKSUM_SIZE) == checksum_of(&file))
            state = genesis_open(&file, path, NULL);
    }
    buffer_free(&file);
    free(path);
    return state;
}

void builtin_cache_save(const char *recipe, mg_state *state) {
    char *path = path_of(recipe);
    buffer file = {0};
    if (path && folder_make_for(path, NULL) && genesis_write(state, &file, NULL)) {
        bcs_write_uint(&file, checksum_of(&file), CHECKSUM_SIZE);
        if (!file.failed)
            file_write(path, buffer_bytes(&file), NULL);
    }
    buffer_free(&file);
    free(path);
}

bool is_builtin_cache_name(const char *name) {
    const char *ending = strrchr(name, '.');
    return strncmp(name, NAME_START, strlen(NAME_START)) == 0 && ending &&
           strcmp(ending, NAME_END) == 0;
}
