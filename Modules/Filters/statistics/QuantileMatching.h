#pragma once

#include "voxa/detail/Operation.h"

namespace voxa::detail {

/// Gives the image the exact quantiles of a reference of this name: so many beside the extremes, of all the
/// finite values or of those from the mean on. It has a survey.
Operation QuantileMatching(const ImageFacts& images, const Array& reference, const std::string& name,
                           std::size_t points, bool isAboveMean);

} // namespace voxa::detail
