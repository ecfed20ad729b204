# Each fuzz_NAME.c is a target. Those named here take bytecode, which has a mutator of its own.
bytecode_targets = ['module', 'publish']
fuzz_targets = run_command(list_sources, meson.current_source_dir(), 'fuzz_', check: true).stdout().split()

fuzz_sources = ['calls.c', 'mutate.c', 'shared.c']
foreach name : fuzz_targets
  fuzz_sources += 'fuzz_' + name + '.c'
endforeach
configure_file(
  output: 'targets.h',
  configuration: {'FUZZ_TARGETS(X)': 'X(' + ') X('.join(fuzz_targets) + ')'},
)
fuzz_library = static_library('fuzz-targets', fuzz_sources, dependencies: test_dep)

test(
  'fuzz_inputs',
  executable('test_fuzz_inputs', 'test_fuzz_inputs.c', link_with: fuzz_library, dependencies: test_dep),
  suite: 'unit',
  kwargs: test_settings,
)

if get_option('fuzzers')
  fuzzers = []
  foreach name : fuzz_targets
    fuzzers += executable(
      'fuzz_' + name,
      'main.c',
      c_args: ['-DFUZZ_TARGET=' + name] + (name in bytecode_targets ? ['-DFUZZ_BYTECODE'] : []),
      link_args: '-fsanitize=fuzzer',
      link_with: fuzz_library,
      dependencies: test_dep,
    )
  endforeach
  alias_target('fuzzers', fuzzers)
endif
