/* A stage between the VM and the change set: what the VM and the natives read, and how their
 * changes become writes. */
#include "vm/aptos/chain.h"

#include "base/digest.h"
#include "base/hex.h"
#include "vm/aptos/publish/metadata.h"
#include "vm/move/tag.h"

#include <stdarg.h>
#include <stdio.h>

/* --- The VM's host --- */

static ap_known_module *remember_served(mg_chain *chain, const ap_slot *slot, const char *name) {
    mv_vm *vm = chain->context.vm;
    ap_known_module *module;
    HASH_FIND(hh, chain->served, slot->key.data, slot->key.size, module);
    if (module)
        return module;
    arena *pool = &chain->environment.pool;
    module = mv_allocated(vm, arena_new(pool, ap_known_module, 1));
    module->key.data = mv_allocated(vm, arena_copy(pool, slot->key.data, slot->key.size));
    module->key.size = slot->key.size;
    module->address = slot->parts.address;
    module->name = mv_allocated(vm, arena_string(pool, name));
    HASH_ADD_KEYPTR(hh, chain->served, module->key.data, module->key.size, module);
    if (!TABLE_ADDED(module))
        mv_out_of_memory(vm);
    return module;
}

static bool read_module(void *user, const mg_address *address, const char *name, mg_bytes *bytes) {
    mg_chain *chain = user;
    const ap_slot *slot = ap_module_slot(chain, address, name);
    remember_served(chain, slot, name);
    const mg_state_slot *code = chain->run.stage == AP_STAGE_EPILOGUE ? &slot->saved : &slot->now;
    *bytes = code->value;
    return code->exists;
}

/* The struct tag, for a key or for a group's list of members. The chain only finds out here that
 * one nests too deeply. */
static mg_bytes serializable_tag(mv_vm *vm, const mv_type *type) {
    mg_bytes tag = tag_inner(mv_type_tag(vm, type));
    if (type->argument_count > 0 && !tag_struct_is_serializable(tag))
        mv_fail_with(vm, MG_STATUS_VALUE_SERIALIZATION_ERROR,
                     "the type arguments of %s nest more than %d deep", mv_type_text(vm, type),
                     TAG_CHAIN_NESTING);
    return tag;
}

/* Where the resources of a type are stored. It is the type's note. */
typedef struct home {
    mg_bytes tag;
    mg_bytes group;         /* empty unless they lie in one */
    const char *group_text; /* NULL until one of them is written there */
} home;

static home *home_of(mv_vm *vm, const mv_type *type) {
    void **note = mv_type_note(type);
    if (!*note) {
        home found = {.group = ap_group_of(ap_metadata_of(vm, type->binary), type->name)};
        found.tag =
            found.group.size ? tag_inner(mv_type_tag(vm, type)) : serializable_tag(vm, type);
        *note = mv_allocated(vm, arena_copy(&vm->code, &found, sizeof found));
    }
    return *note;
}

/* As StorageAdapter::get_any_resource_with_layout. */
static void read_resource(void *user, const mg_address *address, const mv_type *type,
                          mv_stored *stored) {
    mg_chain *chain = user;
    const home *place = home_of(chain->context.vm, type);
    mg_bytes group = place->group;
    ap_slot *slot = group.size > 0 ? ap_slot_at(chain, KEY_GROUP, address, group)
                                   : ap_slot_at(chain, KEY_RESOURCE, address, place->tag);
    if (group.size > 0) {
        stored->exists = ap_group_find(chain, slot, place->tag, &stored->data);
        if (slot->group_stage != chain->run.stage_count)
            stored->billed_size = slot->now.value.size;
        slot->group_stage = chain->run.stage_count;
    } else {
        stored->exists = slot->now.exists;
        stored->data = slot->now.value;
    }
    stored->billed_size += stored->data.size;
    stored->cost = ap_read_cost(chain, stored->billed_size);
    stored->note = slot;
    chain->charged = (mg_charged_value){.before = stored->data,
                                        .group = group.size > 0 ? slot->now.value : (mg_bytes){0},
                                        .slot_gas = ap_read_cost(chain, 0)};
}

static bool retains_arguments(const mv_binary *binary) {
    static const mg_address framework = ADDRESS_OF(1);
    return address_equal(&binary->address, &framework) &&
           (strcmp(binary->name, "table") == 0 || strcmp(binary->name, "event") == 0);
}

mv_host ap_host(mg_chain *chain) {
    return (mv_host){.user = chain,
                     .read_module = read_module,
                     .read_resource = read_resource,
                     .bind_native = ap_bind_native,
                     .retains_arguments = retains_arguments,
                     .delayed_kind = ap_delayed_kind};
}

/* --- Identity --- */

