// Smooths a NRRD volume with a mean filter. It is an ordinary ITK program on a plain itk::Image; only the
// filter's namespace differs.

#include <voxa/MeanImageFilter.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iomanip>
#include <iostream>
#include <map>

#include "VolumeFiles.h"

using Image = itk::Image<float, 3>;

static bool HasGPU() {
  const std::vector<voxa::DeviceInfo> devices = voxa::ListDevices();
  return std::any_of(devices.begin(), devices.end(),
                     [](const voxa::DeviceInfo& device) { return device.isGPU; });
}

int main(int argc, char** argv) try {
  const std::map<std::string, voxa::Backend> backends = {{"auto", voxa::Backend::Auto},
                                                         {"opencl", voxa::Backend::OpenCL},
                                                         {"cpu", voxa::Backend::CPU},
                                                         {"itk", voxa::Backend::ITK}};
  std::string input;
  std::string output;
  int radius = 1;
  std::string backend = "auto";
  CLI::App app("Smooths a NRRD volume with a mean filter.");
  app.add_option("-i,--input", input, "The volume to read")->required();
  app.add_option("-o,--output", output, "The volume to write")->required();
  app.add_option("-r,--radius", radius, "In pixels")->check(CLI::Range(0, 100000))->capture_default_str();
  app.add_option("--backend", backend, "auto takes a GPU if there is one")->check(CLI::IsMember(backends));
  CLI11_PARSE(app, argc, argv);

  const auto mean = voxa::MeanImageFilter<Image, Image>::New();
  mean->SetInput(ReadVolume<Image>(input));
  mean->SetRadius(radius);
  mean->SetBackend(backend == "auto" && HasGPU() ? voxa::Backend::OpenCL : backends.at(backend));
  mean->Update();
  WriteVolume(mean->GetOutput(), output);

  const voxa::RunReport run = mean->GetLastRun();
  std::cout << "Mean of radius " << radius << " on " << run.backend << " (" << run.device << ") took "
            << std::fixed << std::setprecision(1) << run.seconds * 1000 << " ms; wrote " << output << '\n';
  return 0;
} catch (const itk::ExceptionObject& error) {
  std::cerr << "gpu_mean_smoothing: " << error.GetDescription() << '\n';
  return 1;
} catch (const std::exception& error) {
  std::cerr << "gpu_mean_smoothing: " << error.what() << '\n';
  return 1;
}
