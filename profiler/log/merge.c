/* Adds logs up. Every rule for joining two values is commutative and associative, and the result
 * is put in an order that depends on content alone: so the order of the logs never shows. */
#include "profiler/log/merger.h"

#include "base/decimal.h"
#include "base/table.h"

#include <stdlib.h>

/* --- The header --- */

static const char *keep(mg_merger *merger, const char *text) {
    const char *copy = text[0] ? arena_string(&merger->pool, text) : "";
    merger->failed |= !copy;
    return copy ? copy : "";
}

static void *item_for(mg_merger *merger, keyed_list *list, size_t size, bool *is_new) {
    void *item = keyed_item(list, size, is_new);
    merger->failed |= !item;
    return item;
}

static void agree(mg_merger *merger, const char **kept, const char *text, bool is_first) {
    if (is_first)
        *kept = keep(merger, text);
    else if (strcmp(*kept, text) != 0)
        *kept = "";
}

static void keep_least(mg_merger *merger, const char **kept, const char *text, bool is_first) {
    if (is_first || strcmp(text, *kept) < 0)
        *kept = keep(merger, text);
}

static void raise_to(uint64_t *kept, uint64_t value) {
    *kept = value > *kept ? value : *kept;
}

static void merge_schedule(mg_merger *merger, const mg_gaslog *log, bool is_first) {
    mg_gaslog *sum = &merger->header;
    /* The logs of one profiler share their names, so an equal array is an equal schedule. */
    mg_bytes array = {(const uint8_t *)log->schedule, log->schedule_size * sizeof *log->schedule};
    if (!is_first && array.size && bytes_equal(array, buffer_bytes(&merger->last_schedule)))
        return;
    buffer_clear(&merger->last_schedule);
    buffer_add(&merger->last_schedule, array.data, array.size);
    merger->failed |= merger->last_schedule.failed;
    if (is_first) {
        mg_gas_parameter *copy = arena_new(&merger->pool, mg_gas_parameter, log->schedule_size);
        merger->failed |= !copy;
        for (size_t i = 0; copy && i < log->schedule_size; i++)
            copy[i] =
                (mg_gas_parameter){keep(merger, log->schedule[i].name), log->schedule[i].value};
        sum->schedule = copy;
        sum->schedule_size = copy ? log->schedule_size : 0;
    } else if (!schedules_equal(sum, log)) {
        sum->schedule_size = 0;
    }
}

static void merge_header(mg_merger *merger, const mg_gaslog *log) {
    mg_gaslog *sum = &merger->header;
    bool is_first = sum->transactions == 0;
    agree(merger, &sum->hash, log->hash, is_first);
    agree(merger, &sum->sender, log->sender, is_first);
    agree(merger, &sum->kind, log->kind, is_first);
    agree(merger, &sum->function, log->function, is_first);
    agree(merger, &sum->state, log->state, is_first);
    agree(merger, &sum->vm_status, log->vm_status, is_first);
    agree(merger, &sum->stop_phase, log->stop_phase, is_first);
#define AGREE(member) sum->member = is_first || sum->member == log->member ? log->member : 0
    AGREE(chain_id);
    AGREE(max_gas);
    AGREE(gas_unit_price);
    AGREE(gas_version);
    AGREE(gas_scaling_factor);
    AGREE(discarded);
    AGREE(failure_status);
    AGREE(abort_code);
    AGREE(free_event_bytes);
    AGREE(free_write_bytes);
#undef AGREE
    if (is_first || log->ledger_version < sum->ledger_version)
        sum->ledger_version = log->ledger_version;
    raise_to(&sum->last_ledger_version, log->last_ledger_version);
    raise_to(&sum->peak_memory, log->peak_memory);
    merge_schedule(merger, log, is_first);
    sum->transactions += log->transactions;
    sum->failures += log->failures;
    sum->gas_used += log->gas_used;
    sum->traversal_gas += log->traversal_gas;
    sum->execution_gas_units += log->execution_gas_units;
    sum->io_gas_units += log->io_gas_units;
    sum->octas_charged += log->octas_charged;
    mg_cost_add(&sum->total, &log->total);
}

