#pragma once

#include <deque>
#include <memory>

#include "Buffers.h"
#include "HostCopy.h"

namespace voxa::detail::opencl {

/// Moves pixels between plain host memory and the device, in chunks through pinned memory.
///
/// While the application's threads copy one chunk, the bus carries others both ways and the device computes.
/// Only the calling thread talks to the driver, and the driver never sees the application's memory.
class Transfers {
public:
  Transfers(std::shared_ptr<Device> device, Threads threads);

  /// The largest chunk. Each direction holds at most one on the device.
  std::uint64_t ChunkBytes() const { return m_ChunkBytes; }

  void Upload(const Volume& host, const Box& box, const Volume& device);
  void Download(const Volume& device, const Box& box, const Volume& host);

  /// Waits for the downloads and puts their pixels in place.
  void Deliver();

private:
  struct Chunk {
    std::shared_ptr<PinnedBuffer> pinned;
    cl::Event hasCrossed;
    PackedRange range;
  };

  struct Lane {
    std::shared_ptr<DeviceBuffer> stage;
    std::size_t stageBytes = 0;
    std::vector<cl::Event> stageIsFree;
    std::deque<Chunk> inFlight;
  };

  void Prepare(Lane& lane, std::size_t totalBytes);

  /// Waits for the lane's oldest chunk, completes it, and returns its pinned memory.
  std::shared_ptr<PinnedBuffer> Land(Lane& lane);

  /// A chunk for the part of `box` from `offset` on, with pinned memory that is free.
  Chunk& NextChunk(Lane& lane, const Volume& host, const Box& box, std::size_t offset);

  std::shared_ptr<Device> m_Device;
  Threads m_Threads;
  std::uint64_t m_ChunkBytes;
  Lane m_Up;
  Lane m_Down;
};

} // namespace voxa::detail::opencl
