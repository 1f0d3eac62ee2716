#pragma once

#include <itkVectorLinearInterpolateImageFunction.h>
#include <itkVectorLinearInterpolateNearestNeighborExtrapolateImageFunction.h>

#include <typeinfo>

#include "voxa/detail/Error.h"

namespace voxa::detail {

/// Whether it is the linear interpolator that extends the image's edges, rather than the plain one. Throws
/// NotAccelerated for any other.
template <typename TImage, typename TCoordinate>
bool ExtendsEdges(const itk::VectorInterpolateImageFunction<TImage, TCoordinate>* function) {
  const std::type_info& type = function != nullptr ? typeid(*function) : typeid(void);
  const bool extends =
      type ==
      typeid(itk::VectorLinearInterpolateNearestNeighborExtrapolateImageFunction<TImage, TCoordinate>);
  if (!extends && type != typeid(itk::VectorLinearInterpolateImageFunction<TImage, TCoordinate>)) {
    throw NotAccelerated("its interpolator is not one of stock ITK's two linear ones");
  }
  return extends;
}

} // namespace voxa::detail
