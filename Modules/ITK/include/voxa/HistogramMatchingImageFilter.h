#pragma once

#include <itkHistogramMatchingImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/HistogramMatching.h"

namespace voxa {

/** \class HistogramMatchingImageFilter
 * \brief itk::HistogramMatchingImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage,
          typename THistogramMeasurement = typename TInputImage::PixelType>
class HistogramMatchingImageFilter
    : public detail::AcceleratedFilter<
          HistogramMatchingImageFilter<TInputImage, TOutputImage, THistogramMeasurement>,
          itk::HistogramMatchingImageFilter<TInputImage, TOutputImage, THistogramMeasurement>> {
protected:
  HistogramMatchingImageFilter() = default;

private:
  friend typename HistogramMatchingImageFilter::AcceleratedFilter;

  using Histogram = itk::Statistics::Histogram<THistogramMeasurement>;

  static constexpr bool kNeedsStockHooks = false;

  /// The operation has measured the output already.
  void EndGeneration() final {}

  std::vector<detail::ImagePort> GetSecondPorts() const final {
    return detail::PortsOf(this->GetGenerateReferenceHistogramFromImage() ? this->GetReferenceImage()
                                                                          : nullptr);
  }

  detail::Operation Describe(const detail::ImageFacts& images) {
    if constexpr (std::is_same_v<THistogramMeasurement, typename TInputImage::PixelType> ||
                  std::is_same_v<THistogramMeasurement, double>) {
      const detail::HistogramMatchingParameters parameters{
          *detail::FindPixelType<THistogramMeasurement>(), this->GetNumberOfHistogramLevels(),
          this->GetNumberOfMatchPoints(), this->GetThresholdAtMeanIntensity(),
          [this](detail::MatchedImage image, const detail::PlainHistogram& plain) { Publish(image, plain); }};
      if (!this->GetGenerateReferenceHistogramFromImage()) {
        return detail::HistogramMatching(images, parameters, Read(*this->GetReferenceHistogram()));
      }
      const TInputImage& reference = *this->GetReferenceImage();
      return detail::HistogramMatching(
          images, parameters,
          detail::NameSecondImage(reference, reference.GetLargestPossibleRegion(), "reference image").pixels);
    } else {
      throw detail::NotAccelerated("its histograms have neither the pixels' type nor double");
    }
  }

  static detail::PlainHistogram Read(const Histogram& histogram) {
    detail::PlainHistogram plain;
    for (std::size_t bin = 0; histogram.GetMeasurementVectorSize() == 1 && bin < histogram.Size(); ++bin) {
      plain.lower.push_back(histogram.GetBinMin(0, bin));
      plain.upper.push_back(histogram.GetBinMax(0, bin));
      plain.counts.push_back(histogram.GetFrequency(bin));
    }
    return plain;
  }

  void Publish(detail::MatchedImage image, const detail::PlainHistogram& plain) {
    typename Histogram::Pointer histogram = image == detail::MatchedImage::Source
                                                ? this->GetModifiableSourceHistogram()
                                                : this->GetModifiableOutputHistogram();
    if (image == detail::MatchedImage::Reference) {
      histogram = Histogram::New();
      this->SetReferenceHistogram(histogram);
    }
    typename Histogram::SizeType size(1);
    size[0] = plain.counts.size();
    histogram->SetMeasurementVectorSize(1);
    histogram->Initialize(size);
    for (std::size_t bin = 0; bin < plain.counts.size(); ++bin) {
      histogram->SetBinMin(0, bin, static_cast<THistogramMeasurement>(plain.lower[bin]));
      histogram->SetBinMax(0, bin, static_cast<THistogramMeasurement>(plain.upper[bin]));
      histogram->SetFrequency(bin, plain.counts[bin]);
    }
  }
};

} // namespace voxa
