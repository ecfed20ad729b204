/* Cryptographic hashes. They come from Nettle, which needs no start-up and never allocates. */
#ifndef MOVEGAS_BASE_DIGEST_H
#define MOVEGAS_BASE_DIGEST_H

#include <movegas/base.h>

enum {
    DIGEST_SIZE = 32
};

void digest_sha2_256(mg_bytes input, uint8_t digest[DIGEST_SIZE]);
void digest_sha3_256(mg_bytes input, uint8_t digest[DIGEST_SIZE]);
/* The hash of `count` byte strings, one after the other. */
void digest_sha3_256_parts(const mg_bytes *parts, size_t count, uint8_t digest[DIGEST_SIZE]);

#endif
