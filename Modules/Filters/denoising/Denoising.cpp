#include "voxa/detail/filters/Denoising.h"

#include <cmath>
#include <numeric>
#include <string>

#include "Engines/bilateral/RangeWeighted.h"
#include "Engines/corners/Ring.h"
#include "Engines/rank/Rank.h"
#include "Filters/StepParts.h"
#include "Filters/smoothing/Weights.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/filters/Pointwise.h"

namespace voxa::detail {
namespace {

void RequireCountable(const Extent& radius) {
  if (radius[0] < 0 || radius[1] < 0 || radius[2] < 0 || !(WindowPixels(radius) < 0x1p31)) {
    throw Error("the window's radius is negative, or it has 2^31 pixels or more");
  }
}

/// The positions are stock's, since a far origin rounds them.
std::vector<double> DomainWeights(double origin, double spacing, double sigma, std::int64_t radius) {
  std::vector<double> weights;
  for (std::int64_t tap = 0; tap <= 2 * radius; ++tap) {
    const double distance =
        (origin + spacing * static_cast<double>(tap)) - (origin + spacing * static_cast<double>(radius));
    weights.push_back(std::exp(-distance * distance / (2 * sigma * sigma)));
  }
  return weights;
}

} // namespace

Operation Median(const ImageFacts& images, const Extent& radius) {
  RequireCountable(radius);
  if (radius == Extent{}) {
    return Cast(images);
  }
  Operation operation(images.input);
  operation.Add(Rank{radius}, {0}, {images.input});
  AddConversion(operation, images.output);
  return operation;
}

Operation Bilateral(const ImageFacts& images, const BilateralParameters& parameters) {
  constexpr std::size_t kMostSamples = 1 << 20;
  if (!(parameters.rangeSigma > 1e-150 && parameters.rangeSigma < 1e150) || parameters.rangeSamples == 0) {
    throw Error("the range sigma and the number of its samples must be greater than zero, and finite");
  }
  if (parameters.rangeSamples > kMostSamples) {
    throw NotAccelerated("its range table has more than 2^20 samples");
  }
  RangeWeighted window;
  for (int axis = 0; axis < images.dimension; ++axis) {
    const double reach =
        std::ceil(parameters.domainMu * parameters.domainSigma[axis] / images.NonZeroSpacing(axis));
    if (!(parameters.domainSigma[axis] > 0) || !(parameters.radius || (reach >= 0 && reach < 0x1p24))) {
      throw Error("the domain sigma along axis " + std::to_string(axis) +
                  " is not above zero, or absurdly large");
    }
    window.radius[axis] = parameters.radius ? (*parameters.radius)[axis] : std::llround(reach);
  }
  for (int axis = 0; axis < 3; ++axis) {
    RequireCountable({window.radius[axis], 0, 0});
    const double sigma = axis < images.dimension ? parameters.domainSigma[axis] : 1;
    window.weights[axis] =
        FoldedOnto(images.size[axis],
                   DomainWeights(images.origin[axis], images.spacing[axis], sigma, window.radius[axis]));
    window.radius[axis] = RadiusOf(window.weights[axis]);
  }
  RequireCountable(window.radius);

  // Constant factors of the weights cancel out.
  window.cutOff = RangeWeighted::kSigmas * parameters.rangeSigma; // Stock has no setter for the factor.
  const double step = window.cutOff / static_cast<double>(parameters.rangeSamples);
  double difference = 0;
  while (window.table.size() < parameters.rangeSamples) {
    window.table.push_back(
        std::exp(-0.5 * difference * difference / (parameters.rangeSigma * parameters.rangeSigma)));
    difference += step;
  }
  const bool isModerate = window.cutOff > 1e-20 && window.cutOff < 1e20 &&
                          WindowPixels(window.radius) < 1e6 &&
                          window.radius[0] + window.radius[1] + window.radius[2] < 120;
  if (FitsFloat(images.input) && FitsFloat(images.output) && isModerate) {
    window.arithmetic = PixelType::Float32;
  }
  return SingleNode(images, window);
}

Operation FastCorners(const ImageFacts& images, int threshold, bool suppresses) {
  if (Traits(images.input).bytes != 1) {
    throw Error("FAST needs 8-bit pixels; scale and cast the image first");
  }
  if (threshold < 0 || threshold > 255) {
    throw Error("the threshold is " + std::to_string(threshold) + ", but must be from 0 to 255");
  }
  Operation operation(images.input);
  operation.Add(Ring{suppresses ? Ring::Kind::Score : Ring::Kind::Corner, threshold}, {0},
                {PixelType::UInt8});
  if (suppresses) {
    operation.Add(Ring{Ring::Kind::Peak}, {1}, {PixelType::UInt8});
  }
  AddConversion(operation, images.output);
  return operation;
}

namespace {

Operation DescribeMedian(const ImageFacts& images, const Arguments& arguments, StepContext& /*context*/) {
  Extent radius = arguments.Radius(images);
  for (int axis = 0; axis < 3; ++axis) {
    // Along such an axis a window holds each of its values equally often.
    radius[axis] = images.size[axis] == 1 ? 0 : radius[axis];
  }
  RequireAffordable("radius", radius, images);
  return Median(images, radius);
}

Operation DescribeBilateral(const ImageFacts& images, const Arguments& arguments, StepContext& /*context*/) {
  BilateralParameters parameters;
  parameters.domainSigma = arguments.PerAxis("domain-sigma", images);
  parameters.rangeSigma = arguments.Number("range-sigma");
  RequireModerateSigma("domain-sigma", parameters.domainSigma, images);
  Operation operation = Bilateral(images, parameters);
  RequireAffordable("domain-sigma", operation.nodes.front().engine.Facts().Reach(), images);
  return operation;
}

} // namespace

std::vector<Step> DenoisingSteps() {
  return {
      {"median", "Median", "The median of a box", Yields::Same, {Radius()}, DescribeMedian},
      {"bilateral",
       "Bilateral",
       "Gaussian smoothing among pixels of like value",
       Yields::Rounded,
       {Real("domain-sigma", "How near a pixel must be").PerAxis().In(kPhysical).Above(0).Default(4),
        Real("range-sigma", "How alike it must be").In(kValues).Above(0).Default(50)},
       DescribeBilateral},
      {"fast-corners",
       "FastCorner",
       "A mask of the FAST-9 corners of an 8-bit image, slice by slice",
       Yields::Mask,
       {Integer("threshold", "What 9 pixels of the ring must differ by more than")
            .In(kValues)
            .From(0, 255)
            .Default(10),
        Flag("suppress", "Keep only the corners that beat their 8 neighbours")},
       [](const ImageFacts& images, const Arguments& arguments, StepContext&) {
         return FastCorners(images, static_cast<int>(arguments.Number("threshold")),
                            arguments.Flag("suppress"));
       },
       Components::One,
       Takes::Stored},
  };
}

} // namespace voxa::detail
