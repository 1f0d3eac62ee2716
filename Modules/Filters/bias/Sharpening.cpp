#include "Filters/bias/Sharpening.h"

#include <itkMath.h>

#include <algorithm>
#include <cmath>

namespace voxa::detail {
namespace {

using Signal = std::vector<std::complex<double>>;

/// The least power of two that is twice the bins. Stock's logarithm is in float, which may double that again.
std::size_t PaddedLength(std::size_t bins) {
  return std::size_t{2} << std::lround(std::ceil(std::log(static_cast<float>(bins)) / std::log(2.0)));
}

/// It is centred on the first value, and wraps round. The width is in bins.
Signal CircularGaussian(std::size_t length, double fullWidth) {
  const double peak = 2 * std::sqrt(itk::Math::ln2 / itk::Math::pi) / fullWidth;
  Signal curve(length);
  for (std::size_t bin = 0; bin <= length / 2; ++bin) {
    const double widths = static_cast<double>(bin) / fullWidth;
    curve[bin] = curve[(length - bin) % length] =
        std::abs(widths) < 6 ? peak * std::exp2(-4 * widths * widths) : 0;
  }
  return curve;
}

} // namespace

std::vector<float> Sharpener::ExpectedValues(const std::vector<double>& histogram, float least,
                                             float binWidth, const N4Settings& settings) {
  const std::size_t length = PaddedLength(histogram.size());
  const std::size_t margin = (length - histogram.size()) / 2;
  if (!m_Transform || m_Transform->size() != length) {
    m_Transform.emplace(static_cast<int>(length));
  }
  Signal blur = CircularGaussian(length, settings.fullWidthAtHalfMaximum / binWidth);
  m_Transform->fwd_transform(blur); // It is even, so its spectrum is real.
  const auto filter = [&](Signal& signal, const auto& gainOf) {
    m_Transform->fwd_transform(signal);
    std::transform(signal.begin(), signal.end(), blur.begin(), signal.begin(),
                   [&](const auto& part, const auto& ofBlur) { return part * gainOf(ofBlur.real()); });
    m_Transform->bwd_transform(signal);
  };

  Signal signal(length);
  std::copy(histogram.begin(), histogram.end(), &signal[margin]);
  filter(signal, [&](double gain) { return gain / (gain * gain + settings.wienerNoise); });
  // The sharp histogram and its first moment are blurred again at once, as the two parts of one signal.
  for (std::size_t bin = 0; bin < length; ++bin) {
    const double count = std::max(signal[bin].real(), 0.0);
    signal[bin] = {count,
                   count * (least + (static_cast<double>(bin) - static_cast<double>(margin)) * binWidth)};
  }
  filter(signal, [](double gain) { return gain; });

  std::vector<float> expected(histogram.size());
  std::transform(&signal[margin], &signal[margin] + histogram.size(), expected.begin(), [](const auto& sums) {
    return static_cast<float>(sums.real() != 0 ? sums.imag() / sums.real() : 0);
  });
  return expected;
}

} // namespace voxa::detail
