#pragma once

#include <itkESMDemonsRegistrationFunction.h>

#include "voxa/detail/DemonsFilter.h"

namespace voxa::detail {

/// What the two filters with itk::ESMDemonsRegistrationFunction share.
template <typename TSelf, typename TStock,
          typename TFunction = typename TStock::DemonsRegistrationFunctionType>
class SymmetricDemonsFilter : public DemonsFilter<TSelf, TStock, TFunction> {
protected:
  SymmetricDemonsFilter() = default;

  virtual SymmetricDemons::Update GetUpdate() const = 0;

  /// Stock's warps the moving image.
  void InitializeIteration() override {
    if (!this->IsIteratingHere()) {
      TStock::InitializeIteration();
    }
  }

private:
  void ReadOwnParameters(DemonsParameters& parameters) final {
    const Grid& fixed = parameters.fixed;
    if (this->GetUseGradientType() == TFunction::GradientEnum::MappedMoving) {
      throw NotAccelerated("it takes the gradient of the moving image before it is warped");
    }
    if (!(fixed.Bounds() == parameters.box) ||
        *std::min_element(fixed.size.begin(), fixed.size.begin() + fixed.dimension) < 2 ||
        !GridOf(*this->GetOutput())
             .IsAlignedWith(fixed, this->GetCoordinateTolerance() * fixed.spacing[0],
                            this->GetDirectionTolerance())) {
      throw NotAccelerated("its field is not on the fixed image's grid, or has one pixel along an axis");
    }
    parameters.symmetric = {static_cast<SymmetricDemons::Gradient>(this->GetUseGradientType()), GetUpdate(),
                            this->GetMaximumUpdateStepLength()};
  }

  /// Only the start of an iteration clears them, which is cheap on images of one pixel.
  void ClearSums(TFunction& function) final {
    function.SetFixedImage(OnePixelImage<typename TStock::FixedImageType>());
    function.SetMovingImage(OnePixelImage<typename TStock::MovingImageType>());
    function.SetDisplacementField(OnePixelImage<typename TStock::DisplacementFieldType>());
    function.InitializeIteration();
    function.SetFixedImage(this->GetFixedImage());
    function.SetMovingImage(this->GetMovingImage());
    function.SetDisplacementField(this->GetOutput());
  }
};

} // namespace voxa::detail
