#include "tests/natives/rig.h"

#include "base/hex.h"
#include "vm/move/tag.h"

#include <inttypes.h>

enum {
    MAX_MODULES = 512,
    MAX_STORED = 16,
    MAX_EVENTS = 16,
    MAX_TYPE_ARGUMENTS = 4,
};

natives_rig rig;

static struct {
    ap_schedule schedule;
    arena pool;
    mv_module *modules[MAX_MODULES];
    size_t module_count;
    const char *stored[MAX_STORED][2];
    size_t stored_count;
    ap_event events[MAX_EVENTS];
    size_t event_count;
} world;

/* --- Hex --- */

static const char *finish_text(buffer *text) {
    const char *copy = test_format("%s", buffer_string(text));
    buffer_free(text);
    return copy;
}

static const char *hex_of(mg_bytes bytes) {
    buffer text = {0};
    hex_write(&text, bytes);
    return finish_text(&text);
}

static mg_bytes bytes_of(const char *hex) {
    buffer bytes = {0};
    mg_error error;
    assert_ok(hex_read(hex, &bytes, &error), error);
    mg_bytes copy = {(const uint8_t *)test_copy(buffer_string(&bytes), bytes.size), bytes.size};
    buffer_free(&bytes);
    return copy;
}

const char *hex_u64(uint64_t number) {
    return hex_of((mg_bytes){(const uint8_t *)&number, sizeof number});
}

const char *hex_address(uint8_t number) {
    return test_format("%064x", number);
}

const char *hex_vector(const char *hex) {
    buffer length = {0};
    bcs_write_uleb(&length, strlen(hex) / 2);
    const char *vector = JOIN(hex_of(buffer_bytes(&length)), hex);
    buffer_free(&length);
    return vector;
}

const char *hex_text(const char *text) {
    return hex_vector(hex_of(text_bytes(text)));
}

const char *hex_repeat(const char *hex, size_t count) {
    buffer text = {0};
    while (count-- > 0)
        buffer_text(&text, hex);
    return finish_text(&text);
}

const char *join_with(const char *separator, const char *const *parts) {
    buffer text = {0};
    for (size_t i = 0; parts[i]; i++)
        buffer_format(&text, "%s%s", i > 0 ? separator : "", parts[i]);
    return finish_text(&text);
}

/* --- The flow's part --- */

static void log_line(const char *line) {
    rig.log = JOIN(rig.log, line, "\n");
}

static bool find_stored(const mg_address *address, mg_bytes key, mg_bytes *value) {
    const char *wanted = JOIN(hex_of((mg_bytes){address->bytes, MG_ADDRESS_SIZE}), hex_of(key));
    for (size_t i = 0; i < world.stored_count; i++) {
        if (strcmp(world.stored[i][0], wanted) == 0) {
            *value = bytes_of(world.stored[i][1]);
            return true;
        }
    }
    return false;
}

const uint8_t *ap_session_hash(ap_context *context) {
    (void)context;
    return bytes_of(hex_repeat("07", 32)).data;
}

void ap_assume(ap_context *context, const char *format, ...) {
    (void)context;
    log_line(JOIN("assume ", format));
}

void ap_emit(ap_context *context, const ap_event *event) {
    require(world.event_count < MAX_EVENTS);
    ap_event *copy = &world.events[world.event_count++];
    *copy = *event;
    copy->data = bytes_of(hex_of(event->data));
    copy->key = bytes_of(hex_of(event->key));
    log_line(LIST("event", mv_type_text(context->vm, event->type), hex_of(event->data)));
}

const ap_event *ap_event_at(ap_context *context, size_t index) {
    (void)context;
    return index < world.event_count ? &world.events[index] : NULL;
}

mv_stored ap_read_item(ap_context *context, const mg_address *handle, mg_bytes key, bool is_new) {
    (void)context;
    (void)is_new;
    mv_stored stored = {0};
    stored.exists = find_stored(handle, key, &stored.data);
    return stored;
}

bool ap_has_legacy_item(ap_context *context, const mg_address *handle, mg_bytes key,
                        mg_bytes legacy_key) {
    (void)key;
    return ap_read_item(context, handle, legacy_key, false).exists;
}

void ap_write_aggregator(ap_context *context, const mg_address *handle, const mg_address *key,
                         ap_aggregator_change change, mv_u128 value) {
    static const char *const changes[] = {"write", "delta", "delete"};
    (void)context;
    log_line(test_format("%s %02x/%02x %" PRIu64, changes[change],
                         handle->bytes[MG_ADDRESS_SIZE - 1], key->bytes[MG_ADDRESS_SIZE - 1],
                         (uint64_t)value));
}

