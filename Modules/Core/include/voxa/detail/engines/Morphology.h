#pragma once

#include <cstdint>
#include <vector>

#include "voxa/detail/Box.h"
#include "voxa/detail/PixelType.h"

/// The engines of morphology and distance maps. The first three keep their input's type.
namespace voxa::detail {

/// The greatest or the least of the pixels at some offsets, and of the same pixel of any second input. It is
/// never beyond the type's finite range on the other side. The output may reach beyond the input.
struct Extremum {
  bool isGreatest = true;
  double boundary = 0; ///< Stands for each pixel outside the first input.
  std::vector<Extent> offsets;
};

/// The same over a line, at a cost that hardly depends on its length.
struct LineExtremum {
  static constexpr std::int64_t kLargestRadiusAlongX = 256;

  bool isGreatest = true;
  double boundary = 0;
  int axis = 0;
  std::int64_t radius = 0;
};

/// `foreground` where a second input of UInt8 is set. Elsewhere the first input, with `background` for
/// `foreground`.
struct Relabel {
  double foreground = 0;
  double background = 0;
};

/// The squared distance along x to the object's border: those of its pixels that touch the background, if
/// only by a corner. It is the output type's highest where the row has none. The sign bit is set within the
/// object.
struct BorderDistance {
  double background = 0;
  double spacing = 1;
};

/// Extends such distances along y or z, to the least over the line of a pixel's magnitude plus its squared
/// distance.
struct Envelope {
  /// A cell of the output holds two places along the line until its result replaces them.
  static constexpr std::int64_t kLongestLine = 65535;

  int axis = 1;
  double spacing = 1;
  bool isLast = false; ///< Then the two below apply, and a squared distance to no border at all is positive.
  bool takesRoot = false;
  bool negates = false;
};

} // namespace voxa::detail
