#pragma once

#include <itkDisplacementFieldJacobianDeterminantFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Fields.h"

namespace voxa {

/** \class DisplacementFieldJacobianDeterminantFilter
 * \brief itk::DisplacementFieldJacobianDeterminantFilter on the GPU or the CPU's vector units.
 *
 * As in stock, the image's direction is ignored.
 */
template <typename TInputImage, typename TRealType = float,
          typename TOutputImage = itk::Image<TRealType, TInputImage::ImageDimension>>
class DisplacementFieldJacobianDeterminantFilter
    : public detail::AcceleratedFilter<
          DisplacementFieldJacobianDeterminantFilter<TInputImage, TRealType, TOutputImage>,
          itk::DisplacementFieldJacobianDeterminantFilter<TInputImage, TRealType, TOutputImage>,
          detail::OutputPixels::FromVectors> {
protected:
  DisplacementFieldJacobianDeterminantFilter() = default;

private:
  friend typename DisplacementFieldJacobianDeterminantFilter::AcceleratedFilter;

  static constexpr bool kNeedsStockHooks = false;

  detail::Operation Describe(const detail::ImageFacts& images) {
    if (!std::is_floating_point_v<TRealType> || this->CountComponents() != images.dimension ||
        this->IsSubclassed()) {
      throw detail::NotAccelerated("it is a subclass, or its input is no real displacement field");
    }
    for (int axis = 0; this->GetUseImageSpacing() && axis < images.dimension; ++axis) {
      this->m_DerivativeWeights[axis] =
          static_cast<TRealType>(1.0 / static_cast<TRealType>(images.NonZeroSpacing(axis)));
      this->m_HalfDerivativeWeights[axis] = this->m_DerivativeWeights[axis] / 2;
    }
    return detail::JacobianDeterminant(
        images, sizeof(TRealType) > 4 ? detail::PixelType::Float64 : detail::PixelType::Float32,
        detail::PerAxis<double>(this->m_DerivativeWeights));
  }
};

} // namespace voxa
