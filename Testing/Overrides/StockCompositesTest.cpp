// Stock filters that use overridden ones inside give stock's results.

#include <itkBinaryMorphologicalClosingImageFilter.h>
#include <itkCannyEdgeDetectionImageFilter.h>
#include <itkFlatStructuringElement.h>
#include <itkGrayscaleMorphologicalOpeningImageFilter.h>
#include <itkHessianToObjectnessMeasureImageFilter.h>
#include <itkMultiResolutionPDEDeformableRegistration.h>
#include <itkMultiResolutionPyramidImageFilter.h>
#include <itkMultiScaleHessianBasedMeasureImageFilter.h>
#include <itkOtsuThresholdImageFilter.h>
#include <itkRecursiveMultiResolutionPyramidImageFilter.h>
#include <itkUnsharpMaskImageFilter.h>
#include <voxa/Factory.h>

#include <iostream>
#include <numeric>
#include <sstream>

#include "Parity.h"
#include "Surroundings.h"

namespace voxa::testing {
namespace {

using Image = itk::Image<float, 3>;
using Values = std::vector<double>;
constexpr double kRange = 1000;

/// A bright, bent tube in noise, within 0 to kRange.
Image::Pointer Phantom() {
  const Box box{{}, {48, 40, 32}};
  Picture picture{3, {}, {box, {1, 1.1, 1.3}}, box, {}};
  Random random(1);
  ForEachIndex(box, [&](const Extent& index) {
    const auto [x, y, z] = index;
    const double distance = std::hypot(y - 20 - 6 * std::sin(x / 9.0), z - 15.3);
    picture.values.push_back(900 * std::exp(-distance * distance / 18) + random.Real(0, 100));
  });
  return ToImage<Image>(picture);
}

/// Runs `run` with the overrides on and a back end preferred, and requires that `inner` ran there.
Values WithOverrides(Backend backend, const std::string& inner, const std::function<Values()>& run,
                     bool mayFallBack = false) {
  const ScopedVariable log("VOXA_LOG", "1");
  const ScopedVariable preference("VOXA_BACKEND", backend == Backend::CPU ? "cpu" : "opencl");
  std::ostringstream logged;
  std::streambuf* before = std::cerr.rdbuf(logged.rdbuf());
  RegisterOverrides();
  Values values = run();
  UnregisterOverrides();
  std::cerr.rdbuf(before);
  REQUIRE_THAT(logged.str(), Catch::Contains(inner + (backend == Backend::CPU ? " on CPU" : " on OpenCL")));
  REQUIRE((mayFallBack || logged.str().find("fell back") == std::string::npos));
  return values;
}

void CheckWithin(double bound, const std::string& inner, const std::function<Values()>& run,
                 bool mayFallBack = false) {
  const Values expected = run();
  REQUIRE(*std::max_element(expected.begin(), expected.end()) > 1000 * bound);
  for (const Backend backend : AcceleratedBackends()) {
    CAPTURE(backend);
    const Values actual = WithOverrides(backend, inner, run, mayFallBack);
    CHECK(std::equal(expected.begin(), expected.end(), actual.begin(), actual.end(),
                     [&](double a, double b) { return std::abs(a - b) <= bound; }));
  }
}

template <typename TFilter>
Values ResultOf(TFilter& filter) {
  filter.SetInput(Phantom());
  filter.Update();
  return ToPicture(*filter.GetOutput()).values;
}

TEST_CASE("Unsharp masking is within 1e-5 of the range", "[composites]") {
  CheckWithin(1e-5 * kRange, "SmoothingRecursiveGaussianImageFilter",
              [] { return ResultOf(*itk::UnsharpMaskImageFilter<Image>::New()); });
}

TEMPLATE_TEST_CASE("Each level of a pyramid is within 1e-5 of the range", "[composites]",
                   (itk::MultiResolutionPyramidImageFilter<Image, Image>),
                   (itk::RecursiveMultiResolutionPyramidImageFilter<Image, Image>)) {
  CheckWithin(1e-5 * kRange, "DiscreteGaussianImageFilter", [] {
    const auto pyramid = TestType::New();
    pyramid->SetNumberOfLevels(3);
    pyramid->SetInput(Phantom());
    pyramid->UpdateLargestPossibleRegion();
    Values values;
    for (unsigned level = 0; level < 3; ++level) {
      const Values more = ToPicture(*pyramid->GetOutput(level)).values;
      values.insert(values.end(), more.begin(), more.end());
    }
    return values;
  });
}

TEST_CASE("Multi-resolution registration runs on Voxa's Demons", "[composites]") {
  const auto run = [] {
    using Field = itk::Image<itk::Vector<float, 3>, 3>;
    const auto driver = itk::MultiResolutionPDEDeformableRegistration<Image, Image, Field>::New();
    const Image::Pointer moved = Phantom();
    moved->SetOrigin(itk::Point<double, 3>(1.3));
    driver->SetFixedImage(Phantom());
    driver->SetMovingImage(moved);
    driver->Update();
    return ToPicture(*driver->GetOutput()).values;
  };
  const Values expected = run();
  const auto rmsFrom = [&](const Values& field) {
    const double sum = std::inner_product(expected.begin(), expected.end(), field.begin(), 0.0, std::plus(),
                                          [](double a, double b) { return (a - b) * (a - b); });
    return std::sqrt(3 * sum / static_cast<double>(expected.size()));
  };
  REQUIRE(rmsFrom(Values(expected.size())) > 1);
  for (const Backend backend : AcceleratedBackends()) {
    CAPTURE(backend);
    CHECK(rmsFrom(WithOverrides(backend, "DemonsRegistrationFilter", run)) <= 0.01);
  }
}

TEST_CASE("Stock's grey opening is overridden, and identical", "[composites]") {
  CheckWithin(0, "GrayscaleMorphologicalOpeningImageFilter", [] {
    using Kernel = itk::FlatStructuringElement<3>;
    const auto filter = itk::GrayscaleMorphologicalOpeningImageFilter<Image, Image, Kernel>::New();
    filter->SetRadius(2);
    return ResultOf(*filter);
  });
}

TEST_CASE("Multi-scale vesselness is within 1e-5 of the range, also where stock's loop runs",
          "[composites]") {
  using Hessians = itk::Image<itk::SymmetricSecondRankTensor<double, 3>, 3>;
  const auto filterAt = [](bool givesScales) {
    const auto filter = itk::MultiScaleHessianBasedMeasureImageFilter<Image, Hessians, Image>::New();
    filter->SetHessianToMeasureFilter(itk::HessianToObjectnessMeasureImageFilter<Hessians, Image>::New());
    filter->SetSigmaMinimum(2);
    filter->SetSigmaMaximum(4);
    filter->SetNumberOfSigmaSteps(3);
    filter->SetGenerateScalesOutput(givesScales);
    return ResultOf(*filter);
  };
  CheckWithin(1e-5 * kRange, "MultiScaleHessianBasedMeasureImageFilter", [&] { return filterAt(false); });
  CheckWithin(
      1e-5 * kRange, "HessianToObjectnessMeasureImageFilter", [&] { return filterAt(true); }, true);
}

TEST_CASE("Otsu's filter gets its histogram from Voxa, and is identical", "[composites]") {
  CheckWithin(0, "ImageToHistogramFilter", [] {
    const auto filter = itk::OtsuThresholdImageFilter<Image, itk::Image<unsigned char, 3>>::New();
    Values values = ResultOf(*filter);
    values.push_back(filter->GetThreshold());
    return values;
  });
}

TEST_CASE("Canny's edges differ only at near-ties", "[composites]") {
  const auto edgesOf = [](const Image* input) {
    const auto canny = itk::CannyEdgeDetectionImageFilter<Image, Image>::New();
    canny->SetInput(input);
    canny->SetVariance(2);
    canny->SetLowerThreshold(15);
    canny->SetUpperThreshold(40);
    canny->Update();
    return ToPicture(*canny->GetOutput()).values;
  };
  const Values expected = edgesOf(Phantom());
  REQUIRE(std::count(expected.begin(), expected.end(), 1) > 500);

  // A near-tie is a pixel that stock itself changes when its input moves by 1e-5 of the range.
  std::vector<bool> isNearTie(expected.size());
  Random random(2);
  for (int attempt = 0; attempt < 6; ++attempt) {
    const Image::Pointer shaken = Phantom();
    std::for_each_n(shaken->GetBufferPointer(), expected.size(),
                    [&](float& value) { value += static_cast<float>(random.Real(-1e-5, 1e-5) * kRange); });
    const Values edges = edgesOf(shaken);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      isNearTie[i] = isNearTie[i] || edges[i] != expected[i];
    }
  }
  for (const Backend backend : AcceleratedBackends()) {
    const Values actual =
        WithOverrides(backend, "DiscreteGaussianImageFilter", [&] { return edgesOf(Phantom()); });
    int unexplained = 0;
    for (std::size_t i = 0; i < actual.size(); ++i) {
      unexplained += actual[i] != expected[i] && !isNearTie[i] ? 1 : 0;
    }
    CHECK(unexplained == 0);
  }
}

TEST_CASE("Stock's binary closing runs on Voxa's dilation and erosion", "[factory]") {
  using Mask = itk::Image<unsigned char, 2>;
  using Kernel = itk::FlatStructuringElement<2>;
  const auto input = NoiseImage<Mask>({100, 60, 1});
  const auto close = [&] {
    const auto filter = itk::BinaryMorphologicalClosingImageFilter<Mask, Mask, Kernel>::New();
    filter->SetInput(input);
    filter->SetKernel(Kernel::Ball({{9, 9}}));
    filter->SetForegroundValue(7);
    filter->Update();
    return ToPicture(*filter->GetOutput()).values;
  };
  const std::vector<double> expected = close();
  RegisterOverrides();
  std::ostringstream log;
  std::streambuf* const usual = std::cerr.rdbuf(log.rdbuf());
  const ScopedVariable logs("VOXA_LOG", "1");
  const bool isSame = close() == expected;
  std::cerr.rdbuf(usual);
  UnregisterOverrides();
  CHECK(isSame);
  CHECK_THAT(log.str(), Catch::Contains("BinaryDilateImageFilter on CPU") &&
                            Catch::Contains("BinaryErodeImageFilter on CPU"));
}

} // namespace
} // namespace voxa::testing