/* The chain's number for each kind of stage, which grows through a block. */
static uint8_t session_counter(const ap_run *run) {
    uint8_t orderless = run->user.is_orderless ? 5 : 0;
    switch (run->stage) {
    case AP_STAGE_VIEW:
        return 5;
    case AP_STAGE_PROLOGUE:
        return 25 + orderless;
    case AP_STAGE_USER:
        return 35 + orderless;
    case AP_STAGE_AFTER_ABORT:
        return 45 + orderless;
    case AP_STAGE_EPILOGUE:
        return 55 + orderless;
    default:
        return 0;
    }
}

static bool is_transaction_stage(ap_stage_kind kind) {
    return kind != AP_STAGE_SYSTEM && kind != AP_STAGE_VIEW;
}

void ap_begin_stage(mg_chain *chain, ap_stage_kind kind) {
    ap_context *context = &chain->context;
    ap_run *run = &chain->run;
    ap_natives_release(context);
    mv_begin_stage(context->vm);
    run->stage = kind;
    run->stage_count++;
    run->first_stage_event = chain->changes.event_count;
    run->has_session_hash = false;

    bool of_user = is_transaction_stage(kind);
    bool of_script = of_user && run->transaction.kind == MG_PAYLOAD_SCRIPT;
    context->user = of_user ? &run->user : NULL;
    context->script_hash = (mg_bytes){run->envelope.script_hash, of_script ? MG_HASH_SIZE : 0};
    context->session_counter = session_counter(run);
    context->vm->delays_fields = of_user && !context->testing && !run->is_fullnode_simulation &&
                                 ap_has_feature(chain, AP_FEATURE_DELAYED_FIELDS);
    context->vm->forgives_delayed = run->is_in_session;
    context->unbiasable = false;
    context->changed_aggregator = false;
    context->publish = NULL;
    context->publish_closed = false;
}

/* It reaches only the framework, so the VM may keep other modules. */
void ap_begin_epilogue(mg_chain *chain) {
    ap_begin_stage(chain, AP_STAGE_EPILOGUE);
    for (const ap_slot *slot = chain->changes.slots; slot; slot = slot->next)
        if (slot->parts.kind == KEY_MODULE && slot->billing != AP_UNTOUCHED &&
            mg_address_is_special(&slot->parts.address))
            mv_module_changed(chain->context.vm, &slot->names.address, slot->names.name);
}

/* The BCS of the chain's SessionId. */
static void write_session_id(mg_chain *chain, buffer *out) {
    static const uint8_t orderless_kinds[] = {[AP_STAGE_USER] = 9,
                                              [AP_STAGE_PROLOGUE] = 10,
                                              [AP_STAGE_EPILOGUE] = 11,
                                              [AP_STAGE_AFTER_ABORT] = 12};
    const ap_run *run = &chain->run;
    const mg_transaction *transaction = &run->transaction;
    if (!is_transaction_stage(run->stage)) {
        buffer_byte(out, (uint8_t)run->stage);
        if (run->stage == AP_STAGE_VIEW)
            return;
        /* In place of a genesis id, something that no other stage on this state has. */
        const uint64_t id[] = {mg_state_describe(chain->state).ledger_version, run->stage_count,
                               run->is_user_transaction, 0};
        bcs_write_bytes(out, (mg_bytes){(const uint8_t *)id, sizeof id});
        return;
    }
    buffer_byte(out, transaction->is_orderless ? orderless_kinds[run->stage] : (uint8_t)run->stage);
    bcs_write_address(out, &transaction->sender);
    if (transaction->is_orderless) {
        bcs_write_u64(out, transaction->nonce);
        bcs_write_u64(out, transaction->expiration);
    } else {
        bcs_write_u64(out, transaction->sequence_number);
    }
    bcs_write_bytes(out, chain->context.script_hash);
}

const uint8_t *ap_session_hash(ap_context *context) {
    mg_chain *chain = ap_chain_of(context);
    ap_run *run = &chain->run;
    if (!run->has_session_hash) {
        /* The SHA3-256 of "APTOS::SessionId". */
        static const uint8_t salt[DIGEST_SIZE] = {0x39, 0x45, 0x3e, 0xc8, 0xa5, 0x09, 0x71, 0xd2,
                                                  0xd3, 0x47, 0xaa, 0x24, 0x34, 0x35, 0x80, 0xe5,
                                                  0x11, 0x12, 0x04, 0x61, 0x07, 0x70, 0x25, 0x01,
                                                  0x71, 0x9a, 0x77, 0x11, 0x87, 0x32, 0x67, 0x64};
        buffer *id = ap_fresh_scratch(chain);
        buffer_add(id, salt, sizeof salt);
        write_session_id(chain, id);
        digest_sha3_256(ap_copy_buffer(chain, id), run->session_hash);
        run->has_session_hash = true;
    }
    return run->session_hash;
}

