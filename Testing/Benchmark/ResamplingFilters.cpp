#include <itkEuler3DTransform.h>
#include <voxa/DemonsRegistrationFilter.h>
#include <voxa/ResampleImageFilter.h>
#include <voxa/WarpImageFilter.h>

#include <cmath>

#include "Workload.h"

namespace voxa::benchmarks {
namespace {

using Floats = itk::Image<float, 3>;
using Shift = itk::Vector<float, 3>;
using Field = itk::Image<Shift, 3>;

/// A turn of 0.1, 0.2 and 0.3 radians about the centre, as Utilities/benchmark_peers.py makes it.
template <typename TPixel, template <typename...> class TInterpolator>
void AddTurn(const std::string& name) {
  AddFilter<ResampleImageFilter, TPixel>(name, 1, [](auto& filter) {
    const auto turn = itk::Euler3DTransform<double>::New();
    const auto edge = static_cast<double>(filter.GetInput()->GetLargestPossibleRegion().GetSize(0));
    turn->SetCenter(itk::Point<double, 3>((edge - 1) / 2));
    turn->SetRotation(0.1, 0.2, 0.3);
    filter.SetTransform(turn);
    filter.SetOutputParametersFromImage(filter.GetInput());
    filter.SetInterpolator(TInterpolator<itk::Image<TPixel, 3>>::New());
  });
}

template <typename TPixel>
void AddTurns() {
  AddTurn<TPixel, itk::NearestNeighborInterpolateImageFunction>("resample_nearest");
  AddTurn<TPixel, itk::LinearInterpolateImageFunction>("resample_linear");
  AddTurn<TPixel, itk::BSplineInterpolateImageFunction>("resample_cubic");
}

/// An image that a filter reads beside its input, of the same size, and on the device if that is. Each pixel
/// is a function of its index. The last one made is kept.
template <typename TPixel>
const GPUImage<TPixel, 3>* CompanionOf(const itk::DataObject* object,
                                       TPixel (*valueAt)(double, double, double)) {
  static auto& image = *new typename GPUImage<TPixel, 3>::Pointer;
  const auto& input = dynamic_cast<const GPUImage<float, 3>&>(*object);
  if (!image || image->GetLargestPossibleRegion() != input.GetLargestPossibleRegion()) {
    image = GPUImage<TPixel, 3>::New();
    image->SetRegions(input.GetLargestPossibleRegion());
    image->Allocate();
    const auto edge = static_cast<std::int64_t>(input.GetLargestPossibleRegion().GetSize(0));
    TPixel* pixels = image->GetBufferPointer();
    const auto count = static_cast<std::int64_t>(input.GetLargestPossibleRegion().GetNumberOfPixels());
    for (std::int64_t i = 0; i < count; ++i) {
      const auto [x, y, z] = detail::ToTriple({i % edge, i / edge % edge, i / edge / edge});
      pixels[i] = valueAt(x, y, z);
    }
  }
  input.IsOnDevice() ? image->Upload() : image->Modified();
  return image;
}

Shift Swirl(double x, double y, double z) {
  return Shift(std::array{3 * std::sin(y / 40), 3 * std::sin(z / 40), 3 * std::sin(x / 40)}.data());
}

float Texture(double x, double y, double z) {
  return static_cast<float>(1500 + 500 * (std::sin(x / 7) + std::sin(y / 9) * std::cos(z / 8)));
}

float SwirledTexture(double x, double y, double z) {
  const Shift shift = Swirl(x, y, z);
  return Texture(x + shift[0], y + shift[1], z + shift[2]);
}

/// Mostly texture, since noise alone gives a registration nothing to find.
itk::DataObject::Pointer MakeMoving(int edge) {
  const itk::DataObject::Pointer object = MakeInput<float>(edge);
  float* pixels = dynamic_cast<Floats&>(*object).GetBufferPointer();
  for (std::int64_t i = 0; i < std::int64_t{edge} * edge * edge; ++i) {
    const auto [x, y, z] = detail::ToTriple({i % edge, i / edge % edge, i / edge / edge});
    pixels[i] = Texture(x, y, z) + pixels[i] / 300;
  }
  return object;
}

} // namespace

void RegisterResamplingFilters() {
  AddTurns<float>();
  AddTurns<short>();
  Add<WarpImageFilter<Floats, Floats, Field>, WarpImageFilter<Floats, GPUImage<float, 3>, Field>>(
      "warp", 1, [](auto& filter) { filter.SetDisplacementField(CompanionOf(filter.GetInput(), Swirl)); });
  Add<DemonsRegistrationFilter<Floats, Floats, Field>,
      DemonsRegistrationFilter<Floats, Floats, GPUImage<Shift, 3>>>(
      "demons_50_iterations", {0, 0.01},
      [](auto& filter) {
        filter.SetFixedImage(CompanionOf(filter.GetMovingImage(), SwirledTexture));
        filter.SetNumberOfIterations(50);
      },
      MakeMoving);
}

} // namespace voxa::benchmarks
