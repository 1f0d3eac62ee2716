#pragma once

#include <itkMinimumMaximumImageFilter.h>

#include "voxa/detail/AcceleratedSink.h"
#include "voxa/detail/filters/Intensities.h"

namespace voxa {

/** \class MinimumMaximumImageFilter
 * \brief itk::MinimumMaximumImageFilter on the GPU or the CPU's vector units.
 *
 * It passes over NaN, where stock's result depends on its threads.
 */
template <typename TInputImage>
class MinimumMaximumImageFilter
    : public detail::AcceleratedSink<MinimumMaximumImageFilter<TInputImage>,
                                     itk::MinimumMaximumImageFilter<TInputImage>> {
protected:
  MinimumMaximumImageFilter() = default;

  void AfterStreamedGenerateData() override {
    if (this->RanOnStock()) {
      return MinimumMaximumImageFilter::Superclass::AfterStreamedGenerateData();
    }
    using Pixel = typename TInputImage::PixelType;
    if constexpr (detail::ImageLayout<TInputImage>::kIsScalar) {
      const auto [least, greatest] = detail::StockExtremes(m_Moments, *detail::FindPixelType<Pixel>());
      this->SetMinimum(static_cast<Pixel>(least));
      this->SetMaximum(static_cast<Pixel>(greatest));
    }
  }

private:
  friend typename MinimumMaximumImageFilter::AcceleratedSink;

  void MeasurePiece(detail::Workspace& workspace, const detail::Sample& sample, bool isFirst) final {
    const detail::Surveyor surveyor = workspace.Survey(workspace.Inputs());
    m_Moments = isFirst ? detail::Moments() : m_Moments;
    m_Moments.Add(surveyor({sample, {}, false}).moments);
  }

  detail::Moments m_Moments;
};

} // namespace voxa
