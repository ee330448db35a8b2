#!/bin/sh
# Lints and compiles the VS Code bridge, and checks that the committed JavaScript is what that gives.
set -eu
cd "$(dirname "$0")/../vscode-bridge"

if [ ! -f node_modules/installed ]; then
    echo "roost: the VS Code bridge is not checked, since npm did not install its tools" >&2
    [ "${CI:-}" != true ]
    exit
fi
node_modules/.bin/eslint src
compiled=$(mktemp -d)
trap 'rm -r "$compiled"' EXIT
node build.mjs "$compiled"
if ! diff -r dist "$compiled"; then
    echo "roost: vscode-bridge/dist is out of date. Run: make bridge" >&2
    exit 1
fi
