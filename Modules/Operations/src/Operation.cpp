#include "voxa/detail/Operation.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "voxa/detail/Error.h"

namespace voxa::detail {

double ImageFacts::NonZeroSpacing(int axis) const {
  if (spacing[axis] == 0) {
    throw Error("the image's spacing along axis " + std::to_string(axis) + " is zero");
  }
  return spacing[axis];
}

bool ImageFacts::IsAlignedWith(const ImageFacts& other, double distance, double cosine) const {
  const auto isNear = [](const Triple& a, const Triple& b, double tolerance) {
    return std::equal(a.begin(), a.end(), b.begin(),
                      [=](double x, double y) { return std::abs(x - y) <= tolerance; });
  };
  return isNear(origin, other.origin, distance) && isNear(spacing, other.spacing, distance) &&
         std::equal(direction.begin(), direction.end(), other.direction.begin(),
                    [&](const Triple& a, const Triple& b) { return isNear(a, b, cosine); });
}

void Operation::ConvertTo(PixelType type) {
  if (Format(Last()).type != type) {
    Add(Pointwise{Pointwise::Kind::Convert, Format(Last()).type}, {Last()}, {type});
  }
}

Operation SinglePass(const ImageFacts& images, Engine engine, int components) {
  Operation operation(images.input);
  operation.Add(std::move(engine), {0}, {images.output, components});
  return operation;
}

} // namespace voxa::detail
