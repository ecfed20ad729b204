#include "profiler/log/schema.h"

/* These describe the members of OWNER, which names the struct of each table in turn. A member's
 * name is its key, unless NAMED gives another. */
#define SIZE_OF(member) sizeof(((OWNER *)NULL)->member)
#define NAMED(key, type, member)                                                                   \
    { key, FIELD_##type, offsetof(OWNER, member), SIZE_OF(member), NULL, 0 }
#define FIELD(type, member) NAMED(#member, type, member)
#define NESTED(member, of)                                                                         \
    { #member, FIELD_RECORD, offsetof(OWNER, member), 0, &(of), 0 }
#define LIST(member, count, of)                                                                    \
    { #member, FIELD_LIST, offsetof(OWNER, member), 0, &(of), offsetof(OWNER, count) }
#define RECORD(form, fields, max)                                                                  \
    { RECORD_##form, sizeof(OWNER), fields, COUNT_OF(fields), max }

enum {
    MAX_NAMED_ITEMS = 1 << 16, /* parameters, assumptions, limits, labels or attachments */
    MAX_INSTRUCTIONS = MG_OFFSET_ENTRY + 1,
};

static const field TEXT_FIELDS[] = {{"", FIELD_TEXT, 0, 0, NULL, 0}};
static const record TEXT = {RECORD_BARE, sizeof(char *), TEXT_FIELDS, 1, MAX_NAMED_ITEMS};

static const field LINE_FIELDS[] = {{"", FIELD_NUMBER, 0, sizeof(uint32_t), NULL, 0}};
static const record LINE = {RECORD_BARE, sizeof(uint32_t), LINE_FIELDS, 1, MAX_INSTRUCTIONS};

#define OWNER mg_gas
static const field GAS_FIELDS[] = {
    FIELD(NUMBER, units),
    FIELD(NUMBER, worth.octas),
    FIELD(NUMBER, worth.millionths),
};
static const record GAS = RECORD(ROW, GAS_FIELDS, 0);
#undef OWNER

#define OWNER mg_log_site
static const field SITE_FIELDS[] = {FIELD(INDEX, path), FIELD(NUMBER, offset)};
static const record SITE = RECORD(ROW, SITE_FIELDS, 0);
#undef OWNER

#define OWNER mg_cost
static const field TOTAL_FIELDS[] = {
    NAMED("intrinsic", NUMBER, amount[MG_CATEGORY_INTRINSIC]),
    NAMED("dependencies", NUMBER, amount[MG_CATEGORY_DEPENDENCIES]),
    NAMED("execution", NUMBER, amount[MG_CATEGORY_EXECUTION]),
    NAMED("io_reads", NUMBER, amount[MG_CATEGORY_IO_READS]),
    NAMED("io_writes", NUMBER, amount[MG_CATEGORY_IO_WRITES]),
    NAMED("storage_fee", NUMBER, amount[MG_CATEGORY_STORAGE_FEE]),
    NAMED("storage_refund", NUMBER, amount[MG_CATEGORY_STORAGE_REFUND]),
};
static const record TOTAL = RECORD(MAP, TOTAL_FIELDS, 0);
#undef OWNER

#define OWNER mg_gas_parameter
static const field PARAMETER_FIELDS[] = {FIELD(TEXT, name), FIELD(NUMBER, value)};
static const record PARAMETER = RECORD(ROW, PARAMETER_FIELDS, MAX_NAMED_ITEMS);
#undef OWNER

#define OWNER mg_headroom
static const field HEADROOM_FIELDS[] = {
    FIELD(TEXT, name),
    FIELD(TEXT, unit),
    FIELD(NUMBER, used),
    FIELD(NUMBER, limit),
};
static const record HEADROOM = RECORD(ROW, HEADROOM_FIELDS, MAX_NAMED_ITEMS);
#undef OWNER

#define OWNER mg_label
static const field LABEL_FIELDS[] = {FIELD(TEXT, address), FIELD(TEXT, name)};
static const record LABEL = RECORD(ROW, LABEL_FIELDS, MAX_NAMED_ITEMS);
#undef OWNER

#define OWNER mg_attachment
static const field ATTACHMENT_FIELDS[] = {FIELD(TEXT, name), FIELD(BYTES, data)};
static const record ATTACHMENT = RECORD(ROW, ATTACHMENT_FIELDS, MAX_NAMED_ITEMS);
#undef OWNER

#define OWNER mg_log_module
static const field MODULE_FIELDS[] = {
    FIELD(TEXT, name),
    FIELD(BYTES, bytecode),
    FIELD(TEXT, file),
    FIELD(TEXT, no_source),
};
static const record MODULE = RECORD(MAP, MODULE_FIELDS, LOG_MAX_PATHS);
#undef OWNER

#define OWNER mg_log_function
static const field FUNCTION_FIELDS[] = {
    FIELD(TEXT, name),
    FIELD(NUMBER, module),
    FIELD(NUMBER, definition),
    FIELD(NUMBER, instruction_count),
    FIELD(BOOL, is_native),
    FIELD(BOOL, is_entry),
    FIELD(NUMBER, first_line),
    FIELD(TEXT, source),
    LIST(lines, line_count, LINE),
};
static const record FUNCTION = RECORD(MAP, FUNCTION_FIELDS, LOG_MAX_PATHS);
#undef OWNER

#define OWNER log_origin
static const field ORIGIN_FIELDS[] = {
    FIELD(TEXT, package),         FIELD(TEXT, path),
    FIELD(NUMBER, name_column),   LIST(columns, column_count, LINE),
    FIELD(TEXT, unmapped_source), FIELD(NUMBER, unmapped_line),
};
static const record ORIGIN = RECORD(ROW, ORIGIN_FIELDS, LOG_MAX_PATHS);
#undef OWNER

#define OWNER mg_log_instruction
static const field INSTRUCTION_FIELDS[] = {
    FIELD(NUMBER, offset), FIELD(NUMBER, opcode),     FIELD(NUMBER, count),
    NESTED(cost, GAS),     FIELD(NUMBER, type_count), NESTED(type_cost, GAS),
};
static const record INSTRUCTION = RECORD(ROW, INSTRUCTION_FIELDS, MAX_INSTRUCTIONS);
#undef OWNER

#define OWNER mg_log_path
static const field PATH_FIELDS[] = {
    FIELD(INDEX, parent),
    FIELD(NUMBER, call_offset),
    FIELD(NUMBER, function),
    FIELD(TEXT, type_arguments),
    FIELD(NUMBER, calls),
    NESTED(native_cost, GAS),
    LIST(instructions, instruction_count, INSTRUCTION),
};
static const record PATH = RECORD(ROW, PATH_FIELDS, LOG_MAX_PATHS);
#undef OWNER

#define OWNER mg_log_charge
static const field CHARGE_FIELDS[] = {
    FIELD(NUMBER, kind),       FIELD(TEXT, name),
    NESTED(site, SITE),        FIELD(NUMBER, count),
    FIELD(NUMBER, size),       NESTED(gas, GAS),
    FIELD(NUMBER, fee),        FIELD(NUMBER, waived),
    FIELD(NUMBER, refund),     FIELD(NUMBER, slot_kind),
    FIELD(TEXT, address),      FIELD(BYTES, item_key),
    FIELD(TEXT, key_type),     FIELD(TEXT, owner),
    FIELD(BOOL, is_absent),    FIELD(NUMBER, write_kind),
    FIELD(BOOL, is_unchanged), FIELD(NUMBER, key_size),
    FIELD(NUMBER, old_size),   FIELD(NUMBER, changed_bytes),
};
static const record CHARGE = RECORD(MAP, CHARGE_FIELDS, LOG_MAX_CHARGES);
#undef OWNER

#define OWNER log_field
static const field VALUE_PART_FIELDS[] = {
    FIELD(INDEX, parent),    FIELD(NUMBER, kind),    FIELD(TEXT, name),
    FIELD(TEXT, type),       FIELD(NUMBER, count),   FIELD(NUMBER, size),
    FIELD(NUMBER, old_size), FIELD(NUMBER, changed), FIELD(NUMBER, width),
};
static const record VALUE_PART = RECORD(ROW, VALUE_PART_FIELDS, DETAIL_MAX_MERGED_FIELDS);
#undef OWNER

#define OWNER log_object
static const field OBJECT_FIELDS[] = {
    FIELD(TEXT, kind),   FIELD(BYTES, owner), FIELD(BOOL, is_senders),
    FIELD(BYTES, asset), FIELD(TEXT, symbol),
};
static const record OBJECT = RECORD(ROW, OBJECT_FIELDS, 0);
#undef OWNER

#define OWNER log_detail
static const field DETAIL_FIELDS[] = {
    FIELD(BOOL, is_known),   LIST(fields, field_count, VALUE_PART),
    FIELD(NUMBER, slot_gas), FIELD(NUMBER, slot_deposit),
    FIELD(NUMBER, padding),  FIELD(NUMBER, idle_deposit),
    FIELD(TEXT, key),        NESTED(object, OBJECT),
};
static const record DETAIL = RECORD(ROW, DETAIL_FIELDS, LOG_MAX_CHARGES);
#undef OWNER

#define OWNER mg_gaslog
static const field LOG_FIELDS[] = {
    FIELD(NUMBER, transactions),
    FIELD(NUMBER, failures),
    FIELD(BOOL, is_merged),
    FIELD(BOOL, is_partial),
    FIELD(TEXT, hash),
    FIELD(TEXT, sender),
    FIELD(TEXT, kind),
    FIELD(TEXT, function),
    FIELD(TEXT, state),
    FIELD(NUMBER, ledger_version),
    FIELD(NUMBER, last_ledger_version),
    FIELD(NUMBER, chain_id),
    FIELD(NUMBER, max_gas),
    FIELD(NUMBER, gas_unit_price),
    FIELD(NUMBER, gas_version),
    FIELD(NUMBER, gas_scaling_factor),
    LIST(assumptions, assumption_count, TEXT),
    FIELD(BOOL, discarded),
    FIELD(TEXT, vm_status),
    FIELD(NUMBER, failure_status),
    FIELD(NUMBER, abort_code),
    FIELD(NUMBER, traversal_gas),
    FIELD(TEXT, stop_phase),
    NESTED(stop, SITE),
    FIELD(NUMBER, gas_used),
    FIELD(NUMBER, execution_gas_units),
    FIELD(NUMBER, io_gas_units),
    FIELD(NUMBER, octas_charged),
    NESTED(total, TOTAL),
    FIELD(NUMBER, free_event_bytes),
    FIELD(NUMBER, free_write_bytes),
    FIELD(NUMBER, peak_memory),
    LIST(headroom, headroom_count, HEADROOM),
    LIST(schedule, schedule_size, PARAMETER),
    LIST(labels, label_count, LABEL),
    LIST(modules, module_count, MODULE),
    LIST(functions, function_count, FUNCTION),
    LIST(origins, origin_count, ORIGIN),
    LIST(paths, path_count, PATH),
    LIST(charges, charge_count, CHARGE),
    LIST(details, detail_count, DETAIL),
    LIST(attachments, attachment_count, ATTACHMENT),
};
const record LOG_RECORD = RECORD(MAP, LOG_FIELDS, 0);