/* If the text ends with an amount, it is cut before that. */
static bool take_amount(mg_bytes *text, uint64_t *amount) {
    size_t ending = strlen(AMOUNT_ENDING);
    if (text->size < ending || memcmp(text->data + text->size - ending, AMOUNT_ENDING, ending) != 0)
        return false;
    size_t end = text->size - ending;
    size_t start = end;
    while (start > 0 && is_decimal_digit(text->data[start - 1]))
        start--;
    if (start == 0 || text->data[start - 1] != '(' ||
        !decimal_read_u64((mg_bytes){text->data + start, end - start}, amount))
        return false;
    text->size = start;
    return true;
}

static int compare_assumption(const merged_assumption *kept, mg_bytes text, bool has_amount) {
    int order = bytes_compare(text_bytes(kept->text), text);
    return order ? order : COMPARE(kept->has_amount, has_amount);
}

/* Keeps the first MERGE_MAX_ASSUMPTIONS in alphabetical order, whatever order they come in. */
static void merge_assumption(mg_merger *merger, const char *whole) {
    merged_assumption *all = merger->assumptions;
    mg_bytes text = text_bytes(whole);
    uint64_t amount = 0;
    bool has_amount = take_amount(&text, &amount);
    size_t at = 0;
    int order = -1;
    while (at < merger->assumption_count &&
           (order = compare_assumption(&all[at], text, has_amount)) < 0)
        at++;
    if (order == 0)
        all[at].amount += amount;
    if (order == 0 || at == MERGE_MAX_ASSUMPTIONS)
        return;
    char *copy = strndup(whole, text.size);
    merger->failed |= !copy;
    if (!copy)
        return;
    if (merger->assumption_count == MERGE_MAX_ASSUMPTIONS)
        free(all[--merger->assumption_count].text);
    memmove(&all[at + 1], &all[at], (merger->assumption_count++ - at) * sizeof *all);
    all[at] = (merged_assumption){copy, has_amount, amount};
}

static void merge_lists(mg_merger *merger, const mg_gaslog *log) {
    bool is_new;
    for (size_t i = 0; i < log->assumption_count; i++)
        merge_assumption(merger, log->assumptions[i]);
    for (size_t i = 0; i < log->headroom_count; i++) {
        const mg_headroom *from = &log->headroom[i];
        key_text(&merger->headroom.keys, from->name);
        mg_headroom *kept = item_for(merger, &merger->headroom, sizeof *kept, &is_new);
        if (!kept)
            return;
        keep_least(merger, &kept->name, from->name, is_new);
        keep_least(merger, &kept->unit, from->unit, is_new);
        if (is_new || from->used > kept->used ||
            (from->used == kept->used && from->limit < kept->limit)) {
            kept->used = from->used;
            kept->limit = from->limit;
        }
    }
    for (size_t i = 0; i < log->label_count; i++) {
        key_text(&merger->labels.keys, log->labels[i].address);
        mg_label *kept = item_for(merger, &merger->labels, sizeof *kept, &is_new);
        if (!kept)
            return;
        keep_least(merger, &kept->address, log->labels[i].address, is_new);
        keep_least(merger, &kept->name, log->labels[i].name, is_new);
    }
}

/* --- Code --- */

static mg_bytes keep_bytes(mg_merger *merger, mg_bytes bytes) {
    const uint8_t *copy = arena_copy(&merger->pool, bytes.data, bytes.size);
    merger->failed |= !copy;
    return (mg_bytes){copy, copy ? bytes.size : 0};
}

/* Keeps the least text that is not empty. */
static void keep_any(mg_merger *merger, const char **kept, const char *text) {
    if (text[0])
        keep_least(merger, kept, text, !(*kept)[0]);
}

/* Comparing bytecode is far quicker than hashing it, so only its end is in the key: modules that
 * share a key are told apart by a serial number. Scripts all have one name, and are hashed whole.
 */
