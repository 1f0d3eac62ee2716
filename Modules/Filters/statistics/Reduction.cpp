#include <algorithm>

#include "Engines/statistics/Fold.h"
#include "Filters/Pairing.h"
#include "Filters/StepParts.h"
#include "Filters/pointwise/Formulas.h"

namespace voxa::detail {
namespace {

Operation DescribeReduce(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  const auto kind = static_cast<Fold::Kind>(arguments.Number("how"));
  const std::int64_t count = JoinChannels(
      arguments.Has("across") ? std::optional(arguments.Number("across") == 0) : std::nullopt, context);
  const bool compares =
      kind == Fold::Kind::Minimum || kind == Fold::Kind::Maximum || kind == Fold::Kind::ArgMax;
  ImageFacts typed = images;
  if (kind == Fold::Kind::ArgMax) {
    typed.output = TypeOfClasses(count);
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
