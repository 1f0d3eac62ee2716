#!/usr/bin/env bash
# Installs a build, moves the installation, and builds and runs a separate project against it.
# Arguments: the build tree, and then options for configuring the separate project.
set -euo pipefail
build=$1
shift
here=$(cd "$(dirname "$0")" && pwd)
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

cmake --install "$build" --prefix "$PWD/first" >/dev/null
mv first moved
cp -r "$here/Consumer" .
cmake -S Consumer -B consumer -DCMAKE_PREFIX_PATH="$PWD/moved" "$@" >log 2>&1 || { cat log && false; }
cmake --build consumer
consumer/consumer | grep -i "Ran on ${BACKENDS##* }"
moved/bin/gpu_mean_smoothing -i "$here/../../Data/brain_t1.nrrd" -o out.nrrd
[[ ! -e $build/bin/voxa ]] || moved/bin/voxa -i out.nrrd -o out.nrrd --backend "${BACKENDS##* }" mean