/* --- What natives and publishing call --- */

void ap_assume(ap_context *context, const char *format, ...) {
    mg_chain *chain = ap_chain_of(context);
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (!ap_notes_add(&chain->assumptions, &chain->run_pool, line))
        mv_out_of_memory(context->vm);
}

void ap_emit(ap_context *context, const ap_event *event) {
    mg_chain *chain = ap_chain_of(context);
    ap_change_set *changes = &chain->changes;
    ap_logged_event logged = {.event = *event};
    logged.event.data = ap_copy(chain, event->data);
    logged.event.key = event->has_handle ? ap_copy(chain, event->key) : (mg_bytes){0};
    logged.shown = (mg_event){.type = mv_type_text(context->vm, event->type),
                              .type_tag = mv_type_tag(context->vm, event->type),
                              .data = logged.event.data,
                              .key = logged.event.key,
                              .sequence_number = event->has_handle ? event->sequence_number : 0};
    uint64_t handle_size = event->has_handle ? event->key.size + sizeof(uint64_t) : 0;
    logged.report =
        (mg_emitted_event){.type = logged.shown.type,
                           .size = logged.shown.type_tag.size + event->data.size + handle_size,
                           .site = mv_here(context->vm)};
    if (!ARRAY_RESERVE(changes->events, changes->event_capacity, changes->event_count + 1))
        mv_out_of_memory(context->vm);
    changes->events[changes->event_count++] = logged;
}

const ap_event *ap_event_at(ap_context *context, size_t index) {
    const mg_chain *chain = ap_chain_of(context);
    size_t first = chain->run.first_stage_event;
    return index < chain->changes.event_count - first ? &chain->changes.events[first + index].event
                                                      : NULL;
}

mv_stored ap_read_item(ap_context *context, const mg_address *handle, mg_bytes key, bool is_new) {
    ap_slot *slot = is_new ? ap_new_item_slot(ap_chain_of(context), handle, key)
                           : ap_item_slot(ap_chain_of(context), handle, key);
    ap_chain_of(context)->charged = (mg_charged_value){.before = slot->now.value};
    return (mv_stored){.exists = slot->now.exists, .data = slot->now.value, .note = slot};
}

typedef struct item_probe {
    const mg_address *handle;
    mg_bytes key;
    bool exists;
} item_probe;

static void probe_item(mv_vm *vm, void *user) {
    item_probe *probe = user;
    probe->exists = ap_item_slot(vm->host.user, probe->handle, probe->key)->now.exists;
}

/* A saved case has only the keys that its run read, so either may be unreadable. */
bool ap_has_legacy_item(ap_context *context, const mg_address *handle, mg_bytes key,
                        mg_bytes legacy_key) {
    item_probe legacy = {handle, legacy_key, false};
    return mv_protect(context->vm, probe_item, &legacy) &&
           (legacy.exists ||
            !mv_protect(context->vm, probe_item, &(item_probe){handle, key, false}));
}

static void name_slot(ap_slot *slot, mg_slot_kind kind, const char *name) {
    slot->names =
        (mg_slot){.kind = kind,
                  .address = slot->parts.address,
                  .name = name,
                  .item_key = kind == MG_SLOT_TABLE_ITEM ? slot->parts.name : (mg_bytes){0},
                  .key_type = "",
                  .owner = ""};
}

void ap_write_aggregator(ap_context *context, const mg_address *handle, const mg_address *key,
                         ap_aggregator_change change, mv_u128 value) {
    mg_chain *chain = ap_chain_of(context);
    ap_slot *slot = ap_item_slot(chain, handle, (mg_bytes){key->bytes, MG_ADDRESS_SIZE});
    mg_bytes bytes = ap_copy(chain, (mg_bytes){(const uint8_t *)&value, sizeof value});
    name_slot(slot, MG_SLOT_TABLE_ITEM, "u128");
    slot->names.key_type = "address";
    /* A slot that only had deltas is written without metadata
     * (materialize_aggregator_v1_delta_writes), so it loses its deposits. A later stage that writes
     * it whole starts from the state's again. */
    if (slot->billing <= AP_WRITTEN_FREE)
        slot->now.metadata =
            change == AP_AGGREGATOR_DELTA ? (mg_slot_metadata){0} : slot->base.metadata;
    ap_slot_set(chain, slot, change == AP_AGGREGATOR_DELETE ? NULL : &bytes,
                change == AP_AGGREGATOR_DELTA ? AP_WRITTEN_FREE : AP_AGGREGATOR_BILLED);
}

