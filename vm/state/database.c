#include "vm/state/database.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    BUSY_TIMEOUT_MS = 30000,
    BUSY_PAUSE_MS = 5
};

typedef struct prepared {
    const char *sql;
    sqlite3_stmt *statement;
} prepared;

struct database {
    sqlite3 *handle;
    const database_format *format;
    prepared *statements;
    size_t statement_count, statement_capacity;
    buffer row_bytes;
    char path[];
};

/* A commit that fails leaves the system's reason with the file, not with the connection. */
static int system_cause(const database *db) {
    int cause = sqlite3_system_errno(db->handle);
    if (!cause)
        sqlite3_file_control(db->handle, NULL, SQLITE_FCNTL_LAST_ERRNO, &cause);
    return cause;
}

static bool report(const database *db, int status, mg_error *error) {
    int kind = status & 0xFF;
    const char *name = db->format->name;
    if (kind == SQLITE_NOMEM)
        return error_memory(error);
    if (kind == SQLITE_NOTADB)
        return error_set(error, MG_ERROR_FORMAT, "%s is not a movegas %s", db->path, name);
    if (kind == SQLITE_CORRUPT || kind == SQLITE_ERROR)
        return error_set(error, MG_ERROR_FORMAT, "the %s %s is damaged: %s", name, db->path,
                         sqlite3_errmsg(db->handle));
    int cause = kind == SQLITE_IOERR ? system_cause(db) : 0;
    if (cause)
        return error_system(error, cause, "cannot use the %s %s", name, db->path);
    return error_set(error, MG_ERROR_IO, "cannot use the %s %s: %s", name, db->path,
                     kind == SQLITE_BUSY       ? "another process keeps it locked"
                     : kind == SQLITE_READONLY ? "it or its folder is read-only"
                                               : sqlite3_errstr(status));
}

bool database_damaged(const database *db, mg_error *error) {
    return error_set(error, MG_ERROR_FORMAT, "the %s %s is damaged: a stored value is malformed",
                     db->format->name, db->path);
}

bool database_execute(database *db, const char *sql, mg_error *error) {
    int status = sqlite3_exec(db->handle, sql, NULL, NULL, NULL);
    return status == SQLITE_OK || report(db, status, error);
}

/* SQLite does not wait for other processes by itself when it changes the journal's mode. */
bool database_start_log(database *db, mg_error *error) {
    int status = SQLITE_BUSY;
    for (int waited = 0; status == SQLITE_BUSY && waited < BUSY_TIMEOUT_MS;
         waited += BUSY_PAUSE_MS) {
        if (waited)
            sqlite3_sleep(BUSY_PAUSE_MS);
        status = sqlite3_exec(db->handle, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL",
                              NULL, NULL, NULL);
    }
    return status == SQLITE_OK || report(db, status, error);
}

void database_end_log(database *db) {
    sqlite3_busy_timeout(db->handle, 0);
    database_execute(db, "PRAGMA journal_mode = DELETE", NULL);
    sqlite3_busy_timeout(db->handle, BUSY_TIMEOUT_MS);
}

static bool connect_file(database *db, bool create, mg_error *error) {
    /* Without "./", a relative path could be read as a URI or as ":memory:". */
    buffer name = {0};
    buffer_format(&name, "%s%s", *db->path && *db->path != '/' ? "./" : "", db->path);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (create ? SQLITE_OPEN_CREATE : 0);
    const char *text = buffer_string(&name);
    int status = name.failed ? SQLITE_NOMEM : sqlite3_open_v2(text, &db->handle, flags, NULL);
    buffer_free(&name);
    if (status != SQLITE_OK)
        return report(db, status, error);
    /* The file may be a stranger's, so nothing in it is allowed to run. */
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    if (db->format->shared_log && !database_start_log(db, error))
        return false;
    sqlite3_busy_timeout(db->handle, BUSY_TIMEOUT_MS);
    return true;
}

database *database_open(const char *path, const database_format *format, bool create,
                        mg_error *error) {
    size_t size = strlen(path) + 1;
    database *db = calloc(1, sizeof *db + size);
    if (!db) {
        (void)error_memory(error);
        return NULL;
    }
    memcpy(db->path, path, size);
    db->format = format;
    if (connect_file(db, create, error))
        return db;
    database_close(db);
    return NULL;
}

void database_close(database *db) {
    if (!db)
        return;
    for (size_t i = 0; i < db->statement_count; i++)
        sqlite3_finalize(db->statements[i].statement);
    sqlite3_close(db->handle);
    free(db->statements);
    buffer_free(&db->row_bytes);
    free(db);
}

