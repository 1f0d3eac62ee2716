#pragma once

#include "Engines/Holder.h"

namespace voxa::detail {

/// Spreads the first input to its neighbours, as far as the second allows, until nothing changes. All three
/// images have one type. Where either has NaN, the result is unspecified.
///
/// The node has two counts: of the pixels where the first input began beyond the second, and then one that is
/// not 0 if the work is unfinished. A device stops after so many `rounds`, and is then given its own output
/// again.
struct Reconstruction {
  bool isDilation = true; ///< The greater value spreads, and the second input is an upper limit.
  bool isFull = false;    ///< As in ConnectedParts.
  int rounds = 16;
};

inline EngineFacts FactsOf(const Reconstruction& reconstruction) {
  EngineFacts facts({Window{{kWholeLine, kWholeLine, kWholeLine}}}, reconstruction.isFull ? 600 : 300);
  // It is flat if the real image is, and small enough to be finished in one launch.
  facts.sample = [](Task sample) {
    sample.output.box = sample.box = {{}, {35, 19, std::min<std::int64_t>(sample.box.size[2], 3)}};
    sample.SetInputBoxes(sample.box);
    return sample;
  };
  return facts;
}

namespace cpu {
void Run(const Reconstruction& reconstruction, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const Reconstruction& reconstruction, const Task& task, const Limits& limits);
} // namespace opencl

} // namespace voxa::detail
