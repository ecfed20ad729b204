#include "tests/support/scenes.h"

#include <stdio.h>

#define COIN "<0x1::aptos_coin::AptosCoin>"

static const char BUY_SOURCE[] =
    "    public entry fun buy(buyer: &signer, item: u64) acquires Shop, Cart {\n"
    "        let Cart { prices } = move_from<Cart>(signer::address_of(buyer));\n"
    "        let total = sum(&prices);\n"
    "        coin::transfer<AptosCoin>(buyer, @shop, total);\n"
    "        let shop = borrow_global_mut<Shop>(@shop);\n"
    "        table::add(&mut shop.orders, item, Order { total });\n"
    "        event::emit(Sold { item, total });\n"
    "    }\n";
static const char SUM_SOURCE[] = "    fun sum(prices: &vector<u64>): u64 {\n"
                                 "        let (i, total) = (0, 0);\n"
                                 "        // Every price, in order.\n"
                                 "        while (i < prices.length()) {\n"
                                 "            total = total + (copy *prices)[i];\n"
                                 "            i = i + 1;\n"
                                 "        };\n"
                                 "        total\n"
                                 "    }\n";

static void call_sum(feed *run, unsigned items) {
    feed_call(run, SHOP "::shop::sum");
    feed_step(run, 0, MG_OP_LD_U64, 220);
    for (unsigned i = 0; i < items; i++) {
        feed_step(run, 1, MG_OP_VEC_LEN, 808);
        feed_step(run, 2, MG_OP_READ_REF, 9135);
        feed_step(run, 3, MG_OP_VEC_IMM_BORROW, 1213);
        feed_step(run, 4, MG_OP_ADD, 588);
    }
    feed_step(run, 5, MG_OP_RET, 220);
    feed_return(run);
}

static void call_transfer(feed *run, bool aborts) {
    feed_call(run, "0x1::coin::transfer" COIN);
    for (uint16_t side = 0; side < 2; side++) {
        mg_slot store = feed_resource(side ? SHOP : BUYER, "0x1::coin::CoinStore" COIN);
        feed_step(run, side, MG_OP_CALL_GENERIC, 5511);
        feed_call(run, side ? "0x1::coin::deposit" COIN : "0x1::coin::withdraw" COIN);
        feed_step(run, 0, MG_OP_MUT_BORROW_GLOBAL_GENERIC, 1838);
        feed_load(run, store, 105, 920881);
        if (!aborts)
            feed_write(run, (feed_change){store, 140, 105, 105, 8, .cost = 111373});
        feed_step(run, 1, MG_OP_RET, 220);
        feed_return(run);
    }
    feed_return(run);
}

/* Returns false if it aborts. */
static bool call_table(feed *run, shop_options options) {
    mg_slot item = feed_table_item("0x7ab1e", SHOP "::shop::Shop.orders", SHOP "::shop::Order", 7);
    uint64_t fee = options.has_no_storage ? 0 : 43200;
    feed_call(run, "0x1::table::add<u64, " SHOP "::shop::Order>");
    feed_step(run, 0, MG_OP_CALL_GENERIC, 7717);
    feed_native(run, "0x1::table::add_box", 307000);
    if (options.aborts) {
        mg_run_totals *totals = feed_totals(run);
        totals->success = false;
        totals->vm_status = "Move abort in 0x1::table: EALREADY_EXISTS(0x6407)";
        totals->stop = feed_site(run);
        totals->stop_phase = "execution";
        return false;
    }
    feed_write(run, (feed_change){item, 72, 0, 8, 8, .cost = 96688, .fee = fee, .waived = 4000});
    feed_return(run);
    feed_return(run);
    return true;
}

static void run_shop(feed *run, shop_options options) {
    mg_slot cart = feed_resource(BUYER, SHOP "::shop::Cart");
    feed_intrinsic(run, "intrinsic", 2760000);
    feed_dependency(run, SHOP, "shop", 2400, 175260);
    feed_call(run, SHOP "::shop::buy");
    feed_step(run, 0, MG_OP_MOVE_FROM, 1286);
    feed_load(run, cart, 3202, 920881);
    if (!options.aborts && !options.has_no_storage)
        feed_write(run, (feed_change){cart, 90, 3202, .cost = 97578, .refund = 21000});
    feed_step(run, 1, MG_OP_CALL, 4043);
    call_sum(run, 400 + options.more_items);
    feed_step(run, 2, MG_OP_CALL_GENERIC, 5511);
    call_transfer(run, options.aborts);
    feed_step(run, 3, MG_OP_MUT_BORROW_GLOBAL, 1838);
    feed_load(run, feed_resource(SHOP, SHOP "::shop::Shop"), 40, 920881);
    feed_step(run, 4, MG_OP_CALL_GENERIC, 6614);
    if (!call_table(run, options))
        return;
    feed_step(run, 5, MG_OP_CALL_GENERIC, 4410);
    feed_event(run, SHOP "::shop::Sold", 90, 8010, 0);
    feed_step(run, 6, MG_OP_RET, 220);
    feed_return(run);
    feed_transaction(run, 310, 27590, 0);
}

