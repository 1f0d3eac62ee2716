#pragma once

#include <itkRecursiveGaussianImageFilter.h>

#include <numeric>

#include "Parity.h"

namespace voxa::testing {

inline constexpr Sizes kRecursiveSizes = {4, 20000};

/// The absolute sum of a pass's weights, from stock's response to an impulse. Sigma is in pixels.
inline double RecursiveWeightSum(int order, double sigma) {
  using Image = itk::Image<double, 2>;
  const Box box{{}, {static_cast<std::int64_t>(24 * sigma) + 9, 1, 1}};
  Picture impulse{2, {PixelType::Float64}, {box}, box, std::vector<double>(box.Pixels())};
  impulse.values[impulse.values.size() / 2] = 1;
  const Picture response =
      RunStock<itk::RecursiveGaussianImageFilter<Image>>(WholeTrial("", impulse), [&](auto& filter) {
        filter.SetSigma(sigma);
        filter.SetOrder(static_cast<itk::GaussianOrderEnum>(order));
      });
  return std::accumulate(response.values.begin(), response.values.end(), 0.0,
                         [](double sum, double weight) { return sum + std::abs(weight); });
}

} // namespace voxa::testing
