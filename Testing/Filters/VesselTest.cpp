#include <voxa/MultiScaleHessianBasedMeasureImageFilter.h>

#include "Parity.h"

namespace voxa::testing {
namespace {

template <unsigned int VDimension>
using Hessians = itk::Image<itk::SymmetricSecondRankTensor<double, VDimension>, VDimension>;
template <unsigned int VDimension>
using Floats = itk::Image<float, VDimension>;
template <unsigned int VDimension>
using Objectness = HessianToObjectnessMeasureImageFilter<Hessians<VDimension>, Floats<VDimension>>;

/// 1e-4 of the largest response. Random pixels have no near-ties.
Contract OfResponse(const Picture& expected) {
  const double largest = *std::max_element(expected.values.begin(), expected.values.end());
  return {largest == 0, {}, 1, 0, 1e-4 * largest};
}

template <typename TFilter, typename TConfigure>
void CheckMeasure(const Trial& trial, const TConfigure& configure) {
  const Picture expected = RunStock<typename TFilter::Superclass>(trial, configure);
  CheckClass<TFilter>(trial, expected, OfResponse(expected), configure);
}

template <typename TFilter>
void Randomize(TFilter& filter, Random random) {
  filter.SetAlpha(random.Real(0.2, 1));
  filter.SetBeta(random.Real(0.2, 1));
  filter.SetGamma(random.Real(5, 500));
  filter.SetObjectDimension(random.Integer(0, TFilter::ImageDimension - 1));
  filter.SetBrightObject(random.Chance(0.5));
  filter.SetScaleObjectnessMeasure(random.Chance(0.5));
}

Trial HessianTrial(Random& random, int dimension) {
  const Box box{{}, {67, 9, dimension == 3 ? 5 : 1}};
  Picture picture{dimension, {PixelType::Float64, dimension * (dimension + 1) / 2}, {box}, box, {}};
  const double scale = random.OneOf({1.0, 300.0, 1e6});
  std::generate_n(std::back_inserter(picture.values), box.Pixels() * picture.format.components,
                  [&] { return random.Real(-scale, scale); });
  return WholeTrial("Hessians", picture);
}

TEST_CASE("Measures of given Hessians match stock", "[vessels]") {
  ForEachSeed(8, [](Random& random) {
    const auto configure = [random](auto& filter) { Randomize(filter, random); };
    CheckMeasure<Objectness<2>>(HessianTrial(random, 2), configure);
    CheckMeasure<Objectness<3>>(HessianTrial(random, 3), configure);
    CheckMeasure<Hessian3DToVesselnessMeasureImageFilter<float>>(HessianTrial(random, 3), [](auto& filter) {
      filter.SetAlpha1(0.7);
      filter.SetAlpha2(1.5);
    });
  });
}

using MultiScale = MultiScaleHessianBasedMeasureImageFilter<Floats<3>, Hessians<3>>;

void CheckScales(const Trial& trial, Random& random) {
  const bool isSato = random.Chance(0.3);
  const bool isLogarithmic = random.Chance(0.5);
  const std::int64_t steps = random.Integer(1, 3);
  CAPTURE(isSato, isLogarithmic, steps);
  CheckMeasure<MultiScale>(trial, [&](auto& filter) {
    const auto objectness = Objectness<3>::Superclass::New();
    Randomize(*objectness, random);
    filter.SetHessianToMeasureFilter(objectness);
    if (isSato) {
      filter.SetHessianToMeasureFilter(itk::Hessian3DToVesselnessMeasureImageFilter<float>::New());
    }
    filter.SetSigmaMinimum(1.5);
    filter.SetSigmaMaximum(3);
    filter.SetNumberOfSigmaSteps(steps);
    isLogarithmic ? filter.SetSigmaStepMethodToLogarithmic() : filter.SetSigmaStepMethodToEquispaced();
  });
}

TEST_CASE("The best of several scales matches stock", "[vessels]") {
  ForEachSeed(6, [](Random& random) {
    const Geometry geometry = RandomGeometry(random, 3, {random.Integer(4, 40), 17, random.Integer(4, 20)});
    CheckScales(WholeTrial("noise", RandomPicture(random, 3, PixelType::Float32, geometry, Content::Noise)),
                random);
  });
}

TEST_CASE("Vesselness matches stock in each kernel", "[vessels][each-kernel]") {
  Random random(1);
  CheckMeasure<Objectness<3>>(HessianTrial(random, 3), [](auto& /*filter*/) {});
}

TEST_CASE("With its scales as an output, the multi-scale filter runs on stock ITK", "[vessels][fallback]") {
  const auto filter = MultiScale::New();
  filter->SetInput(NoiseImage<Floats<3>>({9, 8, 7}));
  filter->SetHessianToMeasureFilter(Objectness<3>::Superclass::New());
  filter->SetNumberOfSigmaSteps(2);
  filter->GenerateScalesOutputOn();
  filter->Update();
  CHECK(filter->GetLastRun().cause == Cause::NotAccelerated);
  const std::vector<double> scales = ToPicture(*filter->GetScalesOutput()).values;
  CHECK(*std::max_element(scales.begin(), scales.end()) == 2);
}

} // namespace
} // namespace voxa::testing
