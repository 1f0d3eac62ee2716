#pragma once

#include <itkWarpImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/Interpolators.h"
#include "voxa/detail/filters/Resampling.h"

namespace voxa {

/** \class WarpImageFilter
 * \brief itk::WarpImageFilter on the GPU or the CPU's vector units.
 *
 * It takes the interpolators that voxa::ResampleImageFilter does. Any other runs on stock ITK.
 */
template <typename TInputImage, typename TOutputImage, typename TDisplacementField>
class WarpImageFilter
    : public detail::AcceleratedFilter<WarpImageFilter<TInputImage, TOutputImage, TDisplacementField>,
                                       itk::WarpImageFilter<TInputImage, TOutputImage, TDisplacementField>> {
protected:
  WarpImageFilter() = default;

private:
  friend typename WarpImageFilter::AcceleratedFilter;

  static constexpr bool kNeedsStockHooks = false;

  bool KeepsGrid() const final { return false; }

  std::vector<detail::ImagePort> GetSecondPorts() const final {
    return detail::PortsOf(this->GetDisplacementField());
  }

  detail::Operation Describe(const detail::ImageFacts& images) const {
    if constexpr (detail::ImageLayout<TDisplacementField>::kIsKnown) {
      const TDisplacementField& field = *this->GetDisplacementField();
      const TOutputImage& output = *this->GetOutput();
      detail::ResampleParameters parameters{detail::GridOf(output), {}};
      parameters.Use(detail::RequireInterpolator(detail::FindInterpolator<typename TOutputImage::PixelType>(
          this->GetInterpolator(), *this->GetInput())));
      parameters.fill = this->GetEdgePaddingValue();
      const bool isAligned = detail::GridOf(field).IsAlignedWith(
          parameters.grid, this->GetCoordinateTolerance() * output.GetSpacing()[0],
          this->GetDirectionTolerance());
      parameters.mapping.Add(
          isAligned ? detail::Move::Kind::AlignedField : detail::Move::Kind::ExtendedField,
          detail::NameSecondImage(field, isAligned ? output.GetRequestedRegion() : field.GetBufferedRegion(),
                                  "displacement field"));
      return detail::Warp(images, parameters);
    } else {
      throw detail::NotAccelerated("its displacement field's type is not accelerated");
    }
  }
};

} // namespace voxa
