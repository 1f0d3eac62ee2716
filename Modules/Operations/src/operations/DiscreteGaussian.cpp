#include "voxa/detail/operations/DiscreteGaussian.h"

#include <algorithm>

#include "operations/GaussianWeights.h"
#include "operations/Precision.h"
#include "voxa/detail/operations/Pointwise.h"

namespace voxa::detail {

Operation DiscreteGaussian(const ImageFacts& images, const DiscreteGaussianParameters& parameters) {
  SeparableWindow window;
  window.convertsBetweenAxes = true; // Stock keeps the output's pixel type between its passes.
  const auto axes = static_cast<int>(std::min<unsigned>(parameters.filterDimensionality, images.dimension));
  if (axes == 0) {
    return Cast(images);
  }
  for (int axis = 0; axis < axes; ++axis) {
    const double spacing = parameters.useImageSpacing ? images.NonZeroSpacing(axis) : 1;
    window.weights[axis] = GaussianWeights(parameters.variance[axis] / (spacing * spacing),
                                           parameters.maximumError[axis], parameters.maximumKernelWidth);
    window.radius[axis] = static_cast<std::int64_t>(window.weights[axis].size() / 2);
  }
  UseFloatIfAllowed(window, 1, images);
  return SinglePass(images, window);
}

} // namespace voxa::detail
