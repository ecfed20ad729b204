project(
  'movegas',
  ['c', 'cpp'],
  version: '0.2.0',
  license: 'Apache-2.0',
  meson_version: '>= 0.61',
  default_options: ['c_std=gnu17', 'cpp_std=c++17', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
fs = import('fs')
framework_dir = get_option('prefix') / get_option('datadir') / 'movegas' / 'framework'

add_project_arguments(
  cc.get_supported_arguments(
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wmissing-prototypes',
    '-Wvla',
    '-Wformat=2',
    '-Wno-format-truncation',
    '-fno-semantic-interposition',
    '-fno-plt',
    '-mstringop-strategy=libcall', # gcc would clear a struct with `rep stos`, which starts slowly
  ),
  '-fno-strict-aliasing', # the VM reads the same bytes as words, pointers and wide integers
  '-DMOVEGAS_FRAMEWORK_DIR="@0@"'.format(framework_dir),
  language: 'c',
)

if get_option('fuzzers')
  add_project_arguments('-fsanitize=fuzzer-no-link', '-fno-sanitize-recover=all', language: 'c')
  add_project_link_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

includes = include_directories('.', 'include')

# Each folder adds its files and what they link to.
sources = []
libraries = [dependency('threads'), cc.find_library('m', required: false)]
subdir('base')
subdir('vm')
subdir('package')
subdir('profiler')
subdir('run')
subdir('render')
subdir('serve')

# The program and the tests link to this, in which every function can be reached.
core = static_library(
  'movegas-core',
  sources,
  include_directories: includes,
  dependencies: libraries,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
core_dep = declare_dependency(link_with: core, include_directories: includes, dependencies: libraries)

# Libraries that were found through -Dpkg_config_path=PREFIX/lib/pkgconfig must be found again
# once installed.
outside_folders = []
foreach folder : get_option('pkg_config_path')
  outside_folders += fs.parent(folder)
endforeach
outside_path = ':'.join(outside_folders)

# The installed libraries export the mg_ functions alone.
shared = shared_library(
  'movegas',
  link_whole: core,
  dependencies: libraries,
  version: meson.project_version(),
  soversion: 0,
  link_args: cc.get_supported_link_arguments(
    '-Wl,--version-script=' + meson.current_source_dir() / 'package/exports.map',
  ),
  install_rpath: outside_path,
  install: true,
)
static = static_library(
  'movegas',
  custom_target(
    output: 'movegas.o',
    input: core,
    command: [find_program('scripts/seal-archive'), '@INPUT@', '@OUTPUT@', cc.cmd_array()],
  ),
  link_language: 'c',
  install: true,
)
install_subdir('include/movegas', install_dir: get_option('includedir'))
install_data('docs/scenario.schema.json', install_dir: get_option('datadir') / 'movegas')

# Of a library that is compiled in, or loaded when first needed, only the headers are used.
linked = []
foreach library : libraries
  if library.type_name() != 'pkgconfig' or library.name() not in ['libcurl', 'libmicrohttpd', 'tomlplusplus']
    linked += library
  endif
endforeach
import('pkgconfig').generate(
  name: 'movegas',
  libraries: '-L${libdir} -lmovegas',
  libraries_private: [linked, host_machine.system() == 'darwin' ? '-lc++' : '-lstdc++'],
  description: 'A gas profiler and a gas-exact VM for Aptos Move',
)

movegas_dep = declare_dependency(
  link_with: get_option('default_library') == 'static' ? static : shared,
  include_directories: 'include',
  dependencies: get_option('default_library') == 'static' ? libraries : [],
)
meson.override_dependency('movegas', movegas_dep)

subdir('framework')
subdir('cli')
movegas = executable(
  'movegas',
  'cli/main.c',
  dependencies: cli_dep,
  # Only the TOML reader is C++, and loading its runtime would add a fifth to every start.
  link_args: host_machine.system() == 'linux' ? ['-static-libstdc++', '-static-libgcc'] : [],
  install_rpath: outside_path,
  install: true,
)

installed = [movegas, shared, static]

# The program writes its own manual page and completion scripts.
if meson.can_run_host_binaries()
  datadir = get_option('datadir')
  foreach name, made : {
    'movegas.1': [['help', '--format', 'man'], get_option('mandir') / 'man1'],
    'movegas.bash': [['completion', 'bash'], datadir / 'bash-completion/completions'],
    'movegas.fish': [['completion', 'fish'], datadir / 'fish/vendor_completions.d'],
    '_movegas': [['completion', 'zsh'], get_option('zsh_completion_dir')],
  }
    installed += custom_target(
      output: name,
      command: [movegas, made[0]],
      capture: true,
      install: true,
      install_dir: made[1],
    )
  endforeach
endif

if not meson.is_subproject()
  subdir('examples/move/tools')
  subdir('tests')
endif
