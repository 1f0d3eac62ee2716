#pragma once

#include "voxa/detail/Survey.h"

namespace voxa::detail {

inline constexpr std::size_t kMostPercentiles = 10001;

/// Exact, as NumPy defines them by default, and in the order asked; NaN if the sample is empty. Each is from
/// 0 to 100. The moments are those of the sample, which has no clip. It takes up to three passes, or six for
/// double.
std::vector<double> FindPercentiles(const Surveyor& surveyor, const Sample& sample, const Moments& moments,
                                    const std::vector<double>& percentiles);

} // namespace voxa::detail
