#pragma once

#include <functional>
#include <string>
#include <vector>

#include "voxa/detail/Executor.h"
#include "voxa/detail/Steps.h"

/// Steps that run one after another on one scalar image, which stays on the device between them.
namespace voxa::detail {

struct Call {
  const Step* step = nullptr;
  Arguments arguments; ///< Those that are left out take their defaults.
};

class Chain {
public:
  struct Options {
    BackendRequest request;
    Threads threads;
    /// Called with the step at work and the fraction of the chain that is done. It throws to abort.
    std::function<void(const std::string& step, double fraction)> progress;
    /// The result is wanted on the device, and stays there alone if it was computed there.
    bool endsOnDevice = false;
  };

  struct Stage {
    const Step* step;
    Arguments arguments; ///< With the defaults.
    Operation operation;
  };

  struct Result {
    std::vector<RunReport> runs;
    std::uint64_t clampedPixels = 0; ///< By casts.
  };

  /// Does none of the work, but throws what the arguments deserve. Only the last call may give components.
  /// Unless `isItkExact`, smoothed integers stay real from step to step, and are rounded once at the end.
  Chain(const std::vector<Call>& calls, const ImageFacts& images, bool isItkExact);

  PixelFormat OutputFormat() const;
  const ImageFacts& Output() const { return m_Output; }
  const std::vector<Stage>& Stages() const { return m_Stages; }

  /// Whether the output has the input's type because each step keeps it.
  bool KeepsType() const { return m_KeepsType; }

  /// Takes the input, so that it is freed as soon as the first step is done with it. The output may be a part
  /// of the result, unless the last step is iterative.
  Result Run(MirroredVolume input, MirroredVolume& output, const Options& options) const;

private:
  void RoundTo(PixelType type, ImageFacts& images);

  std::vector<Stage> m_Stages;
  ImageFacts m_Output;
  bool m_KeepsType = true;
};

} // namespace voxa::detail
