#include "Backends/OpenCL/programs/Programs.h"

#include <utility>

#include "Backends/OpenCL/devices/Helper.h"
#include "Backends/OpenCL/devices/Trials.h"
#include "Backends/OpenCL/programs/DiskCache.h"
#include "Backends/OpenCL/sharing/Ptx.h"
#include "Core/DeviceErrors.h"

namespace voxa::detail::opencl {
namespace {

/// The field that a cached program has once it has agreed with the CPU.
constexpr const char* kAgrees = "agrees";

} // namespace

void Kernel::Enqueue(const cl::CommandQueue& queue, const Launch& launch,
                     const std::vector<cl_mem>& buffers) {
  const std::lock_guard lock(m_Mutex);
  for (cl_uint index = 0; index < launch.arguments.size(); ++index) {
    const std::string& bytes = launch.arguments[index].bytes;
    if (buffers[index] != nullptr) {
      m_Kernel.setArg(index, sizeof(cl_mem), &buffers[index]);
    } else {
      m_Kernel.setArg(index, bytes.size(), bytes.data());
    }
  }
  const auto enqueue = [&](std::size_t groups) {
    queue.enqueueNDRangeKernel(m_Kernel, cl::NullRange, {groups * launch.threads, launch.members},
                               {launch.threads, 1});
  };
  enqueue(launch.groups);
  for (const auto& [name, groups] : launch.laterStages) {
    m_Kernel.setArg(static_cast<cl_uint>(launch.arguments.size() - 1), name);
    enqueue(groups);
  }
}

const CudaKernel* Kernel::InCuda(const Sharing& sharing, const std::function<bool(const CudaKernel&)>& test) {
  const std::lock_guard lock(m_CudaMutex);
  if (!std::exchange(m_HasTriedCuda, true)) {
    try {
      if (const std::optional<std::string> ptx =
              PtxForCuda(BinaryOf(m_Kernel.getInfo<CL_KERNEL_PROGRAM>()))) {
        auto loaded =
            std::make_unique<CudaKernel>(sharing, *ptx, m_Kernel.getInfo<CL_KERNEL_FUNCTION_NAME>());
        m_InCuda = test(*loaded) ? std::move(loaded) : nullptr;
      }
    } catch (const DeviceError&) {
      // OpenCL launches it then.
    }
  }
  return m_InCuda.get();
}

Kernel& Programs::Get(const Launch& launch, const Check& check) {
  Entry& entry = FindOrBuild(launch);
  if (entry.checksLeft > 0) {
    Judge(launch, check, entry);
  }
  if (entry.isWrong) {
    throw WrongResults("the driver computed wrong results with " + launch.kernel + ".cl");
  }
  if (!entry.kernel) {
    throw BuildFailure(entry.failure);
  }
  return *entry.kernel;
}

bool Programs::IsBuilt(const Launch& launch) {
  return Find(launch) != nullptr || DiskCache().Load(DiskKey(launch));
}

std::string Programs::Remark() {
  const std::lock_guard lock(m_Mutex);
  return m_Remark;
}

Programs::Entry* Programs::Find(const Launch& launch) {
  const std::lock_guard lock(m_Mutex);
  const auto entry = m_Entries.find(launch.Program());
  return entry != m_Entries.end() ? entry->second.get() : nullptr;
}

Programs::Entry& Programs::FindOrBuild(const Launch& launch) {
  if (Entry* entry = Find(launch)) {
    return *entry;
  }
  const std::lock_guard building(m_BuildMutex);
  if (Entry* entry = Find(launch)) {
    return *entry;
  }
  std::unique_ptr<Entry> built = Build(launch);
  const std::lock_guard lock(m_Mutex);
  return *(m_Entries[launch.Program()] = std::move(built));
}

std::string Programs::DiskKey(const Launch& launch) const {
  return m_Device.Identity() + "\n" + launch.options + "\n" + std::string(KernelSource(launch.kernel));
}

std::unique_ptr<Programs::Entry> Programs::Build(const Launch& launch) {
  constexpr int kMostChecks = 4; // In one process, for a program whose samples keep showing nothing.
  Record request = ToRecord(launch.WithoutWork());
  request["do"] = "build";
  request["device"] = m_Device.Identity();
  request["source"] = KernelSource(launch.kernel);
  Record answer = RecallOrAskHelper(DiskKey(launch), request);

  const std::string context = "while building " + launch.kernel + ".cl, ";
  auto entry = std::make_unique<Entry>();
  if (answer["outcome"] == outcome::kWrong) {
    entry->isWrong = true;
  } else if (answer["outcome"] == outcome::kCrashed || answer.count("rejected") != 0) {
    entry->failure = context + answer["message"];
  } else if (answer["outcome"] == outcome::kRefused || answer["outcome"] == outcome::kTimedOut) {
    throw BuildFailure(context + answer["message"]);
  } else {
    entry->checksLeft = answer.count(kAgrees) != 0 ? 0 : kMostChecks;
    entry->kernel = Load(launch, std::move(answer));
  }
  return entry;
}

/// Keeps the verdict with the program, in memory and on disk.
void Programs::Judge(const Launch& launch, const Check& check, Entry& entry) {
  const std::lock_guard building(m_BuildMutex);
  if (entry.checksLeft == 0) {
    return;
  }
  const Agreement agreement = check(*entry.kernel);
  entry.isWrong = agreement == Agreement::Differs;
  entry.checksLeft = agreement == Agreement::Unknown ? entry.checksLeft - 1 : 0;

  const DiskCache cache;
  if (agreement == Agreement::Differs) {
    cache.Store(DiskKey(launch), {{"outcome", outcome::kWrong}});
  } else if (agreement == Agreement::Agrees) {
    if (std::optional<Record> stored = cache.Load(DiskKey(launch))) {
      stored->try_emplace(kAgrees);
      cache.Store(DiskKey(launch), *stored);
    }
  }
}

/// From the binary in the helper's answer, or else from source.
std::unique_ptr<Kernel> Programs::Load(const Launch& launch, Record answer) {
  if (answer["outcome"] == outcome::kDone) {
    try {
      const cl::Program program = BuildFromBinary(m_Context, m_Device.id, answer["binary"], launch.options);
      return std::make_unique<Kernel>(program, launch.kernel);
    } catch (const std::exception&) {
      // The driver does not take its own binary, but the helper has shown that the source is safe to build.
    }
  }

  const cl::Program program =
      BuildFromSource(m_Context, m_Device.id, std::string(KernelSource(launch.kernel)), launch.options);
  if (answer["outcome"] == outcome::kUnavailable) {
    Rehearse(m_Context, m_Device.id, program, launch.WithoutWork());
    DiskCache().Store(DiskKey(launch), {{"outcome", outcome::kDone}, {"binary", BinaryOf(program)}});
    const std::lock_guard lock(m_Mutex);
    m_Remark = answer["message"];
  }
  return std::make_unique<Kernel>(program, launch.kernel);
}

} // namespace voxa::detail::opencl
