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

#include "Race.h"

namespace voxa::benchmarks {
namespace {

using Floats = itk::Image<float, 3>;
using Shorts = itk::Image<short, 3>;
using Hessians = itk::Image<itk::SymmetricSecondRankTensor<double, 3>, 3>;

double SmallNoise(const Place& place) {
  return Noise(place) / 300;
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

template <typename TImage>
std::vector<double> SampleOf(const itk::ImageSource<TImage>& filter) {
  return SomePixelsOf(*filter.GetOutput());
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

} // namespace

std::vector<Race> IntensityRaces() {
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

} // namespace voxa::benchmarks
