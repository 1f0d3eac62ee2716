#include "Race.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "OpenCLBackend.h"
#include "Sketch.h"

namespace voxa::detail {
namespace {

struct Races {
  /// Never destroyed, since static destructors may still run filters.
  static Races& Instance() {
    static auto* const races = new Races;
    return *races;
  }

  std::mutex mutex;
  std::map<std::vector<double>, Race> byFacts;
};

double Least(const std::vector<double>& seconds) {
  return *std::min_element(seconds.begin(), seconds.end());
}

} // namespace

void Race::Record(bool onDevice, double seconds) {
  std::vector<double>& latest = m_Seconds[onDevice ? 1 : 0];
  latest.push_back(seconds);
  if (latest.size() > kRuns) {
    latest.erase(latest.begin());
  }
}

Race::Advice Race::Advise(const Estimate& estimate) const {
  const auto& [cpu, device] = m_Seconds;
  const bool hasCpu = cpu.size() == kRuns;
  const bool hasDevice = device.size() == kRuns;
  if (hasCpu && hasDevice) {
    return {Least(cpu) - Least(device)};
  }
  if (!hasCpu && !hasDevice) {
    return {estimate.cpu - estimate.device};
  }

  // The other gets its runs if it could still win. The table can be far off, and first runs allocate memory.
  constexpr double kDoubtOfTable = 2;
  constexpr double kDoubtOfFirstRuns = 4;
  const double toBeat = Least(hasCpu ? cpu : device);
  const std::vector<double>& rival = hasCpu ? device : cpu;
  const double hope = rival.empty() ? (hasCpu ? estimate.device : estimate.cpu) / kDoubtOfTable
                                    : Least(rival) / kDoubtOfFirstRuns;
  return {hasCpu ? toBeat - hope : hope - toBeat, hope < toBeat};
}

std::optional<RaceKey> RaceKey::Of(const Job& job, const MirroredVolume& input) {
  const std::vector<MirroredVolume>& operands = job.operation.operands;
  const auto isOnDevice = [](const MirroredVolume& volume) { return volume.device != nullptr; };
  if (job.request.backend != Backend::Auto || job.delivery != Delivery::Host || job.lookAhead ||
      isOnDevice(input) || std::any_of(operands.begin(), operands.end(), isOnDevice) ||
      !opencl::IsStarted()) {
    return std::nullopt;
  }
  const DeviceInfo device = opencl::SelectedDevice();
  if (!device.isGPU) {
    return std::nullopt;
  }
  RaceKey key;
  const auto add = [&](auto... facts) { (key.m_Facts.push_back(static_cast<double>(facts)), ...); };
  add(device.index, job.threads.count, input.host.format.Bytes());
  for (const Sketch& sketch : SketchTasks(job.operation, job.box, input.host.box)) {
    const auto [x, y, z] = Reach(sketch.engine);
    const Task& task = sketch.task;
    add(sketch.engine.index(), StepsPerPixel(sketch.engine), x, y, z, task.inputs[0].box.Pixels(),
        task.output.format.Bytes(), task.box.size[0], task.box.size[1], task.box.size[2]);
  }
  return key;
}

void RaceKey::Record(bool onDevice, double seconds) const {
  constexpr std::size_t kMostRaces = 1024;
  Races& races = Races::Instance();
  const std::lock_guard lock(races.mutex);
  if (races.byFacts.size() >= kMostRaces) {
    races.byFacts.clear();
  }
  races.byFacts[m_Facts].Record(onDevice, seconds);
}

Race::Advice RaceKey::Advise(const Estimate& estimate) const {
  Races& races = Races::Instance();
  const std::lock_guard lock(races.mutex);
  const auto race = races.byFacts.find(m_Facts);
  return race != races.byFacts.end() ? race->second.Advise(estimate) : Race().Advise(estimate);
}

} // namespace voxa::detail
