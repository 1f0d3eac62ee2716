#include "Filters/smoothing/GaussianPass.h"

#include <cmath>
#include <string>

#include "Filters/smoothing/Deriche.h"
#include "voxa/detail/Error.h"

namespace voxa::detail {
namespace {

/// In pixels. Beyond this a pole is too near 1 for float, and below the other limit too near 0.
constexpr double kWidestInFloat = 30;
constexpr double kNarrowestInFloat = 0.25;

constexpr double kSigmasReachedByNaN = 4;

} // namespace

Recursion MakeRecursion(const ImageFacts& images, const GaussianPass& gaussian, bool mayUseFloat) {
  const auto [axis, order, sigma, normalizes] = gaussian;
  const double spacing = images.spacing[axis];
  if (!(sigma > 0)) {
    throw Error("sigma must be greater than zero");
  }
  if (std::abs(spacing) < 1e-8) {
    throw Error("the image's spacing along axis " + std::to_string(axis) + " is too small");
  }
  if (images.size[axis] < 4 && images.repeatsQuirks) {
    throw Error("a recursive filter needs 4 pixels along axis " + std::to_string(axis) +
                ", but the image has " + std::to_string(images.size[axis]));
  }
  const double pixels = sigma / std::abs(spacing);
  Recursion pass = DericheGaussian(order, pixels);
  pass.axis = axis;
  pass.gain *= (normalizes ? std::pow(sigma, order) : 1) * (order == 1 && spacing < 0 ? -1 : 1);
  const bool inFloat = mayUseFloat && pixels <= kWidestInFloat && pixels >= kNarrowestInFloat;
  pass.arithmetic = inFloat ? PixelType::Float32 : PixelType::Float64;
  if (!images.repeatsQuirks && !Traits(images.input).isInteger) {
    pass.nanReach = std::llround(
        std::floor(std::min(kSigmasReachedByNaN * pixels, static_cast<double>(images.size[axis]))));
  }
  return pass;
}

Value AddGaussianPass(Graph& graph, Value input, const ImageFacts& images, const GaussianPass& pass,
                      bool isLast) {
  const bool keepsDouble = !images.repeatsQuirks && !FitsFloat(images.input);
  const bool mayUseFloat = !keepsDouble && graph.Format(input).type != PixelType::Float64;
  return graph.Add(MakeRecursion(images, pass, mayUseFloat), {input},
                   {keepsDouble && !isLast ? PixelType::Float64 : PixelType::Float32});
}

} // namespace voxa::detail
