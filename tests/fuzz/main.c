/* The libFuzzer program for the target that FUZZ_TARGET names. With MOVEGAS_FUZZ_SEEDS set to a
 * folder, it first writes the target's seeds there. */
#include "tests/fuzz/target.h"

#include <stdlib.h>

#define JOINED(a, b) a##b
#define OF_TARGET(prefix, name) JOINED(prefix, name)

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void write_seed(mg_bytes seed) {
    static unsigned count;
    test_write(test_format("%s/seed-%u", getenv("MOVEGAS_FUZZ_SEEDS"), count++), seed);
}

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    (void)count;
    (void)arguments;
    setenv("CMOCKA_TEST_ABORT", "1", 1); /* a failed assertion is a finding */
    if (getenv("MOVEGAS_FUZZ_SEEDS"))
        OF_TARGET(seed_, FUZZ_TARGET)(write_seed);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    OF_TARGET(fuzz_, FUZZ_TARGET)((mg_bytes){data, size});
    return 0;
}

#ifdef FUZZ_BYTECODE
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    buffer changed = {0};
    bool fits = seed % 4 && fuzz_mutate_code((mg_bytes){data, size}, seed, &changed) &&
                changed.size <= capacity;
    if (fits)
        memcpy(data, changed.data, changed.size);
    size = fits ? changed.size : LLVMFuzzerMutate(data, size, capacity);
    buffer_free(&changed);
    return size;
}
#endif
