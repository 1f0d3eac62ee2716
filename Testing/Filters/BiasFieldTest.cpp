#include <voxa/BSplineControlPointImageFilter.h>
#include <voxa/N4BiasFieldCorrectionImageFilter.h>

#include <cmath>

#include "Parity.h"

namespace voxa::testing {
namespace {

using Solid = itk::Image<float, 3>;
using Flat = itk::Image<float, 2>;

/// Three tissues and a dark background, under noise and a smooth shading.
Picture Shaded(Random& random, int dimension, const Geometry& geometry) {
  Picture picture{dimension, {}, geometry, geometry.largest, {}};
  const Box& box = picture.box;
  const double slope = random.Real(-0.5, 0.5);
  ForEachIndex(box, [&](const Extent& index) {
    const auto along = [&](int axis) {
      return static_cast<double>(index[axis] - box.start[axis]) / static_cast<double>(box.size[axis]);
    };
    const double tissue =
        std::floor(1.5 + 1.9 * std::sin(9 * along(0)) * std::cos(11 * along(1) + 5 * along(2)) + 0.5);
    const double shading = std::exp(slope * along(0) - 0.3 * along(1) * along(1) + 0.2 * along(2));
    picture.values.push_back(
        static_cast<float>(tissue > 0 ? (60 * tissue + random.Real(0, 9)) * shading : 0));
  });
  return picture;
}

Picture MaskOf(Picture picture, double least) {
  std::transform(picture.values.begin(), picture.values.end(), picture.values.begin(), [=](double value) {
    return value > 2 * least ? 2 : value > least ? 1 : 0;
  });
  return picture;
}

/// What a program saw of a filter.
struct Seen {
  std::vector<std::array<unsigned int, 2>> places; ///< The level and the iteration.
  std::vector<Geometry> lattices;
  std::vector<double> convergences;
  Picture result;
  Picture field; ///< From the last lattice.
};

template <typename TImage>
using Stock = itk::N4BiasFieldCorrectionImageFilter<TImage>;

template <typename TImage>
Seen Watch(Stock<TImage>& filter, const Picture& image, const std::function<void(Stock<TImage>&)>& program) {
  Seen seen;
  const auto look = [&](const itk::EventObject&) {
    seen.places.push_back({filter.GetCurrentLevel(), filter.GetElapsedIterations()});
    seen.lattices.push_back(GetGeometry(*filter.GetLogBiasFieldControlPointLattice()));
    seen.convergences.push_back(filter.GetCurrentConvergenceMeasurement());
  };
  filter.AddObserver(itk::IterationEvent(), look);
  filter.SetInput(ToImage<TImage>(image));
  program(filter);
  look(itk::EndEvent());
  seen.result = ToPicture(*filter.GetOutput());
  seen.field = ToPicture(*filter.ReconstructBiasField(filter.GetLogBiasFieldControlPointLattice()));
  return seen;
}

/// Only the pixels above `least` are compared.
template <typename TImage>
void CheckN4(const Picture& image, double least, bool hasFixedCounts,
             const std::function<void(Stock<TImage>&)>& program) {
  const Seen expected = Watch<TImage>(*Stock<TImage>::New(), image, program);
  for (const Backend backend : AcceleratedBackends()) {
    INFO(backend);
    const auto run = [&](int threads) {
      const auto filter = N4BiasFieldCorrectionImageFilter<TImage>::New();
      filter->SetBackend(backend);
      filter->SetNumberOfWorkUnits(threads);
      return Watch<TImage>(*filter, image, program);
    };
    const Seen actual = run(2);
    REQUIRE(actual.result.geometry == expected.result.geometry);
    double ofPixels = 0;
    double ofField = 0;
    for (std::size_t pixel = 0; pixel < image.values.size(); ++pixel) {
      if (image.values[pixel] > least) {
        ofPixels =
            std::max(std::abs(actual.result.values[pixel] / expected.result.values[pixel] - 1), ofPixels);
        ofField = std::max(std::abs(actual.field.values[pixel] - expected.field.values[pixel]), ofField);
      }
    }
    CHECK(ofPixels <= (hasFixedCounts ? 1e-3 : 1e-2));
    CHECK(ofField <= (hasFixedCounts ? 1e-3 : 1e-2));
    if (hasFixedCounts) {
      CHECK((actual.places == expected.places));
      CHECK((actual.lattices == expected.lattices));
      CHECK_THAT(actual.convergences, Catch::Approx(expected.convergences).epsilon(0.02).margin(2e-5));
    }
    CHECK((run(1).result.values == actual.result.values));
  }
}

template <typename TImage>
void SetIterations(Stock<TImage>& filter, unsigned int levels, unsigned int iterations, float threshold = 0) {
  filter.SetNumberOfFittingLevels(levels);
  filter.SetMaximumNumberOfIterations(itk::Array<unsigned int>(levels, iterations));
  filter.SetConvergenceThreshold(threshold);
}

template <typename TImage>
void SetMask(Stock<TImage>& filter, const Picture& image, double least) {
  filter.SetMaskImage(ToImage<typename Stock<TImage>::MaskImageType>(MaskOf(image, least)));
}

TEMPLATE_TEST_CASE("N4 matches stock on random cases, with its events and its lattice", "[n4]", Solid, Flat) {
  constexpr int kDimension = TestType::ImageDimension;
  ForEachSeed(10, [](Random& random) {
    const Geometry geometry =
        RandomTrial(random, kDimension, PixelType::UInt8, {kDimension == 3 ? 12 : 40, 6000}).input.geometry;
    const Picture image = Shaded(random, kDimension, geometry);
    const std::array flags = {random.Chance(0.7), random.Chance(0.3), random.Chance(0.3), random.Chance(0.2)};
    const auto levels = static_cast<unsigned int>(random.Integer(1, 3));
    const unsigned int order = kDimension == 3 ? 3 : random.OneOf({2, 3});
    CAPTURE(flags, levels, order);
    CheckN4<TestType>(image, flags[1] ? 80 : 0, true, [&](auto& filter) {
      if (flags[0]) {
        SetMask<TestType>(filter, image, 40);
      }
      filter.SetUseMaskLabel(flags[1]);
      filter.SetMaskLabel(2);
      if (flags[2] && kDimension == 3) {
        filter.SetConfidenceImage(ToImage<TestType>(MaskOf(image, 50)));
      }
      filter.SetSplineOrder(order);
      SetIterations<TestType>(filter, levels, 4);
      filter.Update();
      if (flags[3] && levels == 1) {
        filter.Modified();
        filter.Update();
      }
    });
  });
}

TEST_CASE("N4 matches stock in each kernel", "[n4][each-kernel]") {
  Random random(1);
  const Picture image = Shaded(random, 2, {{{}, {45, 20, 1}}});
  CheckN4<Flat>(image, 0, true, [&](auto& filter) {
    SetMask<Flat>(filter, image, 40);
    SetIterations<Flat>(filter, 1, 1);
    filter.Update();
  });
}

TEST_CASE("N4 refuses what stock refuses", "[n4]") {
  Random random(1);
  const Picture image = Shaded(random, 2, {{{}, {20, 20, 1}}});
  const auto errorOf = [&](Stock<Flat>& filter, const std::function<void(Stock<Flat>&)>& spoil) {
    filter.SetInput(ToImage<Flat>(image));
    spoil(filter);
    try {
      filter.Update();
    } catch (const itk::ExceptionObject& error) {
      const std::string text = error.GetDescription();
      return text.substr(text.find("): ") + 1);
    }
    return std::string();
  };
  const std::vector<std::function<void(Stock<Flat>&)>> spoilers = {
      [](auto& filter) { filter.SetNumberOfFittingLevels(2); },
      [](auto& filter) { filter.SetSplineOrder(4); },
      [&](auto& filter) {
        SetMask<Flat>(filter, Shaded(random, 2, {{{}, {21, 20, 1}}}), 0);
      }};
  for (const auto& spoil : spoilers) {
    const std::string expected = errorOf(*Stock<Flat>::New(), spoil);
    CHECK_FALSE(expected.empty());
    CHECK(errorOf(*N4BiasFieldCorrectionImageFilter<Flat>::New(), spoil) == expected);
  }
}

TEST_CASE("N4 matches stock on real volumes", "[n4][shared]") {
  ForEachSharedVolume(PixelType::Float32, [](const Trial& trial) {
    if (trial.name.find("CT") != std::string::npos) {
      return;
    }
    INFO(trial.name);
    // Every third pixel, as callers shrink it.
    const Box& box = trial.input.box;
    Picture image{3, {}, {{{}, {box.size[0] / 3, box.size[1] / 3, box.size[2] / 3}}}, {}, {}};
    ForEachIndex(image.box = image.geometry.largest, [&](const Extent& at) {
      image.values.push_back(
          trial.input.values[((3 * at[2] * box.size[1]) + 3 * at[1]) * box.size[0] + 3 * at[0]]);
    });
    const double least = *std::max_element(image.values.begin(), image.values.end()) / 10;
    for (const float threshold : {0.0F, 0.001F}) {
      CheckN4<Solid>(image, least, threshold == 0, [&](auto& filter) {
        SetMask<Solid>(filter, image, least);
        SetIterations<Solid>(filter, 3, threshold == 0 ? 10 : 50, threshold);
        filter.Update();
      });
    }
  });
}

TEST_CASE("A lattice of control points is evaluated as stock does", "[n4]") {
  using Lattice = itk::Image<itk::Vector<float, 2>, 3>;
  using Filter = BSplineControlPointImageFilter<Lattice>;
  ForEachSeed(12, [](Random& random) {
    const Filter::ArrayType orders(std::array<unsigned int, 3>{3, random.OneOf({1U, 2U, 4U}), 3}.data());
    const Box box{{}, {random.Integer(4, 9), random.Integer(5, 9), random.Integer(4, 6)}};
    Picture lattice{3, {PixelType::Float32, 2}, {box}, box, std::vector<double>(2 * box.Pixels())};
    std::generate(lattice.values.begin(), lattice.values.end(), [&] { return random.Real(-1, 1); });
    const Geometry grid = RandomTrial(random, 3, PixelType::UInt8, {2, 5000}).input.geometry;
    const auto run = [&](Filter::Superclass& filter) {
      const auto like = Lattice::New();
      SetGeometry(*like, grid);
      filter.SetInput(ToImage<Lattice>(lattice));
      filter.SetSplineOrder(orders);
      filter.SetSize(like->GetLargestPossibleRegion().GetSize());
      filter.SetOrigin(like->GetOrigin());
      filter.SetSpacing(like->GetSpacing());
      filter.SetDirection(like->GetDirection());
      filter.Update();
      return ToPicture(*filter.GetOutput());
    };
    Contract contract;
    contract.absolute = 1e-5;
    const Subject subject = [&](Backend backend, int /*pieces*/, int /*threads*/) {
      const auto filter = Filter::New();
      filter->SetBackend(backend);
      Picture result = run(*filter);
      return std::pair(std::move(result), filter->GetLastRun());
    };
    CheckBackends(subject, WholeTrial("lattice", lattice), run(*Filter::Superclass::New()), contract);
  });
}

} // namespace
} // namespace voxa::testing
