#include "Backends/OpenCL/Stream.h"

#include <algorithm>
#include <map>

#include "Backends/OpenCL/devices/Trials.h"
#include "Backends/OpenCL/launches/LaunchParts.h"
#include "Backends/OpenCL/programs/Dump.h"
#include "Backends/OpenCL/programs/ProgramCheck.h"
#include "Backends/OpenCL/transfers/Buffers.h"
#include "Backends/OpenCL/transfers/Transfers.h"
#include "Core/IdleCache.h"

namespace voxa::detail::opencl {
namespace {

SharedMemory* SharedOf(const Memory& memory) {
  return static_cast<const DeviceBuffer&>(memory).shared.get();
}

/// What `handleOf` gives for each, and zero for each null.
template <typename Function>
auto HandlesOf(const std::vector<const Memory*>& memories, const Function& handleOf) {
  using Handle = decltype(handleOf(*memories[0]));
  std::vector<Handle> handles(memories.size());
  std::transform(memories.begin(), memories.end(), handles.begin(),
                 [&](const Memory* memory) { return memory != nullptr ? handleOf(*memory) : Handle{}; });
  return handles;
}

class Stream final : public DeviceProcessor {
public:
  Stream(Selection selection, const Threads& threads, OpenReference reference)
      : m_Device(std::move(selection.device)),
        m_PassedOver(std::move(selection.passedOver)),
        m_Reference(reference),
        m_Transfers(m_Device, threads) {}

  ~Stream() override { Drain(); }

  std::string Name() const override { return m_Device->found.info.name; }

  std::string Remark() const override {
    const std::string why =
        m_Device->startRemark.empty() ? m_Device->programs.Remark() : m_Device->startRemark;
    std::string remark = m_PassedOver.empty() ? "" : "another device gave way (" + m_PassedOver + ")";
    if (!why.empty()) {
      remark += remark.empty() ? "" : "; ";
      remark += "the driver was used in process without a trial in the helper (" + why + ")";
    }
    return remark;
  }

  Capacity GetCapacity() const override {
    const FoundDevice& found = m_Device->found;
    const std::uint64_t free = FreeBytes(*m_Device);
    const std::uint64_t forImages = free - std::min(free, 2 * m_Transfers.ChunkBytes());
    // The cost table knows measured rates. Failing those, its reference is 132 units at 1980 MHz, and a CPU
    // core does much less than such a unit.
    const double speed = std::max(found.limits.computeUnits, 1) * std::max(found.limits.megahertz, 500) /
                         (found.info.isGPU ? 1.0 : 40.0);
    // A reused buffer may be an eighth larger than what was asked for.
    return {forImages / 8 * 7, found.limits.largestAllocation, m_Transfers.ChunkBytes(),
            m_Device->rates ? 1 : std::max(1.0, 132 * 1980 / speed)};
  }

  void StartFrom(const Memory& input) override {
    SharedMemory* const shared = SharedOf(input);
    m_PrefersCuda = shared != nullptr && shared->IsWithCuda();
  }

  bool Owns(const Memory& memory) const override {
    return static_cast<const DeviceBuffer&>(memory).device == m_Device;
  }

  bool IsBuilt(const Engine& engine, const Task& task) override {
    return m_Device->programs.IsBuilt(LaunchFor(engine, task));
  }

  Volume Allocate(const Volume& shape) override {
    Volume volume = shape.WithoutPixels();
    Attempt([&] { volume.memory = AllocateBuffer(m_Device, volume.Bytes(), m_PrefersCuda); });
    return volume;
  }

  Volume AllocateTable(const Volume& shape) override {
    Volume table = shape.WithoutPixels();
    Attempt([&] { table.memory = FilledBuffer(m_Device, std::string(table.Bytes(), '\0'), m_PrefersCuda); });
    ContentsOf(table).clear(); // Kernels will add to it.
    return table;
  }

  void Run(const Engine& engine, const Task& task) override {
    const Launch& launch = m_LastLaunch.emplace(LaunchFor(engine, task));
    Attempt([&] {
      Kernel& kernel = m_Device->programs.Get(launch, [&](Kernel& built) {
        return CheckProgram(*m_Device, built, *m_Reference({}), engine, task);
      });
      std::shared_ptr<DeviceBuffer> scratch;
      std::vector<const Memory*> memories;
      memories.reserve(launch.arguments.size());
      for (const Argument& argument : launch.arguments) {
        const Memory* memory = argument.memory;
        if (argument.kind == Argument::Kind::Table) {
          memory = &Filled(m_Tables[argument.bytes], argument.bytes); // Sent once, however many slabs use it.
        } else if (argument.kind == Argument::Kind::Scratch) {
          scratch = AllocateBuffer(m_Device, argument.memoryBytes, m_PrefersCuda);
          memory = scratch.get();
        }
        memories.push_back(memory);
      }
      if (const CudaKernel* inCuda = FindInCuda(kernel, memories, engine, task)) {
        inCuda->Enqueue(
            launch, HandlesOf(memories, [](const Memory& memory) { return SharedOf(memory)->Address(); }));
      } else {
        kernel.Enqueue(m_Device->compute, launch,
                       HandlesOf(memories, [](const Memory& memory) { return BufferOf(memory)(); }));
      }
    });
  }

