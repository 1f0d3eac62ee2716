#pragma once

#include "Filters/Steps.h"

/// Checks of the second images whose pixels or volumes pair with the input's. Each throws ArgumentError,
/// which names the argument and the difference.
namespace voxa::detail {

/// Their corners must agree within a thousandth of a pixel.
void RequireSameGrid(const std::string& name, const Grid& other, const Grid& grid);

/// It must have one volume, or one for each of the input's.
void RequireSameVolumes(const std::string& name, const PairedImage& image, const Contents& contents);

/// Checks the volumes, and has the context supply them. The operation must add the result as its next second
/// image.
Array UseVolumes(const std::string& name, const PairedImage& image, StepContext& context);

/// The same, for an image that must also have the input's grid.
Array UsePaired(const std::string& name, const PairedImage& image, const Grid& grid, StepContext& context);

/// Tells the context that the step joins the components, or else the series, and returns how many values that
/// joins. With no choice it is those that the image has.
std::int64_t JoinChannels(std::optional<bool> joinsComponents, StepContext& context);

/// The smallest type that numbers so many.
constexpr PixelType TypeOfClasses(std::int64_t count) {
  return count <= 1 << 8 ? PixelType::UInt8 : count <= 1 << 16 ? PixelType::UInt16 : PixelType::UInt32;
}

} // namespace voxa::detail
