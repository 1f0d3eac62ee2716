#include <voxa/CurvatureAnisotropicDiffusionImageFilter.h>
#include <voxa/CurvatureFlowImageFilter.h>
#include <voxa/GradientAnisotropicDiffusionImageFilter.h>

#include <cmath>

#include "Parity.h"

namespace voxa::testing {
namespace {

template <template <typename, typename> class TFilter, typename TIn, typename TOut, unsigned int VDimension>
struct Case : Pairing<TIn, TOut, VDimension> {
  using Filter = TFilter<itk::Image<TIn, VDimension>, itk::Image<TOut, VDimension>>;
  static constexpr bool kIsFlow =
      std::is_same_v<Filter,
                     CurvatureFlowImageFilter<itk::Image<TIn, VDimension>, itk::Image<TOut, VDimension>>>;
};

/// Without `random`, the usual settings.
template <typename C>
void CheckDiffusion(Trial trial, int iterations, Random* random = nullptr) {
  const bool usesSpacing = random == nullptr || random->Chance(0.7);
  const double conductance = random != nullptr ? random->Real(0.5, 4) : 1;
  const std::int64_t interval = random != nullptr ? random->Integer(0, 3) : 1;
  const auto& spacing = trial.input.geometry.spacing;
  const double finest =
      usesSpacing ? std::min(1.0, *std::min_element(spacing.begin(), spacing.begin() + C::kDimension)) : 1;
  CAPTURE(usesSpacing, conductance, interval, iterations);
  trial.pieces = 1; // As in stock, each piece would be an image to itself.
  const Contract contract = Contract::OfRange(trial.input, 1e-4);
  CheckParity<typename C::Filter>(trial, contract, [&](auto& filter) {
    filter.SetNumberOfIterations(iterations);
    filter.SetUseImageSpacing(usesSpacing);
    filter.SetTimeStep(std::ldexp(C::kIsFlow ? finest * finest : finest, -C::kDimension - 1));
    if constexpr (!C::kIsFlow) {
      filter.SetConductanceParameter(conductance);
      interval == 0 ? filter.SetFixedAverageGradientMagnitude(contract.absolute * 1e3)
                    : filter.SetConductanceScalingUpdateInterval(interval);
    }
  });
}

using Gradient = Case<GradientAnisotropicDiffusionImageFilter, float, float, 3>;
using Curvature = Case<CurvatureAnisotropicDiffusionImageFilter, float, float, 3>;
using Flow = Case<CurvatureFlowImageFilter, float, float, 3>;
using Cases =
    std::tuple<Gradient, Curvature, Flow, Case<GradientAnisotropicDiffusionImageFilter, short, double, 2>,
               Case<CurvatureAnisotropicDiffusionImageFilter, unsigned char, float, 2>,
               Case<CurvatureFlowImageFilter, double, double, 2>>;

TEMPLATE_LIST_TEST_CASE("Diffusion matches stock on random cases", "[diffusion]", Cases) {
  ForEachSeed(20, [](Random& random) {
    Trial trial = RandomTrial(random, TestType::kDimension, TestType::kInput, {1, 12000});
    trial.input = RandomPicture(random, TestType::kDimension, TestType::kInput, trial.input.geometry,
                                random.OneOf({Content::Noise, Content::Patches}));
    CheckDiffusion<TestType>(trial, random.OneOf({0, 1, 10, 10, 10}), &random);
  });
}

TEMPLATE_TEST_CASE("Diffusion matches stock in each kernel", "[diffusion][each-kernel]", Gradient, Flow) {
  CheckDiffusion<TestType>(SmallTrial(3, PixelType::Float32), 1);
}

TEMPLATE_TEST_CASE("Diffusion matches stock on real volumes", "[diffusion][shared]", Gradient, Curvature,
                   Flow) {
  ForEachSharedVolume(PixelType::Float32, [](const Trial& trial) { CheckDiffusion<TestType>(trial, 10); });
}

TEMPLATE_TEST_CASE("Diffusion leaves a flat image alone, and repeats its bits on any threads", "[diffusion]",
                   Gradient, Curvature, Flow) {
  Trial trial = SlabbedTrial(PixelType::Float32);
  const auto run = [&](Backend backend, int threads) {
    const auto filter = TestType::Filter::New();
    filter->SetBackend(backend);
    filter->GetMultiThreader()->SetMaximumNumberOfThreads(threads);
    filter->SetNumberOfWorkUnits(threads);
    filter->SetNumberOfIterations(3);
    return RunFilter(*filter, trial).values;
  };
  for (const Backend backend : AcceleratedBackends()) {
    CHECK((run(backend, 1) == run(backend, 5)));
  }
  std::fill(trial.input.values.begin(), trial.input.values.end(), 7);
  for (const Backend backend : AcceleratedBackends()) {
    CHECK((run(backend, 2) == trial.input.values));
  }
}

} // namespace
} // namespace voxa::testing
