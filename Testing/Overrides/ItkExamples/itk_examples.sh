#!/usr/bin/env bash
# Runs ITK's own example programs with the plug-in and without, and compares what they write.
# Arguments: the folder that holds them and compare_images, the plug-in's folder, a 2-D and a 3-D image.
set -euo pipefail
programs=$1 plugin=$2 slice=$3 volume=$4
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

# Each line: the example, the filter that must run, and its arguments.
while read -r example filter arguments; do
  for backend in stock $BACKENDS; do
    mkdir -p "$example/$backend"
    [[ $backend == stock ]] && path= || path=$plugin
    IFS=, read -ra words <<<"$arguments"
    (cd "$example/$backend" && ITK_AUTOLOAD_PATH=$path VOXA_LOG=1 VOXA_BACKEND=$backend \
      "$programs/itk_$example" "${words[@]}" >../log 2>&1) || { cat "$example/log" && false; }
    [[ $backend != stock ]] || continue
    grep -im 1 "^voxa: ${filter}ImageFilter on $backend" "$example/log"
    for file in "$example"/stock/*.*; do
      [[ $file != *.raw ]] || continue
      case $example/$file in
      Mean* | BinaryThreshold* | Canny*) bound=0 ;;
      *.png) bound=1 ;; # Rescaled to grey levels.
      *) bound=0.00255 ;; # 1e-5 of the input's range.
      esac
      "$programs/compare_images" "$file" "$example/$backend/${file##*/}" $bound
    done
  done
done <<CASES
BinaryThresholdImageFilter BinaryThreshold $slice,out.png,150,180,0,255
CannyEdgeDetectionImageFilter DiscreteGaussian $slice,out.png,2,8,4
DiscreteGaussianImageFilter DiscreteGaussian $slice,out.png,4,9
GradientMagnitudeImageFilter GradientMagnitude $slice,out.png
GradientMagnitudeRecursiveGaussianImageFilter GradientMagnitudeRecursiveGaussian $slice,out.png,3
GradientRecursiveGaussianImageFilter GradientRecursiveGaussian $volume,out.mha,3
LaplacianImageFilter Laplacian $slice,out.png
LaplacianRecursiveGaussianImageFilter1 RecursiveGaussian $slice,out.mha,3,out.png
LaplacianRecursiveGaussianImageFilter2 LaplacianRecursiveGaussian $slice,out.mha,3,out.png
MeanImageFilter Mean $slice,out.png
SecondDerivativeRecursiveGaussianImageFilter RecursiveGaussian $volume,out,3
SmoothingRecursiveGaussianImageFilter RecursiveGaussian $slice,out.png,3
SmoothingRecursiveGaussianImageFilter2 SmoothingRecursiveGaussian $slice,out.png,3
CASES
