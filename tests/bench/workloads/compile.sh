#!/bin/bash
# Compiles sources/workloads.move to workloads.mv, with the compiler that examples/move/tools uses.
# The module keeps that compiler's own metadata, which the peer VM needs.
#
#     INITIA_BUILDER=UNPACKED_NPM_PACKAGE compile.sh [MESON_BUILD_FOLDER]
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
build=${1:-$here/../../../build}
ninja -C "$build" examples/move/tools/compile_package
"$build/examples/move/tools/compile_package" "$INITIA_BUILDER/library/libcompiler.$(uname -m).so" "$here" 7
mv "$here/build/Workloads/bytecode_modules/workloads.mv" "$here/"
rm -r "$here/build"
