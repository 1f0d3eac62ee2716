#!/usr/bin/env bash
# Installs the committed sources into a new environment, outside the checkout, and tests the package there.
# Arguments: the ways to try.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
source "$checkout/Utilities/common.sh"
cd "$(mktemp -d)"
work=$PWD
trap 'rm -rf "$work"' EXIT
unset PYTHONPATH VOXA_HELPER
export VOXA_CACHE_DIR=$work/cache

git clone -q "$checkout" tests

install() {
  case $1 in
  folder) (cd source && quietly ../venv/bin/pip install .) ;;
  git) quietly venv/bin/pip install "git+file://$work/source" ;;
  wheel) quietly venv/bin/pip install "$(source/Utilities/wheel "$work/wheel")" ;;
  *) echo "There is no way called $1." >&2 && false ;;
  esac
}

try() {
  git clone -q tests source
  "${PYTHON:-python3}" -m venv venv
  install "$1"
  rm -rf source wheel

  # Without its helper Voxa would still run, but would add a remark to the reason.
  venv/bin/python -c 'import voxa
voxa.mean([[1, 2], [3, 4]], backend="opencl")
assert voxa.last_run().reason == "backend= asked for it", voxa.last_run()'
  # The package must find the program that reads DICOM.
  venv/bin/python -c 'import numpy, voxa; assert numpy.asarray(voxa.read("tests/Data/one_pixel.dcm")).item() == 7'
  if [[ $1 == wheel ]]; then
    # The manylinux standard leaves these libraries to the system.
    local foreign
    foreign=$(ldd venv/lib/*/site-packages/voxa/{_core*.so,voxa-*helper} | grep '=>' |
      grep -vE "=> $work/venv/|lib(c|m|dl|pthread|rt|gcc_s|stdc\+\+|z|expat)\.so" || true)
    [[ -z $foreign ]] || { echo "The wheel needs: $foreign" >&2 && false; }
  fi

  quietly venv/bin/pip install 'voxa[dask]' -r tests/Utilities/requirements.txt
  # The tests of the formats need the command, which pip does not install.
  (cd tests && ../venv/bin/pytest Testing/Python -q --disable-warnings -k 'not four_times')
  rm -rf venv cache
}

(($#)) || set -- folder git wheel
for way in "$@"; do stage "$way" try "$way"; done
