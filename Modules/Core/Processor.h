#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "Core/EngineFacts.h"
#include "voxa/detail/Volume.h"

namespace voxa::detail {

/// A back end, for the length of one run. Work is done in the order it was asked for, but maybe later.
class Processor {
public:
  Processor() = default;
  Processor(const Processor&) = delete;
  Processor& operator=(const Processor&) = delete;
  virtual ~Processor() = default;

  virtual std::string Name() const = 0;

  /// Memory for a volume that has none. AllocateTable fills it with zeros.
  virtual Volume Allocate(const Volume& shape) = 0;
  virtual Volume AllocateTable(const Volume& shape) = 0;

  virtual void Run(const Engine& engine, const Task& task) = 0;

  /// Returns when everything asked for so far is done.
  virtual void Finish() = 0;
};

struct VolumePart {
  Volume volume;
  Box box;
};

/// A back end with memory of its own. Its functions throw DeviceError.
class DeviceProcessor : public Processor {
public:
  struct Capacity {
    std::uint64_t freeBytes = 0; ///< What this run may allocate in all.
    std::uint64_t largestAllocation = 0;
    std::uint64_t transferBytes = 0; ///< The size of upload that overlaps best with other work.
    double slowness = 1;             ///< A guess at its time relative to the device of the cost table.
  };

  virtual Capacity GetCapacity() const = 0;

  /// Names the device's memory that the run will start from. It may then choose a faster way to launch.
  virtual void StartFrom(const Memory& input) = 0;

  /// What the run's report should mention about this device, if anything.
  virtual std::string Remark() const = 0;

  /// Whether Run would start without building a program. Only the task's pixel formats matter.
  virtual bool IsBuilt(const Engine& engine, const Task& task) = 0;

  /// Whether volumes in this memory can be given to this processor.
  virtual bool Owns(const Memory& memory) const = 0;

  /// Drops any transfers, and lets go of the device memory that it holds. Later work will take less.
  virtual void StartOver() = 0;

  /// Names the parts that UploadNext will be called for, in order, so that it can read ahead.
  virtual void PlanUploads(const std::vector<VolumePart>& parts) = 0;

  /// Says that Download will fill this box, which may hold anything until then, while the device computes. It
  /// follows PlanUploads.
  virtual void PlanDownloads(const Volume& host, const Box& box) = 0;

  /// Each moves a box of every member between two volumes. On the device the box is contiguous.
  virtual void UploadNext(const Volume& device) = 0;
  virtual void Download(const Volume& device, const Box& box, const Volume& host) = 0;
  virtual void Copy(const Volume& from, const Box& box, const Volume& to) = 0;

  /// Waits for a small volume, and downloads it at once.
  virtual void ReadTable(const Volume& device, const Volume& host) = 0;
};

} // namespace voxa::detail
