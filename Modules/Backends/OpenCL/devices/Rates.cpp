#include "Backends/OpenCL/devices/Rates.h"

#include <algorithm>
#include <limits>

#include "Backends/OpenCL/devices/Trials.h"

namespace voxa::detail::opencl {
namespace {

/// The best of several by the device's own clock, since an idle GPU starts slowly and a busy one is shared.
template <typename Enqueue>
double PerSecond(std::size_t work, const Enqueue& enqueue) {
  constexpr int kTries = 6;
  cl_ulong nanoseconds = std::numeric_limits<cl_ulong>::max();
  for (int attempt = 0; attempt < kTries; ++attempt) {
    cl::Event event;
    enqueue(&event);
    event.wait();
    nanoseconds = std::min(nanoseconds, event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                            event.getProfilingInfo<CL_PROFILING_COMMAND_START>());
  }
  return nanoseconds == 0 ? 0 : static_cast<double>(work) * 1e9 / static_cast<double>(nanoseconds);
}

double ProductsPerSecond(const cl::CommandQueue& queue, const Limits& limits, const cl::Program& program,
                         const cl::Buffer& output) {
  constexpr std::size_t kItemsPerComputeUnit = 4096;
  constexpr cl_int kProducts = 4096;
  const std::size_t threads = SelfTestThreads(limits);
  const std::size_t items = kItemsPerComputeUnit / threads * threads * std::max(limits.computeUnits, 1);
  cl::Kernel kernel(program, "self_test_rate");
  kernel.setArg(0, output);
  kernel.setArg(1, kProducts);
  return PerSecond(items * kProducts, [&](cl::Event* event) {
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, items, threads, nullptr, event);
  });
}

} // namespace

Rates MeasureRates(const cl::Context& context, const FoundDevice& device, const cl::Program& inFloat,
                   const cl::Program& inDouble) {
  constexpr std::uint64_t kCopiedBytes = std::uint64_t{128} << 20; // More than the device's caches hold.
  const std::size_t bytes =
      std::min({kCopiedBytes, device.limits.largestAllocation, device.info.memoryBytes / 16});
  const cl::CommandQueue queue(context, cl::Device(device.id), CL_QUEUE_PROFILING_ENABLE);
  const cl::Buffer from(context, CL_MEM_READ_WRITE, bytes);
  const cl::Buffer to(context, CL_MEM_READ_WRITE, bytes);
  queue.enqueueFillBuffer(from, cl_uchar{1}, 0, bytes);

  Rates rates;
  rates.floatProducts = ProductsPerSecond(queue, device.limits, inFloat, to);
  rates.doubleProducts =
      inDouble() != nullptr ? ProductsPerSecond(queue, device.limits, inDouble, to) : rates.floatProducts;
  rates.memoryBytes = PerSecond(
      2 * bytes, [&](cl::Event* event) { queue.enqueueCopyBuffer(from, to, 0, 0, bytes, nullptr, event); });

  const std::size_t sent = bytes / 8;
  const cl::Buffer pinned(context, CL_MEM_ALLOC_HOST_PTR, sent);
  void* host = queue.enqueueMapBuffer(pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, sent);
  rates.busBytes = PerSecond(
      sent, [&](cl::Event* event) { queue.enqueueWriteBuffer(to, CL_FALSE, 0, sent, host, nullptr, event); });
  queue.enqueueUnmapMemObject(pinned, host);
  queue.finish();
  return rates;
}

} // namespace voxa::detail::opencl
