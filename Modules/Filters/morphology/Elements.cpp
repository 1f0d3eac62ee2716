#include "Filters/morphology/Elements.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "Engines/distance/Distance.h"
#include "Engines/morphology/RoundExtremum.h"
#include "voxa/detail/Error.h"

namespace voxa::detail {
namespace {

/// Each pass takes up to nine of the last one's windows, so a radius of 364 needs three.
void AddLineByOffsets(Operation& operation, Extremum extremum, int axis, std::int64_t radius) {
  std::int64_t covered = 0;
  do {
    const std::int64_t farthest = std::min(4 * (2 * covered + 1), radius - covered);
    extremum.offsets = {{}};
    for (std::int64_t step = farthest; step > 0; step -= 2 * covered + 1) {
      extremum.offsets.emplace_back()[axis] = -step;
      extremum.offsets.emplace_back()[axis] = step;
    }
    covered += farthest;
    operation.Add(extremum, {operation.Last()}, operation.Format(operation.Last()));
    operation.nodes.back().margin[axis] = radius - covered;
  } while (covered < radius);
}

/// Copies the image, for an engine whose output cannot reach beyond its input.
void AddPadding(Operation& operation, Extremum extremum) {
  extremum.offsets = {{}};
  operation.Add(extremum, {operation.Last()}, operation.Format(operation.Last()));
}

void AddBox(Operation& operation, const Extremum& extremum, const Extent& radius, const Extent& size,
            bool reachesOut) {
  const Value input = operation.Last();
  for (int axis = 0; axis < 3; ++axis) {
    // A window that is longer than the image holds all of it and the boundary either way.
    const std::int64_t reach = std::min(radius[axis], size[axis]);
    // A work-group of LineExtremum takes 512 pixels of one row. With few rows, the launches cost more.
    const bool hasManyShortRows = size[0] < 128 && size[1] * size[2] > 8192;
    const bool suitsOffsets =
        reach <= 2 || (axis == 0 && (reach > LineExtremum::kLargestRadiusAlongX || hasManyShortRows));
    const bool isFirst = operation.Last() == input;
    if (suitsOffsets && (reach > 0 || (axis == 2 && isFirst))) {
      AddLineByOffsets(operation, extremum, axis, reach);
    } else if (reach > 0) {
      if (isFirst && reachesOut) {
        AddPadding(operation, extremum);
      }
      operation.Add(LineExtremum{extremum.isGreatest, extremum.boundary, axis, reach}, {operation.Last()},
                    operation.Format(operation.Last()));
    }
  }
}

/// Each run of members along the axis is covered by two runs whose length is a power of two. Element k of the
/// result has the starts of those of length 2^k.
std::vector<std::vector<Extent>> CoverRuns(const Element& element, int axis) {
  std::vector<std::vector<Extent>> starts(1);
  const Box window = Grow({{}, {1, 1, 1}}, element.radius);
  const std::int64_t stride = axis == 0 ? 1 : axis == 1 ? window.size[0] : window.size[0] * window.size[1];
  Extent line = {1, 1, 1};
  line[axis] = window.size[axis];
  for (const Box& box : Split(window, line)) {
    const std::uint8_t* const members = &element.members[window.Offset(box.start)];
    for (std::int64_t first = 0, end = 0; first < line[axis]; first = ++end) {
      while (end < line[axis] && members[end * stride] != 0) {
        ++end;
      }
      if (end == first) {
        continue;
      }
      const int level = std::ilogb(static_cast<double>(end - first));
      starts.resize(std::max<std::size_t>(starts.size(), level + 1));
      Extent start = box.start;
      start[axis] += first;
      starts[level].push_back(start);
      if (const std::int64_t left = (end - first) - (std::int64_t{1} << level); left > 0) {
        start[axis] += left;
        starts[level].push_back(start);
      }
    }
  }
  return starts;
}

std::optional<RoundShape> RoundShapeOf(const Element& element) {
  const auto [x, y, z] = element.radius;
  RoundShape shape{element.radius, std::vector((2 * y + 1) * (2 * z + 1), x)};
  for (std::size_t row = 0; row < shape.reaches.size() && !element.isWholeWindow; ++row) {
    const std::uint8_t* const first = element.members.data() + row * (2 * x + 1);
    const std::int64_t count = std::count(first, first + 2 * x + 1, 1);
    const std::int64_t reach = count == 0 ? -1 : count / 2;
    if (count > 0 && (count % 2 == 0 || std::count(first + x - reach, first + x + reach + 1, 1) != count)) {
      return std::nullopt;
    }
    shape.reaches[row] = reach;
  }
  return shape;
}

/// Whether it is a box that is faster along each axis in turn.
bool IsLargeBox(const Element& element) {
  const auto [x, y, z] = element.radius;
  return (std::max({x, y, z}) > (z == 0 ? 5 : 2) || x + y == 0) && element.IsBox();
}

/// If the element is a ball with so many rows that it is faster through a distance map.
std::optional<Ellipsoid> LargeBall(const RoundShape& shape, const Element& element, const Extent& size) {
  constexpr std::int64_t kFewestRows = 64;
  const Extent grown = Grow({{}, size}, element.radius).size;
  if (shape.IsSmall() || shape.Rows() < kFewestRows ||
      *std::max_element(grown.begin(), grown.end()) > Envelope::kLongestLine) {
    return std::nullopt;
  }
  return FitEllipsoid(shape, element.wholeRadius.value_or(element.radius));
}

void RequireMembers(const Element& element) {
  if (!element.isWholeWindow && static_cast<double>(element.members.size()) != WindowPixels(element.radius)) {
    throw NotAccelerated("its kernel has not been set");
  }
}

/// The shapes that together make the element, if there are any.
std::vector<RoundShape> FactorsOf(const Element& element) {
  const auto [x, y, z] = element.radius;
  if (y > 0 && z > 0 && y + z > 2 && element.IsBox()) {
    return {{{x, y, 0}, std::vector(2 * y + 1, x)}, {{0, 0, z}, std::vector<std::int64_t>(2 * z + 1)}};
  }
  const std::optional<RoundShape> shape = RoundShapeOf(element);
  return shape ? std::vector{*shape} : std::vector<RoundShape>();
}

} // namespace

bool Element::IsBox() const {
  return members.empty() || std::memchr(members.data(), 0, members.size()) == nullptr;
}

std::optional<MaskMorphology> InBits(MaskMorphology engine, const Element& element,
                                     const std::vector<Morph>& ways) {
  constexpr std::int64_t kMostRows = 2000; // Beyond this a distance map is faster.
  RequireMembers(element);
  const std::vector<RoundShape> factors =
      element.radius[0] <= MaskMorphology::kPixelsOfWord ? FactorsOf(element) : std::vector<RoundShape>();
  const auto isTooLarge = [](const RoundShape& shape) { return shape.Rows() > kMostRows; };
  if (factors.empty() || std::any_of(factors.begin(), factors.end(), isTooLarge)) {
    return std::nullopt;
  }
  for (const Morph way : ways) {
    for (const RoundShape& factor : factors) {
      engine.passes.push_back({way == Morph::Dilate, factor});
    }
  }
  return engine;
}

bool IsLargeAndRound(const Element& element) {
  const std::optional<RoundShape> shape = element.IsBox() ? std::nullopt : RoundShapeOf(element);
  return shape && !shape->IsSmall();
}

void AddElement(Operation& operation, const Extremum& extremum, const Element& element, const Extent& size,
                bool isMask, bool reachesOut) {
  RequireMembers(element);
  const PixelFormat format = operation.Format(operation.Last());
  if (const std::optional<RoundShape> shape = IsLargeBox(element) ? std::nullopt : RoundShapeOf(element)) {
    const bool boundaryAddsNothing = extremum.isGreatest ? extremum.boundary <= 0 : extremum.boundary >= 1;
    const auto ellipsoid = isMask && boundaryAddsNothing ? LargeBall(*shape, element, size) : std::nullopt;
    if (ellipsoid && reachesOut) {
      AddPadding(operation, extremum);
    }
    if (shape->IsSmall() || ellipsoid) {
      operation.Add(RoundExtremum{extremum.isGreatest, extremum.boundary, *shape, ellipsoid},
                    {operation.Last()}, format);
      return;
    }
  }
  if (element.IsBox()) {
    return AddBox(operation, extremum, element.radius, size, reachesOut);
  }
  const auto axis = static_cast<int>(std::max_element(element.radius.begin(), element.radius.end()) -
                                     element.radius.begin());
  const std::vector<std::vector<Extent>> starts = CoverRuns(element, axis);
  Value runs = operation.Last();
  std::optional<Value> soFar;
  for (std::size_t level = 0; level < starts.size(); ++level) {
    Extremum pass = extremum;
    if (level > 0) {
      // A run that starts outside the image may reach into it.
      pass.offsets = {{}, Along(axis, std::int64_t{1} << (level - 1)).radius};
      runs = operation.Add(pass, {runs}, format);
      operation.nodes.back().margin[axis] = element.radius[axis];
    }
    pass.offsets = starts[level];
    if (!pass.offsets.empty() || starts.size() == 1) {
      soFar = operation.Add(pass, soFar ? std::vector{runs, *soFar} : std::vector{runs}, format);
    }
  }
}

} // namespace voxa::detail