static bool read_module(void *user, const mg_address *address, const char *name, mg_bytes *bytes) {
    (void)user;
    for (size_t i = world.module_count; i-- > 0;) {
        if (mv_module_id_equal(world.modules[i]->id, (mv_module_id){address, name})) {
            *bytes = world.modules[i]->bytes;
            return true;
        }
    }
    return false;
}

static void read_resource(void *user, const mg_address *address, const mv_type *type,
                          mv_stored *stored) {
    (void)user;
    (void)type;
    stored->exists = find_stored(address, (mg_bytes){0}, &stored->data);
    stored->billed_size = stored->data.size;
}

static void on_load(void *user, mg_site site, const mg_slot *slot, bool exists, uint64_t size,
                    uint64_t cost) {
    (void)user;
    (void)site;
    log_line(test_format("load %s owner=%s exists=%d size=%" PRIu64 " cost=%" PRIu64, slot->name,
                         slot->owner, exists, size, cost));
}

/* --- Setting up --- */

/* The newest prices, as that gas version would read them. */
static void load_schedule(uint64_t gas_version) {
    mg_error error;
    ap_schedule newest = {0};
    buffer resource = {0};
    assert_ok(ap_schedule_newest(&newest, &error), error);
    newest.version = gas_version;
    ap_schedule_encode(&newest, &resource);
    assert_ok(ap_schedule_decode(&world.schedule, buffer_bytes(&resource), &error), error);
    ap_schedule_free(&newest);
    buffer_free(&resource);
}

void rig_start(uint64_t gas_version) {
    rig_stop(NULL);
    load_schedule(gas_version);
    rig.rules.gas_version = gas_version;
    rig.rules.chain_id = 9;
    rig.rules.has_october_prices = gas_version >= AP_NEWEST_PRICES_VERSION;
    memset(rig.rules.features, 0xFF, sizeof rig.rules.features);
    ap_rules_resolve(&rig.rules);
    rig.context = (ap_context){
        .prices = world.schedule.prices,
        .schedule = &world.schedule,
        .rules = &rig.rules,
        .pool = &world.pool,
    };
    rig.log = "";
    rig_add_module(
        assemble("module 0x1::string struct String has copy, drop, store { bytes: vector<u8> }"));
    rig_add_module(assemble(
        "module 0x1::option enum Option<T> has copy, drop, store { None, Some { e: T } }"));
}

int rig_stop(void **state) {
    (void)state;
    ap_natives_release(&rig.context);
    mv_vm_free(rig.context.vm);
    for (size_t i = 0; i < world.module_count; i++)
        mv_module_free(world.modules[i]);
    ap_schedule_free(&world.schedule);
    arena_free(&world.pool);
    memset(&world, 0, sizeof world);
    memset(&rig, 0, sizeof rig);
    return 0;
}

void rig_set_feature(ap_feature feature, bool on) {
    uint8_t *byte = &rig.rules.features[feature / 8];
    *byte = (uint8_t)((*byte & ~(1U << feature % 8)) | (unsigned)on << feature % 8);
    ap_rules_resolve(&rig.rules);
}

void rig_add_module(mg_bytes bytecode) {
    mv_rejection rejection;
    mv_module *module = mv_read_module(bytecode, &rejection);
    assert_ok(module && world.module_count < MAX_MODULES, rejection.error);
    world.modules[world.module_count++] = module;
}

void rig_module(const char *name, const char *body) {
    static const char string[] = "use struct 0x1::string::String has copy, drop, store\n";
    static const char option[] = "use struct 0x1::option::Option<T> has copy, drop, store\n";
    rig_add_module(assemble(JOIN("module ", name, "\n", strcmp(name, "0x1::string") ? string : "",
                                 strcmp(name, "0x1::option") ? option : "", body)));
}

void rig_store(const char *key, const char *value) {
    require(world.stored_count < MAX_STORED);
    world.stored[world.stored_count][0] = key;
    world.stored[world.stored_count++][1] = value;
}

static uint64_t look_up_size(void *user, const char *key) {
    (void)user;
    for (size_t i = 0; strncmp(key, "misc.", 5) == 0 && i < world.schedule.entry_count; i++)
        if (strcmp(world.schedule.entries[i].name, key) == 0)
            return world.schedule.entries[i].value;
    return 0;
}

mv_vm *rig_vm(void) {
    static const mg_hooks hooks = {.load = on_load};
    if (rig.context.vm)
        return rig.context.vm;
    mv_config config = mv_default_config();
    mv_prices_read(&config.prices, look_up_size, NULL);
    config.prices.dependency_base = world.schedule.prices[AP_GAS_TXN_DEPENDENCY_PER_MODULE];
    config.lazy_loading = rig.rules.lazy_loading;
    config.natives_pay_at_end = !rig.rules.natives_charge_as_they_go;
    mv_host host = {
        .user = &rig.context,
        .read_module = read_module,
        .read_resource = read_resource,
        .bind_native = ap_bind_native,
        .delayed_kind = ap_delayed_kind,
    };
    mg_error error;
    rig.context.vm = mv_vm_new(&config, &host, &error);
    assert_ok(rig.context.vm, error);
    mv_begin_run(rig.context.vm, &hooks, 1);
    return rig.context.vm;
}

