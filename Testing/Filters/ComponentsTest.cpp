#include <voxa/BinaryContourImageFilter.h>
#include <voxa/BinaryFillholeImageFilter.h>
#include <voxa/BinaryReconstructionByDilationImageFilter.h>
#include <voxa/BinaryReconstructionByErosionImageFilter.h>
#include <voxa/ConnectedComponentImageFilter.h>
#include <voxa/ConnectedThresholdImageFilter.h>
#include <voxa/GrayscaleFillholeImageFilter.h>
#include <voxa/LabelContourImageFilter.h>
#include <voxa/ReconstructionByDilationImageFilter.h>
#include <voxa/ReconstructionByErosionImageFilter.h>

#include "LabelTrials.h"

namespace voxa::testing {
namespace {

using Bytes = itk::Image<unsigned char, 3>;
using Floats = itk::Image<float, 3>;
using FlatShorts = itk::Image<short, 2>;
using Numbering = ConnectedComponentImageFilter<Bytes, itk::Image<int, 3>>;

template <typename TFilter>
void CheckNumbering(const Trial& trial, Random& random) {
  using Input = typename TFilter::InputImageType;
  const bool isFull = random.Chance(0.5);
  const bool hasMask = random.Chance(0.3);
  const int background = random.OneOf({0, 0, 0, 2, -1});
  const Picture mask = RandomPicture(random, trial.input.dimension, trial.input.format.type,
                                     trial.input.geometry, Content::Patches);
  CAPTURE(isFull, hasMask, background);
  const auto configure = [&](auto& filter) {
    filter.SetFullyConnected(isFull);
    filter.SetBackgroundValue(background);
    filter.SetMaskImage(hasMask ? ToImage<Input>(mask) : nullptr);
  };
  CheckClass<TFilter>(trial, Contract::Exact(), configure);
  const auto countOn = [&](Backend backend) {
    const auto filter = TFilter::New();
    filter->SetBackend(backend);
    typename TFilter::Superclass& base = *filter;
    configure(base);
    RunFilter(base, trial);
    return base.GetObjectCount();
  };
  CHECK(countOn(AcceleratedBackends().front()) == countOn(Backend::ITK));
}

TEST_CASE("Components have stock's numbers", "[labels]") {
  ForEachShape(3, PixelType::UInt8, 3, CheckNumbering<Numbering>);
  ForEachShape(2, PixelType::Int16, 3, CheckNumbering<ConnectedComponentImageFilter<FlatShorts, FlatShorts>>);
}

TEST_CASE("More components than the output holds is an error", "[labels]") {
  Random random(1);
  const Trial trial = ShapeTrial(random, 2, PixelType::Int16, Shape::Checkerboard, 1, {256, 256, 1});
  for (const Backend backend : AcceleratedBackends()) {
    const auto filter = ConnectedComponentImageFilter<FlatShorts, FlatShorts>::New();
    filter->SetBackend(backend);
    CHECK_THROWS_WITH(RunFilter(*filter, trial), Catch::Contains("32768 components"));
  }
}

void CheckMarking(const Trial& trial, Random& random) {
  const bool isFull = random.Chance(0.5);
  CAPTURE(isFull);
  CheckClass<BinaryFillholeImageFilter<Bytes>>(trial, Contract::Exact(), [&](auto& filter) {
    filter.SetFullyConnected(isFull);
    filter.SetForegroundValue(1);
  });

  const Box& box = trial.input.box;
  std::vector<Bytes::IndexType> seeds(random.Integer(0, 4));
  for (Bytes::IndexType& seed : seeds) {
    for (int axis = 0; axis < 3; ++axis) {
      seed[axis] = random.Integer(box.start[axis], box.End(axis) - (random.Chance(0.9) ? 1 : 0));
    }
  }
  CheckClass<ConnectedThresholdImageFilter<Bytes, Bytes>>(trial, Contract::Exact(), [&](auto& filter) {
    using Connectivity = itk::ConnectedThresholdImageFilterEnums::Connectivity;
    filter.SetConnectivity(isFull ? Connectivity::FullConnectivity : Connectivity::FaceConnectivity);
    filter.SetLower(1);
    filter.SetUpper(2);
    filter.SetReplaceValue(9);
    std::for_each(seeds.begin(), seeds.end(), [&](const auto& seed) { filter.AddSeed(seed); });
  });

  Trial marker = trial;
  const auto reconstruct = [&](auto& filter) {
    filter.SetMaskImage(ToImage<Bytes>(trial.input));
    filter.SetFullyConnected(isFull);
    filter.SetForegroundValue(1);
    filter.SetBackgroundValue(7);
  };
  std::generate(marker.input.values.begin(), marker.input.values.end(),
                [&] { return random.Chance(0.02) ? 1 : 2; });
  CheckClass<BinaryReconstructionByDilationImageFilter<Bytes>>(marker, Contract::Exact(), reconstruct);
  std::for_each(marker.input.values.begin(), marker.input.values.end(),
                [](double& value) { value = 3 - value; });
  CheckClass<BinaryReconstructionByErosionImageFilter<Bytes>>(marker, Contract::Exact(), reconstruct);
}

TEST_CASE("Filled holes, grown regions and binary reconstructions are stock's", "[labels]") {
  ForEachShape(3, PixelType::UInt8, 3, CheckMarking);
}

TEST_CASE("Short rows give stock's numbers, holes and regions", "[labels]") {
  Random random(1);
  for (const Extent& size : {Extent{3, 100, 7}, {5, 9, 97}, {16, 130, 1}}) {
    for (const auto& [shape, name] : kShapes) {
      const Trial trial = ShapeTrial(random, 3, PixelType::UInt8, shape, 3, size);
      CheckNumbering<Numbering>(trial, random);
      CheckMarking(trial, random);
    }
  }
}

TEST_CASE("Contours are stock's", "[labels]") {
  ForEachShape(3, PixelType::UInt8, 3, [](const Trial& trial, Random& random) {
    const bool isFull = random.Chance(0.5);
    const int background = random.OneOf({0, 2});
    CAPTURE(isFull, background);
    const auto configure = [&](auto& filter) {
      filter.SetFullyConnected(isFull);
      filter.SetBackgroundValue(background);
    };
    CheckClass<LabelContourImageFilter<Bytes, Bytes>>(trial, Contract::Exact(), configure);
    CheckClass<BinaryContourImageFilter<Bytes, Bytes>>(trial, Contract::Exact(), [&](auto& filter) {
      configure(filter);
      filter.SetForegroundValue(1);
    });
  });
}

/// The mask is the shape, with a little noise. The marker touches it in a few places.
template <template <typename, typename> class TFilter, typename TImage>
void CheckReconstruction(Trial trial, Random& random, double sign, bool isFull) {
  Picture mask = trial.input;
  for (std::size_t pixel = 0; pixel < mask.values.size(); ++pixel) {
    mask.values[pixel] = sign * (100 * mask.values[pixel] + static_cast<double>(random.Integer(0, 9)));
    trial.input.values[pixel] = pixel == 0 || random.Chance(2e-4) ? mask.values[pixel] : -sign;
  }
  CheckClass<TFilter<TImage, TImage>>(trial, Contract::Exact(), [&](auto& filter) {
    filter.SetMaskImage(ToImage<TImage>(mask));
    filter.SetFullyConnected(isFull);
  });
}

TEST_CASE("Grey reconstructions are stock's", "[labels]") {
  ForEachShape(3, PixelType::Float32, 3, [](const Trial& trial, Random& random) {
    CheckReconstruction<ReconstructionByDilationImageFilter, Floats>(trial, random, 1, random.Chance(0.5));
  });
  ForEachShape(2, PixelType::Int16, 3, [](const Trial& trial, Random& random) {
    const bool isFull = random.Chance(0.5);
    CheckReconstruction<ReconstructionByErosionImageFilter, FlatShorts>(trial, random, -1, isFull);
    CheckClass<GrayscaleFillholeImageFilter<FlatShorts, FlatShorts>>(
        trial, Contract::Exact(), [&](auto& filter) { filter.SetFullyConnected(isFull); });
  });
}

TEST_CASE("A marker beyond its mask is an error", "[labels]") {
  for (const Backend backend : AcceleratedBackends()) {
    const auto filter = ReconstructionByDilationImageFilter<Floats, Floats>::New();
    filter->SetBackend(backend);
    filter->SetMarkerImage(NoiseImage<Floats>({9, 8, 7}, 1));
    filter->SetMaskImage(NoiseImage<Floats>({9, 8, 7}, 2));
    CHECK_THROWS_WITH(filter->Update(), Catch::Contains("the marker is above the mask"));
  }
}

TEST_CASE("Components and reconstruction match stock in each kernel", "[labels][each-kernel]") {
  Random random(1);
  const Trial trial = ShapeTrial(random, 3, PixelType::UInt8, Shape::Noise, 1, {67, 9, 3});
  CheckClass<Numbering>(trial, Contract::Exact(), [](auto& filter) { filter.FullyConnectedOn(); });
  CheckClass<BinaryFillholeImageFilter<Bytes>>(trial, Contract::Exact(),
                                               [](auto& filter) { filter.SetForegroundValue(1); });
  CheckReconstruction<ReconstructionByDilationImageFilter, Floats>(
      ShapeTrial(random, 3, PixelType::Float32, Shape::Noise, 1, {11, 9, 3}), random, 1, false);
}

} // namespace
} // namespace voxa::testing
