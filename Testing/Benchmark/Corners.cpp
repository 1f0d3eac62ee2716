// FAST beside OpenCV's, on a scene of rectangles under mild noise. Pure noise would flatter Voxa, since
// OpenCV's time goes with the number of corners.

#include <voxa/FastCornerImageFilter.h>

#include <numeric>
#include <opencv2/features2d.hpp>

#include "Timing.h"
#include "Workload.h"

namespace voxa::benchmarks {
namespace {

using Image = GPUImage<unsigned char, 2>;
constexpr int kEdge = 4096;
constexpr int kThreshold = 20;

const cv::Mat& Scene() {
  static const cv::Mat scene = [] {
    cv::RNG random(1);
    cv::Mat shapes(kEdge, kEdge, CV_8U, cv::Scalar(100));
    for (int shape = 0; shape < 20000; ++shape) {
      const std::array place = {random.uniform(0, kEdge - 80), random.uniform(0, kEdge - 80),
                                random.uniform(8, 80), random.uniform(8, 80)};
      shapes(cv::Rect(place[0], place[1], place[2], place[3])) = random.uniform(0, 240);
    }
    cv::Mat noise(kEdge, kEdge, CV_8U);
    random.fill(noise, cv::RNG::UNIFORM, 0, 12);
    return cv::Mat(shapes + noise);
  }();
  return scene;
}

void Measure(benchmark::State& state, bool suppresses, const std::string& way) {
  std::vector<cv::KeyPoint> corners;
  const cv::Mat& scene = Scene();
  const auto detect = [&] { cv::FAST(scene, corners, kThreshold, suppresses); };
  detect();
  const auto input = Image::New();
  input->SetRegions(Image::SizeType::Filled(kEdge));
  input->Allocate();
  std::copy_n(scene.data, scene.total(), input->GetBufferPointer());
  if (way == "resident") {
    input->Upload();
  }
  const auto filter = FastCornerImageFilter<Image>::New();
  filter->SetInput(input);
  filter->SetThreshold(kThreshold);
  filter->SetNonMaximumSuppression(suppresses);
  const auto update = [&] {
    filter->SetBackend(way == "resident" ? Backend::OpenCL : Backend::CPU);
    filter->UpdateOnDevice();
  };
  update();
  for ([[maybe_unused]] const auto iteration : state) {
    state.SetIterationTime(way == "opencv" ? SecondsFor(detect) : SecondsFor(update));
  }
  const unsigned char* marks = filter->GetOutput()->GetBufferPointer();
  const auto isMarked = [&](const cv::KeyPoint& corner) {
    return marks[std::lround(corner.pt.y) * kEdge + std::lround(corner.pt.x)] == 1;
  };
  if (std::accumulate(marks, marks + scene.total(), std::size_t{0}) != corners.size() ||
      !std::all_of(corners.begin(), corners.end(), isMarked)) {
    state.SkipWithError("the corners differ from OpenCV's");
  }
  state.SetLabel(filter->GetLastRun().device);
}

} // namespace

void RegisterCorners() {
  for (const bool suppresses : {false, true}) {
    for (const std::string way : {"opencv", "cpu", "resident"}) {
      RegisterCase(
          std::string(suppresses ? "with_suppression" : "without_suppression") + "/uchar_2d/4096/" + way, 15,
          [=](benchmark::State& state) { Measure(state, suppresses, way); });
    }
  }
}

} // namespace voxa::benchmarks
