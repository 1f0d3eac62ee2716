#include "Workspace.h"

#include <algorithm>

#include "Costs.h"
#include "CpuBackend.h"
#include "HostCopy.h"
#include "voxa/detail/Error.h"

namespace voxa::detail {

Iteration::Workspace::Workspace(const Job& job, std::unique_ptr<DeviceProcessor> device, RunReport& report)
    : m_Job(job),
      m_Report(report),
      m_Device(device.get()),
      m_Processor(device ? std::move(device) : cpu::Open(job.threads)),
      m_Pacer(job, EstimateOperation(job.operation, job.box, job.box, job.threads.count), *m_Processor,
              m_Device != nullptr ? std::optional(m_Device->GetCapacity().slowness) : std::nullopt) {
  if (m_Device == nullptr) {
    return;
  }
  m_Turn.emplace(false);
  const DeviceProcessor::Capacity capacity = m_Device->GetCapacity();
  const std::uint64_t bytes = job.box.Pixels() * job.operation.Format(job.operation.Last()).Bytes();
  if (2 * bytes > capacity.freeBytes || bytes > capacity.largestAllocation) {
    throw OutOfDeviceMemory("this filter needs the whole image twice, " +
                            DescribeBytes(2 * static_cast<double>(bytes)) + ", which " + m_Device->Name() +
                            " cannot give it");
  }
}

Volume Iteration::Workspace::Import(MirroredVolume& volume, const Box& box, bool isImage) {
  if (m_Device != nullptr && volume.device && m_Device->Owns(*volume.device)) {
    return volume.OnDevice();
  }
  m_Report.downloadedBytes += Refresh(volume, m_Job.threads);
  if (m_Device == nullptr) {
    return volume.host;
  }
  Volume copy = Allocate(volume.host.format, box);
  m_Device->PlanUploads(volume.host, {box});
  m_Device->UploadNext(copy);
  m_Report.uploadedBytes += isImage ? copy.Bytes() : 0;
  return copy;
}

void Iteration::Workspace::Export(const Volume& volume, const Volume& host, bool isImage) {
  if (m_Device != nullptr) {
    m_Device->Download(volume, volume.box, host);
    m_Device->Finish();
    m_Report.downloadedBytes += isImage ? volume.Bytes() : 0;
  } else if (volume.host != host.host) {
    Unpack(m_Job.threads, {{host, volume.box, 0, volume.Bytes(), volume.host}});
  }
}

Volume Iteration::Workspace::Run(const Engine& engine, Task task) {
  task.output = Allocate(task.output.format, task.box);
  m_Pacer.Run(engine, task);
  return task.output;
}

void Iteration::Workspace::Recycle(Volume volume) {
  if (volume.memory.use_count() == 1) {
    m_Spares.push_back(std::move(volume));
  }
}

Volume Iteration::Workspace::Allocate(PixelFormat format, const Box& box) {
  const auto spare = std::find_if(m_Spares.begin(), m_Spares.end(), [&](const Volume& volume) {
    return volume.format == format && volume.box == box;
  });
  if (spare == m_Spares.end()) {
    return m_Processor->Allocate(format, box);
  }
  Volume volume = std::move(*spare);
  m_Spares.erase(spare);
  return volume;
}

} // namespace voxa::detail