bool database_inspect(database *db, bool *is_blank, mg_error *error) {
    database_row row;
    if (!database_get(db,
                      SQL("SELECT application_id, user_version, (SELECT count(*) FROM"
                          " sqlite_master) FROM pragma_application_id, pragma_user_version"),
                      &row, error))
        return false;
    const database_format *format = db->format;
    int32_t id = (int32_t)row.columns[0].number;
    int32_t version = (int32_t)row.columns[1].number;
    *is_blank = id == 0 && row.columns[2].number == 0;
    if (!*is_blank && (id != format->id || version < 1))
        return error_set(error, MG_ERROR_FORMAT, "%s is not a movegas %s", db->path, format->name);
    if (version > format->version)
        return error_set(error, MG_ERROR_UNSUPPORTED,
                         "the %s %s is from a newer movegas (format %d; this one reads %d)",
                         format->name, db->path, version, format->version);
    return true;
}

bool database_lay_out(database *db, mg_error *error) {
    char marks[96];
    snprintf(marks, sizeof marks, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             db->format->id, db->format->version);
    return database_execute(db, marks, error) && database_execute(db, db->format->schema, error);
}

bool database_begin(database *db, mg_error *error) {
    return database_execute(db, "BEGIN IMMEDIATE", error);
}

bool database_end(database *db, bool keep, mg_error *error) {
    if (keep && database_execute(db, "COMMIT", error))
        return true;
    if (!sqlite3_get_autocommit(db->handle))
        database_execute(db, "ROLLBACK", NULL);
    return false;
}

static int prepare(database *db, const char *sql, sqlite3_stmt **statement) {
    for (size_t i = 0; i < db->statement_count; i++) {
        if (db->statements[i].sql == sql) {
            *statement = db->statements[i].statement;
            return SQLITE_OK;
        }
    }
    if (!ARRAY_RESERVE(db->statements, db->statement_capacity, db->statement_count + 1))
        return SQLITE_NOMEM;
    int status = sqlite3_prepare_v2(db->handle, sql, -1, statement, NULL);
    if (status == SQLITE_OK)
        db->statements[db->statement_count++] = (prepared){sql, *statement};
    return status;
}

static int bind_value(sqlite3_stmt *statement, int place, const database_value *value) {
    if (value->kind == DATABASE_NUMBER)
        return sqlite3_bind_int64(statement, place, (sqlite3_int64)value->number);
    if (value->kind == DATABASE_NULL)
        return sqlite3_bind_null(statement, place);
    const void *data = value->bytes.size ? (const void *)value->bytes.data : "";
    return sqlite3_bind_blob64(statement, place, data, value->bytes.size, SQLITE_STATIC);
}

static bool read_row(sqlite3_stmt *statement, database_row *row, mg_error *error) {
    *row = (database_row){.found = true};
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        int type = sqlite3_column_type(statement, i);
        if (type == SQLITE_INTEGER) {
            row->columns[i] = db_number((uint64_t)sqlite3_column_int64(statement, i));
        } else if (type != SQLITE_NULL) {
            const uint8_t *data = sqlite3_column_blob(statement, i);
            if (!data && sqlite3_errcode(sqlite3_db_handle(statement)) == SQLITE_NOMEM)
                return error_memory(error);
            size_t size = data ? (size_t)sqlite3_column_bytes(statement, i) : 0;
            row->columns[i] = db_bytes((mg_bytes){data, size});
        }
    }
    return true;
}

bool database_each(database *db, const database_query *query, database_visitor *visit,
                   void *context, mg_error *error) {
    sqlite3_stmt *statement = NULL;
    int status = prepare(db, query->sql, &statement);
    for (int i = 0; status == SQLITE_OK && i < sqlite3_bind_parameter_count(statement); i++)
        status = bind_value(statement, i + 1, &query->parameters[i]);
    bool going = status == SQLITE_OK || report(db, status, error);
    while (going && (status = sqlite3_step(statement)) == SQLITE_ROW) {
        database_row row;
        going = !visit || (read_row(statement, &row, error) && visit(context, &row, error));
    }
    going = going && (status == SQLITE_DONE || report(db, status, error));
    sqlite3_reset(statement);
    return going;
}

bool database_run(database *db, const database_query *query, mg_error *error) {
    return database_each(db, query, NULL, NULL, error);
}

typedef struct first_row {
    buffer *bytes;
    database_row *row;
} first_row;

static bool keep_first(void *context, const database_row *row, mg_error *error) {
    first_row *first = context;
    if (first->row->found)
        return true;
    *first->row = *row;
    size_t size = 0;
    for (size_t i = 0; i < COUNT_OF(row->columns); i++)
        size += row->columns[i].bytes.size;
    buffer_clear(first->bytes);
    uint8_t *room = buffer_extend(first->bytes, size);
    if (!room)
        return error_memory(error);
    for (size_t i = 0; i < COUNT_OF(row->columns); i++) {
        mg_bytes *bytes = &first->row->columns[i].bytes;
        if (bytes->size)
            bytes->data = memcpy(room, bytes->data, bytes->size);
        room += bytes->size;
    }
    return true;
}

bool database_get(database *db, const database_query *query, database_row *row, mg_error *error) {
    *row = (database_row){0};
    return database_each(db, query, keep_first, &(first_row){&db->row_bytes, row}, error);
}
