#include <itkEuler2DTransform.h>
#include <itkEuler3DTransform.h>
#include <voxa/DemonsRegistrationFilter.h>
#include <voxa/ResampleImageFilter.h>
#include <voxa/WarpImageFilter.h>

#include "Workload.h"

namespace voxa::benchmarks {
namespace {

/// As Utilities/benchmark_workloads.py makes it.
template <unsigned int VDimension>
auto TurnAboutCentre(const itk::Size<VDimension>& size) {
  auto turn = std::conditional_t<VDimension == 2, itk::Euler2DTransform<double>,
                                 itk::Euler3DTransform<double>>::New();
  itk::Point<double, VDimension> centre;
  std::transform(size.begin(), size.end(), centre.begin(), [](double length) { return (length - 1) / 2; });
  turn->SetCenter(centre);
  if constexpr (VDimension == 2) {
    turn->SetAngle(0.3);
  } else {
    turn->SetRotation(0.1, 0.2, 0.3);
  }
  return turn;
}

template <typename TImage>
struct ResamplingFilters {
  static constexpr unsigned int kDimension = TImage::ImageDimension;
  using Pixel = typename TImage::PixelType;
  using Shift = itk::Vector<float, kDimension>;
  using Field = itk::Image<Shift, kDimension>;

  template <template <typename...> class TInterpolator>
  static void AddTurn(const std::string& name) {
    AddFilter<ResampleImageFilter, TImage>(name, 1, [](auto& filter) {
      filter.SetTransform(TurnAboutCentre(filter.GetInput()->GetLargestPossibleRegion().GetSize()));
      filter.SetOutputParametersFromImage(filter.GetInput());
      filter.SetInterpolator(TInterpolator<TImage>::New());
    });
  }

  static void Register() {
    AddTurn<itk::NearestNeighborInterpolateImageFunction>("resample_nearest");
    AddTurn<itk::LinearInterpolateImageFunction>("resample_linear");
    AddTurn<itk::BSplineInterpolateImageFunction>("resample_cubic");
    AddFilter<WarpImageFilter, TImage, Pixel, Field>(
        "warp", 1, [](auto& filter, const Size& size, bool isResident) {
          filter.SetDisplacementField(ImageOf<Shift, kDimension>(size, Swirl, isResident));
        });
    for (const int iterations : {5, 50}) {
      Add<DemonsRegistrationFilter<TImage, TImage, Field>,
          DemonsRegistrationFilter<TImage, TImage, GPUImage<Shift, kDimension>>>(
          "demons_" + std::to_string(iterations) + "_iterations", {0, 0.01},
          [=](auto& filter, const Size& size, bool isResident) {
            filter.SetFixedImage(ImageOf<Pixel, kDimension>(size, SwirledTexture, isResident));
            filter.SetNumberOfIterations(iterations);
          },
          Texture);
    }
  }
};

} // namespace

void RegisterResamplingFilters() {
  RegisterFamily<ResamplingFilters>();
}

} // namespace voxa::benchmarks
