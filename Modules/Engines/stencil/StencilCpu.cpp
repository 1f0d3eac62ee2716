#include "Backends/CPU/Tiles.h"
#include "Engines/grid/Transposition.h"
#include "Engines/stencil/Merger.h"
#include "Engines/stencil/Stencil.h"

namespace voxa::detail::cpu {
namespace {

/// A stencil, for an image whose axes are in this order. Its taps keep theirs, and so its sums keep their
/// bits.
struct StencilPlan {
  const Stencil& stencil;
  Transposition order{{0, 1, 2}};
  Extent radius = order.Reordered(stencil.radius);
};

template <typename Work>
class StencilWorker {
public:
  StencilWorker(const StencilPlan& plan, const Task& task, const Extent& largestTile)
      : m_Radius(plan.radius),
        m_Output(task.output),
        m_Input(task.inputs[0], largestTile, plan.radius, Border::Clamp, 1),
        m_Merger(plan.stencil.merge, task, largestTile[0]),
        m_Sums(plan.stencil.weights.size()) {
    const Stencil& stencil = plan.stencil;
    const Box window = Grow({stencil.radius, {1, 1, 1}}, stencil.radius);
    for (std::size_t sum = 0; sum < m_Sums.size(); ++sum) {
      for (std::int64_t tap = 0; tap < window.Pixels(); ++tap) {
        const Extent place = window.Index(tap);
        Extent onAxis = stencil.radius;
        onAxis[sum] = place[sum];
        if (!stencil.isAxial || place == onAxis) {
          m_Sums[sum].places.push_back(plan.order.Reordered(place));
          m_Sums[sum].weights.push_back(static_cast<Work>(stencil.weights[sum][tap]));
        }
      }
    }
    m_Taps.resize(window.Pixels());
  }

  void operator()(const Box& tile) {
    m_Input.Walk(tile, [&](std::int64_t row, std::int64_t z) {
      const std::int64_t top = row - 2 * m_Radius[1];
      if (top < 0) {
        return;
      }
      for (std::size_t index = 0; index < m_Sums.size(); ++index) {
        const Sum& sum = m_Sums[index];
        std::transform(sum.places.begin(), sum.places.end(), m_Taps.begin(),
                       [&](const Extent& place) { return m_Input.Row(top + place[1], place[2]) + place[0]; });
        m_Rows.sum(m_Taps.data(), sum.weights.data(), sum.weights.size(), tile.size[0], m_Merger.Part(index));
      }
      m_Merger.Emit(tile.size[0], m_Output.At({tile.start[0], tile.start[1] + top, z}));
    });
  }

private:
  struct Sum {
    std::vector<Extent> places; ///< From the window's first corner.
    std::vector<Work> weights;
  };

  const RowFunctions<Work>& m_Rows = Rows<Work>();
  Extent m_Radius;
  const Volume& m_Output;
  TileWindow<Work> m_Input;
  Merger<Work> m_Merger;
  std::vector<Sum> m_Sums;
  std::vector<const Work*> m_Taps;
};

} // namespace

void Run(const Stencil& stencil, const Task& task, const Threads& threads) {
  const std::optional<Transposition> order = Transposition::ForShortRows(task.box.size, 16);
  if (!order) {
    return ForEachTile<StencilWorker>(stencil.arithmetic, StencilPlan{stencil}, task, threads);
  }
  // The copies of a piece stay in the cache.
  constexpr std::int64_t kPiecePixels = 32 << 10;
  const Extent size = order->Reordered(task.box.size);
  Extent limit = {0, std::min<std::int64_t>(size[1], 16), std::min<std::int64_t>(size[2], 16)};
  limit[0] = kPiecePixels / (limit[1] * limit[2]);
  ForEachBox(Split(task.box, order->Inverse().Reordered(limit)), threads, [&](const Box& piece) {
    Task part = task;
    part.box = piece;
    RunTransposed(*order, part, stencil.radius, Threads(), [&](const Task& transposed) {
      ForEachTile<StencilWorker>(stencil.arithmetic, StencilPlan{stencil, *order}, transposed, Threads());
    });
  });
}

} // namespace voxa::detail::cpu
