/* Tables, objects, events and aggregators. */
#include "tests/natives/rig.h"

#define TABLE(function) "0x1::table::" function "<u16, vector<u8>, 0x1::table::Box<vector<u8>>>"
#define FIRST_HANDLE "ef60eab0faa2027e59a1301e40114ef722849ab9a2f830056fbc8e18806ce507"
#define SECOND_HANDLE "83d204c37efaf823afc8a531248f590a62ba7ea9fe811b9f3b0618bd22cd9d7f"

enum {
    USE = 44110 + 2 * 360, /* of an item whose key has two bytes */
    FIRST_TOUCH = 3023850,
    PAGE = 4096 * 1510,
};

static void start_tables(void) {
    rig_start(54);
    rig_module("0x1::table", "struct Table<phantom K, phantom V> has store { handle: address }\n"
                             "struct Box<V> has drop, store, key { val: V }\n"
                             "native fun new_table_handle<K, V>(): address\n"
                             "native fun add_box<K, V, B>(&mut Table<K, V>, K, Box<V>)\n"
                             "native fun borrow_box<K, V, B>(&Table<K, V>, K): &Box<V>\n"
                             "native fun contains_box<K, V, B>(&Table<K, V>, K): bool\n"
                             "native fun remove_box<K, V, B>(&mut Table<K, V>, K): Box<V>\n"
                             "native fun destroy_empty_box<K, V, B>(&Table<K, V>)\n"
                             "native fun drop_unchecked_box<K, V, B>(Table<K, V>)");
    rig_module("0x1::object",
               "native fun exists_at<T: key>(address): bool\n"
               "native fun create_user_derived_object_address_impl(address, address): address");
    rig_module("0x1::m", "use struct 0x1::table::Table<phantom K, phantom V> has store\n"
                         "struct Inner has store { n: u8, items: Table<u16, vector<u8>> }\n"
                         "struct Holder has key { inner: Inner }");
}

static void tables_bill_reads_as_execution(void **state) {
    (void)state;
    const char *table = hex_address(0x77);
    start_tables();
    EXPECT("0x1::table::new_table_handle<u8, u8>", "", FIRST_HANDLE, 36760);
    EXPECT("0x1::table::new_table_handle<u8, u8>", "", SECOND_HANDLE, 36760);
    EXPECT(TABLE("contains_box"), LIST(table, "0100"), "00", USE + FIRST_TOUCH);
    EXPECT(TABLE("borrow_box"), LIST(table, "0100"), "abort 0x6507", USE);
    EXPECT(TABLE("add_box"), LIST(table, "0100", "01aa"), "", USE);
    EXPECT(TABLE("add_box"), LIST(table, "0100", "01bb"), "abort 0x6407", USE);
    EXPECT(TABLE("borrow_box"), LIST(table, "0100"), "01aa", USE);
    EXPECT(TABLE("remove_box"), LIST(table, "0100"), "01aa", USE);
    EXPECT(TABLE("remove_box"), LIST(table, "0100"), "abort 0x6507", USE);
    EXPECT(TABLE("destroy_empty_box"), table, "", 44110);
    EXPECT(TABLE("drop_unchecked_box"), table, "", 3670);
    assert_string_equal(rig.log, "load vector<u8> owner= exists=0 size=0 cost=0\n");
}

static void stored_items_are_paid_by_the_page(void **state) {
    (void)state;
    const char *table = hex_address(0x77);
    start_tables();
    rig_store(JOIN(table, "0100"), hex_vector(hex_repeat("00", 4094)));
    rig_store(JOIN(table, "0200"), hex_vector(hex_repeat("00", 4095)));
    rig_store(JOIN(table, "0300"), "05");
    EXPECT(TABLE("contains_box"), LIST(table, "0100"), "01", USE + FIRST_TOUCH + PAGE);
    EXPECT(TABLE("contains_box"), LIST(table, "0200"), "01", USE + FIRST_TOUCH + 2 * PAGE);
    EXPECT(TABLE("contains_box"), LIST(table, "0300"), "VM_EXTENSION_ERROR", 44110);
    EXPECT("0x1::table::contains_box<u16, u64, 0x1::table::Box<u64>>", LIST(table, "0100"),
           "INTERNAL_TYPE_ERROR", 44110);
}

