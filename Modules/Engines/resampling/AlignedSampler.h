#pragma once

#include <vector>

#include "Engines/resampling/Sampler.h"

namespace voxa::detail::cpu {

/// Interpolates a scalar image linearly where the output's rows run along its own, as when only the spacing
/// changes. A row of the input is interpolated along x once, and then serves each output row beside it.
class AlignedSampler {
public:
  /// A piece has at most `rows` rows in a slice, of `width` pixels.
  AlignedSampler(const Source& source, std::int64_t width, std::int64_t rows);

  static bool Suits(const Line& line) { return line.span[1] == 0 && line.span[2] == 0; }

  /// Call it whenever the shares change.
  void Forget() { m_Count = 0; }

  /// The values of a line that suits it. They last until the next call.
  const double* Sample(const Line& line, std::int64_t count);

private:
  /// The pixel before an index along one axis, and the weight of the next one.
  struct Place {
    std::int64_t before = 0;
    double fraction = 0;
  };

  std::optional<Place> PlaceOf(double index, int axis) const;
  void PlaceColumns(const Line& line, std::int64_t count);
  const double* AlongX(std::int64_t y, std::int64_t z);

  const Source& m_Source;
  std::int64_t m_Count = 0; ///< The columns are those of a line of so many pixels, with this start and span.
  double m_Start = 0;
  double m_Span = 0;
  std::int64_t m_Begin = 0; ///< Of those that are inside.
  std::int64_t m_End = 0;
  std::vector<std::array<std::int64_t, 2>> m_Columns; ///< The same one twice where the second has no weight.
  RowBuffer<double> m_Fractions;
  std::vector<std::optional<std::pair<std::int64_t, std::int64_t>>>
      m_Kept; ///< The y and z of each row in m_Rows.
  RowBuffer<double> m_Rows;
  RowBuffer<double> m_Mixed;
};

} // namespace voxa::detail::cpu
