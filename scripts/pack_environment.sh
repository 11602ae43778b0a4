#!/usr/bin/env bash
# Pack aspectlex, its libraries and a Python interpreter for spark-submit --archives.
#
#   scripts/pack_environment.sh environment.tar.gz [MORE PIP REQUIREMENTS...]
#
# Run it on the executors' kind of machine, after scripts/setup.sh, or with the driver's Python in PYTHON.
# It needs micromamba, mamba or conda, since a venv's interpreter is only a link that executors lack.
set -euo pipefail
archive=$(realpath -m "${1:?give the name of the archive}")
shift
cd "$(dirname "$0")/.."

conda=$(command -v micromamba || command -v mamba || command -v conda) ||
  { echo "packing needs micromamba, mamba or conda" >&2; exit 1; }
python=${PYTHON:-.venv/bin/python}
version=$(cat .python-version)
[ -n "${PYTHON:-}" ] || [ -x "$python" ] || scripts/setup.sh --no-demo
[ "$("$python" -c 'import sys; print("%d.%d" % sys.version_info[:2])')" = "$version" ] ||
  { echo "$python is not Python $version: run scripts/setup.sh, or set PYTHON" >&2; exit 1; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The executors get the driver's own versions.
"$python" -m pip list --format freeze --exclude aspectlex --exclude pip >"$work/constraints.txt"
"$conda" create --yes --quiet --prefix "$work/env" --override-channels --channel conda-forge "python=$version" pip
PYTHONNOUSERSITE=1 "$work/env/bin/python" -m pip install --quiet --constraint "$work/constraints.txt" . "$@"
# Spark brings its own PySpark to every executor.
"$work/env/bin/python" -m pip uninstall --quiet --yes pyspark py4j
tar --create --directory "$work/env" --hard-dereference . | gzip -1 >"$archive"
echo "Wrote $archive ($(du -h "$archive" | cut -f1))"
