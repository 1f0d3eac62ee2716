#pragma once

#include <limits>

#include "Engines/Holder.h"
#include "voxa/detail/Geometry.h"

namespace voxa::detail {

/// `ofFirst * first + ofSecond * second`, for two fields of Float32 on one grid that has at least two
/// pixels along x. It computes in Float32.
///
/// If the node has two counts, it measures the lengths of its result. The first becomes their sum in parts of
/// kWholeLength, where none counts as more than kLongestCounted. The second has the bits of the greatest.
struct FieldPass {
  static constexpr float kWholeLength = 1 << 16;
  static constexpr float kLongestCounted = 63;

  float ofFirst = 1;
  float ofSecond = 1;
  /// The second is read where the first points. It is interpolated linearly, and is 0 outside.
  bool composes = false;
  bool hasWalls = false; ///< The result is 0 at the border. Not if it composes.
  /// A longer vector of the second is first cut to this. Not if it composes.
  float longest = std::numeric_limits<float>::infinity();
  Matrix toSteps = kIdentity; ///< From a vector to the change in index.
  Triple perSpacing{};        ///< Each component is multiplied by this for a length.
};

inline EngineFacts FactsOf(const FieldPass& pass) {
  return {{Window{}, pass.composes ? Access(Whole{}) : Window{}},
          pass.composes ? 80.0 : 25.0,
          PixelType::Float32};
}

namespace cpu {
void Run(const FieldPass& pass, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const FieldPass& pass, const Task& task, const Limits& limits);
} // namespace opencl
} // namespace voxa::detail
