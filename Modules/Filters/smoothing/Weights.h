#pragma once

#include <cstdint>
#include <vector>

/// The weights of a window along one axis: an odd number of them, centred on the pixel.
namespace voxa::detail {

/// Those of stock ITK's discrete Gaussian, for a variance in pixels. They drift from a Gaussian's as it
/// widens, and above a sigma of 18.5 they are far from it.
std::vector<double> StockGaussianWeights(double variance, double maximumError, unsigned int maximumWidth);

/// Those of a discrete Gaussian of any width. They are stock's where those are within the maximum error.
std::vector<double> GaussianWeights(double variance, double maximumError);

/// Weights that give the same sums on a line of this length whose end pixels repeat, and reach no further
/// than from one end to the other.
std::vector<double> FoldedOnto(std::int64_t length, const std::vector<double>& weights);

inline std::int64_t RadiusOf(const std::vector<double>& weights) {
  return static_cast<std::int64_t>(weights.size() / 2);
}

/// The Gaussian's own values at whole pixels, up to 4 sigma, scaled to a sum of 1.
std::vector<double> SampledGaussianWeights(double sigma);

} // namespace voxa::detail
