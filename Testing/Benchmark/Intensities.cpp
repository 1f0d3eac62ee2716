// Races the filters that measure or map values against stock ITK, on the CPU and at many sizes. It prints
// stock's time over Voxa's, as a table.
//
//   voxa_intensity_benchmark [REGEX [EDGE...]]

#include <voxa/AbsImageFilter.h>
#include <voxa/AbsoluteValueDifferenceImageFilter.h>
#include <voxa/AddImageFilter.h>
#include <voxa/AndImageFilter.h>
#include <voxa/BinShrinkImageFilter.h>
#include <voxa/DivideImageFilter.h>
#include <voxa/ExpImageFilter.h>
#include <voxa/HistogramMatchingImageFilter.h>
#include <voxa/ImageToHistogramFilter.h>
#include <voxa/IntensityWindowingImageFilter.h>
#include <voxa/InvertIntensityImageFilter.h>
#include <voxa/LogImageFilter.h>
#include <voxa/MaskImageFilter.h>
#include <voxa/MaskNegatedImageFilter.h>
#include <voxa/MaskedImageToHistogramFilter.h>
#include <voxa/MaximumImageFilter.h>
#include <voxa/MinimumImageFilter.h>
#include <voxa/MinimumMaximumImageFilter.h>
#include <voxa/MultiScaleHessianBasedMeasureImageFilter.h>
#include <voxa/MultiplyImageFilter.h>
#include <voxa/NormalizeImageFilter.h>
#include <voxa/NotImageFilter.h>
#include <voxa/OrImageFilter.h>
#include <voxa/RescaleIntensityImageFilter.h>
#include <voxa/ShrinkImageFilter.h>
#include <voxa/SigmoidImageFilter.h>
#include <voxa/SqrtImageFilter.h>
#include <voxa/SquareImageFilter.h>
#include <voxa/StatisticsImageFilter.h>
#include <voxa/SubtractImageFilter.h>
#include <voxa/ThresholdImageFilter.h>
#include <voxa/XorImageFilter.h>

#include <iomanip>
#include <iostream>
#include <map>
#include <numeric>
#include <regex>

#include "Inputs.h"
#include "Timing.h"

