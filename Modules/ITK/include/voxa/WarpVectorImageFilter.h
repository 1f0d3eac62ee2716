#pragma once

#include <itkWarpVectorImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/Interpolators.h"
#include "voxa/detail/VectorInterpolators.h"

namespace voxa {

/** \class WarpVectorImageFilter
 * \brief itk::WarpVectorImageFilter on the GPU or the CPU's vector units.
 *
 * It takes real vectors, and stock's two linear interpolators. Anything else runs on stock ITK.
 */
template <typename TInputImage, typename TOutputImage, typename TDisplacementField>
class WarpVectorImageFilter : public detail::AcceleratedFilter<
                                  WarpVectorImageFilter<TInputImage, TOutputImage, TDisplacementField>,
                                  itk::WarpVectorImageFilter<TInputImage, TOutputImage, TDisplacementField>,
                                  detail::OutputPixels::Any> {
protected:
  WarpVectorImageFilter() = default;

private:
  friend typename WarpVectorImageFilter::AcceleratedFilter;

  static constexpr bool kNeedsStockHooks = false;

  bool KeepsGrid() const final { return false; }

  const TDisplacementField* Field() const {
    return static_cast<const TDisplacementField*>(this->itk::ProcessObject::GetInput(1));
  }

  std::vector<detail::ImagePort> GetSecondPorts() const final { return detail::PortsOf(Field()); }

  detail::Operation Describe(const detail::ImageFacts& images) const {
    if constexpr (detail::ImageLayout<TDisplacementField>::kIsKnown) {
      if (detail::Traits(images.output).isInteger || this->CountComponents() < 2) {
        throw this->UnknownTypes();
      }
      const TOutputImage& output = *this->GetOutput();
      detail::ResampleParameters parameters{detail::GridOf(output), {}};
      parameters.mapping.Add(
          detail::Move::Kind::AlignedField,
          detail::NameSecondImage(*Field(), output.GetRequestedRegion(), "displacement field"));
      parameters.fill = detail::RequireUniform(this->GetEdgePaddingValue());
      parameters.components = this->CountComponents();
      parameters.extends = detail::ExtendsEdges(this->GetInterpolator());
      return detail::Warp(images, parameters);
    } else {
      throw this->UnknownTypes();
    }
  }
};

} // namespace voxa
