#!/usr/bin/env bash
# Runs the example programs as a user would. Arguments: the folder that holds them, and a NRRD volume.
set -euo pipefail
programs=$1 volume=$2
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# The volume holds small integers, whose mean every back end rounds alike.
"$programs/gpu_mean_smoothing" -i "$volume" -o stock.nrrd -r 1 --backend itk | grep 'on ITK'
for backend in auto ${BACKENDS:-cpu opencl}; do
  "$programs/gpu_mean_smoothing" -i "$volume" -o "$backend.nrrd" --backend "$backend" |
    grep -i "radius 1 on ${backend/auto/}.* wrote $backend.nrrd"
  cmp stock.nrrd "$backend.nrrd"
done

head -c 100000 "$volume" >truncated.nrrd
header() { printf 'NRRD0004\ntype: uchar\ndimension: 4\nsizes: %s\nkinds: %s\nencoding: raw\n\n%024d' "$1" "$2" 0; }
header '3 2 2 2' 'RGB-color domain domain domain' >colour.nrrd
header '2 2 2 3' 'domain domain domain domain' >series.nrrd
header '3 2 2 20' 'domain domain domain domain' | sed 's/: 4/: 3/; s/ 2 20/ 20/; s/ domain$//' >short.nrrd
echo 'not an image' >text.nrrd
while read -r input cause; do
  if "$programs/gpu_mean_smoothing" -i "$input" -o out.nrrd >printed 2>&1; then fail "$input was accepted"; fi
  cat printed
  [[ $(wc -l <printed) == 1 ]] && grep -q "$input.*$cause" printed || fail "$input did not get one clear line"
  [[ ! -e out.nrrd ]] || fail "$input left an output file"
done <<'CASES'
missing.nrrd no such file
truncated.nrrd truncated
short.nrrd truncated
colour.nrrd 3 components
series.nrrd 3 components or time points
text.nrrd not a NRRD file
CASES

if "$programs/gpu_mean_smoothing" -i "$volume" -o nowhere/out.nrrd 2>printed; then fail "wrote into nowhere"; fi
grep 'cannot write nowhere/out.nrrd' printed

VOXA_BACKEND=opencl "$programs/resident_chain" "$volume" edges.nrrd | grep -c ' 0 bytes up, 0 bytes down' | grep -x 3
[[ -s edges.nrrd ]] || fail "resident_chain wrote nothing"

"$programs/denoise_gallery" "$volume" gallery.png | grep -c ' took ' | grep -x 5
[[ -s gallery.png ]] || fail "denoise_gallery drew nothing"

for backend in itk ${BACKENDS:-cpu opencl}; do
  transfers=$([[ $backend == opencl ]] && echo 1 || echo 0)
  "$programs/ct_preparation" "$volume" "distance-$backend.nrrd" --threshold 100 --backend "$backend" |
    grep -i "on $backend.*uploads: $transfers, downloads: $transfers"
  [[ -s distance-$backend.nrrd ]] || fail "ct_preparation wrote nothing"
done
