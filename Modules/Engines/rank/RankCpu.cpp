// Small windows go through a selection network, and large ones through a sliding histogram.

#include "Backends/CPU/Tiles.h"
#include "Engines/rank/Rank.h"
#include "Engines/rank/RankRows.h"
#include "Engines/rank/SlidingHistogram.h"

namespace voxa::detail::cpu {
namespace {

/// For two windows that are neighbours along y.
MedianNetwork MakeNetwork(const Extent& radius) {
  MedianNetwork network;
  network.own = static_cast<int>(WindowPixels({radius[0], 0, radius[2]}));
  network.shared = network.own * 2 * static_cast<int>(radius[1]);
  network.ForEachExchange([&](Exchange exchange) { network.exchanges.push_back(exchange); });

  // From the end backwards, drop each exchange that no wanted value comes from.
  std::vector<bool> isWanted(network.Count());
  for (int taken = network.FewestOwn(); taken <= network.MostOwn(); ++taken) {
    for (const int window : {0, 1}) {
      const auto [own, shared] = network.Last(window, taken);
      isWanted[own] = isWanted[shared] = true;
    }
  }
  auto& exchanges = network.exchanges;
  auto kept = exchanges.rbegin();
  for (auto exchange = exchanges.rbegin(); exchange != exchanges.rend(); ++exchange) {
    if (isWanted[exchange->low] || isWanted[exchange->high]) {
      isWanted[exchange->low] = isWanted[exchange->high] = true;
      *kept++ = *exchange;
    }
  }
  exchanges.erase(exchanges.begin(), kept.base());
  return network;
}

struct NetworkPlan {
  Extent radius;
  MedianNetwork network;
};

template <typename Work>
class NetworkWorker {
public:
  NetworkWorker(const NetworkPlan& plan, const Task& task, const Extent& largestTile)
      : m_Plan(plan),
        m_Output(task.output),
        m_Input(task.inputs[0], {largestTile[0] + kBatch, largestTile[1], 1}, plan.radius, Border::Clamp, 1),
        m_Scratch(kBatch * plan.network.Count(), 1),
        m_Medians(largestTile[0] + kBatch, 2) {}

  void operator()(const Box& tile) {
    const std::int64_t height = 2 * m_Plan.radius[1];
    m_Input.Walk(tile, [&](std::int64_t row, std::int64_t z) {
      // Each odd row of the tile comes with the one before. A last even one is its own partner.
      const std::int64_t y = row - height;
      const std::int64_t partner = y - y % 2;
      if (y < 0 || (y == partner && y + 1 < tile.size[1])) {
        return;
      }
      m_Wires.clear();
      for (std::int64_t line = y; line < row; ++line) {
        AddWires(line);
      }
      AddWires(y == partner ? row : partner);
      AddWires(row);
      m_Select(m_Plan.network, m_Wires.data(), tile.size[0], m_Scratch[0], {m_Medians[0], m_Medians[1]});
      for (std::int64_t line = partner; line <= y; ++line) {
        const Work* medians = m_Medians[line - partner];
        const Extent first = {tile.start[0], tile.start[1] + line, z};
        PrefetchAhead(m_Output, first, tile.size[0]);
        Rows<Work>().store(&medians, tile.size[0], m_Output.format, m_Output.At(first));
      }
    });
  }

private:
  static constexpr std::int64_t kBatch = MedianNetwork::kBatchBytes / sizeof(Work);

  void AddWires(std::int64_t line) {
    for (std::int64_t slice = 0; slice <= 2 * m_Plan.radius[2]; ++slice) {
      for (std::int64_t x = 0; x <= 2 * m_Plan.radius[0]; ++x) {
        m_Wires.push_back(m_Input.Row(line, slice) + x);
      }
    }
  }

  SelectFunction<Work> m_Select = std::get<SelectFunction<Work>>(RankRows());
  const NetworkPlan& m_Plan;
  const Volume& m_Output;
  TileWindow<Work> m_Input;
  RowBuffer<Work> m_Scratch;
  RowBuffer<Work> m_Medians;
  std::vector<const Work*> m_Wires;
};

template <typename Work>
void RunNetwork(const Rank& rank, const Task& task, const Threads& threads) {
  ForEachPiece<NetworkWorker<Work>>(PlanTiles(task.box, rank.radius, sizeof(Work), threads.count),
                                    NetworkPlan{rank.radius, MakeNetwork(rank.radius)}, task, threads);
}

} // namespace

void Run(const Rank& rank, const Task& task, const Threads& threads) {
  // Where the two take about as long. Wide pixels must be sorted before they fit a histogram, and a vector
  // holds many bytes.
  const PixelType type = task.inputs[0].format.type;
  const double largestNetwork = Traits(type).bytes <= 2 && type != PixelType::UInt8 ? 175 : 350;
  if (WindowPixels(rank.radius) > largestNetwork) {
    RunSlidingHistogram(rank, task, threads);
  } else {
    // The narrower the values, the more of them a vector holds.
    (type == PixelType::UInt8    ? RunNetwork<std::uint8_t>
     : type == PixelType::UInt16 ? RunNetwork<std::uint16_t>
     : Traits(type).bytes <= 2   ? RunNetwork<std::int16_t>
     : FitsFloat(type)           ? RunNetwork<float>
                                 : RunNetwork<double>)(rank, task, threads);
  }
}

} // namespace voxa::detail::cpu
