#pragma once

#include <map>

#include "Image.h"

/// The keys of a 3D Slicer segmentation.
namespace voxa::detail::formats {

bool HasSegmentKeys(const Image& image);

/// By their labels, for a segmentation of one layer.
std::map<double, std::string> SegmentNames(const Image& image);

/// What becomes of an extent that is larger than its segment, as those that 3D Slicer writes may be.
enum class LooseExtents { Keep, Tighten };

/// Makes those that describe the grid, or where each segment lies, true of the image's samples.
void UpdateSegmentKeys(Image& image, LooseExtents loose);

void DropSegmentKeys(Image& image);

} // namespace voxa::detail::formats
