#!/bin/sh
# Runs a batch as shards under GNU parallel, and merges them into FOLDER. Run it again to finish
# shards that were stopped.
#
#     parallel.sh SHARDS FOLDER ARGUMENTS-OF-BATCH...
#
# MOVEGAS names the program. Options for parallel go in PARALLEL: with "--sshlogin a,b --workdir ."
# the shards run on other machines that share the folder.
set -eu

if [ $# -lt 3 ]; then
    echo "usage: $0 SHARDS FOLDER ARGUMENTS-OF-BATCH..." >&2
    exit 2
fi
movegas=${MOVEGAS:-movegas}
shards=$1
folder=$2
parts=$folder/shards-of-$shards
shift 2

# A shard that fails must not leave an old report to be merged. Its checkpoint stays.
rm -f "$parts"/*/batch.gaslog

# A mismatch makes its shard exit with 1, and is worth a report all the same.
status=0
seq "$shards" | parallel --quote \
    "$movegas" batch --jobs 1 --resume --shard "{}/$shards" --output-dir "$parts/{}" "$@" \
    >/dev/null || status=1

set --
for shard in $(seq "$shards"); do
    set -- "$@" "$parts/$shard"
done
"$movegas" merge --output-dir "$folder" "$@"
exit $status
