#pragma once

#include <itkImageToHistogramFilter.h>

#include "voxa/detail/HistogramFilter.h"

namespace voxa::Statistics {

/** \class ImageToHistogramFilter
 * \brief itk::Statistics::ImageToHistogramFilter on the GPU or the CPU's vector units.
 */
template <typename TImage>
class ImageToHistogramFilter
    : public detail::HistogramFilter<ImageToHistogramFilter<TImage>,
                                     itk::Statistics::ImageToHistogramFilter<TImage>> {
protected:
  ImageToHistogramFilter() = default;

private:
  friend typename ImageToHistogramFilter::AcceleratedSink;
};

} // namespace voxa::Statistics
