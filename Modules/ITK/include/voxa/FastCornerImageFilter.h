#pragma once

#include <itkImageToImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Denoising.h"

namespace voxa {

/** \class FastCornerImageFilter
 * \brief Marks the FAST-9 corners of a 2-D 8-bit image, or of each slice of a 3-D one.
 *
 * A pixel is a corner if 9 in a row of the 16 pixels on a ring of radius 3 around it are all brighter, or all
 * darker, by more than the threshold. The output is 1 there, and 0 elsewhere and within 3 pixels of the
 * border.
 *
 * ITK has no such filter, so SetBackend(Backend::ITK) makes it throw.
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class FastCornerImageFilter
    : public detail::AcceleratedFilter<FastCornerImageFilter<TInputImage, TOutputImage>,
                                       itk::ImageToImageFilter<TInputImage, TOutputImage>> {
  static_assert(
      detail::ImageLayout<TInputImage>::kIsScalar && sizeof(typename TInputImage::PixelType) == 1 &&
          detail::ImageLayout<TOutputImage>::kIsScalar &&
          unsigned{TInputImage::ImageDimension} == unsigned{TOutputImage::ImageDimension},
      "FAST takes a 2-D or 3-D image of 8-bit pixels, and gives a scalar image of the same dimension");

public:
  const char* GetNameOfClass() const override { return "FastCornerImageFilter"; }

  /** From 0 to 255, or Update() throws. The default is 10. */
  itkSetMacro(Threshold, int);
  itkGetConstMacro(Threshold, int);

  /** Keeps only the corners whose score exceeds all eight neighbours'. A corner's score is the largest
   * threshold at which it is one, and any other pixel's is 0. Off by default. */
  itkSetMacro(NonMaximumSuppression, bool);
  itkGetConstMacro(NonMaximumSuppression, bool);
  itkBooleanMacro(NonMaximumSuppression);

protected:
  FastCornerImageFilter() = default;

  void GenerateInputRequestedRegion() override {
    FastCornerImageFilter::Superclass::GenerateInputRequestedRegion();
    typename TInputImage::SizeType radius{};
    radius[0] = radius[1] = m_NonMaximumSuppression ? 4 : 3;
    this->PadInputRequest(radius);
  }

  void PrintSelf(std::ostream& stream, itk::Indent indent) const override {
    FastCornerImageFilter::AcceleratedFilter::PrintSelf(stream, indent);
    stream << indent << "Threshold: " << m_Threshold << '\n';
    stream << indent << "NonMaximumSuppression: " << m_NonMaximumSuppression << '\n';
  }

private:
  friend typename FastCornerImageFilter::AcceleratedFilter;

  bool HasStock() const override { return false; }

  detail::Operation Describe(const detail::ImageFacts& images) const {
    return detail::FastCorners(images, m_Threshold, m_NonMaximumSuppression);
  }

  int m_Threshold = 10;
  bool m_NonMaximumSuppression = false;
};

} // namespace voxa
