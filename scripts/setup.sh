#!/usr/bin/env bash
# Set up .venv, with Java if there is none, and run the demo. With --no-demo, only set up.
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

python=${PYTHON:-python3}
"$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
  { echo "aspectlex needs Python 3.11 or later: set PYTHON to one" >&2; exit 1; }
"$python" -c 'import ensurepip' 2>/dev/null || apt_install python3-venv
[ -x .venv/bin/pip ] || "$python" -m venv .venv
.venv/bin/pip install --quiet --constraint constraints.txt --editable ".[dev]"

if ! has_java && [ ! -d .venv/java ]; then
  if conda=$(command -v micromamba || command -v mamba || command -v conda); then
    "$conda" create --yes --quiet --prefix "$PWD/.venv/java" --override-channels --channel conda-forge openjdk=17
  elif command -v apt-get >/dev/null; then
    apt_install default-jre-headless
  else
    echo "Spark needs Java 17 or later. Install it, or micromamba, and run this again" >&2
    exit 1
  fi
fi

[ "${1:-}" = --no-demo ] || .venv/bin/aspectlex demo --out out/demo
