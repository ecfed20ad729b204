#include "base/digest.h"

#include <nettle/sha2.h>
#include <nettle/sha3.h>

void digest_sha2_256(mg_bytes input, uint8_t digest[DIGEST_SIZE]) {
    struct sha256_ctx state;
    sha256_init(&state);
    if (input.size > 0)
        sha256_update(&state, input.size, input.data);
    sha256_digest(&state, DIGEST_SIZE, digest);
}

void digest_sha3_256(mg_bytes input, uint8_t digest[DIGEST_SIZE]) {
    digest_sha3_256_parts(&input, 1, digest);
}

void digest_sha3_256_parts(const mg_bytes *parts, size_t count, uint8_t digest[DIGEST_SIZE]) {
    struct sha3_256_ctx state;
    sha3_256_init(&state);
    for (size_t i = 0; i < count; i++)
        if (parts[i].size > 0)
            sha3_256_update(&state, parts[i].size, parts[i].data);
    sha3_256_digest(&state, DIGEST_SIZE, digest);
}
