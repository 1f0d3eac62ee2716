#include "Backends/CPU/Tiles.h"
#include "Engines/morphology/FlatExtremum.h"
#include "Engines/morphology/Morphology.h"
#include "Engines/morphology/Picker.h"

namespace voxa::detail::cpu {
namespace {

template <typename Pixel>
class ExtremumWorker {
public:
  ExtremumWorker(const Extremum& extremum, const Task& task, const Extent& /*largestTile*/)
      : m_Offsets(extremum.offsets),
        m_Task(task),
        m_Picker{extremum.isGreatest, ConvertPixel<Pixel>(extremum.boundary)} {}

  void operator()(const Box& tile) {
    ForEachRow(tile, [&](const Extent& first) { FilterRow(first, tile.size[0]); });
  }

private:
  void FilterRow(const Extent& first, std::int64_t width) {
    const Volume& input = m_Task.inputs[0];
    const Box& box = input.box;
    auto* out = PixelsAt<Pixel>(m_Task.output, first);
    std::fill_n(out, width, m_Picker.Neutral());
    m_Rows.clear();
    if (m_Task.inputs.size() > 1) {
      m_Rows.push_back(PixelsAt<Pixel>(m_Task.inputs[1], first));
    }
    // The pixels before the one and from the other on have some offset that is outside.
    std::int64_t firstInside = 0;
    std::int64_t endInside = width;
    for (const Extent& offset : m_Offsets) {
      const Extent at = {first[0] + offset[0], first[1] + offset[1], first[2] + offset[2]};
      const bool hasRow =
          at[1] >= box.start[1] && at[1] < box.End(1) && at[2] >= box.start[2] && at[2] < box.End(2);
      const std::int64_t begin = hasRow ? std::clamp<std::int64_t>(box.start[0] - at[0], 0, width) : width;
      const std::int64_t end = std::clamp<std::int64_t>(box.End(0) - at[0], begin, width);
      firstInside = std::max(firstInside, begin);
      endInside = std::min(endInside, end);
      if (begin < end) {
        const Pixel* row = PixelsAt<Pixel>(input, {at[0] + begin, at[1], at[2]});
        end - begin == width ? m_Rows.push_back(row) : m_Picker.Fold(&row, 1, end - begin, out + begin);
      }
    }
    m_Picker.Fold(m_Rows.data(), m_Rows.size(), width, out);
    const auto addBoundary = [picker = m_Picker](Pixel pixel) { return picker.Pick(pixel, picker.boundary); };
    if (m_Picker.boundary != m_Picker.Neutral()) {
      std::transform(out, out + firstInside, out, addBoundary);
      std::transform(out + endInside, out + width, out + endInside, addBoundary);
    }
  }

  const std::vector<Extent>& m_Offsets;
  const Task& m_Task;
  Picker<Pixel> m_Picker;
  std::vector<const Pixel*> m_Rows;
};

/// Van Herk, Gil and Werman: a window is the end of one block of its own length and the start of the next.
template <typename Pixel>
class LineExtremumWorker {
public:
  LineExtremumWorker(const LineExtremum& line, const Task& task, const Extent& largestStrip)
      : m_Line(line),
        m_Task(task),
        m_Picker{line.isGreatest, ConvertPixel<Pixel>(line.boundary)},
        m_Outside(WidthOf(largestStrip), m_Picker.boundary),
        m_Running(WidthOf(largestStrip)) {}

  void operator()(const Box& strip) {
    const std::int64_t width = WidthOf(strip.size);
    const int axis = m_Line.axis;
    const auto along = [&](std::int64_t place) {
      Extent index = strip.start;
      index[axis] = place;
      return index;
    };
    const auto take = [&](std::int64_t place) {
      const Volume& input = m_Task.inputs[0];
      const bool isInside = place >= input.box.start[axis] && place < input.box.End(axis);
      const Pixel* row = isInside ? PixelsAt<Pixel>(input, along(place)) : m_Outside.data();
      m_Picker.Fold(&row, 1, width, m_Running.data());
    };
    const Pixel* running = m_Running.data();
    const auto result = [&](std::int64_t place) { return PixelsAt<Pixel>(m_Task.output, along(place)); };
    const std::int64_t radius = m_Line.radius;
    const std::int64_t end = strip.End(axis);
    for (std::int64_t block = strip.start[axis]; block < end; block += 2 * radius + 1) {
      std::fill(m_Running.begin(), m_Running.end(), m_Picker.Neutral());
      for (std::int64_t place = block + 2 * radius; place >= block; --place) {
        take(place - radius);
        if (place < end) {
          std::copy_n(running, width, result(place));
        }
      }
      std::fill(m_Running.begin(), m_Running.end(), m_Picker.Neutral());
      for (std::int64_t place = block + 1; place < std::min(block + 2 * radius + 1, end); ++place) {
        PrefetchAhead(m_Task.inputs[0], along(place + radius), width, axis);
        PrefetchRow(m_Task.output, along(place + 2 * radius + 1), width);
        take(place + radius);
        m_Picker.Fold(&running, 1, width, result(place));
      }
    }
  }

private:
  /// A strip along z may have several rows, if they follow each other in memory.
  std::int64_t WidthOf(const Extent& strip) const { return strip[0] * strip[3 - m_Line.axis]; }

