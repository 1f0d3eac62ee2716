#pragma once

#include <cstdint>
#include <vector>

#include "voxa/detail/Operation.h"

namespace voxa::detail {

/// A flat structuring element.
struct Element {
  Extent radius{};
  std::vector<std::uint8_t> members; ///< 1 or 0 for each pixel within the radius, x fastest.
  bool isWholeWindow = false;        ///< Then it needs no members.
  /// Its radius before it was cut off at the image's size, if it was.
  // NOLINTNEXTLINE(readability-redundant-member-init): lets a braced list leave it out.
  std::optional<Extent> wholeRadius{};

  bool IsBox() const;
};

enum class Morph { Dilate, Erode };

/// Reads the input at each pixel plus each offset. `boundary` is the value outside the image.
Operation GreyMorphology(const ImageFacts& images, Morph morph, const Element& element, double boundary);

/// One and then the other: opening if erosion is first, or closing. With a safe border, the first result
/// reaches beyond the image by the element's radius. A mask has only 0 and 1, in UInt8.
Operation GreyPair(const ImageFacts& images, Morph first, const Element& element, bool hasSafeBorder,
                   bool isMask = false);

/// Reads it at each pixel minus each offset, as stock ITK does. Other labels stay, unless they are dilated
/// over.
Operation BinaryMorphology(const ImageFacts& images, Morph morph, Element element, double foreground,
                           double background, bool boundaryIsForeground);

/// As itk::SignedMaurerDistanceMapImageFilter names them.
struct DistanceParameters {
  double background = 0;
  bool useImageSpacing = true;
  bool isSquared = false;
  bool insideIsPositive = false;
};

Operation SignedDistance(const ImageFacts& images, const DistanceParameters& parameters);

} // namespace voxa::detail
