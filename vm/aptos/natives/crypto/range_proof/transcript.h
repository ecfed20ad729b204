/* A Merlin transcript: it takes in a proof's messages, and gives challenges that depend on them. */
#ifndef MOVEGAS_APTOS_NATIVES_RANGE_PROOF_TRANSCRIPT_H
#define MOVEGAS_APTOS_NATIVES_RANGE_PROOF_TRANSCRIPT_H

#include <movegas/base.h>
#include <nettle/sha3.h>

typedef struct ap_transcript {
    struct sha3_state sponge;
    uint8_t position;        /* of the next byte in the sponge */
    uint8_t operation_start; /* one past where the last operation began, or 0 in an earlier block */
} ap_transcript;

void ap_transcript_start(ap_transcript *transcript, mg_bytes domain);
void ap_transcript_append(ap_transcript *transcript, const char *label, const void *message,
                          size_t size);
void ap_transcript_challenge(ap_transcript *transcript, const char *label, uint8_t *bytes,
                             size_t size);

#endif
