/* 0x1::table. Every native but the first has the type arguments <Key, Value, Box<Value>>. */
#include "vm/aptos/natives/table_owner.h"

/* These abort codes are older than std::error, and have their category in the low byte. */
enum {
    ALREADY_EXISTS = 0x6407,
    NOT_FOUND = 0x6507,
};

typedef struct ap_table {
    mg_address handle;
    ap_table_note note; /* its types are NULL until it is opened */
    bool is_new;        /* this transaction made it, so the state has none of its items */
    UT_hash_handle hh;
} ap_table;

/* An item, with what its use is about to cost. */
typedef struct item_access {
    mv_cell *cell;
    size_t key_size;
    bool first;  /* use of the item in this stage */
    bool stored; /* the state has it; known on the first use only */
    size_t stored_size;
    uint64_t memory; /* to count against the quota */
} item_access;

/* --- Tables --- */

/* A table that was filled before it was stored gets its owner only now. */
void ap_finish_tables(ap_context *context) {
    if (!context->vm->observed)
        return;
    for (ap_table *table = context->natives->tables; table; table = table->hh.next)
        if (table->note.key_type && !table->note.owner)
            table->note.owner = ap_find_table_owner(context, &table->handle);
}

void ap_free_tables(ap_natives *state) {
    HASH_CLEAR(hh, state->tables);
}

static ap_table *table_of(const mv_call *call, const mg_address *handle) {
    ap_natives *state = ap_state(call);
    ap_table *table;
    HASH_FIND(hh, state->tables, handle, sizeof *handle, table);
    if (table)
        return table;
    table = mv_allocated(call->vm, arena_new(ap_context_of(call)->pool, ap_table, 1));
    table->handle = *handle;
    HASH_ADD(hh, state->tables, handle, sizeof *handle, table);
    if (!TABLE_ADDED(table))
        mv_out_of_memory(call->vm);
    return table;
}

static const ap_table *open_table(const mv_call *call) {
    ap_table *table = table_of(call, ap_arg_address(call, 0));
    if (table->note.key_type)
        return table;
    mv_need_layout(call->vm, mv_type_arg(call, 0));
    mv_need_layout(call->vm, mv_type_arg(call, 2));
    table->note.key_type = mv_type_arg(call, 0);
    table->note.value_type = mv_type_arg(call, 1);
    if (call->vm->observed)
        table->note.owner = ap_find_table_owner(ap_context_of(call), &table->handle);
    return table;
}

/* --- Items --- */

static void report_load(mv_vm *vm, const ap_table *table, const item_access *access) {
    mg_slot slot = {
        .kind = MG_SLOT_TABLE_ITEM,
        .address = table->handle,
        .name = mv_type_text(vm, table->note.value_type),
        .item_key = access->cell->key,
        .key_type = mv_type_text(vm, table->note.key_type),
        .owner = table->note.owner ? table->note.owner : "",
    };
    MV_NOTIFY(vm, load, mv_here(vm), &slot, access->stored, access->stored_size, 0);
}

static mg_bytes keep_bytes(const mv_call *call, mg_bytes bytes) {
    return (mg_bytes){memcpy(ap_keep(call, bytes.size), bytes.data, bytes.size), bytes.size};
}

/* The key under which the state has the item. In a session or case of movegas 0.1, that may be
 * another than the chain's: see closure_layout.h. */
static mg_bytes stored_key(const mv_call *call, const ap_table *table, mg_bytes key) {
    if (!mv_type_arg(call, 0)->holds_closures)
        return key;
    key = keep_bytes(call, key);
    mg_bytes legacy;
    if (!mv_serialize_legacy(call->vm, mv_type_arg(call, 0), mv_arg(call, 1), &legacy) ||
        bytes_equal(key, legacy))
        return key;
    legacy = keep_bytes(call, legacy);
    return ap_has_legacy_item(ap_context_of(call), &table->handle, key, legacy) ? legacy : key;
}

static void load_item(const mv_call *call, const ap_table *table, mg_bytes key,
                      item_access *access) {
    mv_stored stored = ap_read_item(ap_context_of(call), &table->handle, key, table->is_new);
    access->first = true;
    access->stored = stored.exists;
    access->stored_size = stored.exists ? stored.data.size : 0;
    access->cell = mv_add_item(call->vm, &table->handle, key, mv_type_arg(call, 2), &stored);
    if (!access->cell)
        mv_fail_with(call->vm, MG_STATUS_VM_EXTENSION_ERROR,
                     "a table item is not of its table's type");
    access->cell->table = &table->note;
    if (call->vm->observed)
        report_load(call->vm, table, access);
}

