#include "Programs.h"

#include "DiskCache.h"
#include "Helper.h"
#include "Trials.h"

namespace voxa::detail::opencl {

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
  queue.enqueueNDRangeKernel(m_Kernel, cl::NullRange, launch.groups * launch.threads, launch.threads);
}

Kernel& Programs::Get(const Launch& launch) {
  Entry* entry = Find(launch);
  if (entry == nullptr) {
    const std::lock_guard building(m_BuildMutex);
    entry = Find(launch);
    if (entry == nullptr) {
      Entry built = Build(launch);
      const std::lock_guard lock(m_Mutex);
      entry = &(m_Entries[launch.kernel + launch.options] = std::move(built));
    }
  }
  if (!entry->kernel) {
    throw BuildFailure(entry->failure);
  }
  return *entry->kernel;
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
  const auto entry = m_Entries.find(launch.kernel + launch.options);
  return entry != m_Entries.end() ? &entry->second : nullptr;
}

std::string Programs::DiskKey(const Launch& launch) const {
  return m_Device.Identity() + "\n" + launch.options + "\n" + std::string(KernelSource(launch.kernel));
}

Programs::Entry Programs::Build(const Launch& launch) {
  Record request = ToRecord(launch.WithoutWork());
  request["do"] = "build";
  request["device"] = m_Device.Identity();
  request["source"] = KernelSource(launch.kernel);
  Record answer = RecallOrAskHelper(DiskKey(launch), request);

  const std::string context = "while building " + launch.kernel + ".cl, ";
  if (answer["outcome"] == outcome::kFaulty || answer.count("rejected") != 0) {
    return {nullptr, context + answer["message"]};
  }
  if (answer["outcome"] == outcome::kRefused) {
    throw BuildFailure(context + answer["message"]);
  }
  if (answer["outcome"] == outcome::kDone) {
    try {
      const cl::Program program = BuildFromBinary(m_Context, m_Device.id, answer["binary"], launch.options);
      return {std::make_unique<Kernel>(program, launch.kernel), {}};
    } catch (const std::exception&) {
      // The driver does not take its own binary, but the helper has shown that the source is safe to build.
    }
  }

  const cl::Program program = BuildFromSource(m_Context, m_Device.id, request["source"], launch.options);
  if (answer["outcome"] == outcome::kUnavailable) {
    Rehearse(m_Context, m_Device.id, program, launch.WithoutWork());
    DiskCache().Store(DiskKey(launch), {{"outcome", outcome::kDone}, {"binary", BinaryOf(program)}});
    const std::lock_guard lock(m_Mutex);
    m_Remark = answer["message"];
  }
  return {std::make_unique<Kernel>(program, launch.kernel), {}};
}

} // namespace voxa::detail::opencl
