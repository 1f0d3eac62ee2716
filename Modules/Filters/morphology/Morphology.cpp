#include "voxa/detail/filters/Morphology.h"

#include <algorithm>
#include <functional>

#include "Engines/distance/Distance.h"
#include "Filters/morphology/Elements.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/filters/Pointwise.h"

namespace voxa::detail {

Operation GreyMorphology(const ImageFacts& images, Morph morph, const Element& element, double boundary) {
  Operation operation(images.input);
  AddElement(operation, {morph == Morph::Dilate, boundary, {}}, element, images.size);
  AddConversion(operation, images.output);
  return operation;
}

Operation GreyPair(const ImageFacts& images, Morph first, const Element& element, bool hasSafeBorder,
                   bool isMask) {
  const auto extremum = [&](bool isGreatest) {
    return Extremum{
        isGreatest, isGreatest ? Traits(images.input).lowest : Traits(images.input).highest, {{}}};
  };
  const bool dilatesFirst = first == Morph::Dilate;
  const Extent border = hasSafeBorder ? element.radius : Extent{};
  const Extent size = Grow(images.Bounds(), border).size;
  Operation operation(images.input);
  AddElement(operation, extremum(dilatesFirst), element, size, isMask, hasSafeBorder);
  AddElement(operation, extremum(!dilatesFirst), element, size, isMask);
  for (Node& node : operation.nodes) {
    std::transform(border.begin(), border.end(), node.margin.begin(), node.margin.begin(), std::plus());
  }
  AddConversion(operation, images.output);
  return operation;
}

Operation BinaryMorphology(const ImageFacts& images, Morph morph, Element element, double foreground,
                           double background, bool boundaryIsForeground) {
  if (images.input != images.output) {
    throw NotAccelerated(
        "its input and output pixel types differ, and stock ITK mixes them when it compares labels");
  }
  std::reverse(element.members.begin(), element.members.end());
  const Extent margin = boundaryIsForeground == (morph == Morph::Dilate) ? element.radius : Extent{};
  if (auto bits =
          InBits({true, foreground, background, {}, margin, boundaryIsForeground}, element, {morph})) {
    return SingleNode(images, std::move(*bits));
  }
  Operation operation(images.input);
  AddThreshold(operation, {foreground, foreground, 1, 0}, PixelType::UInt8);
  AddElement(operation, {morph == Morph::Dilate, boundaryIsForeground ? 1.0 : 0.0, {}}, element, images.size,
             true);
  operation.Add(Relabel{Relabel::Kind::OneLabel, foreground, background}, {0, operation.Last()},
                {images.input});
  return operation;
}

Operation SignedDistance(const ImageFacts& images, const DistanceParameters& parameters) {
  if (Traits(images.output).isInteger) {
    throw NotAccelerated("stock ITK truncates the spacing, and overflows, in an integer output");
  }
  if (*std::max_element(images.size.begin(), images.size.end()) > Envelope::kLongestLine) {
    throw NotAccelerated("the image has more than 65535 pixels along an axis");
  }
  const auto spacing = [&](int axis) { return parameters.useImageSpacing ? images.NonZeroSpacing(axis) : 1; };
  Operation operation = SingleNode(images, BorderDistance{parameters.background, spacing(0)});
  for (int axis = 1; axis < images.dimension; ++axis) {
    const bool isLast = axis + 1 == images.dimension;
    operation.Add(Envelope{axis, spacing(axis), isLast, isLast && !parameters.isSquared,
                           isLast && parameters.insideIsPositive, isLast && !images.repeatsQuirks},
                  {operation.Last()}, {images.output});
  }
  return operation;
}

} // namespace voxa::detail