namespace voxa::benchmarks {
namespace {

using Floats = itk::Image<float, 3>;
using Shorts = itk::Image<short, 3>;
using Hessians = itk::Image<itk::SymmetricSecondRankTensor<double, 3>, 3>;

struct Race {
  std::string name;
  std::int64_t largestEdge;
  /// A new filter that is set up: Voxa's or stock's.
  std::function<itk::ProcessObject::Pointer(bool isVoxas, const Size&)> make;
  /// Some numbers of its result.
  std::function<std::vector<double>(const itk::ProcessObject&)> sample;
};

template <typename TImage>
const TImage* Input(const Size& size, Pattern pattern) {
  return ImageOf<typename TImage::PixelType, 3>(size, pattern, false);
}

double SmallNoise(const Place& place) {
  return Noise(place) / 300;
}

template <typename TImage>
std::vector<double> SampleOf(const itk::ImageSource<TImage>& filter) {
  const TImage& image = *filter.GetOutput();
  const std::size_t count = image.GetBufferedRegion().GetNumberOfPixels();
  std::vector<double> values;
  for (std::size_t pixel = 0; pixel < count; pixel += count / 1009 + 1) {
    values.push_back(image.GetBufferPointer()[pixel]);
  }
  return values;
}

template <typename TImage>
std::vector<double> SampleOf(const itk::StatisticsImageFilter<TImage>& filter) {
  return {filter.GetMean(), filter.GetSigma(), static_cast<double>(filter.GetMaximum())};
}

template <typename TImage>
std::vector<double> SampleOf(const itk::MinimumMaximumImageFilter<TImage>& filter) {
  return {static_cast<double>(filter.GetMinimum()), static_cast<double>(filter.GetMaximum())};
}

template <typename TImage>
std::vector<double> SampleOf(const itk::Statistics::ImageToHistogramFilter<TImage>& filter) {
  return {filter.GetOutput()->Quantile(0, 0.3), filter.GetOutput()->Mean(0)};
}

template <typename TFilter, typename TConfigure>
Race RaceOf(const std::string& name, const TConfigure& configure, Pattern pattern = Noise,
            std::int64_t largestEdge = 512) {
  using Stock = typename TFilter::Superclass;
  using Image = typename Stock::InputImageType;
  const auto make = [=](bool isVoxas, const Size& size) {
    const auto filter = isVoxas ? typename Stock::Pointer(TFilter::New()) : Stock::New();
    if constexpr (std::is_same_v<typename Image::PixelType, Hessians::PixelType>) {
      const auto hessian = itk::HessianRecursiveGaussianImageFilter<Floats>::New();
      hessian->SetInput(Input<Floats>(size, pattern));
      hessian->Update();
      filter->SetInput(hessian->GetOutput());
    } else {
      filter->SetInput(Input<Image>(size, pattern));
    }
    configure(*filter, size);
    return itk::ProcessObject::Pointer(filter);
  };
  return {name + (std::is_integral_v<typename Image::PixelType> ? " | short" : " | float"), largestEdge, make,
          [](const itk::ProcessObject& filter) { return SampleOf(static_cast<const Stock&>(filter)); }};
}

constexpr auto kAsItIs = [](auto& /*filter*/, const Size& /*size*/) {};

template <typename Image>
std::vector<Race> RacesOn() {
  const auto second = [](Pattern pattern) {
    return [=](auto& filter, const Size& size) { filter.SetInput2(Input<Image>(size, pattern)); };
  };
  const auto halving = [](auto& filter, const Size& /*size*/) { filter.SetShrinkFactors(2); };
  const auto binned = [](auto& filter, const Size& /*size*/) {
    itk::Array<itk::SizeValueType> bins(1);
    bins[0] = 256;
    filter.SetHistogramSize(bins);
  };
  return {RaceOf<AddImageFilter<Image>>("Add", second(Texture)),
          RaceOf<SubtractImageFilter<Image>>("Subtract", second(Texture)),
          RaceOf<MultiplyImageFilter<Image>>("Multiply", second(SmallNoise)),
          RaceOf<DivideImageFilter<Image, Image, Image>>("Divide", second(Texture)),
          RaceOf<MaximumImageFilter<Image>>("Maximum", second(Texture)),
          RaceOf<MinimumImageFilter<Image>>("Minimum", second(Texture)),
          RaceOf<AbsoluteValueDifferenceImageFilter<Image, Image, Image>>("AbsoluteValueDifference",
                                                                          second(Texture)),
          RaceOf<MaskImageFilter<Image, Image>>("Mask", second(Blobs)),
          RaceOf<MaskNegatedImageFilter<Image, Image>>("MaskNegated", second(Blobs)),
          RaceOf<AbsImageFilter<Image, Image>>("Abs", kAsItIs),
          RaceOf<ExpImageFilter<Image, Image>>("Exp", kAsItIs, SmallNoise),
          RaceOf<LogImageFilter<Image, Image>>("Log", kAsItIs, Texture),
          RaceOf<SqrtImageFilter<Image, Image>>("Sqrt", kAsItIs),
          RaceOf<SquareImageFilter<Image, Image>>("Square", kAsItIs, SmallNoise),
          RaceOf<SigmoidImageFilter<Image, Image>>("Sigmoid",
                                                   [](auto& filter, const Size& /*size*/) {
                                                     filter.SetAlpha(300);
                                                     filter.SetOutputMinimum(0);
                                                     filter.SetOutputMaximum(255);
                                                   }),
          RaceOf<ThresholdImageFilter<Image>>(
              "Threshold", [](auto& filter, const Size& /*size*/) { filter.ThresholdAbove(1000); }),
          RaceOf<InvertIntensityImageFilter<Image>>("InvertIntensity", kAsItIs),
          RaceOf<IntensityWindowingImageFilter<Image>>(
              "IntensityWindowing",
              [](auto& filter, const Size& /*size*/) { filter.SetWindowLevel(2000, 1500); }),
          RaceOf<RescaleIntensityImageFilter<Image>>(
              "RescaleIntensity", [](auto& filter, const Size& /*size*/) { filter.SetOutputMinimum(0); }),
          RaceOf<NormalizeImageFilter<Image, Floats>>("Normalize", kAsItIs),
          RaceOf<ShrinkImageFilter<Image, Image>>("Shrink", halving),
          RaceOf<BinShrinkImageFilter<Image, Image>>("BinShrink", halving),
          RaceOf<StatisticsImageFilter<Image>>("Statistics", kAsItIs),
          RaceOf<MinimumMaximumImageFilter<Image>>("MinimumMaximum", kAsItIs),
          RaceOf<Statistics::ImageToHistogramFilter<Image>>("ImageToHistogram", binned),
          RaceOf<Statistics::MaskedImageToHistogramFilter<Image, Image>>(
              "MaskedImageToHistogram",
              [=](auto& filter, const Size& size) {
                binned(filter, size);
                filter.SetMaskImage(Input<Image>(size, Blobs));
                filter.SetMaskValue(typename Image::PixelType{});
              }),
          RaceOf<HistogramMatchingImageFilter<Image, Image>>(
              "HistogramMatching",
              [](auto& filter, const Size& size) { filter.SetReferenceImage(Input<Image>(size, Texture)); },
              Noise, 256)};
}

std::vector<Race> AllRaces() {
  using Objectness = HessianToObjectnessMeasureImageFilter<Hessians, Floats>;
  const auto second = [](auto& filter, const Size& size) { filter.SetInput2(Input<Shorts>(size, Texture)); };
  std::vector<Race> races = RacesOn<Floats>();
  const std::vector<Race> ofShorts = RacesOn<Shorts>();
  races.insert(races.end(), ofShorts.begin(), ofShorts.end());
  races.insert(races.end(),
               {RaceOf<AndImageFilter<Shorts>>("And", second), RaceOf<OrImageFilter<Shorts>>("Or", second),
                RaceOf<XorImageFilter<Shorts>>("Xor", second),
                RaceOf<NotImageFilter<Shorts, Shorts>>("Not", kAsItIs, Blobs),
                RaceOf<Objectness>("HessianToObjectnessMeasure", kAsItIs, Noise, 256),
                RaceOf<Hessian3DToVesselnessMeasureImageFilter<float>>("Hessian3DToVesselnessMeasure",
                                                                       kAsItIs, Noise, 256),
                RaceOf<MultiScaleHessianBasedMeasureImageFilter<Floats, Hessians>>(
                    "MultiScaleHessianBasedMeasure, 3 scales",
                    [](auto& filter, const Size& /*size*/) {
                      filter.SetHessianToMeasureFilter(Objectness::Superclass::New());
                      filter.SetSigmaMinimum(1);
                      filter.SetSigmaMaximum(3);
                      filter.SetNumberOfSigmaSteps(3);
                    },
                    Noise, 256)});
  return races;
}

/// The median of the turns that they take, since a shared host's speed drifts.
double StockOverVoxa(const Race& race, const Size& size) {
  std::array<std::vector<double>, 2> samples;
  const auto time = [&](bool isVoxas) {
    const itk::ProcessObject::Pointer filter = race.make(isVoxas, size);
    const double seconds = SecondsFor([&] { filter->Update(); });
    samples.at(isVoxas ? 1 : 0) = race.sample(*filter);
    return seconds;
  };
  time(true);
  std::vector<double> ratios;
  for (double total = 0; ratios.size() < 201 && total < kSecondsForCase;) {
    total += SecondsFor([&] { ratios.push_back(time(false) / time(true)); });
  }
  // Near-ties of eigenvalues may change a few pixels of a vesselness.
  const double largest = std::abs(*std::max_element(samples[0].begin(), samples[0].end()));
  const std::size_t wrong = std::inner_product(
      samples[0].begin(), samples[0].end(), samples[1].begin(), std::size_t{0}, std::plus(),
      [&](double a, double b) { return a == b || std::abs(a - b) <= 1e-4 * largest ? 0 : 1; });
  if (wrong > samples[0].size() / 500) {
    throw std::runtime_error("the result of " + race.name + " differs from stock ITK's");
  }
  return Median(ratios);
}

} // namespace
} // namespace voxa::benchmarks

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
  using namespace voxa::benchmarks;
  voxa::SetDefaultBackend(voxa::Backend::CPU);
  std::vector<std::int64_t> edges = {8, 32, 64, 128, 256, 512};
  if (argc > 2) {
    edges.resize(argc - 2);
    std::transform(argv + 2, argv + argc, edges.begin(), [](const char* text) { return std::stoi(text); });
  }
  const std::regex wanted(argc > 1 ? argv[1] : "");
  std::map<std::string, std::string> rows;
  std::string heading = "| Filter | Pixels |";
  std::string rule = "| --- | --- |";
  for (const std::int64_t edge : edges) {
    heading += " " + std::to_string(edge) + " |";
    rule += " --: |";
    for (const Race& race : AllRaces()) {
      if (std::regex_search(race.name, wanted)) {
        std::ostringstream cell;
        if (edge <= race.largestEdge) {
          cell << std::fixed << std::setprecision(2) << StockOverVoxa(race, {3, edge});
        }
        rows[race.name] += " " + cell.str() + " |";
      }
    }
  }
  std::cout << heading << '\n' << rule << '\n';
  for (const auto& [name, cells] : rows) {
    std::cout << "| " << name << " |" << cells << '\n';
  }
}