static uint32_t merge_module(mg_merger *merger, const mg_log_module *from) {
    mg_bytes code = from->bytecode;
    size_t hashed = from->name[0] == '<' || code.size < 64 ? code.size : 64;
    for (uint64_t serial = 0;; serial++) {
        dictionary *keys = &merger->modules.keys;
        key_text(keys, from->name);
        key_number(keys, hashed ? table_hash(code.data + code.size - hashed, hashed) : 0);
        key_number(keys, serial);
        bool is_new;
        mg_log_module *kept = item_for(merger, &merger->modules, sizeof *kept, &is_new);
        if (!kept)
            return MG_NONE;
        if (is_new)
            *kept = (mg_log_module){keep(merger, from->name), keep_bytes(merger, code), "", ""};
        if (!is_new && !bytes_equal(kept->bytecode, code))
            continue;
        /* Once some log has the module's source, why another lacks it is of no interest. */
        if (from->file[0] && !kept->file[0])
            kept->no_source = "";
        keep_any(merger, &kept->file, from->file);
        if (from->file[0] || !kept->file[0])
            keep_any(merger, &kept->no_source, from->no_source);
        return (uint32_t)(kept - (mg_log_module *)merger->modules.items);
    }
}

static mg_bytes line_table(const mg_log_function *function) {
    return (mg_bytes){(const uint8_t *)function->lines, function->line_count * sizeof(uint32_t)};
}

/* Negative if `a` has the better source. Which of two is kept must not depend on their order. */
static int compare_sources(const mg_log_function *a, const mg_log_function *b) {
    if (!a->source[0] || !b->source[0])
        return COMPARE(!a->source[0], !b->source[0]);
    int order = COMPARE(a->first_line, b->first_line);
    order = order ? order : strcmp(a->source, b->source);
    return order ? order : bytes_compare(line_table(a), line_table(b));
}

static void keep_source(mg_merger *merger, merged_function *kept, const mg_log_function *from,
                        const log_origin *origin) {
    kept->function.first_line = from->first_line;
    kept->function.source = keep(merger, from->source);
    kept->function.lines = (const uint32_t *)keep_bytes(merger, line_table(from)).data;
    kept->function.line_count = from->line_count;
    mg_bytes columns = {(const uint8_t *)origin->columns, origin->column_count * sizeof(uint32_t)};
    kept->origin = *origin;
    kept->origin.package = keep(merger, origin->package);
    kept->origin.path = keep(merger, origin->path);
    kept->origin.columns = (const uint32_t *)keep_bytes(merger, columns).data;
    kept->origin.unmapped_source = keep(merger, origin->unmapped_source);
}

static merged_function *find_function(mg_merger *merger, const mg_log_function *from,
                                      uint32_t module, uint32_t guess, bool *is_new) {
    dictionary *keys = &merger->functions.keys;
    merged_function *item =
        guess < keys->count ? (merged_function *)merger->functions.items + guess : NULL;
    *is_new = false;
    if (item && item->function.module == module &&
        item->function.instruction_count == from->instruction_count &&
        strcmp(item->function.name, from->name) == 0)
        return item;
    key_text(keys, from->name);
    key_number(keys, (uint64_t)module << 32 | from->instruction_count);
    return item_for(merger, &merger->functions, sizeof *item, is_new);
}

static uint32_t merge_function(mg_merger *merger, const mg_log_function *from,
                               const log_origin *origin, uint32_t module, uint32_t guess) {
    bool is_new;
    merged_function *item = find_function(merger, from, module, guess, &is_new);
    if (!item)
        return MG_NONE;
    mg_log_function *kept = &item->function;
    if (is_new) {
        *kept = (mg_log_function){keep(merger, from->name), module, from->definition,
                                  from->instruction_count, .source = ""};
        item->origin = *origin_of(&EMPTY_LOG, 0);
    }
    kept->definition = from->definition < kept->definition ? from->definition : kept->definition;
    kept->is_native |= from->is_native;
    kept->is_entry |= from->is_entry;
    int order = compare_sources(from, kept);
    if (order < 0 ||
        (order == 0 && origin->package[0] && compare_origins(origin, &item->origin) < 0))
        keep_source(merger, item, from, origin);
    return (uint32_t)(item - (merged_function *)merger->functions.items);
}

static uint16_t rank_of(const mg_log_instruction *instruction) {
    return (uint16_t)(instruction->offset + 1); /* the entry wraps around to come first */
}

