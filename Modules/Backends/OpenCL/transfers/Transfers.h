#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "Backends/OpenCL/transfers/Buffers.h"
#include "Core/HostCopy.h"
#include "Core/Processor.h"

namespace voxa::detail::opencl {

/// Moves pixels between plain host memory and the device, in chunks through pinned memory.
///
/// While the application's threads copy some chunks, the bus carries others both ways and the device
/// computes. One thread at a time talks to the driver, and the driver never sees the application's memory.
class Transfers {
public:
  Transfers(std::shared_ptr<Device> device, Threads threads);

  /// The largest chunk. Each direction holds at most one on the device.
  std::uint64_t ChunkBytes() const { return m_ChunkBytes; }

  /// As DeviceProcessor has them.
  void PlanUploads(const std::vector<VolumePart>& parts);
  void PlanDownloads(const Volume& host, const Box& box);
  void UploadNext(const Volume& device);
  void Download(const Volume& device, const Box& box, const Volume& host);

  /// Waits for the downloads and puts their pixels in place.
  void Deliver();

  /// Forgets all transfers, once the queues are idle, and makes later ones take less device memory.
  void Reset();

private:
  struct Chunk { // NOLINT(bugprone-exception-escape): the bindings' move assignment checks its release.
    PackedRange range;
    std::int64_t member;
    std::shared_ptr<PinnedBuffer> pinned;
    cl::Event hasCrossed;
  };

  struct Lane {
    std::shared_ptr<DeviceBuffer> stage; ///< Lets a chunk cross while the device computes.
    std::size_t chunkBytes = 0;
    std::size_t batch = 0; ///< The chunks that the threads copy in one loop.
    std::vector<cl::Event> stageIsFree;
    std::deque<Chunk> inFlight;
    std::vector<std::shared_ptr<PinnedBuffer>> spare;
  };

  /// Where the chunk lies in the volume on the device.
  static std::size_t OffsetIn(const Volume& device, const Chunk& chunk);

  /// Gives the lane chunks, and a stage, that suit a transfer of this size.
  void Prepare(Lane& lane, std::size_t bytes);

  /// Cuts a transfer into chunks that have no pinned memory yet.
  std::vector<Chunk> Cut(Lane& lane, const Volume& host, const Box& box);
  std::size_t BatchOf(std::uint64_t chunkBytes) const;
  void GivePinnedMemory(Lane& lane, Chunk& chunk);
  void PackBatch();

  /// Waits for the lane's oldest batch, completes it, and takes its pinned memory back.
  void LandBatch(Lane& lane);

  std::shared_ptr<Device> m_Device;
  Threads m_Threads;
  std::uint64_t m_BatchBytes;
  std::uint64_t m_ChunkBytes;
  std::deque<Chunk> m_Planned; ///< Uploads not yet sent. The first few may be packed.
  Lane m_Up;
  Lane m_Down;
  /// Only planned downloads are staged. The rest need no device memory, which may have run out.
  bool m_StagesDownloads = false;
};

} // namespace voxa::detail::opencl
