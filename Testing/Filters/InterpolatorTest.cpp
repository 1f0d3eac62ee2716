#include <itkAffineTransform.h>
#include <itkCompositeTransform.h>
#include <itkDisplacementFieldTransform.h>
#include <voxa/BSplineDecompositionImageFilter.h>
#include <voxa/ResampleImageFilter.h>

#include "Transforms.h"

namespace voxa::testing {
namespace {

using Flat = itk::Image<double, 2>;
using Solid = itk::Image<float, 3>;

template <typename TImage, unsigned int VRadius, template <unsigned int, typename, typename> class TWindow,
          typename TBoundary = itk::ZeroFluxNeumannBoundaryCondition<TImage>, typename TReal = double>
using Sinc = itk::WindowedSincInterpolateImageFunction<TImage, VRadius, TWindow<VRadius, TReal, TReal>,
                                                       TBoundary, TReal>;

/// Noise, or else labels, with a grid and a request that overlap it.
template <typename TImage>
std::pair<Trial, Geometry> RandomCase(Random& random, Content content = Content::Noise,
                                      bool startsAtZero = false) {
  constexpr int kDimension = TImage::ImageDimension;
  constexpr PixelType kType = *detail::ImageLayout<TImage>::kType;
  Trial trial = RandomTrial(random, kDimension, kType, {4, 2000});
  Geometry geometry = trial.input.geometry;
  geometry.largest.start = startsAtZero ? Extent{} : geometry.largest.start;
  trial.input = RandomPicture(random, kDimension, kType, geometry, content);
  const Geometry grid = RandomGrid(random, kDimension, geometry);
  RequestFrom(random, grid, trial);
  return {trial, grid};
}

/// Stock is given the whole input, since with a part of it its result depends on which part.
template <typename TFilter>
Picture StockOnWhole(const Trial& trial,
                     const std::function<void(typename TFilter::Superclass&)>& configure) {
  const auto stock = TFilter::Superclass::New();
  configure(*stock);
  stock->SetInput(ToImage<typename TFilter::InputImageType>(trial.input));
  return Collect({stock->GetOutput(), [&] { return detail::MakePort(*stock->GetOutput()); }}, trial, 1);
}

/// The bound is a share of the largest pixel, or else exact.
template <typename TFilter>
void CheckResampler(const Trial& trial, const Geometry& grid, double share,
                    const std::function<void(typename TFilter::Superclass&)>& change) {
  const auto configure = [&](typename TFilter::Superclass& filter) {
    filter.SetOutputParametersFromImage(ToGrid<TFilter::ImageDimension>(grid));
    change(filter);
  };
  Contract contract = share > 0 ? OfWholeImage(trial.input) : Contract::Exact();
  contract.absolute *= share / 1e-5;
  CheckClass<TFilter>(trial, StockOnWhole<TFilter>(trial, configure), contract, configure);
}

template <typename TImage>
void CheckInterpolator(Random& random, double share,
                       const std::function<typename itk::InterpolateImageFunction<TImage>::Pointer()>& make,
                       Content content = Content::Noise, bool startsAtZero = false) {
  const std::pair drawn = RandomCase<TImage>(random, content, startsAtZero);
  const auto transform = RandomTransform<TImage::ImageDimension>(
      random, static_cast<Motion>(random.Integer(0, 3)), drawn.first.input.geometry);
  CheckResampler<ResampleImageFilter<TImage, TImage>>(drawn.first, drawn.second, share, [&](auto& filter) {
    filter.SetTransform(transform);
    filter.SetInterpolator(make());
    filter.SetDefaultPixelValue(7);
  });
}

template <typename TInterpolator>
void CheckSinc(Random& random) {
  using Image = typename TInterpolator::InputImageType;
  CheckInterpolator<Image>(random, std::is_same_v<Image, Flat> ? 1e-12 : 1e-5,
                           [] { return TInterpolator::New(); });
}

TEST_CASE("Windowed sincs match stock", "[interpolators]") {
  using namespace itk::Function;
  ForEachSeed(6, [](Random& random) {
    CheckSinc<Sinc<Flat, 3, CosineWindowFunction>>(random);
    CheckSinc<Sinc<Flat, 3, HammingWindowFunction, itk::ConstantBoundaryCondition<Flat>>>(random);
    CheckSinc<Sinc<Flat, 3, WelchWindowFunction>>(random);
    CheckSinc<Sinc<Flat, 3, BlackmanWindowFunction>>(random);
    CheckSinc<Sinc<Flat, 5, LanczosWindowFunction>>(random);
    CheckSinc<Sinc<Solid, 3, LanczosWindowFunction, itk::ConstantBoundaryCondition<Solid>>>(random);
  });
}

template <typename TImage>
auto SplineOf(unsigned int order) {
  auto spline = itk::BSplineInterpolateImageFunction<TImage>::New();
  spline->SetSplineOrder(order);
  return spline;
}

TEST_CASE("B-splines of each order match stock, and so do their coefficients", "[interpolators]") {
  ForEachSeed(4, [](Random& random) {
    for (unsigned int order = 0; order <= 5; ++order) {
      CAPTURE(order);
      CheckInterpolator<Flat>(random, 1e-12, [=] { return SplineOf<Flat>(order); });
      const Trial trial = WholeTrial("whole", RandomCase<Flat>(random).first.input);
      Contract contract = OfWholeImage(trial.input);
      contract.absolute *= 1e-7 * 60; // The weights of a quintic's filter add up to 7.5 along each axis.
      CheckClass<BSplineDecompositionImageFilter<Flat, Flat>>(
          trial, contract, [=](auto& filter) { filter.SetSplineOrder(order); });
    }
  });
}

template <typename TGaussian>
auto GaussianOf(double sigma, double alpha) {
  auto gaussian = TGaussian::New();
  gaussian->SetSigma(typename TGaussian::ArrayType(sigma));
  gaussian->SetAlpha(alpha);
  return gaussian;
}

TEST_CASE("The Gaussian interpolator matches stock", "[interpolators]") {
  ForEachSeed(12, [](Random& random) {
    const double sigma = random.Real(0.3, 0.8);
    CheckInterpolator<Flat>(
        random, 1e-12, [=] { return GaussianOf<itk::GaussianInterpolateImageFunction<Flat>>(sigma, 2); },
        Content::Noise, true);
  });
}

TEST_CASE("Gaussian labels are stock's, ties included, and so stay on the CPU", "[interpolators]") {
  using Filter = ResampleImageFilter<Solid, Solid>;
  ForEachSeed(30, [](Random& random) {
    const std::pair drawn = RandomCase<Solid>(random, Content::Patches, true);
    const auto transform = RandomTransform<3>(random, random.OneOf({Motion::Identity, Motion::Affine}),
                                              drawn.first.input.geometry);
    const double alpha = random.OneOf({1, 4});
    const auto configure = [&](Filter::Superclass& filter) {
      filter.SetOutputParametersFromImage(ToGrid<3>(drawn.second));
      filter.SetTransform(transform);
      filter.SetInterpolator(GaussianOf<itk::LabelImageGaussianInterpolateImageFunction<Solid>>(
          drawn.first.input.geometry.spacing[0], alpha));
    };
    const auto filter = Filter::New();
    configure(*filter);
    filter->SetBackend(Backend::CPU);
    CHECK((RunFilter(*filter, drawn.first).values == StockOnWhole<Filter>(drawn.first, configure).values));
    filter->SetBackend(Backend::OpenCL);
    CHECK_THROWS_WITH(RunFilter(*filter, drawn.first), Catch::Contains(VOXA_WITH_OPENCL ? "ties" : "OpenCL"));
  });
}

#if __has_include(<itkLabelImageGenericInterpolateImageFunction.h>)
TEST_CASE("Generic labels match stock", "[interpolators]") {
  using Labels = itk::LabelImageGenericInterpolateImageFunction<Solid, itk::LinearInterpolateImageFunction>;
  ForEachSeed(20, [](Random& random) {
    CheckInterpolator<Solid>(
        random, 0, [] { return Labels::New(); }, Content::Patches);
  });
}
#endif

TEST_CASE("The nearest extrapolator matches stock", "[interpolators]") {
  ForEachSeed(12, [](Random& random) {
    const std::pair drawn = RandomCase<Flat>(random);
    const auto transform = RandomTransform<2>(random, Motion::Affine, drawn.first.input.geometry);
    const bool isCubic = random.Chance(0.5);
    CheckResampler<ResampleImageFilter<Flat, Flat>>(
        drawn.first, drawn.second, isCubic ? 1e-12 : 0, [&](auto& filter) {
          filter.SetTransform(transform);
          filter.SetExtrapolator(itk::NearestNeighborExtrapolateImageFunction<Flat, double>::New());
          SetInterpolation(filter, isCubic ? Interpolation::Cubic : Interpolation::Linear);
        });
  });
}

TEST_CASE("Coordinates in float pick stock's pixels", "[interpolators]") {
  ForEachSeed(30, [](Random& random) {
    const std::pair drawn = RandomCase<Solid>(random);
    const auto affine = itk::AffineTransform<float, 3>::New();
    affine->Rotate(0, 2, random.OneOf({0.0F, 0.02F}));
    affine->Translate(itk::Vector<float, 3>(random.OneOf({0.0F, 0.37F})));
    const auto transform = itk::CompositeTransform<float, 3>::New();
    transform->AddTransform(affine);
    const bool hasField = random.Chance(0.5);
    if (hasField) {
      const auto warp = itk::DisplacementFieldTransform<float, 3>::New();
      warp->SetDisplacementField(
          ToImage<itk::Image<itk::Vector<float, 3>, 3>>(RandomField(random, 3, drawn.second, 2)));
      transform->AddTransform(warp);
    }
    const bool isNearest = !hasField && random.Chance(0.6);
    // One last bit of a position would be 10 times this bound.
    CheckResampler<ResampleImageFilter<Solid, Solid, float>>(
        drawn.first, drawn.second, isNearest ? 0 : 1e-6, [&](auto& filter) {
          filter.SetTransform(transform);
          if (isNearest) {
            filter.SetInterpolator(itk::NearestNeighborInterpolateImageFunction<Solid, float>::New());
          }
        });
  });
}

TEST_CASE("Vector pixels are resampled as stock does", "[interpolators]") {
  using Colours = itk::Image<itk::Vector<unsigned char, 4>, 2>;
  ForEachSeed(20, [](Random& random) {
    auto [trial, grid] = RandomCase<Colours>(random);
    trial.input.format.components = 4;
    trial.input.values.resize(4 * trial.input.box.Pixels());
    std::generate(trial.input.values.begin(), trial.input.values.end(),
                  [&] { return random.Integer(0, 255); });
    const auto transform =
        RandomTransform<2>(random, random.OneOf({Motion::Identity, Motion::Affine}), trial.input.geometry);
    const bool isNearest = random.Chance(0.3);
    CheckResampler<ResampleImageFilter<Colours, Colours>>(trial, grid, 0, [&](auto& filter) {
      filter.SetTransform(transform);
      filter.SetDefaultPixelValue(Colours::PixelType(static_cast<unsigned char>(9)));
      if (isNearest) {
        filter.SetInterpolator(itk::NearestNeighborInterpolateImageFunction<Colours>::New());
      }
    });
  });
}

TEST_CASE("Interpolators match stock in each kernel", "[interpolators][each-kernel]") {
  Random random(4);
  const Trial trial =
      WholeTrial("small", RandomPicture(random, 2, PixelType::Float64, {{{}, {35, 7, 1}}}, Content::Noise));
  const auto transform = RandomTransform<2>(random, Motion::Affine, trial.input.geometry);
  const std::vector<itk::InterpolateImageFunction<Flat>::Pointer> interpolators = {
      SplineOf<Flat>(4), Sinc<Flat, 3, itk::Function::WelchWindowFunction>::New(),
      GaussianOf<itk::GaussianInterpolateImageFunction<Flat>>(1, 2)};
  for (const auto& interpolator : interpolators) {
    CheckResampler<ResampleImageFilter<Flat, Flat>>(trial, trial.input.geometry, 1e-12, [&](auto& filter) {
      filter.SetTransform(transform);
      filter.SetInterpolator(interpolator);
    });
  }
}

} // namespace
} // namespace voxa::testing
