#include "Backends/OpenCL/launches/LaunchParts.h"
#include "Engines/hessian/Spectrum.h"

namespace voxa::detail::opencl {

Launch MakeLaunch(const Spectrum& spectrum, const Task& task, const Limits& limits) {
  constexpr std::size_t kMostEntries = 6;
  const std::size_t best = spectrum.PlaceOfBest(task);
  Task padded = task;
  padded.inputs.resize(best);
  padded.inputs.resize(kMostEntries, task.inputs[0]);
  padded.inputs.push_back(task.inputs.back());
  Launch launch = StartRows("spectrum", padded, spectrum.arithmetic, limits, kEigenTiles);
  launch.Define("KIND", static_cast<std::int64_t>(spectrum.kind));
  launch.Define("DIMENSION", spectrum.dimension);
  launch.Define("IS_INTERLEAVED", best == 1);

  std::vector<double> gains = spectrum.gains;
  gains.resize(kMostEntries);
  const auto number = [](auto value) { return static_cast<double>(value); };
  launch.arguments.push_back(
      Fields()
          .Add(spectrum.arithmetic, gains)
          .Add(spectrum.arithmetic, {1 / spectrum.alpha, 1 / spectrum.beta, 1 / spectrum.gamma,
                                     spectrum.isBright ? 1.0 : -1.0, spectrum.floor.value_or(0)})
          .Add(PixelType::Int32, {number(spectrum.objectDimension), number(spectrum.isScaled),
                                  number(spectrum.floor.has_value()), number(best < task.inputs.size())})
          .AsValue());
  return launch;
}

} // namespace voxa::detail::opencl
