#include <voxa/HistogramMatchingImageFilter.h>
#include <voxa/IntensityWindowingImageFilter.h>
#include <voxa/InvertIntensityImageFilter.h>
#include <voxa/NormalizeImageFilter.h>
#include <voxa/RescaleIntensityImageFilter.h>
#include <voxa/SigmoidImageFilter.h>
#include <voxa/ThresholdImageFilter.h>

#include "Parity.h"

namespace voxa::testing {
namespace {

using Float = Pairing<float, float, 3>;
using Short = Pairing<short, short, 3>;

/// Stock measures only what is requested, or fails, and so the whole image is.
Trial UnstreamedTrial(Random& random, PixelType type, Content content) {
  const Extent size = {random.Integer(2, 70), random.Integer(1, 20), random.Integer(1, 9)};
  return WholeTrial("content " + std::to_string(static_cast<int>(content)),
                    RandomPicture(random, 3, type, RandomGeometry(random, 3, size), content));
}

TEMPLATE_TEST_CASE("Windowing and inversion match stock", "[intensity]", Typed<Float>, Short) {
  using Image = typename TestType::Input;
  ForEachSeed(8, [](Random& random) {
    const Trial trial = RandomTrial(random, 3, TestType::kInput, {1, 5000});
    const auto whole = [&](int least, int most) { return static_cast<short>(random.Integer(least, most)); };
    const std::array<short, 4> ends = {whole(-900, 0), whole(1, 900), whole(-90, 0), whole(1, 255)};
    CheckParity<TestType, IntensityWindowingImageFilter<Image>>(
        trial, Contract::Exact(),
        [&](auto& filter) {
          filter.SetWindowMinimum(ends[0]);
          filter.SetWindowMaximum(ends[1]);
          filter.SetOutputMinimum(ends[2]);
          filter.SetOutputMaximum(ends[3]);
        },
        [&](const ImageFacts& images) {
          return Windowing(images, {1.0 * ends[0], 1.0 * ends[1]}, {1.0 * ends[2], 1.0 * ends[3]});
        });
    CheckParity<TestType, InvertIntensityImageFilter<Image>>(
        trial, Contract::Exact(), [&](auto& filter) { filter.SetMaximum(ends[1]); },
        [&](const ImageFacts& images) {
          return Combine(images, detail::Binary::Subtract, {images.input, std::nullopt, 1.0 * ends[1], true});
        });
  });
}

TEST_CASE("The threshold and the sigmoid match stock", "[intensity]") {
  ForEachSeed(8, [](Random& random) {
    const Trial trial = RandomTrial(random, 3, PixelType::Float32, {1, 5000});
    const double first = trial.input.values.front();
    const float edge = std::isnan(first) ? 0 : static_cast<float>(first);
    const std::int64_t side = random.Integer(0, 1);
    CheckClass<ThresholdImageFilter<Float::Input>>(trial, Contract::Exact(), [&](auto& filter) {
      side == 0 ? filter.ThresholdAbove(edge) : filter.ThresholdBelow(edge);
      filter.SetOutsideValue(-5);
    });
    const double alpha = random.Real(-200, 200);
    CheckClass<SigmoidImageFilter<Float::Input, Float::Output>>(trial, {false, {}, 1, 0, 1e-5 * 50},
                                                                [&](auto& filter) {
                                                                  filter.SetAlpha(alpha);
                                                                  filter.SetBeta(100);
                                                                  filter.SetOutputMinimum(-3);
                                                                  filter.SetOutputMaximum(50);
                                                                });
  });
}

TEMPLATE_TEST_CASE("Rescaling has stock's bits and stock's findings", "[intensity]", Float,
                   (Pairing<short, unsigned char, 3>)) {
  using Filter = RescaleIntensityImageFilter<typename TestType::Input, typename TestType::Output>;
  ForEachSeed(10, [](Random& random) {
    Trial trial = UnstreamedTrial(random, TestType::kInput,
                                  random.OneOf({Content::Noise, Content::Extremes, Content::Tiny}));
    if (random.Chance(0.2)) {
      trial.input.values.assign(trial.input.values.size(), random.OneOf({0, 5}));
    }
    const auto configure = [](auto& filter) {
      filter.SetOutputMinimum(10);
      filter.SetOutputMaximum(200);
    };
    CheckClass<Filter>(trial, Contract::Exact(), configure);
    const auto findings = [&](Backend backend) {
      const auto filter = Filter::New();
      typename Filter::Superclass& base = *filter;
      filter->SetBackend(backend);
      configure(base);
      RunFilter(base, trial);
      return std::tuple(base.GetInputMinimum(), base.GetInputMaximum(), base.GetScale(), base.GetShift());
    };
    CHECK(findings(Backend::CPU) == findings(Backend::ITK));
  });
}

TEST_CASE("Normalizing matches stock", "[intensity]") {
  ForEachSeed(8, [](Random& random) {
    const Trial trial =
        UnstreamedTrial(random, PixelType::Float32, random.OneOf({Content::Noise, Content::Outliers}));
    CheckClass<NormalizeImageFilter<Float::Input, Float::Output>>(trial, {false, {}, 1, 0, 1e-5},
                                                                  [](auto& /*filter*/) {});
  });
}

template <typename P>
void CheckMatching(Random& random, const Trial& trial) {
  using Image = typename P::Input;
  using Filter = HistogramMatchingImageFilter<Image, Image>;
  const Picture reference = UnstreamedTrial(random, P::kInput, Content::Noise).input;
  const auto levels = random.OneOf<std::size_t>({1, 7, 256, 1024});
  const auto points = random.OneOf<std::size_t>({1, 7, 40});
  const bool thresholds = random.Chance(0.5);
  CAPTURE(levels, points, thresholds);
  const auto configure = [&](auto& filter) {
    filter.SetReferenceImage(ToImage<Image>(reference));
    filter.SetNumberOfHistogramLevels(levels);
    filter.SetNumberOfMatchPoints(points);
    filter.SetThresholdAtMeanIntensity(thresholds);
  };
  CheckClass<Filter>(trial, Contract::Exact(), configure);

  const auto histograms = [&](Backend backend) {
    const auto filter = Filter::New();
    filter->SetBackend(backend);
    configure(*filter);
    RunFilter(*filter, trial);
    std::vector<double> numbers;
    const std::array<const typename Filter::HistogramType*, 3> all = {
        filter->GetSourceHistogram(), filter->GetReferenceHistogram(), filter->GetOutputHistogram()};
    for (const auto* histogram : all) {
      for (std::size_t bin = 0; bin < histogram->Size(); ++bin) {
        numbers.push_back(histogram->GetBinMax(0, bin));
        numbers.push_back(histogram->GetFrequency(bin));
      }
    }
    return numbers;
  };
  CHECK((histograms(Backend::CPU) == histograms(Backend::ITK)));
}

TEMPLATE_TEST_CASE("Histogram matching has stock's bits and stock's histograms", "[intensity]", Float,
                   Short) {
  ForEachSeed(10, [](Random& random) {
    CheckMatching<TestType>(
        random, UnstreamedTrial(random, TestType::kInput, random.OneOf({Content::Noise, Content::Patches})));
  });
}

TEST_CASE("Histogram matching matches stock in each kernel", "[intensity][each-kernel]") {
  Random random(1);
  CheckMatching<Float>(random, SmallTrial(3, PixelType::Float32));
}

} // namespace
} // namespace voxa::testing
