#!/bin/bash
# Compiles example packages into their committed build folders. For developers only: it uses the
# Move compiler of the npm package @initia/builder.js (BUSL-1.1, non-production use), against the
# declarations in framework/, and gives the result the metadata that the Aptos CLI would.
#
#     compile.sh [PACKAGE_FOLDER...]        with no folder: all of examples/move
#
# A package with a tests/ folder gets a test build, and its ordinary one goes to published/build if
# it has a published/ folder.
#
# INITIA_BUILDER  the unpacked npm package, if you have it; otherwise it is fetched with `npm pack`
# MOVEGAS_BUILD   a configured Meson build folder (default: build)
set -euo pipefail

readonly builder=@initia/builder.js@0.2.12
readonly builder_sha256=5673ac3c30333586365b05a3185561cca8220f6f91e162d20adc41c645951b56

tools=$(cd "$(dirname "$0")" && pwd)
build=${MOVEGAS_BUILD:-$tools/../../../build}
compiler=$build/examples/move/tools/compile_package
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fetch_builder() {
    (cd "$scratch" && npm pack --silent "$builder" >/dev/null)
    echo "$builder_sha256  $(echo "$scratch"/*.tgz)" | sha256sum --check --quiet
    tar -xzf "$scratch"/*.tgz -C "$scratch" package/library
    INITIA_BUILDER=$scratch/package
}

# As the Aptos CLI computes it: the hash of the sorted hashes of the manifest and the sources.
source_digest() {
    find "$1" \( -name build -o -path "$1/$2" \) -prune -o \( -name '*.move' -o -name Move.toml \) \
        -exec sha256sum {} + | cut -c1-64 | tr a-f A-F | LC_ALL=C sort | tr -d '\n' |
        sha256sum | cut -c1-64 | tr a-f A-F
}

# compile PACKAGE DESTINATION [--test]
compile() {
    local package=$1 destination=$2 mode=("${@:3}") left_out=tests copy=$scratch/copy version=6 output file name
    rm -rf "$copy"
    cp -r "$package" "$copy"
    rm -rf "$copy/build"
    sed -i "s|^AptosFramework *=.*|AptosFramework = { local = \"$tools/framework\" }|" "$copy/Move.toml"
    # Version 6 runs on every chain that movegas supports; enums need 7.
    if grep -rqE '^\s*enum ' "$copy"; then version=7; fi
    # This compiler makes its source maps before its last pass, which would leave them out of step.
    MVC_EXP=peephole-optimization=off \
        "$compiler" "$INITIA_BUILDER/library/libcompiler.$(uname -m).so" "$copy" $version "${mode[@]}"

    output=$(dirname "$copy"/build/*/BuildInfo.yaml)
    rm -rf "$output"/*/dependencies
    for file in "$output"/bytecode_modules/*.mv; do
        # The Aptos CLI gives a test build no metadata.
        [ ${#mode[@]} -eq 0 ] || { left_out=build && break; }
        "$compiler" --convert "$file" "$output/sources/$(basename "$file" .mv).move"
    done
    for file in "$output"/bytecode_scripts/*_[0-9].mv; do
        [ -e "$file" ] || continue
        name=$(basename "$file" .mv)
        mv "$file" "$output/bytecode_scripts/${name%_*}.mv"
        mv "$output/source_maps/$name.mvsm" "$output/source_maps/${name%_*}.mvsm"
        mv "$output/sources/$name.move" "$output/sources/${name%_*}.move"
    done
    sed -i -e "s/source_digest: .*/source_digest: $(source_digest "$package" $left_out)/" \
        -e 's/^  - AptosFramework$/&\n  - AptosStdlib\n  - MoveStdlib/' "$output/BuildInfo.yaml"
    rm -rf "$destination"
    mkdir -p "$destination"
    mv "$output" "$destination/"
}

if [ $# -eq 0 ]; then
    for manifest in "$tools"/../*/Move.toml; do
        case $manifest in
        */growth/Move.toml | */patterns/Move.toml) ;; # the Aptos CLI compiles these
        *) set -- "$@" "$(dirname "$manifest")" ;;
        esac
    done
fi
ninja -C "$build" examples/move/tools/compile_package
[ -n "${INITIA_BUILDER:-}" ] || fetch_builder
for package in "$@"; do
    package=$(cd "$package" && pwd)
    if [ -d "$package/tests" ]; then
        compile "$package" "$package/build" --test
        [ ! -d "$package/published" ] || compile "$package" "$package/published/build"
    else
        compile "$package" "$package/build"
    fi
done