  const LineExtremum& m_Line;
  const Task& m_Task;
  Picker<Pixel> m_Picker;
  std::vector<Pixel> m_Outside;
  std::vector<Pixel> m_Running;
};

/// Along x a scan cannot use neighbouring lanes, so each round joins four windows into one instead.
template <typename Pixel>
class RowWorker {
public:
  RowWorker(const LineExtremum& line, const Task& task, const Extent& largestBand)
      : m_Radius(line.radius),
        m_Task(task),
        m_Picker{line.isGreatest, ConvertPixel<Pixel>(line.boundary)},
        m_Rows(largestBand[0] + 2 * line.radius, 2) {}

  void operator()(const Box& band) {
    ForEachRow(band, [&](const Extent& first) { FilterRow(first, band.size[0]); });
  }

private:
  void FilterRow(const Extent& first, std::int64_t width) const {
    const Box wanted = Grow({first, {width, 1, 1}}, {m_Radius, 0, 0});
    Pixel* windows = m_Rows[0];
    Pixel* spare = m_Rows[1];
    PrefetchAhead(m_Task.inputs[0], first, width);
    PrefetchAhead(m_Task.output, first, width);
    m_Picker.Load(m_Task.inputs[0], wanted, windows);

    const std::int64_t span = 2 * m_Radius + 1;
    for (std::int64_t length = 1; length < span; length *= 4) {
      const std::int64_t joined = std::min(4 * length, span);
      const std::int64_t last = joined - length;
      const std::int64_t count = width + span - joined;
      const std::array<const Pixel*, 4> parts = {windows, windows + std::min(length, last),
                                                 windows + std::min(2 * length, last), windows + last};
      Pixel* out = joined == span ? PixelsAt<Pixel>(m_Task.output, first) : spare;
      m_Picker.Take(parts.data(), parts.size(), count, out);
      std::swap(windows, spare);
    }
  }

  std::int64_t m_Radius;
  const Task& m_Task;
  Picker<Pixel> m_Picker;
  RowBuffer<Pixel> m_Rows;
};

/// Up to here it is faster to take every pixel of a line than to take short rows one by one.
constexpr std::int64_t kLongestFlatRadius = 24;

Extremum ByOffsets(const LineExtremum& line) {
  Extremum extremum{line.isGreatest, line.boundary, {}};
  extremum.offsets.reserve(2 * line.radius + 1);
  for (std::int64_t offset = -line.radius; offset <= line.radius; ++offset) {
    extremum.offsets.emplace_back()[line.axis] = offset;
  }
  return extremum;
}

} // namespace

void Run(const Extremum& extremum, const Task& task, const Threads& threads) {
  // An offset along x leaves the image at one end of each row, and then takes a pass of its own.
  constexpr int kMostPasses = 8;
  const auto movesAlongX = [](const Extent& offset) { return offset[0] != 0; };
  if (HasShortRows(task) ||
      std::count_if(extremum.offsets.begin(), extremum.offsets.end(), movesAlongX) > kMostPasses) {
    FlatExtremum flat{extremum.isGreatest, extremum.boundary, extremum.Reach(), {}};
    flat.taps.reserve(extremum.offsets.size());
    for (const Extent& offset : extremum.offsets) {
      flat.taps.push_back({offset});
    }
    if (flat.Fits(task)) {
      return Run(flat, task, threads);
    }
  }
  const std::vector<Box> tiles = Split(task.box, {2048, 16, 32});
  VisitPixelType(task.output.format.type, [&](auto zero) {
    ForEachPiece<ExtremumWorker<decltype(zero)>>(tiles, extremum, task, threads);
  });
}

void Run(const LineExtremum& line, const Task& task, const Threads& threads) {
  const bool joinsRows =
      line.axis == 2 && HasWholeRows(task.inputs[0], task.box) && HasWholeRows(task.output, task.box);
  if (!joinsRows && HasShortRows(task) && line.radius <= kLongestFlatRadius) {
    return Run(ByOffsets(line), task, threads);
  }
  Extent limit = {1024, 1, 1};
  if (joinsRows && task.box.size[0] <= limit[0]) {
    constexpr std::int64_t kStripBytes = 4 << 10;
    limit[1] =
        DivideUp(kStripBytes, task.box.size[0] * static_cast<std::int64_t>(task.output.format.Bytes()));
  }
  limit[line.axis] = RoundUp(128, 2 * line.radius + 1); // Whole blocks, and enough strips in 2-D.
  VisitPixelType(task.output.format.type, [&](auto zero) {
    if (line.axis == 0) {
      ForEachPiece<RowWorker<decltype(zero)>>(Split(task.box, {4096, 64, 1}), line, task, threads);
    } else {
      ForEachPiece<LineExtremumWorker<decltype(zero)>>(Split(task.box, limit), line, task, threads);
    }
  });
}

} // namespace voxa::detail::cpu
