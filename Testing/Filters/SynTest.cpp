#include <itkDisplacementFieldTransformParametersAdaptor.h>
#include <itkShrinkImageFilter.h>
#include <voxa/SyNImageRegistrationMethod.h>

#include "Pairs.h"

namespace voxa::testing {
namespace {

using Image = itk::Image<double, 3>;
using Syn = SyNImageRegistrationMethod<Image, Image>;
using Stock = Syn::Superclass;
using Transform = Stock::OutputTransformType;
using Field = Stock::DisplacementFieldType;
using Configure = std::function<void(Stock&, Stock::ImageMetricType&)>;

enum class Kind { Neighbourhoods, Mattes, Squares };

struct Course {
  std::vector<double> events; ///< The level and the iteration of each.
  std::vector<double> values;
  std::vector<double> convergence;
  std::vector<Field::ConstPointer> fields; ///< One that an observer saw, and then the result and its inverse.
};

Stock::ImageMetricType::Pointer MakeMetric(Kind kind) {
  if (kind == Kind::Neighbourhoods) {
    return itk::ANTSNeighborhoodCorrelationImageToImageMetricv4<Image, Image>::New();
  }
  if (kind == Kind::Squares) {
    return itk::MeanSquaresImageToImageMetricv4<Image, Image>::New();
  }
  // ITK 5.2 keeps stale counts when the number of its work units changes, so it is made with one.
  const auto threads = itk::MultiThreaderBase::GetGlobalDefaultNumberOfThreads();
  itk::MultiThreaderBase::SetGlobalDefaultNumberOfThreads(1);
  const auto mattes = itk::MattesMutualInformationImageToImageMetricv4<Image, Image>::New();
  itk::MultiThreaderBase::SetGlobalDefaultNumberOfThreads(threads);
  mattes->SetNumberOfHistogramBins(12);
  return mattes;
}

/// The last level is whole, and any before it is shrunk by 2.
Course Follow(Stock& method, Kind kind, int pixels, const std::vector<unsigned long>& iterations,
              const Configure& configure) {
  Random random(1);
  const Image::Pointer fixed = Waves<Image>(random, pixels, 0);
  method.SetFixedImage(fixed);
  method.SetMovingImage(Waves<Image>(random, pixels + 4, 1.5));
  method.SetMovingInitialTransform(SmallAffine<double, 3>(random));
  const auto metric = MakeMetric(kind);
  metric->SetUseMovingImageGradientFilter(false);
  method.SetMetric(metric);
  method.SetNumberOfLevels(iterations.size());
  method.SetNumberOfIterationsPerLevel({iterations.data(), iterations.size()});
  method.SetConvergenceWindowSize(3);
  Stock::TransformParametersAdaptorsContainerType adaptors;
  for (unsigned int level = 0; level < iterations.size(); ++level) {
    const auto shrink = itk::ShrinkImageFilter<Image, Image>::New();
    shrink->SetInput(fixed);
    shrink->SetShrinkFactors(level + 1 < iterations.size() ? 2 : 1);
    shrink->UpdateOutputInformation();
    method.SetShrinkFactorsPerDimension(level, shrink->GetShrinkFactors());
    const Image& grid = *shrink->GetOutput();
    const auto adaptor = itk::DisplacementFieldTransformParametersAdaptor<Transform>::New();
    adaptor->SetRequiredSize(grid.GetLargestPossibleRegion().GetSize());
    adaptor->SetRequiredSpacing(grid.GetSpacing());
    adaptor->SetRequiredOrigin(grid.GetOrigin());
    adaptor->SetRequiredDirection(grid.GetDirection());
    adaptors.emplace_back(adaptor);
  }
  method.SetTransformParametersAdaptorsPerLevel(adaptors);
  method.SetInitialTransform(SmallField<double, 3>(random, *fixed));
  configure(method, *metric);

  Course course;
  method.AddObserver(itk::IterationEvent(), [&](const itk::EventObject& /*event*/) {
    course.events.push_back(
        static_cast<double>(100 * method.GetCurrentLevel() + method.GetCurrentIteration()));
    course.values.push_back(method.GetCurrentMetricValue());
    course.convergence.push_back(method.GetCurrentConvergenceValue());
    if (method.GetCurrentIteration() == 2) {
      course.fields.emplace_back(method.GetMovingToMiddleTransform()->GetInverseDisplacementField());
    }
  });
  method.Update();
  course.fields.emplace_back(method.GetTransform()->GetDisplacementField());
  course.fields.emplace_back(method.GetTransform()->GetInverseDisplacementField());
  return course;
}

void CheckSyn(Kind kind, const Configure& configure, int pixels = 18,
              const std::vector<unsigned long>& iterations = {3, 4}) {
  const Course expected = Follow(*Stock::New(), kind, pixels, iterations, configure);
  for (const Backend backend : AcceleratedBackends()) {
    CAPTURE(kind, backend);
    const auto method = Syn::New();
    method->SetBackend(backend);
    const Course actual = Follow(*method, kind, pixels, iterations, configure);
    CHECK(method->GetLastRun().backend == backend);
    REQUIRE(actual.events == expected.events);
    CHECK_THAT(actual.values, Catch::Approx(expected.values).epsilon(1e-3));
    CHECK_THAT(actual.convergence, Catch::Approx(expected.convergence).epsilon(1e-2));
    for (std::size_t number = 0; number < expected.fields.size(); ++number) {
      const Field& field = *expected.fields[number];
      REQUIRE(actual.fields[number]->GetBufferedRegion() == field.GetBufferedRegion());
      CHECK(RelativeError(actual.fields[number]->GetBufferPointer()->GetDataPointer(),
                          field.GetBufferPointer()->GetDataPointer(),
                          3 * field.GetPixelContainer()->Size()) < 1e-2);
    }
  }
}

TEST_CASE("SyN has stock's events, values and fields", "[syn]") {
  CheckSyn(GENERATE(Kind::Neighbourhoods, Kind::Mattes, Kind::Squares), [](auto&, auto&) {});
}

TEST_CASE("SyN matches stock in each kernel", "[syn][each-kernel]") {
  CheckSyn(Kind::Squares, [](auto&, auto&) {}, 7, {1});
}

TEST_CASE("SyN follows stock's options", "[syn]") {
  CheckSyn(Kind::Mattes, [](Stock& method, Stock::ImageMetricType& metric) {
    Random random(2);
    metric.SetFixedImageMask(BallMask<3>(random, 10));
    metric.SetMovingImageMask(BallMask<3>(random, 11));
    method.SetAverageMidPointGradients(true);
    method.SetGaussianSmoothingVarianceForTheTotalField(0.2);
    method.SetFixedInitialTransform(SmallAffine<double, 3>(random));
  });
  CheckSyn(Kind::Squares, [](Stock& method, Stock::ImageMetricType& metric) {
    Random random(3);
    metric.SetUseMovingImageGradientFilter(true);
    method.SetGaussianSmoothingVarianceForTheTotalField(0);
    method.SetMovingInitialTransform(SmallField<double, 3>(random, *CentredGrid<3>(random, 9)));
    Stock::OptimizerWeightsType weights(3);
    weights.Fill(1);
    weights[1] = 0.2;
    method.SetOptimizerWeights(weights);
    method.SetConvergenceThreshold(1); // Each level ends as soon as the window is full.
  });
}

TEST_CASE("SyN says why it runs on stock", "[syn]") {
  const auto method = Syn::New();
  const Course course = Follow(*method, Kind::Squares, 8, {2}, [](Stock& stock, auto& /*metric*/) {
    stock.SetDownsampleImagesForMetricDerivatives(false);
  });
  CHECK(course.values.back() < course.values[course.values.size() - 2]);
  CHECK(method->GetLastRun().backend == Backend::ITK);
  CHECK_THAT(method->GetLastRun().reason, Catch::Contains("does not downsample"));
}

} // namespace
} // namespace voxa::testing
