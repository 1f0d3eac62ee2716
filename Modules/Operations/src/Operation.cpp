#include "voxa/detail/Operation.h"

#include <string>

#include "voxa/detail/Error.h"

namespace voxa::detail {

double ImageFacts::NonZeroSpacing(int axis) const {
  if (spacing[axis] == 0) {
    throw Error("the image's spacing along axis " + std::to_string(axis) + " is zero");
  }
  return spacing[axis];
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
