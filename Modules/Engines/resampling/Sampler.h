#pragma once

#include "Backends/CPU/Rows.h"
#include "Engines/resampling/SampleRows.h"
#include "voxa/detail/Volume.h"

namespace voxa::detail::cpu {

class PlaceBuffer {
public:
  Places Get() const { return {m_Rows[0], m_Rows[1], m_Rows[2]}; }
  Triple At(std::int64_t i) const { return {m_Rows[0][i], m_Rows[1][i], m_Rows[2][i]}; }
  void Set(std::int64_t i, const Triple& place) const {
    for (int axis = 0; axis < 3; ++axis) {
      m_Rows[axis][i] = place[axis];
    }
  }

private:
  RowBuffer<double> m_Rows{kSampleRun, 3};
};

/// The indices at which an image has a value.
class Domain {
public:
  explicit Domain(const Box& bounds) : m_Start(ToTriple(bounds.start)), m_Size(ToTriple(bounds.size)) {}

  bool Holds(const Triple& index) const {
    const auto along = [&](int axis) {
      return index[axis] >= m_Start[axis] - 0.5 && index[axis] < m_Start[axis] + m_Size[axis] - 0.5;
    };
    return along(0) && along(1) && along(2);
  }

private:
  Triple m_Start;
  Triple m_Size;
};

/// Rounds down a number that fits the result.
inline std::int64_t Floor(double value) {
  const auto truncated = static_cast<std::int64_t>(value);
  return truncated - (static_cast<double>(truncated) > value ? 1 : 0);
}

/// Rounds the indices along the axes that are read as Nearest, and keeps them between the edge pixels along
/// those that a kernel reads as Linear, or where the image extends.
void SnapIndices(const Source& source, const PlaceBuffer& indices, std::int64_t count);

/// Reads an image at a run of continuous indices, always into double. Both rows need RowBuffer's room. For
/// Nearest and Linear, `isInside` becomes 1 or 0.
void Sample(const Source& source, const PlaceBuffer& indices, std::int64_t count, double* out,
            double* isInside);

/// Sample, for either Gaussian.
void SampleGaussian(const Source& source, const PlaceBuffer& indices, std::int64_t count, double* out);

/// Sample, into a row for each component.
void SampleVectors(const Source& source, const PlaceBuffer& indices, std::int64_t count, double* const* rows);

/// Where an index is outside the image, each row takes its component of the nearest pixel.
void Extrapolate(const Volume& image, const Sampling& sampling, const PlaceBuffer& indices,
                 std::int64_t count, double* const* rows);

} // namespace voxa::detail::cpu
