#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace voxa::detail {

/// An index, a size or a radius, in pixels along x, y and z.
using Extent = std::array<std::int64_t, 3>;

/// A radius that reaches both ends of any line.
inline constexpr std::int64_t kWholeLine = std::int64_t{1} << 56;

/// A region of pixels. A 2-D region has one slice.
struct Box {
  Extent start{};
  Extent size{};

  std::int64_t End(int axis) const { return start[axis] + size[axis]; }
  std::int64_t Pixels() const { return size[0] * size[1] * size[2]; }
  bool IsEmpty() const { return size[0] <= 0 || size[1] <= 0 || size[2] <= 0; }
  bool Contains(const Box& inner) const;

  /// The step from a pixel to the next along each axis, in a buffer that holds this box.
  Extent Strides() const { return {1, size[0], size[0] * size[1]}; }

  /// How many pixels precede `index` in a buffer that holds this box, x fastest.
  std::int64_t Offset(const Extent& index) const {
    return ((index[2] - start[2]) * size[1] + (index[1] - start[1])) * size[0] + (index[0] - start[0]);
  }

  /// The index that has this offset.
  Extent Index(std::int64_t offset) const {
    const std::int64_t row = offset / size[0];
    return {start[0] + offset % size[0], start[1] + row % size[1], start[2] + row / size[1]};
  }

  bool operator==(const Box& other) const { return start == other.start && size == other.size; }
};

/// The pixels in a window of this radius; a double, since the product may overflow.
double WindowPixels(const Extent& radius);

Box Grow(const Box& box, const Extent& radius);
Box Intersect(const Box& a, const Box& b);

/// The smallest box that contains both.
Box Enclose(const Box& a, const Box& b);

/// Whether `inner` is one unbroken run of a buffer that holds `outer`.
bool IsContiguous(const Box& inner, const Box& outer);

/// Cuts `box` into near-equal pieces no larger than `limit`. Neighbours along z follow each other.
std::vector<Box> Split(const Box& box, const Extent& limit);

std::string ToString(const Box& box);

constexpr std::int64_t DivideUp(std::int64_t value, std::int64_t divisor) {
  return (value + divisor - 1) / divisor;
}

constexpr std::int64_t RoundUp(std::int64_t value, std::int64_t multiple) {
  return DivideUp(value, multiple) * multiple;
}

} // namespace voxa::detail