static void an_item_counts_as_memory_once_since_the_fix(void **state) {
    (void)state;
    for (int fixed = 0; fixed <= 1; fixed++) {
        start_tables();
        rig.rules.fix_table_memory_double_counting = fixed;
        rig_store(JOIN(hex_address(0x77), "0100"), "03aabbcc");
        for (int i = 0; i < 3; i++)
            rig_call(TABLE("contains_box"), LIST(hex_address(0x77), "0100"));
        assert_int_equal(mv_meter_of(rig_vm())->memory, (fixed ? 1 : 3) * 43);
    }
}

static void objects_bill_unrounded_bytes_and_name_tables(void **state) {
    (void)state;
    const char *exists = "0x1::object::exists_at<0x1::m::Holder>";
    start_tables();
    rig_store(hex_address(0xa), JOIN("00", hex_address(0x77)));
    EXPECT(exists, hex_address(0xa), "01", 9190 + 14700 + 33 * 1830);
    EXPECT(exists, hex_address(0xa), "01", 9190);
    EXPECT(exists, hex_address(0xb), "00", 9190 + 14700);
    assert_contains(rig.log, "load 0x1::m::Holder owner= exists=1 size=33 cost=0\n");
    EXPECT(TABLE("contains_box"), LIST(hex_address(0x77), "0100"), "00", USE + FIRST_TOUCH);
    assert_contains(rig.log, "owner=0xa::0x1::m::Holder.inner.items ");
    EXPECT("0x1::object::create_user_derived_object_address_impl",
           LIST(hex_address(0xa), hex_address(0xb)),
           "c168433b37d568f2c5cb143f04e177e102d9e40247cefdcb41b8dcc56caa44b0", 147040);
}

static void storage_slots_run_under_an_assumption(void **state) {
    (void)state;
    const char *borrow = "0x1::storage_slot::borrow_storage_slot_resource<u8, 0x1::m::Holder>";
    start_tables();
    rig_module("0x1::storage_slot", "struct Slot<phantom T> { at: address }\n"
                                    "native fun borrow_storage_slot_resource<T, R>(&Slot<T>): &R");
    const char *holder = JOIN("00", hex_address(0x77));
    rig_store(hex_address(0xa), holder);
    EXPECT(borrow, hex_address(0xa), holder, 9190 + 33 * 1830);
    EXPECT(borrow, hex_address(0xa), holder, 9190);
    assert_int_equal(rig.context.inferred[AP_INFERRED_STORAGE_SLOT], 2 * 9190 + 33 * 1830);
    assert_contains(rig_call(borrow, hex_address(0xb)), "the slot is empty");
}

static void events_belong_to_their_module(void **state) {
    (void)state;
    const char *key = JOIN(hex_u64(3), hex_address(0xa));
    rig_start(54);
    rig.context.testing = true;
    rig_module("0x1::event",
               "struct ID { number: u64, at: address } struct GUID { id: ID }\n"
               "struct Handle<phantom T> { counter: u64, guid: GUID }\n"
               "native fun write_to_event_store<T>(vector<u8>, u64, T)\n"
               "native fun write_module_event_to_store<T>(T)\n"
               "native fun emitted_events<T>(): vector<T>\n"
               "native fun emitted_events_by_handle<T>(&Handle<T>): vector<T>\n"
               "public fun emit<T>(e: T) { move_loc e; call write_module_event_to_store<T>; ret }");
    rig_module("0x1::m", "use fun 0x1::event::emit<T>(T)\n"
                         "struct E has drop { text: vector<u8> }\n"
                         "fun send<T>(e: T) { move_loc e; call emit<T>; ret }");
    EXPECT("0x1::m::send<0x1::m::E>", "02aabb", "", 200060 + 82 * 610);
    EXPECT("0x1::m::send<0x1::string::String>", "00", "INTERNAL_TYPE_ERROR", 200060 + 80 * 610);
    EXPECT("0x1::event::write_to_event_store<0x1::m::E>", LIST(hex_vector(key), hex_u64(0), "01cc"),
           "", 200060 + 81 * 610);
    assert_string_equal(rig.log, "event 0x1::m::E 02aabb\nevent 0x1::m::E 01cc\n");
    EXPECT("0x1::event::emitted_events<0x1::m::E>", "", "0102aabb", 0);
    EXPECT("0x1::event::emitted_events_by_handle<0x1::m::E>", JOIN(hex_u64(1), key), "0101cc", 0);
}

