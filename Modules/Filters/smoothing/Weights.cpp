#include "Filters/smoothing/Weights.h"

#include <itkGaussianOperator.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace voxa::detail {
namespace {

/// exp(-variance) times the modified Bessel functions of the variance, from order 0 until they vanish. The
/// ratios of neighbouring orders are stable when found downwards, and the sum of all weights fixes the scale.
std::vector<double> WholeGaussianHalf(double variance) {
  std::vector<double> half(static_cast<std::size_t>(10 * std::sqrt(variance)) + 20);
  double ratio = 0;
  for (std::size_t order = half.size() - 1; order > 0; --order) {
    half[order] = ratio = 1 / (2 * static_cast<double>(order) / variance + ratio);
  }
  half[0] = 1;
  std::partial_sum(half.begin(), half.end(), half.begin(), std::multiplies());
  const double total = 2 * std::accumulate(half.rbegin(), half.rend(), 0.0) - 1;
  std::transform(half.begin(), half.end(), half.begin(), [=](double weight) { return weight / total; });
  return half;
}

/// Both sides up to a radius, scaled to a sum of 1.
std::vector<double> CutAt(std::int64_t radius, std::vector<double> half) {
  half.resize(radius + 1);
  std::vector<double> weights(half.rbegin(), half.rend() - 1);
  weights.insert(weights.end(), half.begin(), half.end());
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::transform(weights.begin(), weights.end(), weights.begin(),
                 [=](double weight) { return weight / total; });
  return weights;
}

} // namespace

std::vector<double> StockGaussianWeights(double variance, double maximumError, unsigned int maximumWidth) {
  itk::GaussianOperator<double, 1> kernel;
  kernel.SetVariance(variance);
  kernel.SetMaximumError(maximumError);
  kernel.SetMaximumKernelWidth(maximumWidth);
  kernel.CreateDirectional();
  return {kernel.Begin(), kernel.End()};
}

std::vector<double> GaussianWeights(double variance, double maximumError) {
  constexpr double kSurelyRightInStock = 5 * 5;
  constexpr double kSurelyWrongInStock = 18.5 * 18.5;
  constexpr unsigned kUnlimitedWidth = 1 << 16;
  if (variance <= kSurelyRightInStock) {
    return StockGaussianWeights(variance, maximumError, kUnlimitedWidth);
  }
  const std::vector<double> half = WholeGaussianHalf(variance);
  if (variance < kSurelyWrongInStock) {
    std::vector<double> stock = StockGaussianWeights(variance, maximumError, kUnlimitedWidth);
    const std::vector<double> right = CutAt(RadiusOf(stock), half);
    if (std::inner_product(stock.begin(), stock.end(), right.begin(), 0.0, std::plus(),
                           [](double a, double b) { return std::abs(a - b); }) <= maximumError / 10) {
      return stock;
    }
  }
  // What is left out is also added to the rest, so the tail is well below the error that is allowed.
  std::size_t radius = half.size() - 1;
  double tail = 2 * half[radius];
  while (tail <= maximumError / 10) {
    tail += 2 * half[--radius];
  }
  return CutAt(static_cast<std::int64_t>(radius), half);
}

std::vector<double> SampledGaussianWeights(double sigma) {
  std::vector<double> half = {1};
  for (std::int64_t tap = 1; tap <= std::llround(4 * sigma); ++tap) {
    half.push_back(std::exp(-0.5 * std::pow(static_cast<double>(tap) / sigma, 2)));
  }
  return CutAt(static_cast<std::int64_t>(half.size()) - 1, half);
}

std::vector<double> FoldedOnto(std::int64_t length, const std::vector<double>& weights) {
  const std::int64_t radius = std::min(RadiusOf(weights), length - 1);
  std::vector<double> folded(2 * radius + 1);
  for (std::int64_t tap = -RadiusOf(weights); tap <= RadiusOf(weights); ++tap) {
    folded[radius + std::clamp(tap, -radius, radius)] += weights[RadiusOf(weights) + tap];
  }
  return folded;
}

} // namespace voxa::detail
