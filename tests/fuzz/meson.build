# NAME stands for fuzz_NAME.c. Those marked true take bytecode, which has a mutator of its own.
fuzz_targets = {
  'module': true,
  'publish': true,
  'value': false,
  'transaction': false,
  'arguments': false,
  'genesis': false,
  'source_map': false,
  'gaslog': false,
  'baseline': false,
  'batch': false,
  'case': false,
  'node': false,
}

fuzz_sources = ['calls.c', 'mutate.c', 'shared.c']
foreach name, takes_bytecode : fuzz_targets
  fuzz_sources += 'fuzz_' + name + '.c'
endforeach
fuzz_library = static_library('fuzz-targets', fuzz_sources, dependencies: test_dep)

test(
  'fuzz_inputs',
  executable('test_fuzz_inputs', 'test_fuzz_inputs.c', link_with: fuzz_library, dependencies: test_dep),
  suite: 'unit',
  kwargs: test_settings,
)

if get_option('fuzzers')
  fuzzers = []
  foreach name, takes_bytecode : fuzz_targets
    fuzzers += executable(
      'fuzz_' + name,
      'main.c',
      c_args: ['-DFUZZ_TARGET=' + name] + (takes_bytecode ? ['-DFUZZ_BYTECODE'] : []),
      link_args: '-fsanitize=fuzzer',
      link_with: fuzz_library,
      dependencies: test_dep,
    )
  endforeach
  alias_target('fuzzers', fuzzers)
endif
