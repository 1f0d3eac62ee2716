#include "CpuBackend.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "CpuEngines.h"
#include "Rows.h"
#include "voxa/detail/HostMemory.h"

namespace voxa::detail::cpu {
namespace {

class CpuProcessor final : public Processor {
public:
  explicit CpuProcessor(Threads threads) : m_Threads(std::move(threads)) {}

  std::string Name() const override {
    return std::string(CurrentRowLibrary().instructionSet) + ", " + std::to_string(m_Threads.count) +
           (m_Threads.count == 1 ? " thread" : " threads");
  }

  /// Beyond this, the slices that a tile keeps no longer fit the cache.
  bool TakesWhole(const SeparableWindow& window, PixelType /*output*/) const override {
    return (2 * window.radius[1] + 1) * (2 * window.radius[2] + 1) <= 300 && window.radius[0] <= 64;
  }

  Volume Allocate(PixelFormat format, const Box& box) override { return AllocateHostVolume(format, box); }

  void Run(const Engine& engine, const Task& task) override {
    // Waking a thread costs about as much as this many steps, and a pixel's trip to memory as the other.
    constexpr double kStepsPerThread = 500000;
    constexpr double kLeastStepsPerPixel = 16;
    const double steps =
        static_cast<double>(task.box.Pixels()) * std::max(StepsPerPixel(engine), kLeastStepsPerPixel);
    Threads threads = m_Threads;
    threads.count = static_cast<int>(std::min<double>(threads.count, std::ceil(steps / kStepsPerThread)));
    if (const auto* function = std::get_if<Pointwise>(&engine)) {
      m_Tally += cpu::Run(*function, task, threads);
    } else {
      std::visit([&](const auto& parameters) { cpu::Run(parameters, task, threads); }, engine);
    }
  }

  void Finish() override {}
  Tally GetTally() override { return m_Tally; }

private:
  Threads m_Threads;
  Tally m_Tally;
};

} // namespace

std::unique_ptr<Processor> Open(Threads threads) {
  return std::make_unique<CpuProcessor>(std::move(threads));
}

} // namespace voxa::detail::cpu
