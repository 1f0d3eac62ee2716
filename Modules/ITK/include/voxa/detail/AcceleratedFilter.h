#pragma once

#include <itkImageBoundaryCondition.h>
#include <itkInPlaceImageFilter.h>
#include <itkZeroFluxNeumannBoundaryCondition.h>

#include <type_traits>
#include <typeinfo>

#include "voxa/detail/DrivenFilter.h"

namespace voxa::detail {

/// The input is scalar, but for the last two.
enum class OutputPixels { Scalar, Vector, FromVectors, Any };

/// The image that an operation takes as its input.
template <typename TStock, typename = void>
struct MainInput {
  using Type = typename TStock::InputImageType;
  static const Type* Of(const TStock& filter) { return filter.GetInput(); }
};

/// A registration's operation takes the moving image as its input.
template <typename TStock>
struct MainInput<TStock, std::void_t<typename TStock::MovingImageType>> {
  using Type = typename TStock::MovingImageType;
  static const Type* Of(const TStock& filter) { return filter.GetMovingImage(); }
};

/// Turns the stock filter TStock into the Voxa filter TSelf. TSelf befriends this class and gives it
/// `Operation Describe(const ImageFacts&)`, which is only compiled for accelerated image types.
template <typename TSelf, typename TStock, OutputPixels VOutput = OutputPixels::Scalar>
class AcceleratedFilter : public DrivenFilter<TSelf, TStock> {
  using Input = typename MainInput<TStock>::Type;
  using Output = typename TStock::OutputImageType;

public:
  /** Updates the filter, but leaves the result on the device if it was computed there. Needs a GPUImage
   * output. */
  template <typename TOutput = Output, typename = std::enable_if_t<std::is_base_of_v<ResidentImage, TOutput>>>
  void UpdateOnDevice() {
    this->DriveUpdateOnDevice();
    if (this->GetLastRun().backend == Backend::OpenCL) {
      this->GetOutput()->Upload(); // In case an earlier Update() had done the work.
    }
  }

  void PropagateRequestedRegion(itk::DataObject* output) override {
    this->DrivePropagation([&] { TStock::PropagateRequestedRegion(output); });
  }

protected:
  AcceleratedFilter() = default;

  void GenerateData() override { this->DriveGeneration(); }

  /// Throws NotAccelerated unless the boundary condition is the one that repeats the edge pixel.
  template <typename TImage>
  static void RequireDefaultBoundary(const itk::ImageBoundaryCondition<TImage>* condition) {
    if (condition == nullptr || typeid(*condition) != typeid(itk::ZeroFluxNeumannBoundaryCondition<TImage>)) {
      throw NotAccelerated("it has a custom boundary condition");
    }
  }

  using Ports = FilterDriver::Ports;

  static constexpr bool kIsAccelerated =
      (VOutput >= OutputPixels::FromVectors ? ImageLayout<Input>::kIsKnown : ImageLayout<Input>::kIsScalar) &&
      unsigned{Input::ImageDimension} == unsigned{Output::ImageDimension} &&
      (VOutput == OutputPixels::Vector || VOutput == OutputPixels::Any ? ImageLayout<Output>::kIsKnown
                                                                       : ImageLayout<Output>::kIsScalar);

  std::optional<Ports> GetPorts() const override {
    if constexpr (kIsAccelerated) {
      if (const Input* input = MainInput<TStock>::Of(*this)) {
        return Ports{MakePort(*input), MakePort(*this->GetOutput())};
      }
    }
    return std::nullopt;
  }

  /// Of a pixel of the input.
  int CountComponents() const {
    return static_cast<int>(MainInput<TStock>::Of(*this)->GetNumberOfComponentsPerPixel());
  }

  /// Widens what is requested of the input, as far as the image goes.
  void PadInputRequest(const itk::Size<Output::ImageDimension>& radius) {
    if (auto* input = const_cast<Input*>(MainInput<TStock>::Of(*this))) {
      auto region = input->GetRequestedRegion();
      region.PadByRadius(radius);
      region.Crop(input->GetLargestPossibleRegion());
      input->SetRequestedRegion(region);
    }
  }

  /// Names a mask among the second ports, unless it is null. It must hold the output's requested region.
  template <typename TMask>
  std::optional<Array> NameMask(const TMask* mask) const {
    if (mask == nullptr) {
      return std::nullopt;
    }
    if constexpr (ImageLayout<TMask>::kIsScalar) {
      return NameSecondImage(*mask, this->GetOutput()->GetRequestedRegion(), "mask").pixels;
    } else {
      throw this->UnknownTypes();
    }
  }

  /// Throws NotAccelerated if stock would take the part that is requested for the whole image.
  void RequireWholeRequest() const {
    const Output& output = *this->GetOutput();
    if (output.GetRequestedRegion() != output.GetLargestPossibleRegion()) {
      throw NotAccelerated("only a part of its output is requested");
    }
  }

private:
  friend DrivenObject<TSelf, TStock, FilterDriver>;

  /// Whether stock's BeforeThreadedGenerateData must run. TSelf may hide this.
  static constexpr bool kNeedsStockHooks = true;

  static TSelf* Construct() { return new TSelf; }

  Operation GetOperation() final {
    if constexpr (kIsAccelerated) {
      if (const std::optional<Ports> ports = this->GetPorts()) {
        const auto& input = static_cast<const itk::ImageBase<Output::ImageDimension>&>(*ports->input.image);
        return static_cast<TSelf*>(this)->Describe(
            ImageFacts{GridOf(input), ports->input.buffered.format.type, *ImageLayout<Output>::kType});
      }
    }
    throw this->UnknownTypes();
  }

  void BeginGeneration() final {
    if constexpr (kIsAccelerated) {
      if (!MayRunInPlace()) {
        ProvideBuffer(*this->GetOutput());
      }
      this->AllocateOutputs();
      if constexpr (TSelf::kNeedsStockHooks) {
        this->BeforeThreadedGenerateData();
      }
    }
  }

  void EndGeneration() override { this->AfterThreadedGenerateData(); }
  void GenerateWithStock() override { TStock::GenerateData(); }

  bool MayRunInPlace() const {
    if constexpr (std::is_base_of_v<itk::InPlaceImageFilter<Output, Output>, TStock>) {
      return this->GetInPlace();
    } else {
      return false;
    }
  }
};

} // namespace voxa::detail
