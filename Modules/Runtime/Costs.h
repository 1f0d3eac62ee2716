#pragma once

#include "Backends/OpenCL/OpenCLBackend.h"
#include "Core/Processor.h"
#include "voxa/detail/Executor.h"

/// The one table of what things cost. Auto chooses by it, and long runs are cut into pieces by it.
namespace voxa::detail {

inline constexpr double kProgramBuildSeconds = 0.3;

/// What the estimates for one run go by.
struct Speeds {
  explicit Speeds(const RunOptions& options);

  int threads;
  opencl::Rates device;
};

Estimate EstimateTask(const Engine& engine, const Task& task, const Speeds& speeds);

/// All its tasks, its loop's included, without launches and transfers.
Estimate EstimateWork(const Operation& operation, const std::vector<Array>& inputs, const Box& box,
                      const Speeds& speeds);

/// Moving this much between plain host memory and the device, one way.
double TransferSeconds(std::uint64_t bytes, const Speeds& speeds);

} // namespace voxa::detail
