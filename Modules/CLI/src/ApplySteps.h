#pragma once

#include <string>
#include <vector>

#include "Commands.h"
#include "Image.h"

namespace voxa::detail::cli {

/// What the steps did to one image.
struct Outcome : Chain::Result {
  std::vector<std::string> warnings;
  bool isMask = false;
  bool keepsScale = true;                     ///< The values are on the input's scale.
  std::shared_ptr<const Alignment> alignment; ///< Of the last step that registers.
  Image moving;                               ///< The header of that step's input.
  double deviceSaving = 0;                    ///< The seconds that a started GPU should save.
};

/// As a number that cannot overflow.
double BytesOfSamples(const Image& header);

/// The back end and the device that the request asks for.
BackendRequest BackendOf(const FilterRequest& request);

/// Converts an image as the request asks and runs its steps, on each component or time point alone.
///
/// An image without samples is only described, which finds most errors and gives the result's layout. The
/// image is taken, so that its memory is freed as early as can be.
Image ApplySteps(Image image, const FilterRequest& request, Outcome& outcome);

} // namespace voxa::detail::cli
