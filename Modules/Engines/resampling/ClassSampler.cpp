#include "Engines/resampling/ClassSampler.h"

#include <algorithm>
#include <cmath>

namespace voxa::detail::cpu {

void ClassSampler::Choose(const PlaceBuffer& indices, std::int64_t count, double* chosen) const {
  double* const isInside = m_Scratch[0];
  double* const values = m_Scratch[1];
  double* const best = m_Scratch[2];
  std::fill_n(chosen, count, 0);
  Source source = m_First;
  for (std::int64_t number = 0; number < m_Classes;
       ++number, source.image.host += source.image.MemberBytes()) {
    Sample(source, indices, count, number == 0 ? best : values, isInside);
    if (number > 0) {
      m_Samples.keepGreater(values, static_cast<double>(number), count, best, chosen);
    }
  }
  for (std::int64_t i = 0; i < count; ++i) {
    chosen[i] = isInside[i] != 0 ? chosen[i] : source.sampling.fill;
  }
}

bool ClassSampler::SuitsRow(const Triple& step) {
  constexpr double kRounding = 1e-12; // An oblique image's own axes come out no straighter.
  return std::abs(step[0]) <= kLongestStep && std::abs(step[1]) < kRounding && std::abs(step[2]) < kRounding;
}

/// Fills the blended rows, and the first two of the scratch with the best value and its class.
void ClassSampler::BlendRows(const Triple& row, std::int64_t first, std::int64_t columns) {
  const Volume& image = m_First.image;
  std::vector<std::size_t> offsets;
  std::vector<double> weights;
  for (int corner = 0; corner < 4; ++corner) {
    Extent pixel = {first, 0, 0};
    double weight = 1;
    for (const int axis : {1, 2}) {
      const int isAfter = corner >> (axis - 1) & 1;
      const double fraction = row[axis] - std::floor(row[axis]);
      pixel[axis] = Floor(row[axis]) + isAfter;
      weight *= isAfter != 0 ? fraction : 1 - fraction;
    }
    if (weight != 0) {
      offsets.push_back(image.ByteOffset(pixel));
      weights.push_back(weight);
    }
  }

  const std::array<double*, 4> loaded = {m_Scratch[2], m_Scratch[3], m_Scratch[4], m_Scratch[5]};
  for (std::int64_t number = 0; number < m_Classes; ++number) {
    for (std::size_t corner = 0; corner < offsets.size(); ++corner) {
      m_Rows.load(image.host + number * image.MemberBytes() + offsets[corner], image.format.type, columns, 1,
                  loaded[corner]);
    }
    double* const blended = (*m_Blended)[number];
    m_Rows.sum(loaded.data(), weights.data(), weights.size(), columns, blended);
    if (number == 0) {
      std::copy_n(blended, columns, m_Scratch[0]);
      std::fill_n(m_Scratch[1], columns, 0);
    } else {
      m_Samples.keepGreater(blended, static_cast<double>(number), columns, m_Scratch[0], m_Scratch[1]);
    }
  }
}

void ClassSampler::ChooseAlongRow(const PlaceBuffer& indices, const Triple& row, std::int64_t count,
                                  double* chosen) {
  const Sampling& sampling = m_First.sampling;
  const Box& box = m_First.bounds;
  const Domain domain(box);
  const auto placed = [&](double index, int axis) {
    const bool isNearest =
        sampling.exceptions[axis].value_or(sampling.interpolation) == Interpolation::Nearest;
    return std::fmin(
        std::fmax(isNearest ? std::floor(index + 0.5) : index, static_cast<double>(box.start[axis])),
        static_cast<double>(box.End(axis) - 1));
  };
  const double* const along = indices.Get()[0];
  const auto [least, greatest] = std::minmax({placed(along[0], 0), placed(along[count - 1], 0)});
  const std::int64_t first = Floor(least);
  if (!m_Blended) {
    m_Blended.emplace(std::min(kMostColumns, box.size[0]), m_Classes);
  }
  BlendRows({0, placed(row[1], 1), placed(row[2], 2)}, first, -Floor(-greatest) + 1 - first);

  const double* const winners = m_Scratch[1];
  for (std::int64_t i = 0; i < count; ++i) {
    const double x = placed(along[i], 0);
    const double fraction = x - static_cast<double>(Floor(x));
    const std::int64_t column = Floor(x) - first;
    chosen[i] = domain.Holds({along[i], row[1], row[2]}) ? winners[column] : sampling.fill;
    if (fraction > 0 && winners[column] != winners[column + 1] && domain.Holds({along[i], row[1], row[2]})) {
      double best = -HUGE_VAL;
      for (std::int64_t number = 0; number < m_Classes && !std::isnan(best); ++number) {
        const double* pair = (*m_Blended)[number] + column;
        if (const double value = pair[0] * (1 - fraction) + pair[1] * fraction; !(value <= best)) {
          best = value;
          chosen[i] = static_cast<double>(number);
        }
      }
    }
  }
}

} // namespace voxa::detail::cpu
