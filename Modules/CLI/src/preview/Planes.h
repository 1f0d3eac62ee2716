#pragma once

#include <array>
#include <string>
#include <vector>

#include "Image.h"

namespace voxa::detail::cli {

using namespace formats;

/// A cut through an image's middle, turned as a radiologist would view it.
struct Plane {
  std::array<std::int64_t, 2> size{}; ///< Columns and rows.
  std::array<double, 2> spacing{};
  int channels = 1; ///< 3 for colour.
  std::vector<double> values;
  // NOLINTBEGIN(readability-redundant-member-init): lets a braced list leave them out.
  std::vector<double>
      labels{}; ///< If it has them, one for each pixel. Those other than 0 are drawn in colour.
  std::string caption{};
  std::string
      sides{}; ///< The letters for the patient's sides at its left and at its right, if those are known.
  // NOLINTEND(readability-redundant-member-init)
};

/// Axial, coronal and sagittal; or the one plane of a flat image. Vectors show their length, and a series its
/// first image.
std::vector<Plane> CutPlanes(const Image& image);

/// Gives the planes the labels of an image on their own grid.
void Overlay(std::vector<Plane>& planes, Image labels);

} // namespace voxa::detail::cli
