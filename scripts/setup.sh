#!/usr/bin/env bash
# Set up .venv, with Python and Java if they are missing, and run the demo. With --no-demo, only set up.
set -euo pipefail
cd "$(dirname "$0")/.."

has_java() {
  local version
  version=$("${JAVA_HOME:+$JAVA_HOME/bin/}java" -version 2>&1 | sed -nE 's/.*version "([0-9]+).*/\1/p') || return 1
  [ "${version:-0}" -ge 17 ]
}

apt_install() {
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq && "${as_root[@]}" apt-get install -y -qq "$@"
}

wanted=$(cat .python-version)
conda=$(command -v micromamba || command -v mamba || command -v conda || true)

is_wanted() {
  [ "$("$1" -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null)" = "$wanted" ]
}

# Prints the path of the wanted Python. One that has to be fetched goes into .python.
find_python() {
  local python
  for python in "${PYTHON:-}" "python$wanted" python3 "$PWD/.python/bin/python"; do
    is_wanted "$python" && { echo "$python"; return; }
  done
  if [ -n "$conda" ]; then
    "$conda" create --yes --quiet --prefix "$PWD/.python" --override-channels --channel conda-forge "python=$wanted" >&2 &&
      echo "$PWD/.python/bin/python"
  elif command -v uv >/dev/null; then
    uv python install --no-bin "$wanted" >&2 && uv python find --system "$wanted"
  else
    echo "aspectlex needs Python $wanted. Install it, or micromamba or uv, and run this again" >&2
    return 1
  fi
}

if ! is_wanted .venv/bin/python || [ ! -x .venv/bin/pip ]; then
  python=$(find_python)
  "$python" -c 'import ensurepip' 2>/dev/null || apt_install "python$wanted-venv"
  "$python" -m venv --clear .venv
fi
.venv/bin/pip install --quiet --constraint constraints.txt --editable ".[dev]"

if ! has_java && [ ! -d .venv/java ]; then
  if [ -n "$conda" ]; then
    "$conda" create --yes --quiet --prefix "$PWD/.venv/java" --override-channels --channel conda-forge openjdk=17
  elif command -v apt-get >/dev/null; then
    apt_install default-jre-headless
  else
    echo "Spark needs Java 17 or later. Install it, or micromamba, and run this again" >&2
    exit 1
  fi
fi

[ "${1:-}" = --no-demo ] || .venv/bin/aspectlex demo --out out/demo
