#include "Costs.h"

#include <algorithm>

#include "Slabs.h"

namespace voxa::detail {
namespace {

// Fitted to the benchmark on the machine that docs/performance.md names. A step is one tap of a float sum.
constexpr double kCpuStepsPerSecond = 14e9; // For one thread.
constexpr double kCpuBytesPerSecond = 12e9; // For one thread, read plus written.
constexpr double kHostBytesPerSecond = 60e9;
constexpr double kDeviceStepsPerSecond = 8e12;
constexpr double kDeviceBytesPerSecond = 2.4e12;
constexpr double kBusBytesPerSecond = 45e9;
constexpr double kLaunchSeconds = 30e-6;
constexpr double kTransferSeconds = 100e-6;
constexpr double kDoubleSlowdown = 2.5;

double Steps(const SeparableWindow& window) {
  return 8 + 2 * static_cast<double>(window.radius[0] + window.radius[1] + window.radius[2]);
}

double Steps(const Stencil& stencil) {
  return static_cast<double>(stencil.weights.size()) *
         (4 + (stencil.isAxial ? 3 : WindowPixels(stencil.radius)));
}

double Steps(const Recursion& /*recursion*/) {
  return 36;
}

double Steps(const Pointwise& /*function*/) {
  return 4;
}

double Steps(const Combination& combination) {
  return 6 * static_cast<double>(combination.merge.gains.size());
}

double HostBytesPerSecond(int threads) {
  return std::min(threads * kCpuBytesPerSecond, kHostBytesPerSecond);
}

} // namespace

Estimate EstimatePass(const Operation& operation, const Pass& pass, std::int64_t pixels, int threads) {
  std::size_t pixelBytes = pass.output.Bytes();
  for (const Slot input : pass.inputs) {
    pixelBytes += operation.Format(input).Bytes();
  }
  const double pixelSteps = std::visit(
      [](const auto& engine) {
        return Steps(engine) * (engine.arithmetic == PixelType::Float64 ? kDoubleSlowdown : 1);
      },
      pass.engine);
  const double bytes = static_cast<double>(pixels) * static_cast<double>(pixelBytes);
  const double steps = static_cast<double>(pixels) * pixelSteps;
  return {std::max(bytes / HostBytesPerSecond(threads), steps / (threads * kCpuStepsPerSecond)),
          std::max(bytes / kDeviceBytesPerSecond, steps / kDeviceStepsPerSecond)};
}

Estimate EstimateOperation(const Operation& operation, const Box& box, const Box& bounds, int threads) {
  const std::vector<Box> boxes = NeededBoxes(operation, box, bounds);
  Estimate total;
  for (Slot slot = 1; slot <= operation.Last(); ++slot) {
    const Estimate pass = EstimatePass(operation, operation.passes[slot - 1], boxes[slot].Pixels(), threads);
    total.cpu += pass.cpu;
    total.device += pass.device;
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
  total.device += kLaunchSeconds * static_cast<double>(job.operation.passes.size());
  if (job.delivery != Delivery::Device) {
    const std::uint64_t bytes = job.box.Pixels() * job.operation.Format(job.operation.Last()).Bytes();
    total.device += TransferSeconds(bytes, job.threads.count);
  }
  const Estimate ahead = job.lookAhead ? job.lookAhead() : Estimate{};
  return {total.cpu + ahead.cpu, total.device + ahead.device};
}

} // namespace voxa::detail
