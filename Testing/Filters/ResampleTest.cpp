#include <itkAffineTransform.h>
#include <itkCompositeTransform.h>
#include <itkEuler3DTransform.h>
#include <itkNearestNeighborExtrapolateImageFunction.h>
#include <itkScaleSkewVersor3DTransform.h>
#include <itkSimilarity3DTransform.h>
#include <voxa/ResampleImageFilter.h>

#include <cmath>

#include "Transforms.h"

namespace voxa::testing {
namespace {

constexpr std::array kInterpolations = {Interpolation::Nearest, Interpolation::Linear, Interpolation::Cubic};

template <typename P>
using Filter = ResampleImageFilter<typename P::Input, typename P::Output>;

template <typename P>
void CheckResampling(const Trial& trial, const Geometry& grid,
                     const typename Filter<P>::TransformType* transform, Interpolation interpolation) {
  CAPTURE(interpolation, transform->GetNameOfClass());
  CheckMoves<P, Filter<P>>(
      trial, interpolation,
      [&](auto& filter) {
        filter.SetOutputParametersFromImage(ToGrid<P::kDimension>(grid));
        filter.SetTransform(transform);
        filter.SetDefaultPixelValue(77);
      },
      [&](const ImageFacts& images) {
        return Resample(images, {detail::GridOf(*ToGrid<P::kDimension>(grid)),
                                 detail::ReadTransform(*transform), interpolation, 77});
      });
}

template <typename P>
void CheckMotion(const Trial& trial, Motion motion, Interpolation interpolation) {
  Random random(3);
  CheckResampling<P>(trial, trial.input.geometry,
                     RandomTransform<P::kDimension>(random, motion, trial.input.geometry), interpolation);
}

using Floats = Pairing<float, float, 3>;
using Shorts = Pairing<short, short, 3>;
using Narrowing = Pairing<double, unsigned char, 2>;
using Widening = Pairing<unsigned char, float, 2>;

TEMPLATE_TEST_CASE("Resampling matches stock on random cases", "[resample]", Floats, Typed<Shorts>, Narrowing,
                   Widening) {
  ForEachSeed(90, [](Random& random) {
    const Interpolation interpolation = kInterpolations[random.Integer(0, 2)];
    // On shorter lines stock's cubic reads outside its buffer.
    const Sizes sizes = {interpolation == Interpolation::Cubic ? 3 : 1, 8000};
    Trial trial = RandomTrial(random, TestType::kDimension, TestType::kInput, sizes);
    const Geometry grid = RandomGrid(random, TestType::kDimension, trial.input.geometry);
    RequestFrom(random, grid, trial);
    const auto motion = static_cast<Motion>(random.Integer(0, 6));
    CheckResampling<TestType>(trial, grid,
                              RandomTransform<TestType::kDimension>(random, motion, trial.input.geometry),
                              interpolation);
  });
}

TEMPLATE_TEST_CASE("Resampling matches stock on long rows, along the axes and across them", "[resample]",
                   Floats, Shorts, Narrowing) {
  ForEachSeed(12, [](Random& random) {
    constexpr int kDimension = TestType::kDimension;
    Geometry image =
        RandomGeometry(random, kDimension, {random.Integer(300, 600), 40, kDimension == 3 ? 4 : 1});
    image.direction = Geometry().direction;
    const Content content = random.OneOf({Content::Noise, Content::Extremes, Content::Outliers});
    Trial trial =
        WholeTrial("long rows", RandomPicture(random, kDimension, TestType::kInput, image, content));
    Geometry grid = image;
    for (int axis = 0; axis < kDimension; ++axis) {
      const double factor = random.OneOf({1.0, 0.5, 0.7, 2.5});
      grid.spacing[axis] *= factor;
      grid.largest.start[axis] = std::llround(static_cast<double>(image.largest.start[axis]) / factor) - 1;
      grid.largest.size[axis] = std::llround(static_cast<double>(image.largest.size[axis]) / factor) + 2;
    }
    RequestFrom(random, grid, trial);
    const auto shear = itk::AffineTransform<double, kDimension>::New();
    shear->Shear(1, 0, random.OneOf({0.0, 0.0, 0.01}));
    shear->Shear(0, 1, random.OneOf({0.0, 0.0, 0.3}));
    CheckResampling<TestType>(trial, grid, shear, Interpolation::Linear);
    CheckResampling<TestType>(trial, grid, shear, Interpolation::Nearest);
  });
}

TEST_CASE("Resampling matches stock in each kernel", "[resample][each-kernel]") {
  Random random(1);
  const Geometry geometry = RandomGeometry(random, 3, {35, 7, 5});
  const Trial trial =
      WholeTrial("small", RandomPicture(random, 3, PixelType::Float32, geometry, Content::Noise));
  CheckMotion<Floats>(trial, Motion::Affine, Interpolation::Linear);
  CheckMotion<Floats>(trial, Motion::Field, Interpolation::Nearest);
  CheckMotion<Floats>(trial, Motion::Spline, Interpolation::Cubic);
}

TEST_CASE("Resampling matches stock in slabs", "[resample]") {
  const ScopedVariable cap("VOXA_DEVICE_MEMORY", "512K");
  const Trial trial = SlabbedTrial(PixelType::Float32);
  const auto turn = itk::Euler3DTransform<double>::New();
  turn->SetRotation(0.05, -0.1, 0.4);
  turn->SetTranslation(itk::Vector<double, 3>(-6));
  CheckResampling<Floats>(trial, trial.input.geometry, turn, Interpolation::Linear);
  CheckMotion<Floats>(trial, Motion::Translation, Interpolation::Nearest);
}

TEST_CASE("An outlier changes only the resampled pixels beside it", "[resample]") {
  Trial trial = SmallTrial(3, PixelType::Float32);
  for (std::size_t pixel = 0; pixel < trial.input.values.size(); pixel += 37) {
    trial.input.values[pixel] = 1e30;
  }
  for (const Motion motion : {Motion::Identity, Motion::Scale, Motion::Affine, Motion::Field}) {
    CheckMotion<Floats>(trial, motion, Interpolation::Linear);
  }
}

TEST_CASE("Labels stay labels, even those that float cannot hold", "[resample]") {
  using Labels = Pairing<unsigned int, unsigned int, 3>;
  Trial trial = SmallTrial(3, PixelType::UInt32);
  for (double& value : trial.input.values) {
    value = 4294967291 + std::fmod(value, 4);
  }
  for (const Motion motion : {Motion::Affine, Motion::Spline}) {
    CheckMotion<Labels>(trial, motion, Interpolation::Nearest);
  }
}

TEST_CASE("Stock's matrix transforms are accelerated, also within nested composites", "[resample]") {
  const Trial trial = SmallTrial(3, PixelType::Int16);
  const auto similarity = itk::Similarity3DTransform<double>::New();
  similarity->SetScale(1.02);
  const auto skew = itk::ScaleSkewVersor3DTransform<double>::New();
  skew->SetSkew(itk::Vector<double, 6>(0.01));
  const auto inner = itk::CompositeTransform<double, 3>::New();
  inner->AddTransform(similarity);
  inner->AddTransform(skew);
  const auto outer = itk::CompositeTransform<double, 3>::New();
  outer->AddTransform(inner);
  outer->AddTransform(itk::CompositeTransform<double, 3>::New());
  CheckResampling<Shorts>(trial, trial.input.geometry, outer, Interpolation::Linear);
}

template <typename TBase>
struct Subclass : TBase {
  static itk::SmartPointer<TBase> Make() {
    itk::SmartPointer<TBase> object = new Subclass;
    object->UnRegister();
    return object;
  }
};

TEST_CASE("Other transforms and interpolators run on stock, and the report says why", "[resample]") {
  using Image = Shorts::Input;
  const Trial trial = SmallTrial(3, PixelType::Int16);
  const auto check = [&](const std::string& why,
                         const std::function<void(Filter<Shorts>::Superclass&)>& change) {
    const auto configure = [&](Filter<Shorts>::Superclass& filter) {
      filter.SetOutputParametersFromImage(ToGrid<3>(trial.input.geometry));
      change(filter);
    };
    const auto filter = Filter<Shorts>::New();
    configure(*filter);
    CHECK(
        (RunFilter(*filter, trial).values == RunStock<Filter<Shorts>::Superclass>(trial, configure).values));
    CHECK(filter->GetLastRun().backend == Backend::ITK);
    CHECK_THAT(filter->GetLastRun().reason, Catch::Contains(why));
    filter->SetBackend(Backend::CPU);
    CHECK_THROWS_WITH(RunFilter(*filter, trial), Catch::Contains(why));
  };
  check("subclass",
        [](auto& filter) { filter.SetTransform(Subclass<itk::Euler3DTransform<double>>::Make()); });
  check("interpolator", [](auto& filter) {
    filter.SetInterpolator(Subclass<itk::LinearInterpolateImageFunction<Image>>::Make());
  });
  check("extrapolator", [](auto& filter) {
    filter.SetExtrapolator(Subclass<itk::NearestNeighborExtrapolateImageFunction<Image, double>>::Make());
  });
}

TEST_CASE("Resampling matches stock on real volumes", "[resample][shared]") {
  ForEachSharedVolume(PixelType::Int16, [](Trial trial) {
    trial.requested.start[2] += trial.requested.size[2] / 2;
    trial.requested.size[2] = 2;
    for (const Interpolation interpolation : kInterpolations) {
      CheckMotion<Shorts>(trial, interpolation == Interpolation::Linear ? Motion::Spline : Motion::Affine,
                          interpolation);
    }
  });
}

} // namespace
} // namespace voxa::testing
