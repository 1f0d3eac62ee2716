#include <algorithm>
#include <cmath>

#include "Filters/StepParts.h"
#include "voxa/detail/filters/Fields.h"

namespace voxa::detail {
namespace {

/// Tells the context that the field's components are taken together.
void TakeField(const ImageFacts& images, StepContext& context) {
  const std::vector<ChannelAxis>& channels = context.contents.channels;
  const auto isLong = [](const ChannelAxis& axis) { return axis.size > 1; };
  const auto components = std::find_if(channels.begin(), channels.end(), isLong);
  if (std::count_if(channels.begin(), channels.end(), isLong) != 1 || components->size != images.dimension ||
      context.stored.isInteger) {
    throw ArgumentError("the image is no displacement field, which has a real component for each axis");
  }
  context.joinsComponents = components->holdsComponents;
}

Operation DescribeJacobian(const ImageFacts& images, const Arguments& /*arguments*/, StepContext& context) {
  TakeField(images, context);
  return JacobianDeterminant(images, images.output,
                             {1 / images.spacing[0], 1 / images.spacing[1], 1 / images.spacing[2]});
}

Operation DescribeInvertField(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  TakeField(images, context);
  InversionParameters parameters;
  if (!images.repeatsQuirks) {
    parameters = {100, 0.001, 0, false};
  }
  parameters.iterations =
      std::llround(arguments.NumberOr("iterations", static_cast<double>(parameters.iterations)));
  parameters.maxError = arguments.NumberOr("tolerance", parameters.maxError);
  return InvertField({images, images.input, images.input, images.repeatsQuirks}, parameters, std::nullopt);
}

} // namespace

std::vector<Step> FieldSteps() {
  std::vector<Step> steps = {
      {"jacobian",
       "DisplacementFieldJacobianDeterminant",
       "The factor by which a displacement field changes volumes; not above 0 where it folds",
       Yields::Real,
       {},
       DescribeJacobian},
      WithOutput("the input's type",
                 {"invert-field",
                  "InvertDisplacementField",
                  "The displacement field that undoes this one, on the same grid",
                  Yields::Varies,
                  {Integer("iterations", "The most").From(0, 1e6).Otherwise("100, or 20 with --itk-exact"),
                   Real("tolerance", "It ends once no point is further off")
                       .In(kPixels)
                       .From(0)
                       .Otherwise("0.001, or 0.1 with --itk-exact")},
                  DescribeInvertField,
                  Components::Displacement})};
  for (Step& step : steps) {
    step.takesField = true;
  }
  return steps;
}

} // namespace voxa::detail
