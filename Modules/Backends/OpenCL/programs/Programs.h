#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "Backends/OpenCL/devices/Api.h"
#include "Backends/OpenCL/devices/Platforms.h"
#include "Backends/OpenCL/launches/Launch.h"
#include "Backends/OpenCL/sharing/CudaKernel.h"

namespace voxa::detail::opencl {

/// A built kernel, which threads take turns to launch.
class Kernel {
public:
  Kernel(const cl::Program& program, const std::string& name) : m_Kernel(cl::Kernel(program, name.c_str())) {}

  /// `buffers` has one entry for each of the launch's arguments, null for those passed by value.
  void Enqueue(const cl::CommandQueue& queue, const Launch& launch, const std::vector<cl_mem>& buffers);

  /// Its counterpart in CUDA's context. Null if it has none, or if that failed the test, which runs once.
  const CudaKernel* InCuda(const Sharing& sharing, const std::function<bool(const CudaKernel&)>& test);

private:
  std::mutex m_Mutex;
  Lasting<cl::Kernel> m_Kernel;
  std::mutex m_CudaMutex; ///< Guards the two below.
  bool m_HasTriedCuda = false;
  std::unique_ptr<CudaKernel> m_InCuda;
};

/// How a program's result on a sample compares with the CPU's.
enum class Agreement {
  Agrees,
  Differs,
  Unknown ///< With these parameters the sample could show nothing, so a later launch checks again.
};

/// The programs of one context: the one place where they are built, and where they are kept.
class Programs {
public:
  Programs(const cl::Context& context, const FoundDevice& device) : m_Context(context), m_Device(device) {}

  using Check = std::function<Agreement(Kernel&)>;

  /// From memory, the disk cache or the helper. A program is checked unless its verdict is known. Throws
  /// BuildFailure if the driver cannot build it, and WrongResults if it differs from the CPU.
  Kernel& Get(const Launch& launch, const Check& check);

  /// Whether Get would return without compiling source.
  bool IsBuilt(const Launch& launch);

  /// Says why, if a program had to be built without the helper.
  std::string Remark();

private:
  struct Entry {
    std::unique_ptr<Kernel> kernel;
    std::string failure; ///< Where there is no kernel.
    std::atomic<int> checksLeft{0};
    std::atomic<bool> isWrong{false};
  };

  Entry* Find(const Launch& launch);
  Entry& FindOrBuild(const Launch& launch);
  std::unique_ptr<Entry> Build(const Launch& launch);
  void Judge(const Launch& launch, const Check& check, Entry& entry);
  std::unique_ptr<Kernel> Load(const Launch& launch, Record answer);
  std::string DiskKey(const Launch& launch) const;

  const cl::Context& m_Context;
  const FoundDevice& m_Device;
  std::mutex m_BuildMutex; ///< Held for long; other threads go on launching built programs meanwhile.
  std::mutex m_Mutex;
  std::map<std::string, std::unique_ptr<Entry>> m_Entries;
  std::string m_Remark;
};

} // namespace voxa::detail::opencl
