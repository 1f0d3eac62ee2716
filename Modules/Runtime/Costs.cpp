#include "Runtime/Costs.h"

#include <algorithm>

#include "Runtime/SizedGraph.h"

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

/// A GPU that has never been measured is hoped to be as good as that machine's. Its start includes the
/// self-test.
constexpr opencl::Rates kHopedRates = {45e9, 2.8e12, 28e12, 14e12, 0.7};

double DeviceStepsPerSecond(const opencl::Rates& rates, const Engine& engine, const Task& task) {
  const bool inDouble = engine.Facts().arithmetic.value_or(task.output.format.type) == PixelType::Float64;
  // The count of steps allows for double at half the rate. Most cards are far slower than that.
  return kStepsPerProduct *
         (inDouble ? std::min(rates.floatProducts, 2 * rates.doubleProducts) : rates.floatProducts);
}

double Repeats(const Operation& operation) {
  if (operation.procedure) {
    return operation.procedure->passes;
  }
  if (operation.survey) {
    return 1 + operation.survey->passes;
  }
  return operation.loop ? std::max(static_cast<double>(operation.loop->count), 1.0) : 1;
}

double HostBytesPerSecond(int threads) {
  return std::min(threads * kCpuBytesPerSecond, kHostBytesPerSecond);
}

} // namespace

Speeds::Speeds(const RunOptions& options)
    : threads(options.threads.count),
      device(opencl::MeasuredRates(options.request.device).value_or(kHopedRates)) {}

Estimate EstimateTask(const Engine& engine, const Task& task, const Speeds& speeds) {
  std::size_t pixelBytes = task.output.format.Bytes();
  for (const Volume& input : task.inputs) {
    pixelBytes += input.format.Bytes();
  }
  const auto pixels = static_cast<double>(task.box.Pixels() * task.output.batch);
  const double bytes = pixels * static_cast<double>(pixelBytes);
  const double steps = pixels * engine.Facts().steps;
  const auto& [threads, rates] = speeds;
  return {std::max(bytes / HostBytesPerSecond(threads), steps / (threads * kCpuStepsPerSecond)),
          std::max(bytes / (kShareOfCopy * rates.memoryBytes),
                   steps / DeviceStepsPerSecond(rates, engine, task))};
}

Estimate EstimateWork(const Operation& operation, const std::vector<Array>& inputs, const Box& box,
                      const Speeds& speeds) {
  const SizedGraph graph(operation, Lowering::None, inputs, box);
  const std::vector<Box> needed = graph.Needed(box);
  Estimate total;
  for (const Node& node : operation.nodes) {
    const Estimate once = EstimateTask(node.engine, graph.TaskOf(node, needed), speeds);
    total.cpu += Repeats(operation) * once.cpu;
    total.device += Repeats(operation) * once.device;
  }
  return total;
}

double TransferSeconds(std::uint64_t bytes, const Speeds& speeds) {
  // The host's threads read and write each byte once on its way through pinned memory.
  return kTransferSeconds + static_cast<double>(bytes) /
                                std::min(speeds.device.busBytes, HostBytesPerSecond(speeds.threads) / 2);
}

Estimate EstimateChain(const Operation& operation, const RunOptions& options,
                       const std::vector<Array>& inputs, const Box& box) {
  const Speeds speeds(options);
  Estimate total = EstimateWork(operation, inputs, box, speeds);
  total.device += kLaunchSeconds * Repeats(operation) * static_cast<double>(operation.nodes.size());
  if (options.delivery != Delivery::Device) {
    total.device +=
        TransferSeconds(inputs[0].host.batch * box.Pixels() * operation.OutputFormat().Bytes(), speeds);
  }
  const Estimate ahead = options.lookAhead ? options.lookAhead() : Estimate{};
  return {total.cpu + ahead.cpu, total.device + ahead.device};
}

} // namespace voxa::detail
