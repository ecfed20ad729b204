/* A versioned SQLite file. No statement stays open between calls, so no lock does. */
#ifndef MOVEGAS_VM_STATE_DATABASE_H
#define MOVEGAS_VM_STATE_DATABASE_H

#include "base/buffer.h"

typedef struct database database;

typedef struct database_format {
    const char *name; /* "session" */
    int32_t id;       /* SQLite's application id */
    int32_t version;
    const char *schema;
    bool shared_log; /* write-ahead logging: faster, but the folder must be writable */
} database_format;

/* An empty `path` makes a private, temporary database. */
database *database_open(const char *path, const database_format *format, bool create,
                        mg_error *error);
/* Ends a transaction that is still open by rolling it back. NULL is ignored. */
void database_close(database *db);

/* Refuses a foreign or newer file. `*is_blank` tells if it has no tables yet. */
bool database_inspect(database *db, bool *is_blank, mg_error *error);
/* Makes the tables of a blank file. Call it inside a transaction. */
bool database_lay_out(database *db, mg_error *error);

/* Runs statements that return no rows. */
bool database_execute(database *db, const char *sql, mg_error *error);
/* Turns write-ahead logging on, with commits that do not wait for the disk. */
bool database_start_log(database *db, mg_error *error);
/* Turns it off, which leaves one file again. It does nothing while another process has the file
 * open. */
void database_end_log(database *db);

/* Waits for other writers. */
bool database_begin(database *db, mg_error *error);
/* Commits if `keep`, else rolls back. True if it committed. */
bool database_end(database *db, bool keep, mg_error *error);

/* A parameter or a column. Text passes as bytes. Numbers stay below 2^63. */
typedef struct database_value {
    enum {
        DATABASE_NULL,
        DATABASE_NUMBER,
        DATABASE_BYTES
    } kind;
    uint64_t number;
    mg_bytes bytes;
} database_value;

static inline database_value db_number(uint64_t number) {
    return (database_value){.kind = DATABASE_NUMBER, .number = number};
}

static inline database_value db_bytes(mg_bytes bytes) {
    return (database_value){.kind = DATABASE_BYTES, .bytes = bytes};
}

/* NULL in place of no bytes. */
static inline database_value db_optional(mg_bytes bytes) {
    return bytes.size ? db_bytes(bytes) : (database_value){0};
}

typedef struct database_query {
    const char *sql; /* a literal: its address finds the prepared statement */
    database_value parameters[6];
} database_query;

#define SQL(text, ...) (&(database_query){.sql = (text), __VA_OPT__(.parameters = {__VA_ARGS__})})

typedef struct database_row {
    bool found;
    database_value columns[6];
} database_row;

bool database_run(database *db, const database_query *query, mg_error *error);
/* The first row, valid until the next database_get. */
bool database_get(database *db, const database_query *query, database_row *row, mg_error *error);
typedef bool database_visitor(void *context, const database_row *row, mg_error *error);
bool database_each(database *db, const database_query *query, database_visitor *visit,
                   void *context, mg_error *error);

/* Reports that a row holds what we never write. Returns false. */
bool database_damaged(const database *db, mg_error *error);

#endif
