# For developers only: compile.sh builds it.
executable(
  'compile_package',
  'compile_package.c',
  dependencies: [core_dep, cc.find_library('dl', required: false)],
  build_by_default: false,
)
