#pragma once

#include <itkTransformToDisplacementFieldFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/ItkTransforms.h"

namespace voxa {
namespace detail {

/// The filter has no input image, so one pixel stands in.
template <typename TOutputImage, typename TParametersValueType>
struct MainInput<itk::TransformToDisplacementFieldFilter<TOutputImage, TParametersValueType>> {
  using Type = itk::Image<float, TOutputImage::ImageDimension>;
  static const Type* Of(const itk::ProcessObject& /*filter*/) {
    static const typename Type::Pointer pixel = OnePixelImage<Type>();
    return pixel;
  }
};

} // namespace detail

/** \class TransformToDisplacementFieldFilter
 * \brief itk::TransformToDisplacementFieldFilter on the GPU or the CPU's vector units.
 *
 * It takes the transforms that voxa::ResampleImageFilter does. Any other runs on stock ITK.
 */
template <typename TOutputImage, typename TParametersValueType = double>
class TransformToDisplacementFieldFilter
    : public detail::AcceleratedFilter<
          TransformToDisplacementFieldFilter<TOutputImage, TParametersValueType>,
          itk::TransformToDisplacementFieldFilter<TOutputImage, TParametersValueType>,
          detail::OutputPixels::Vector> {
protected:
  TransformToDisplacementFieldFilter() = default;

private:
  friend typename TransformToDisplacementFieldFilter::AcceleratedFilter;

  bool KeepsGrid() const final { return false; }

  detail::Operation Describe(const detail::ImageFacts& images) const {
    if (this->GetInput() == nullptr || this->GetInput()->Get() == nullptr) {
      throw detail::NotAccelerated("it has no transform");
    }
    return detail::Displacements(images, detail::GridOf(*this->GetOutput()),
                                 detail::ReadTransform(*this->GetInput()->Get()));
  }
};

} // namespace voxa
