/* The gas log: where the gas of one transaction, or of many, went.
 *
 * A log is self-contained, and it balances: its instructions, natives and charges add up to its
 * totals, to the internal unit and the octa. The library hands out no log that does not.
 *
 * Read its fields freely, from any number of threads; change it only through the calls here. No
 * string is NULL or holds a NUL, and every index is in range or is MG_NONE where that is allowed.
 * Strings are users' text, and need not be UTF-8: escape them for wherever they go.
 *
 * profiler.h makes logs, query.h answers questions about them, and merge.h adds them up. */
#ifndef MOVEGAS_GASLOG_H
#define MOVEGAS_GASLOG_H

#include <movegas/hooks.h>

/* The version of the file format that this release writes, and the newest that it reads. */
#define MG_GASLOG_VERSION 1

/* An index that points at nothing. */
#define MG_NONE UINT32_MAX

/* --- Amounts --- */

/* An exact sum of money: octas + millionths / 1,000,000. So -0.25 is {-1, 750000}. Gas is worth
 * what its own transaction paid for it, which lets logs with different gas prices add up. */
typedef struct mg_money {
    int64_t octas;
    uint32_t millionths;
} mg_money;

MG_API mg_money mg_money_add(mg_money a, mg_money b);
MG_API mg_money mg_money_subtract(mg_money a, mg_money b);
/* Negative, zero or positive, as `a` is less than, equal to or greater than `b`. */
MG_API int mg_money_compare(mg_money a, mg_money b);

/* Gas in internal units, and what it is worth. */
typedef struct mg_gas {
    uint64_t units;
    mg_money worth;
} mg_gas;

typedef enum mg_category {
    /* In internal units: */
    MG_CATEGORY_INTRINSIC,    /* with surcharges */
    MG_CATEGORY_DEPENDENCIES, /* loading modules */
    MG_CATEGORY_EXECUTION,    /* instructions, the types they build, and natives */
    MG_CATEGORY_IO_READS,
    MG_CATEGORY_IO_WRITES, /* state writes, events and the transaction's own bytes */
    /* In octas: */
    MG_CATEGORY_STORAGE_FEE,
    MG_CATEGORY_STORAGE_REFUND,
    MG_CATEGORY_COUNT,
} mg_category;

/* "intrinsic", "dependencies", "execution", "io_reads", "io_writes", "storage_fee" or
 * "storage_refund"; "" for any other number. */
MG_API const char *mg_category_name(mg_category category);

/* Every kind of cost that something has. */
typedef struct mg_cost {
    uint64_t amount[MG_CATEGORY_COUNT];
    uint64_t gas; /* the sum of the categories that are in internal units */
    mg_money net; /* what that gas is worth, plus the storage fee, minus the refund */
} mg_cost;

/* --- Code --- */

/* A module or script whose code ran. Two versions of one module are two entries. */
typedef struct mg_log_module {
    const char *name; /* "0x1::coin", or "<script>" */
    mg_bytes bytecode;
    const char *file; /* the name of its source file, such as "coin.move"; or "" */
    /* Why it, or some of its functions, have no source lines; "" if all have, or none were sought.
     */
    const char *no_source;
} mg_log_module;

/* A function that ran, whatever its type arguments. */
typedef struct mg_log_function {
    const char *name; /* "0x1::coin::transfer", or "<script>" */
    uint32_t module;
    uint32_t definition; /* its index among the module's function definitions */
    uint32_t instruction_count;
    bool is_native;
    bool is_entry;
    /* Without source these are 0, "" and empty. Lines count from 1. See mg_function_line. */
    uint32_t first_line;   /* the line that `source` starts with: the function's signature */
    const char *source;    /* its whole lines, each ended by "\n" */
    const uint32_t *lines; /* for each instruction, a line within `source` */
    size_t line_count;     /* instruction_count, or 0 */
} mg_log_function;

/* The source line of an instruction, or 0 if unknown. MG_OFFSET_ENTRY gives the first line. */
MG_API uint32_t mg_function_line(const mg_log_function *function, uint32_t offset);

/* The text of one of its lines, without the line end; empty if the log does not have it. */
MG_API mg_bytes mg_function_line_text(const mg_log_function *function, uint32_t line);

/* What one instruction was charged on one call path. */
typedef struct mg_log_instruction {
    uint16_t offset; /* or MG_OFFSET_ENTRY, whose opcode is MG_OP_CREATE_TY */
    uint8_t opcode;
    uint64_t count;
    mg_gas cost;
    uint64_t type_count; /* the type charges that it made, besides */
    mg_gas type_cost;
} mg_log_instruction;

/* A node of the call tree. A parent comes before its children. */
typedef struct mg_log_path {
    uint32_t parent;      /* MG_NONE if the chain itself made the call */
    uint32_t call_offset; /* the calling instruction in the parent */
    uint32_t function;
    const char *type_arguments; /* "<A, B>", or "" */
    const char *name;           /* the function's name and type arguments together */
    uint64_t calls;
    mg_gas native_cost;                     /* for a native, all that it charged as execution */
    const mg_log_instruction *instructions; /* those charged: entry first, then by offset */
    size_t instruction_count;
} mg_log_path;

