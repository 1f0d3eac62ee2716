#include <itkImageFileReader.h>
#include <itkMultiResolutionPDEDeformableRegistration.h>
#include <itkNrrdImageIO.h>
#include <voxa/DemonsRegistrationFilter.h>
#include <voxa/DiffeomorphicDemonsRegistrationFilter.h>
#include <voxa/FastSymmetricForcesDemonsRegistrationFilter.h>
#include <voxa/WarpImageFilter.h>

#include <cmath>

#include "Transforms.h"

namespace voxa::testing {
namespace {

template <typename TFixed, typename TMoving, typename TReal, unsigned int VDimension,
          template <typename, typename, typename> class TFilter = DemonsRegistrationFilter>
struct Registration {
  static constexpr int kDimension = VDimension;
  using Fixed = itk::Image<TFixed, VDimension>;
  using Moving = itk::Image<TMoving, VDimension>;
  using Field = itk::Image<itk::Vector<TReal, VDimension>, VDimension>;
  using Filter = TFilter<Fixed, Moving, Field>;
  using Stock = typename Filter::Superclass;
};

using Solid = Registration<float, float, float, 3>;
using Flat = Registration<unsigned char, short, double, 2>;
using Diffeomorphic = Registration<float, float, float, 3, DiffeomorphicDemonsRegistrationFilter>;
using FastSymmetric =
    Registration<unsigned char, short, double, 2, FastSymmetricForcesDemonsRegistrationFilter>;

/// Soft blobs in space, with a little noise.
Picture Blobs(Random& random, int dimension, const Geometry& geometry, double shift) {
  Picture picture{dimension, {}, geometry, geometry.largest, {}};
  const auto grid = ToGrid<3>(geometry);
  ForEachIndex(picture.box, [&](const Extent& index) {
    const auto point = grid->TransformIndexToPhysicalPoint<double>({{index[0], index[1], index[2]}});
    picture.values.push_back(120 + 50 * std::sin(point[0] / 5 + shift) +
                             50 * std::cos(point[1] / 6) * std::cos(point[2] / 4 - shift) +
                             random.Real(0, 5));
  });
  return picture;
}

/// In units of the smallest spacing.
double RmsDistance(const Picture& a, const Picture& b) {
  REQUIRE(a.geometry == b.geometry);
  REQUIRE(a.values.size() == b.values.size());
  double sum = 0;
  for (std::size_t i = 0; i < a.values.size(); ++i) {
    sum += std::pow(a.values[i] - b.values[i], 2);
  }
  const auto* spacing = a.geometry.spacing.data();
  return std::sqrt(sum / static_cast<double>(a.box.Pixels())) /
         *std::min_element(spacing, spacing + a.dimension);
}

/// What a program saw of a filter, each time that it looked.
struct Looks {
  std::vector<double> iterations, metrics, changes;
  std::vector<Picture> fields;

