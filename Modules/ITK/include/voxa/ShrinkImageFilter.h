#pragma once

#include <itkShrinkImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Shrinking.h"

namespace voxa {

/** \class ShrinkImageFilter
 * \brief itk::ShrinkImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage>
class ShrinkImageFilter
    : public detail::AcceleratedFilter<ShrinkImageFilter<TInputImage, TOutputImage>,
                                       itk::ShrinkImageFilter<TInputImage, TOutputImage>> {
protected:
  ShrinkImageFilter() = default;

private:
  friend typename ShrinkImageFilter::AcceleratedFilter;

  bool KeepsGrid() const final { return false; }

  detail::Operation Describe(const detail::ImageFacts& images) const {
    // Stock reads the first output pixel where its point lies, and the others at steps from there.
    const TOutputImage& output = *this->GetOutput();
    const detail::Grid grid = detail::GridOf(output);
    const detail::Extent factors = detail::PerAxis<std::int64_t>(this->GetShrinkFactors(), 1);
    typename TOutputImage::PointType point;
    output.TransformIndexToPhysicalPoint(output.GetLargestPossibleRegion().GetIndex(), point);
    detail::Extent offsets =
        detail::PerAxis<std::int64_t>(this->GetInput()->TransformPhysicalPointToIndex(point));
    for (int axis = 0; axis < 3; ++axis) {
      offsets[axis] = std::max<std::int64_t>(offsets[axis] - grid.start[axis] * factors[axis], 0);
    }
    return detail::Shrink(images, grid, factors, offsets);
  }
};

} // namespace voxa
