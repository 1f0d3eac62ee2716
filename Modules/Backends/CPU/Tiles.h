#pragma once

#include <hwy/cache_control.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "Backends/CPU/Prefetch.h"
#include "Backends/CPU/Rows.h"
#include "Core/Processor.h"
#include "voxa/detail/EngineOptions.h"
#include "voxa/detail/Threads.h"

/// A windowed engine walks its box in tiles, slice by slice, with the slices in reach kept in the cache.
namespace voxa::detail::cpu {

/// Enough that a thread which starts late, or runs slowly, does not leave the others waiting.
inline std::int64_t PiecesFor(int threads) {
  return threads == 1 ? 1 : 4 * std::int64_t{threads};
}

/// Cuts `box` into tiles that suit the cache and keep `threads` busy. The first is the largest.
std::vector<Box> PlanTiles(const Box& box, const Extent& radius, std::size_t valueBytes, int threads);

/// The input around one tile, converted to Work and with the border filled in.
template <typename Work>
class TileWindow {
public:
  TileWindow(const Volume& input, const Extent& largestTile, const Extent& radius, Border border,
             double scale)
      : m_Input(input),
        m_Radius(radius),
        m_Border(border),
        m_Scale(static_cast<Work>(scale)),
        m_RowsPerSlice(largestTile[1] + 2 * radius[1]),
        m_Rows(largestTile[0] + 2 * radius[0], m_RowsPerSlice * (2 * radius[2] + 1)),
        m_Slices(2 * radius[2] + 1) {}

  /// Calls `visit(row, z)` for each slice of the tile, and in it each row of the tile grown by the radius,
  /// counted from 0. That row and the ones before it are then there, in every slice in reach.
  template <typename Visit>
  void Walk(const Box& tile, const Visit& visit) {
    const Box grown = Grow(tile, m_Radius);
    for (std::size_t slice = 0; slice < m_Slices.size(); ++slice) {
      m_Slices[slice] = static_cast<std::int64_t>(slice) * m_RowsPerSlice;
    }
    for (std::int64_t z = grown.start[2]; z < grown.End(2); ++z) {
      std::rotate(m_Slices.begin(), m_Slices.begin() + 1, m_Slices.end());
      for (std::int64_t row = 0; row < grown.size[1]; ++row) {
        Load({grown.start[0], grown.start[1] + row, z}, grown.size[0], m_Rows[m_Slices.back() + row]);
        if (z - m_Radius[2] >= tile.start[2]) {
          visit(row, z - m_Radius[2]);
        }
      }
    }
  }

  /// A row of the grown tile, in one of the 2 * radius + 1 slices in reach.
  const Work* Row(std::int64_t row, std::int64_t slice) const { return m_Rows[m_Slices[slice] + row]; }

private:
  void Load(const Extent& first, std::int64_t width, Work* row) const {
    const Box& box = m_Input.box;
    Extent inside{};
    for (int axis = 0; axis < 3; ++axis) {
      inside[axis] = std::clamp(first[axis], box.start[axis], box.End(axis) - 1);
    }
    const bool clamps = m_Border == Border::Clamp;
    if (!clamps && (inside[1] != first[1] || inside[2] != first[2])) {
      std::fill_n(row, width, Work{0});
      return;
    }
    Work* begin = row + (inside[0] - first[0]);
    Work* end = row + std::min(width, box.End(0) - first[0]);
    PrefetchAhead(m_Input, inside, end - begin);
    m_Functions.load(m_Input.At(inside), m_Input.format.type, end - begin, m_Scale, begin);
    std::fill(row, begin, clamps ? *begin : 0);
    std::fill(end, row + width, clamps ? end[-1] : 0);
  }

  const RowFunctions<Work>& m_Functions = Rows<Work>();
  const Volume& m_Input;
  Extent m_Radius;
  Border m_Border;
  Work m_Scale;
  std::int64_t m_RowsPerSlice;
  RowBuffer<Work> m_Rows;
  std::vector<std::int64_t> m_Slices; ///< Where each slice begins in m_Rows, oldest first.
};

/// Whether the rows of a box within the volume follow each other in its memory.
inline bool HasWholeRows(const Volume& volume, const Box& box) {
  return box.size[0] == volume.box.size[0];
}

/// Calls `visit` with the first pixel of each row of the box.
template <typename Visit>
void ForEachRow(const Box& box, const Visit& visit) {
  for (std::int64_t z = box.start[2]; z < box.End(2); ++z) {
    for (std::int64_t y = box.start[1]; y < box.End(1); ++y) {
      visit(Extent{box.start[0], y, z});
    }
  }
}

/// Shares the pieces among the threads, for work that keeps nothing from one piece to the next.
template <typename Visit>
void ForEachBox(const std::vector<Box>& pieces, const Threads& threads, const Visit& visit) {
  ParallelFor(threads, static_cast<std::int64_t>(pieces.size()),
              [&](std::int64_t piece, int /*thread*/) { visit(pieces[piece]); });
}

/// Gives each thread a `Worker(engine, task, size of the largest piece)`, and calls one for each piece.
template <typename Worker, typename Parameters>
void ForEachPiece(const std::vector<Box>& pieces, const Parameters& engine, const Task& task,
                  const Threads& threads) {
  std::vector<std::unique_ptr<Worker>> workers(threads.count);
  ParallelFor(threads, static_cast<std::int64_t>(pieces.size()), [&](std::int64_t piece, int thread) {
    if (!workers[thread]) {
      workers[thread] = std::make_unique<Worker>(engine, task, pieces.front().size);
    }
    (*workers[thread])(pieces[piece]);
    hwy::FlushStream();
  });
}

/// The same with `Worker<float>` or `Worker<double>`.
template <template <typename> class Worker, typename Parameters>
void ForEachPieceIn(PixelType real, const std::vector<Box>& pieces, const Parameters& engine,
                    const Task& task, const Threads& threads) {
  (real == PixelType::Float32 ? ForEachPiece<Worker<float>, Parameters>
                              : ForEachPiece<Worker<double>, Parameters>)(pieces, engine, task, threads);
}

/// The same over the tiles of a windowed engine.
template <template <typename> class Worker, typename Parameters>
void ForEachTile(PixelType real, const Parameters& engine, const Task& task, const Threads& threads) {
  ForEachPieceIn<Worker>(real, PlanTiles(task.box, engine.radius, Traits(real).bytes, threads.count), engine,
                         task, threads);
}

} // namespace voxa::detail::cpu
