#pragma once

#include <itkCurvatureFlowImageFilter.h>

#include "voxa/detail/IterativeFilter.h"
#include "voxa/detail/filters/Diffusion.h"

namespace voxa {

/** \class CurvatureFlowImageFilter
 * \brief itk::CurvatureFlowImageFilter on the GPU or the CPU's vector units.
 *
 * A subclass, or a custom difference function, runs on stock ITK.
 */
template <typename TInputImage, typename TOutputImage>
class CurvatureFlowImageFilter
    : public detail::IterativeFilter<CurvatureFlowImageFilter<TInputImage, TOutputImage>,
                                     itk::CurvatureFlowImageFilter<TInputImage, TOutputImage>,
                                     itk::CurvatureFlowFunction<TOutputImage>> {
protected:
  CurvatureFlowImageFilter() = default;

private:
  friend typename CurvatureFlowImageFilter::AcceleratedFilter;

  detail::Operation Describe(const detail::ImageFacts& images) {
    this->RequireStockEquation();
    m_Images = images;
    m_Step = Step();
    return detail::Diffusion(images, m_Step, this->GetNumberOfIterations());
  }

  void Advance(detail::LoopState& state) final {
    if (const detail::DiffusionStep before = std::exchange(m_Step, Step());
        before.Fields() != m_Step.Fields()) {
      state.advance = detail::DiffusionIteration(m_Images, m_Step);
    }
    state.advance(state);
  }

  detail::DiffusionStep Step() const {
    return {detail::FlowKind::MeanCurvature, this->GetTimeStep(), 1, this->GetUseImageSpacing(), {}};
  }

  detail::ImageFacts m_Images;
  detail::DiffusionStep m_Step;
};

} // namespace voxa
