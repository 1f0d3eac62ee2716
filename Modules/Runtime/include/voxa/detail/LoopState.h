#pragma once

#include "voxa/detail/Executor.h"

namespace voxa::detail {

/// What an iterative filter has between two iterations.
struct LoopState {
  /// The output's box is the whole image to the loop. Its buffer may be an input's.
  LoopState(const Operation& operation, const RunOptions& runOptions, std::vector<Array>& inputArrays,
            const Array& result);

  /// Goes on from the image that the output's buffer holds.
  void Resume() { image = {output}; }

  /// Puts the image in the output's buffer. The next iteration takes it from there, so it may be edited.
  void Show();

  /// Delivers the image as the options say.
  Array Finish();

  const RunOptions& options;
  std::vector<Array>& inputs;
  Volume output;
  Executor executor;
  Loop::Part advance; ///< The operation's, until an observer changes the filter's parameters.
  Array image;        ///< The one that evolves.
  Array table;        ///< What an iteration leaves for later ones, if anything.
  Array interim;      ///< What the last iteration left for measuring it. Show drops it.
};

} // namespace voxa::detail