/* A place in the code. `path` is MG_NONE where the chain acted outside any Move function. */
typedef struct mg_log_site {
    uint32_t path;
    uint32_t offset;
} mg_log_site;

/* --- Charges for anything but code --- */

typedef enum mg_charge_kind {
    MG_CHARGE_INTRINSIC,   /* name: "intrinsic", or a surcharge such as "keyless" */
    MG_CHARGE_DEPENDENCY,  /* name: "ADDRESS::module" */
    MG_CHARGE_LOAD,        /* name: the slot's type */
    MG_CHARGE_TRANSACTION, /* its own bytes; name: "transaction" */
    MG_CHARGE_EVENT,       /* name: the event's type */
    MG_CHARGE_WRITE,       /* name: the slot's type, or the module's own name */
} mg_charge_kind;

/* One thing that was paid for, with both its gas and its storage fee. In a merged log it stands for
 * all `count` of one kind, name and site: figures are their sums, and each part of the slot's
 * identity is kept only where all agree. */
typedef struct mg_log_charge {
    mg_charge_kind kind;
    const char *name;
    mg_log_site site; /* the code that caused it */
    uint64_t count;
    uint64_t size;   /* in bytes: of the module, value (the new one), event or transaction */
    mg_gas gas;      /* in the category that mg_charge_category gives */
    uint64_t fee;    /* octas */
    uint64_t waived; /* octas that a free quota covered besides */
    uint64_t refund;

    /* For a load or a write: */
    mg_slot_kind slot_kind;
    const char *address;  /* the account, or the table's handle; "" if there are several */
    mg_bytes item_key;    /* a table item's key, in BCS; empty if there are several */
    const char *key_type; /* a table item's key type, or "" */
    const char *owner;    /* what holds the table, "ADDRESS::TYPE.field", where known; or "" */
    bool is_absent;       /* a load that found nothing */

    /* For a write: */
    mg_write_kind write_kind;
    bool is_unchanged; /* it wrote back the value that was there */
    uint64_t key_size;
    uint64_t old_size;
    uint64_t changed_bytes;
} mg_log_charge;

/* The category of a charge's gas. */
MG_API mg_category mg_charge_category(mg_charge_kind kind);

/* --- The log --- */

/* A name for an address. */
typedef struct mg_label {
    const char *address; /* in canonical form */
    const char *name;
} mg_label;

/* Data that another part of a program keeps in the log's file. */
typedef struct mg_attachment {
    const char *name;
    mg_bytes data;
} mg_attachment;

/* In a merged log, amounts are sums and peaks are maxima. A field that describes the transaction is
 * kept if all transactions agree on it, and is otherwise 0, "" or empty. */
typedef struct mg_gaslog {
    uint64_t transactions; /* 1, unless merged */
    uint64_t failures;     /* how many of them did not succeed */
    bool is_merged;
    bool is_partial; /* a snapshot of a running transaction: its totals are its parts so far */
    bool has_trace;

    /* What ran, and on what. See mg_run_info. */
    const char *hash;   /* "0x" and 64 digits */
    const char *sender; /* in canonical form */
    const char *kind;
    const char *function;
    const char *state;
    uint64_t ledger_version;      /* the lowest */
    uint64_t last_ledger_version; /* the highest */
    uint64_t chain_id;
    uint64_t max_gas;
    uint64_t gas_unit_price;
    uint64_t gas_version;
    uint64_t gas_scaling_factor;
    const mg_gas_parameter *schedule; /* by name */
    size_t schedule_size;
    const char *const *assumptions;
    size_t assumption_count;

    /* How it ended. See mg_run_totals. */
    bool discarded;
    const char *vm_status;
    const char *stop_phase; /* "" on success */
    mg_log_site stop;       /* its path is MG_NONE unless Move code failed; always so if merged */
    uint64_t gas_used;      /* in gas units, storage fee included, as the chain rounds them */
    uint64_t execution_gas_units; /* the fee statement's figures, each rounded up */
    uint64_t io_gas_units;
    uint64_t octas_charged; /* gas_used at the transaction's price, before any refund */
    mg_cost total;
    uint64_t free_event_bytes;
    uint64_t free_write_bytes;
    uint64_t peak_memory;
    const mg_headroom *headroom;
    size_t headroom_count;

    /* Where it went. */
    const mg_log_module *modules;
    size_t module_count;
    const mg_log_function *functions;
    size_t function_count;
    const mg_log_path *paths;
    size_t path_count;
    const mg_log_charge *charges; /* in the order charged, unless merged */
    size_t charge_count;

    const mg_label *labels; /* by address, one each */
    size_t label_count;
    const mg_attachment *attachments; /* by name */
    size_t attachment_count;

    const struct mg_log_origin *origins; /* private: see mg_gaslog_place */
    size_t origin_count;

    /* How it failed, for programs to test. Both are 0 on success, and in a log of movegas 0.1. */
    uint64_t failure_status; /* an mg_status */
    uint64_t abort_code;
    uint64_t traversal_gas; /* the part of execution that no key of the schedule prices; or 0 */

    const struct mg_log_detail *details; /* private: see mg_query_fields */
    size_t detail_count;
} mg_gaslog;