  void PlanUploads(const std::vector<VolumePart>& parts) override {
    Attempt([&] { m_Transfers.PlanUploads(parts); });
  }

  void PlanDownloads(const Volume& host, const Box& box) override {
    Attempt([&] { m_Transfers.PlanDownloads(host, box); });
  }

  void UploadNext(const Volume& device) override {
    Attempt([&] { m_Transfers.UploadNext(device); });
  }

  void Download(const Volume& device, const Box& box, const Volume& host) override {
    Attempt([&] { m_Transfers.Download(device, box, host); });
  }

  void Copy(const Volume& from, const Box& box, const Volume& to) override {
    Attempt([&] {
      for (std::int64_t member = 0; member < from.batch; ++member) {
        m_Device->compute.enqueueCopyBuffer(BufferOf(*from.memory), BufferOf(*to.memory),
                                            member * from.MemberBytes() + from.ByteOffset(box.start),
                                            member * to.MemberBytes() + to.ByteOffset(box.start),
                                            box.Pixels() * from.format.Bytes());
      }
    });
  }

  void Finish() override {
    Attempt([&] {
      m_Transfers.Deliver();
      m_Device->compute.finish();
      if (m_PrefersCuda) {
        m_Device->sharing.load()->Cuda().FinishStream();
      }
    });
    m_IsIdle = true;
  }

  void StartOver() override {
    Drain();
    m_Transfers.Reset();
    m_Tables.clear();
  }

  void ReadTable(const Volume& device, const Volume& host) override {
    const bool wasIdle = m_IsIdle; // The read waits for itself.
    Attempt([&] {
      m_Device->compute.enqueueReadBuffer(BufferOf(*device.memory), CL_TRUE, 0, host.Bytes(), host.host);
    });
    m_IsIdle = wasIdle;
    if (std::all_of(host.host, host.host + host.Bytes(),
                    [](std::byte byte) { return byte == std::byte{}; })) {
      ContentsOf(device).assign(host.Bytes(), '\0'); // The next run's table may be this one as it is.
    }
  }

private:
  static std::string& ContentsOf(const Volume& volume) {
    return static_cast<DeviceBuffer&>(*volume.memory).contents;
  }

  /// Staging memory may only be reused once the queues are done with it.
  void Drain() {
    for (const auto* queue : {&m_Device->upload, &m_Device->compute, &m_Device->download}) {
      if (!m_IsIdle && clFinish((*queue)()) != CL_SUCCESS) {
        m_Device->Abandon();
      }
    }
    m_IsIdle = true;
  }

  /// Null unless the launch should go through CUDA, and can.
  const CudaKernel* FindInCuda(Kernel& kernel, const std::vector<const Memory*>& memories,
                               const Engine& engine, const Task& task) const {
    const auto isInReach = [](const Memory* memory) {
      return memory == nullptr || SharedOf(*memory) != nullptr;
    };
    if (!m_PrefersCuda || !std::all_of(memories.begin(), memories.end(), isInReach)) {
      return nullptr;
    }
    return kernel.InCuda(*m_Device->sharing, [&](const CudaKernel& loaded) {
      return AgreesInCuda(*m_Device, kernel, loaded, engine, task);
    });
  }

  Launch LaunchFor(const Engine& engine, const Task& task) const {
    return LaunchOf(engine, task, m_Device->found.limits);
  }

  /// Makes the buffer, with these contents, if there is none yet.
  const Memory& Filled(std::shared_ptr<DeviceBuffer>& buffer, const std::string& bytes) {
    if (!buffer) {
      buffer = FilledBuffer(m_Device, bytes, m_PrefersCuda);
    }
    return *buffer;
  }

  template <typename Calls>
  void Attempt(const Calls& calls) {
    m_IsIdle = false;
    try {
      calls();
    } catch (const WrongResults& failure) {
      throw WrongResults(Explain(failure.what()));
    } catch (const BuildFailure& failure) {
      throw DeviceFailure(Explain(failure.what()));
    } catch (const cl::Error& error) {
      if (error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE) {
        while (IdleCache::Instance().Evict(&m_Device->bufferShelf)) {
        }
        throw OutOfDeviceMemory("on " + Name() + ", " + Describe(error));
      }
      m_Device->Abandon();
      throw DeviceFailure(Explain(Describe(error)));
    }
  }

  /// Errors surface late, so the last launch is the likeliest cause of one.
  std::string Explain(const std::string& error) const {
    const std::string message = "on " + Name() + ", " + error;
    return !m_LastLaunch
               ? message
               : message + WriteDump({*m_LastLaunch, std::string(KernelSource(m_LastLaunch->kernel)),
                                      m_Device->found.Identity(), error});
  }

  std::shared_ptr<Device> m_Device;
  std::string m_PassedOver;
  OpenReference m_Reference;
  Transfers m_Transfers;
  std::map<std::string, std::shared_ptr<DeviceBuffer>> m_Tables;
  std::optional<Launch> m_LastLaunch;
  bool m_IsIdle = true;
  bool m_PrefersCuda = false; ///< The input lies in memory that CUDA holds.
};

} // namespace

std::unique_ptr<DeviceProcessor> OpenStream(Selection selection, const Threads& threads,
                                            OpenReference reference) {
  return std::make_unique<Stream>(std::move(selection), threads, reference);
}

} // namespace voxa::detail::opencl
