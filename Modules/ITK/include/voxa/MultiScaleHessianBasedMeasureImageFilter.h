#pragma once

#include <itkMultiScaleHessianBasedMeasureImageFilter.h>

#include <cmath>

#include "voxa/Hessian3DToVesselnessMeasureImageFilter.h"
#include "voxa/HessianToObjectnessMeasureImageFilter.h"

namespace voxa {

/** \class MultiScaleHessianBasedMeasureImageFilter
 * \brief itk::MultiScaleHessianBasedMeasureImageFilter on the GPU or the CPU's vector units.
 *
 * It never holds whole Hessians on the host. With any measure but the two that Voxa has, or with the scales
 * or the Hessians as outputs, stock's loop runs. The overrides then still speed up the filters within that.
 */
template <typename TInputImage, typename THessianImage, typename TOutputImage = TInputImage>
class MultiScaleHessianBasedMeasureImageFilter
    : public detail::AcceleratedFilter<
          MultiScaleHessianBasedMeasureImageFilter<TInputImage, THessianImage, TOutputImage>,
          itk::MultiScaleHessianBasedMeasureImageFilter<TInputImage, THessianImage, TOutputImage>> {
protected:
  MultiScaleHessianBasedMeasureImageFilter() = default;

  /// Stock's would allocate the scales and the Hessians too.
  void AllocateOutputs() override {
    this->GetOutput()->SetBufferedRegion(this->GetOutput()->GetRequestedRegion());
    this->GetOutput()->Allocate();
  }

private:
  friend typename MultiScaleHessianBasedMeasureImageFilter::AcceleratedFilter;

  /// The measure's parameters, if it is exactly TFilter or its stock class.
  template <typename TFilter>
  std::optional<detail::ShapeMeasure> MeasureAs() const {
    using Stock = typename TFilter::Superclass;
    const itk::ProcessObject& measure = *this->GetHessianToMeasureFilter();
    const bool isKnown = typeid(measure) == typeid(Stock) || typeid(measure) == typeid(TFilter);
    return isKnown ? std::optional(detail::MeasureOf(static_cast<const Stock&>(measure))) : std::nullopt;
  }

  detail::Operation Describe(const detail::ImageFacts& images) const {
    if (this->GetGenerateScalesOutput() || this->GetGenerateHessianOutput() ||
        this->GetHessianToMeasureFilter() == nullptr) {
      throw detail::NotAccelerated("it gives its scales or Hessians too, or has no measure");
    }
    std::optional<detail::ShapeMeasure> measure;
    if constexpr (detail::kHoldsHessians<THessianImage>) {
      measure = MeasureAs<HessianToObjectnessMeasureImageFilter<THessianImage, TOutputImage>>();
      if constexpr (TInputImage::ImageDimension == 3) {
        measure =
            measure ? measure
                    : MeasureAs<Hessian3DToVesselnessMeasureImageFilter<typename TOutputImage::PixelType>>();
      }
    }
    if (!measure) {
      throw detail::NotAccelerated("its measure is neither objectness nor vesselness");
    }
    using Method = itk::MultiScaleHessianBasedMeasureImageFilterEnums::SigmaStepMethod;
    const std::vector<double> sigmas =
        detail::SigmaSteps(this->GetSigmaMinimum(), this->GetSigmaMaximum(), this->GetNumberOfSigmaSteps(),
                           this->GetSigmaStepMethod() == Method::LogarithmicSigmaSteps);
    return detail::MeasureShapeAtScales(images, *measure, sigmas,
                                        this->GetNonNegativeHessianBasedMeasure() ? 0 : -HUGE_VAL);
  }
};

} // namespace voxa
