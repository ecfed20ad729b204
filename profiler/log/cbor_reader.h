/* Pulls CBOR items one by one out of libcbor's streaming decoder, which allocates nothing. */
#ifndef MOVEGAS_PROFILER_LOG_CBOR_READER_H
#define MOVEGAS_PROFILER_LOG_CBOR_READER_H

#include "base/buffer.h"

typedef enum token_type {
    TOKEN_FAULT, /* damaged, cut short, or of indefinite length */
    TOKEN_NUMBER,
    TOKEN_TEXT,
    TOKEN_BYTES,
    TOKEN_ARRAY,
    TOKEN_MAP,
    TOKEN_TAG,
    TOKEN_BOOL,
    TOKEN_NULL,
    TOKEN_OTHER, /* a negative number, a float or `undefined` */
} token_type;

typedef struct token {
    token_type type;
    uint64_t number; /* or a count, a tag or a truth value */
    mg_bytes bytes;  /* within the input */
} token;

/* After the first fault `problem` is set, `offset` stays, and every token is TOKEN_FAULT. */
typedef struct cbor_reader {
    mg_bytes input;
    size_t offset;
    const char *problem;
} cbor_reader;

/* Records a fault, unless one is recorded already. `problem` must be a literal. */
void cbor_fail(cbor_reader *in, const char *problem);

/* The count of an array or a map is never more than the bytes that are left. */
token cbor_next(cbor_reader *in);
/* Any other type is a fault, and gives zeros. */
token cbor_expect(cbor_reader *in, token_type type);
/* Passes over a whole item, however deep. */
void cbor_skip(cbor_reader *in);

#endif