static item_access find_item(const mv_call *call) {
    mv_vm *vm = call->vm;
    const ap_table *table = open_table(call);
    mg_bytes key;
    if (!mv_serialize(vm, mv_type_arg(call, 0), mv_arg(call, 1), MV_SIGNER_TAGGED, &key))
        mv_fail_with(vm, MG_STATUS_VM_EXTENSION_ERROR, "a table key cannot be serialised");
    key = stored_key(call, table, key);
    item_access access = {.cell = mv_find_item(vm, &table->handle, key), .key_size = key.size};
    if (!access.cell)
        load_item(call, table, key, &access);
    if (access.cell->type != mv_type_arg(call, 2))
        mv_fail_with(vm, MG_STATUS_INTERNAL_TYPE_ERROR,
                     "one table handle is used with two value types");

    const ap_rules *rules = ap_rules_of(call);
    bool counts = access.first || !rules->fix_table_memory_double_counting;
    if (rules->fix_memory_tracking && counts && access.cell->exists)
        access.memory = mv_heap_size(vm, access.cell->type, access.cell->value);
    return access;
}

/* Charges the base price, finds the item, and charges for its key and its read. */
static mv_cell *use_item(mv_call *call, uint64_t base, uint64_t per_key_byte) {
    ap_charge(call, base);
    item_access access = find_item(call);
    ap_charge(call, gas_times(per_key_byte, access.key_size));
    if (access.memory > 0)
        mv_charge_memory(call, access.memory);
    AP_CHARGE(call, TABLE_COMMON_LOAD_BASE);
    if (access.first && access.stored) {
        AP_CHARGE_LINEAR(call, TABLE_COMMON_LOAD_BASE_NEW, TABLE_COMMON_LOAD_PER_BYTE,
                         ap_in_whole_pages(access.stored_size));
        ap_charge_loaded_value(call, access.cell);
    } else if (access.first) {
        AP_CHARGE_LINEAR(call, TABLE_COMMON_LOAD_BASE_NEW, TABLE_COMMON_LOAD_FAILURE, 1);
    }
    return access.cell;
}

#define USE_ITEM(call, name)                                                                       \
    use_item(call, AP_PRICE(call, TABLE_##name##_BASE),                                            \
             AP_PRICE(call, TABLE_##name##_PER_BYTE_SERIALIZED))

/* --- The natives --- */

static void new_table_handle(mv_call *call) {
    AP_CHARGE(call, TABLE_NEW_TABLE_HANDLE_BASE);
    mv_type_tag(call->vm, mv_type_arg(call, 0)); /* both must be within the limit on tags */
    mv_type_tag(call->vm, mv_type_arg(call, 1));
    mg_address handle = ap_numbered_address(call, ap_state(call)->new_table_count++);
    /* A user's transaction can run only once, so no earlier one had this handle. */
    table_of(call, &handle)->is_new = ap_context_of(call)->user != NULL;
    ap_return_address(call, &handle);
}

static void add_box(mv_call *call) {
    if (!mv_cell_put(call->vm, USE_ITEM(call, ADD_BOX), mv_arg(call, 2)))
        mv_abort(call->vm, ALREADY_EXISTS);
}

static void borrow_box(mv_call *call) {
    mv_cell *cell = USE_ITEM(call, BORROW_BOX);
    if (!cell->exists)
        mv_abort(call->vm, NOT_FOUND);
    *(mv_ref *)mv_result(call, 0) = mv_cell_borrow(cell);
}

static void contains_box(mv_call *call) {
    mv_return_u64(call, 0, USE_ITEM(call, CONTAINS_BOX)->exists);
}

static void remove_box(mv_call *call) {
    if (!mv_cell_take(call->vm, USE_ITEM(call, REMOVE_BOX), mv_result(call, 0)))
        mv_abort(call->vm, NOT_FOUND);
}

static void destroy_empty_box(mv_call *call) {
    AP_CHARGE(call, TABLE_DESTROY_EMPTY_BOX_BASE);
    open_table(call);
}

static void drop_unchecked_box(mv_call *call) {
    AP_CHARGE(call, TABLE_DROP_UNCHECKED_BOX_BASE);
}

static const ap_native natives[] = {
    {"new_table_handle", "<2> -> address", new_table_handle},
    {"add_box", "<3> &mut {address}, T0, T2 ->", add_box},
    {"borrow_box", "<3> &{address}, T0 -> &T2", borrow_box},
    {"borrow_box_mut", "<3> &mut {address}, T0 -> &mut T2", borrow_box},
    {"contains_box", "<3> &{address}, T0 -> bool", contains_box},
    {"remove_box", "<3> &mut {address}, T0 -> T2", remove_box},
    {"destroy_empty_box", "<3> &{address} ->", destroy_empty_box},
    {"drop_unchecked_box", "<3> {address} ->", drop_unchecked_box},
    {0},
};

const ap_native_module ap_table_module = {.natives = natives, .finishes_unpaid = true};
