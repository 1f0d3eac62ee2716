// Each result is read through a reference to the stock class.

#include <voxa/HausdorffDistanceImageFilter.h>
#include <voxa/LabelOverlapMeasuresImageFilter.h>
#include <voxa/LabelStatisticsImageFilter.h>
#include <voxa/RelabelComponentImageFilter.h>

#include <set>

#include "LabelTrials.h"

namespace voxa::testing {
namespace {

using Bytes = itk::Image<unsigned char, 3>;
using Ints = itk::Image<unsigned int, 3>;
using Floats = itk::Image<float, 3>;
using Numbers = std::vector<double>;

/// `measure` sets a filter up, runs it, and gives its results.
template <typename TFilter, typename TMeasure>
void CheckNumbers(const Trial& trial, double tolerance, const TMeasure& measure) {
  INFO(trial.name << ", image " << ToString(trial.input.box));
  const Numbers expected = measure(*TFilter::Superclass::New());
  for (const Backend backend : AcceleratedBackends()) {
    const auto filter = TFilter::New();
    filter->SetBackend(backend);
    const Numbers actual = measure(static_cast<typename TFilter::Superclass&>(*filter));
    REQUIRE(filter->GetLastRun().backend == backend);
    REQUIRE(actual.size() == expected.size());
    const auto wrong = std::mismatch(actual.begin(), actual.end(), expected.begin(), [=](double a, double b) {
      return a == b || (std::isnan(a) && std::isnan(b)) ||
             std::abs(a - b) <= tolerance * std::max(std::abs(b), 1.0);
    });
    CAPTURE(backend, wrong.first - actual.begin());
    CHECK(Numbers(wrong.first, std::min(wrong.first + 1, actual.end())) ==
          Numbers(wrong.second, std::min(wrong.second + 1, expected.end())));
  }
}

/// Half the time the labels lie far apart, up to the type's greatest.
Trial Spread(Trial trial, Random& random) {
  const double factor = random.OneOf({1.0, 4294967295.0 / 255});
  for (double& label : trial.input.values) {
    label *= factor;
  }
  return trial;
}

void CheckRelabelling(const Trial& trial, Random& random) {
  using Filter = RelabelComponentImageFilter<Ints, Ints>;
  const int leastSize = random.OneOf({0, 3});
  const bool sorts = random.Chance(0.7);
  const bool isInPlace = random.Chance(0.3);
  const auto configure = [&](auto& filter) {
    filter.SetMinimumObjectSize(leastSize);
    filter.SetSortByObjectSize(sorts || leastSize > 0);
    filter.SetInPlace(isInPlace);
  };
  CheckClass<Filter>(trial, Contract::Exact(), configure);
  CheckNumbers<Filter>(trial, 0, [&](auto& filter) {
    configure(filter);
    RunFilter(filter, trial);
    Numbers numbers = {1.0 * filter.GetNumberOfObjects(), 1.0 * filter.GetOriginalNumberOfObjects()};
    for (unsigned int label = 0; label <= filter.GetNumberOfObjects() + 1; ++label) {
      numbers.insert(numbers.end(), {1.0 * filter.GetSizeOfObjectInPixels(label),
                                     filter.GetSizeOfObjectInPhysicalUnits(label)});
    }
    return numbers;
  });
}

TEST_CASE("Relabelling has stock's labels and sizes", "[labels]") {
  ForEachShape(3, PixelType::UInt32, 255,
               [](const Trial& trial, Random& random) { CheckRelabelling(Spread(trial, random), random); });
}

void CheckLabelStatistics(const Trial& trial, Random& random) {
  Picture values = RandomPicture(random, 3, PixelType::Float32, trial.input.geometry, Content::Noise);
  values.values.back() = random.OneOf<double>({0, NAN, HUGE_VAL});
  const int pieces = random.OneOf({1, 3});
  CheckNumbers<LabelStatisticsImageFilter<Floats, Ints>>(trial, 1e-8, [&](auto& filter) {
    const auto source = PictureSource<Floats>::New(values);
    filter.SetInput(source->GetOutput());
    filter.SetLabelInput(ToImage<Ints>(trial.input));
    filter.SetNumberOfStreamDivisions(pieces);
    filter.Update();
    Numbers numbers = {1.0 * filter.GetNumberOfLabels()};
    for (const unsigned int label :
         std::set(filter.GetValidLabelValues().begin(), filter.GetValidLabelValues().end())) {
      const auto box = filter.GetBoundingBox(label);
      numbers.insert(numbers.end(), box.begin(), box.end());
      numbers.insert(numbers.end(), {1.0 * label, 1.0 * filter.GetCount(label), filter.GetMinimum(label),
                                     filter.GetMaximum(label), filter.GetMedian(label)});
      for (const double sum :
           {filter.GetSum(label), filter.GetMean(label), filter.GetVariance(label), filter.GetSigma(label)}) {
        numbers.push_back(std::isfinite(sum) ? sum : NAN);
      }
    }
    return numbers;
  });
}

TEST_CASE("Each label's statistics are stock's", "[labels]") {
  ForEachShape(3, PixelType::UInt32, 255, [](const Trial& trial, Random& random) {
    CheckLabelStatistics(Spread(trial, random), random);
  });
}

TEST_CASE("Each label's statistics are stock's on short rows", "[labels]") {
  Random random(1);
  for (const Extent& size : {Extent{3, 300, 6}, {1, 129, 2}, {16, 140, 1}}) {
    for (const auto& [shape, name] : kShapes) {
      CheckLabelStatistics(ShapeTrial(random, 3, PixelType::UInt32, shape, 255, size), random);
    }
  }
}

TEST_CASE("Overlaps and Hausdorff distances are stock's", "[labels]") {
  ForEachShape(3, PixelType::UInt8, 3, [](Trial trial, Random& random) {
    Picture other = ShapeTrial(random, 3, PixelType::UInt8, Shape::Blobs, 3, trial.input.box.size).input;
    other = {3, other.format, trial.input.geometry, trial.input.box, other.values};
    trial.input.values.front() = other.values.back() = 1;
    CheckNumbers<LabelOverlapMeasuresImageFilter<Bytes>>(trial, 1e-15, [&](auto& filter) {
      filter.SetSourceImage(ToImage<Bytes>(trial.input));
      filter.SetTargetImage(ToImage<Bytes>(other));
      filter.Update();
      return Numbers{filter.GetDiceCoefficient(),     filter.GetJaccardCoefficient(1),
                     filter.GetVolumeSimilarity(),    filter.GetFalseNegativeError(),
                     filter.GetFalsePositiveError(1), 1.0 * filter.GetLabelSetMeasures().size()};
    });
    const bool usesSpacing = random.Chance(0.7);
    CheckNumbers<HausdorffDistanceImageFilter<Bytes, Bytes>>(trial, 1e-10, [&](auto& filter) {
      filter.SetInput2(ToImage<Bytes>(other));
      filter.SetUseImageSpacing(usesSpacing);
      CHECK(RunFilter(filter, trial).values == trial.input.values);
      return Numbers{filter.GetHausdorffDistance(), filter.GetAverageHausdorffDistance()};
    });
  });
}

TEST_CASE("The Hausdorff distance of an empty image is an error", "[labels]") {
  const auto empty = NoiseImage<Bytes>({5, 4, 3});
  empty->FillBuffer(0);
  const auto filter = HausdorffDistanceImageFilter<Bytes, Bytes>::New();
  filter->SetInput1(NoiseImage<Bytes>({5, 4, 3}));
  filter->SetInput2(empty);
  CHECK_THROWS_WITH(filter->Update(), Catch::Contains("the second image is all 0"));
}

TEST_CASE("Labels are measured and looked up as by stock in each kernel", "[labels][each-kernel]") {
  Random random(1);
  const Trial trial = ShapeTrial(random, 3, PixelType::UInt32, Shape::Blobs, 255, {67, 9, 2});
  CheckClass<RelabelComponentImageFilter<Ints, Ints>>(trial, Contract::Exact(), [](auto& /*filter*/) {});
  CheckLabelStatistics(trial, random);
}

} // namespace
} // namespace voxa::testing
