#pragma once

#include <vector>

#include "Engines/morphology/RoundExtremum.h"

namespace voxa::detail {

/// Dilates and erodes an image's object as one bit for each pixel, and writes the result back as labels. A
/// pixel that joins the object becomes `foreground`, one that leaves it `background`, and any other stays.
struct MaskMorphology {
  static constexpr std::int64_t kPixelsOfWord = 64; ///< No shape reaches further along x.
  static constexpr std::size_t kMostPasses = 4;

  /// It reads each pixel plus each offset.
  struct Pass {
    bool dilates;
    RoundShape shape;
  };

  /// What a pass reads for one reach along x: the rows at these offsets along y and z.
  using Level = std::vector<std::array<std::int64_t, 2>>;

  bool isOneLabel = true; ///< The object is the pixels of `foreground`, or else all that are not 0.
  double foreground = 1;
  double background = 0;
  std::vector<Pass> passes;

  /// The passes also work this far round the image. What lies further out does not count.
  Extent margin{};
  bool marginIsObject = false;

  Extent Reach() const;

  /// The pixels that are packed into bits.
  Box FieldOf(const Task& task) const;

  /// An erosion is a dilation of the complement. So a pass is given its bits inverted if it erodes, and this
  /// says whether they are inverted on their way to pass `next`, or after the last one to the output.
  bool InvertsBefore(std::size_t next) const;
};

/// From the longest reach down to 0. A pass widens what it has by one pixel between two of them.
std::vector<MaskMorphology::Level> LevelsOf(const RoundShape& shape);

EngineFacts FactsOf(const MaskMorphology& morphology);

namespace cpu {
void Run(const MaskMorphology& morphology, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const MaskMorphology& morphology, const Task& task, const Limits& limits);
} // namespace opencl
} // namespace voxa::detail
