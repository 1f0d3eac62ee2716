#pragma once

#include <itkComposeDisplacementFieldsImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/VectorInterpolators.h"
#include "voxa/detail/filters/Fields.h"

namespace voxa {

/** \class ComposeDisplacementFieldsImageFilter
 * \brief itk::ComposeDisplacementFieldsImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ComposeDisplacementFieldsImageFilter
    : public detail::AcceleratedFilter<ComposeDisplacementFieldsImageFilter<TInputImage, TOutputImage>,
                                       itk::ComposeDisplacementFieldsImageFilter<TInputImage, TOutputImage>,
                                       detail::OutputPixels::Any> {
public:
  /** Stock's class gives the name of its parent. */
  const char* GetNameOfClass() const override { return "ComposeDisplacementFieldsImageFilter"; }

protected:
  ComposeDisplacementFieldsImageFilter() = default;

private:
  friend typename ComposeDisplacementFieldsImageFilter::AcceleratedFilter;

  static constexpr bool kNeedsStockHooks = false;

  std::vector<detail::ImagePort> GetSecondPorts() const final {
    return detail::PortsOf(this->GetWarpingField());
  }

  detail::Operation Describe(const detail::ImageFacts& images) const {
    const bool extends = detail::ExtendsEdges(this->GetInterpolator());
    if (this->GetInterpolator()->GetInputImage() != this->GetInput()) {
      throw detail::NotAccelerated("its interpolator reads another field");
    }
    this->RequireWholeRequest();
    detail::Operation operation = detail::ComposeFields(
        images,
        detail::NameSecondImage(*this->GetWarpingField(), this->GetOutput()->GetRequestedRegion(),
                                "warping field"),
        extends);
    operation.grid = detail::GridOf(*this->GetOutput());
    return operation;
  }
};

} // namespace voxa
