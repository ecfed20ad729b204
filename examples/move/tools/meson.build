# For developers only: compile.sh builds it, and a test runs it.
compile_package = executable(
  'compile_package',
  'compile_package.c',
  dependencies: [core_dep, cc.find_library('dl', required: false)],
)
