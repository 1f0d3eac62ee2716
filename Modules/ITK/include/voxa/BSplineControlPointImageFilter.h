#pragma once

#include <itkBSplineControlPointImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/BiasField.h"

namespace voxa {

/** \class BSplineControlPointImageFilter
 * \brief itk::BSplineControlPointImageFilter on the GPU or the CPU's vector units.
 *
 * A closed spline, or a lattice of double, runs on stock ITK.
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class BSplineControlPointImageFilter
    : public detail::AcceleratedFilter<BSplineControlPointImageFilter<TInputImage, TOutputImage>,
                                       itk::BSplineControlPointImageFilter<TInputImage, TOutputImage>,
                                       detail::OutputPixels::Any> {
protected:
  BSplineControlPointImageFilter() = default;

private:
  friend typename BSplineControlPointImageFilter::AcceleratedFilter;

  static constexpr bool kNeedsStockHooks = false;

  bool KeepsGrid() const final { return false; }

  detail::Operation Describe(const detail::ImageFacts& images) {
    if (detail::PerAxis<std::int64_t>(this->GetCloseDimension()) != detail::Extent{}) {
      throw detail::NotAccelerated("its spline is closed along an axis");
    }
    // Stock too gives the output its grid only now.
    TOutputImage& output = *this->GetOutput();
    output.SetOrigin(this->GetOrigin());
    output.SetSpacing(this->GetSpacing());
    output.SetDirection(this->GetDirection());
    output.SetRegions(this->GetSize());
    return detail::EvaluateSpline(images, this->CountComponents(),
                                  detail::PerAxis<std::int64_t>(this->GetSplineOrder()),
                                  detail::GridOf(output));
  }
};

} // namespace voxa
