#include <voxa/BinaryContourImageFilter.h>
#include <voxa/BinaryFillholeImageFilter.h>
#include <voxa/ConnectedComponentImageFilter.h>
#include <voxa/HausdorffDistanceImageFilter.h>
#include <voxa/LabelContourImageFilter.h>
#include <voxa/LabelOverlapMeasuresImageFilter.h>
#include <voxa/LabelStatisticsImageFilter.h>
#include <voxa/ReconstructionByDilationImageFilter.h>
#include <voxa/RelabelComponentImageFilter.h>

#include "Race.h"

namespace voxa::benchmarks {
namespace {

using Bytes = itk::Image<unsigned char, 3>;
using Labels = itk::Image<unsigned short, 3>;
using Floats = itk::Image<float, 3>;

/// Blobs with cavities.
double Shells(const Place& place) {
  const auto wave = [&](double at) { return std::sin(50 * at / place.width); };
  const double height = wave(place.x) + wave(place.y) + wave(place.z);
  return height > 1.1 && height < 2.5 ? 1 : 0;
}

/// 500 labels that fill the image, with wavy borders.
double Parcels(const Place& place) {
  const auto cell = [&](double at, double across, int cells) {
    return std::fmod(std::floor(cells * at / place.width + 1 + 0.3 * std::sin(30 * across / place.width)),
                     cells);
  };
  return 1 + cell(place.x, place.y, 10) + 10 * cell(place.y, place.z, 10) + 100 * cell(place.z, place.x, 5);
}

/// The same labels as islands, with a background of four fifths.
double Islands(const Place& place) {
  const auto wave = [&](double at) { return std::sin(50 * at / place.width); };
  return wave(place.x) + wave(place.y) + wave(place.z) > 1.1 ? Parcels(place) : 0;
}

double MovedParcels(const Place& place) {
  return Parcels({place.x + 2, place.y, place.z + 1, place.width, 0});
}

double LoweredTexture(const Place& place) {
  return Texture(place) - 200;
}

template <typename TFilter, typename TConfigure, typename TSample>
Race RaceOf(const std::string& name, Pattern pattern, std::int64_t largestEdge, const TConfigure& configure,
            const TSample& sample) {
  using Stock = typename TFilter::Superclass;
  const auto make = [=](bool isVoxas, const Size& size) {
    const auto filter = isVoxas ? typename Stock::Pointer(TFilter::New()) : Stock::New();
    filter->SetInput(Input<typename Stock::InputImageType>(size, pattern));
    configure(*filter, size);
    return itk::ProcessObject::Pointer(filter);
  };
  return {name, largestEdge, make,
          [=](const itk::ProcessObject& filter) { return sample(static_cast<const Stock&>(filter)); }};
}

} // namespace

std::vector<Race> LabelRaces() {
  const auto asItIs = [](auto& /*filter*/, const Size& /*size*/) {};
  const auto ofOnes = [](auto& filter, const Size& /*size*/) { filter.SetForegroundValue(1); };
  const auto pixels = [](const auto& filter) { return SomePixelsOf(*filter.GetOutput()); };
  const auto statistics = [](const std::string& name, Pattern labels) {
    return RaceOf<LabelStatisticsImageFilter<Floats, Labels>>(
        "LabelStatistics of 500 " + name + " | float", Noise, 512,
        [=](auto& filter, const Size& size) { filter.SetLabelInput(Input<Labels>(size, labels)); },
        [](const auto& filter) {
          return std::vector{filter.GetMean(7), filter.GetSigma(7), filter.GetMaximum(500)};
        });
  };
  return {
      RaceOf<ConnectedComponentImageFilter<Bytes, itk::Image<unsigned int, 3>>>("ConnectedComponent | uchar",
                                                                                Shells, 512, asItIs, pixels),
      RaceOf<RelabelComponentImageFilter<Labels, Labels>>("RelabelComponent | ushort", Parcels, 512, asItIs,
                                                          pixels),
      RaceOf<BinaryFillholeImageFilter<Bytes>>("BinaryFillhole | uchar", Shells, 512, ofOnes, pixels),
      RaceOf<BinaryContourImageFilter<Bytes, Bytes>>("BinaryContour | uchar", Shells, 512, ofOnes, pixels),
      RaceOf<LabelContourImageFilter<Labels, Labels>>("LabelContour | ushort", Parcels, 512, asItIs, pixels),
      RaceOf<ReconstructionByDilationImageFilter<Floats, Floats>>(
          "ReconstructionByDilation | float", LoweredTexture, 256,
          [](auto& filter, const Size& size) { filter.SetMaskImage(Input<Floats>(size, Texture)); }, pixels),
      statistics("islands", Islands),
      statistics("parcels", Parcels),
      RaceOf<LabelOverlapMeasuresImageFilter<Labels>>(
          "LabelOverlapMeasures | ushort", Parcels, 512,
          [](auto& filter, const Size& size) { filter.SetTargetImage(Input<Labels>(size, MovedParcels)); },
          [](const auto& filter) { return std::vector{filter.GetDiceCoefficient()}; }),
      RaceOf<HausdorffDistanceImageFilter<Bytes, Bytes>>(
          "HausdorffDistance | uchar", Shells, 256,
          [](auto& filter, const Size& size) { filter.SetInput2(Input<Bytes>(size, Blobs)); },
          [](const auto& filter) {
            return std::vector{filter.GetHausdorffDistance(), filter.GetAverageHausdorffDistance()};
          })};
}

} // namespace voxa::benchmarks
