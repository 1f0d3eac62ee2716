#include "voxa/detail/operations/Mean.h"

#include <algorithm>

#include "operations/Precision.h"
#include "voxa/detail/Error.h"

namespace voxa::detail {

Operation Mean(const ImageFacts& images, const Extent& radius, Border border) {
  SeparableWindow window;
  window.radius = radius;
  window.border = border;
  for (int axis = 0; axis < 3; ++axis) {
    if (radius[axis] < 0 || radius[axis] >= 1 << 28) {
      throw Error("the radius along axis " + std::to_string(axis) + " is negative or absurdly large");
    }
    if (border == Border::Shrink) {
      window.countedRadius[axis] = window.radius[axis] = std::min(radius[axis], images.size[axis] - 1);
    }
  }
  const double pixels = WindowPixels(window.radius);
  window.divisor = border == Border::Shrink ? 1 : pixels;

  // Stock's sum of integers is exact, so any exact sum in any order gives its bits.
  const double largestSum = pixels * LargestMagnitude(images.input);
  const bool sumsIntegers = Traits(images.input).isInteger;
  if (sumsIntegers && Traits(images.output).isInteger && largestSum > 0x1p53) {
    throw NotAccelerated("the window is so large that its sum depends on stock ITK's order of addition");
  }
  if (sumsIntegers && images.output != PixelType::Float64 && largestSum < 0x1p31) {
    window.arithmetic = PixelType::Int32;
  } else if (sumsIntegers && Traits(images.output).isInteger) {
    // A double beyond int's range does not wrap as a long does.
    window.isWhole = pixels < 0x1p31 && (images.input != PixelType::UInt32 || images.output == images.input);
  } else {
    UseFloatIfAllowed(window, pixels, images);
  }
  return SinglePass(images, window);
}

} // namespace voxa::detail
