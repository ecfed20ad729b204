project(
  'movegas',
  'c',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>= 0.61',
  default_options: ['c_std=gnu17', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  cc.get_supported_arguments(
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wmissing-prototypes',
    '-Wvla',
    '-Wformat=2',
    '-Wno-format-truncation',
    '-fno-strict-aliasing',
  ),
  '-DMOVEGAS_VERSION="@0@"'.format(meson.project_version()),
  language: 'c',
)

includes = include_directories('.', 'include')

# Each folder adds its files and what they link to.
sources = []
libraries = [dependency('threads'), cc.find_library('m', required: false)]
subdir('base')
subdir('vm')
subdir('profiler')
subdir('render')

core = static_library(
  'movegas-core',
  sources,
  include_directories: includes,
  dependencies: libraries,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
core_dep = declare_dependency(link_with: core, include_directories: includes, dependencies: libraries)

subdir('cli')
movegas = executable('movegas', cli_sources, dependencies: core_dep, install: true)

subdir('tests')