/* Makes room for instructions that the path has not had yet, in order. */
static bool widen(merged_path *kept, const mg_log_path *from) {
    const mg_log_instruction *old = kept->instructions;
    size_t count = kept->path.instruction_count;
    size_t missing = 0;
    for (size_t i = 0, at = 0; i < from->instruction_count; i++) {
        while (at < count && rank_of(&old[at]) < rank_of(&from->instructions[i]))
            at++;
        missing += at == count || old[at].offset != from->instructions[i].offset;
    }
    if (missing == 0)
        return true;
    mg_log_instruction *all = realloc(kept->instructions, (count + missing) * sizeof *all);
    if (!all)
        return false;
    kept->path.instructions = kept->instructions = all;
    kept->path.instruction_count = count + missing;
    for (size_t i = from->instruction_count; missing;) {
        const mg_log_instruction *next = &from->instructions[i - 1];
        if (count && rank_of(&all[count - 1]) >= rank_of(next)) {
            i -= all[count - 1].offset == next->offset;
            count--;
            all[count + missing] = all[count];
        } else {
            all[count + --missing] = (mg_log_instruction){.offset = next->offset};
            i--;
        }
    }
    return true;
}

static merged_path *find_path(mg_merger *merger, const mg_log_path *from, uint32_t parent,
                              uint32_t function, uint32_t guess, bool *is_new) {
    dictionary *keys = &merger->paths.keys;
    merged_path *kept = guess < keys->count ? (merged_path *)merger->paths.items + guess : NULL;
    *is_new = false;
    if (kept && kept->path.parent == parent && kept->path.function == function &&
        kept->path.call_offset == from->call_offset &&
        strcmp(kept->path.type_arguments, from->type_arguments) == 0)
        return kept;
    key_number(keys, (uint64_t)parent << 32 | function);
    key_number(keys, from->call_offset);
    key_text(keys, from->type_arguments);
    return item_for(merger, &merger->paths, sizeof *kept, is_new);
}

static uint32_t merge_path(mg_merger *merger, const mg_log_path *from, uint32_t parent,
                           uint32_t function, uint32_t guess) {
    bool is_new;
    merged_path *kept = find_path(merger, from, parent, function, guess, &is_new);
    if (kept && is_new)
        kept->path = (mg_log_path){parent, from->call_offset, function,
                                   keep(merger, from->type_arguments), .name = ""};
    if (!kept || !widen(kept, from)) {
        merger->failed = true;
        return MG_NONE;
    }
    kept->path.calls += from->calls;
    gas_add(&kept->path.native_cost, from->native_cost);
    mg_log_instruction *sum = kept->instructions;
    for (size_t i = 0; i < from->instruction_count; i++) {
        const mg_log_instruction *more = &from->instructions[i];
        while (sum->offset != more->offset)
            sum++;
        sum->opcode = more->opcode > sum->opcode ? more->opcode : sum->opcode;
        sum->count += more->count;
        gas_add(&sum->cost, more->cost);
        if (more->type_count | more->type_cost.units | (uint64_t)more->type_cost.worth.octas |
            more->type_cost.worth.millionths) {
            sum->type_count += more->type_count;
            gas_add(&sum->type_cost, more->type_cost);
        }
    }
    return (uint32_t)(kept - (merged_path *)merger->paths.items);
}

static void merge_charge(mg_merger *merger, const mg_log_charge *from, const log_detail *detail,
                         uint32_t path) {
    dictionary *keys = &merger->charges.keys;
    key_number(keys, (uint64_t)path << 32 | from->site.offset);
    key_number(keys, charge_variety(from));
    key_text(keys, from->name);
    key_text(keys, from->key_type);
    bool is_new;
    merged_charge *item = item_for(merger, &merger->charges, sizeof *item, &is_new);
    if (!item)
        return;
    merger->failed |= !detail_sum_add(&item->details, detail, is_new, &merger->pool);
    mg_log_charge *kept = &item->charge;
    if (is_new) {
        *kept = *from;
        kept->site.path = path;
        kept->name = keep(merger, from->name);
        kept->key_type = keep(merger, from->key_type);
        kept->address = keep(merger, from->address);
        kept->owner = keep(merger, from->owner);
        kept->item_key = keep_bytes(merger, from->item_key);
        return;
    }
    charge_add(kept, from);
    agree(merger, &kept->address, from->address, false);
    if (!bytes_equal(kept->item_key, from->item_key))
        kept->item_key.size = 0;
    /* Tables of one field in different accounts share the owner's "::TYPE.field". */
    if (strcmp(kept->owner, from->owner) != 0) {
        const char *field = kept->owner + strcspn(kept->owner, ":");
        if (!field[0] || strcmp(field, from->owner + strcspn(from->owner, ":")) != 0)
            kept->owner = "";
        else if (field != kept->owner + 1 || kept->owner[0] != '*')
            kept->owner = arena_format(&merger->pool, "*%s", field);
        merger->failed |= !kept->owner;
    }
}

