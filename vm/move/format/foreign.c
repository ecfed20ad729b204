/* Telling the bytecode of other Move chains from a damaged file. They share the magic number. */
#include "base/hex.h"
#include "vm/move/format/reader.h"

enum {
    SUI_FLAVOR = 0x05,
    SHORT_ADDRESS_SIZE = 16,
    EARLY_SUI_ADDRESS_SIZE = 20,
    FIRST_MARKED_VERSION = 7,
};

const char *mv_foreign_header(mg_bytes file) {
    static const uint8_t unpublishable[] = {0xDE, 0xAD, 0xC0, 0xDE};
    if (file.size < MV_HEADER_SIZE)
        return NULL;
    if (memcmp(file.data, unpublishable, sizeof unpublishable) == 0)
        return "it has the magic number of Sui's test builds";
    return mv_has_magic(file) && file.data[MV_HEADER_SIZE - 1] == SUI_FLAVOR
               ? "its version has the mark of Sui and IOTA"
               : NULL;
}

/* Whether the table, read as short addresses, has one below 0x100 where the first half of an Aptos
 * address would be, or is an odd number of them. */
static bool has_short_addresses(mg_bytes table) {
    static const uint8_t zeros[SHORT_ADDRESS_SIZE - 1];
    if (table.size % MG_ADDRESS_SIZE != 0)
        return table.size % SHORT_ADDRESS_SIZE == 0;
    for (size_t at = 0; at < table.size; at += SHORT_ADDRESS_SIZE) {
        const uint8_t *half = table.data + at;
        bool is_small = memcmp(half, zeros, sizeof zeros) == 0 && half[sizeof zeros] != 0;
        const uint8_t *before = half - at % MG_ADDRESS_SIZE;
        if (is_small && (before == half || memcmp(before, zeros, sizeof zeros) != 0))
            return true;
    }
    return false;
}

const char *mv_foreign_fault(const mv_module *module, mg_bytes addresses) {
    if (has_short_addresses(addresses))
        return "its addresses have 16 bytes, as on Diem and Starcoin";
    if (addresses.size % MG_ADDRESS_SIZE != 0 && addresses.size % EARLY_SUI_ADDRESS_SIZE == 0)
        return "its addresses have 20 bytes, as on early Sui";
    if (module->version >= FIRST_MARKED_VERSION && module->bytes.data[MV_HEADER_SIZE - 1] == 0)
        return "its version lacks Aptos's mark, and its tables are not Aptos's";
    return NULL;
}

const char *mv_foreign_import(const mv_module *module) {
    static const mg_address framework = {.bytes = {[MG_ADDRESS_SIZE - 1] = 2}};
    static const char *const structs[][2] = {
        {"object", "UID"}, {"object", "Object"}, {"tx_context", "TxContext"}};
    for (size_t i = 0; i < module->struct_handle_count; i++) {
        const mv_struct_handle *handle = &module->struct_handles[i];
        mv_module_id owner = module->module_handles[handle->module];
        for (size_t k = 0; k < COUNT_OF(structs) && address_equal(owner.address, &framework); k++)
            if (strcmp(handle->name, structs[k][1]) == 0 && strcmp(owner.name, structs[k][0]) == 0)
                return "it uses the object framework at 0x2, as on Sui, IOTA and Rooch";
    }
    return NULL;
}
