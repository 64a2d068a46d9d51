#!/bin/sh
# Runs the Spark example on two local executor processes, and compares it with the command line.
# `make spark` runs it.
set -eu

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
treewright train examples/village.mrg -o "$scratch/village.tw"
for _ in $(seq 100); do
    cat examples/sentences.txt && treewright convert examples/village.mrg --to tokens
done >"$scratch/sentences.txt"

SPARK_LOCAL_IP=127.0.0.1 SPARK_WORKER_DIR="$scratch/work" PYSPARK_PYTHON=$(command -v python) \
    spark-submit --master 'local-cluster[2,1,1024]' --conf spark.ui.enabled=false \
    --conf spark.scheduler.minRegisteredResourcesRatio=1 --conf spark.cores.max=2 \
    --conf spark.eventLog.enabled=true --conf spark.eventLog.compress=false --conf "spark.eventLog.dir=$scratch" \
    examples/spark.py "$scratch/sentences.txt" "$scratch/trees" "$scratch/village.tw" >"$scratch/log" 2>&1 ||
    { cat "$scratch/log" && exit 1; }

executors=$(grep -rh SparkListenerTaskEnd "$scratch"/eventlog* | grep -o '"Executor ID":"[0-9]*"' | sort -u | wc -l)
[ "$executors" -eq 2 ] || { echo "FAILED: $executors executors took part" >&2 && exit 1; }
treewright parse "$scratch/sentences.txt" -m "$scratch/village.tw" >"$scratch/expected" 2>/dev/null
cat "$scratch"/trees/part-* | cmp - "$scratch/expected"
echo "ok: two executors gave the command line's $(wc -l <"$scratch/expected") lines"
