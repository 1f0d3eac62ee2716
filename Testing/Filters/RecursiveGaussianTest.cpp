#include <voxa/RecursiveGaussianImageFilter.h>

#include <cmath>

#include "Recursive.h"

namespace voxa::testing {
namespace {

struct Settings {
  int axis;
  int order;
  double pixels; ///< Sigma.
  bool normalizes = false;
  bool isInPlace = false;
};

template <typename P>
void CheckRecursive(const Trial& trial, const Settings& settings) {
  CAPTURE(settings.axis, settings.order, settings.pixels, settings.normalizes, settings.isInPlace);
  using Filter = RecursiveGaussianImageFilter<typename P::Input, typename P::Output>;
  using Stock = std::conditional_t<
      std::is_integral_v<typename P::Output::PixelType>,
      itk::RecursiveGaussianImageFilter<typename P::Input, itk::Image<double, P::kDimension>>,
      typename Filter::Superclass>;
  const double sigma = settings.pixels * trial.input.geometry.spacing[settings.axis];
  Contract contract;
  contract.window[settings.axis] = detail::kWholeLine;
  contract.weightSum = RecursiveWeightSum(settings.order, settings.pixels) *
                       (settings.normalizes ? std::pow(sigma, settings.order) : 1);
  contract.tolerance = std::is_same_v<typename P::Output::PixelType, float> ? 1e-5 : 1e-10;
  CheckParity<P, Filter, Stock>(
      trial, contract,
      [&](auto& filter) {
        filter.SetDirection(settings.axis);
        filter.SetOrder(static_cast<itk::GaussianOrderEnum>(settings.order));
        filter.SetSigma(sigma);
        filter.SetNormalizeAcrossScale(settings.normalizes);
        filter.SetInPlace(settings.isInPlace);
      },
      [&](const ImageFacts& images) {
        return RecursiveGaussian(images, settings.axis, settings.order, sigma, settings.normalizes);
      });
}

using Float = Pairing<float, float, 3>;
using Double = Pairing<double, double, 2>;
using Pairings = std::tuple<Typed<Float>, Double, Pairing<short, short, 3>, Pairing<unsigned char, float, 2>>;

TEMPLATE_LIST_TEST_CASE("Recursive Gaussian matches stock on random cases", "[recursive]", Pairings) {
  ForEachSeed(40, [](Random& random) {
    const Trial trial = RandomTrial(random, TestType::kDimension, TestType::kInput, kRecursiveSizes);
    CheckRecursive<TestType>(
        trial, {static_cast<int>(random.Integer(0, TestType::kDimension - 1)),
                static_cast<int>(random.Integer(0, 2)), random.Real(0.3, random.OneOf({1, 4, 30})),
                random.Chance(0.3), random.Chance(0.3)});
  });
}

TEST_CASE("Recursive Gaussian matches stock on long lines at the ends of sigma's range", "[recursive]") {
  Random random(1);
  for (const Content content : {Content::Noise, Content::Patches}) {
    const Trial trial =
        WholeTrial("", RandomPicture(random, 3, PixelType::Float32, {{{}, {1500, 3, 2}}}, content));
    for (const double sigma : {0.15, 0.25, 0.6617, 29.9, 80.0}) {
      for (int order = 0; order <= 2; ++order) {
        CheckRecursive<Float>(trial, {0, order, sigma});
      }
    }
  }
}

TEST_CASE("Recursive Gaussian matches stock on lines that a device cuts into segments", "[recursive]") {
  ForEachSeed(36, [](Random& random) {
    const auto axis = static_cast<int>(random.Integer(0, 2));
    Extent size = {random.Integer(1, 5), random.Integer(1, 5), random.Integer(1, 3)};
    size[axis] = random.OneOf<std::int64_t>(
        {32, 33, 257, 1024, 1025, random.Integer(34, 3000), random.Integer(4097, 9000)});
    const Settings settings{axis, static_cast<int>(random.Integer(0, 2)), random.Real(0.3, 30), false,
                            random.Chance(0.5)};
    const auto trialOf = [&](int dimension, PixelType type) {
      Trial trial = WholeTrial("", RandomPicture(random, dimension, type, {{{}, size}}, Content::Patches));
      trial.input.values[random.Integer(0, trial.input.box.Pixels() - 1)] =
          random.OneOf<double>({0, 1e30, NAN, INFINITY});
      return trial;
    };
    CheckRecursive<Typed<Float>>(trialOf(3, PixelType::Float32), settings);
    if (axis < 2) {
      size[2] = 1;
      CheckRecursive<Double>(trialOf(2, PixelType::Float64), settings);
    }
  });
}

TEST_CASE("Recursive Gaussian matches stock on short rows", "[recursive]") {
  Random random(1);
  for (const Extent& size : {Extent{5, 300, 4}, {4, 5, 400}, {12, 20, 90}}) {
    const Trial trial =
        WholeTrial("short rows", RandomPicture(random, 3, PixelType::Float32, {{{}, size}}, Content::Noise));
    for (int axis = 0; axis < 3; ++axis) {
      CheckRecursive<Typed<Float>>(trial, {axis, axis, 1.5, false, random.Chance(0.5)});
    }
  }
}

TEST_CASE("Recursive Gaussian matches stock in each kernel", "[recursive][each-kernel]") {
  for (int axis = 0; axis < 3; ++axis) {
    CheckRecursive<Float>(SmallTrial(3, PixelType::Float32), {axis, axis, 2});
  }
  CheckRecursive<Double>(SmallTrial(2, PixelType::Float64), {0, 1, 2});
  Random random(1);
  for (int axis = 0; axis < 2; ++axis) {
    const Extent size = axis == 0 ? Extent{4100, 1, 1} : Extent{2, 1030, 1};
    CheckRecursive<Float>(
        WholeTrial("rounds", RandomPicture(random, 3, PixelType::Float32, {{{}, size}}, Content::Noise)),
        {axis, 0, 9});
  }
}

TEST_CASE("Recursive Gaussian refuses what stock refuses", "[recursive]") {
  const auto [axis, sigma] = GENERATE(table<int, double>({{2, 1}, {3, 1}, {0, 0}, {0, -1}}));
  const auto check = [axis = axis, sigma = sigma](const auto& filter) {
    filter->SetInput(NoiseImage<Float::Input>({8, 8, 3}));
    filter->SetDirection(axis);
    filter->SetSigma(sigma);
    CHECK_THROWS_AS(filter->Update(), itk::ExceptionObject);
  };
  check(itk::RecursiveGaussianImageFilter<Float::Input>::New());
  check(RecursiveGaussianImageFilter<Float::Input>::New());
}

} // namespace
} // namespace voxa::testing
