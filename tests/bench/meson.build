# Run these with `meson test -C build --benchmark -v`.
benchmarks = {
  'batch': [],
  'editor': [],
  'render': [],
  'vm': ['cold_start.c', 'language.c', 'peers.c', 'transactions.c'],
}

foreach name, parts : benchmarks
  benchmark(
    name,
    executable('bench_' + name, 'bench_' + name + '.c', 'measure.c', parts, dependencies: test_dep),
    depends: movegas,
    timeout: 900,
  )
endforeach
