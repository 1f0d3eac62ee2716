#include <voxa/BinaryDilateImageFilter.h>
#include <voxa/GrayscaleDilateImageFilter.h>
#include <voxa/SignedMaurerDistanceMapImageFilter.h>

#include <cmath>

#include "Workload.h"

namespace voxa::benchmarks {
namespace {

using Kernel = itk::FlatStructuringElement<3>;
using Mask = itk::Image<unsigned char, 3>;
using Shorts = itk::Image<short, 3>;

/// Smooth blobs that fill a fifth of the cube, as Utilities/benchmark_peers.py makes them. Noise would be all
/// border.
itk::DataObject::Pointer MakeBlobs(int edge) {
  const auto image = GPUImage<unsigned char, 3>::New();
  image->SetRegions(itk::Size<3>::Filled(edge));
  image->Allocate();
  std::vector<double> wave(edge);
  for (int i = 0; i < edge; ++i) {
    wave[i] = std::sin(20.0 * i / edge);
  }
  unsigned char* pixel = image->GetBufferPointer();
  for (const double z : wave) {
    for (const double y : wave) {
      pixel =
          std::transform(wave.begin(), wave.end(), pixel, [&](double x) { return x + y + z > 1.1 ? 1 : 0; });
    }
  }
  return image.GetPointer();
}

} // namespace

void RegisterMorphologyFilters() {
  using Grey = GrayscaleDilateImageFilter<Shorts, Shorts, Kernel>;
  using ResidentGrey = GrayscaleDilateImageFilter<Shorts, GPUImage<short, 3>, Kernel>;
  const Kernel ball = Kernel::Ball(Kernel::RadiusType::Filled(5));
  Add<Grey, ResidentGrey>("dilate_ball_5", 0, [=](auto& filter) { filter.SetKernel(ball); });
  for (const int radius : {5, 25, 50}) {
    Add<Grey, ResidentGrey>("dilate_box_" + std::to_string(radius), 0,
                            [=](auto& filter) { filter.SetRadius(radius); });
  }
  Add<BinaryDilateImageFilter<Mask, Mask, Kernel>,
      BinaryDilateImageFilter<Mask, GPUImage<unsigned char, 3>, Kernel>>(
      "dilate_binary_ball_5", 0,
      [=](auto& filter) {
        filter.SetKernel(ball);
        filter.SetForegroundValue(1);
      },
      MakeBlobs);
  Add<SignedMaurerDistanceMapImageFilter<Mask, itk::Image<float, 3>>,
      SignedMaurerDistanceMapImageFilter<Mask, GPUImage<float, 3>>>(
      "distance_map", 0.1, [](auto&) {}, MakeBlobs);
}

} // namespace voxa::benchmarks
