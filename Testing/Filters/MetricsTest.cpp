#include <itkBSplineTransform.h>
#include <itkCompositeTransform.h>
#include <itkEuler2DTransform.h>
#include <itkNearestNeighborInterpolateImageFunction.h>
#include <itkVersorRigid3DTransform.h>
#include <voxa/ANTSNeighborhoodCorrelationImageToImageMetricv4.h>
#include <voxa/CorrelationImageToImageMetricv4.h>
#include <voxa/Factory.h>
#include <voxa/MattesMutualInformationImageToImageMetricv4.h>
#include <voxa/MeanSquaresImageToImageMetricv4.h>

#include "Pairs.h"

namespace voxa::testing {
namespace {

using Doubles = itk::Image<double, 3>;
using FlatFloats = itk::Image<float, 2>;
using Mattes = MattesMutualInformationImageToImageMetricv4<Doubles, Doubles>;
using Squares = MeanSquaresImageToImageMetricv4<Doubles, Doubles>;
using Correlation = CorrelationImageToImageMetricv4<Doubles, Doubles>;
using Neighbourhoods = ANTSNeighborhoodCorrelationImageToImageMetricv4<Doubles, Doubles>;
using FloatMattes = MattesMutualInformationImageToImageMetricv4<FlatFloats, FlatFloats, FlatFloats, float>;
using FloatNeighbourhoods =
    ANTSNeighborhoodCorrelationImageToImageMetricv4<FlatFloats, FlatFloats, FlatFloats, float>;

/// A composite's parts are named in the order in which they act, and the first is optimised.
enum class Moving { Rigid, TwoAffines, AffineThenField, Field, FieldThenAffine, FieldThenField };

template <typename TImage, typename TReal>
struct Scene {
  static constexpr unsigned int kDimension = TImage::ImageDimension;
  using Base = itk::ImageToImageMetricv4<TImage, TImage, TImage, TReal>;
  using Transform = itk::Transform<TReal, kDimension, kDimension>;

  Scene(Random& random, Moving kind, bool isMasked, bool isSampled, int pixels = kDimension == 2 ? 40 : 14)
      : fixed(Waves<TImage>(random, pixels, 0)),
        moving(Waves<TImage>(random, pixels + 3, 1.5, random.OneOf({1.0, -0.7}))),
        domain(Painted<TImage>(*CentredGrid<kDimension>(random, pixels - 2), [](const auto&) { return 0; })),
        fixedTransform(SmallAffine<TReal, kDimension>(random)),
        filtersGradients(isMasked != isSampled) {
    using Rigid =
        std::conditional_t<kDimension == 2, itk::Euler2DTransform<TReal>, itk::VersorRigid3DTransform<TReal>>;
    const auto affine = [&] { return typename Transform::Pointer(SmallAffine<TReal, kDimension>(random)); };
    const auto field = [&](const itk::ImageBase<kDimension>& grid) {
      return typename Transform::Pointer(SmallField<TReal, kDimension>(random, grid));
    };
    if (kind == Moving::Rigid) {
      transform = Rigid::New();
      auto parameters = transform->GetParameters();
      std::generate(parameters.begin(), parameters.end(), [&] { return random.Real(-0.1, 0.1); });
      transform->SetParameters(parameters);
    } else if (kind == Moving::Field) {
      transform = field(*domain);
    } else {
      // Stock reads beyond a field for its Jacobian at a point outside it.
      const auto wide = CentredGrid<kDimension>(random, 20, 3);
      const auto composite = itk::CompositeTransform<TReal, kDimension>::New();
      const bool endsAffine = kind == Moving::TwoAffines || kind == Moving::FieldThenAffine;
      composite->AddTransform(endsAffine ? affine() : field(*wide));
      composite->AddTransform(kind > Moving::Field ? field(*domain) : affine());
      composite->SetOnlyMostRecentTransformToOptimizeOn();
      transform = composite;
    }
    if (isMasked) {
      masks = {BallMask<kDimension>(random, 10), BallMask<kDimension>(random, 11)};
      masks[1]->SetObjectToWorldTransform(SmallAffine<double, kDimension>(random));
    }
    // No two share a pixel, where stock's Mattes would keep the bins of the last alone.
    for (std::size_t pixel = 0; isSampled && pixel < domain->GetBufferedRegion().GetNumberOfPixels();
         pixel += 3) {
      itk::ContinuousIndex<double, kDimension> index(domain->ComputeIndex(pixel));
      std::for_each(index.Begin(), index.End(), [&](double& place) { place += random.Real(-0.4, 0.4); });
      typename Base::VirtualPointSetType::PointType point;
      domain->TransformContinuousIndexToPhysicalPoint(index, point);
      points->SetPoint(pixel / 3, point);
    }
  }

