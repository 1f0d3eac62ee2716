// The steps that change which pixels an image has, or their order, and leave each one where it is in space.

#include <algorithm>
#include <cmath>

#include "Core/Environment.h"
#include "Engines/grid/Lattice.h"
#include "Filters/Pairing.h"
#include "Filters/StepParts.h"
#include "Filters/grid/MaskBounds.h"

namespace voxa::detail {
namespace {

constexpr double kLongestPaddedAxis = 1e9;

Operation Rearranging(const ImageFacts& images, const Rearrangement& rearrangement) {
  const auto [x, y, z] = ToTriple(rearrangement.bounds.size);
  if (x * y * z > 0x1p48 || std::max({x, y, z}) > kLongestPaddedAxis) {
    throw ArgumentError("the result would have more than 2^48 pixels, or a billion along an axis");
  }
  Grid grid = images;
  grid.size = rearrangement.bounds.size;
  grid.origin = ToPoint(static_cast<const Geometry&>(images))(ToTriple(rearrangement.SourceOf({})));
  for (int axis = 0; axis < 3; ++axis) {
    const int along = rearrangement.axes[axis];
    grid.spacing[axis] = images.spacing[along];
    for (int row = 0; row < 3; ++row) {
      grid.direction[row][axis] =
          images.direction[row][along] * static_cast<double>(rearrangement.steps[axis]) + 0;
    }
  }
  Operation operation = SingleNode(images, rearrangement);
  operation.grid = grid;
  return operation;
}

Operation Reframing(const ImageFacts& images, const Box& box, double fill) {
  return Rearranging(images, {{{}, box.size}, {0, 1, 2}, {1, 1, 1}, box.start, fill});
}

/// The box that the arguments give, with its margin.
Box ChosenBox(const ImageFacts& images, const Arguments& arguments) {
  Box box = images.Bounds();
  if (arguments.Has("to")) {
    if (arguments.Has("start") || arguments.Has("size")) {
      throw ArgumentError("give a mask or a box, but not both");
    }
    RequireSameGrid("the mask", arguments.Paired("to").grid, images);
    box = BoundsOfMask(arguments.Paired("to"));
    if (box.IsEmpty()) {
      throw ArgumentError("the mask is empty");
    }
  }
  const Extent start = arguments.Has("start") ? arguments.WholePerAxis("start", images) : Extent{};
  const Extent size = arguments.Has("size") ? arguments.WholePerAxis("size", images) : Extent{};
  for (int axis = 0; axis < images.dimension; ++axis) {
    if (arguments.Has("start") || arguments.Has("size")) {
      box.size[axis] = arguments.Has("size") ? size[axis] : images.size[axis] - start[axis];
      box.start[axis] = arguments.Has("start") ? start[axis] : (images.size[axis] - size[axis]) / 2;
    }
  }
  return Grow(box, arguments.WholePerAxis("margin", images));
}

std::string DescribeSpan(const Box& box, int axis) {
  return "from " + std::to_string(box.start[axis]) + " to before " + std::to_string(box.End(axis)) +
         " along axis " + std::to_string(axis);
}

Operation DescribeCrop(const ImageFacts& images, const Arguments& arguments, StepContext& /*context*/) {
  if (!arguments.Has("to") && !arguments.Has("start") && !arguments.Has("size")) {
    throw ArgumentError("give a box, with start or size, or a mask, with to");
  }
  const Box box = ChosenBox(images, arguments);
  const Extent margin = arguments.WholePerAxis("margin", images);
  const Box asked = Grow(box, {-margin[0], -margin[1], -margin[2]});
  for (int axis = 0; axis < images.dimension; ++axis) {
    if (asked.start[axis] < 0 || asked.End(axis) > images.size[axis] || asked.size[axis] < 1) {
      throw ArgumentError("the box runs " + DescribeSpan(asked, axis) + ", where the image has " +
                          std::to_string(images.size[axis]) + " pixels");
    }
  }
  return Reframing(images, Intersect(box, images.Bounds()), 0);
}

Operation DescribePad(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  Box box = ChosenBox(images, arguments);
  const Extent before = arguments.WholePerAxis("before", images);
  const Extent after = arguments.WholePerAxis("after", images);
  for (int axis = 0; axis < images.dimension; ++axis) {
    box.start[axis] -= before[axis];
    box.size[axis] += before[axis] + after[axis];
    if (arguments.Has("start") && (box.start[axis] > 0 || box.End(axis) < images.size[axis])) {
      throw ArgumentError("the box runs " + DescribeSpan(box, axis) + ", and so lacks some of the image's " +
                          std::to_string(images.size[axis]) + " pixels");
    }
  }
  return Reframing(images, Enclose(box, images.Bounds()), StorableValue("fill", images, arguments, context));
}

/// One of LPS's axes, and a way along it.
struct Heading {
  int axis;
  bool isReversed;
};

std::array<Heading, 3> ParseOrientation(const std::string& code) {
  const std::string letters = "lrpasi";
  std::array<Heading, 3> headings{};
  int seen = 0;
  for (std::size_t place = 0; place < 3 && code.size() == 3; ++place) {
    const auto letter = static_cast<int>(std::min(letters.find(ToLower(code)[place]), letters.size()));
    headings[place] = {letter / 2, letter % 2 == 1};
    seen |= 1 << headings[place].axis;
  }
  if (seen != 0b111) {
    throw ArgumentError("to must have one of R and L, one of A and P, and one of S and I, as in RAS");
  }
  return headings;
}

Operation DescribeReorient(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  if (context.contents.countsFromLastAxis) {
    throw ArgumentError("an array has no orientation; give an image");
  }
  const std::array<int, 3> nearest = NearestAxes(images.direction);
  Rearrangement rearrangement{images.Bounds()};
  int next = 0;
  // The axis that a 2-D image lacks stays last.
  for (const auto& [row, isReversed] : ParseOrientation(arguments.Has("to") ? arguments.Text("to") : "RAS")) {
    if (const int along = nearest[row]; along < images.dimension) {
      const bool flips = (images.direction[row][along] < 0) != isReversed;
      rearrangement.bounds.size[next] = images.size[along];
      rearrangement.axes[next] = along;
      rearrangement.steps[next] = flips ? -1 : 1;
      rearrangement.offsets[next++] = flips ? images.size[along] - 1 : 0;
    }
  }
  // Diffusion gradients are held in LPS. Files do not say whether other directions are, or follow the image's
  // axes.
  const std::string& oriented = context.contents.orientedData;
  const bool turns = rearrangement.axes != std::array{0, 1, 2} || rearrangement.steps != Extent{1, 1, 1};
  if (turns && !oriented.empty() && oriented != "diffusion gradients" && !arguments.Flag("keep-components")) {
    throw ArgumentError("it would change the image's axes but not its " + oriented +
                        "; give --keep-components if those are in physical space");
  }
  return Rearranging(images, rearrangement);
}

} // namespace

std::vector<Step> LatticeSteps() {
  const auto pixels = [](const char* name, const char* help, double least) {
    return Integer(name, help).PerAxis().In(kPixels).From(least, kLongestPaddedAxis);
  };
  const Declared start = pixels("start", "The index of the box's first pixel", -kLongestPaddedAxis)
                             .Otherwise("the box is centred");
  const Declared size = pixels("size", "The box's size", 1).Otherwise("up to the image's end");
  std::vector<Step> steps = {
      {"crop",
       "RegionOfInterest",
       "Cuts out a box, or the part that a mask covers",
       Yields::Same,
       {start, size, Paired("to", "A mask, whose bounding box is taken").ReadWhole().Otherwise("none"),
        pixels("margin", "Added round the box, as far as the image reaches", 0).Default(0)},
       DescribeCrop},
      {"pad",
       "ConstantPad",
       "Adds pixels round the image, so that it holds a box",
       Yields::Same,
       {pixels("margin", "Added round the box, which by default is the image", 0).Default(0),
        pixels("before", "Added at the start of each axis", 0).Default(0),
        pixels("after", "Added at the end of each axis", 0).Default(0), start, size,
        Paired("to", "A mask, whose bounding box is taken").ReadWhole().Otherwise("none"),
        Real("fill", "The value of the new pixels; may be NaN for real pixels")
            .In(kValues)
            .OrNaN()
            .Default(0)},
       DescribePad},
      {"reorient",
       "Orient",
       "Flips and permutes the axes, so that they point most nearly these ways",
       Yields::Same,
       {Declared(Parameter::Kind::Text, "to",
                 "Where the indices increase towards, as in nibabel. ITK's own codes mean the opposite")
            .Otherwise("RAS"),
        Flag("keep-components", "Move vectors and tensors without changing their values")},
       DescribeReorient}};
  for (Step& step : steps) {
    step.regrids = true;
  }
  return steps;
}

} // namespace voxa::detail
