#include "Costs.h"

#include <algorithm>

#include "Sketch.h"

namespace voxa::detail {
namespace {

// Fitted to the benchmark on the machine that docs/performance.md names.
constexpr double kCpuStepsPerSecond = 14e9; // For one thread.
constexpr double kCpuBytesPerSecond = 12e9; // For one thread, read plus written.
constexpr double kHostBytesPerSecond = 60e9;
constexpr double kDeviceStepsPerSecond = 8e12;
constexpr double kDeviceBytesPerSecond = 2.4e12;
constexpr double kBusBytesPerSecond = 45e9;
constexpr double kLaunchSeconds = 30e-6;
constexpr double kTransferSeconds = 100e-6;

double HostBytesPerSecond(int threads) {
  return std::min(threads * kCpuBytesPerSecond, kHostBytesPerSecond);
}

} // namespace

Estimate EstimateTask(const Engine& engine, const Task& task, int threads) {
  std::size_t pixelBytes = task.output.format.Bytes();
  for (const Volume& input : task.inputs) {
    pixelBytes += input.format.Bytes();
  }
  const auto pixels = static_cast<double>(task.box.Pixels());
  const double bytes = pixels * static_cast<double>(pixelBytes);
  const double steps = pixels * StepsPerPixel(engine);
  return {std::max(bytes / HostBytesPerSecond(threads), steps / (threads * kCpuStepsPerSecond)),
          std::max(bytes / kDeviceBytesPerSecond, steps / kDeviceStepsPerSecond)};
}

Estimate EstimateOperation(const Operation& operation, const Box& box, const Box& bounds, int threads) {
  Estimate total;
  for (const Sketch& sketch : SketchTasks(operation, box, bounds)) {
    const Estimate once = EstimateTask(sketch.engine, sketch.task, threads);
    total.cpu += sketch.repeats * once.cpu;
    total.device += sketch.repeats * once.device;
  }
  return total;
}

double TransferSeconds(std::uint64_t bytes, int threads) {
  // The host's threads read and write each byte once on its way through pinned memory.
  return kTransferSeconds +
         static_cast<double>(bytes) / std::min(kBusBytesPerSecond, HostBytesPerSecond(threads) / 2);
}

Estimate EstimateChain(const Job& job, const Box& bounds) {
  Estimate total = EstimateOperation(job.operation, job.box, bounds, job.threads.count);

  const std::optional<Loop>& loop = job.operation.loop;
  const double inLoop = loop ? static_cast<double>(loop->count) * static_cast<double>(loop->round.size()) : 0;
  total.device += kLaunchSeconds * (static_cast<double>(job.operation.passes.size()) + inLoop);
  if (job.delivery != Delivery::Device) {
    const std::uint64_t bytes = job.box.Pixels() * job.operation.Format(job.operation.Last()).Bytes();
    total.device += TransferSeconds(bytes, job.threads.count);
  }
  const Estimate ahead = job.lookAhead ? job.lookAhead() : Estimate{};
  return {total.cpu + ahead.cpu, total.device + ahead.device};
}

} // namespace voxa::detail