mg_gaslog *scene_shop(shop_options options) {
    static const mg_gas_parameter SCHEDULE[] = {{"instr.read_ref.base", 735},
                                                {"instr.read_ref.per_abs_val_unit", 14}};
    static const mg_headroom HEADROOM[] = {{"execution gas", "internal units", 8000000, 920000000}};
    static const char *const ASSUMPTIONS[] = {"The signature was not checked."};
    feed *run = feed_begin(&(feed_options){.trace = options.trace,
                                           .function = feed_name(SHOP "::shop::buy"),
                                           .schedule = SCHEDULE,
                                           .schedule_size = COUNT_OF(SCHEDULE)});
    mg_run_totals *totals = feed_totals(run);
    totals->free_write_bytes = totals->free_event_bytes = 1024;
    totals->peak_memory = 6480;
    totals->headroom = HEADROOM;
    totals->headroom_count = COUNT_OF(HEADROOM);
    totals->assumptions = ASSUMPTIONS;
    totals->assumption_count = COUNT_OF(ASSUMPTIONS);
    run_shop(run, options);
    mg_gaslog *log = feed_end(run);
    feed_source(log, "::buy", 10, BUY_SOURCE, (const uint32_t[]){1, 2, 3, 4, 5, 6, 7}, 7);
    feed_source(log, "::sum", 30, SUM_SOURCE, (const uint32_t[]){1, 3, 4, 4, 5, 7}, 6);
    return log;
}

mg_gaslog *scene_naming(const char *text) {
    const char *function = test_format(SHOP "::m::f<%s>", text);
    feed *run = feed_begin(&(feed_options){.trace = true,
                                           .function = function,
                                           .schedule = &(mg_gas_parameter){text, 1},
                                           .schedule_size = 1});
    feed_intrinsic(run, text, 2000000);
    feed_dependency(run, SHOP, text, 10, 2000000);
    feed_call(run, function);
    feed_step(run, 0, MG_OP_ADD, 2000000);
    feed_load(run, feed_resource(BUYER, text), 10, 2000000);
    feed_event(run, text, 5000, 2000000, 500);
    feed_write(run, (feed_change){feed_table_item("0x7ab1e", text, text, 1), 1, 9000, 9000, 1,
                                  .cost = 2000000, .fee = 700});
    mg_run_totals *totals = feed_totals(run);
    const mg_headroom headroom = {text, text, 1, 2};
    totals->success = false;
    totals->vm_status = totals->stop_phase = text;
    totals->stop = feed_site(run);
    totals->assumptions = &text;
    totals->headroom = &headroom;
    totals->assumption_count = totals->headroom_count = 1;
    mg_gaslog *log = feed_end(run);
    feed_source(log, "::f", 1, test_format("%s\n", text), (const uint32_t[]){0}, 1);
    mg_address buyer;
    require(mg_address_parse(BUYER, &buyer, NULL) && mg_gaslog_label(log, &buyer, text, NULL));
    return log;
}

/* Path N calls paths N * branching + 1 and on, as in a heap. */
static void enter_node(feed *run, unsigned node, uint64_t step_cost) {
    char name[160];
    snprintf(name, sizeof name, SHOP "::module_%u::function_number_%u", node / 50, node);
    feed_call(run, name);
    for (uint16_t offset = 0; offset < 12; offset++)
        feed_step(run, offset, (uint8_t)(MG_OP_ADD + offset), step_cost + node % 97 + offset);
}

mg_gaslog *scene_tree(unsigned paths, unsigned branching) {
    feed *run = feed_begin(&(feed_options){.instruction_count = 12});
    uint64_t step_cost = 900000000 / 12 / paths;
    unsigned node = 0;
    enter_node(run, node, step_cost);
    for (unsigned next = 1;;) {
        if (next < paths && next <= (node + 1) * branching) {
            enter_node(run, node = next, step_cost);
            next = node * branching + 1;
            continue;
        }
        feed_return(run);
        if (node == 0)
            return feed_end(run);
        next = node + 1;
        node = (node - 1) / branching;
    }
}

mg_bytes rendered(const mg_gaslog *log, mg_format format, const mg_render_options *options) {
    char *data = NULL;
    size_t size = 0;
    mg_error error = {0};
    assert_ok(mg_render(log, format, options, &(mg_output){.data = &data, .size = &size}, &error),
              error);
    mg_bytes kept = {(const uint8_t *)test_copy(data, size), size};
    mg_free(data);
    return kept;
}

const char *rendered_text(const mg_gaslog *log, mg_format format,
                          const mg_render_options *options) {
    return (const char *)rendered(log, format, options).data;
}

const char *rendered_file(const mg_gaslog *log, mg_format format, const mg_render_options *options,
                          const char *name) {
    return test_write(test_path(test_folder(), name), rendered(log, format, options));
}

char *render_output;
mg_error render_error;

const char *text_of(bool ok) {
    assert_ok(ok, render_error);
    size_t size = 0;
    for (const char *at = render_output; *at; at++)
        if (at[0] != ' ' || at[1] != ' ')
            render_output[size++] = *at;
    const char *kept = test_copy(render_output, size);
    mg_free(render_output);
    return kept;
}
