/* 0x1::debug. As on chain, these are free and print nothing. */
#include "vm/aptos/natives/support.h"

static void do_nothing(mv_call *call) {
    (void)call;
}

static const ap_native natives[] = {
    {"native_print", AP_STRING " ->", do_nothing},
    {"native_stack_trace", "-> " AP_STRING, do_nothing},
    {"print", "<1> &T0 ->", do_nothing},
    {"print_stack_trace", "->", do_nothing},
    {0},
};

const ap_native_module ap_debug_module = {.natives = natives};
