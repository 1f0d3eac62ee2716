// Fails unless an overridden filter runs, with the helper found, and is right. It says where it ran.

#include <voxa/Factory.h>
#include <voxa/MeanImageFilter.h>

#include <iostream>

int main() try {
  using Image = itk::Image<short, 3>;
  const auto image = Image::New();
  image->SetRegions(Image::SizeType::Filled(5));
  image->Allocate(true);
  image->SetPixel({{2, 2, 2}}, 270);

#ifdef CONSUMER_USES_OVERRIDES
  voxa::RegisterOverrides();
#else
  voxa::RegisterOverride<voxa::MeanImageFilter<Image, Image> >();
#endif
  voxa::SetDefaultBackend(voxa::Backend::OpenCL);
  const auto mean = itk::MeanImageFilter<Image, Image>::New();
  mean->SetInput(image);
  mean->Update();
  const voxa::RunReport run = voxa::FindLastRun(mean).value();
  std::cout << "Ran on " << run.backend << ": " << run.reason << '\n';
  return mean->GetOutput()->GetPixel({{1, 2, 3}}) == 10 && run.reason.find("helper") == std::string::npos ? 0
                                                                                                          : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
