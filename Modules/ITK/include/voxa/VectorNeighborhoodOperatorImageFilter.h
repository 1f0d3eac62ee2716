#pragma once

#include <itkVectorNeighborhoodOperatorImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/StockPrivates.h"
#include "voxa/detail/filters/Fields.h"

namespace voxa {

/** \class VectorNeighborhoodOperatorImageFilter
 * \brief itk::VectorNeighborhoodOperatorImageFilter on the GPU or the CPU's vector units.
 *
 * It takes displacement fields of one type, and an operator along one axis. Anything else runs on stock ITK.
 */
template <typename TInputImage, typename TOutputImage>
class VectorNeighborhoodOperatorImageFilter
    : public detail::AcceleratedFilter<VectorNeighborhoodOperatorImageFilter<TInputImage, TOutputImage>,
                                       itk::VectorNeighborhoodOperatorImageFilter<TInputImage, TOutputImage>,
                                       detail::OutputPixels::Any> {
protected:
  VectorNeighborhoodOperatorImageFilter() = default;

private:
  friend typename VectorNeighborhoodOperatorImageFilter::AcceleratedFilter;

  detail::Operation Describe(const detail::ImageFacts& images) {
    if constexpr (detail::kIsPlainField<TInputImage> && std::is_same_v<TInputImage, TOutputImage>) {
      using Stock = itk::VectorNeighborhoodOperatorImageFilter<TInputImage, TOutputImage>;
      using Weights = itk::Neighborhood<typename Stock::ScalarValueType, TInputImage::ImageDimension>;
      const Weights& weights = detail::PrivateOf<detail::VectorOperator, Weights, Stock>(*this);
      return detail::CorrelateVectors(images, this->CountComponents(),
                                      detail::PerAxis<std::int64_t>(weights.GetRadius()),
                                      std::vector<double>(weights.Begin(), weights.End()));
    } else {
      throw this->UnknownTypes();
    }
  }
};

} // namespace voxa
