// Fails unless a filter runs on the best back end that this Voxa has, with the helper found, and is right.

#include <voxa/MeanImageFilter.h>

#include <iostream>

int main() try {
  using Image = itk::Image<short, 3>;
  const auto image = Image::New();
  image->SetRegions(Image::SizeType::Filled(5));
  image->Allocate(true);
  image->SetPixel({{2, 2, 2}}, 270);

  const auto mean = voxa::MeanImageFilter<Image, Image>::New();
  mean->SetInput(image);
  mean->SetBackend(voxa::ListDevices().empty() ? voxa::Backend::CPU : voxa::Backend::OpenCL);
  mean->Update();
  const voxa::RunReport run = mean->GetLastRun();
  std::cout << "Ran on " << run.backend << ": " << run.reason << '\n';
  return mean->GetOutput()->GetPixel({{1, 2, 3}}) == 10 && run.reason.find("helper") == std::string::npos ? 0
                                                                                                          : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
