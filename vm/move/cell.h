/* Cells: the values of global storage that a stage has touched. */
#ifndef MOVEGAS_VM_MOVE_CELL_H
#define MOVEGAS_VM_MOVE_CELL_H

#include "base/hash_index.h"
#include "vm/move/value.h"

/* A resource, or an item that a native keeps under a handle and a key. */
typedef struct mv_cell {
    index_entry entry;
    bool dirty;            /* written through a reference, or put back after being taken */
    bool changed_in_place; /* a delayed field in it has a new value */
    bool exists;
    bool existed; /* before the stage */
    bool is_item;
    mg_address address; /* the account, or the handle */
    mg_bytes key;       /* an item's */
    const mv_type *type;
    void *value;
    void *note;        /* the host's own */
    const void *table; /* likewise, on an item's table */
    /* Kept while hooks are attached; a site's path is NULL if there is none. */
    mg_site placed;       /* the last put or take */
    mg_site grown;        /* the last write that made it larger */
    mg_site written;      /* the last write */
    struct mv_cell *next; /* in `vm->cells`, in the order first touched */
} mv_cell;

/* What the host tells of a resource or an item. */
typedef struct mv_stored {
    bool exists;
    mg_bytes data;        /* needed only until the host is next called */
    uint64_t billed_size; /* the bytes that this read is billed for */
    uint64_t cost;        /* in IO gas */
    void *note;           /* becomes the cell's */
} mv_stored;

/* The resource's cell. A first touch visits the modules of its layout and reads it, but neither
 * charges nor reports the read: then `*first` is set and `*stored` filled. */
mv_cell *mv_resource_cell(mv_vm *vm, const mg_address *address, const mv_type *type, bool *first,
                          mv_stored *stored);
/* Tells the `load` hooks of a resource's first read. */
void mv_report_load(mv_vm *vm, const mv_cell *cell, uint64_t size, uint64_t cost);

/* An item's cell, or NULL if the stage has not touched it. */
mv_cell *mv_find_item(mv_vm *vm, const mg_address *handle, mg_bytes key);
/* Adds it. Returns NULL if the stored value does not decode. */
mv_cell *mv_add_item(mv_vm *vm, const mg_address *handle, mg_bytes key, const mv_type *type,
                     const mv_stored *stored);

/* Move a value into an empty cell, or out of a full one. False if it is not so. Never throw. */
bool mv_cell_put(mv_vm *vm, mv_cell *cell, void *value);
bool mv_cell_take(mv_vm *vm, mv_cell *cell, void *value);

static inline mv_ref mv_cell_borrow(mv_cell *cell) {
    return (mv_ref){cell->value, cell};
}

/* A reference to a value outside global storage. Never throws. */
mv_ref mv_plain_ref(mv_vm *vm, void *target);
/* A native must call this when it writes through a reference. Never throws. */
void mv_mark_written(mv_vm *vm, mv_ref reference, bool grew);

/* The same for a change to a delayed field, which the chain makes without a write by Move code. */
void mv_mark_changed_in_place(mv_vm *vm, mv_ref reference);

/* False if the stage leaves the cell as it found it. Otherwise says how it changed, and where. */
bool mv_cell_change(const mv_cell *cell, mg_write_kind *kind, mg_site *site);

#endif
