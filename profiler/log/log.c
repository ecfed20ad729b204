/* The life of a log, and the few ways to change one. */
#include "profiler/log/log.h"

#include <stdio.h>
#include <stdlib.h>

const mg_gaslog EMPTY_LOG = {
    .hash = "",
    .sender = "",
    .kind = "",
    .function = "",
    .state = "",
    .vm_status = "",
    .stop_phase = "",
    .stop = {MG_NONE, 0},
};

mg_gaslog *log_new(mg_error *error) {
    log_store *store = malloc(sizeof *store);
    if (!store) {
        (void)error_memory(error);
        return NULL;
    }
    *store = (log_store){.log = EMPTY_LOG};
    return &store->log;
}

mg_gaslog *log_copy(const mg_gaslog *log, mg_error *error) {
    uint8_t *data = NULL;
    size_t size = 0;
    if (!mg_gaslog_encode(log, &data, &size, error))
        return NULL;
    mg_gaslog *copy = mg_gaslog_decode((mg_bytes){data, size}, error);
    mg_free(data);
    return copy;
}

void mg_gaslog_free(mg_gaslog *log) {
    if (!log)
        return;
    log_store *store = store_of(log);
    for (size_t i = 0; i < store->hold_count; i++)
        shared_release(store->holds[i]);
    spool_free(&store->trace);
    free(store->charges);
    arena_free(&store->pool);
    free(store);
}

uint32_t mg_function_line(const mg_log_function *function, uint32_t offset) {
    return offset < function->line_count ? function->lines[offset] : function->first_line;
}

mg_bytes mg_function_line_text(const mg_log_function *function, uint32_t line) {
    const char *at = line >= function->first_line ? function->source : "";
    for (uint32_t number = function->first_line; number < line && *at; number++) {
        at += strcspn(at, "\n");
        at += *at != '\0';
    }
    return (mg_bytes){(const uint8_t *)at, strcspn(at, "\n")};
}

mg_bytecode *module_open(const mg_log_module *module, mg_error *error) {
    return module->name[0] == '<' ? mg_bytecode_open_script(module->bytecode, error)
                                  : mg_bytecode_open_module(module->bytecode, error);
}

/* Looks a name up in a schedule that is sorted by name. */
static bool schedule_find(const mg_gas_parameter *schedule, size_t size, const char *name,
                          uint64_t *value) {
    const mg_gas_parameter *found =
        size ? bsearch((const void *)&name, schedule, size, sizeof *found, compare_leading_text)
             : NULL;
    if (found)
        *value = found->value;
    return found != NULL;
}

bool mg_gaslog_parameter(const mg_gaslog *log, const char *name, uint64_t *value) {
    return schedule_find(log->schedule, log->schedule_size, name, value);
}

bool schedules_equal(const mg_gaslog *a, const mg_gaslog *b) {
    if (a->schedule_size != b->schedule_size)
        return false;
    for (size_t i = 0; i < a->schedule_size; i++)
        if (a->schedule[i].value != b->schedule[i].value ||
            strcmp(a->schedule[i].name, b->schedule[i].name) != 0)
            return false;
    return true;
}

static bool instruction_price(const mg_gas_parameter *schedule, size_t size, const char *key,
                              uint64_t *value) {
    char name[96];
    snprintf(name, sizeof name, "instr.%s", key);
    *value = 0;
    return !key[0] || schedule_find(schedule, size, name, value);
}

bool opcode_prices(const mg_gas_parameter *schedule, size_t size, uint8_t opcode, uint64_t *base,
                   uint64_t *rate) {
    const mg_opcode_info *info = mg_opcode_describe(opcode);
    return instruction_price(schedule, size, info->base_price, base) &&
           instruction_price(schedule, size, info->rate_price, rate);
}

/* Puts `item` into an array that is sorted by its items' leading text, in place of an equal one.
 * Returns the array, which moves if it grows; or NULL. */
static const void *put_sorted(arena *pool, const void *items, size_t *count, const void *item,
                              size_t size) {
    uint8_t *old = (uint8_t *)items;
    size_t at = 0;
    while (at < *count && compare_leading_text(old + at * size, item) < 0)
        at++;
    if (at < *count && compare_leading_text(old + at * size, item) == 0) {
        memcpy(old + at * size, item, size);
        return old;
    }
    uint8_t *grown = arena_array(pool, *count + 1, size);
    if (!grown)
        return NULL;
    if (*count) {
        memcpy(grown, old, at * size);
        memcpy(grown + (at + 1) * size, old + at * size, (*count - at) * size);
    }
    memcpy(grown + at * size, item, size);
    ++*count;
    return grown;
}

bool mg_gaslog_label(mg_gaslog *log, const mg_address *address, const char *name, mg_error *error) {
    char text[MG_ADDRESS_TEXT_SIZE];
    mg_address_format(address, text);
    if (!name[0])
        return error_set(error, MG_ERROR_ARGUMENT, "the label for %s is empty", text);
    arena *pool = &store_of(log)->pool;
    mg_label label = {arena_string(pool, text), arena_string(pool, name)};
    const mg_label *labels = NULL;
    if (label.address && label.name)
        labels = put_sorted(pool, log->labels, &log->label_count, &label, sizeof label);
    if (!labels)
        return error_memory(error);
    log->labels = labels;
    return true;
}

bool mg_gaslog_attach(mg_gaslog *log, const char *name, mg_bytes data, mg_error *error) {
    arena *pool = &store_of(log)->pool;
    mg_attachment added = {arena_string(pool, name),
                           {arena_copy(pool, data.data, data.size), data.size}};
    const mg_attachment *all = NULL;
    if (added.name && added.data.data)
        all = put_sorted(pool, log->attachments, &log->attachment_count, &added, sizeof added);
    if (!all)
        return error_memory(error);
    log->attachments = all;
    return true;
}

bool mg_gaslog_assume(mg_gaslog *log, const char *assumption, mg_error *error) {
    size_t count = log->assumption_count;
    for (size_t i = 0; i < count; i++)
        if (strcmp(log->assumptions[i], assumption) == 0)
            return true;
    arena *pool = &store_of(log)->pool;
    const char **all = arena_new(pool, const char *, count + 1);
    const char *copy = arena_string(pool, assumption);
    if (!all || !copy)
        return error_memory(error);
    for (size_t i = 0; i < count; i++)
        all[i] = log->assumptions[i];
    all[count] = copy;
    log->assumptions = all;
    log->assumption_count++;
    return true;
}
