#include "Engines/resampling/Sampler.h"

#include <hwy/base.h>

#include <algorithm>
#include <cmath>

#include "Engines/resampling/KernelRows.h"

namespace voxa::detail::cpu {
namespace {

template <typename Pixel>
double Nearest(const Pixel* pixels, const Box& box, const Triple& index) {
  Extent nearest{};
  for (int axis = 0; axis < 3; ++axis) {
    nearest[axis] = std::clamp(Floor(index[axis] + 0.5), box.start[axis], box.End(axis) - 1);
  }
  return pixels[box.Offset(nearest)];
}

/// The pixels about an index. A neighbour whose weight is 0 is not among them, since it may be NaN.
template <typename Pixel>
class Cell {
public:
  Cell(const Pixel* pixels, const Box& box, const Triple& index) : m_First(pixels) {
    std::int64_t stride = 1;
    for (int axis = 0; axis < 3; stride *= box.size[axis++]) {
      const std::int64_t before =
          std::clamp(Floor(index[axis] + kFloorNudge), box.start[axis], box.End(axis) - 1);
      m_Fractions[axis] = index[axis] - static_cast<double>(before);
      m_Steps[axis] = m_Fractions[axis] > 0 && before + 1 < box.End(axis) ? stride : 0;
      m_First += (before - box.start[axis]) * stride;
    }
  }

  /// Interpolates what `valueOf` makes of each pixel.
  template <typename ValueOf>
  double Mix(const ValueOf& valueOf) const {
    const auto mix = [&](int axis, const Pixel* first, const auto& read) {
      const double value = read(first);
      return m_Steps[axis] == 0 ? value : value + (read(first + m_Steps[axis]) - value) * m_Fractions[axis];
    };
    const auto pixel = [&](const Pixel* at) { return valueOf(*at); };
    const auto alongX = [&](const Pixel* at) { return mix(0, at, pixel); };
    const auto alongY = [&](const Pixel* at) { return mix(1, at, alongX); };
    return mix(2, m_First, alongY);
  }

  double Label() const {
    const auto [x, y, z] = m_Steps;
    const std::array<Pixel, 8> corners = {m_First[0], m_First[x],     m_First[y],     m_First[y + x],
                                          m_First[z], m_First[z + x], m_First[z + y], m_First[z + y + x]};
    if (std::count(corners.begin(), corners.end(), corners[0]) == 8) {
      return corners[0];
    }
    Pixel winner = 0;
    double best = 0;
    for (auto corner = corners.begin(); corner != corners.end(); ++corner) {
      const double share = std::find(corners.begin(), corner, *corner) != corner
                               ? -1
                               : Mix([&](Pixel pixel) { return pixel == *corner ? 1.0 : 0.0; });
      if (share > best || (share == best && share > 0 && *corner < winner)) {
        best = share;
        winner = *corner;
      }
    }
    return winner;
  }

private:
  const Pixel* m_First;
  Extent m_Steps{};
  Triple m_Fractions{};
};

template <typename Pixel>
double Linear(const Pixel* pixels, const Box& box, const Triple& index) {
  return Cell(pixels, box, index).Mix([](Pixel pixel) { return static_cast<double>(pixel); });
}

void SampleLabels(const Source& source, const PlaceBuffer& indices, std::int64_t count, double* out) {
  const Domain domain(source.bounds);
  VisitPixelType(source.image.format.type, [&](auto zero) {
    const auto* const pixels = reinterpret_cast<const decltype(zero)*>(source.image.host);
    for (std::int64_t i = 0; i < count; ++i) {
      const Triple index = indices.At(i);
      out[i] = domain.Holds(index) ? std::clamp(Cell(pixels, source.image.box, index).Label(),
                                                source.sampling.lower, source.sampling.upper)
                                   : source.sampling.fill;
    }
  });
}

} // namespace

void SnapIndices(const Source& source, const PlaceBuffer& indices, std::int64_t count) {
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<Interpolation> exception = source.sampling.exceptions[axis];
    const auto first = static_cast<double>(source.bounds.start[axis]);
    const auto last = static_cast<double>(source.bounds.End(axis) - 1);
    std::for_each_n(indices.Get()[axis], source.sampling.extends ? count : 0,
                    [&](double& index) { index = index > first ? std::min(index, last) : first; });
    std::for_each_n(indices.Get()[axis], exception ? count : 0, [&](double& index) {
      if (index >= first - 0.5 && index < last + 0.5) {
        index =
            std::clamp(exception == Interpolation::Nearest ? static_cast<double>(Floor(index + 0.5)) : index,
                       first, last);
      }
    });
  }
}

void Extrapolate(const Volume& image, const Sampling& sampling, const PlaceBuffer& indices,
                 std::int64_t count, double* const* rows) {
  const Domain domain(image.box);
  VisitPixelType(image.format.type, [&](auto zero) {
    for (std::int64_t i = 0; i < count; ++i) {
      if (const Triple index = indices.At(i); !domain.Holds(index)) {
        Extent nearest{};
        for (int axis = 0; axis < 3; ++axis) {
          nearest[axis] =
              Floor(std::fmin(std::fmax(index[axis] + 0.5, static_cast<double>(image.box.start[axis])),
                              static_cast<double>(image.box.End(axis) - 1)));
        }
        const auto* pixel = reinterpret_cast<const decltype(zero)*>(image.At(nearest));
        std::for_each_n(rows, image.format.components, [&](double* row) {
          row[i] = std::clamp<double>(*pixel++, sampling.lower, sampling.upper);
        });
      }
    }
  });
}

void Sample(const Source& source, const PlaceBuffer& indices, std::int64_t count, double* out,
            double* isInside) {
  const Sampling& sampling = source.sampling;
  const Volume& image = source.image;
  if (sampling.interpolation >= Interpolation::Gaussian) {
    return SampleGaussian(source, indices, count, out);
  }
  if (!sampling.ReadsNeighboursOnly()) {
    return KernelRows().sample(source, indices.Get(), count, out);
  }
  if (sampling.interpolation == Interpolation::Label) {
    return SampleLabels(source, indices, count, out);
  }
  const std::uint32_t groups = SampleRows().read(source, indices.Get(), count, out, isInside);
  VisitPixelType(image.format.type, [&](auto zero) {
    using Pixel = decltype(zero);
    const auto read = sampling.interpolation == Interpolation::Linear ? Linear<Pixel> : Nearest<Pixel>;
    for (std::uint32_t left = groups; left != 0; left &= left - 1) {
      const auto first = static_cast<std::int64_t>(hwy::Num0BitsBelowLS1Bit_Nonzero32(left)) * kSampleGroup;
      for (std::int64_t i = first; i < std::min(first + kSampleGroup, count); ++i) {
        if (std::isnan(out[i]) && isInside[i] != 0) {
          out[i] = std::clamp(read(reinterpret_cast<const Pixel*>(image.host), image.box, indices.At(i)),
                              sampling.lower, sampling.upper);
        }
      }
    }
  });
}

} // namespace voxa::detail::cpu
