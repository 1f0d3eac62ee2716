// Finds edges at several scales. The volume is uploaded once, every result stays on the device, and only the
// last one is downloaded. Without a GPU the same program runs on the CPU.

#include <voxa/DiscreteGaussianImageFilter.h>
#include <voxa/GPUImage.h>
#include <voxa/GradientMagnitudeImageFilter.h>

#include <iostream>

#include "VolumeFiles.h"

using Image = voxa::GPUImage<float, 3>;

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: resident_chain INPUT OUTPUT\n";
    return 2;
  }
  const Image::Pointer volume = ReadVolume<Image>(argv[1]);
  volume->Upload();

  const auto smooth = voxa::DiscreteGaussianImageFilter<Image, Image>::New();
  smooth->SetInput(volume);
  smooth->ReleaseDataFlagOn(); // No one else reads it, so it need not come to the host.
  const auto edges = voxa::GradientMagnitudeImageFilter<Image, Image>::New();
  edges->SetInput(smooth->GetOutput());

  for (const double sigma : {1.0, 2.0, 4.0}) {
    smooth->SetSigma(sigma);
    edges->UpdateOnDevice();
    const voxa::RunReport first = smooth->GetLastRun();
    const voxa::RunReport second = edges->GetLastRun();
    std::cout << "Sigma " << sigma << " on " << second.backend << " (" << second.device
              << "): " << (first.seconds + second.seconds) * 1000 << " ms, "
              << first.uploadedBytes + second.uploadedBytes << " bytes up, "
              << first.downloadedBytes + second.downloadedBytes << " bytes down\n";
  }

  WriteVolume(edges->GetOutput(), argv[2]); // A stock consumer brings the pixels back.
  return 0;
} catch (const std::exception& error) {
  std::cerr << "resident_chain: " << error.what() << '\n';
  return 1;
}
