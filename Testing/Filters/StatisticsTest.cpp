#include <voxa/ImageToHistogramFilter.h>
#include <voxa/MaskedImageToHistogramFilter.h>
#include <voxa/MinimumMaximumImageFilter.h>
#include <voxa/ShiftScaleImageFilter.h>
#include <voxa/StatisticsImageFilter.h>

#include <numeric>

#include "Backends/CPU/CpuBackend.h"
#include "Parity.h"

namespace voxa::testing {
namespace {

using Floats = itk::Image<float, 3>;
using Shorts = itk::Image<short, 3>;
using Bytes = itk::Image<unsigned char, 3>;

/// Calls `check` for OpenCL, and for the CPU with each instruction set.
void ForEachTarget(const std::function<void(Backend)>& check) {
  for (const Backend backend : AcceleratedBackends()) {
    for (const std::string& set :
         backend == Backend::CPU ? detail::cpu::InstructionSets() : std::vector<std::string>(1)) {
      CAPTURE(backend, set);
      detail::cpu::ForceInstructionSet(set);
      check(backend);
    }
  }
  detail::cpu::ForceInstructionSet("");
}

template <typename TFilter, typename TConfigure>
auto Measured(const Picture& picture, Backend backend, int pieces, const TConfigure& configure) {
  const auto source = PictureSource<typename TFilter::InputImageType>::New(picture);
  auto filter = TFilter::New();
  filter->SetBackend(backend);
  filter->SetInput(source->GetOutput());
  filter->SetNumberOfStreamDivisions(pieces);
  configure(*filter);
  filter->Update();
  REQUIRE(filter->GetLastRun().backend == backend);
  return filter;
}

template <typename TFilter>
auto Measured(const Picture& picture, Backend backend, int pieces = 1) {
  return Measured<TFilter>(picture, backend, pieces, [](auto& /*filter*/) {});
}

template <typename TImage>
void CheckMoments(const Trial& trial) {
  const std::vector<double>& values = trial.input.values;
  const auto sumOf = [&](const auto& term) {
    return static_cast<double>(std::accumulate(
        values.begin(), values.end(), 0.0L, [&](long double sum, long double x) { return sum + term(x); }));
  };
  const auto count = static_cast<double>(values.size());
  const double sum = sumOf([](long double x) { return x; });
  const double scale = sumOf([](long double x) { return std::abs(x); });
  const double variance =
      sumOf([&](long double x) { return (x - sum / count) * (x - sum / count); }) / (count - 1);
  const auto isNear = [](double actual, double exact, double of) {
    return std::isfinite(exact) ? std::abs(actual - exact) <= 1e-10 * of : !std::isfinite(actual);
  };
  const auto stock = Measured<StatisticsImageFilter<TImage>>(trial.input, Backend::ITK);
  INFO(trial.name << ", image " << ToString(trial.input.box) << ", pieces " << trial.pieces);
  ForEachTarget([&](Backend backend) {
    const auto filter = Measured<StatisticsImageFilter<TImage>>(trial.input, backend, trial.pieces);
    const itk::StatisticsImageFilter<TImage>& base = *filter;
    CHECK(base.GetMinimum() == stock->GetMinimum());
    CHECK(base.GetMaximum() == stock->GetMaximum());
    CHECK(isNear(base.GetSum(), sum, scale));
    CHECK(isNear(base.GetMean(), sum / count, scale / count));
    CHECK(isNear(base.GetVariance(), variance, variance));
    CHECK(isNear(base.GetSigma(), std::sqrt(variance), std::sqrt(variance)));
    CHECK(isNear(base.GetSumOfSquares(), stock->GetSumOfSquares(), stock->GetSumOfSquares()));
    const auto extremes = Measured<MinimumMaximumImageFilter<TImage>>(trial.input, backend, trial.pieces);
    CHECK(extremes->GetMinimum() == stock->GetMinimum());
    CHECK(extremes->GetMaximum() == stock->GetMaximum());
  });
}

TEMPLATE_TEST_CASE("Statistics have stock's extremes, and the exact sums", "[statistics]", Floats, Shorts) {
  ForEachSeed(20, [](Random& random) {
    CheckMoments<TestType>(RandomTrial(random, 3, *detail::ImageLayout<TestType>::kType, {1, 200000}));
  });
}

TEST_CASE("The variance of values that lie far from 0 does not cancel", "[statistics]") {
  Trial trial = SlabbedTrial(PixelType::Float32);
  for (double& value : trial.input.values) {
    value = 1e7 + (value > 0 ? 1 : 0);
  }
  CheckMoments<Floats>(trial);
}

TEST_CASE("Statistics repeat their bits, whatever the threads and the slabs", "[statistics]") {
  const Picture picture = SlabbedTrial(PixelType::Float32).input;
  for (const Backend backend : AcceleratedBackends()) {
    const auto run = [&](int threads, const std::optional<std::string>& memory) {
      const ScopedVariable limit("VOXA_DEVICE_MEMORY", memory);
      const auto filter = Measured<StatisticsImageFilter<Floats>>(picture, backend, 1, [&](auto& each) {
        each.GetMultiThreader()->SetMaximumNumberOfThreads(threads);
        each.SetNumberOfWorkUnits(threads);
      });
      CHECK((backend == Backend::CPU || !memory || filter->GetLastRun().slabs > 1));
      return std::pair(filter->GetSum(), filter->GetVariance());
    };
    CHECK(run(1, std::nullopt) == run(3, "256K"));
  }
}

template <typename TFilter, typename TConfigure>
void CheckHistogram(Trial trial, Random& random, const TConfigure& complete) {
  const auto bins = random.OneOf<std::size_t>({1, 2, 100, 256, 5000});
  const bool findsRange = random.Chance(0.6);
  // Stock's search for the range starts afresh after each NaN.
  std::replace_if(
      trial.input.values.begin(), trial.input.values.end(),
      [=](double value) { return findsRange && std::isnan(value); }, 0);
  const int pieces = findsRange ? 1 : trial.pieces;
  const double lower = random.OneOf({-500.0, 0.0, -0.5});
  const double upper = random.OneOf({255.5, 1000.0, 256.0});
  INFO(trial.name << ", " << bins << " bins, " << findsRange << ", " << lower << " to " << upper);
  const auto run = [&](Backend backend) {
    const auto filter = Measured<TFilter>(trial.input, backend, pieces, [&](auto& each) {
      typename TFilter::HistogramSizeType size(1);
      typename TFilter::HistogramMeasurementVectorType edge(1);
      size[0] = bins;
      each.SetHistogramSize(size);
      each.SetAutoMinimumMaximum(findsRange);
      edge[0] = lower;
      each.SetHistogramBinMinimum(edge);
      edge[0] = upper;
      each.SetHistogramBinMaximum(edge);
      each.SetNumberOfWorkUnits(1); // Stock's merge moves counts between bins that have no width.
      complete(each);
    });
    std::ostringstream text;
    text.precision(17);
    const auto& histogram = *filter->GetOutput();
    for (std::size_t bin = 0; bin < histogram.Size(); ++bin) {
      text << histogram.GetBinMin(0, bin) << ':' << histogram.GetFrequency(bin) << ' ';
    }
    return text.str();
  };
  const std::string expected = run(Backend::ITK);
  ForEachTarget([&](Backend backend) { REQUIRE((run(backend) == expected)); });
}

void CheckMaskedHistogram(const Trial& trial, Random& random) {
  Picture mask = trial.input;
  mask.format = {PixelType::UInt8};
  std::generate(mask.values.begin(), mask.values.end(), [&] { return random.Integer(0, 2); });
  CheckHistogram<Statistics::MaskedImageToHistogramFilter<Floats, Bytes>>(trial, random, [&](auto& filter) {
    filter.SetMaskImage(ToImage<Bytes>(mask));
    filter.SetMaskValue(2);
  });
}

TEMPLATE_TEST_CASE("Histograms are stock's", "[statistics]", Floats, Shorts, Bytes) {
  ForEachSeed(25, [](Random& random) {
    CheckHistogram<Statistics::ImageToHistogramFilter<TestType>>(
        RandomTrial(random, 3, *detail::ImageLayout<TestType>::kType), random, [](auto& /*filter*/) {});
  });
}

TEST_CASE("A histogram's range passes over NaN", "[statistics]") {
  const Box box{{}, {4, 1, 1}};
  const Picture picture{3, {PixelType::Float32}, {box}, box, {-7, 90, NAN, 5}};
  ForEachTarget([&](Backend backend) {
    using Filter = Statistics::ImageToHistogramFilter<Floats>;
    const auto filter = Measured<Filter>(picture, backend, 1, [](auto& each) {
      Filter::HistogramSizeType size(1);
      size[0] = 10;
      each.SetHistogramSize(size);
    });
    CHECK(filter->GetOutput()->GetBinMin(0, 0) == -7);
    CHECK(filter->GetOutput()->GetBinMax(0, 9) == Approx(90.1).margin(0.01));
  });
}

TEST_CASE("Masked histograms are stock's", "[statistics]") {
  ForEachSeed(
      15, [](Random& random) { CheckMaskedHistogram(RandomTrial(random, 3, PixelType::Float32), random); });
}

TEST_CASE("Statistics and histograms match stock in each kernel", "[statistics][each-kernel]") {
  Random random(1);
  CheckMoments<Floats>(SmallTrial(3, PixelType::Float32));
  CheckMaskedHistogram(SmallTrial(3, PixelType::Float32), random);
}

#if VOXA_WITH_OPENCL
TEST_CASE("A filter's result is measured where it lies, on the device", "[statistics]") {
  const auto scale = ShiftScaleImageFilter<Floats, Floats>::New();
  const auto input = NoiseImage<Floats>({9, 8, 7});
  input->FillBuffer(3);
  scale->SetInput(input);
  scale->SetScale(2);
  scale->ReleaseDataFlagOn();
  scale->SetBackend(Backend::OpenCL);
  const auto statistics = StatisticsImageFilter<Floats>::New();
  statistics->SetInput(scale->GetOutput());
  statistics->SetBackend(Backend::OpenCL);
  statistics->Update();
  CHECK(statistics->GetSum() == 6 * 9 * 8 * 7);
  CHECK(statistics->GetLastRun().uploadedBytes == 0);
}
#endif

} // namespace
} // namespace voxa::testing
