#include "voxa/detail/operations/Denoising.h"

#include <algorithm>
#include <cmath>

#include "steps/Groups.h"
#include "voxa/detail/operations/Diffusion.h"

namespace voxa::detail {
namespace {

Operation DescribeBilateral(const ImageFacts& images, const Arguments& arguments, bool /*isItkExact*/) {
  BilateralParameters parameters;
  parameters.domainSigma = arguments.PerAxis("domain-sigma", images);
  parameters.rangeSigma = arguments.Number("range-sigma");
  return Bilateral(images, parameters);
}

/// Without a time step it takes ITK's default, which is made smaller where fine spacing would make it
/// unstable.
template <Flow::Kind Kind>
Operation DescribeFlow(const ImageFacts& images, const Arguments& arguments, bool /*isItkExact*/) {
  const double finest =
      std::min(1.0, *std::min_element(images.spacing.begin(), images.spacing.begin() + images.dimension));
  const double usual =
      Kind == Flow::Kind::MeanCurvature ? 0.05F * finest * finest : std::ldexp(finest, -images.dimension - 1);
  const DiffusionStep step{
      Kind, arguments.NumberOr("time-step", usual), arguments.NumberOr("conductance", 1), true, {}};
  return Diffusion(images, step, std::llround(arguments.Number("iterations")));
}

} // namespace

std::vector<Step> DenoisingSteps() {
  const Declared iterations = Integer("iterations", "How many time steps to take").From(0, 1e9).Default(5);
  const Declared timeStep = Real("time-step", "Too large a one is unstable").Above(0);
  const std::vector<Parameter> diffusion = {
      iterations,
      timeStep.Otherwise("1/16 in 3-D and 1/8 in 2-D, times the finest spacing if that is below 1"),
      Real("conductance", "Edges are gradients this many times the image's typical one").Above(0).Default(1)};
  return {
      {"median",
       "Median",
       "The median of a box",
       Yields::Same,
       {Radius()},
       [](const ImageFacts& images, const Arguments& arguments, bool) {
         return Median(images, arguments.Radius(images));
       }},
      {"bilateral",
       "Bilateral",
       "Gaussian smoothing among pixels of like value",
       Yields::Rounded,
       {Real("domain-sigma", "How near a pixel must be").PerAxis().In(kPhysical).Above(0).Default(4),
        Real("range-sigma", "How alike it must be").In(kValues).Above(0).Default(50)},
       DescribeBilateral},
      {"gradient-diffusion", "GradientAnisotropicDiffusion", "Diffusion that stops at edges", Yields::Evolved,
       diffusion, DescribeFlow<Flow::Kind::Diffusion>},
      {"curvature-diffusion", "CurvatureAnisotropicDiffusion", "The same, but it does not sharpen edges",
       Yields::Evolved, diffusion, DescribeFlow<Flow::Kind::CurvatureDiffusion>},
      {"curvature-flow",
       "CurvatureFlow",
       "Smooths each contour along itself",
       Yields::Evolved,
       {iterations, timeStep.Otherwise("0.05, times the square of the finest spacing if that is below 1")},
       DescribeFlow<Flow::Kind::MeanCurvature>},
      {"fast-corners",
       "FastCorner",
       "A mask of the FAST-9 corners of an 8-bit image, slice by slice",
       Yields::Mask,
       {Integer("threshold", "What 9 pixels of the ring must differ by more than")
            .In(kValues)
            .From(0, 255)
            .Default(10),
        Flag("suppress", "Keep only the corners that beat their 8 neighbours")},
       [](const ImageFacts& images, const Arguments& arguments, bool) {
         return FastCorners(images, static_cast<int>(arguments.Number("threshold")),
                            arguments.Flag("suppress"));
       },
       Components::One,
       Takes::Stored},
  };
}

} // namespace voxa::detail
