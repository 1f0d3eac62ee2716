#include "voxa/detail/operations/Morphology.h"

#include <cmath>

#include "steps/Groups.h"

namespace voxa::detail {
namespace {

enum class Shape { Ball, Box, Cross };

/// The shapes of itk::FlatStructuringElement. Its ball reaches half a pixel beyond the radius.
Element MakeElement(const ImageFacts& images, const Arguments& arguments) {
  Element element{arguments.Radius(images), {}};
  if (WindowPixels(element.radius) > 1e9) {
    throw ArgumentError("radius is too large: the window would have more than a billion pixels");
  }
  const auto shape = static_cast<Shape>(arguments.Number("shape"));
  const Box window = Grow({{}, {1, 1, 1}}, element.radius);
  element.members.resize(window.Pixels(), 1);
  for (std::int64_t pixel = 0; pixel < window.Pixels() && shape != Shape::Box; ++pixel) {
    double squared = 0;
    int axesLeft = 0;
    for (std::int64_t axis = 0, rest = pixel; axis < 3; rest /= window.size[axis++]) {
      const auto offset = static_cast<double>(rest % window.size[axis] + window.start[axis]);
      squared += std::pow(offset / (static_cast<double>(element.radius[axis]) + 0.5), 2);
      axesLeft += offset != 0 ? 1 : 0;
    }
    element.members[pixel] = (shape == Shape::Ball ? squared <= 1 : axesLeft <= 1) ? 1 : 0;
  }
  return element;
}

double Label(const std::string& name, const ImageFacts& images, const Arguments& arguments) {
  const double label = arguments.Number(name);
  if (Traits(images.input).isInteger && AsStored(label, images.input) != label) {
    throw ArgumentError(name + " is " + FormatNumber(label) + ", which is no value of " +
                        TypeName(images.input));
  }
  return AsStored(label, images.input);
}

template <Morph Way>
Operation DescribeGrey(const ImageFacts& images, const Arguments& arguments, bool /*isItkExact*/) {
  const PixelTraits& type = Traits(images.input);
  return GreyMorphology(images, Way, MakeElement(images, arguments),
                        Way == Morph::Dilate ? type.lowest : type.highest);
}

template <Morph First>
Operation DescribePair(const ImageFacts& images, const Arguments& arguments, bool /*isItkExact*/) {
  return GreyPair(images, First, MakeElement(images, arguments), true);
}

template <Morph Way>
Operation DescribeBinary(const ImageFacts& images, const Arguments& arguments, bool /*isItkExact*/) {
  return BinaryMorphology(images, Way, MakeElement(images, arguments), Label("foreground", images, arguments),
                          Label("background", images, arguments), Way == Morph::Erode);
}

Operation DescribeDistance(const ImageFacts& images, const Arguments& arguments, bool /*isItkExact*/) {
  return SignedDistance(images, {Label("background", images, arguments), true, arguments.Flag("squared"),
                                 arguments.Flag("inside-positive")});
}

} // namespace

std::vector<Step> MorphologySteps() {
  const Declared shape = Choice("shape", "The window's shape", {"ball", "box", "cross"});
  const std::vector<Parameter> binary = {Radius(), shape,
                                         Real("foreground", "The label to work on").In(kValues).Default(1),
                                         Real("background", "What replaces it").In(kValues).Default(0)};
  return {
      {"dilate",
       "GrayscaleDilate",
       "The greatest pixel in the window",
       Yields::Same,
       {Radius(), shape},
       DescribeGrey<Morph::Dilate>},
      {"erode",
       "GrayscaleErode",
       "The least pixel in the window",
       Yields::Same,
       {Radius(), shape},
       DescribeGrey<Morph::Erode>},
      {"opening",
       "GrayscaleMorphologicalOpening",
       "Erodes, then dilates: removes bright detail",
       Yields::Same,
       {Radius(), shape},
       DescribePair<Morph::Erode>},
      {"closing",
       "GrayscaleMorphologicalClosing",
       "Dilates, then erodes: removes dark detail",
       Yields::Same,
       {Radius(), shape},
       DescribePair<Morph::Dilate>},
      {"binary-dilate", "BinaryDilate", "Grows one label over any others", Yields::Same, binary,
       DescribeBinary<Morph::Dilate>, Components::One, Takes::Stored},
      {"binary-erode", "BinaryErode", "Shrinks one label, and leaves the others", Yields::Same, binary,
       DescribeBinary<Morph::Erode>, Components::One, Takes::Stored},
      {"distance-map",
       "SignedMaurerDistanceMap",
       "The distance to the object's border pixels, in physical units; negative inside",
       Yields::Float,
       {Real("background", "Any other value is the object").In(kValues).Default(0),
        Flag("squared", "Give its square, with the sign"), Flag("inside-positive", "Turn the sign round")},
       DescribeDistance,
       Components::One,
       Takes::Stored},
  };
}

} // namespace voxa::detail
