/* What every part of libmovegas shares: errors, byte strings and addresses.
 *
 * Rules for the whole API:
 *  - A call that can fail takes an `mg_error *` last and returns false or NULL. The pointer may be
 *    NULL if the cause is of no interest.
 *  - Arguments are borrowed for the length of the call unless a declaration says otherwise.
 *  - What a call opens or makes is the caller's to give to the matching `_close` or `_free`, and
 *    each of those ignores NULL. A pointer to const is lent by the object that it came from.
 *  - The library never prints, never exits and keeps no global state. One thread at a time may use
 *    a handle unless its declaration says otherwise; separate handles are independent.
 *  - Zero always means the default, so start a struct from `{0}`. An options struct whose first
 *    field is `size` starts from its _INIT macro instead. Such a struct may gain fields in a later
 *    release, and `size` tells the library which of them the program knows.
 *  - A struct that only the library makes, one at a time, may gain fields at its end. No other
 *    struct ever changes, so a program runs on every later libmovegas.so.0 without a rebuild.
 *  - Enums may gain values at their end.
 *  - Test an error's `code`, or its cause (cause.h). The wording of messages may change.
 *  - Gas is in internal units and fees are in octas, as whole numbers. */
#ifndef MOVEGAS_BASE_H
#define MOVEGAS_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define MG_API extern "C" __attribute__((visibility("default")))
#else
#define MG_API __attribute__((visibility("default")))
#endif

/* The release of these headers. */
#define MG_VERSION_MAJOR 0
#define MG_VERSION_MINOR 2
#define MG_VERSION_PATCH 0
#define MG_VERSION_STRING "0.2.0"
#define MG_VERSION_NUMBER (MG_VERSION_MAJOR * 1000000 + MG_VERSION_MINOR * 1000 + MG_VERSION_PATCH)
#define MG_VERSION_AT_LEAST(major, minor, patch)                                                   \
    (MG_VERSION_NUMBER >= (major)*1000000 + (minor)*1000 + (patch))

/* The release of the library that is running, in the form of MG_VERSION_STRING. */
MG_API const char *mg_version(void);

typedef enum mg_error_code {
    MG_OK = 0,
    MG_ERROR_MEMORY,      /* an allocation failed */
    MG_ERROR_IO,          /* a file, database or network operation failed */
    MG_ERROR_FORMAT,      /* input is damaged, or is not of the expected format */
    MG_ERROR_ARGUMENT,    /* the request is wrong: an unknown function, an ill-typed argument */
    MG_ERROR_NOT_FOUND,   /* something that was named does not exist */
    MG_ERROR_LIMIT,       /* input is past a stated limit */
    MG_ERROR_UNSUPPORTED, /* movegas cannot do this exactly, so it refuses */
    MG_ERROR_INTERNAL,    /* a check of our own failed: a bug in movegas */
} mg_error_code;

typedef struct mg_error {
    mg_error_code code;
    char message[1024]; /* names the cause and the place; may quote the user's text unescaped */
} mg_error;

/* A view of bytes that someone else owns. */
typedef struct mg_bytes {
    const uint8_t *data;
    size_t size;
} mg_bytes;

/* Frees memory that a declaration tells the caller to free. NULL is ignored. */
MG_API void mg_free(void *memory);

enum {
    MG_HASH_SIZE = 32, /* of a transaction's hash */
    MG_ADDRESS_SIZE = 32,
    MG_ADDRESS_TEXT_SIZE = 67, /* "0x", 64 digits and a terminator */
};

typedef struct mg_address {
    uint8_t bytes[MG_ADDRESS_SIZE]; /* big-endian */
} mg_address;

/* Reads 1 to 64 hex digits of either case, with or without "0x". */
MG_API bool mg_address_parse(const char *text, mg_address *address, mg_error *error);

/* Whether the address is one of 0x0 to 0xf, which are written in their short form. */
MG_API bool mg_address_is_special(const mg_address *address);

/* Writes the canonical form: "0x0" to "0xf", or "0x" and all 64 digits. Every name that the library
 * hands out spells addresses this way. Returns `text`. */
MG_API char *mg_address_format(const mg_address *address, char text[MG_ADDRESS_TEXT_SIZE]);

#endif