/* NULL is ignored. */
MG_API void mg_gaslog_free(mg_gaslog *log);

/* Reads a `.gaslog` file. A trace stays on disk: the log keeps the file open. */
MG_API mg_gaslog *mg_gaslog_read(const char *path, mg_error *error);
/* The same from memory, which is copied. */
MG_API mg_gaslog *mg_gaslog_decode(mg_bytes data, mg_error *error);

/* Writes the file whole or not at all. Equal logs give equal bytes. */
MG_API bool mg_gaslog_write(const mg_gaslog *log, const char *path, mg_error *error);
/* The same to memory. The caller frees `*data` with mg_free. */
MG_API bool mg_gaslog_encode(const mg_gaslog *log, uint8_t **data, size_t *size, mg_error *error);

/* Names an address, in place of any name that it had. */
MG_API bool mg_gaslog_label(mg_gaslog *log, const mg_address *address, const char *name,
                            mg_error *error);
/* Adds to the assumptions, unless the same text is there. */
MG_API bool mg_gaslog_assume(mg_gaslog *log, const char *assumption, mg_error *error);
/* Keeps a copy of `data` under `name`, in place of any other. Merging drops attachments. */
MG_API bool mg_gaslog_attach(mg_gaslog *log, const char *name, mg_bytes data, mg_error *error);

/* Looks a name up in the log's schedule. False if it is not there. */
MG_API bool mg_gaslog_parameter(const mg_gaslog *log, const char *name, uint64_t *value);

/* --- Places in the source --- */

/* A place that an editor can open. What the log does not know is "" or 0. */
typedef struct mg_source_place {
    const char *package; /* the name in its Move.toml */
    const char *path;    /* from the folder of that Move.toml: "sources/pool/Pool.move" */
    uint32_t line;
    uint32_t column; /* in Unicode characters, from 1 */
} mg_source_place;

/* Where the expression starts that an instruction came from. An offset that is no instruction's,
 * such as MG_OFFSET_ENTRY or MG_NONE, gives the place of the function's name. */
MG_API mg_source_place mg_gaslog_place(const mg_gaslog *log, uint32_t function, uint32_t offset);

/* The `path` of a function's file where that is known, and otherwise its module's `file`. */
MG_API const char *mg_gaslog_file(const mg_gaslog *log, uint32_t function);

/* The whole text of a function that has no `source` because no source map fits its code; or "".
 * The text starts on `*first_line`. It may be of another release than the code that ran. */
MG_API const char *mg_gaslog_unmapped_source(const mg_gaslog *log, uint32_t function,
                                             uint32_t *first_line);

/* --- The trace --- */

typedef enum mg_row_kind {
    MG_ROW_GROUP,  /* a heading, such as "dependencies"; its cost is that of the rows below it */
    MG_ROW_FRAME,  /* a call; its cost is that of the rows below it, or the native's own */
    MG_ROW_STEP,   /* an instruction, or a type charge ("create_ty") */
    MG_ROW_TARGET, /* where a branch went: "@" and `offset`; costs nothing */
    MG_ROW_CHARGE, /* one of the log's charges */
} mg_row_kind;

/* A row of the trace, which lists all execution and IO gas as an indented tree: the total at depth
 * 0, then intrinsic, dependencies, each call that the chain made, and ledger writes. */
typedef struct mg_trace_row {
    mg_row_kind kind;
    uint32_t depth;
    /* "copy_loc", "@6", "0x1::m::f<T>", "load<ADDRESS::TYPE>"; valid until the next row */
    const char *text;
    uint64_t cost;
    uint32_t path;   /* the frame's own, or the one that the row is in; or MG_NONE */
    uint32_t offset; /* of a step or target */
    uint8_t opcode;  /* of a step */
    uint32_t charge; /* for MG_ROW_CHARGE; otherwise MG_NONE */
} mg_trace_row;

typedef struct mg_trace mg_trace;

/* A cursor over the rows. Fails if the log has no trace, or if the trace is damaged or does not add
 * up to the totals. The log must outlive it. */
MG_API mg_trace *mg_trace_open(const mg_gaslog *log, mg_error *error);
/* False at the end, with the error's code MG_OK, or on a failure. */
MG_API bool mg_trace_next(mg_trace *trace, mg_trace_row *row, mg_error *error);
/* How many rows there are in all. */
MG_API uint64_t mg_trace_size(const mg_trace *trace);
MG_API void mg_trace_close(mg_trace *trace);

#endif
