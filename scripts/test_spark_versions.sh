#!/usr/bin/env bash
# Run the tests on Spark 3.5 and on the pinned Spark 4, each in a fresh environment. Arguments go to pytest.
# SPARK_VERSIONS=3.5 runs only that one.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for spark in ${SPARK_VERSIONS:-3.5 4}; do
  cp constraints.txt "$work/constraints.txt"
  if [ "$spark" = 3.5 ]; then
    # Spark 3.5 predates pandas 3.
    sed -i.bak -e 's/^pyspark==.*/pyspark==3.5.*/' -e 's/^pandas==.*/pandas==2.*/' "$work/constraints.txt"
  fi
  "${PYTHON:-python3}" -m venv "$work/$spark"
  "$work/$spark/bin/pip" install --quiet --constraint "$work/constraints.txt" --editable ".[dev]"
  "$work/$spark/bin/pip" list --format freeze | grep -E '^(pyspark|pandas)='
  "$work/$spark/bin/pytest" "$@"
done
