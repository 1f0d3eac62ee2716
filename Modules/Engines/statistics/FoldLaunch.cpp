#include "Backends/OpenCL/launches/LaunchParts.h"
#include "Engines/statistics/Fold.h"

namespace voxa::detail::opencl {

Launch MakeLaunch(const Fold& fold, const Task& task, const Limits& limits) {
  Launch launch = StartRows("fold", task, fold.arithmetic, limits);
  launch.Define("KIND", static_cast<std::int64_t>(fold.kind));
  return launch;
}

} // namespace voxa::detail::opencl
