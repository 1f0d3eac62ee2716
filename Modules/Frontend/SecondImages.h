#pragma once

#include "Filters/Steps.h"

namespace voxa::detail {

/// Gives a step an image as an argument. `unitFactor` turns the image's lengths into the unit of the image
/// that is filtered. It applies to the grid, and to the pixels of a displacement field, which must then be on
/// the host.
void AttachSecondImage(Arguments& arguments, const Parameter& parameter, SecondImage image,
                       double unitFactor);

/// The grid with its lengths multiplied by such a factor.
Grid InOtherUnit(Grid grid, double unitFactor);

} // namespace voxa::detail
