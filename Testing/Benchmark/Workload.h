#pragma once

#include <voxa/Backend.h>
#include <voxa/GPUImage.h>
#include <voxa/detail/AcceleratedFilter.h>

#include <functional>
#include <string>

/// The benchmark's cases. Each is named workload/pixel type/edge length/way, and runs on a cube of noise.
/// In place of an edge, 301 stands for that many slices of the largest cube.
namespace voxa::benchmarks {

enum class Way {
  Stock,      ///< A new stock filter each time.
  Cpu,        ///< A new Voxa filter each time, on the CPU back end.
  Auto,       ///< The same with Auto.
  HostToHost, ///< The same on OpenCL.
  Resident    ///< One filter, from an uploaded image, with UpdateOnDevice().
};

/// A filter that is set up, without its type.
struct Subject {
  std::function<void()> update;
  std::function<detail::ImagePort()> result;
  std::function<RunReport()> report; ///< Empty for stock.
};

/// How near a result must be to the reference.
struct Tolerance {
  Tolerance(double ofWeights, double ofAll = 0) : weightSum(ofWeights), rms(ofAll) {} // NOLINT(*-explicit-*)

  double weightSum; ///< The contract's scale over the largest input; 0 where the result must be exact.
  double rms;       ///< If it is above 0, it bounds the root mean square of the pixels' errors instead.
};

struct Workload {
  std::string name;
  detail::PixelType type;
  Tolerance tolerance;
  std::function<itk::DataObject::Pointer(int edge)> makeInput;
  std::function<Subject(Way, itk::DataObject*)> makeSubject;
};

void Register(const Workload& workload);
void RegisterLimits();
void RegisterScaling();

/// The edge lengths that every case is registered at.
inline constexpr std::array<int, 5> kEdges = {16, 64, 128, 256, 512};

void FillWithNoise(const detail::Volume& volume);

template <typename TPixel>
itk::DataObject::Pointer MakeInput(int edge) {
  const auto image = GPUImage<TPixel, 3>::New();
  image->SetRegions(itk::Size<3>::Filled(edge));
  detail::ProvideBuffer(*image);
  FillWithNoise(detail::MakePort(*image).buffered);
  return image.GetPointer();
}

template <typename TFilter>
using InputOf = typename detail::MainInput<typename TFilter::Superclass>::Type;

template <typename TFilter, typename TImage>
auto SetMainInput(TFilter& filter, const TImage* image) -> decltype(filter.SetInput(image)) {
  filter.SetInput(image);
}

template <typename TFilter, typename TImage>
auto SetMainInput(TFilter& filter, const TImage* image) -> decltype(filter.SetMovingImage(image)) {
  filter.SetMovingImage(image);
}

/// Registers a filter. TResident is TFilter with a GPUImage for its output.
template <typename TFilter, typename TResident, typename TConfigure>
void Add(const std::string& name, Tolerance tolerance, const TConfigure& configure,
         itk::DataObject::Pointer (*makeInput)(int edge) = MakeInput<typename InputOf<TFilter>::PixelType>) {
  using Pixel = typename InputOf<TFilter>::PixelType;
  const auto makeSubject = [=](Way way, itk::DataObject* object) -> Subject {
    auto& input = dynamic_cast<GPUImage<Pixel, 3>&>(*object);
    const auto setUp = [&](const auto& filter) {
      SetMainInput(*filter, &input);
      configure(*filter);
      return Subject{[filter] { filter->Update(); },
                     [filter] {
                       filter->Update();
                       return detail::MakePort(*filter->GetOutput());
                     },
                     nullptr};
    };
    way == Way::Resident ? input.Upload() : input.Modified();
    if (way == Way::Stock) {
      return setUp(TFilter::Superclass::New());
    }
    if (way == Way::Resident) {
      const auto filter = TResident::New();
      filter->SetBackend(Backend::OpenCL);
      return {[filter] {
                filter->Modified();
                filter->UpdateOnDevice();
              },
              setUp(filter).result, [filter] { return filter->GetLastRun(); }};
    }
    const auto filter = TFilter::New();
    filter->SetBackend(way == Way::Cpu ? Backend::CPU : way == Way::Auto ? Backend::Auto : Backend::OpenCL);
    Subject subject = setUp(typename TFilter::Superclass::Pointer(filter.GetPointer()));
    subject.report = [filter] { return filter->GetLastRun(); };
    return subject;
  };
  Register({name, *detail::FindPixelType<Pixel>(), tolerance, makeInput, makeSubject});
}

/// Registers a filter from TPixel to TOutputPixel whose template takes those two image types.
template <template <typename...> class TFilter, typename TPixel, typename TOutputPixel = TPixel,
          typename TConfigure>
void AddFilter(const std::string& name, double weightSum, const TConfigure& configure) {
  using Input = itk::Image<TPixel, 3>;
  Add<TFilter<Input, itk::Image<TOutputPixel, 3>>, TFilter<Input, GPUImage<TOutputPixel, 3>>>(name, weightSum,
                                                                                              configure);
}

void RegisterWindowFilters();
void RegisterRecursiveFilters();
void RegisterSimpleFilters();
void RegisterDenoisingFilters();
void RegisterMorphologyFilters();
void RegisterResamplingFilters();
void RegisterCorners();
void RegisterFlatFilters();

} // namespace voxa::benchmarks