  template <typename TStock>
  void Take(TStock& filter, bool seesField = true) {
    iterations.push_back(filter.GetElapsedIterations());
    metrics.push_back(filter.GetMetric());
    changes.push_back(filter.GetRMSChange());
    if (seesField) {
      fields.push_back(ToPicture(*filter.GetOutput()));
    }
  }
};

template <typename R>
void CheckLikeStock(const Picture& fixed, const Picture& moving,
                    const std::function<void(typename R::Stock&, Looks&)>& program) {
  const auto run = [&](typename R::Stock& filter, int threads) {
    Looks looks;
    filter.SetFixedImage(ToImage<typename R::Fixed>(fixed));
    filter.SetMovingImage(ToImage<typename R::Moving>(moving));
    filter.SetNumberOfWorkUnits(threads);
    program(filter, looks);
    looks.Take(filter);
    return looks;
  };
  const Looks expected = run(*R::Stock::New(), 2);
  for (const Backend backend : AcceleratedBackends()) {
    INFO(backend);
    const auto runOurs = [&](int threads) {
      const auto filter = R::Filter::New();
      filter->SetBackend(backend);
      return run(*filter, threads);
    };
    const Looks actual = runOurs(2);
    REQUIRE(actual.iterations == expected.iterations);
    CHECK_THAT(actual.metrics, Catch::Approx(expected.metrics).epsilon(0.01));
    CHECK_THAT(actual.changes, Catch::Approx(expected.changes).epsilon(0.01));
    for (std::size_t look = 0; look < actual.fields.size(); ++look) {
      CHECK(RmsDistance(expected.fields[look], actual.fields[look]) <= 0.01);
    }
    const Looks again = runOurs(1);
    CHECK((again.fields.back().values == actual.fields.back().values));
    CHECK(again.metrics == actual.metrics);
  }
}

void CheckProgram(const std::function<void(Solid::Stock&, Looks&)>& program) {
  Random random(1);
  const Geometry geometry = RandomGeometry(random, 3, {35, 6, 5});
  const Picture fixed = Blobs(random, 3, geometry, 0);
  CheckLikeStock<Solid>(fixed, Blobs(random, 3, geometry, 0.3), program);
}

TEMPLATE_TEST_CASE("Symmetric Demons match stock on random cases", "[demons]", Diffeomorphic, FastSymmetric) {
  constexpr int kDimension = TestType::kDimension;
  ForEachSeed(12, [](Random& random) {
    const Geometry geometry = RandomTrial(random, kDimension, PixelType::UInt8, {2, 3000}).input.geometry;
    const Picture fixed = Blobs(random, kDimension, geometry, 0);
    const Picture moving = Blobs(random, kDimension, geometry, 0.3);
    const Picture initial = RandomField(random, kDimension, geometry, 1);
    const std::array flags = {random.Chance(0.4), random.Chance(0.4), random.Chance(0.3), random.Chance(0.3)};
    const auto gradient = static_cast<typename TestType::Stock::GradientType>(random.Integer(0, 2));
    const double longestStep = random.OneOf({0.2, 0.5, 1.0});
    CAPTURE(flags, gradient, longestStep);
    CheckLikeStock<TestType>(fixed, moving, [&](auto& filter, Looks& looks) {
      if (flags[0]) {
        filter.SetInitialDisplacementField(ToImage<typename TestType::Field>(initial));
      }
      filter.SetSmoothUpdateField(flags[1]);
      if constexpr (std::is_same_v<TestType, Diffeomorphic>) {
        filter.SetUseFirstOrderExp(flags[2]);
      }
      if (flags[3]) {
        filter.AddObserver(itk::IterationEvent(), [&](const itk::EventObject&) { looks.Take(filter); });
      }
      filter.SetUseGradientType(gradient);
      filter.SetMaximumUpdateStepLength(longestStep);
      filter.Update();
    });
  });
}

TEST_CASE("Symmetric Demons match stock in each kernel", "[demons][each-kernel]") {
  Random random(1);
  const Geometry geometry = RandomGeometry(random, 2, {35, 6, 1});
  const Picture fixed = Blobs(random, 2, geometry, 0);
  CheckLikeStock<FastSymmetric>(fixed, Blobs(random, 2, geometry, 0.3), [](auto& filter, Looks&) {
    filter.SetNumberOfIterations(2);
    filter.Update();
  });
}

TEMPLATE_TEST_CASE("Demons matches stock on random cases", "[demons]", Solid, Flat) {
  constexpr int kDimension = TestType::kDimension;
  ForEachSeed(16, [](Random& random) {
    const Geometry geometry = RandomTrial(random, kDimension, PixelType::UInt8, {1, 5000}).input.geometry;
    const Picture fixed = Blobs(random, kDimension, geometry, 0);
    const Picture moving = Blobs(
        random, kDimension, random.Chance(0.5) ? geometry : RandomGrid(random, kDimension, geometry), 0.3);
    const Picture initial = RandomField(random, kDimension, geometry, 1);
    const std::array flags = {random.Chance(0.4), random.Chance(0.5), random.Chance(0.8), random.Chance(0.4),
                              random.Chance(0.3)};
    const itk::FixedArray<double, kDimension> sigma(std::array{random.Real(0.5, 3), 1.0, 1.5}.data());
    const double threshold = random.OneOf({0.001, 2.0});
    CAPTURE(flags, sigma, threshold);
    CheckLikeStock<TestType>(fixed, moving, [&](auto& filter, Looks&) {
      if (flags[0]) {
        filter.SetInitialDisplacementField(ToImage<typename TestType::Field>(initial));
      }
      filter.SetInPlace(flags[0] && flags[1]);
      filter.SetSmoothDisplacementField(flags[2]);
      filter.SetSmoothUpdateField(flags[3] || !flags[2]);
      filter.SetUseMovingImageGradient(flags[4]);
      filter.SetStandardDeviations(sigma);
      filter.SetIntensityDifferenceThreshold(threshold);
      filter.Update();
    });
  });
}

TEST_CASE("Demons matches stock in each kernel", "[demons][each-kernel]") {
  const bool hasOptions = GENERATE(false, true);
  CheckProgram([&](Solid::Stock& filter, Looks&) {
    filter.SetNumberOfIterations(2);
    filter.SetSmoothUpdateField(hasOptions);
    filter.SetUseMovingImageGradient(hasOptions);
    filter.Update();
  });
}

TEST_CASE("Demons matches stock on values that float cannot square, or cannot tell apart", "[demons]") {
  Random random(1);
  const Geometry geometry = RandomGeometry(random, 3, {20, 9, 7});
  const auto blobs = [&](double shift, double offset, double gain) {
    Picture picture = Blobs(random, 3, geometry, shift);
    for (double& value : picture.values) {
      value = offset + gain * value;
    }
    return picture;
  };
  const auto update = [](auto& filter, Looks&) { filter.Update(); };
  CheckLikeStock<Solid>(blobs(0, 0, 1e30), blobs(0.3, 0, 1e30), update);
  CheckLikeStock<Solid>(blobs(0, 1e6, 1), blobs(0.3, 1e6, 1), update);
  CheckLikeStock<Registration<int, float, float, 3>>(blobs(0, 1e9, 4), blobs(0.3, 1e9, 4), update);
}

TEST_CASE("Observers of Demons see each field and metric, and may change or stop it", "[demons]") {
  CheckProgram([](Solid::Stock& filter, Looks& looks) {
    filter.AddObserver(itk::IterationEvent(), [&](const itk::EventObject&) {
      looks.Take(filter);
      filter.GetOutput()->GetBufferPointer()[7].Fill(3);
      filter.SetStandardDeviations(2);
      if (filter.GetElapsedIterations() == 3) {
        filter.StopRegistration();
      }
    });
    filter.Update();
  });
  CheckProgram([](Solid::Stock& filter, Looks& looks) {
    filter.AddObserver(itk::ProgressEvent(), [&](const itk::EventObject&) { looks.Take(filter, false); });
    filter.Update();
  });
}

TEST_CASE("Demons halts on an RMS limit, runs no iterations, and goes on when told to", "[demons]") {
  CheckProgram([](Solid::Stock& filter, Looks&) {
    filter.SetMaximumRMSError(0.3);
    filter.SetNumberOfIterations(100);
    filter.Update();
    CHECK(filter.GetElapsedIterations() > 1);
    CHECK(filter.GetElapsedIterations() < 100);
  });
  CheckProgram([](Solid::Stock& filter, Looks& looks) {
    filter.ManualReinitializationOn();
    for (const int iterations : {0, 2, 2, 5}) {
      filter.SetNumberOfIterations(iterations);
      filter.Modified();
      filter.Update();
      looks.Take(filter);
    }
  });
}

TEST_CASE("The field stays on the device, and a registration that does not fit goes to the CPU", "[demons]") {
  if (!VOXA_WITH_OPENCL) {
    return ReportSkipped("there is no OpenCL");
  }
  const ScopedVariable preference("VOXA_BACKEND", "opencl");
  Random random(1);
  const Geometry geometry{{{}, {20, 20, 20}}};
  const auto filter = Solid::Filter::New();
  filter->SetFixedImage(ToImage<Solid::Fixed>(Blobs(random, 3, geometry, 0)));
  filter->SetMovingImage(ToImage<Solid::Moving>(Blobs(random, 3, geometry, 0.3)));
  filter->SetMaximumRMSError(1e-9);
  filter->Update();
  CHECK(filter->GetLastRun().uploadedBytes == 2 * 32000);
  CHECK(filter->GetLastRun().downloadedBytes == 3 * 32000);
  const Picture expected = ToPicture(*filter->GetOutput());

  const ScopedVariable cap("VOXA_DEVICE_MEMORY", "300K");
  filter->Modified();
  filter->Update();
  CHECK(filter->GetLastRun().backend == Backend::CPU);
  CHECK(RmsDistance(expected, ToPicture(*filter->GetOutput())) < 1e-4);
}

TEST_CASE("Within the multi-resolution driver, Demons recovers a warp of the brain as stock does",
          "[demons][large]") {
  const auto reader = itk::ImageFileReader<Solid::Moving>::New();
  reader->SetImageIO(itk::NrrdImageIO::New());
  reader->SetFileName(BundledBrain().string());
  reader->Update();
  const Solid::Moving* brain = reader->GetOutput();
  Random random(4);
  const Picture truth = RandomField(random, 3, GetGeometry(*brain), 1.5 * brain->GetSpacing()[0]);
  const auto warp = WarpImageFilter<Solid::Moving, Solid::Fixed, Solid::Field>::New();
  warp->SetInput(brain);
  warp->SetOutputParametersFromImage(brain);
  warp->SetDisplacementField(ToImage<Solid::Field>(truth));
  warp->Update();

  const auto recover = [&](Solid::Stock* filter) {
    const auto driver =
        itk::MultiResolutionPDEDeformableRegistration<Solid::Fixed, Solid::Moving, Solid::Field>::New();
    driver->SetRegistrationFilter(filter);
    driver->SetFixedImage(warp->GetOutput());
    driver->SetMovingImage(brain);
    driver->SetNumberOfLevels(2);
    driver->SetNumberOfIterations(std::array{30U, 10U}.data());
    driver->Update();
    return ToPicture(*driver->GetOutput());
  };
  // Only where there is tissue can the warp be found.
  const Picture tissue = ToPicture(*warp->GetOutput());
  const double threshold = *std::max_element(tissue.values.begin(), tissue.values.end()) / 5;
  const auto missedBy = [&](Picture found) {
    for (std::size_t value = 0; value < found.values.size(); ++value) {
      found.values[value] = tissue.values[value / 3] > threshold ? found.values[value] : truth.values[value];
    }
    return RmsDistance(truth, found);
  };
  const Picture expected = recover(Solid::Stock::New());
  Picture unmoved = truth;
  unmoved.values.assign(truth.values.size(), 0);
  CAPTURE(missedBy(unmoved), missedBy(expected));
  REQUIRE(missedBy(expected) < missedBy(unmoved) / 3);
  for (const Backend backend : AcceleratedBackends()) {
    const auto filter = Solid::Filter::New();
    filter->SetBackend(backend);
    const Picture actual = recover(filter);
    CHECK(filter->GetLastRun().backend == backend);
    CHECK(RmsDistance(expected, actual) <= 0.01);
    CHECK(missedBy(actual) <= 1.01 * missedBy(expected));
  }
}

TEST_CASE("Demons matches stock on real volumes", "[demons][shared]") {
  ForEachSharedVolume(PixelType::Float32, [](const Trial& trial) {
    Box band = trial.input.box;
    band.start[2] += band.size[2] / 2;
    band.size[2] = 3;
    Picture fixed = Crop(trial.input, band);
    fixed.geometry.largest = band;
    const auto update = [](auto& filter, Looks&) { filter.Update(); };
    Picture rolled = fixed; // On the same lattice, where a device works in float.
    std::rotate(rolled.values.begin(), rolled.values.begin() + 2, rolled.values.end());
    CheckLikeStock<Solid>(rolled, trial.input, update);
    fixed.geometry.origin[0] += 1.7;
    CheckLikeStock<Solid>(fixed, trial.input, update);
  });
}

} // namespace
} // namespace voxa::testing
