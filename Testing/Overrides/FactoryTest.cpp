#include <voxa/Factory.h>

#include "OverrideList.h"
#include "Parity.h"
#include "RegistrationList.h"
#include "Surroundings.h"

namespace voxa::testing {
namespace {

using Image = itk::Image<float, 3>;

/// Asks the factory as TStock::New() would, without compiling the filter.
template <typename TStock>
bool IsOverridden() {
  const itk::LightObject::Pointer made = itk::ObjectFactoryBase::CreateInstance(typeid(TStock).name());
  if (made) {
    made->UnRegister();
  }
  return dynamic_cast<detail::FilterDriver*>(made.GetPointer()) != nullptr ||
         dynamic_cast<detail::RegistrationDriver*>(made.GetPointer()) != nullptr;
}

template <typename In, typename Out>
bool ArePairsOverridden() {
  return IsOverridden<itk::MeanImageFilter<In, Out>>() && IsOverridden<itk::CastImageFilter<In, Out>>() &&
         IsOverridden<itk::SmoothingRecursiveGaussianImageFilter<In, Out>>();
}

using Filters = std::tuple<
    BinaryThresholdImageFilter<Image, itk::Image<unsigned char, 3>>, BoxMeanImageFilter<Image>,
    CastImageFilter<Image, Image>, ClampImageFilter<Image, Image>, DiscreteGaussianImageFilter<Image>,
    GradientImageFilter<Image>, GradientMagnitudeImageFilter<Image, Image>,
    GradientMagnitudeRecursiveGaussianImageFilter<Image>, GradientRecursiveGaussianImageFilter<Image>,
    HessianRecursiveGaussianImageFilter<Image>, LaplacianImageFilter<Image, Image>,
    LaplacianRecursiveGaussianImageFilter<Image>, MeanImageFilter<Image, Image>,
    NeighborhoodOperatorImageFilter<Image, Image>, RecursiveGaussianImageFilter<Image>,
    ShiftScaleImageFilter<Image, Image>, SmoothingRecursiveGaussianImageFilter<Image>,
    SobelEdgeDetectionImageFilter<Image, Image>, MedianImageFilter<Image, Image>,
    BilateralImageFilter<Image, Image>, GradientAnisotropicDiffusionImageFilter<Image, Image>,
    CurvatureAnisotropicDiffusionImageFilter<Image, Image>, CurvatureFlowImageFilter<Image, Image>>;

TEMPLATE_LIST_TEST_CASE("itk's New gives Voxa's filter, which runs on the forced back end", "[factory]",
                        Filters) {
  using Stock = typename TestType::Superclass;
  RegisterOverrides();
  const typename Stock::Pointer filter = Stock::New();
  UnregisterOverrides();
  REQUIRE(typeid(*filter) == typeid(TestType));
  CHECK(filter->GetReferenceCount() == 1);
  CHECK_FALSE(FindLastRun(filter));
  if constexpr (std::is_same_v<Stock, itk::NeighborhoodOperatorImageFilter<Image, Image>>) {
    itk::LaplacianOperator<float, 3> weights;
    weights.CreateOperator();
    filter->SetOperator(weights);
  }
  for (const Backend backend : AcceleratedBackends()) {
    dynamic_cast<TestType&>(*filter).SetBackend(backend);
    filter->SetInput(NoiseImage<Image>({9, 8, 7}));
    filter->Update();
    CHECK(FindLastRun(filter).value().backend == backend);
  }
  const typename Stock::Pointer later = Stock::New();
  CHECK(typeid(*later) == typeid(Stock));
  CHECK_FALSE(FindLastRun(later));
}

template <unsigned int VDimension, typename... TPixels>
using ImagesOf = std::tuple<itk::Image<TPixels, VDimension>...>;
using Inputs = decltype(std::tuple_cat(std::declval<ImagesOf<2, VOXA_PIXELS_2D>>(),
                                       std::declval<ImagesOf<3, VOXA_PIXELS_3D>>()));

TEMPLATE_LIST_TEST_CASE("The overrides cover the image types that the build names", "[factory]", Inputs) {
  using In = TestType;
  using Pixel = typename In::PixelType;
  constexpr unsigned int kDimension = In::ImageDimension;
  using Floats = itk::Image<float, kDimension>;
  using Field = itk::Image<itk::Vector<float, kDimension>, kDimension>;
  RegisterOverrides();
  CHECK(ArePairsOverridden<In, In>());
  CHECK(ArePairsOverridden<In, Floats>());
  CHECK(IsOverridden<itk::BinaryThresholdImageFilter<In, itk::Image<unsigned char, kDimension>>>());
  CHECK(IsOverridden<itk::HessianRecursiveGaussianImageFilter<In>>());
  CHECK(IsOverridden<itk::SignedMaurerDistanceMapImageFilter<In, Floats>>());
  CHECK(IsOverridden<itk::ResampleImageFilter<In, Floats>>());
  CHECK(IsOverridden<itk::SubtractImageFilter<In>>());
  CHECK(IsOverridden<itk::MaskImageFilter<In, itk::Image<unsigned char, kDimension>>>());
  CHECK(IsOverridden<itk::RescaleIntensityImageFilter<In, itk::Image<unsigned char, kDimension>>>());
  CHECK(IsOverridden<itk::StatisticsImageFilter<In>>());
  CHECK(IsOverridden<itk::ConnectedComponentImageFilter<In, itk::Image<unsigned int, kDimension>>>());
  CHECK(IsOverridden<itk::LabelStatisticsImageFilter<In, itk::Image<unsigned char, kDimension>>>());
  CHECK(IsOverridden<itk::BinaryFillholeImageFilter<In>>() == std::is_integral_v<Pixel>);
  CHECK(IsOverridden<itk::Statistics::ImageToHistogramFilter<In>>());
  CHECK(IsOverridden<itk::WarpImageFilter<In, In, Field>>());
  CHECK(IsOverridden<itk::DemonsRegistrationFilter<In, In, Field>>());
  CHECK(IsOverridden<itk::GrayscaleErodeImageFilter<In, In, itk::FlatStructuringElement<kDimension>>>());
  CHECK(IsOverridden<
            itk::BinaryDilateImageFilter<In, In, itk::BinaryBallStructuringElement<Pixel, kDimension>>>() ==
        !std::is_same_v<Pixel, double>);
  CHECK(IsOverridden<itk::N4BiasFieldCorrectionImageFilter<In, In>>() == std::is_same_v<Pixel, float>);
  using OwnField = itk::Image<itk::Vector<Pixel, kDimension>, kDimension>;
  CHECK(IsOverridden<itk::VectorNeighborhoodOperatorImageFilter<OwnField, OwnField>>() ==
        std::is_floating_point_v<Pixel>);
  UnregisterOverrides();
}

TEST_CASE("The overrides cover the metrics and SyN", "[factory]") {
  using In = itk::Image<double, 2>;
  RegisterOverrides();
  CHECK(IsOverridden<itk::ANTSNeighborhoodCorrelationImageToImageMetricv4<In, In>>());
  CHECK(IsOverridden<itk::CorrelationImageToImageMetricv4<In, In>>());
  CHECK(IsOverridden<itk::MattesMutualInformationImageToImageMetricv4<In, In>>());
  CHECK(IsOverridden<itk::MeanSquaresImageToImageMetricv4<In, In>>());
  CHECK(IsOverridden<itk::SyNImageRegistrationMethod<In, In>>());
  UnregisterOverrides();
}

TEST_CASE("Registering is idempotent, takes other instantiations, and can be undone", "[factory]") {
  using Ints = itk::Image<int, 2>;
  const auto factories = [] { return itk::ObjectFactoryBase::GetRegisteredFactories(); };
  const std::size_t before = factories().size();
  RegisterOverrides();
  const std::size_t overrides = factories().front()->GetClassOverrideNames().size();
  CHECK_FALSE(IsOverridden<itk::MeanImageFilter<Ints, Ints>>());
  for (int twice = 0; twice < 2; ++twice) {
    RegisterOverrides();
    RegisterOverride<MeanImageFilter<Ints, Ints>>();
  }
  CHECK(IsOverridden<itk::MeanImageFilter<Ints, Ints>>());
  CHECK(factories().size() == before + 1);
  CHECK(factories().front()->GetClassOverrideNames().size() == overrides + 1);

  UnregisterOverrides();
  UnregisterOverrides();
  CHECK(factories().size() == before);
  CHECK_FALSE(IsOverridden<itk::MeanImageFilter<Ints, Ints>>());
  CHECK_FALSE(FindLastRun(nullptr));
}

TEST_CASE("The ITK back end keeps a composite's inner filters on ITK too", "[factory]") {
  const Trial trial = SmallTrial(3, PixelType::Float32);
  const Picture expected = RunStock<itk::SmoothingRecursiveGaussianImageFilter<Image>>(trial, [](auto&) {});
  RegisterOverrides();
  const auto filter = SmoothingRecursiveGaussianImageFilter<Image>::New();
  filter->SetBackend(Backend::ITK);
  const Picture actual = RunFilter(*filter, trial);
  UnregisterOverrides();
  CHECK(FindViolation(trial.input, expected, actual, Contract::Exact()).empty());
}

} // namespace
} // namespace voxa::testing
