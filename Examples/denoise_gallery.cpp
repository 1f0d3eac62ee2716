// denoise_gallery INPUT.nrrd OUTPUT.png
//
// Denoises a volume with each edge-preserving filter, and draws the middle slices side by side.

#include <voxa/BilateralImageFilter.h>
#include <voxa/CurvatureAnisotropicDiffusionImageFilter.h>
#include <voxa/CurvatureFlowImageFilter.h>
#include <voxa/GradientAnisotropicDiffusionImageFilter.h>
#include <voxa/MedianImageFilter.h>

#include <algorithm>
#include <iostream>
#include <vector>

#include "VolumeFiles.h"

using Image = itk::Image<float, 3>;
using Picture = itk::Image<unsigned char, 2>;

template <template <typename, typename> class TFilter, typename TConfigure>
static Image::Pointer Denoise(const Image* input, const TConfigure& configure) {
  const auto filter = TFilter<Image, Image>::New();
  filter->SetInput(input);
  configure(*filter);
  filter->Update();
  const voxa::RunReport run = filter->GetLastRun();
  std::cout << filter->GetNameOfClass() << " on " << run.backend << " took " << run.seconds * 1000 << " ms\n";
  return filter->GetOutput();
}

/// Three to a row, and enlarged. White is the first volume's 99.5th percentile.
static Picture::Pointer Draw(const std::vector<Image::Pointer>& volumes) {
  constexpr long kZoom = 3;
  const Image::RegionType region = volumes[0]->GetBufferedRegion();
  std::vector<float> values(volumes[0]->GetBufferPointer(),
                            volumes[0]->GetBufferPointer() + region.GetNumberOfPixels());
  std::sort(values.begin(), values.end());
  const float black = values.front();
  const float white = values[values.size() * 199 / 200];

  const long width = kZoom * static_cast<long>(region.GetSize(0));
  const long height = kZoom * static_cast<long>(region.GetSize(1));
  const bool isUpwards = volumes[0]->GetDirection()[2][1] > 0.5;
  const auto picture = Picture::New();
  picture->SetRegions(
      Picture::SizeType{{3 * kZoom * region.GetSize(0), volumes.size() / 3 * kZoom * region.GetSize(1)}});
  picture->Allocate();
  for (long y = 0; y < height * static_cast<long>(volumes.size() / 3); ++y) {
    for (long x = 0; x < 3 * width; ++x) {
      const Image& volume = *volumes[y / height * 3 + x / width];
      const float value =
          volume.GetPixel({{x % width / kZoom, (isUpwards ? height - 1 - y % height : y % height) / kZoom,
                            static_cast<long>(region.GetSize(2) / 2)}});
      picture->SetPixel({{x, y}}, value > black ? static_cast<unsigned char>(
                                                      255 * std::min((value - black) / (white - black), 1.0F))
                                                : 0);
    }
  }
  return picture;
}

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "Usage: denoise_gallery INPUT.nrrd OUTPUT.png\n";
    return 2;
  }
  const Image::Pointer input = ReadVolume<Image>(argv[1]);
  const auto diffuse = [](auto& filter) {
    filter.SetNumberOfIterations(10);
    filter.SetConductanceParameter(2);
  };
  const std::vector<Image::Pointer> volumes = {
      input,
      Denoise<voxa::MedianImageFilter>(input, [](auto& filter) { filter.SetRadius(1); }),
      Denoise<voxa::BilateralImageFilter>(input,
                                          [](auto& filter) {
                                            filter.SetDomainSigma(3.0);
                                            filter.SetRangeSigma(15);
                                          }),
      Denoise<voxa::GradientAnisotropicDiffusionImageFilter>(input, diffuse),
      Denoise<voxa::CurvatureAnisotropicDiffusionImageFilter>(input, diffuse),
      Denoise<voxa::CurvatureFlowImageFilter>(input, [](auto& filter) {
        filter.SetNumberOfIterations(10);
        filter.SetTimeStep(0.125);
      })};
  itk::WriteImage(Draw(volumes), argv[2], true);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "denoise_gallery: " << error.what() << '\n';
  return 1;
}
