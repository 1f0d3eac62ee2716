#include "Engines/morphology/RoundExtremum.h"

#include <algorithm>
#include <cmath>

#include "Engines/distance/Distance.h"
#include "Engines/expression/Expression.h"

namespace voxa::detail {
namespace {

/// The pixels that spread are the object of the distance map, so those inside it have a negative distance.
std::vector<EnginePart> ThroughDistance(const RoundExtremum& extremum, const Ellipsoid& ellipsoid) {
  const double spreading = extremum.isGreatest ? 1 : 0;
  std::vector<EnginePart> parts = {
      {BorderDistance{1 - spreading, ellipsoid.spacing[0], true}, ellipsoid.arithmetic}};
  for (int axis = 1; axis < 3; ++axis) {
    Envelope envelope{axis, ellipsoid.spacing[axis]};
    envelope.radius = extremum.shape.radius[axis];
    if (envelope.radius > 0) {
      parts.push_back({envelope, ellipsoid.arithmetic});
    }
  }
  Formula formula(ellipsoid.arithmetic);
  const Formula::Term distance = formula.Pixel();
  const Formula::Term isFar = formula.IsGreater(distance, formula.Constant(ellipsoid.limit));
  const Formula::Term far = formula.Constant(1 - spreading);
  const Formula::Term result = formula.Select(isFar, far, formula.Constant(spreading));
  parts.push_back({Expression{std::move(formula), result}, PixelType::UInt8});
  return parts;
}

} // namespace

std::int64_t RoundShape::Reach(std::int64_t y, std::int64_t z) const {
  return std::abs(y) > radius[1] ? -1 : reaches[(z + radius[2]) * (2 * radius[1] + 1) + y + radius[1]];
}

std::int64_t RoundShape::Rows() const {
  return std::count_if(reaches.begin(), reaches.end(), [](std::int64_t reach) { return reach >= 0; });
}

bool RoundShape::IsSmall() const {
  constexpr std::int64_t kLargestRadius = 7;
  return *std::max_element(radius.begin(), radius.end()) <= kLargestRadius;
}

std::optional<Ellipsoid> FitEllipsoid(const RoundShape& shape, const Extent& radius) {
  Triple spacing{};
  std::transform(radius.begin(), radius.end(), spacing.begin(),
                 [](std::int64_t pixels) { return 1 / (static_cast<double>(pixels) + 0.5); });
  const auto square = [&](int axis, std::int64_t pixels) {
    return std::pow(static_cast<double>(pixels) * spacing[axis], 2);
  };
  double inside = 0; // The greatest squared length of a member, and the least of any other offset.
  double outside = std::min({square(0, radius[0] + 1), square(1, radius[1] + 1), square(2, radius[2] + 1)});
  for (std::int64_t z = -shape.radius[2]; z <= shape.radius[2]; ++z) {
    for (std::int64_t y = -shape.radius[1]; y <= shape.radius[1]; ++y) {
      const std::int64_t reach = shape.Reach(y, z);
      const double across = square(1, y) + square(2, z);
      inside = reach >= 0 ? std::max(inside, across + square(0, reach)) : inside;
      outside = reach < shape.radius[0] ? std::min(outside, across + square(0, reach + 1)) : outside;
    }
  }
  // A distance map is off by some tens of units in the last place.
  for (const auto& [type, gap] : {std::pair(PixelType::Float32, 1e-5), {PixelType::Float64, 1e-13}}) {
    if (outside - inside > gap) {
      return Ellipsoid{spacing, (inside + outside) / 2, type};
    }
  }
  return std::nullopt;
}

EngineFacts FactsOf(const RoundExtremum& extremum) {
  const RoundShape& shape = extremum.shape;
  constexpr std::int64_t kStepsOfDistance = 300;
  const auto steps = extremum.ellipsoid ? kStepsOfDistance : 4 + shape.Rows() + 4 * shape.radius[0];
  EngineFacts facts = EngineFacts({Window{shape.radius}}, static_cast<double>(steps)).InAnyAxisOrder();
  facts.parts = [&extremum](bool /*onDevice*/, PixelType /*output*/) {
    return extremum.ellipsoid ? ThroughDistance(extremum, *extremum.ellipsoid) : std::vector<EnginePart>();
  };
  return facts;
}

} // namespace voxa::detail
