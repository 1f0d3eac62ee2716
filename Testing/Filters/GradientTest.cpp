#include <voxa/GradientImageFilter.h>
#include <voxa/GradientMagnitudeImageFilter.h>

#include "Parity.h"

namespace voxa::testing {
namespace {

/// The weights of the steepest axis; a rotation or a norm keeps errors at that scale.
Contract DifferenceContract(const Trial& trial, bool usesSpacing, bool isExact) {
  const auto& spacing = trial.input.geometry.spacing;
  return {isExact,
          {1, 1, 1},
          usesSpacing ? 1 / *std::min_element(spacing.begin(), spacing.begin() + trial.input.dimension) : 1};
}

template <typename TFilter>
void CheckGradient(const Trial& trial, bool usesSpacing, bool usesDirection) {
  CAPTURE(usesSpacing, usesDirection);
  const bool isExact = std::is_integral_v<typename TFilter::OutputValueType>;
  using Input = typename TFilter::InputImageType;
  using Plain = Pairing<typename Input::PixelType, typename TFilter::OutputValueType, Input::ImageDimension>;
  constexpr bool kIsTyped = std::is_same_v<typename TFilter::OutputImageType, itk::VectorImage<float, 2>>;
  CheckParity<std::conditional_t<kIsTyped, Typed<Plain>, Plain>, TFilter>(
      trial, DifferenceContract(trial, usesSpacing, isExact),
      [&](auto& filter) {
        filter.SetUseImageSpacing(usesSpacing);
        filter.SetUseImageDirection(usesDirection);
      },
      [&](const ImageFacts& images) {
        return Gradient(images, *detail::FindPixelType<typename TFilter::OperatorValueType>(), usesSpacing,
                        usesDirection);
      });
}

template <typename P>
void CheckMagnitude(const Trial& trial, bool usesSpacing) {
  CAPTURE(usesSpacing);
  const bool isExact = std::is_integral_v<typename P::Output::PixelType>;
  CheckParity<P, GradientMagnitudeImageFilter<typename P::Input, typename P::Output>>(
      trial, DifferenceContract(trial, usesSpacing, isExact),
      [&](auto& filter) { filter.SetUseImageSpacing(usesSpacing); },
      [&](const ImageFacts& images) { return GradientMagnitude(images, usesSpacing); });
}

using Gradients =
    std::tuple<GradientImageFilter<itk::Image<float, 3>>, GradientImageFilter<itk::Image<short, 3>>,
               GradientImageFilter<itk::Image<double, 3>, double, double>,
               GradientImageFilter<itk::Image<double, 2>>,
               GradientImageFilter<itk::Image<unsigned char, 2>, float, float, itk::VectorImage<float, 2>>>;

TEMPLATE_LIST_TEST_CASE("Gradient matches stock on random cases", "[gradient]", Gradients) {
  using Input = typename TestType::InputImageType;
  ForEachSeed(30, [](Random& random) {
    const Trial trial = RandomTrial(random, Input::ImageDimension, *detail::ImageLayout<Input>::kType);
    const bool usesSpacing = random.Chance(0.8);
    CheckGradient<TestType>(trial, usesSpacing, random.Chance(0.7));
  });
}

TEST_CASE("Gradient matches stock on short rows", "[gradient]") {
  Random random(1);
  for (const Extent& size : {Extent{3, 800, 20}, {5, 18, 450}, {16, 2100, 1}}) {
    Trial trial = WholeTrial("short rows", RandomPicture(random, 3, PixelType::Float32,
                                                         RandomGeometry(random, 3, size), Content::Noise));
    trial.pieces = 3;
    CheckGradient<GradientImageFilter<itk::Image<float, 3>>>(trial, true, true);
  }
}

TEST_CASE("Gradient matches stock with integer components", "[gradient]") {
  Random random(1);
  const Geometry geometry{{{}, {33, 20, 1}}, {0.1, 0.21, 1}, {}, {{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}}};
  CheckGradient<GradientImageFilter<itk::Image<short, 2>, float, int>>(
      WholeTrial("", RandomPicture(random, 2, PixelType::Int16, geometry, Content::Noise)), true, true);
}

using Float = Pairing<float, float, 3>;
using Short = Pairing<short, short, 3>;
using Pairings =
    std::tuple<Typed<Float>, Short, Pairing<unsigned char, unsigned char, 2>, Pairing<int, float, 3>,
               Pairing<double, double, 3>, Pairing<float, unsigned short, 2>>;

TEMPLATE_LIST_TEST_CASE("Gradient magnitude matches stock on random cases", "[gradient]", Pairings) {
  ForEachSeed(30, [](Random& random) {
    const Trial trial = RandomTrial(random, TestType::kDimension, TestType::kInput);
    CheckMagnitude<TestType>(trial, random.Chance(0.8));
  });
}

TEST_CASE("Gradient and its magnitude match stock in each kernel", "[gradient][each-kernel]") {
  CheckGradient<GradientImageFilter<Float::Input>>(SmallTrial(3, PixelType::Float32), true, true);
  CheckMagnitude<Pairing<unsigned char, unsigned char, 2>>(SmallTrial(2, PixelType::UInt8), true);
}

TEST_CASE("Gradient magnitude of a flat image is exactly zero at any spacing", "[gradient]") {
  const Box box{{}, {7, 6, 5}};
  const Picture flat{3, {}, {box, {0.7, 1.3, 2.9}}, box, std::vector<double>(box.Pixels(), 1234.567F)};
  Picture zero = flat;
  zero.values.assign(box.Pixels(), 0);
  CheckClass<GradientMagnitudeImageFilter<Float::Input, Float::Output>>(WholeTrial("", flat), zero,
                                                                        Contract::Exact(), [](auto&) {});
}

TEST_CASE("Gradient and its magnitude match stock on real volumes", "[gradient][shared]") {
  ForEachSharedVolume(PixelType::Int16, [](const Trial& trial) { CheckMagnitude<Short>(trial, true); });
  ForEachSharedVolume(PixelType::Float32, [](const Trial& trial) {
    CheckMagnitude<Float>(trial, true);
    CheckGradient<GradientImageFilter<Float::Input>>(trial, true, true);
  });
}

} // namespace
} // namespace voxa::testing
