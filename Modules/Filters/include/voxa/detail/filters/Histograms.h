#pragma once

#include <itkHistogram.h>

#include "voxa/detail/Survey.h"

namespace voxa::detail {

using StockHistogram = itk::Statistics::Histogram<double>;

inline constexpr std::size_t kMostBins = 1 << 20;

/// A histogram of one dimension, with stock's bins from `lower` to `upper`.
StockHistogram::Pointer MakeHistogram(std::size_t bins, double lower, double upper);

/// Adds the sample's values, but for NaN, each to the bin that stock's own search gives it. If there are
/// `bounds`, only those from the first to the second count.
void CountInto(StockHistogram& histogram, const Surveyor& surveyor, const Sample& sample,
               const std::optional<std::array<double, 2>>& bounds = {});

/// Adds one value so many times. Stock puts NaN in the middle bin.
void CountInto(StockHistogram& histogram, double value, std::uint64_t count);

} // namespace voxa::detail
