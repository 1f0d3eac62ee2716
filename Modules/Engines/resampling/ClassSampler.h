#pragma once

#include <utility>

#include "Engines/resampling/Sampler.h"

namespace voxa::detail::cpu {

/// Finds which of several images, that follow each other in memory, is the greatest at each index.
class ClassSampler {
public:
  /// The source is the first of them.
  ClassSampler(Source source, std::int64_t classes) : m_First(std::move(source)), m_Classes(classes) {}

  /// At any indices.
  void Choose(const PlaceBuffer& indices, std::int64_t count, double* chosen) const;

  /// Whether ChooseAlongRow suits indices that move so far from one pixel to the next.
  static bool SuitsRow(const Triple& step);

  /// At indices that differ only along x. It blends the rows about them first, and then mostly finds that one
  /// class wins at both of an index's neighbours.
  void ChooseAlongRow(const PlaceBuffer& indices, const Triple& row, std::int64_t count, double* chosen);

private:
  static constexpr std::int64_t kLongestStep = 4;
  static constexpr std::int64_t kMostColumns = kLongestStep * kSampleRun + 4;

  void BlendRows(const Triple& row, std::int64_t first, std::int64_t columns);

  const RowFunctions<double>& m_Rows = Rows<double>();
  const SampleFunctions& m_Samples = SampleRows();
  Source m_First;
  std::int64_t m_Classes;
  RowBuffer<double> m_Scratch{kMostColumns, 6};
  std::optional<RowBuffer<double>> m_Blended; ///< A row for each class.
};

} // namespace voxa::detail::cpu
