#include "Transfers.h"

#include <algorithm>

#include "Tuning.h"

namespace voxa::detail::opencl {
namespace {

/// Powers of two, so that pinned memory, which is slow to make, can be reused.
std::uint64_t HalveWhileAtLeast(std::uint64_t bytes, std::uint64_t least) {
  constexpr std::uint64_t kSmallest = 1024;
  while (bytes / 2 >= std::max(least, kSmallest)) {
    bytes /= 2;
  }
  return bytes;
}

} // namespace

Transfers::Transfers(std::shared_ptr<Device> device, Threads threads)
    : m_Device(std::move(device)),
      m_Threads(std::move(threads)),
      m_ChunkBytes(HalveWhileAtLeast(
          Knob("CHUNK", kLargestChunkBytes >> 20) << 20,
          std::min(MemoryBudget(*m_Device) / 16, m_Device->found.limits.largestAllocation / 2) + 1)) {}

void Transfers::Upload(const Volume& host, const Box& box, const Volume& device) {
  const std::size_t total = box.Pixels() * host.format.Bytes();
  Prepare(m_Up, total);
  for (std::size_t offset = 0; offset < total; offset += m_Up.stageBytes) {
    Chunk& chunk = NextChunk(m_Up, host, box, offset);
    Pack(m_Threads, chunk.range, chunk.pinned->host);
    m_Device->upload.enqueueWriteBuffer(m_Up.stage->buffer, CL_FALSE, 0, chunk.range.bytes, chunk.pinned->host,
                                        &m_Up.stageIsFree, &chunk.hasCrossed);
    m_Device->upload.flush();

    const std::vector<cl::Event> staged = {chunk.hasCrossed};
    m_Device->compute.enqueueCopyBuffer(m_Up.stage->buffer, BufferOf(*device.memory), 0,
                                        device.ByteOffset(box.start) + offset, chunk.range.bytes, &staged,
                                        m_Up.stageIsFree.data());
    m_Device->compute.flush();
  }
}

void Transfers::Download(const Volume& device, const Box& box, const Volume& host) {
  const std::size_t total = box.Pixels() * host.format.Bytes();
  Prepare(m_Down, total);
  for (std::size_t offset = 0; offset < total; offset += m_Down.stageBytes) {
    Chunk& chunk = NextChunk(m_Down, host, box, offset);
    std::vector<cl::Event> staged(1);
    m_Device->compute.enqueueCopyBuffer(BufferOf(*device.memory), m_Down.stage->buffer,
                                        device.ByteOffset(box.start) + offset, 0, chunk.range.bytes,
                                        &m_Down.stageIsFree, staged.data());
    m_Device->compute.flush();

    m_Device->download.enqueueReadBuffer(m_Down.stage->buffer, CL_FALSE, 0, chunk.range.bytes,
                                         chunk.pinned->host, &staged, &chunk.hasCrossed);
    m_Device->download.flush();
    m_Down.stageIsFree = {chunk.hasCrossed};
  }
}

void Transfers::Deliver() {
  while (!m_Down.inFlight.empty()) {
    Land(m_Down);
  }
}

void Transfers::Prepare(Lane& lane, std::size_t totalBytes) {
  if (!lane.stage) {
    lane.stageBytes = HalveWhileAtLeast(m_ChunkBytes, totalBytes);
    lane.stage = AllocateBuffer(m_Device, lane.stageBytes);
    // Kernels that are still queued may use a reused buffer.
    m_Device->compute.enqueueMarkerWithWaitList(nullptr, &lane.stageIsFree.emplace_back());
    m_Device->compute.flush();
  }
}

std::shared_ptr<PinnedBuffer> Transfers::Land(Lane& lane) {
  const Chunk& oldest = lane.inFlight.front();
  oldest.hasCrossed.wait();
  if (&lane == &m_Down) {
    Unpack(m_Threads, oldest.pinned->host, oldest.range);
  }
  std::shared_ptr<PinnedBuffer> pinned = oldest.pinned;
  lane.inFlight.pop_front();
  return pinned;
}

Transfers::Chunk& Transfers::NextChunk(Lane& lane, const Volume& host, const Box& box, std::size_t offset) {
  const std::size_t bytes = std::min(lane.stageBytes, box.Pixels() * host.format.Bytes() - offset);
  auto pinned = lane.inFlight.size() < (std::size_t)Knob("FLIGHT", kChunksInFlight) ? AllocatePinned(m_Device, lane.stageBytes) : Land(lane);
  return lane.inFlight.emplace_back(Chunk{std::move(pinned), {}, {host, box, offset, bytes}});
}

} // namespace voxa::detail::opencl
