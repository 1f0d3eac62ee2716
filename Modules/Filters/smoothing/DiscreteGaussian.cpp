#include "voxa/detail/filters/DiscreteGaussian.h"

#include <algorithm>

#include <cmath>

#include "Filters/Precision.h"
#include "Filters/StepParts.h"
#include "Filters/smoothing/Weights.h"
#include "voxa/detail/filters/Pointwise.h"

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
    const double variance = parameters.variance[axis] / (spacing * spacing);
    const double error = parameters.maximumError[axis];
    std::vector<double>& weights = window.weights[axis];
    weights = images.repeatsQuirks ? StockGaussianWeights(variance, error, parameters.maximumKernelWidth)
                                   : GaussianWeights(variance, error);
    if (!images.repeatsQuirks) {
      // Each axis keeps a tap on either side, as it has in stock ITK.
      weights = FoldedOnto(std::max<std::int64_t>(images.size[axis], 2), weights);
    }
    window.radius[axis] = RadiusOf(weights);
  }
  UseFloatIfAllowed(window, 1, images);
  return SingleNode(images, window);
}

Operation SampledGaussian(const ImageFacts& images, const Triple& sigmas) {
  SeparableWindow window;
  for (int axis = 0; axis < images.dimension; ++axis) {
    window.weights[axis] =
        FoldedOnto(std::max<std::int64_t>(images.size[axis], 2), SampledGaussianWeights(sigmas[axis]));
    window.radius[axis] = RadiusOf(window.weights[axis]);
  }
  UseFloatIfAllowed(window, 1, images);
  return window.radius == Extent{} ? Cast(images) : SingleNode(images, window);
}

namespace {

Operation DescribeByWidth(const ImageFacts& images, const Arguments& arguments) {
  if (arguments.Has("sigma") || images.repeatsQuirks) {
    throw ArgumentError(arguments.Has("sigma")
                            ? "give sigma or fwhm, but not both"
                            : "--itk-exact has no fwhm, since ITK has no sampled Gaussian");
  }
  Triple sigmas = arguments.PerAxis("fwhm", images);
  RequireModerateSigma("fwhm", sigmas, images);
  for (int axis = 0; axis < images.dimension; ++axis) {
    sigmas[axis] /= std::sqrt(8 * std::log(2)) * std::abs(images.spacing[axis]);
  }
  return SampledGaussian(images, sigmas);
}

Operation DescribeGaussian(const ImageFacts& images, const Arguments& arguments, StepContext& /*context*/) {
  if (arguments.Has("fwhm")) {
    return DescribeByWidth(images, arguments);
  }
  // ITK's operator multiplies exp(-variance) by a Bessel function that overflows beyond this.
  constexpr double kLargestVariance = 709;
  constexpr unsigned kUnlimitedWidth = 1 << 16;

  DiscreteGaussianParameters parameters;
  parameters.maximumError.fill(arguments.Number("maximum-error"));
  parameters.maximumKernelWidth = kUnlimitedWidth;
  parameters.filterDimensionality = images.dimension;
  const Triple sigmas = arguments.Has("sigma") ? arguments.PerAxis("sigma", images) : Triple{1, 1, 1};
  RequireModerateSigma("sigma", sigmas, images);
  for (int axis = 0; axis < images.dimension; ++axis) {
    parameters.variance[axis] = sigmas[axis] * sigmas[axis];
    const double pixels = sigmas[axis] / images.NonZeroSpacing(axis);
    if (pixels * pixels > kLargestVariance && images.repeatsQuirks) {
      throw ArgumentError("a sigma of " + FormatNumber(sigmas[axis]) + " is " +
                          FormatNumber(std::round(pixels * 10) / 10) +
                          " pixels, but ITK's discrete Gaussian ends at 26.6; leave out --itk-exact");
    }
  }
  return DiscreteGaussian(images, parameters);
}

} // namespace

std::vector<Step> DiscreteGaussianSteps() {
  return {
      {"gaussian",
       "DiscreteGaussian",
       "Gaussian smoothing, whose cost grows with sigma",
       Yields::Rounded,
       {Sigma().PerAxis().From(0).Otherwise("1, unless there is a fwhm"),
        Real("fwhm", "The full width at half maximum of a sampled Gaussian, as in FSL, SPM and SciPy")
            .PerAxis()
            .In(kPhysical)
            .From(0)
            .Otherwise("none"),
        Real("maximum-error", "The share of the Gaussian that its kernel may leave out")
            .From(1e-5, 0.5)
            .Default(0.01)},
       DescribeGaussian},
  };
}

} // namespace voxa::detail
