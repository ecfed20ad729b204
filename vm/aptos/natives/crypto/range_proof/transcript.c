/* Merlin 1.0 frames its messages with three operations of STROBE 1.0.2, on Keccak-f[1600]. */
#include "vm/aptos/natives/crypto/range_proof/transcript.h"

#include <string.h>

enum {
    RATE = 166, /* the bytes of a block, at 128 bits of security */
    /* The flags of STROBE's operations. */
    META_AD = 0x12,
    AD = 0x02,
    PRF = 0x07,
};

static uint8_t *sponge_bytes(ap_transcript *transcript) {
    return (uint8_t *)transcript->sponge.a;
}

static void end_block(ap_transcript *transcript) {
    uint8_t *bytes = sponge_bytes(transcript);
    bytes[transcript->position] ^= transcript->operation_start;
    bytes[transcript->position + 1] ^= 0x04; /* these two are the padding of cSHAKE */
    bytes[RATE + 1] ^= 0x80;
    sha3_permute(&transcript->sponge);
    transcript->position = 0;
    transcript->operation_start = 0;
}

static void absorb(ap_transcript *transcript, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) {
        sponge_bytes(transcript)[transcript->position++] ^= ((const uint8_t *)data)[i];
        if (transcript->position == RATE)
            end_block(transcript);
    }
}

static void operate(ap_transcript *transcript, uint8_t flags, const void *data, size_t size) {
    const uint8_t header[] = {transcript->operation_start, flags};
    transcript->operation_start = transcript->position + 1;
    absorb(transcript, header, sizeof header);
    absorb(transcript, data, size);
}

static void announce(ap_transcript *transcript, const char *label, size_t size) {
    uint32_t length = (uint32_t)size;
    operate(transcript, META_AD, label, strlen(label));
    absorb(transcript, &length, sizeof length);
}

void ap_transcript_start(ap_transcript *transcript, mg_bytes domain) {
    static const char first_block[] = "\x01\xA8\x01\x00\x01\x60STROBEv1.0.2";
    static const char protocol[] = "Merlin v1.0";
    *transcript = (ap_transcript){0};
    memcpy(sponge_bytes(transcript), first_block, sizeof first_block);
    sha3_permute(&transcript->sponge);
    operate(transcript, META_AD, protocol, strlen(protocol));
    ap_transcript_append(transcript, "dom-sep", domain.data, domain.size);
}

void ap_transcript_append(ap_transcript *transcript, const char *label, const void *message,
                          size_t size) {
    announce(transcript, label, size);
    operate(transcript, AD, message, size);
}

/* Output starts a new block. Absorbing each byte that is given out clears it in the sponge. */
void ap_transcript_challenge(ap_transcript *transcript, const char *label, uint8_t *bytes,
                             size_t size) {
    announce(transcript, label, size);
    operate(transcript, PRF, NULL, 0);
    if (transcript->position != 0)
        end_block(transcript);
    for (size_t i = 0; i < size; i++) {
        bytes[i] = sponge_bytes(transcript)[transcript->position];
        absorb(transcript, &bytes[i], 1);
    }
}
