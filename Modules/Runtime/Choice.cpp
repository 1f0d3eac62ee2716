#include "Runtime/Choice.h"

#include <algorithm>
#include <atomic>

#include "Backends/CPU/CpuBackend.h"
#include "Backends/OpenCL/OpenCLBackend.h"
#include "Core/DeviceErrors.h"
#include "Runtime/Costs.h"
#include "Runtime/SizedGraph.h"

namespace voxa::detail {
namespace {

/// What the device would have saved, by estimate, on the runs that it was not ready for.
std::atomic<std::int64_t> g_ForgoneMicroseconds{0};

/// Whether the work seen so far, this job included, repays an investment. If it does, it is used up, so a
/// device that is missing or keeps failing is only tried again after as much work again.
bool Repays(double saving, double investment) {
  const std::int64_t forgone = g_ForgoneMicroseconds +=
      static_cast<std::int64_t>(std::min(saving, 1e6) * 1e6);
  const bool repays = static_cast<double>(forgone) >= investment * 1e6;
  if (repays) {
    g_ForgoneMicroseconds = 0;
  }
  return repays;
}

struct Work {
  const Operation& operation;
  const RunOptions& options;
  const std::vector<Array>& inputs;
  const Box& box;
};

bool IsBuilt(const Work& work, DeviceProcessor& device) {
  const SizedGraph graph(work.operation, Lowering::ForDevice, work.inputs, work.box);
  const std::vector<Box> needed = graph.Needed(work.box);
  return std::all_of(graph->nodes.begin(), graph->nodes.end(), [&](const Node& node) {
    return device.IsBuilt(node.engine, graph.TaskOf(node, needed));
  });
}

/// What a started device with its programs built saves over the CPU.
double EstimateSaving(const Work& work) {
  const Speeds speeds(work.options);
  Estimate estimate = EstimateChain(work.operation, work.options, work.inputs, work.box);
  const std::vector<Box> needed =
      SizedGraph(work.operation, Lowering::None, work.inputs, work.box).Needed(work.box);
  for (std::size_t number = 0; number < work.inputs.size(); ++number) {
    Volume moved = work.inputs[number].host;
    if (!work.inputs[number].device) {
      moved.box = needed[work.operation.inputs[number]];
      estimate.device += TransferSeconds(moved.Bytes(), speeds);
    } else if (work.inputs[number].hostIsStale) {
      estimate.cpu += TransferSeconds(moved.Bytes(), speeds);
    }
  }
  return estimate.cpu - estimate.device;
}

struct Choice {
  std::unique_ptr<DeviceProcessor> device; ///< Null for the CPU.
  Cause cause;
  std::string reason;
};

/// No time that was measured in this process counts, so that a program makes the same choices in every run.
Choice ChooseByCost(const Work& work) {
  constexpr const char* kCpuIsFaster = "the CPU is faster for this job, counting transfers";
  opencl::CheckDeviceVariable(); // Now, and not only when some later job is large enough.

  const std::string& choice = work.options.request.device;
  const bool isWantedThere = work.options.endsOnDevice;
  const bool isStarted = opencl::IsStarted(choice);
  double saving = isWantedThere ? 0 : EstimateSaving(work);
  if (saving > 0 && !isStarted) {
    opencl::RecallRates(choice);
    saving = EstimateSaving(work);
  }
  if (!isWantedThere && saving <= 0) {
    return {nullptr, Cause::CPUIsFaster, kCpuIsFaster};
  }
  if (!isWantedThere && !isStarted && !Repays(saving, Speeds(work.options).device.startSeconds)) {
    return {nullptr, Cause::NotWorthStarting, "the work so far would not repay starting a GPU"};
  }
  std::unique_ptr<DeviceProcessor> device = opencl::OpenGpu(work.options.threads, cpu::Open, choice);
  if (!device) {
    return {nullptr, Cause::NotAGPU, "the OpenCL device is not a GPU"};
  }
  if (isWantedThere) {
    return {std::move(device), Cause::WantedOnDevice, "the result is wanted on the device"};
  }
  if (!isStarted) {
    saving = EstimateSaving(work); // The device's own rates may be known only now.
    if (saving <= 0) {
      return {nullptr, Cause::CPUIsFaster, kCpuIsFaster};
    }
  }
  // Several programs count as one. Otherwise a script could start the GPU at each of its runs, and never fill
  // the disk cache.
  if (!IsBuilt(work, *device) && !Repays(saving, kProgramBuildSeconds)) {
    return {nullptr, Cause::NotWorthBuilding,
            "the work so far would not repay building this filter's programs"};
  }
  return {std::move(device), Cause::GPUIsFaster, "the GPU is faster for this job, counting transfers"};
}

Choice FollowRequest(const RunOptions& options) {
  return {options.request.backend == Backend::OpenCL
              ? opencl::Open(options.threads, cpu::Open, options.request.device)
              : nullptr,
          Cause::Requested, std::string(options.request.origin) + " asked for it"};
}

Cause CauseOf(const DeviceError& error) {
  if (dynamic_cast<const NoDevice*>(&error) != nullptr) {
    return Cause::NoDevice;
  }
  if (dynamic_cast<const WrongResults*>(&error) != nullptr) {
    return Cause::WrongResults;
  }
  return dynamic_cast<const DeviceFailure*>(&error) != nullptr ? Cause::DeviceFailed : Cause::DeviceUnfit;
}

} // namespace

std::unique_ptr<DeviceProcessor> ChooseDevice(const Operation& operation, const RunOptions& options,
                                              const std::vector<Array>& inputs, const Box& box,
                                              RunReport& report) {
  Choice choice = options.request.backend == Backend::Auto ? ChooseByCost({operation, options, inputs, box})
                                                           : FollowRequest(options);
  report.cause = choice.cause;
  report.reason = std::move(choice.reason);
  return std::move(choice.device);
}

void ReportFallback(const BackendRequest& request, const DeviceError& error, RunReport& report) {
  if (request.isStrict) {
    throw DeviceError(std::string("cannot run on OpenCL: ") + error.what());
  }
  report.cause = CauseOf(error);
  report.reason = std::string("fell back from OpenCL: ") + error.what();
}

} // namespace voxa::detail
