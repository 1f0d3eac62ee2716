#pragma once

#include "voxa/detail/Operation.h"

/// The filters that work on connected parts and on labels, as stock ITK has them. Where one is not `isFull`,
/// only pixels that share a face are neighbours.
namespace voxa::detail {

/// Numbers the connected parts of the pixels that are not 0, within any mask, by their first pixels. The
/// numbers count from 0 and skip `background`. It tells `publish` how many there are, and throws Error if the
/// output's type does not hold that.
Operation ConnectedComponents(const ImageFacts& images, bool isFull, double background,
                              const std::optional<Array>& mask,
                              const std::function<void(std::uint64_t)>& publish);

struct Relabelling {
  std::uint64_t before;             ///< How many labels there were.
  std::vector<std::uint64_t> sizes; ///< Of the new ones.
};

/// Numbers the labels of at least `leastSize` pixels from 1, in their order or with the largest first.
Operation RelabelComponents(const ImageFacts& images, std::uint64_t leastSize, bool sortsBySize,
                            const std::function<void(const Relabelling&)>& publish);

/// The other pixels become `foreground`, unless they are connected with the image's border.
Operation FillBinaryHoles(const ImageFacts& images, bool isFull, double foreground);

/// The input is the marker. By dilation, the parts of the mask's foreground that hold none of the marker's
/// become `background`. By erosion, the parts of the rest of the mask that hold none of the rest of the
/// marker become `foreground`.
Operation ReconstructBinary(const ImageFacts& images, const Array& mask, bool isDilation, bool isFull,
                            double foreground, double background);

/// `inside` for the pixels from `lower` to `upper` that are connected with a seed, and else 0.
Operation GrowRegion(const ImageFacts& images, std::vector<Extent> seeds, double lower, double upper,
                     bool isFull, double inside);

/// The input is the marker. Throws Error where it is beyond the mask.
Operation Reconstruct(const ImageFacts& images, const Array& mask, bool isDilation, bool isFull);

/// Raises each pixel to the least level at which it is connected with the image's border.
Operation FillGreyHoles(const ImageFacts& images, bool isFull);

/// The pixels of the foreground that have no other neighbour become `background`.
Operation BinaryContour(const ImageFacts& images, bool isFull, double foreground, double background);

/// The same for each label.
Operation LabelContour(const ImageFacts& images, bool isFull, double background);

} // namespace voxa::detail