static void merge_parts(mg_merger *merger, const mg_gaslog *log) {
    uint32_t *modules = merger->numbers;
    uint32_t *functions = modules + log->module_count;
    uint32_t *paths = functions + log->function_count;
    for (size_t i = 0; i < log->module_count && !merger->failed; i++)
        modules[i] = merge_module(merger, &log->modules[i]);
    for (size_t i = 0; i < log->function_count && !merger->failed; i++)
        functions[i] = merge_function(merger, &log->functions[i], origin_of(log, i),
                                      modules[log->functions[i].module], functions[i]);
    for (size_t i = 0; i < log->path_count && !merger->failed; i++) {
        const mg_log_path *path = &log->paths[i];
        paths[i] = merge_path(merger, path, path->parent == MG_NONE ? MG_NONE : paths[path->parent],
                              functions[path->function], paths[i]);
    }
    for (size_t i = 0; i < log->charge_count && !merger->failed; i++) {
        uint32_t path = log->charges[i].site.path;
        merge_charge(merger, &log->charges[i], detail_of(log, &log->charges[i]),
                     path == MG_NONE ? MG_NONE : paths[path]);
    }
}

/* --- The public calls --- */

static bool would_overflow(const mg_gaslog *sum, const mg_gaslog *log) {
    mg_cost total = sum->total;
    mg_cost_add(&total, &log->total);
    return !cost_is_in_range(&total) ||
           (log->transactions | (sum->transactions + log->transactions)) >= LOG_MAX_AMOUNT;
}

bool mg_merger_add(mg_merger *merger, const mg_gaslog *log, mg_error *error) {
    if (log->is_partial)
        return error_set(error, MG_ERROR_ARGUMENT,
                         "a snapshot of a running transaction cannot be merged");
    if (would_overflow(&merger->header, log))
        return error_set(error, MG_ERROR_LIMIT, "a total of the merged log would reach 2^60");
    if (merger->paths.keys.count + log->path_count > LOG_MAX_PATHS ||
        merger->charges.keys.count + log->charge_count > LOG_MAX_CHARGES)
        return error_set(error, MG_ERROR_LIMIT,
                         "the merged log would pass %d call paths or charges", LOG_MAX_PATHS);
    size_t numbers = log->module_count + log->function_count + log->path_count + 1;
    if (merger->failed || !ARRAY_RESERVE(merger->numbers, merger->number_capacity, numbers))
        return error_memory(error);
    while (merger->number_count < numbers)
        merger->numbers[merger->number_count++] = MG_NONE;
    if (log->transactions)
        merge_header(merger, log);
    else
        mg_cost_add(&merger->header.total, &log->total);
    merge_lists(merger, log);
    merge_parts(merger, log);
    return !merger->failed || error_memory(error);
}

mg_merger *mg_merger_new(mg_error *error) {
    mg_merger *merger = calloc(1, sizeof *merger);
    if (!merger) {
        (void)error_memory(error);
        return NULL;
    }
    merger->header = EMPTY_LOG;
    merger->header.is_merged = true;
    return merger;
}

void mg_merger_free(mg_merger *merger) {
    if (!merger)
        return;
    for (size_t i = 0; i < merger->paths.keys.count; i++)
        free(((merged_path *)merger->paths.items)[i].instructions);
    for (size_t i = 0; i < merger->assumption_count; i++)
        free(merger->assumptions[i].text);
    for (size_t i = 0; i < merger->charges.keys.count; i++)
        free(((merged_charge *)merger->charges.items)[i].details.fields);
    keyed_list *lists[] = {&merger->modules, &merger->functions, &merger->paths,
                           &merger->charges, &merger->headroom,  &merger->labels};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        keyed_list_free(lists[i]);
    free(merger->numbers);
    buffer_free(&merger->last_schedule);
    arena_free(&merger->pool);
    free(merger);
}