  void SetUp(Base& metric) const {
    metric.SetFixedImage(fixed);
    metric.SetMovingImage(moving);
    metric.SetVirtualDomainFromImage(domain);
    metric.SetFixedTransform(fixedTransform);
    metric.SetMovingTransform(transform);
    metric.SetFixedImageMask(masks[0]);
    metric.SetMovingImageMask(masks[1]);
    metric.SetUseMovingImageGradientFilter(filtersGradients);
    metric.SetVirtualSampledPointSet(points);
    metric.SetUseSampledPointSet(points->GetNumberOfPoints() > 0);
    metric.SetUseVirtualSampledPointSet(true);
    metric.Initialize();
  }

  /// Both have been set up.
  static void CheckAgainst(Base& stock, Base& ours) {
    std::array<TReal, 2> values{};
    std::array<typename Base::DerivativeType, 2> derivatives;
    stock.GetValueAndDerivative(values[0], derivatives[0]);
    CHECK(ours.GetValue() == Approx(values[0]).epsilon(1e-4));
    ours.GetValueAndDerivative(values[1], derivatives[1]);
    CHECK(values[1] == Approx(values[0]).epsilon(1e-4));
    CHECK(ours.GetNumberOfValidPoints() == stock.GetNumberOfValidPoints());
    REQUIRE(derivatives[1].size() == derivatives[0].size());
    CHECK(RelativeError(derivatives[1].data_block(), derivatives[0].data_block(), derivatives[0].size()) <
          1e-3);
  }

