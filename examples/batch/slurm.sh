#!/bin/sh
# Submits a batch to Slurm: a job array with a task for each shard, and then a job that merges them
# into FOLDER, whose number it prints. A task that is requeued, or submitted again, goes on where it
# stopped.
#
#     slurm.sh SHARDS FOLDER ARGUMENTS-OF-BATCH...
#
# The nodes must share the current folder. MOVEGAS names the program, and CPUS the cores of a task
# (1). Each host keeps its cache on its own disk: in HOST_CACHE_DIR, or else its temporary folder.
# Slurm's own variables, such as SBATCH_PARTITION and SBATCH_TIMELIMIT, set the rest.
set -eu

role=submit
case ${1:-} in --shard | --merge) role=$1 && shift ;; esac
if [ $# -lt 3 ]; then
    echo "usage: $0 SHARDS FOLDER ARGUMENTS-OF-BATCH..." >&2
    exit 2
fi
movegas=${MOVEGAS:-movegas}
shards=$1
folder=$2
parts=$folder/shards-of-$shards

case $role in
--shard)
    shift 2
    # The cache is an SQLite database, whose write-ahead log does not work over NFS.
    MOVEGAS_CACHE_DIR=${HOST_CACHE_DIR:-${SLURM_TMPDIR:-${TMPDIR:-/tmp}}/movegas-$(id -u)}
    export MOVEGAS_CACHE_DIR
    exec "$movegas" batch --jobs "${SLURM_CPUS_PER_TASK:-1}" --resume \
        --shard "$SLURM_ARRAY_TASK_ID/$shards" --output-dir "$parts/$SLURM_ARRAY_TASK_ID" "$@"
    ;;
--merge)
    set --
    for shard in $(seq "$shards"); do
        set -- "$@" "$parts/$shard"
    done
    exec "$movegas" merge --output-dir "$folder" "$@"
    ;;
*)
    mkdir -p "$parts"
    # A shard that fails must not leave an old report to be merged. Its checkpoint stays.
    rm -f "$parts"/*/batch.gaslog
    array=$(sbatch --parsable --job-name movegas --array "1-$shards" --requeue \
        --cpus-per-task "${CPUS:-1}" --output "$parts/%a.log" "$0" --shard "$@")
    # A mismatch makes its shard exit with 1, and is worth a report all the same.
    sbatch --parsable --job-name movegas-merge --dependency "afterany:${array%%;*}" \
        --output "$folder/merge.log" "$0" --merge "$@"
    ;;
esac
