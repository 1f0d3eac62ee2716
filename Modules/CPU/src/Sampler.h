#pragma once

#include "Rows.h"
#include "voxa/detail/Volume.h"

namespace voxa::detail::cpu {

/// How many pixels are resampled at a time. Their rows stay in the first-level cache.
inline constexpr std::int64_t kSampleRun = 128;

class PlaceBuffer {
public:
  Places Get() const { return {m_Rows[0], m_Rows[1], m_Rows[2]}; }
  Triple At(std::int64_t i) const { return {m_Rows[0][i], m_Rows[1][i], m_Rows[2][i]}; }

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

/// Reads an image at runs of continuous indices. `Work` is float or double.
template <typename Work>
class Sampler {
public:
  /// `image` is as much of `bounds` as will be read.
  Sampler(const Sampling& sampling, const Volume& image, const Box& bounds);

  void operator()(const PlaceBuffer& indices, std::int64_t count, Work* out) const;

private:
  template <typename Pixel>
  void Sample(const PlaceBuffer& indices, std::int64_t count, Work* out) const;

  /// These leave NaN where a pixel needs more care. The second says whether any does.
  template <typename Pixel>
  void PickInside(const PlaceBuffer& indices, std::int64_t count, Work* out) const;
  template <typename Pixel>
  bool InterpolateInside(const PlaceBuffer& indices, std::int64_t count, Work* out) const;

  const RowFunctions<Work>& m_Rows = Rows<Work>();
  Sampling m_Sampling;
  const Volume& m_Image;
  Domain m_Domain;
  RowBuffer<double> m_Offsets{kSampleRun, 1};
  RowBuffer<Work> m_Fractions{kSampleRun, 3};
  RowBuffer<Work> m_Pairs{2 * kSampleRun, 4};
};

} // namespace voxa::detail::cpu
