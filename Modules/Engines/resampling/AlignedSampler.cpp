#include "Engines/resampling/AlignedSampler.h"

#include <algorithm>

namespace voxa::detail::cpu {

AlignedSampler::AlignedSampler(const Source& source, std::int64_t width, std::int64_t rows)
    : m_Source(source),
      m_Columns(width),
      m_Fractions(width, 1),
      m_Kept(source.bounds.size[2] == 1 ? 4 : 2 * (2 * rows + 1)),
      m_Rows(width, static_cast<std::int64_t>(m_Kept.size())),
      m_Mixed(width, 2) {}

std::optional<AlignedSampler::Place> AlignedSampler::PlaceOf(double index, int axis) const {
  const Sampling& sampling = m_Source.sampling;
  const auto first = static_cast<double>(m_Source.bounds.start[axis]);
  const auto last = static_cast<double>(m_Source.bounds.End(axis) - 1);
  if (!sampling.extends && !(index >= first - 0.5 && index < last + 0.5)) {
    return std::nullopt;
  }
  index = index > first ? std::min(index, last) : first;
  if (sampling.exceptions[axis] == Interpolation::Nearest) {
    return Place{Floor(index + 0.5)};
  }
  const std::int64_t before = Floor(index + kFloorNudge);
  return Place{before, std::max(index - static_cast<double>(before), 0.0)};
}

void AlignedSampler::PlaceColumns(const Line& line, std::int64_t count) {
  m_Count = m_Begin = count;
  m_End = 0;
  m_Start = line.start[0];
  m_Span = line.span[0];
  std::fill(m_Kept.begin(), m_Kept.end(), std::nullopt);
  for (std::int64_t i = 0; i < count; ++i) {
    if (const std::optional<Place> place = PlaceOf(m_Start + line.shares[i] * m_Span, 0)) {
      m_Begin = std::min(m_Begin, i);
      m_End = i + 1;
      const std::int64_t column = place->before - m_Source.image.box.start[0];
      m_Columns[i] = {column, column + (place->fraction > 0 ? 1 : 0)};
      m_Fractions[0][i] = place->fraction;
    }
  }
}

const double* AlignedSampler::AlongX(std::int64_t y, std::int64_t z) {
  // The four rows about an index have four different places.
  const Volume& image = m_Source.image;
  const std::size_t kept = (2 * (y - image.box.start[1]) + (z & 1)) % m_Kept.size();
  double* const out = m_Rows[static_cast<std::int64_t>(kept)];
  if (m_Kept[kept] != std::pair(y, z)) {
    m_Kept[kept] = {y, z};
    VisitPixelType(image.format.type, [&](auto zero) {
      const auto* const pixels =
          reinterpret_cast<const decltype(zero)*>(image.At({image.box.start[0], y, z}));
      const double* const fractions = m_Fractions[0];
      for (std::int64_t i = m_Begin; i < m_End; ++i) {
        const auto [before, after] = m_Columns[i];
        const double value = pixels[before];
        out[i] = before == after ? value : value + (pixels[after] - value) * fractions[i];
      }
    });
  }
  return out;
}

const double* AlignedSampler::Sample(const Line& line, std::int64_t count) {
  if (count != m_Count || line.start[0] != m_Start || line.span[0] != m_Span) {
    PlaceColumns(line, count);
  }
  const Sampling& sampling = m_Source.sampling;
  const std::optional<Place> y = PlaceOf(line.start[1], 1);
  const std::optional<Place> z = PlaceOf(line.start[2], 2);
  double* const out = m_Mixed[0];
  if (!y || !z || m_Begin >= m_End) {
    std::fill_n(out, count, sampling.fill);
    return out;
  }

  // A neighbour whose weight is 0 is not read, since it may be NaN.
  const SampleFunctions& rows = SampleRows();
  const auto mix = [&](const Place& place, const auto& read, double* to) -> const double* {
    const double* const before = read(place.before);
    if (place.fraction == 0) {
      return before;
    }
    rows.mix(before, read(place.before + 1), place.fraction, count, to);
    return to;
  };
  const auto alongY = [&](std::int64_t slice) {
    return mix(
        *y, [&](std::int64_t row) { return AlongX(row, slice); }, m_Mixed[slice - z->before]);
  };
  rows.clamp(mix(*z, alongY, out), sampling.lower, sampling.upper, count, out);
  std::fill(out, out + m_Begin, sampling.fill);
  std::fill(out + m_End, out + count, sampling.fill);
  return out;
}

} // namespace voxa::detail::cpu
