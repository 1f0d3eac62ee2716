#pragma once

#include <vnl/algo/vnl_fft_1d.h>

#include <complex>
#include <optional>
#include <vector>

#include "voxa/detail/filters/BiasField.h"

namespace voxa::detail {

/// N3's model of a bias field (Sled, Zijdenbos and Evans, 1998): it blurs the histogram of the logarithms
/// with a Gaussian.
class Sharpener {
public:
  /// Undoes that blur, and gives for each bin the true value that a pixel there is expected to have.
  std::vector<float> ExpectedValues(const std::vector<double>& histogram, float least, float binWidth,
                                    const N4Settings& settings);

private:
  std::optional<vnl_fft_1d<double>> m_Transform;
};

} // namespace voxa::detail
