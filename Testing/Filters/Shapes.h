#pragma once

#include <algorithm>
#include <cmath>

#include "voxa/detail/Box.h"

/// Masks that are hard to connect in different ways. Utilities/benchmarks/labels.py has the same.
namespace voxa::testing {

enum class Shape { Blobs, Noise, Checkerboard, Spiral, Snake };

inline constexpr std::array<std::pair<Shape, const char*>, 5> kShapes = {
    {{Shape::Blobs, "blobs"},
     {Shape::Noise, "noise"},
     {Shape::Checkerboard, "checkerboard"},
     {Shape::Spiral, "spiral"},
     {Shape::Snake, "snake"}}};

/// One line that winds through every second row of every second slice.
inline bool IsOnSnake(const detail::Extent& pixel, const detail::Extent& size) {
  const auto [x, y, z] = pixel;
  const auto turnOf = [&](std::int64_t row) { return row / 2 % 2 == 0 ? size[0] - 1 : 0; };
  if (z % 2 == 0) {
    return y % 2 == 0 || (x == turnOf(y) && y + 1 < size[1]);
  }
  const std::int64_t lastRow = (size[1] - 1) / 2 * 2;
  return z / 2 % 2 == 0 ? y == lastRow && x == turnOf(lastRow) : x == 0 && y == 0;
}

/// Square rings in each slice, each of which is cut and joined to the next.
inline bool IsOnSpiral(const detail::Extent& pixel, const detail::Extent& size) {
  const auto [x, y, z] = pixel;
  const std::int64_t ring = std::min({x, y, size[0] - 1 - x, size[1] - 1 - y});
  return (ring % 2 == 0) != (x == ring && y == ring + 1);
}

/// `random` is from 0 to 1. The noise is near the share at which faces begin to connect it throughout.
inline bool IsInside(Shape shape, const detail::Extent& pixel, const detail::Extent& size, double random) {
  const auto wave = [&](int axis) {
    return std::sin(50 * static_cast<double>(pixel[axis]) / static_cast<double>(size[0]) + axis);
  };
  switch (shape) {
    case Shape::Blobs:
      return wave(0) + wave(1) + wave(2) > 1.1;
    case Shape::Noise:
      return random < (size[2] > 1 ? 0.3116 : 0.5927);
    case Shape::Checkerboard:
      return (pixel[0] + pixel[1] + pixel[2]) % 2 == 0;
    case Shape::Spiral:
      return IsOnSpiral(pixel, size);
    case Shape::Snake:
      break;
  }
  return IsOnSnake(pixel, size);
}

} // namespace voxa::testing
