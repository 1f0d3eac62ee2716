#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "DeviceTurn.h"
#include "Pacer.h"
#include "voxa/detail/Iteration.h"

namespace voxa::detail {

/// Whole volumes on one processor: the device if one is given, or else the CPU.
class Iteration::Workspace {
public:
  /// Transfers are counted in `report`. Throws OutOfDeviceMemory if the job's volumes cannot fit.
  Workspace(const Job& job, std::unique_ptr<DeviceProcessor> device, RunReport& report);

  /// Null on the CPU.
  DeviceProcessor* Device() const { return m_Device; }
  Processor& GetProcessor() const { return *m_Processor; }

  /// A volume here that covers `box` of this one. It may share its pixels. Only an image's transfer is
  /// counted.
  Volume Import(MirroredVolume& volume, const Box& box, bool isImage = true);
  void Export(const Volume& volume, const Volume& host, bool isImage);

  /// Gives the task an output, and returns that.
  Volume Run(const Engine& engine, Task task);

  /// Keeps a volume that is done with for a later output, since the idle cache may be too small for it.
  void Recycle(Volume volume);

private:
  Volume Allocate(PixelFormat format, const Box& box);

  const Job& m_Job;
  RunReport& m_Report;
  DeviceProcessor* m_Device;
  std::optional<DeviceTurn> m_Turn; ///< Ends after the processor has let go of its memory.
  std::unique_ptr<Processor> m_Processor;
  Pacer m_Pacer;
  std::vector<Volume> m_Spares;
};

} // namespace voxa::detail
