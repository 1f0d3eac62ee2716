// A plug-in that is the only user of Voxa in its process, and keeps a result on the device.

#include <voxa/GPUImage.h>
#include <voxa/MeanImageFilter.h>

extern "C" int SmoothSevens() {
  using Image = voxa::GPUImage<short, 3>;
  const auto input = Image::New();
  input->SetRegions(Image::SizeType::Filled(8));
  input->Allocate();
  input->FillBuffer(7);
  static const auto mean = voxa::MeanImageFilter<Image, Image>::New();
  mean->SetInput(input);
  mean->SetBackend(voxa::Backend::OpenCL);
  mean->UpdateOnDevice();
  return std::as_const(*mean->GetOutput()).GetPixel({{1, 2, 3}});
}