/* --- Calling --- */

typedef struct request {
    mg_bytes tag; /* a function is named just as a struct is */
    const char *arguments;
    const char *results;
} request;

static mv_function *find_function(mv_vm *vm, mg_bytes tag) {
    tag_struct parts = tag_split_struct(tag);
    const mv_type *types[MAX_TYPE_ARGUMENTS];
    require(parts.argument_count <= MAX_TYPE_ARGUMENTS);
    bcs_reader in = bcs_open(parts.arguments);
    for (size_t i = 0; i < parts.argument_count; i++)
        types[i] = mv_type_from_tag(vm, &in, false);
    mv_binary *binary =
        mv_binary_named(vm, &parts.address, test_copy(parts.module.data, parts.module.size));
    return mv_function_named(vm, binary, test_copy(parts.name.data, parts.name.size), types,
                             parts.argument_count);
}

static void *read_arguments(mv_vm *vm, const mv_record *parameters, const char *text) {
    void *block = mv_stage_memory(vm, parameters->size);
    for (uint32_t i = 0; i < parameters->count; i++) {
        const mv_type *type = parameters->members[i].type;
        void *value = mv_member_at(parameters, block, i);
        if (mv_is_reference(type->kind)) {
            type = mv_lay_out(vm, type->element);
            mv_ref *reference = value;
            value = mv_stage_memory(vm, type->size);
            *reference = mv_plain_ref(vm, value);
        }
        size_t size = strcspn(text, " ");
        if (!mv_deserialize(vm, type, bytes_of(test_copy(text, size)), MV_SIGNER_TAGGED, value))
            FAIL("argument %u does not fit its type: %s", i, text);
        text += size + (text[size] == ' ');
    }
    require(*text == '\0');
    return block;
}

static const char *write_values(mv_vm *vm, const mv_record *record, const void *block,
                                bool only_mutable) {
    const char *text = "";
    for (uint32_t i = 0; i < record->count; i++) {
        const mv_type *type = record->members[i].type;
        const void *value = mv_member_at(record, block, i);
        if (only_mutable && type->kind != MV_MUT_REFERENCE)
            continue;
        if (mv_is_reference(type->kind)) {
            type = type->element;
            value = ((const mv_ref *)value)->target;
        }
        mg_bytes bytes;
        require(mv_serialize(vm, type, value, MV_SIGNER_TAGGED, &bytes));
        text = JOIN(text, *text ? " " : "", hex_of(bytes));
    }
    return text;
}

static void run_request(mv_vm *vm, void *user) {
    request *call = user;
    mv_function *function = find_function(vm, call->tag);
    const void *arguments = read_arguments(vm, &function->parameters, call->arguments);
    call->results = write_values(vm, &function->results, mv_run(vm, function, arguments), false);
    rig.after = write_values(vm, &function->parameters, arguments, true);
}

const char *rig_call(const char *function, const char *arguments) {
    mv_vm *vm = rig_vm();
    buffer tag = {0};
    mg_error error;
    assert_ok(tag_parse_struct(function, &tag, &error), error);
    request call = {.tag = bytes_of(hex_of(buffer_bytes(&tag))), .arguments = arguments};
    buffer_free(&tag);

    uint64_t before = mv_meter_of(vm)->execution;
    vm->delays_fields = rig.context.user && ap_feature_on(&rig.rules, AP_FEATURE_DELAYED_FIELDS);
    bool finished = mv_protect(vm, run_request, &call);
    rig.cost = mv_meter_of(vm)->execution - before;
    if (finished)
        return call.results;
    if (vm->failure.kind == MV_ABORTED)
        return test_format("abort 0x%" PRIx64, vm->failure.code);
    bool is_bad_test = strstr(mv_status_text(&vm->failure), "RESOLUTION") != NULL;
    return vm->failure.kind == MV_FAILED && !is_bad_test
               ? mv_status_text(&vm->failure)
               : test_format("%s", vm->failure.error.message);
}

void rig_expect(const char *function, const char *arguments, const char *outcome, uint64_t cost,
                const char *file, int line) {
    const char *actual = rig_call(function, arguments);
    if (strcmp(actual, outcome) != 0)
        test_fail(file, line, "%s gave \"%s\", not \"%s\" (%s)", function, actual, outcome,
                  rig.context.vm->failure.error.message);
    if (rig.cost != cost)
        test_fail(file, line, "%s cost %" PRIu64 ", not %" PRIu64, function, rig.cost, cost);
}
