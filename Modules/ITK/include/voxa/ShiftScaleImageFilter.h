#pragma once

#include <itkShiftScaleImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Pointwise.h"

namespace voxa {

/** \class ShiftScaleImageFilter
 * \brief itk::ShiftScaleImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage>
class ShiftScaleImageFilter
    : public detail::AcceleratedFilter<ShiftScaleImageFilter<TInputImage, TOutputImage>,
                                       itk::ShiftScaleImageFilter<TInputImage, TOutputImage>> {
public:
  itk::SizeValueType GetUnderflowCount() const override {
    return this->RanOnStock() ? ShiftScaleImageFilter::Superclass::GetUnderflowCount() : this->GetCount(0);
  }
  itk::SizeValueType GetOverflowCount() const override {
    return this->RanOnStock() ? ShiftScaleImageFilter::Superclass::GetOverflowCount() : this->GetCount(1);
  }

protected:
  ShiftScaleImageFilter() = default;

private:
  friend typename ShiftScaleImageFilter::AcceleratedFilter;

  detail::Operation Describe(const detail::ImageFacts& images) const {
    return detail::ShiftScale(images, this->GetShift(), this->GetScale(), true);
  }
};

} // namespace voxa
