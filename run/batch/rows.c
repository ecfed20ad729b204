#include "run/batch/rows.h"

#include "base/decimal.h"
#include "base/file.h"
#include "base/json_write.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* Every row has every column, with nothing or null where it has no value. */
typedef struct row_writer {
    buffer *out;
    bool is_csv;
    bool is_header;
    bool has_cells;
} row_writer;

/* Returns whether the value is to follow. */
static bool begin_cell(row_writer *w, const char *name, bool has_value) {
    if (w->has_cells || !w->is_csv)
        buffer_byte(w->out, w->has_cells ? ',' : '{');
    w->has_cells = true;
    if (w->is_csv) {
        if (w->is_header)
            buffer_text(w->out, name);
        return has_value && !w->is_header;
    }
    buffer_byte(w->out, '"');
    buffer_text(w->out, name);
    buffer_add(w->out, "\":", 2);
    if (!has_value)
        buffer_add(w->out, "null", strlen("null"));
    return has_value;
}

static void put_number(row_writer *w, const char *name, uint64_t number, bool has_value) {
    if (begin_cell(w, name, has_value))
        decimal_write_u64(w->out, number);
}

static void put_flag(row_writer *w, const char *name, bool flag, bool has_value) {
    if (begin_cell(w, name, has_value))
        buffer_text(w->out, flag ? "true" : "false");
}

/* Whether JSON has the text as it is, between quotes. */
static bool needs_no_escape(const char *text) {
    for (const uint8_t *at = (const uint8_t *)text; *at; at++)
        if (*at < ' ' || *at > '~' || *at == '"' || *at == '\\')
            return false;
    return true;
}

static void put_text(row_writer *w, const char *name, const char *text) {
    if (!begin_cell(w, name, text[0]))
        return;
    if (w->is_csv) {
        text_csv(w->out, text);
    } else if (needs_no_escape(text)) {
        buffer_byte(w->out, '"');
        buffer_text(w->out, text);
        buffer_byte(w->out, '"');
    } else {
        json_to_buffer(w->out, json_text(text), JSON_ENSURE_ASCII);
    }
}

static const char *text_of(buffer *text) {
    return text->size ? buffer_string(text) : "";
}

static void put_comparison(row_writer *w, task *t, bool ran) {
    const mg_batch_sums *after = &t->entry.cost;
    uint64_t saving = (t->before.octas_charged - t->before.octas_refunded) -
                      (after->octas_charged - after->octas_refunded);
    put_number(w, "gas_used_before", t->before.gas_used, ran);
    put_number(w, "internal_gas_before", t->before.internal_gas, ran);
    if (begin_cell(w, "saving_octas", t->outcome == TASK_RAN))
        buffer_format(w->out, "%" PRId64, (int64_t)saving);
    put_flag(w, "changed", t->change.size > 0, true);
    put_text(w, "changes", text_of(&t->change));
}

static void put_row(row_writer *w, task *t, bool is_comparison) {
    const mg_batch_entry *entry = &t->entry;
    bool ran = t->outcome >= TASK_OTHER_STATUS;
    put_number(w, "entry", entry->number, true);
    put_number(w, "line", t->item.line, t->item.line > 0);
    put_number(w, "version", entry->version, entry->version > 0);
    put_text(w, "label", text_of(&t->label));
    put_text(w, "function", entry->function);
    put_text(w, "sender", entry->sender);
    put_text(w, "hash", entry->hash);
    put_flag(w, "success", ran && entry->cost.failures == 0, true);
    put_text(w, "vm_status", t->outcome == TASK_ERROR ? "" : entry->note);
    put_number(w, "gas_used", entry->cost.gas_used, ran);
    put_number(w, "gas_unit_price", t->gas_unit_price, ran);
    put_number(w, "octas_charged", entry->cost.octas_charged, ran);
    put_number(w, "internal_gas", entry->cost.internal_gas, ran);
    for (int category = 0; category < MG_CATEGORY_COUNT; category++)
        put_number(w, mg_category_name(category), t->cost.amount[category], ran);
    put_flag(w, "matches_chain", t->mismatch.size == 0, t->is_checked);
    put_text(w, "mismatch", text_of(&t->mismatch));
    if (is_comparison)
        put_comparison(w, t, ran);
    put_text(w, "error", text_of(&t->error));
    put_number(w, "max_gas_needed", t->max_gas_needed, t->max_gas_needed > 0);
    buffer_text(w->out, w->is_csv ? "\n" : "}\n");
}

rows_layout rows_layout_of(const char *path, bool is_comparison) {
    const char *ending = path ? strrchr(path, '.') : NULL;
    return (rows_layout){ending && strcasecmp(ending, ".csv") == 0, is_comparison};
}

void row_format(rows_layout layout, task *done) {
    put_row(&(row_writer){.out = &done->row, .is_csv = layout.is_csv}, done, layout.is_comparison);
}

static bool add_header(rows_file *rows, rows_layout layout, mg_error *error) {
    task blank = {0};
    put_row(&(row_writer){.out = &blank.row, .is_csv = true, .is_header = true}, &blank,
            layout.is_comparison);
    bool ok = buffer_check(&blank.row, error) && rows_add(rows, buffer_bytes(&blank.row), error);
    buffer_free(&blank.row);
    return ok;
}

static bool cannot_write(const rows_file *rows, mg_error *error) {
    return error_system(error, errno, "cannot write %s", rows->path);
}

bool rows_open(rows_file *rows, const char *path, rows_layout layout, uint64_t size,
               mg_error *error) {
    if (!folder_make_for(path, error))
        return false;
    bool is_taken;
    int file = file_open_locked(path, &is_taken, error);
    if (file < 0)
        return false;
    *rows = (rows_file){path, fdopen(file, "ab"), size};
    if (!rows->stream)
        close(file);
    struct stat status;
    if (!rows->stream || fstat(fileno(rows->stream), &status) != 0)
        return cannot_write(rows, error);
    if (S_ISREG(status.st_mode) && (uint64_t)status.st_size < size)
        return error_set(error, MG_ERROR_ARGUMENT,
                         "cannot resume: %s lacks rows that the batch had written", path);
    if (S_ISREG(status.st_mode) && ftruncate(fileno(rows->stream), (off_t)size) != 0)
        return cannot_write(rows, error);
    return size > 0 || !layout.is_csv || add_header(rows, layout, error);
}

bool rows_add(rows_file *rows, mg_bytes row, mg_error *error) {
    if (!rows->stream || row.size == 0)
        return true;
    rows->size += row.size;
    return fwrite(row.data, 1, row.size, rows->stream) == row.size || cannot_write(rows, error);
}

bool rows_sync(rows_file *rows, mg_error *error) {
    return !rows->stream || file_sync(rows->stream) || cannot_write(rows, error);
}

void rows_close(rows_file *rows) {
    if (rows->stream)
        fclose(rows->stream);
    rows->stream = NULL;
}
