#include "DeviceRun.h"

#include <algorithm>

#include "DeviceTurn.h"
#include "PassRunner.h"
#include "Slabs.h"
#include "voxa/detail/Error.h"

namespace voxa::detail {
namespace {

/// Intermediate volumes beyond this would not stay in the idle cache, and are slow to allocate.
constexpr std::uint64_t kPreferredScratchBytes = std::uint64_t{512} << 20;

/// One attempt at a job, within a memory budget.
class DeviceRun {
public:
  DeviceRun(const Job& job, DeviceProcessor& device, const DeviceProcessor::Capacity& capacity,
            const MirroredVolume& input, RunReport& report)
      : m_Job(job),
        m_Device(device),
        m_Capacity(capacity),
        m_Input(input),
        m_Report(report),
        m_Runner(job, input.host.box, device, capacity.slowness) {}

  /// `spare` is device memory of the output's size, or null.
  void Run(Delivery delivery, std::shared_ptr<Memory> spare, MirroredVolume& output) {
    const std::vector<Volume> operands = UploadOperands();
    const Volume& host = output.host;
    Volume kept{host.format, host.box, nullptr, std::move(spare)};
    // A kept result leaves as much room again for whatever reads it.
    if (delivery != Delivery::Host && !kept.memory &&
        host.Bytes() <= std::min(m_Capacity.freeBytes / 2, m_Capacity.largestAllocation)) {
      kept = m_Device.Allocate(host.format, host.box);
      m_Capacity.freeBytes -= host.Bytes();
    }
    const bool downloads = delivery != Delivery::Device || !kept.memory;
    const std::vector<Box> slabs = Plan(kept.memory != nullptr, downloads);
    const bool downloadsBySlab = downloads && (!kept.memory || IsContiguous(slabs.front(), kept.box));
    const std::vector<Supply> supplies = m_Input.device ? std::vector<Supply>() : PlanSupplies(slabs);

    if (downloads) {
      m_Device.PlanDownloads(host, m_Job.box);
    }

    Volume source = m_Input.OnDevice();
    for (std::size_t index = 0; index < slabs.size(); ++index) {
      const Box& slab = slabs[index];
      if (!m_Input.device) {
        source = Upload(supplies[index], m_Input.host.format, std::move(source));
      }
      const Volume result = kept.memory ? kept : m_Device.Allocate(host.format, slab);
      m_Runner.Run(source, operands, result, slab);
      if (downloadsBySlab) {
        Download(result, slab, host);
      }
    }
    if (downloads && !downloadsBySlab) {
      Download(kept, m_Job.box, host);
    }
    if (m_Job.tally != nullptr) {
      *m_Job.tally = m_Device.GetTally();
    }
    m_Device.Finish();
    m_Report.slabs = slabs.size();
    output.device = kept.memory;
    output.hostIsStale = !downloads;
  }

private:
  /// How a slab's input gets to the device. What it shares with the slab before is copied there instead.
  struct Supply {
    Box needed;
    Box shared;
    std::vector<Box> uploads;
  };

  std::vector<Volume> UploadOperands() {
    std::vector<Volume> operands;
    for (const MirroredVolume& operand : m_Job.operation.operands) {
      if (operand.device && m_Device.Owns(*operand.device)) {
        operands.push_back(operand.OnDevice());
        continue;
      }
      const Volume& host = operand.host;
      if (host.Bytes() > std::min(m_Capacity.freeBytes, m_Capacity.largestAllocation)) {
        throw OutOfDeviceMemory("this filter needs a whole field of " +
                                DescribeBytes(static_cast<double>(host.Bytes())) + ", which " +
                                m_Device.Name() + " cannot give it");
      }
      m_Capacity.freeBytes -= host.Bytes();
      const Supply supply{host.box, {}, Pieces(host.box, host)};
      m_Device.PlanUploads(host, supply.uploads);
      operands.push_back(Upload(supply, host.format, {}));
    }
    return operands;
  }

  /// Slabs of a turned or warped image need much the same pixels as each other.
  bool RepeatsUploads(const std::vector<Box>& slabs) const {
    const auto needed = [&](const Box& box) {
      return NeededBoxes(m_Runner.GetOperation(), box, m_Input.host.box).front().Pixels();
    };
    return m_Job.operation.grid && !m_Input.device &&
           needed(slabs.front()) * static_cast<std::int64_t>(slabs.size()) > 2 * needed(m_Job.box);
  }

