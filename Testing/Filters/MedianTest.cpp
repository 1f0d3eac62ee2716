#include <voxa/MedianImageFilter.h>

#include <cmath>

#include "Radii.h"

namespace voxa::testing {
namespace {

template <typename P>
void CheckMedian(Trial trial, const Extent& radius) {
  CAPTURE(radius);
  // A window with a NaN has no specified median, and stock's sort may run off the end of it.
  std::replace_if(
      trial.input.values.begin(), trial.input.values.end(), [](double value) { return std::isnan(value); },
      -0.0);
  CheckParity<P, MedianImageFilter<typename P::Input, typename P::Output>>(
      trial, Contract::Exact(), [&](auto& filter) { filter.SetRadius(ToSize<P::kDimension>(radius)); },
      [&](const ImageFacts& images) { return Median(images, radius); });
}

using Float = Pairing<float, float, 3>;
using Short = Pairing<short, short, 3>;
using Bytes = Pairing<unsigned char, unsigned char, 2>;
using Pairings = std::tuple<Typed<Float>, Short, Bytes, Pairing<signed char, float, 3>,
                            Pairing<double, double, 2>, Pairing<unsigned, int, 2>, Pairing<int, short, 2>>;

TEMPLATE_LIST_TEST_CASE("Median matches stock on random cases", "[median]", Pairings) {
  ForEachSeed(24, [](Random& random) {
    const Extent radius = RandomRadius(random, TestType::kDimension, TestType::kDimension == 2 ? 20 : 6);
    CheckMedian<TestType>(
        RandomTrial(random, TestType::kDimension, TestType::kInput, {1, SizesFor(radius).pixels / 3}),
        radius);
  });
}

TEST_CASE("Median matches stock in every network, and beyond them", "[median]") {
  Random random(1);
  for (const Extent& radius : {Extent{0, 0, 0},
                               {0, 0, 1},
                               {0, 1, 1},
                               {1, 0, 3},
                               {0, 7, 0},
                               {3, 1, 2},
                               {1, 1, 0},
                               {2, 2, 1},
                               {2, 2, 2},
                               {3, 3, 3},
                               {4, 4, 4},
                               {9, 9, 9}}) {
    CheckMedian<Float>(RandomTrial(random, 3, PixelType::Float32, {3, SizesFor(radius).pixels / 3}), radius);
  }
  for (std::int64_t radius = 3; radius <= 7; ++radius) {
    CheckMedian<Bytes>(RandomTrial(random, 2, PixelType::UInt8, {20}), {radius, radius, 0});
  }
}

TEST_CASE("Median matches stock in the networks that are unrolled", "[median]") {
  for (const Extent& radius : {Extent{1, 1, 0}, {2, 2, 0}}) {
    CheckMedian<Bytes>(SmallTrial(2, PixelType::UInt8), radius);
    CheckMedian<Pairing<unsigned short, unsigned short, 2>>(SmallTrial(2, PixelType::UInt16), radius);
    CheckMedian<Short>(SmallTrial(3, PixelType::Int16), radius);
    CheckMedian<Float>(SmallTrial(3, PixelType::Float32), radius);
  }
}

TEST_CASE("Median matches stock in windows of many blocks", "[median][large]") {
  Random random(1);
  for (const Extent& radius : {Extent{12, 11, 10}, {20, 20, 20}}) {
    const Geometry geometry{{{}, {radius[1] == 11 ? 21 : 5, 9, 7}}};
    CheckMedian<Short>(
        WholeTrial("wide", RandomPicture(random, 3, PixelType::Int16, geometry, Content::Noise)), radius);
  }
}

TEST_CASE("Median matches stock in each kernel", "[median][each-kernel]") {
  CheckMedian<Short>(SmallTrial(3, PixelType::Int16), {1, 1, 1});
  CheckMedian<Bytes>(SmallTrial(2, PixelType::UInt8), {1, 1, 0});
  CheckMedian<Pairing<double, double, 2>>(SmallTrial(2, PixelType::Float64), {1, 0, 0});

  // A window that local memory cannot hold.
  Random random(1);
  const Picture tiny = RandomPicture(random, 2, PixelType::UInt8, {{{}, {2, 2, 1}}}, Content::Noise);
  CheckMedian<Bytes>(WholeTrial("tiny", tiny), {33, 32, 0});
}

TEST_CASE("A NaN spoils only the medians whose window holds it", "[median]") {
  for (const Extent& radius : {Extent{1, 1, 1}, {6, 5, 2}}) {
    Trial trial = SmallTrial(3, PixelType::Float32);
    const auto configure = [&](auto& filter) { filter.SetRadius(ToSize<3>(radius)); };
    const Picture clean = RunStock<itk::MedianImageFilter<Float::Input, Float::Output>>(trial, configure);
    const Extent& first = trial.input.box.start;
    const Box spoilt = detail::Grow({{first[0] + 30, first[1] + 17, first[2] + 2}, {1, 1, 1}}, radius);
    trial.input.values[trial.input.box.Offset({first[0] + 30, first[1] + 17, first[2] + 2})] = NAN;
    for (const Backend backend : AcceleratedBackends()) {
      const auto filter = MedianImageFilter<Float::Input, Float::Output>::New();
      filter->SetBackend(backend);
      configure(*filter);
      Picture actual = RunFilter(*filter, trial);
      ForEachIndex(Intersect(spoilt, clean.box), [&](const Extent& index) {
        actual.values[clean.box.Offset(index)] = clean.values[clean.box.Offset(index)];
      });
      CHECK(FindViolation(trial.input, clean, actual, Contract::Exact()).empty());
    }
  }
}

TEST_CASE("Median matches stock in slabs", "[median]") {
  const ScopedVariable cap("VOXA_DEVICE_MEMORY", "256K");
  CheckMedian<Float>(SlabbedTrial(PixelType::Float32), {1, 1, 1});
  CheckMedian<Short>(SlabbedTrial(PixelType::Int16), {1, 2, 2});
  CheckMedian<Short>(SlabbedTrial(PixelType::Int16), {5, 4, 4});
}

TEST_CASE("Median matches stock on real volumes", "[median][shared]") {
  ForEachSharedVolume(PixelType::Int16, [](const Trial& trial) { CheckMedian<Short>(trial, {1, 1, 1}); });
  ForEachSharedVolume(PixelType::Float32, [](const Trial& trial) { CheckMedian<Float>(trial, {2, 1, 1}); });
}

} // namespace
} // namespace voxa::testing
