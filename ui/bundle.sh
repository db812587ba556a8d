#!/bin/sh
# Installs the packages and bundles the UI into target/classes. Each step is skipped when its inputs have not changed.
set -eu
cd "$(dirname "$0")"

# step STAMP 'INPUTS' COMMAND...
step() {
  stamp=$1
  # shellcheck disable=SC2086
  sum=$(find $2 -type f -exec cksum {} + | sort | cksum)
  shift 2
  if [ ! -f "$stamp" ] || [ "$(cat "$stamp")" != "$sum" ]; then
    rm -f "$stamp"
    "$@"
    echo "$sum" >"$stamp"
  fi
}

if ! command -v npm >/dev/null; then
  echo "Cannot build the web UI: npm is not on PATH. Install Node.js 20.19 or later, or pass -Dui.skip to build without the UI." >&2
  exit 1
fi
step node_modules/.installed 'package-lock.json' npm ci --ignore-scripts --loglevel=error
step target/bundled 'package-lock.json index.html vite.config.ts tsconfig.json public src' npm run --silent build
