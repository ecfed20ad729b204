// More declarations, as in std.move. The fields of these structs are placeholders.

module aptos_std::table {
    struct Table<phantom K: copy + drop, phantom V> has store { handle: address }
    native public fun new<K: copy + drop, V: store>(): Table<K, V>;
    native public fun add<K: copy + drop, V>(t: &mut Table<K, V>, key: K, value: V);
    native public fun borrow<K: copy + drop, V>(t: &Table<K, V>, key: K): &V;
    native public fun borrow_mut<K: copy + drop, V>(t: &mut Table<K, V>, key: K): &mut V;
    native public fun contains<K: copy + drop, V>(t: &Table<K, V>, key: K): bool;
    native public fun remove<K: copy + drop, V>(t: &mut Table<K, V>, key: K): V;
}

module aptos_framework::event {
    native public fun emit<T: store + drop>(message: T);
}

module aptos_framework::aptos_account {
    native public fun transfer(from: &signer, to: address, amount: u64);
}

module aptos_framework::randomness {
    native public fun u64_range(min_inclusive: u64, max_exclusive: u64): u64;
}

module aptos_framework::object {
    struct Object<phantom T> has copy, drop, store { inner: address }
    struct ConstructorRef has drop { self: address }
    struct DeleteRef has drop, store { self: address }
    native public fun create_object(owner: address): ConstructorRef;
    native public fun generate_signer(constructor: &ConstructorRef): signer;
    native public fun generate_delete_ref(constructor: &ConstructorRef): DeleteRef;
    native public fun object_from_constructor_ref<T: key>(constructor: &ConstructorRef): Object<T>;
    native public fun object_address<T: key>(object: &Object<T>): address;
    native public fun is_owner<T: key>(object: Object<T>, owner: address): bool;
    native public fun transfer<T: key>(owner: &signer, object: Object<T>, to: address);
    native public fun delete(reference: DeleteRef);
}
