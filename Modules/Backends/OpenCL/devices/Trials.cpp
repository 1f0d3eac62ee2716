#include "Backends/OpenCL/devices/Trials.h"

#include <algorithm>
#include <array>

#include "Backends/OpenCL/devices/Helper.h"
#include "Backends/OpenCL/devices/Rates.h"
#include "Backends/OpenCL/devices/StoredRates.h"
#include "Backends/OpenCL/launches/LaunchParts.h"

namespace voxa::detail::opencl {
namespace {

cl::Program Build(cl::Program program, cl_device_id device, const std::string& options) {
  // The bindings' own build() is not used, since it hides the cause when fetching the log fails too.
  const std::string all = "-cl-std=CL1.2 -w" + options;
  const cl_int status = clBuildProgram(program(), 1, &device, all.c_str(), nullptr, nullptr);
  WatchForExit(); // A compiler makes static objects as it goes.
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    throw BuildFailure("clBuildProgram failed with CL_BUILD_PROGRAM_FAILURE (-11), and this log:\n" +
                       program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(cl::Device(device)));
  }
  if (status != CL_SUCCESS) {
    throw cl::Error(status, "clBuildProgram");
  }
  return program;
}

/// Leaves what it built in `program`.
template <typename Real>
bool ComputesRightly(const cl::Context& context, const FoundDevice& device, cl::Program& program) {
  constexpr std::size_t kGroups = 5;
  const std::size_t threads = SelfTestThreads(device.limits);
  const std::size_t count = kGroups * threads;
  std::vector<Real> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    values[i] = static_cast<Real>(i + 1) / 7;
  }
  const std::array<cl_int, 13> places = {20, 3, 11, 0, 7, 16, 1, 19, 5, 13, 9, 18, 14};
  std::array<Real, 21> terms{};
  std::copy_n(values.begin(), std::min(count, terms.size()), terms.begin());

  const Volume volume{{*FindPixelType<Real>()}, {{}, {static_cast<std::int64_t>(count), 1, 1}}, {}, {}};
  const Task task{{volume}, volume, volume.box, volume.box};
  const Launch launch = StartLaunch("self_test", task, volume.format.type, device.limits, threads);
  const std::string source(KernelSource(launch.kernel));
  program = BuildFromSource(context, device.id, source, launch.options);
  cl::Kernel kernel(program, launch.kernel.c_str());

  const cl::CommandQueue queue(context, cl::Device(device.id));
  const cl::Buffer input(context, CL_MEM_COPY_HOST_PTR, volume.Bytes(), values.data());
  const cl::Buffer output(context, CL_MEM_READ_WRITE, volume.Bytes());
  kernel.setArg(0, launch.arguments[0].bytes.size(), launch.arguments[0].bytes.data());
  kernel.setArg(1, input);
  kernel.setArg(2, output);
  kernel.setArg(3, places);
  kernel.setArg(4, terms);
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, count, threads);
  std::vector<Real> results(count);
  queue.enqueueReadBuffer(output, CL_TRUE, 0, volume.Bytes(), results.data());

  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t opposite = i - i % threads + (threads - 1 - i % threads);
    if (results[i] != values[i] * values[opposite] + terms[places[i % threads % places.size()]]) {
      return false;
    }
  }
  return true;
}

} // namespace

cl::Program BuildFromSource(const cl::Context& context, cl_device_id device, const std::string& source,
                            const std::string& options) {
  return Build(cl::Program(context, source), device, options);
}

cl::Program BuildFromBinary(const cl::Context& context, cl_device_id device, const std::string& binary,
                            const std::string& options) {
  const cl::Program::Binaries binaries = {{binary.begin(), binary.end()}};
  return Build(cl::Program(context, {cl::Device(device)}, binaries), device, options);
}

std::string BinaryOf(const cl::Program& program) {
  const cl::Program::Binaries binaries = program.getInfo<CL_PROGRAM_BINARIES>();
  return {binaries.at(0).begin(), binaries.at(0).end()};
}

std::vector<cl::Buffer> MakeBlankBuffers(const cl::Context& context, const cl::CommandQueue& queue,
                                         const Launch& launch) {
  std::vector<cl::Buffer> buffers;
  buffers.reserve(launch.arguments.size());
  for (const Argument& argument : launch.arguments) {
    if (argument.kind == Argument::Kind::Value) {
      buffers.emplace_back();
    } else if (argument.kind == Argument::Kind::Table) {
      buffers.emplace_back(context, CL_MEM_READ_WRITE, argument.bytes.size());
      queue.enqueueWriteBuffer(buffers.back(), CL_TRUE, 0, argument.bytes.size(), argument.bytes.data());
    } else {
      buffers.emplace_back(context, CL_MEM_READ_WRITE, argument.memoryBytes);
      queue.enqueueFillBuffer(buffers.back(), cl_uchar{0}, 0, argument.memoryBytes);
    }
  }
  return buffers;
}

void Rehearse(const cl::Context& context, cl_device_id device, const cl::Program& program,
              const Launch& launch) {
  const cl::CommandQueue queue(context, cl::Device(device));
  cl::Kernel kernel(program, launch.kernel.c_str());
  const std::vector<cl::Buffer> buffers = MakeBlankBuffers(context, queue, launch);
  for (cl_uint index = 0; index < launch.arguments.size(); ++index) {
    const Argument& argument = launch.arguments[index];
    if (argument.kind == Argument::Kind::Value) {
      kernel.setArg(index, argument.bytes.size(), argument.bytes.data());
    } else {
      kernel.setArg(index, buffers[index]);
    }
  }
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, launch.groups * launch.threads, launch.threads);
  queue.finish();
}

Record SelfTest(const cl::Context& context, const FoundDevice& device) {
  cl::Program inFloat;
  cl::Program inDouble;
  if (!ComputesRightly<float>(context, device, inFloat) ||
      (device.limits.hasFloat64 && !ComputesRightly<double>(context, device, inDouble))) {
    return {{"outcome", outcome::kWrong}, {"message", "the driver computed wrong results"}};
  }
  Record verdict = {{"outcome", outcome::kDone}};
  try {
    if (device.info.isGPU) {
      AddRates(MeasureRates(context, device, inFloat, inDouble), verdict);
    }
  } catch (const cl::Error&) {
    // A device that is too full to be measured is still of use.
  }
  return verdict;
}

std::size_t SelfTestThreads(const Limits& limits) {
  return std::min<std::size_t>(limits.workGroupSize, 64);
}

} // namespace voxa::detail::opencl
