#include "Runtime/DeviceRun.h"

#include <algorithm>
#include <utility>

#include "Runtime/Slabs.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/HostMemory.h"

namespace voxa::detail {

void DeviceRun::Run(Delivery delivery, std::shared_ptr<Memory> spare, std::vector<Array>& outputs) {
  for (std::size_t number = 0; number < outputs.size(); ++number) {
    m_Outputs.push_back(
        PlanOutput(m_Graph->outputs[number], outputs[number].host, delivery, std::exchange(spare, nullptr)));
    if (m_Outputs.back().downloads || m_Graph.IsCounts(m_Outputs.back().value)) {
      EnsureHostBuffer(outputs[number].host);
    }
  }
  const std::vector<Box> slabs = CutIntoSlabs();

  std::vector<std::vector<Box>> needs;
  std::vector<Supply> supplies; // For each slab, one for each input.
  std::vector<VolumePart> uploads;
  for (const Box& slab : slabs) {
    needs.push_back(m_Graph.Needed(slab));
    for (std::size_t number = 0; number < m_Inputs.size(); ++number) {
      const Array& input = m_Inputs[number];
      const Box before = needs.size() > 1 ? supplies[supplies.size() - m_Inputs.size()].needed : Box{};
      supplies.push_back(
          input.device ? Supply{} : PlanSupply(input.host, before, needs.back()[m_Graph->inputs[number]]));
      for (const Box& piece : supplies.back().uploads) {
        uploads.push_back({input.host, piece});
      }
    }
  }
  if (!uploads.empty()) {
    m_Device.PlanUploads(uploads);
  }
  if (m_Outputs[0].downloads) {
    m_Device.PlanDownloads(outputs[0].host, m_Box);
  }

  const auto downloadsBySlab = [&](const Output& output) {
    return output.downloads && (!output.kept.memory || IsContiguous(needs[0][output.value], output.kept.box));
  };
  std::vector<Volume> sources(m_Inputs.size());
  auto supply = supplies.begin();
  for (const std::vector<Box>& needed : needs) {
    for (std::size_t number = 0; number < m_Inputs.size(); ++number, ++supply) {
      const Array& input = m_Inputs[number];
      sources[number] =
          input.device ? input.OnDevice() : Upload(*supply, input.host, std::move(sources[number]));
    }
    std::vector<Volume> results(m_Outputs.size());
    std::transform(m_Outputs.begin(), m_Outputs.end(), results.begin(), [&](const Output& output) {
      return output.kept.memory ? output.kept
                                : m_Device.Allocate(m_Graph.Shape(output.value, needed[output.value]));
    });
    m_Runner.Run(m_Graph, needed, sources, results);
    for (std::size_t number = 0; number < outputs.size(); ++number) {
      if (downloadsBySlab(m_Outputs[number])) {
        Download(results[number], needed[m_Outputs[number].value], outputs[number].host);
      }
    }
  }

  for (std::size_t number = 0; number < outputs.size(); ++number) {
    const Output& output = m_Outputs[number];
    if (output.downloads && !downloadsBySlab(output)) {
      Download(output.kept, m_Graph.Needed(m_Box)[output.value], outputs[number].host);
    }
    // Before the wait below, so that the host waits for the device only once.
    if (m_Graph.IsCounts(output.value)) {
      m_Device.ReadTable(std::exchange(m_Outputs[number].kept, {}), outputs[number].host);
    }
  }
  m_Device.Finish();
  m_Report.slabs = slabs.size();
  for (std::size_t number = 0; number < outputs.size(); ++number) {
    outputs[number].device = m_Outputs[number].kept.memory;
    outputs[number].hostIsStale = outputs[number].device && !m_Outputs[number].downloads;
  }
}

DeviceRun::Output DeviceRun::PlanOutput(Value value, const Volume& host, Delivery delivery,
                                        std::shared_ptr<Memory> spare) {
  if (m_Graph.IsCounts(value)) {
    return {value, m_Device.AllocateTable(host), false};
  }
  Volume kept = Array{host, std::move(spare)}.OnDevice();
  // A kept result leaves as much room again for whatever reads it.
  if (delivery != Delivery::Host && !kept.memory &&
      host.Bytes() <= std::min(m_Capacity.freeBytes / 2, m_Capacity.largestAllocation)) {
    kept = m_Device.Allocate(host);
    m_Capacity.freeBytes -= host.Bytes();
  }
  return {value, kept, delivery != Delivery::Device || !kept.memory};
}

std::vector<Box> DeviceRun::CutIntoSlabs() const {
  // Intermediate volumes beyond this might not stay in the idle cache, and are slow to allocate.
  constexpr std::uint64_t kPreferredScratchBytes = std::uint64_t{512} << 20;
  std::uint64_t total = 0;
  std::size_t movedPerPixel = 0; // The most that one transfer of a slab moves for each of its pixels.
  const auto fits = [&](const SlabNeeds& needs) {
    total = needs.scratch;
    movedPerPixel = 0;
    std::uint64_t largest = needs.largestScratch;
    const auto hold = [&](Value value, int copies) {
      const std::uint64_t bytes = m_Graph.Shape(value, needs.boxes[value]).Bytes();
      total += copies * bytes;
      largest = std::max(largest, bytes);
    };
    for (std::size_t number = 0; number < m_Inputs.size(); ++number) {
      if (const Value value = m_Graph->inputs[number]; !m_Inputs[number].device) {
        const bool isSentOnce = needs.slab.size == m_Box.size || needs.boxes[value] == m_Graph.Bounds(value);
        hold(value, isSentOnce ? 1 : 2); // The slab before hands on its halo.
        movedPerPixel = std::max(movedPerPixel, m_Graph->formats[value].Bytes());
      }
    }
    for (const Output& output : m_Outputs) {
      if (!output.kept.memory) {
        hold(output.value, 1);
      }
      movedPerPixel = std::max(movedPerPixel, output.downloads ? m_Graph->formats[output.value].Bytes() : 0);
    }
    return total <= m_Capacity.freeBytes && largest <= m_Capacity.largestAllocation;
  };
  // Slabs of one transfer each let upload, computation and download overlap.
  const auto overlaps = [&](const SlabNeeds& needs) {
    return fits(needs) && needs.slab.Pixels() * movedPerPixel <= m_Capacity.transferBytes &&
           needs.scratch <= m_Graph.PreferredScratch(kPreferredScratchBytes);
  };

  // A slab of a batch would cross in a piece for each member.
  auto slabs = m_Inputs[0].host.batch == 1 ? PlanSlabs(m_Graph, m_Box, overlaps) : std::nullopt;
  // Overlap is not worth cutting across slices for, since their halos would be uploaded twice.
  if (!slabs || RepeatsUploads(*slabs) || (m_Box.size[2] > 1 && slabs->front().size[1] != m_Box.size[1])) {
    slabs = PlanSlabs(m_Graph, m_Box, fits);
  }
  if (!slabs) {
    throw OutOfDeviceMemory("the smallest piece of this filter needs " +
                            DescribeBytes(static_cast<double>(total)) + ", which " + m_Device.Name() +
                            " cannot give it");
  }
  return *slabs;
}

/// Slabs of a turned image need much the same pixels as each other, and cannot hand them on.
bool DeviceRun::RepeatsUploads(const std::vector<Box>& slabs) const {
  const auto pixelsRead = [&](const Box& box) { return m_Graph.Needed(box).front().Pixels(); };
  return slabs.size() > 1 && !m_Inputs[0].device && MapsFirstInput(*m_Graph) &&
         pixelsRead(slabs.front()) * static_cast<std::int64_t>(slabs.size()) > 2 * pixelsRead(m_Box);
}

DeviceRun::Supply DeviceRun::PlanSupply(const Volume& host, const Box& before, const Box& needed) const {
  const int axis = needed.size[2] > 1 ? 2 : 1;
  Box shared = needed;
  shared.size[axis] = before.End(axis) - needed.start[axis];
  if (shared.IsEmpty() || !before.Contains(shared) || !needed.Contains(shared) ||
      !IsContiguous(shared, before)) {
    shared.size[axis] = 0;
  }
  Box fresh = needed;
  fresh.start[axis] += shared.size[axis];
  fresh.size[axis] -= shared.size[axis];
  return {needed, shared, fresh.IsEmpty() ? std::vector<Box>() : Pieces(fresh, host)};
}

Volume DeviceRun::Upload(const Supply& supply, const Volume& host, Volume before) {
  if (before.box == supply.needed) {
    return before;
  }
  if (supply.shared.IsEmpty()) {
    before = {};
  }
  Volume volume = m_Device.Allocate({host.format, supply.needed, nullptr, nullptr, host.batch});
  if (before.memory) {
    m_Device.Copy(before, supply.shared, volume);
  }
  for (const Box& piece : supply.uploads) {
    m_Device.UploadNext(volume);
    m_Report.uploadedBytes += host.batch * piece.Pixels() * host.format.Bytes();
    m_Runner.CheckIn();
  }
  return volume;
}

void DeviceRun::Download(const Volume& from, const Box& box, const Volume& to) {
  for (const Box& piece : Pieces(box, from)) {
    m_Device.Download(from, piece, to);
    m_Report.downloadedBytes += from.batch * piece.Pixels() * from.format.Bytes();
    m_Runner.CheckIn();
  }
}

/// So that a long transfer can be aborted too.
std::vector<Box> DeviceRun::Pieces(const Box& box, const Volume& volume) const {
  return CutIntoPieces(box, static_cast<std::int64_t>(4 * m_Capacity.transferBytes / volume.format.Bytes()));
}

} // namespace voxa::detail
