#include <algorithm>
#include <cmath>

#include "Core/Counts.h"
#include "Engines/splines/BiasPass.h"

namespace voxa::detail::cpu {
namespace {

/// One block of the image.
class BiasBlock {
public:
  BiasBlock(const BiasPass& pass, const Task& task, std::int64_t number)
      : m_Pass(pass),
        m_Task(task),
        m_Layers(pass.LayersOf(task.bounds)),
        m_FirstPixel(number % DivideUp(m_Layers.pixels, BiasPass::kBlockPixels) * BiasPass::kBlockPixels),
        m_FirstLayer(number / DivideUp(m_Layers.pixels, BiasPass::kBlockPixels) * BiasPass::kBlockLayers),
        m_Count(std::min(BiasPass::kBlockPixels, m_Layers.pixels - m_FirstPixel)) {}

  void FindRange(float* out) const {
    float least = HUGE_VALF;
    float greatest = -HUGE_VALF;
    double sum = 0;
    double squares = 0;
    ForEachLayer([&](std::int64_t layer, const Row& values) {
      Row earlier; // NOLINT(*-member-init): it is written first.
      Evaluate(2, layer, earlier);
      const float* const logarithms = Input(0, layer);
      const std::int64_t firstTried = m_Pass.skipped - Offset(layer);
      for (std::int64_t i = 0; i < m_Count; ++i) {
        if (!std::isnan(values[i])) {
          least = i >= firstTried ? std::min(least, values[i]) : least;
          greatest = std::max(greatest, values[i]);
          const double excess = ExpLessOne(values[i] - (logarithms[i] - earlier[i]));
          sum += excess;
          squares += excess * excess;
        }
      }
    });
    std::copy_n(std::array{least, greatest, static_cast<float>(sum), static_cast<float>(squares)}.begin(), 4,
                out);
  }

  float Count(std::vector<std::uint64_t>& counts) const {
    std::int64_t total = 0;
    const auto last = static_cast<float>(m_Pass.bins - 1);
    ForEachLayer([&](std::int64_t /*layer*/, const Row& values) {
      const Row places = PlacesOf(values);
      for (std::int64_t i = 0; i < m_Count; ++i) {
        if (places[i] >= 0 && places[i] <= last) {
          const auto bin = static_cast<std::int32_t>(places[i]);
          const float fraction = places[i] - static_cast<float>(bin);
          // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is not negative, and a call would be slower.
          const auto share = static_cast<std::int32_t>(fraction * BiasPass::kWholeCount + 0.5F);
          counts[bin] += BiasPass::kWholeCount - share;
          counts[bin + 1] += share;
          total += bin;
        }
      }
    });
    return static_cast<float>(total);
  }

  void FindResiduals() const {
    const std::vector<float>& expected = m_Pass.expected;
    const auto last = static_cast<float>(m_Pass.bins - 1);
    ForEachLayer([&](std::int64_t layer, const Row& values) {
      const Row places = PlacesOf(values);
      float* const out = reinterpret_cast<float*>(m_Task.output.host) + Offset(layer);
      for (std::int64_t i = 0; i < m_Count; ++i) {
        if (places[i] >= 0 && places[i] < last) {
          const auto bin = static_cast<std::int32_t>(places[i]);
          out[i] = values[i] - (expected[bin] +
                                (expected[bin + 1] - expected[bin]) * (places[i] - static_cast<float>(bin)));
        } else {
          out[i] = std::isnan(values[i]) ? 0 : values[i] - expected.back();
        }
      }
      if (m_Task.inputs.size() > 2) {
        std::transform(out, out + m_Count, Input(2, layer), out,
                       [](float residual, float weight) { return residual != 0 ? residual * weight : 0; });
      }
    });
  }

private:
  using Row = std::array<float, BiasPass::kBlockPixels>;

  /// A change from one iteration to the next is small, and a few terms then do.
  static float ExpLessOne(float x) {
    return std::abs(x) < 0.1F ? x + x * x * (1.0F / 2 + x * (1.0F / 6 + x * (1.0F / 24))) : std::expm1(x);
  }

  std::int64_t Offset(std::int64_t layer) const { return layer * m_Layers.pixels + m_FirstPixel; }

  const float* Input(std::size_t number, std::int64_t layer) const {
    return reinterpret_cast<const float*>(m_Task.inputs[number].host) + Offset(layer);
  }

  void Evaluate(std::size_t spline, std::int64_t layer, Row& field) const {
    const BandMatrix& basis = *m_Pass.basis;
    std::fill_n(field.begin(), m_Count, 0);
    for (std::int64_t tap = 0; tap < basis.width; ++tap) {
      const auto weight = static_cast<float>(basis.Row(layer)[tap]);
      std::transform(field.begin(), field.begin() + m_Count, Input(spline, basis.First(layer) + tap),
                     field.begin(), [=](float sum, float value) { return sum + weight * value; });
    }
  }

  /// Calls `visit(layer, values)`.
  template <typename Visit>
  void ForEachLayer(const Visit& visit) const {
    for (std::int64_t layer = m_FirstLayer;
         layer < std::min(m_FirstLayer + BiasPass::kBlockLayers, m_Layers.count); ++layer) {
      Row values; // NOLINT(*-member-init): it is written first.
      Evaluate(1, layer, values);
      std::transform(Input(0, layer), Input(0, layer) + m_Count, values.begin(), values.begin(),
                     std::minus());
      visit(layer, values);
    }
  }

  /// In bins.
  Row PlacesOf(const Row& values) const {
    Row places; // NOLINT(*-member-init): it is written first.
    std::transform(
        values.begin(), values.begin() + m_Count, places.begin(),
        [least = m_Pass.least, width = m_Pass.binWidth](float value) { return (value - least) / width; });
    return places;
  }

  const BiasPass& m_Pass;
  const Task& m_Task;
  BiasPass::Layers m_Layers;
  std::int64_t m_FirstPixel;
  std::int64_t m_FirstLayer;
  std::int64_t m_Count;
};

} // namespace

void Run(const BiasPass& pass, const Task& task, const Threads& threads) {
  const bool counts = pass.kind == BiasPass::Kind::Histogram;
  std::vector<std::vector<std::uint64_t>> histograms(counts ? threads.count : 0,
                                                     std::vector<std::uint64_t>(pass.bins + 1));
  auto* const out = reinterpret_cast<float*>(task.output.host);
  ParallelFor(threads, pass.LayersOf(task.bounds).Blocks(), [&](std::int64_t number, int worker) {
    const BiasBlock block(pass, task, number);
    if (counts) {
      out[number] = block.Count(histograms[worker]);
    } else {
      pass.kind == BiasPass::Kind::Range ? block.FindRange(out + 4 * number) : block.FindResiduals();
    }
  });
  for (std::vector<std::uint64_t>& histogram : histograms) {
    histogram.pop_back();
    AddToCounts(histogram, task.counts);
  }
}

} // namespace voxa::detail::cpu
