#include "Backends/OpenCL/transfers/Transfers.h"

#include <algorithm>

#include "Backends/OpenCL/launches/Tuning.h"
#include "Core/System.h"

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

/// The most that crosses in one run. Whole members of a batch follow each other.
std::size_t BytesOfRun(const Volume& host, const Box& box) {
  return box == host.box ? host.Bytes() : box.Pixels() * host.format.Bytes();
}

} // namespace

Transfers::Transfers(std::shared_ptr<Device> device, Threads threads)
    : m_Device(std::move(device)),
      m_Threads(std::move(threads)),
      m_BatchBytes(m_Device->movedBytes < kEarlyBytes ? kLargestEarlyChunkBytes : kLargestChunkBytes),
      m_ChunkBytes(HalveWhileAtLeast(
          m_BatchBytes,
          std::min(MemoryBudget(*m_Device) / 16, m_Device->found.limits.largestAllocation / 2) + 1)) {}

void Transfers::PlanUploads(const std::vector<VolumePart>& parts) {
  m_Planned.clear();
  // Chunks that suit an image would cut the field after it into several.
  std::size_t largest = 0;
  for (const auto& [host, box] : parts) {
    largest = std::max(largest, BytesOfRun(host, box));
  }
  Prepare(m_Up, largest);
  for (const auto& [host, box] : parts) {
    const std::vector<Chunk> chunks = Cut(m_Up, host, box);
    m_Planned.insert(m_Planned.end(), chunks.begin(), chunks.end());
  }
}

/// The system clears a fresh huge page when it is first written, and a chunk has too few to keep the threads
/// busy. So they are all written here, while the driver pins memory, which is as slow.
void Transfers::PlanDownloads(const Volume& host, const Box& box) {
  const std::size_t bytes = BytesOfRun(host, box);
  m_StagesDownloads = bytes >= kLeastStagedBytes;
  if (bytes < 2 * m_BatchBytes || !IsContiguous(box, host.box)) {
    return;
  }
  const auto pinFor = [&](Lane& lane, std::uint64_t chunkBytes) {
    while (lane.spare.size() + lane.inFlight.size() < kBatchesInFlight * BatchOf(chunkBytes)) {
      lane.spare.push_back(AllocatePinned(m_Device, chunkBytes));
    }
  };
  ParallelFor(m_Threads, 1 + static_cast<std::int64_t>(bytes / kHugePageBytes), [&](std::int64_t item, int) {
    if (item > 0) {
      host.At(box.start)[(item - 1) * kHugePageBytes] = {};
      return;
    }
    pinFor(m_Down, m_ChunkBytes);
    if (m_Up.stage && m_Planned.size() >= kBatchesInFlight * m_Up.batch) {
      pinFor(m_Up, m_Up.chunkBytes);
    }
  });
}

void Transfers::UploadNext(const Volume& device) {
  do {
    if (!m_Planned.front().pinned) {
      PackBatch();
    }
    Chunk& chunk = m_Up.inFlight.emplace_back(std::move(m_Planned.front()));
    m_Planned.pop_front();
    const PackedRange& range = chunk.range;
    m_Device->upload.enqueueWriteBuffer(m_Up.stage->Buffer(), CL_FALSE, 0, range.bytes, range.packed,
                                        &m_Up.stageIsFree, &chunk.hasCrossed);
    m_Device->upload.flush();

    const std::vector<cl::Event> staged = {chunk.hasCrossed};
    m_Device->compute.enqueueCopyBuffer(m_Up.stage->Buffer(), BufferOf(*device.memory), 0,
                                        OffsetIn(device, chunk), range.bytes, &staged,
                                        m_Up.stageIsFree.data());
    m_Device->compute.flush();
  } while (!m_Planned.empty() && (m_Planned.front().range.offset != 0 || m_Planned.front().member != 0));
}

void Transfers::Download(const Volume& device, const Box& box, const Volume& host) {
  for (Chunk& next : Cut(m_Down, host, box)) {
    GivePinnedMemory(m_Down, next);
    Chunk& chunk = m_Down.inFlight.emplace_back(std::move(next));
    const PackedRange& range = chunk.range;
    const std::size_t offset = OffsetIn(device, chunk);
    if (!m_Down.stage) {
      m_Device->compute.enqueueReadBuffer(BufferOf(*device.memory), CL_FALSE, offset, range.bytes,
                                          range.packed, nullptr, &chunk.hasCrossed);
      m_Device->compute.flush();
      continue;
    }
    std::vector<cl::Event> staged(1);
    m_Device->compute.enqueueCopyBuffer(BufferOf(*device.memory), m_Down.stage->Buffer(), offset, 0,
                                        range.bytes, &m_Down.stageIsFree, staged.data());
    m_Device->compute.flush();

    m_Device->download.enqueueReadBuffer(m_Down.stage->Buffer(), CL_FALSE, 0, range.bytes, range.packed,
                                         &staged, &chunk.hasCrossed);
    m_Device->download.flush();
    m_Down.stageIsFree = {chunk.hasCrossed};
  }
}