static const char *hex_u128(uint64_t number) {
    return JOIN(hex_u64(number), hex_u64(0));
}

static const char *stored_aggregator(uint8_t key) {
    rig_store(JOIN(hex_address(1), hex_address(key)), hex_u128(10));
    return JOIN(hex_address(1), hex_address(key), hex_u128(100));
}

static void an_aggregator_is_a_delta_until_it_is_read(void **state) {
    (void)state;
    rig_start(54);
    rig_module("0x1::aggregator", "struct A { handle: address, key: address, limit: u128 }\n"
                                  "native fun add(&mut A, u128) native fun sub(&mut A, u128)\n"
                                  "native fun read(&A): u128 native fun destroy(A)");
    rig_module("0x1::aggregator_factory",
               "use struct 0x1::aggregator::A\n"
               "struct Table { handle: address } struct Factory { table: Table }\n"
               "native fun new_aggregator(&mut Factory, u128): A");
    const char *made = JOIN(hex_address(1), FIRST_HANDLE, hex_u128(5));
    EXPECT("0x1::aggregator_factory::new_aggregator", LIST(hex_address(1), hex_u128(5)), made,
           18380);
    EXPECT("0x1::aggregator::add", LIST(made, hex_u128(5)), "", 11020);
    EXPECT("0x1::aggregator::add", LIST(made, hex_u128(1)), "abort 0x20001", 11020);
    EXPECT("0x1::aggregator::sub", LIST(made, hex_u128(6)), "abort 0x20002", 11020);
    EXPECT("0x1::aggregator::sub", LIST(stored_aggregator(2), hex_u128(3)), "", 11020);
    EXPECT("0x1::aggregator::read", stored_aggregator(3), hex_u128(10), 11020);
    EXPECT("0x1::aggregator::destroy", stored_aggregator(4), "", 18380);
    ap_natives_finish(&rig.context);
    assert_string_equal(rig.log, "write 01/07 5\ndelta 01/02 7\nwrite 01/03 10\ndelete 01/04 0\n");

    /* Only of one that has been neither made nor read does the chain not know the value. */
    EXPECT("0x1::aggregator::sub", LIST(stored_aggregator(2), hex_u128(8)), "abort 0x20002", 11020);
    assert_contains(rig.log, "an aggregator that passes its bounds aborts at that call");
}

#define V2 "0x1::aggregator_v2::"

static void start_v2(void) {
    rig_start(54);
    rig_module("0x1::aggregator_v2",
               "struct A<T> { value: T, max: T } struct S<T> { value: T }\n"
               "struct D { value: String, padding: vector<u8> }\n"
               "native fun create_aggregator<T>(T): A<T>\n"
               "native fun create_unbounded_aggregator<T>(): A<T>\n"
               "native fun try_add<T>(&mut A<T>, T): bool\n"
               "native fun try_sub<T>(&mut A<T>, T): bool\n"
               "native fun is_at_least_impl<T>(&A<T>, T): bool\n"
               "native fun read<T>(&A<T>): T native fun snapshot<T>(&A<T>): S<T>\n"
               "native fun create_snapshot<T>(T): S<T> native fun read_snapshot<T>(&S<T>): T\n"
               "native fun copy_snapshot<T>(&S<T>): S<T>\n"
               "native fun create_derived_string(String): D\n"
               "native fun read_derived_string(&D): String\n"
               "native fun derive_string_concat<T>(String, &S<T>, String): D");
}

