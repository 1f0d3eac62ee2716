#pragma once

#include <vector>

#include "Engines/Holder.h"

namespace voxa::detail::cpu {

/// What the CPU does for each of the extremum engines where taking rows one by one is slow. It copies the
/// rows of a tile one after another, each with its halo. An offset is then the same distance for all pixels
/// of a slice, and none needs a test for the border.
struct FlatExtremum {
  /// A run of pixels along x.
  struct Tap {
    Extent centre;
    std::size_t run = 0; ///< Its place in `runs`.
  };

  bool isGreatest = true;
  double boundary = 0;
  Extent reach{};
  std::vector<Tap> taps;
  std::vector<std::int64_t> runs = {0}; ///< How far they reach, in rising order from 0.

  /// Whether its copies for this task are of a moderate size.
  bool Fits(const Task& task) const;
};

/// Whether a row has so few pixels that they cost less than the calls for it.
bool HasShortRows(const Task& task);

/// Any second input takes part with the output's own pixel.
void Run(const FlatExtremum& extremum, const Task& task, const Threads& threads);

} // namespace voxa::detail::cpu
