# Prints the NAME of each file PREFIXNAME.c: `run_command(list_sources, FOLDER, PREFIX)`.
list_sources = find_program('list-sources')

support_sources = []
foreach name : run_command(list_sources, meson.current_source_dir(), '', check: true).stdout().split()
  support_sources += files(name + '.c')
endforeach

support = static_library(
  'test-support',
  support_sources,
  c_args: [
    '-DMOVEGAS_SOURCE_ROOT="@0@"'.format(meson.project_source_root()),
    '-DMOVEGAS_BUILD_ROOT="@0@"'.format(meson.project_build_root()),
  ],
  include_directories: includes,
  dependencies: [libraries, cmocka],
)

# All that a test program needs: `dependencies: test_dep`.
test_dep = declare_dependency(link_with: support, dependencies: [core_dep, cmocka])

# For every test(): `kwargs: test_settings`. The timeout only stops a test that hangs.
test_settings = {
  'timeout': 1800,
  'env': {
    'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(
      meson.current_source_dir() / 'leaks.supp',
    ),
    'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  },
}
