#include <voxa/BinaryDilateImageFilter.h>
#include <voxa/BinaryErodeImageFilter.h>
#include <voxa/GrayscaleDilateImageFilter.h>
#include <voxa/GrayscaleErodeImageFilter.h>
#include <voxa/GrayscaleMorphologicalClosingImageFilter.h>
#include <voxa/GrayscaleMorphologicalOpeningImageFilter.h>

#include <cmath>

#include "Radii.h"

namespace voxa::testing {
namespace {

enum class Shape { Ball, Box, Cross, Scattered };

template <typename P>
using Kernel = itk::FlatStructuringElement<P::kDimension>;

template <typename P>
Kernel<P> MakeKernel(Shape shape, const Extent& radius, Random& random) {
  const auto size = ToSize<P::kDimension>(radius);
  Kernel<P> kernel = shape == Shape::Box     ? Kernel<P>::Box(size)
                     : shape == Shape::Cross ? Kernel<P>::Cross(size)
                                             : Kernel<P>::Ball(size);
  if (shape == Shape::Scattered) {
    std::generate(kernel.Begin(), kernel.End(), [&] { return random.Chance(0.7); });
    *kernel.Begin() = true; // Stock refuses an empty one.
  }
  return kernel;
}

/// What the filter does, or does first.
template <template <typename...> class TFilter>
constexpr detail::Morph kMorph = detail::Morph::Erode;
template <>
constexpr detail::Morph kMorph<BinaryDilateImageFilter> = detail::Morph::Dilate;
template <>
constexpr detail::Morph kMorph<GrayscaleDilateImageFilter> = detail::Morph::Dilate;
template <>
constexpr detail::Morph kMorph<GrayscaleMorphologicalClosingImageFilter> = detail::Morph::Dilate;

/// The reference is stock's basic algorithm, which is the definition.
template <template <typename...> class TFilter, typename P>
void CheckGrey(Trial trial, const Kernel<P>& kernel, std::optional<double> boundary = {}) {
  std::replace_if(
      trial.input.values.begin(), trial.input.values.end(), [](double value) { return std::isnan(value); },
      0);
  using Filter = TFilter<typename P::Input, typename P::Output, Kernel<P>>;
  const auto configure = [&](auto& filter) {
    filter.SetKernel(kernel);
    filter.SetBoundary(boundary.value_or(filter.GetBoundary()));
  };
  const Picture expected = RunStock<typename Filter::Superclass>(trial, [&](auto& filter) {
    configure(filter);
    filter.SetAlgorithm(decltype(filter.GetAlgorithm())::HISTO);
    filter.SetAlgorithm(decltype(filter.GetAlgorithm())::BASIC);
  });
  const double neutral =
      kMorph<TFilter> == detail::Morph::Dilate ? Traits(P::kInput).lowest : Traits(P::kInput).highest;
  CheckAgainst<P, Filter>(trial, expected, Contract::Exact(), configure, [&](const ImageFacts& images) {
    return GreyMorphology(images, kMorph<TFilter>, detail::ToElement(kernel, true),
                          boundary.value_or(neutral));
  });
}

template <template <typename...> class TFilter, typename P>
void CheckBinary(const Trial& trial, const Kernel<P>& kernel, double foreground, bool boundaryIsForeground) {
  using Filter = TFilter<typename P::Input, typename P::Output, Kernel<P>>;
  const auto configure = [&](auto& filter) {
    filter.SetKernel(kernel);
    filter.SetForegroundValue(foreground);
    filter.SetBoundaryToForeground(boundaryIsForeground);
  };
  CheckAgainst<P, Filter>(
      trial,
      Crop(RunStock<typename Filter::Superclass>(WholeTrial("", trial.input), configure), trial.requested),
      Contract::Exact(), configure, [&](const ImageFacts& images) {
        return BinaryMorphology(images, kMorph<TFilter>, detail::ToElement(kernel, false), foreground,
                                Traits(P::kInput).lowest, boundaryIsForeground);
      });
}

template <template <typename...> class TFilter, typename P>
void CheckPair(const Trial& trial, const Kernel<P>& kernel, bool hasSafeBorder) {
  using Filter = TFilter<typename P::Input, typename P::Output, Kernel<P>>;
  const auto configure = [&](auto& filter) {
    filter.SetKernel(kernel);
    filter.SetSafeBorder(hasSafeBorder);
  };
  const Picture expected =
      RunStock<typename Filter::Superclass>(WholeTrial("", trial.input), [&](auto& filter) {
        configure(filter);
        filter.SetAlgorithm(decltype(filter.GetAlgorithm())::HISTO);
        filter.SetAlgorithm(decltype(filter.GetAlgorithm())::BASIC);
      });
  CheckAgainst<P, Filter>(
      trial, Crop(expected, trial.requested), Contract::Exact(), configure, [&](const ImageFacts& images) {
        return GreyPair(images, kMorph<TFilter>, detail::ToElement(kernel, true), hasSafeBorder);
      });
}

using Float = Pairing<float, float, 3>;
using Bytes = Pairing<unsigned char, unsigned char, 3>;
using Flat = Pairing<short, short, 2>;

TEMPLATE_TEST_CASE("Grey morphology matches stock on random cases", "[morphology]", Float, Bytes,
                   Typed<Flat>) {
  ForEachSeed(30, [](Random& random) {
    const Extent radius = RandomRadius(random, TestType::kDimension, TestType::kDimension == 2 ? 20 : 6);
    const Shape shape = random.OneOf({Shape::Ball, Shape::Box, Shape::Cross, Shape::Scattered});
    const Trial trial =
        RandomTrial(random, TestType::kDimension, TestType::kInput, {1, SizesFor(radius).pixels / 3});
    const auto boundary = random.Chance(0.4) ? std::optional(100.0) : std::nullopt;
    CAPTURE(radius, shape, boundary.has_value());
    const auto check = random.Chance(0.5) ? CheckGrey<GrayscaleDilateImageFilter, TestType>
                                          : CheckGrey<GrayscaleErodeImageFilter, TestType>;
    check(trial, MakeKernel<TestType>(shape, radius, random), boundary);
  });
}

TEMPLATE_TEST_CASE("Binary morphology matches stock on random label images", "[morphology]", Bytes,
                   Typed<Flat>) {
  ForEachSeed(40, [](Random& random) {
    const Extent radius = RandomRadius(random, TestType::kDimension, 5);
    const Shape shape = random.OneOf({Shape::Ball, Shape::Box, Shape::Cross, Shape::Scattered});
    Trial trial = RandomTrial(random, TestType::kDimension, TestType::kInput, {1, 10000});
    const bool dilates = random.Chance(0.5);
    const double share =
        0.7 / detail::WindowPixels(radius); // So that about half the windows hold a rare label.
    for (double& value : trial.input.values) {
      value = random.Chance(share) == dilates ? 3 : random.OneOf({0, 0, 1, 200});
    }
    const bool boundaryIsForeground = random.Chance(0.5);
    CAPTURE(radius, shape, dilates, boundaryIsForeground);
    const auto check = dilates ? CheckBinary<BinaryDilateImageFilter, TestType>
                               : CheckBinary<BinaryErodeImageFilter, TestType>;
    check(trial, MakeKernel<TestType>(shape, radius, random), 3, boundaryIsForeground);
  });
}

TEMPLATE_TEST_CASE("Grey opening and closing match stock on random cases", "[morphology]", Bytes,
                   Typed<Flat>) {
  ForEachSeed(30, [](Random& random) {
    const Extent radius = RandomRadius(random, TestType::kDimension, TestType::kDimension == 2 ? 12 : 5);
    const Shape shape = random.OneOf({Shape::Ball, Shape::Box, Shape::Cross, Shape::Scattered});
    const Trial trial = RandomTrial(random, TestType::kDimension, TestType::kInput, {1, 5000});
    const bool hasSafeBorder = random.Chance(0.6);
    CAPTURE(radius, shape, hasSafeBorder);
    const auto check = random.Chance(0.5) ? CheckPair<GrayscaleMorphologicalOpeningImageFilter, TestType>
                                          : CheckPair<GrayscaleMorphologicalClosingImageFilter, TestType>;
    check(trial, MakeKernel<TestType>(shape, radius, random), hasSafeBorder);
  });
}

TEST_CASE("Morphology matches stock in each kernel", "[morphology][each-kernel]") {
  const Trial trial = SmallTrial(2, PixelType::Int16);
  CheckGrey<GrayscaleErodeImageFilter, Flat>(trial, Kernel<Flat>::Box({{4, 5}}));
  Random random(1);
  CheckGrey<GrayscaleErodeImageFilter, Flat>(
      WholeTrial("long", RandomPicture(random, 2, PixelType::Int16, {{{}, {131, 9, 1}}}, Content::Noise)),
      Kernel<Flat>::Box({{9, 7}}));
  CheckGrey<GrayscaleErodeImageFilter, Flat>(trial, Kernel<Flat>::Box({{9, 0}}));
  CheckGrey<GrayscaleErodeImageFilter, Flat>(trial, Kernel<Flat>::Ball({{3, 2}}));
  CheckBinary<BinaryDilateImageFilter, Flat>(trial, Kernel<Flat>::Ball({{2, 2}}), trial.input.values[1000],
                                             false);
}

TEST_CASE("A small round element matches stock", "[morphology]") {
  Random random(1);
  for (const auto& [shape, radius] : {std::pair(Shape::Ball, Extent{5, 5, 5}),
                                      {Shape::Ball, {3, 3, 1}},
                                      {Shape::Ball, {1, 7, 4}},
                                      {Shape::Cross, {6, 0, 7}},
                                      {Shape::Cross, {2, 2, 2}},
                                      {Shape::Box, {1, 1, 1}}}) {
    CAPTURE(shape, radius);
    const Trial trial = WholeTrial(
        "tiles", RandomPicture(random, 3, PixelType::Float32, {{{}, {37, 35, 34}}}, Content::Noise));
    const Kernel<Float> kernel = MakeKernel<Float>(shape, radius, random);
    CheckGrey<GrayscaleDilateImageFilter, Float>(trial, kernel, 1e9);
    CheckPair<GrayscaleMorphologicalClosingImageFilter, Float>(trial, kernel, true);
  }
}

TEST_CASE("Grey morphology matches stock over several tiles of short rows and of long ones", "[morphology]") {
  Random random(1);
  for (const Extent& size : {Extent{24, 70, 35}, {530, 9, 7}}) {
    const Trial trial =
        WholeTrial("tiles", RandomPicture(random, 3, PixelType::Float32, {{{}, size}}, Content::Noise));
    for (const auto& [shape, radius] : {std::pair(Shape::Ball, Extent{3, 2, 1}),
                                        {Shape::Box, {1, 4, 3}},
                                        {Shape::Box, {6, 2, 0}},
                                        {Shape::Box, {0, 25, 0}},
                                        {Shape::Scattered, {2, 1, 2}}}) {
      CAPTURE(shape, radius);
      CheckGrey<GrayscaleErodeImageFilter, Float>(trial, MakeKernel<Float>(shape, radius, random));
    }
  }
}

TEST_CASE("A mask matches stock where its element reaches the end of a word of bits", "[morphology]") {
  Random random(1);
  for (const std::int64_t width : {60, 61, 62, 64, 125, 126}) {
    Trial trial = WholeTrial(
        "sparse", RandomPicture(random, 3, PixelType::UInt8, {{{}, {width, 600, 2}}}, Content::Noise));
    std::generate(trial.input.values.begin(), trial.input.values.end(),
                  [&] { return random.Chance(0.01) ? 3 : 0; });
    CheckBinary<BinaryDilateImageFilter, Bytes>(trial, Kernel<Bytes>::Ball({{3, 2, 1}}), 3, false);
  }
}

TEST_CASE("A mask matches stock under a large ball, as bits or through a distance map", "[morphology]") {
  Random random(1);
  for (const Extent& radius :
       {Extent{8, 8, 8}, {3, 12, 9}, {0, 9, 10}, {64, 2, 1}, {65, 5, 4}, {2, 26, 27}}) {
    for (const bool dilates : {true, false}) {
      CAPTURE(radius, dilates);
      Trial trial =
          WholeTrial("sparse", RandomPicture(random, 3, PixelType::UInt8,
                                             {{{}, {radius[0] < 64 ? 21 : 150, 28, 9}}}, Content::Noise));
      for (double& value : trial.input.values) {
        value = random.Chance(1 / detail::WindowPixels(radius)) == dilates ? 3 : random.OneOf({0, 200});
      }
      trial.input.values[40] = dilates ? 3 : 0;
      const auto check =
          dilates ? CheckBinary<BinaryDilateImageFilter, Bytes> : CheckBinary<BinaryErodeImageFilter, Bytes>;
      check(trial, MakeKernel<Bytes>(Shape::Ball, radius, random), 3, !dilates);
    }
  }
}

TEST_CASE("A round element may be lopsided, and have empty rows", "[morphology]") {
  Kernel<Bytes> kernel = Kernel<Bytes>::Ball({{2, 2, 2}});
  std::fill_n(kernel.Begin(), 25, false);     // The first slice.
  std::fill_n(kernel.Begin() + 55, 5, false); // A row of the middle one.
  Random random(1);
  CheckGrey<GrayscaleDilateImageFilter, Bytes>(
      WholeTrial("noise", RandomPicture(random, 3, PixelType::UInt8, {{{}, {19, 11, 13}}}, Content::Noise)),
      kernel);
}

TEST_CASE("A box matches stock at any length", "[morphology]") {
  Random random(1);
  const Trial trial =
      WholeTrial("long", RandomPicture(random, 2, PixelType::Int16, {{{}, {900, 3, 1}}}, Content::Noise));
  for (const itk::SizeValueType radius : {2, 3, 7, 8, 31, 32, 127, 128, 256, 257, 364, 365, 1000}) {
    CheckGrey<GrayscaleDilateImageFilter, Flat>(trial, Kernel<Flat>::Box({{radius, 0}}));
  }
}

TEST_CASE("Morphology matches stock in slabs", "[morphology]") {
  const ScopedVariable cap("VOXA_DEVICE_MEMORY", "256K");
  CheckGrey<GrayscaleDilateImageFilter, Float>(SlabbedTrial(PixelType::Float32),
                                               Kernel<Float>::Ball({{2, 1, 2}}));
  CheckGrey<GrayscaleErodeImageFilter, Bytes>(SlabbedTrial(PixelType::UInt8),
                                              Kernel<Bytes>::Box({{1, 0, 5}}));
  CheckBinary<BinaryDilateImageFilter, Bytes>(SlabbedTrial(PixelType::UInt8),
                                              Kernel<Bytes>::Ball({{2, 2, 2}}), 7, false);
}

TEST_CASE("A grey polygon runs on stock", "[morphology]") {
  const auto filter = GrayscaleDilateImageFilter<Flat::Input, Flat::Output, Kernel<Flat>>::New();
  filter->SetInput(NoiseImage<Flat::Input>({30, 30, 1}));
  filter->SetKernel(Kernel<Flat>::Polygon({{5, 5}}, 4));
  filter->Update();
  CHECK_THAT(filter->GetLastRun().reason, Catch::Contains("polygon"));
}

TEST_CASE("Morphology matches stock on real volumes", "[morphology][shared]") {
  ForEachSharedVolume(PixelType::UInt8, [](const Trial& trial) {
    CheckGrey<GrayscaleDilateImageFilter, Bytes>(trial, Kernel<Bytes>::Ball({{2, 2, 1}}));
    CheckBinary<BinaryErodeImageFilter, Bytes>(trial, Kernel<Bytes>::Ball({{2, 2, 2}}), 0, true);
  });
}

} // namespace
} // namespace voxa::testing