void Transfers::Deliver() {
  while (!m_Down.inFlight.empty()) {
    LandBatch(m_Down);
  }
}

void Transfers::Reset() {
  m_ChunkBytes = HalveWhileAtLeast(m_ChunkBytes, m_ChunkBytes / 4);
  m_Planned.clear();
  m_Up = Lane();
  m_Down = Lane();
  m_StagesDownloads = false;
}

std::size_t Transfers::OffsetIn(const Volume& device, const Chunk& chunk) {
  return chunk.member * device.MemberBytes() + device.ByteOffset(chunk.range.box.start) + chunk.range.offset;
}

void Transfers::Prepare(Lane& lane, std::size_t bytes) {
  const std::uint64_t wanted = HalveWhileAtLeast(m_ChunkBytes, bytes);
  if (lane.chunkBytes > 0 && wanted > 4 * lane.chunkBytes) {
    // The lane was made for something much smaller, and would take this in countless chunks.
    while (!lane.inFlight.empty()) {
      LandBatch(lane);
    }
    lane = Lane();
  }
  if (lane.chunkBytes == 0) {
    lane.chunkBytes = wanted;
    lane.batch = BatchOf(lane.chunkBytes);
  }
  if (!lane.stage && (&lane == &m_Up || m_StagesDownloads)) {
    lane.stage = AllocateBuffer(m_Device, lane.chunkBytes);
    // Kernels that are still queued may use a reused buffer, and so may its hand-over from CUDA.
    lane.stage->Buffer();
    m_Device->compute.enqueueMarkerWithWaitList(nullptr, &lane.stageIsFree.emplace_back());
    m_Device->compute.flush();
  }
}

std::vector<Transfers::Chunk> Transfers::Cut(Lane& lane, const Volume& host, const Box& box) {
  if (host.batch > 1 && box == host.box) {
    // Whole members follow each other on both sides, and so cross as one tall volume.
    Volume tall{host.format, box, host.host, host.memory};
    tall.box.size[2] *= host.batch;
    return Cut(lane, tall, tall.box);
  }
  const std::size_t total = box.Pixels() * host.format.Bytes();
  Prepare(lane, total);
  m_Device->movedBytes += total * host.batch;
  std::vector<Chunk> chunks;
  for (std::int64_t member = 0; member < host.batch; ++member) {
    for (std::size_t offset = 0; offset < total; offset += lane.chunkBytes) {
      chunks.push_back({{host.Members(member, 1), box, offset, std::min(lane.chunkBytes, total - offset)},
                        member,
                        {},
                        {}});
    }
  }
  return chunks;
}

std::size_t Transfers::BatchOf(std::uint64_t chunkBytes) const {
  return std::min<std::size_t>(m_BatchBytes / chunkBytes, kLargestBatch);
}

void Transfers::GivePinnedMemory(Lane& lane, Chunk& chunk) {
  if (lane.spare.empty() && lane.inFlight.size() >= kBatchesInFlight * lane.batch) {
    LandBatch(lane);
  }
  if (lane.spare.empty()) {
    lane.spare.push_back(AllocatePinned(m_Device, lane.chunkBytes));
  }
  chunk.pinned = std::move(lane.spare.back());
  lane.spare.pop_back();
  chunk.range.packed = chunk.pinned->host;
}

void Transfers::PackBatch() {
  std::vector<PackedRange> ranges;
  for (std::size_t i = 0; i < std::min(m_Up.batch, m_Planned.size()); ++i) {
    GivePinnedMemory(m_Up, m_Planned[i]);
    ranges.push_back(m_Planned[i].range);
  }
  Pack(m_Threads, ranges);
}

void Transfers::LandBatch(Lane& lane) {
  std::vector<PackedRange> ranges;
  while (ranges.size() < lane.batch && !lane.inFlight.empty()) {
    const Chunk& oldest = lane.inFlight.front();
    oldest.hasCrossed.wait();
    ranges.push_back(oldest.range);
    lane.spare.push_back(oldest.pinned);
    lane.inFlight.pop_front();
  }
  if (&lane == &m_Down) {
    Unpack(m_Threads, ranges);
  }
}

} // namespace voxa::detail::opencl
