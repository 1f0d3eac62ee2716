#pragma once

#ifdef itkAdaptiveNonLocalMeansDenoisingImageFilter_h
#error "Include this header before ITK's own, or in its place."
#endif

// ITK declares its class final, but its factory only takes a subclass. The word is hidden while ITK's header
// is read, and what that header includes is read first.
#include <itkArray.h>
#include <itkDiscreteGaussianImageFilter.h>
#include <itkImageRegionIteratorWithIndex.h>
#include <itkMeanImageFilter.h>
#include <itkNonLocalPatchBasedImageFilter.h>
#include <itkProgressReporter.h>
#include <itkStatisticsImageFilter.h>
#include <itkVarianceImageFilter.h>

#include <numeric>

#define final // NOLINT
#include <itkAdaptiveNonLocalMeansDenoisingImageFilter.h>
#undef final

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/NonLocalMeans.h"

namespace voxa {

/** \class AdaptiveNonLocalMeansDenoisingImageFilter
 * \brief itk::AdaptiveNonLocalMeansDenoisingImageFilter on the GPU or the CPU's vector units.
 *
 * It exists where ITK has the module AdaptiveDenoising. The result is the one that stock gives on one thread.
 */
template <typename TInputImage, typename TOutputImage = TInputImage,
          typename TMaskImage = itk::Image<unsigned char, TInputImage::ImageDimension>>
class AdaptiveNonLocalMeansDenoisingImageFilter
    : public detail::AcceleratedFilter<
          AdaptiveNonLocalMeansDenoisingImageFilter<TInputImage, TOutputImage, TMaskImage>,
          itk::AdaptiveNonLocalMeansDenoisingImageFilter<TInputImage, TOutputImage, TMaskImage>> {
protected:
  AdaptiveNonLocalMeansDenoisingImageFilter() = default;

private:
  friend typename AdaptiveNonLocalMeansDenoisingImageFilter::AcceleratedFilter;

  static constexpr bool kNeedsStockHooks = false;

  std::vector<detail::ImagePort> GetSecondPorts() const final {
    return detail::PortsOf(this->GetMaskImage());
  }

  detail::Operation Describe(const detail::ImageFacts& images) const {
    this->RequireWholeRequest();
    return detail::NonLocalMeans(
        images,
        {detail::PerAxis<std::int64_t>(this->GetNeighborhoodSearchRadius()),
         detail::PerAxis<std::int64_t>(this->GetNeighborhoodPatchRadius()),
         detail::PerAxis<std::int64_t>(this->GetNeighborhoodRadiusForLocalMeanAndVariance()),
         this->GetUseRicianNoiseModel(), this->GetEpsilon(), this->GetMeanThreshold(),
         this->GetVarianceThreshold(), this->GetSmoothingVariance()},
        this->NameMask(this->GetMaskImage()));
  }

  /// Stock's finishes its own work, but its superclass's only lists the neighbours for its getters.
  void EndGeneration() final {
    this->itk::NonLocalPatchBasedImageFilter<TInputImage, TOutputImage>::BeforeThreadedGenerateData();
  }
};

} // namespace voxa
