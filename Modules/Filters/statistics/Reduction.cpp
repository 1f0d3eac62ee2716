#include <algorithm>

#include "Engines/statistics/Fold.h"
#include "Filters/StepParts.h"
#include "Filters/pointwise/Formulas.h"

namespace voxa::detail {
namespace {

/// Tells the context which channels are reduced, and returns how many values that joins.
std::int64_t ChooseChannels(const Arguments& arguments, StepContext& context) {
  const std::vector<ChannelAxis>& channels = context.contents.channels;
  const auto has = [&](bool components) {
    return std::any_of(channels.begin(), channels.end(),
                       [=](const ChannelAxis& channel) { return channel.holdsComponents == components; });
  };
  if (!arguments.Has("across") && has(true) && has(false)) {
    throw ArgumentError("the image has both components and a series, so across must say which");
  }
  const bool components = arguments.Has("across") ? arguments.Number("across") == 0 : has(true);
  if (!has(components)) {
    throw ArgumentError(!arguments.Has("across") ? "the image has no axis of components or time to reduce"
                        : components             ? "the image has no components"
                                                 : "the image is no series");
  }
  std::int64_t count = 1;
  for (const ChannelAxis& channel : channels) {
    count *= channel.holdsComponents == components ? channel.size : 1;
  }
  context.joinsComponents = components;
  return count;
}

Operation DescribeReduce(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  const auto kind = static_cast<Fold::Kind>(arguments.Number("how"));
  const std::int64_t count = ChooseChannels(arguments, context);
  const bool compares =
      kind == Fold::Kind::Minimum || kind == Fold::Kind::Maximum || kind == Fold::Kind::ArgMax;
  ImageFacts typed = images;
  if (kind == Fold::Kind::ArgMax) {
    typed.output = count <= 1 << 8    ? PixelType::UInt8
                   : count <= 1 << 16 ? PixelType::UInt16
                                      : PixelType::UInt32;
    context.givesLabels = true;
  } else if (compares) {
    typed.output = images.input;
    context.keepsType = true;
  } else if (kind == Fold::Kind::Sum && Traits(images.input).isInteger &&
             static_cast<double>(count) * LargestMagnitude(images.input) > 0x1p24) {
    typed.output = PixelType::Float64;
  }
  return SingleNode(
      typed, Fold{kind, count, compares && count <= 1 << 24 ? RealType(images.input) : PixelType::Float64});
}

} // namespace

std::vector<Step> ReductionSteps() {
  Step step = WithOutput(
      "the input's type for min and max; an unsigned integer for argmax; else float, or double where that "
      "needs it",
      {"reduce",
       "",
       "Joins the components or the time points of each pixel",
       Yields::Varies,
       {Choice("how", "As NumPy's function of that name", {"mean", "sum", "min", "max", "std", "argmax"}),
        Choice("across", "Which are joined", {"components", "time"}).Otherwise("those that the image has")},
       DescribeReduce});
  step.joinsVolumes = true;
  return {step};
}

} // namespace voxa::detail
