#pragma once

#include <itkRescaleIntensityImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/Intensities.h"

namespace voxa {

/** \class RescaleIntensityImageFilter
 * \brief itk::RescaleIntensityImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class RescaleIntensityImageFilter
    : public detail::AcceleratedFilter<RescaleIntensityImageFilter<TInputImage, TOutputImage>,
                                       itk::RescaleIntensityImageFilter<TInputImage, TOutputImage>> {
  using Stock = itk::RescaleIntensityImageFilter<TInputImage, TOutputImage>;
  using Input = typename Stock::InputPixelType;
  using Real = typename Stock::RealType;

public:
  const Real& GetScale() const override { return HasFound() ? m_Found->scale : Stock::GetScale(); }
  const Real& GetShift() const override { return HasFound() ? m_Found->shift : Stock::GetShift(); }
  const Input& GetInputMinimum() const override {
    return HasFound() ? m_Found->least : Stock::GetInputMinimum();
  }
  const Input& GetInputMaximum() const override {
    return HasFound() ? m_Found->greatest : Stock::GetInputMaximum();
  }

protected:
  RescaleIntensityImageFilter() = default;

private:
  friend typename RescaleIntensityImageFilter::AcceleratedFilter;

  static constexpr bool kNeedsStockHooks = false;

  struct Found {
    Input least;
    Input greatest;
    Real scale;
    Real shift;
  };

  bool HasFound() const { return m_Found && !this->RanOnStock(); }

  detail::Operation Describe(const detail::ImageFacts& images) {
    const auto publish = [this](const detail::Rescaling& found) {
      m_Found = {static_cast<Input>(found.least), static_cast<Input>(found.greatest), found.scale,
                 found.shift};
      this->GetFunctor().SetMinimum(this->GetOutputMinimum());
      this->GetFunctor().SetMaximum(this->GetOutputMaximum());
      this->GetFunctor().SetFactor(found.scale);
      this->GetFunctor().SetOffset(found.shift);
    };
    return detail::RescaleIntensity(
        images, detail::ToBox(this->GetInput()->GetRequestedRegion()),
        {static_cast<double>(this->GetOutputMinimum()), static_cast<double>(this->GetOutputMaximum())},
        publish);
  }

  std::optional<Found> m_Found;
};

} // namespace voxa
