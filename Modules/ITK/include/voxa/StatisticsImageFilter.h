#pragma once

#include <itkStatisticsImageFilter.h>

#include <cmath>

#include "voxa/detail/AcceleratedSink.h"
#include "voxa/detail/filters/Intensities.h"

namespace voxa {

/** \class StatisticsImageFilter
 * \brief itk::StatisticsImageFilter on the GPU or the CPU's vector units.
 *
 * As in stock, the extremes pass over NaN, and the other results are then NaN. The variance does not cancel
 * as stock's does.
 */
template <typename TInputImage>
class StatisticsImageFilter : public detail::AcceleratedSink<StatisticsImageFilter<TInputImage>,
                                                             itk::StatisticsImageFilter<TInputImage>> {
protected:
  StatisticsImageFilter() = default;

  void AfterStreamedGenerateData() override {
    if (this->RanOnStock()) {
      return StatisticsImageFilter::Superclass::AfterStreamedGenerateData();
    }
    using Pixel = typename TInputImage::PixelType;
    if constexpr (detail::ImageLayout<TInputImage>::kIsScalar) {
      const auto [least, greatest] = detail::StockExtremes(m_Moments, *detail::FindPixelType<Pixel>());
      this->SetMinimum(static_cast<Pixel>(least));
      this->SetMaximum(static_cast<Pixel>(greatest));
      const double spoiler = m_Moments.nanCount > 0 ? NAN : 0;
      const double sum = m_Moments.Sum() + spoiler;
      const double variance = m_Moments.Variance(1) + spoiler;
      this->SetSum(sum);
      this->SetMean(sum / m_Moments.count);
      this->SetVariance(variance);
      this->SetSigma(std::sqrt(variance));
      this->SetSumOfSquares(m_Moments.Variance(0) * m_Moments.count + sum * (sum / m_Moments.count));
    }
  }

private:
  friend typename StatisticsImageFilter::AcceleratedSink;

  void MeasurePiece(detail::Workspace& workspace, const detail::Sample& sample, bool isFirst) final {
    const detail::Surveyor surveyor = workspace.Survey(workspace.Inputs());
    m_Moments = isFirst ? detail::Moments() : m_Moments;
    m_Moments.Add(surveyor({sample}).moments);
  }

  detail::Moments m_Moments;
};

} // namespace voxa