  std::vector<Box> Plan(bool keeps, bool downloads) const {
    const bool uploads = !m_Input.device;
    std::uint64_t needed = 0;
    const auto fits = [&](const Footprint& slab) {
      const std::uint64_t input = uploads ? slab.input : 0;
      const std::uint64_t output = keeps ? 0 : slab.output;
      const bool isOnlySlab = slab.pixels == static_cast<std::uint64_t>(m_Job.box.Pixels());
      needed = input * (isOnlySlab ? 1 : 2) + output + slab.scratch; // The slab before hands on its halo.
      return needed <= m_Capacity.freeBytes &&
             std::max({input, output, slab.largestScratch}) <= m_Capacity.largestAllocation;
    };
    // Slabs of one transfer each let upload, computation and download overlap.
    const std::size_t pixelBytes = std::max(uploads ? m_Input.host.format.Bytes() : 0,
                                            downloads ? m_Job.operation.passes.back().output.Bytes() : 0);
    const auto flows = [&](const Footprint& slab) {
      return fits(slab) && slab.pixels * pixelBytes <= m_Capacity.transferBytes &&
             slab.scratch <= kPreferredScratchBytes;
    };

    const Operation& operation = m_Runner.GetOperation();
    auto slabs = PlanSlabs(operation, m_Job.box, m_Input.host.box, flows);
    // Overlap is not worth cutting across slices for, since their halos would be uploaded twice.
    if (!slabs || RepeatsUploads(*slabs) ||
        (m_Job.box.size[2] > 1 && slabs->front().size[1] != m_Job.box.size[1])) {
      slabs = PlanSlabs(operation, m_Job.box, m_Input.host.box, fits);
    }
    if (!slabs) {
      throw OutOfDeviceMemory("the smallest piece of this filter needs " +
                              DescribeBytes(static_cast<double>(needed)) + ", which " + m_Device.Name() +
                              " cannot give it");
    }
    return *slabs;
  }

  std::vector<Supply> PlanSupplies(const std::vector<Box>& slabs) {
    std::vector<Supply> supplies;
    std::vector<Box> uploads;
    for (const Box& slab : slabs) {
      const Box before = supplies.empty() ? Box{} : supplies.back().needed;
      const Box needed = NeededBoxes(m_Runner.GetOperation(), slab, m_Input.host.box).front();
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
      supplies.push_back(
          {needed, shared, fresh.IsEmpty() ? std::vector<Box>() : Pieces(fresh, m_Input.host)});
      uploads.insert(uploads.end(), supplies.back().uploads.begin(), supplies.back().uploads.end());
    }
    m_Device.PlanUploads(m_Input.host, uploads);
    return supplies;
  }

  Volume Upload(const Supply& supply, PixelFormat format, Volume before) {
    if (supply.shared.IsEmpty()) {
      before = {};
    }
    Volume volume = m_Device.Allocate(format, supply.needed);
    if (before.memory) {
      m_Device.Copy(before, supply.shared, volume);
    }
    for (const Box& piece : supply.uploads) {
      m_Device.UploadNext(volume);
      m_Report.uploadedBytes += piece.Pixels() * volume.format.Bytes();
      m_Runner.CheckIn();
    }
    return volume;
  }

  void Download(const Volume& from, const Box& box, const Volume& to) {
    for (const Box& piece : Pieces(box, from)) {
      m_Device.Download(from, piece, to);
      m_Report.downloadedBytes += piece.Pixels() * from.format.Bytes();
      m_Runner.CheckIn();
    }
  }

  /// So that a long transfer can be aborted too.
  std::vector<Box> Pieces(const Box& box, const Volume& volume) const {
    return CutIntoPieces(box,
                         static_cast<std::int64_t>(4 * m_Capacity.transferBytes / volume.format.Bytes()));
  }

  const Job& m_Job;
  DeviceProcessor& m_Device;
  DeviceProcessor::Capacity m_Capacity;
  const MirroredVolume& m_Input;
  RunReport& m_Report;
  PassRunner m_Runner;
};

} // namespace

void RunOnDevice(const Job& job, DeviceProcessor& device, MirroredVolume& input, MirroredVolume& output,
                 RunReport& report) {
  const auto dropInputCopy = [&] {
    report.downloadedBytes += Refresh(input, job.threads);
    input.device = nullptr;
  };
  if (input.device && !device.Owns(*input.device)) {
    dropInputCopy();
  }
  std::shared_ptr<Memory> spare = std::move(output.device);
  if (job.delivery == Delivery::Host || spare.use_count() != 1 || !device.Owns(*spare)) {
    spare = nullptr;
  }

  // Other programs and other threads take device memory too, and only an allocation finds that out.
  constexpr int kAttempts = 5;
  for (int attempt = 0;; ++attempt) {
    const DeviceTurn turn(attempt > 0);
    DeviceProcessor::Capacity capacity = device.GetCapacity();
    capacity.freeBytes >>= std::max(attempt - 1, 0);
    try {
      DeviceRun(job, device, capacity, input, report)
          .Run(attempt == 0 ? job.delivery : Delivery::Host, std::exchange(spare, nullptr), output);
      device.StartOver(); // Within the turn, since the next run may be waiting for the memory.
      return;
    } catch (const OutOfDeviceMemory&) {
      device.StartOver();
      if (attempt + 1 == kAttempts) {
        throw;
      }
      if (attempt > 0) {
        dropInputCopy();
      }
    }
  }
}

} // namespace voxa::detail
