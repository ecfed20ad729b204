/* Turns text into Move bytecode, for tests. It checks nothing that the verifier would, so it makes
 * bad modules as readily as good ones. White space and ';' only separate; "//" starts a comment.
 *
 *     module 0x42::demo version 10            // or: script. The version defaults to 10
 *     friend 0x42::other
 *     metadata "aptos::metadata_v1" x"000000"
 *     use struct 0x1::string::String has copy, drop, store
 *     use fun 0x1::vector::empty<T>(): vector<T>
 *     const LIMIT: u64 = 10                   // -1, true, @0x1, "text", x"00ff", [1, 2], raw x"01"
 *     struct Box<T: copy + drop, phantom P> has key, store { item: T, name: String }
 *     enum Shape has drop { Dot, Line { size: u64 }, Square { size: u64 } }
 *     native fun hash(&vector<u8>): u64
 *     public entry fun run<T>(n: u64, f: |u64|(bool) has drop): (u64, bool) acquires Box {
 *         let sum: u64
 *       again:
 *         copy_loc n; ld_const LIMIT; lt; br_true again
 *         ...
 *     }
 *
 * Declarations come in any order. Before `fun` may stand public, friend, entry, native, persistent
 * and module_lock (the last two after `use` as well), and before `struct`, native. After a
 * function's results may stand `acquires A, B` and access specifiers: `pure`, `reads S`, `writes
 * !*`. Then `borrows 1` marks the mutable accessor of field 1.
 * A script has one `fun`. What `use` declares is named `empty`, `vector::empty` or in full.
 * A function type's results are in brackets, and any type may be.
 *
 * The constructors of a public struct or enum have `packs` or `packs_variant N` after their
 * results.
 *
 * Instructions have the names of opcodes.def. Type arguments select the *_generic twin.
 *
 *     copy_loc n      copy_loc 0              branch again      branch 7
 *     ld_i8 -5        ld_u256 0xff            ld_const LIMIT    raw x"ff" (as one instruction)
 *     call empty<u8>  pack_closure f<T> 0b01  call_closure <|u64|(bool)>
 *     pack Box<u8, T> imm_borrow_field Box<u8, T>.item          exists Box<u8, T>
 *     vec_len <u8>    vec_pack <u8> 3         test_variant Shape.Dot
 *     mut_borrow_variant_field Shape.Line|Square.size */
#ifndef MOVEGAS_TESTS_ASSEMBLER_H
#define MOVEGAS_TESTS_ASSEMBLER_H

#include "tests/support/support.h"

/* The file's bytes, which last until the program ends. Bad syntax fails the test. They are also
 * written to the folder that MOVEGAS_TEST_MODULES names, if any, to seed the fuzzers. */
mg_bytes assemble(const char *text);

#endif
