/* What a log knows of a charge besides its figures: its bytes by field, and better names.
 *
 * A log holds bytes only. Queries turn them into gas and fees, so those always add up. */
#ifndef MOVEGAS_PROFILER_LOG_DETAIL_H
#define MOVEGAS_PROFILER_LOG_DETAIL_H

#include "base/arena.h"

#include <movegas/gaslog.h>

enum {
    /* Of one charge in one transaction. Bytes past them count for the nearest field that fits. */
    DETAIL_MAX_FIELDS = 1024,
    DETAIL_MAX_MERGED_FIELDS = 1 << 16,
    DETAIL_MAX_DEPTH = 512,
    READ_PAGE_SIZE = 4096, /* a read pays for whole pages */
};

/* These numbers are stored in files. */
typedef enum log_field_kind {
    LOG_FIELD_VALUE, /* the whole value or event; its type is "", and stands for the charge's */
    LOG_FIELD_GROUP, /* the group that was paid for with its first member's load */
    LOG_FIELD_MEMBER,
    LOG_FIELD_NAMED, /* a struct's field */
    LOG_FIELD_VARIANT,
    LOG_FIELD_ELEMENT, /* all the elements of a vector */
} log_field_kind;

/* A node of a value's tree. A parent comes before its children, whose bytes it does not count. */
typedef struct log_field {
    const char *name; /* of a field or a variant; otherwise "" */
    const char *type;
    uint32_t parent; /* or MG_NONE */
    uint8_t kind;
    uint8_t width;     /* of written unsigned integers: the bytes that the greatest needs */
    uint64_t count;    /* how many values it stands for */
    uint64_t size;     /* bytes read or written */
    uint64_t old_size; /* bytes that a write replaced */
    uint64_t changed;  /* bytes of `size` that differ from those which they replaced */
} log_field;

/* The object that a slot belongs to. In a merged log each part is kept only where all agree. */
typedef struct log_object {
    const char *kind; /* the type that best says what it is; "" if the slot is no object's */
    mg_bytes owner;   /* an address */
    bool is_senders;
    mg_bytes asset; /* for a fungible store, the address of its metadata */
    const char *symbol;
} log_object;

typedef struct mg_log_detail {
    bool is_known;
    const log_field *fields;
    size_t field_count;
    uint64_t slot_gas;     /* the part of the charge's gas that does not depend on size */
    uint64_t slot_deposit; /* likewise, of its fee or refund */
    uint64_t padding;      /* bytes that rounding a read up to whole pages adds */
    uint64_t idle_deposit; /* what deleting the slot would refund, where a write left it blank */
    const char *key;       /* a table item's key as Move would spell it; or "" */
    log_object object;
} log_detail;

extern const log_detail NO_DETAIL;

/* Of one of the log's own charges. Never NULL. */
static inline const log_detail *detail_of(const mg_gaslog *log, const mg_log_charge *charge) {
    return log->detail_count ? &log->details[charge - log->charges] : &NO_DETAIL;
}

/* Whether there is one for each charge or none, and each one's bytes add up to its charge's. */
bool details_are_sound(const mg_gaslog *log);

/* --- Merging. These are false if memory runs out. --- */

/* The details of equal charges added up. It is known only if all of them are. */
typedef struct detail_sum {
    log_detail detail;
    log_field *fields; /* the detail's, owned */
    size_t capacity;
} detail_sum;

/* Texts are copied into `pool`. */
bool detail_sum_add(detail_sum *sum, const log_detail *more, bool is_first, arena *pool);
/* Gives the sum with its fields, in `pool`, in an order that depends on their content alone. */
bool detail_sum_result(const detail_sum *sum, log_detail *result, arena *pool);

#endif