void ap_write_module(ap_context *context, const mg_address *address, const char *name,
                     mg_bytes bytecode) {
    mg_chain *chain = ap_chain_of(context);
    ap_slot *slot = ap_module_slot(chain, address, name);
    mg_bytes kept = ap_copy(chain, bytecode);
    name_slot(slot, MG_SLOT_MODULE, mv_allocated(context->vm, arena_string(context->pool, name)));
    ap_slot_set(chain, slot, &kept, AP_BILLED);
    remember_served(chain, slot, name)->was_written = true;
    chain->environment.has_foreign_code = true;
    ap_forget_layouts(&chain->layouts);
    mv_module_changed(context->vm, address, name);
}

/* --- Ending --- */

static mg_bytes serialize_cell(mg_chain *chain, const mv_cell *cell) {
    mv_vm *vm = chain->context.vm;
    mg_bytes bytes;
    mv_check_delayed_count(vm, cell->type, cell->value);
    if (mv_serialize(vm, cell->type, cell->value, MV_SIGNER_TAGGED, &bytes))
        return bytes;
    mg_status status = cell->is_item ? MG_STATUS_VM_EXTENSION_ERROR
                       : chain->context.rules->pack_checks_depth
                           ? MG_STATUS_INTERNAL_TYPE_ERROR
                           : MG_STATUS_VALUE_SERIALIZATION_ERROR;
    mv_fail_with(vm, status, "a value of %s cannot be stored", mv_type_text(vm, cell->type));
}

static void name_item(mg_chain *chain, ap_slot *slot, const mv_cell *cell) {
    mv_vm *vm = chain->context.vm;
    const ap_table_note *note = cell->table;
    name_slot(slot, MG_SLOT_TABLE_ITEM, mv_type_text(vm, note ? note->value_type : cell->type));
    if (!note)
        return;
    slot->names.key_type = mv_type_text(vm, note->key_type);
    if (note->owner)
        slot->names.owner = note->owner;
}

static void name_group(mg_chain *chain, ap_slot *slot, home *member) {
    mv_vm *vm = chain->context.vm;
    if (!member->group_text) {
        tag_format_struct(ap_fresh_scratch(chain), member->group);
        member->group_text =
            mv_allocated(vm, arena_string(&vm->code, ap_copy_text(chain, &chain->scratch)));
    }
    name_slot(slot, MG_SLOT_GROUP, member->group_text);
}

/* Of a group's changed members, the one that best explains its fee speaks for it. */
static void credit_site(ap_slot *slot, const mv_cell *cell, mg_write_kind kind, mg_site site) {
    uint8_t rank = kind != MG_WRITE_MODIFY ? 3 : cell->grown.path ? 2 : 1;
    if (site.path && rank > slot->site_rank) {
        slot->site = site;
        slot->site_rank = rank;
    }
}

/* Pricing gives a slot metadata if it had none. But where the payload changed only delayed fields,
 * a write of the epilogue replaces the priced one, and has the state's metadata: see
 * VMChangeSet::squash_additional_resource_writes. */
static void track_in_place_change(const mg_chain *chain, ap_slot *slot, const mv_cell *cell) {
    bool was_in_place = slot->billing == AP_UNTOUCHED || slot->changed_in_place;
    if (was_in_place && chain->run.stage == AP_STAGE_EPILOGUE)
        slot->now.metadata = slot->base.metadata;
    slot->changed_in_place = was_in_place && !cell->dirty;
}

static void write_cell(mg_chain *chain, const mv_cell *cell, mg_write_kind kind, mg_site site) {
    mv_vm *vm = chain->context.vm;
    ap_slot *slot = cell->note;
    credit_site(slot, cell, kind, site);
    track_in_place_change(chain, slot, cell);
    mg_bytes value = {0};
    const mg_bytes *written = kind == MG_WRITE_DELETE ? NULL : &value;
    if (slot->parts.kind == KEY_GROUP) {
        if (!slot->names.name)
            name_group(chain, slot, home_of(vm, cell->type));
        if (written)
            value = serialize_cell(chain, cell);
        ap_group_set(chain, slot, serializable_tag(vm, cell->type), written);
        return;
    }
    if (cell->is_item)
        name_item(chain, slot, cell);
    else
        name_slot(slot, MG_SLOT_RESOURCE, mv_type_text(vm, cell->type));
    if (written)
        value = ap_copy(chain, serialize_cell(chain, cell));
    ap_slot_set(chain, slot, written, AP_BILLED);
}

void ap_finish_stage(mg_chain *chain) {
    ap_natives_finish(&chain->context);
    for (const mv_cell *cell = chain->context.vm->cells; cell; cell = cell->next) {
        mg_write_kind kind;
        mg_site site;
        if (mv_cell_change(cell, &kind, &site))
            write_cell(chain, cell, kind, site);
    }
}
