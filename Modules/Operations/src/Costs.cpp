#include "Costs.h"

#include <algorithm>

#include "OpenCLBackend.h"
#include "Sketch.h"

namespace voxa::detail {
namespace {

// Fitted to the benchmark on the machine that docs/performance.md names.
constexpr double kCpuStepsPerSecond = 14e9; // For one thread.
constexpr double kCpuBytesPerSecond = 12e9; // For one thread, read plus written.
constexpr double kHostBytesPerSecond = 60e9;
constexpr double kStepsPerProduct = 0.28; // A filter also loads, compares and finds its way.
constexpr double kShareOfCopy = 0.85;     // Of the device's memory rate.
constexpr double kLaunchSeconds = 30e-6;
constexpr double kTransferSeconds = 100e-6;

/// A GPU that has not started yet is hoped to be as good as that machine's.
opencl::Rates DeviceRates() {
  return opencl::MeasuredRates().value_or(opencl::Rates{45e9, 2.8e12, 28e12, 14e12});
}

template <typename Parameters>
auto ComputesInDouble(const Parameters& engine, const Task& /*task*/, int /*preferred*/)
    -> decltype(engine.arithmetic == PixelType::Float64) {
  return engine.arithmetic == PixelType::Float64;
}

bool ComputesInDouble(const SeparableWindow& window, const Task& /*task*/, int /*preferred*/) {
  return window.arithmetic == PixelType::Float64 && !window.isWhole;
}

/// Its positions are, whatever its values.
bool ComputesInDouble(const Gather& /*gather*/, const Task& /*task*/, int /*preferred*/) {
  return true;
}

/// An engine that names no arithmetic works in its output's type.
template <typename Parameters>
bool ComputesInDouble(const Parameters& /*engine*/, const Task& task, long /*otherwise*/) {
  return task.output.format.type == PixelType::Float64;
}

double DeviceStepsPerSecond(const opencl::Rates& rates, const Engine& engine, const Task& task) {
  const bool inDouble =
      std::visit([&](const auto& parameters) { return ComputesInDouble(parameters, task, 0); }, engine);
  // The count of steps allows for double at half the rate. Most cards are far slower than that.
  return kStepsPerProduct *
         (inDouble ? std::min(rates.floatProducts, 2 * rates.doubleProducts) : rates.floatProducts);
}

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
  const opencl::Rates rates = DeviceRates();
  return {std::max(bytes / HostBytesPerSecond(threads), steps / (threads * kCpuStepsPerSecond)),
          std::max(bytes / (kShareOfCopy * rates.memoryBytes),
                   steps / DeviceStepsPerSecond(rates, engine, task))};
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
         static_cast<double>(bytes) / std::min(DeviceRates().busBytes, HostBytesPerSecond(threads) / 2);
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
