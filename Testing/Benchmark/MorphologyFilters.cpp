#include <voxa/BinaryDilateImageFilter.h>
#include <voxa/BinaryErodeImageFilter.h>
#include <voxa/GrayscaleDilateImageFilter.h>
#include <voxa/GrayscaleErodeImageFilter.h>
#include <voxa/GrayscaleMorphologicalClosingImageFilter.h>
#include <voxa/GrayscaleMorphologicalOpeningImageFilter.h>
#include <voxa/SignedMaurerDistanceMapImageFilter.h>

#include "Workload.h"

namespace voxa::benchmarks {
namespace {

template <typename TImage>
struct MorphologyFilters {
  using Pixel = typename TImage::PixelType;
  using Kernel = itk::FlatStructuringElement<TImage::ImageDimension>;

  static Kernel Ball(int radius) { return Kernel::Ball(Kernel::RadiusType::Filled(radius)); }

  template <template <typename...> class TFilter>
  static void AddGrey(const std::string& name, const Kernel& kernel, double weightSum = 0) {
    using Resident = GPUImage<Pixel, TImage::ImageDimension>; // Stock's closing needs one type for both.
    Add<TFilter<TImage, TImage, Kernel>, TFilter<Resident, Resident, Kernel>>(
        name, weightSum, [=](auto& filter) { filter.SetKernel(kernel); });
  }

  template <template <typename...> class TFilter>
  static void AddBinary(const std::string& name, const Kernel& kernel) {
    const auto configure = [=](auto& filter) {
      filter.SetKernel(kernel);
      filter.SetForegroundValue(1);
    };
    AddFilter<TFilter, TImage, Pixel, Kernel>(name, 0, configure, Blobs);
  }

  static void AddDistance() {
    AddFilter<SignedMaurerDistanceMapImageFilter, TImage, float>("distance_map", 0.1, kDefaults, Blobs);
  }

  static void Register() {
    AddGrey<GrayscaleDilateImageFilter>("dilate_ball_5", Ball(5));
    // Stock's algorithm for boxes takes reals that differ only in their last bits for equal.
    const double boxTolerance = std::is_integral_v<Pixel> ? 0 : 0.1;
    for (const int radius : {5, 25, 50}) {
      AddGrey<GrayscaleDilateImageFilter>("dilate_box_" + std::to_string(radius),
                                          Kernel::Box(Kernel::RadiusType::Filled(radius)), boxTolerance);
    }
    AddGrey<GrayscaleErodeImageFilter>("erode_ball_2", Ball(2));
    AddGrey<GrayscaleMorphologicalOpeningImageFilter>("open_ball_2", Ball(2));
    AddGrey<GrayscaleMorphologicalClosingImageFilter>("close_ball_2", Ball(2));
    AddBinary<BinaryDilateImageFilter>("dilate_binary_ball_5", Ball(5));
    AddBinary<BinaryErodeImageFilter>("erode_binary_ball_2", Ball(2));
    AddDistance();
  }
};

} // namespace

void RegisterMorphologyFilters() {
  RegisterFamily<MorphologyFilters>();

  using Masks = MorphologyFilters<itk::Image<unsigned char, 3>>;
  Masks::AddBinary<BinaryDilateImageFilter>("dilate_binary_ball_5", Masks::Ball(5));
  Masks::AddDistance();
}

} // namespace voxa::benchmarks
