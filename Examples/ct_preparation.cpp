// Prepares a CT volume: cast, resample to isotropic pixels, smooth, threshold, close small gaps, and map the
// distance to the result. The seven filters share one upload and one download.

#include <voxa/BinaryDilateImageFilter.h>
#include <voxa/BinaryErodeImageFilter.h>
#include <voxa/BinaryThresholdImageFilter.h>
#include <voxa/CastImageFilter.h>
#include <voxa/DiscreteGaussianImageFilter.h>
#include <voxa/ResampleImageFilter.h>
#include <voxa/SignedMaurerDistanceMapImageFilter.h>

#include <CLI/CLI.hpp>
#include <chrono>
#include <cmath>
#include <iostream>
#include <map>

#include "VolumeFiles.h"

using Scan = itk::Image<short, 3>;
using Real = itk::Image<float, 3>;
using Mask = itk::Image<unsigned char, 3>;
using Ball = itk::FlatStructuringElement<3>;

static Real::Pointer Prepare(const Scan* scan, double threshold, voxa::Backend backend) {
  const auto start = std::chrono::steady_clock::now();
  const auto cast = voxa::CastImageFilter<Scan, Real>::New();
  cast->SetInput(scan);

  const double spacing = scan->GetSpacing().GetVnlVector().min_value();
  Real::SizeType size;
  for (unsigned int axis = 0; axis < 3; ++axis) {
    const auto last = static_cast<double>(scan->GetLargestPossibleRegion().GetSize(axis) - 1);
    size[axis] = 1 + std::lround(last * scan->GetSpacing()[axis] / spacing);
  }
  const auto resample = voxa::ResampleImageFilter<Real, Real>::New();
  resample->SetInput(cast->GetOutput());
  resample->SetOutputParametersFromImage(scan);
  resample->SetOutputSpacing(Real::SpacingType(spacing));
  resample->SetSize(size);

  const auto smooth = voxa::DiscreteGaussianImageFilter<Real, Real>::New();
  smooth->SetInput(resample->GetOutput());
  smooth->SetVariance(spacing * spacing);

  const auto segment = voxa::BinaryThresholdImageFilter<Real, Mask>::New();
  segment->SetInput(smooth->GetOutput());
  segment->SetLowerThreshold(static_cast<float>(threshold));

  const Ball ball = Ball::Ball(Ball::RadiusType::Filled(3));
  const auto dilate = voxa::BinaryDilateImageFilter<Mask, Mask, Ball>::New();
  dilate->SetInput(segment->GetOutput());
  dilate->SetKernel(ball);
  const auto erode = voxa::BinaryErodeImageFilter<Mask, Mask, Ball>::New();
  erode->SetInput(dilate->GetOutput());
  erode->SetKernel(ball);

  const auto distance = voxa::SignedMaurerDistanceMapImageFilter<Mask, Real>::New();
  distance->SetInput(erode->GetOutput());

  const auto forEach = [&](const auto& visit) {
    std::apply([&](const auto&... filters) { (visit(*filters), ...); },
               std::tie(cast, resample, smooth, segment, dilate, erode, distance));
  };
  forEach([&](auto& filter) {
    filter.SetBackend(backend);
    filter.ReleaseDataFlagOn(); // No one else reads its result, so that need not come to the host.
  });
  distance->Update();

  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  int uploads = 0;
  int downloads = 0;
  forEach([&](const auto& filter) {
    uploads += filter.GetLastRun().uploadedBytes > 0 ? 1 : 0;
    downloads += filter.GetLastRun().downloadedBytes > 0 ? 1 : 0;
  });
  const voxa::RunReport last = distance->GetLastRun();
  std::cout << size << " on " << last.backend << " (" << last.device << ") took " << time.count()
            << " ms; uploads: " << uploads << ", downloads: " << downloads << std::endl;
  return distance->GetOutput();
}

int main(int argc, char** argv) try {
  const std::map<std::string, voxa::Backend> names = {{"auto", voxa::Backend::Auto},
                                                      {"opencl", voxa::Backend::OpenCL},
                                                      {"cpu", voxa::Backend::CPU},
                                                      {"itk", voxa::Backend::ITK}};
  std::string input;
  std::string output;
  double threshold = 300;
  std::vector<std::string> backends = {"auto"};
  CLI::App app("Maps the distance to the bone in a CT volume.");
  app.add_option("input", input, "The NRRD volume to read")->required();
  app.add_option("output", output, "The distance map to write")->required();
  app.add_option("--threshold", threshold, "The least value of bone")->capture_default_str();
  app.add_option("--backend", backends, "Name several to time one run on each")->check(CLI::IsMember(names));
  CLI11_PARSE(app, argc, argv);

  const Scan::Pointer scan = ReadVolume<Scan>(input);
  Real::Pointer distances;
  for (const std::string& backend : backends) {
    distances = nullptr;
    distances = Prepare(scan, threshold, names.at(backend));
  }
  WriteVolume(distances.GetPointer(), output);
  return 0;
} catch (const itk::ExceptionObject& error) {
  std::cerr << "ct_preparation: " << error.GetDescription() << '\n';
  return 1;
} catch (const std::exception& error) {
  std::cerr << "ct_preparation: " << error.what() << '\n';
  return 1;
}
