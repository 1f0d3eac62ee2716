// Auto beside stock on 2-D images from tiny to large, where Voxa's own overhead would show.

#include <itkLaplacianOperator.h>

#include "OverrideList.h"
#include "Timing.h"
#include "Workload.h"

namespace voxa::benchmarks {
namespace {

using Image = itk::Image<float, 2>;

template <typename TStock>
void Configure(TStock& /*filter*/) {}

void Configure(itk::DiscreteGaussianImageFilter<Image>& filter) {
  filter.SetVariance(4);
}

void Configure(itk::ClampImageFilter<Image, Image>& filter) {
  filter.InPlaceOff();
}

void Configure(itk::NeighborhoodOperatorImageFilter<Image, Image>& filter) {
  itk::LaplacianOperator<float, 2> weights;
  weights.CreateOperator();
  filter.SetOperator(weights);
}

template <typename TFilter>
void AddFlat(const std::string& name) {
  using Stock = typename TFilter::Superclass;
  for (const int edge : {16, 32, 64, 128, 256, 512, 2048}) {
    for (const bool isStock : {true, false}) {
      const auto measure = [=](benchmark::State& state) {
        const auto input = Image::New();
        input->SetRegions(Image::SizeType::Filled(edge));
        input->Allocate();
        FillWithNoise(detail::MakePort(*input).buffered);
        const typename Stock::Pointer filter =
            isStock ? Stock::New() : typename Stock::Pointer(TFilter::New());
        filter->SetInput(input);
        Configure(*filter);
        for ([[maybe_unused]] const auto iteration : state) {
          state.SetIterationTime(SecondsFor([&] { filter->Update(); }));
        }
      };
      RegisterCase(name + "/float_2d/" + std::to_string(edge) + (isStock ? "/stock" : "/auto"),
                   edge > 512 ? 5 : 31, measure);
    }
  }
}

} // namespace

void RegisterFlatFilters() {
  AddFlat<MeanImageFilter<Image, Image>>("mean");
  AddFlat<BoxMeanImageFilter<Image>>("box_mean");
  AddFlat<DiscreteGaussianImageFilter<Image>>("gaussian");
  AddFlat<GradientImageFilter<Image>>("gradient");
  AddFlat<GradientMagnitudeImageFilter<Image, Image>>("gradient_magnitude");
  AddFlat<RecursiveGaussianImageFilter<Image>>("recursive_pass_along_x");
  AddFlat<SmoothingRecursiveGaussianImageFilter<Image>>("recursive_smoothing");
  AddFlat<GradientRecursiveGaussianImageFilter<Image>>("recursive_gradient");
  AddFlat<GradientMagnitudeRecursiveGaussianImageFilter<Image>>("recursive_gradient_magnitude");
  AddFlat<LaplacianRecursiveGaussianImageFilter<Image>>("recursive_laplacian");
  AddFlat<HessianRecursiveGaussianImageFilter<Image>>("recursive_hessian");
  AddFlat<LaplacianImageFilter<Image, Image>>("laplacian");
  AddFlat<SobelEdgeDetectionImageFilter<Image, Image>>("sobel");
  AddFlat<NeighborhoodOperatorImageFilter<Image, Image>>("operator");
  AddFlat<CastImageFilter<Image, itk::Image<double, 2>>>("cast");
  AddFlat<BinaryThresholdImageFilter<Image, itk::Image<unsigned char, 2>>>("threshold");
  AddFlat<ClampImageFilter<Image, Image>>("clamp");
  AddFlat<ShiftScaleImageFilter<Image, Image>>("shift_and_scale");
}

} // namespace voxa::benchmarks