  typename TImage::Pointer fixed;
  typename TImage::Pointer moving;
  typename TImage::Pointer domain;
  typename Transform::Pointer fixedTransform;
  typename Transform::Pointer transform;
  bool filtersGradients;
  std::array<typename itk::ImageMaskSpatialObject<kDimension>::Pointer, 2> masks;
  typename Base::VirtualPointSetType::Pointer points = Base::VirtualPointSetType::New();
};

template <typename TMetric>
using SceneOf = Scene<typename TMetric::FixedImageType, typename TMetric::InternalComputationValueType>;

template <typename TTable>
void CheckTable(const itk::SmartPointer<TTable>& actual, const itk::SmartPointer<TTable>& expected) {
  REQUIRE(actual.IsNull() == expected.IsNull());
  if (expected) {
    REQUIRE(actual->GetBufferedRegion() == expected->GetBufferedRegion());
    CHECK(actual->GetSpacing() == expected->GetSpacing());
    CHECK(actual->GetOrigin() == expected->GetOrigin());
    CHECK(RelativeError(actual->GetBufferPointer(), expected->GetBufferPointer(),
                        expected->GetBufferedRegion().GetNumberOfPixels()) < 1e-3);
  }
}

template <typename TMetric>
void CheckMetric(const SceneOf<TMetric>& scene) {
  constexpr bool kHasBins = std::is_same_v<TMetric, Mattes> || std::is_same_v<TMetric, FloatMattes>;
  const auto setUp = [&](auto& metric) {
    if constexpr (kHasBins) {
      metric.SetNumberOfHistogramBins(13);
    }
    scene.SetUp(metric);
  };
  const auto stock = TMetric::Superclass::New();
  setUp(*stock);
  for (const Backend backend : AcceleratedBackends()) {
    CAPTURE(backend);
    const auto ours = TMetric::New();
    ours->SetBackend(backend);
    setUp(*ours);
    scene.CheckAgainst(*stock, *ours);
    CHECK(FindLastRun(ours).value().backend == backend);
    if constexpr (kHasBins) {
      CheckTable(ours->GetJointPDF(), stock->GetJointPDF());
      CheckTable(ours->GetJointPDFDerivatives(), stock->GetJointPDFDerivatives());
    }
  }
}

TEMPLATE_TEST_CASE("A metric has stock's value and derivative", "[metrics]", Mattes, Squares, Correlation,
                   Neighbourhoods, FloatMattes, FloatNeighbourhoods) {
  int turn = 0;
  ForEachSeed(1, [&](Random& random) {
    for (int kind = 0; kind < (std::is_same_v<TestType, Correlation> ? 3 : 6); ++kind) {
      for (const bool isSampled : {false, true}) {
        const bool isMasked = ++turn % 3 == 0;
        CAPTURE(kind, isSampled, isMasked);
        CheckMetric<TestType>({random, static_cast<Moving>(kind), isMasked, isSampled});
      }
    }
  });
}

TEST_CASE("Metrics match stock in each kernel", "[metrics][each-kernel]") {
  Random random(1);
  CheckMetric<Mattes>({random, Moving::Rigid, false, false, 8});
  CheckMetric<Mattes>({random, Moving::Field, true, false, 8});
}

TEST_CASE("A metric is stock's where the points lie on the pixels", "[metrics]") {
  Random random(2);
  SceneOf<Mattes> scene(random, Moving::Rigid, false, false);
  for (Doubles* image : {scene.fixed.GetPointer(), scene.moving.GetPointer()}) {
    image->CopyInformation(NoiseImage<Doubles>({1, 1, 1}));
    image->SetLargestPossibleRegion(image->GetBufferedRegion());
    std::for_each_n(image->GetBufferPointer(), image->GetPixelContainer()->Size(),
                    [](double& value) { value = std::round(value); });
  }
  scene.domain = scene.fixed;
  scene.fixedTransform = scene.transform = itk::AffineTransform<double, 3>::New();
  CheckMetric<Mattes>(scene);
  CheckMetric<Neighbourhoods>(scene);
}

TEMPLATE_TEST_CASE("A metric repeats its bits on any threads", "[metrics]", Mattes, Neighbourhoods) {
  Random random(3);
  const SceneOf<TestType> scene(random, Moving::TwoAffines, false, false, 50);
  std::array<typename TestType::DerivativeType, 2> derivatives;
  std::array<double, 2> values{};
  for (const int run : {0, 1}) {
    const auto metric = TestType::New();
    metric->SetBackend(Backend::CPU);
    metric->SetMaximumNumberOfWorkUnits(run + 1);
    scene.SetUp(*metric);
    metric->GetValueAndDerivative(values[run], derivatives[run]);
  }
  CHECK(values[0] == values[1]);
  CHECK(derivatives[0] == derivatives[1]);
}

TEST_CASE("A metric reads its transforms anew, and its images when they are modified", "[metrics]") {
  for (const Backend backend : AcceleratedBackends()) {
    Random random(4);
    const SceneOf<Squares> scene(random, Moving::Field, true, true);
    const auto stock = Squares::Superclass::New();
    const auto ours = Squares::New();
    ours->SetBackend(backend);
    scene.SetUp(*stock);
    scene.SetUp(*ours);
    ours->GetValue();
    const std::uint64_t first = ours->GetLastRun().uploadedBytes;
    ours->GetValue();
    const std::uint64_t ofField = scene.transform->GetNumberOfParameters() * sizeof(double);
    CHECK(ours->GetLastRun().uploadedBytes - first == (backend == Backend::OpenCL ? ofField : 0));

    auto& field = dynamic_cast<itk::DisplacementFieldTransform<double, 3>&>(*scene.transform);
    field.GetModifiableDisplacementField()->FillBuffer(itk::Vector<double, 3>(0.7));
    scene.CheckAgainst(*stock, *ours);
    scene.fixedTransform->SetParameters(SmallAffine<double, 3>(random)->GetParameters());
    scene.CheckAgainst(*stock, *ours);
    std::fill_n(scene.fixed->GetBufferPointer(), 1000, 5);
    scene.fixed->Modified();
    scene.CheckAgainst(*stock, *ours);
    auto& mask = const_cast<itk::Image<unsigned char, 3>&>(*scene.masks[1]->GetImage());
    std::fill_n(mask.GetBufferPointer(), 1000, 0);
    mask.Modified();
    scene.CheckAgainst(*stock, *ours);
  }
}

TEST_CASE("A metric says why it runs on stock", "[metrics]") {
  Random random(5);
  SceneOf<Squares> scene(random, Moving::Rigid, false, false, 8);
  const auto stock = Squares::Superclass::New();
  const auto ours = Squares::New();
  const bool hasSpline = GENERATE(false, true);
  if (hasSpline) {
    const auto spline = itk::BSplineTransform<double, 3>::New();
    spline->SetTransformDomainPhysicalDimensions(itk::Vector<double, 3>(9));
    spline->SetIdentity();
    scene.transform = spline;
  }
  for (Squares::Superclass* metric : {stock.GetPointer(), static_cast<Squares::Superclass*>(ours)}) {
    if (!hasSpline) {
      metric->SetMovingInterpolator(itk::NearestNeighborInterpolateImageFunction<Doubles>::New());
    }
    scene.SetUp(*metric);
  }
  scene.CheckAgainst(*stock, *ours);
  CHECK(ours->GetLastRun().backend == Backend::ITK);
  CHECK_THAT(ours->GetLastRun().reason, Catch::Contains(hasSpline ? "B-spline" : "not linear"));
  ours->SetBackend(Backend::CPU);
  CHECK_THROWS_WITH(ours->GetValue(), Catch::Contains("only the ITK back end"));
}

TEST_CASE("Images that do not overlap are refused as by stock", "[metrics]") {
  Random random(6);
  const SceneOf<Mattes> scene(random, Moving::Rigid, false, false, 8);
  scene.moving->SetOrigin(itk::Point<double, 3>(1000.0));
  for (const Backend backend : AcceleratedBackends()) {
    const auto metric = Mattes::New();
    metric->SetBackend(backend);
    scene.SetUp(*metric);
    CHECK_THROWS_WITH(metric->GetValue(), Catch::Contains("overlap"));
  }
}

} // namespace
} // namespace voxa::testing
