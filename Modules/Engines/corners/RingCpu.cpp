#include "Backends/CPU/Tiles.h"
#include "Engines/corners/Ring.h"
#include "Engines/corners/RingRows.h"

namespace voxa::detail::cpu {
namespace {

class RingWorker {
public:
  RingWorker(const Ring& ring, const Task& task, const Extent& largestBand)
      : m_Ring(ring),
        m_Task(task),
        m_Reach(ring.Radius()[0]),
        m_Rows(largestBand[0] + 2 * m_Reach, 2 * m_Reach + 2) {}

  void operator()(const Box& band) const {
    std::array<const std::uint8_t*, 7> rows{};
    const Box inner = Intersect(band, Grow(m_Task.bounds, {-m_Reach, -m_Reach, 0}));
    const std::int64_t kept = 2 * m_Reach + 1;
    for (std::int64_t y = band.start[1]; y < band.End(1); ++y) {
      std::fill_n(m_Task.output.At({band.start[0], y, band.start[2]}), band.size[0], std::byte{0});
      if (inner.IsEmpty() || y < inner.start[1] || y >= inner.End(1)) {
        continue;
      }
      for (std::int64_t line = y == inner.start[1] ? y - m_Reach : y + m_Reach; line <= y + m_Reach; ++line) {
        std::uint8_t* row = m_Rows[(line - inner.start[1] + m_Reach) % kept];
        Load({inner.start[0] - m_Reach, line, band.start[2]}, inner.size[0] + 2 * m_Reach, row);
        std::rotate(rows.begin(), rows.begin() + 1, rows.begin() + kept);
        rows[kept - 1] = row + m_Reach;
      }
      RingRows()(m_Ring, rows.data(), inner.size[0], m_Rows[kept]);
      std::copy_n(m_Rows[kept], inner.size[0],
                  reinterpret_cast<std::uint8_t*>(m_Task.output.At({inner.start[0], y, band.start[2]})));
    }
  }

private:
  /// Signed pixels keep their order and their differences when their top bit is flipped.
  void Load(const Extent& first, std::int64_t count, std::uint8_t* row) const {
    const Volume& input = m_Task.inputs[0];
    const auto* pixels = reinterpret_cast<const std::uint8_t*>(input.At(first));
    const std::uint8_t flip = input.format.type == PixelType::Int8 ? 0x80 : 0;
    std::transform(pixels, pixels + count, row, [flip](std::uint8_t pixel) { return pixel ^ flip; });
  }

  const Ring& m_Ring;
  const Task& m_Task;
  std::int64_t m_Reach;
  RowBuffer<std::uint8_t> m_Rows; ///< Those in reach, in turn, and then the result.
};

} // namespace

void Run(const Ring& ring, const Task& task, const Threads& threads) {
  ForEachPiece<RingWorker>(Split(task.box, {4096, 64, 1}), ring, task, threads);
}

} // namespace voxa::detail::cpu
