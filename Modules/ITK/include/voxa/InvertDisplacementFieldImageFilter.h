#pragma once

#include <itkInvertDisplacementFieldImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Fields.h"

namespace voxa {

/** \class InvertDisplacementFieldImageFilter
 * \brief itk::InvertDisplacementFieldImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class InvertDisplacementFieldImageFilter
    : public detail::AcceleratedFilter<InvertDisplacementFieldImageFilter<TInputImage, TOutputImage>,
                                       itk::InvertDisplacementFieldImageFilter<TInputImage, TOutputImage>,
                                       detail::OutputPixels::Any> {
public:
  using RealType = typename InvertDisplacementFieldImageFilter::Superclass::RealType;

  RealType GetMaxErrorNorm() const override {
    return this->RanOnStock() ? Stock::GetMaxErrorNorm() : m_Greatest;
  }
  RealType GetMeanErrorNorm() const override {
    return this->RanOnStock() ? Stock::GetMeanErrorNorm() : m_Mean;
  }

protected:
  InvertDisplacementFieldImageFilter() = default;

private:
  friend typename InvertDisplacementFieldImageFilter::AcceleratedFilter;

  using Stock = itk::InvertDisplacementFieldImageFilter<TInputImage, TOutputImage>;

  std::vector<detail::ImagePort> GetSecondPorts() const final {
    return detail::PortsOf(this->GetInverseFieldInitialEstimate());
  }

  detail::Operation Describe(const detail::ImageFacts& images) {
    this->RequireWholeRequest();
    std::optional<detail::Array> initial;
    if (const TOutputImage* estimate = this->GetInverseFieldInitialEstimate()) {
      if (estimate->GetBufferedRegion() != this->GetOutput()->GetRequestedRegion()) {
        throw detail::NotAccelerated("its initial estimate has another region");
      }
      initial = detail::NameSecondImage(*estimate, estimate->GetBufferedRegion(), "initial estimate").pixels;
    }
    m_Greatest = m_Mean = itk::NumericTraits<RealType>::max();
    return detail::InvertField(images,
                               {this->GetMaximumNumberOfIterations(), this->GetMaxErrorToleranceThreshold(),
                                this->GetMeanErrorToleranceThreshold(), this->GetEnforceBoundaryCondition(),
                                [this](double greatest, double mean) {
                                  m_Greatest = static_cast<RealType>(greatest);
                                  m_Mean = static_cast<RealType>(mean);
                                }},
                               initial);
  }

  RealType m_Greatest = 0;
  RealType m_Mean = 0;
};

} // namespace voxa
