/* Apart from metadata.c, so that packages can read metadata without a VM. */
#include "vm/aptos/publish/metadata.h"

const ap_metadata *ap_metadata_of(mv_vm *vm, mv_binary *binary) {
    const mv_module *module = mv_binary_load_structs(vm, binary);
    if (!binary->note) {
        ap_metadata *metadata = mv_allocated(vm, arena_new(&vm->code, ap_metadata, 1));
        if (!ap_read_metadata(module, &vm->code, metadata))
            mv_out_of_memory(vm);
        binary->note = metadata;
    }
    return binary->note;
}
