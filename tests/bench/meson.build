# Each bench_NAME.c is a benchmark. Run them with `meson test -C build --benchmark -v`.
other_sources = {
  'release': ['ordinary.c'],
  'vm': ['cold_start.c', 'language.c', 'ordinary.c', 'peers.c', 'transactions.c'],
}

foreach name : run_command(list_sources, meson.current_source_dir(), 'bench_', check: true).stdout().split()
  benchmark(
    name,
    executable(
      'bench_' + name,
      'bench_' + name + '.c',
      'measure.c',
      other_sources.get(name, []),
      dependencies: test_dep,
    ),
    depends: [movegas, shared],
    timeout: 900,
  )
endforeach
