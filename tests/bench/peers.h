/* The VMs that movegas is measured against. Each returns the processor seconds that a workload
 * took, having checked its result; or 0 if the peer is not installed. */
#ifndef MOVEGAS_TESTS_BENCH_PEERS_H
#define MOVEGAS_TESTS_BENCH_PEERS_H

#include "tests/support/support.h"

/* The Rust Move VM of the npm package @initia/builder.js, metered. INITIA_BUILDER names the
 * unpacked package. */
typedef struct rust_peer rust_peer;
rust_peer *rust_peer_open(mg_bytes module);
void rust_peer_close(rust_peer *peer);
double rust_peer_time(rust_peer *peer, const char *workload, uint64_t size, uint64_t expected);

double lua_time(const char *workload, uint64_t size, uint64_t expected);

#endif