static void second_generation_aggregators_are_bounded(void **state) {
    (void)state;
    const char *four_of_nine = JOIN(hex_u64(4), hex_u64(9));
    start_v2();
    EXPECT(V2 "create_aggregator<u64>", hex_u64(9), JOIN(hex_u64(0), hex_u64(9)), 18380);
    EXPECT(V2 "create_unbounded_aggregator<u128>", "", JOIN(hex_u128(0), hex_repeat("ff", 16)),
           18380);
    EXPECT(V2 "create_aggregator<u8>", "01", "abort 0x30007", 18380);
    EXPECT(V2 "try_add<u64>", LIST(four_of_nine, hex_u64(5)), "01", 11020);
    assert_string_equal(rig.after, JOIN(hex_u64(9), hex_u64(9)));
    EXPECT(V2 "try_add<u64>", LIST(four_of_nine, hex_u64(6)), "00", 11020);
    assert_string_equal(rig.after, four_of_nine);
    EXPECT(V2 "try_sub<u128>", LIST(JOIN(hex_u128(4), hex_u128(9)), hex_u128(4)), "01", 11020);
    assert_string_equal(rig.after, JOIN(hex_u128(0), hex_u128(9)));
    EXPECT(V2 "try_sub<u64>", LIST(four_of_nine, hex_u64(5)), "00", 11020);
    EXPECT(V2 "is_at_least_impl<u64>", LIST(four_of_nine, hex_u64(4)), "01", 5000);
    EXPECT(V2 "read<u64>", four_of_nine, hex_u64(4), 22050);
    EXPECT(V2 "snapshot<u64>", four_of_nine, hex_u64(4), 11020);
    EXPECT(V2 "read_snapshot<u128>", hex_u128(4), hex_u128(4), 22050);
    EXPECT(V2 "create_snapshot<bool>", "01", "abort 0x30005", 11020);
    EXPECT(V2 "copy_snapshot<u64>", hex_u64(4), "abort 0x30009", 0);
}

static void derived_strings_are_padded_to_their_widest(void **state) {
    (void)state;
    start_v2();
    EXPECT(V2 "create_derived_string", hex_text("ab"),
           JOIN(hex_text("ab"), hex_vector(hex_repeat("00", 18))), 11020 + 2 * 30);
    EXPECT(V2 "create_derived_string", hex_text(hex_repeat("a", 1025)), "abort 0x30008",
           11020 + 1025 * 30);
    EXPECT(V2 "read_derived_string", JOIN(hex_text("ab"), "0100"), hex_text("ab"), 22050);
    EXPECT(V2 "derive_string_concat<u64>", LIST(hex_text("#"), hex_u64(42), hex_text("!")),
           JOIN(hex_text("#42!"), hex_vector(hex_repeat("00", 18))), 11020 + 2 * 30);
    /* The widest has a length of two bytes, which the padding makes up for as well. */
    const char *prefix = hex_repeat("a", 100);
    EXPECT(V2 "derive_string_concat<u128>", LIST(hex_text(prefix), hex_u128(0), "00"),
           JOIN(hex_text(JOIN(prefix, "0")), hex_vector(hex_repeat("00", 39))), 11020 + 100 * 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(tables_bill_reads_as_execution),
        RIG_TEST(stored_items_are_paid_by_the_page),
        RIG_TEST(an_item_counts_as_memory_once_since_the_fix),
        RIG_TEST(objects_bill_unrounded_bytes_and_name_tables),
        RIG_TEST(storage_slots_run_under_an_assumption),
        RIG_TEST(events_belong_to_their_module),
        RIG_TEST(an_aggregator_is_a_delta_until_it_is_read),
        RIG_TEST(second_generation_aggregators_are_bounded),
        RIG_TEST(derived_strings_are_padded_to_their_widest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
