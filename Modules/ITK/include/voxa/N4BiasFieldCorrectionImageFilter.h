#pragma once

#include <itkN4BiasFieldCorrectionImageFilter.h>

#include "voxa/detail/AcceleratedFilter.h"
#include "voxa/detail/filters/BiasField.h"

namespace voxa {

/** \class N4BiasFieldCorrectionImageFilter
 * \brief itk::N4BiasFieldCorrectionImageFilter on the GPU or the CPU's vector units.
 *
 * Its events and getters are stock's. The image stays on the device through all the iterations, also when
 * they are observed.
 */
template <typename TInputImage, typename TMaskImage = itk::Image<unsigned char, TInputImage::ImageDimension>,
          typename TOutputImage = TInputImage>
class N4BiasFieldCorrectionImageFilter
    : public detail::AcceleratedFilter<
          N4BiasFieldCorrectionImageFilter<TInputImage, TMaskImage, TOutputImage>,
          itk::N4BiasFieldCorrectionImageFilter<TInputImage, TMaskImage, TOutputImage>> {
  using Lattice = typename N4BiasFieldCorrectionImageFilter::Superclass::BiasFieldControlPointLatticeType;

public:
  const Lattice* GetLogBiasFieldControlPointLattice() const override {
    return m_Progress ? m_Lattice.GetPointer() : Stock::GetLogBiasFieldControlPointLattice();
  }
  unsigned int GetElapsedIterations() const override {
    return m_Progress ? m_Progress->elapsed : Stock::GetElapsedIterations();
  }
  unsigned int GetCurrentLevel() const override {
    return m_Progress ? m_Progress->level : Stock::GetCurrentLevel();
  }
  float GetCurrentConvergenceMeasurement() const override {
    return m_Progress ? m_Progress->convergence : Stock::GetCurrentConvergenceMeasurement();
  }

protected:
  N4BiasFieldCorrectionImageFilter() = default;

private:
  friend typename N4BiasFieldCorrectionImageFilter::AcceleratedFilter;

  using Stock = itk::N4BiasFieldCorrectionImageFilter<TInputImage, TMaskImage, TOutputImage>;

  std::vector<detail::ImagePort> GetSecondPorts() const final {
    std::vector<detail::ImagePort> ports = detail::PortsOf(this->GetMaskImage());
    for (const detail::ImagePort& port : detail::PortsOf(this->GetConfidenceImage())) {
      ports.push_back(port);
    }
    return ports;
  }

  void GenerateWithStock() final {
    m_Progress.reset();
    Stock::GenerateData(); // NOLINT(bugprone-parent-virtual-call): the parent's is what led here.
  }

  template <typename TImage>
  std::optional<detail::Array> PixelsOf(const TImage* image, const char* name) const {
    if (image == nullptr) {
      return std::nullopt;
    }
    if constexpr (detail::ImageLayout<TImage>::kIsScalar) {
      if (image->GetBufferedRegion() == this->GetInput()->GetBufferedRegion()) {
        return detail::NameSecondImage(*image, image->GetBufferedRegion(), name).pixels;
      }
    }
    throw detail::NotAccelerated(std::string("its ") + name +
                                 " has another region, or a type that is not accelerated");
  }

  detail::N4Settings ReadSettings() const {
    const auto iterations = this->GetMaximumNumberOfIterations();
    return {{iterations.begin(), iterations.end()},
            this->GetConvergenceThreshold(),
            this->GetNumberOfHistogramBins(),
            this->GetWienerFilterNoise(),
            this->GetBiasFieldFullWidthAtHalfMaximum()};
  }

  detail::Operation Describe(const detail::ImageFacts& images) {
    const auto levels = this->GetNumberOfFittingLevels();
    const auto [fewest, most] = std::minmax_element(levels.Begin(), levels.End());
    const detail::N4Settings settings = ReadSettings();
    // Stock goes on refining an axis for three levels beyond its own.
    if (settings.iterations.size() != std::max(*most, 1U) || settings.iterations[0] == 0 ||
        *fewest + 3 < *most || settings.bins < 2) {
      throw detail::NotAccelerated("its levels, iterations or bins do not suit each other");
    }
    detail::N4Parameters parameters{static_cast<int>(this->GetSplineOrder()),
                                    detail::PerAxis<std::int64_t>(this->GetNumberOfControlPoints(), 1),
                                    [this] { return ReadSettings(); },
                                    [this](const detail::N4Progress& progress) { Publish(progress); }};
    if constexpr (detail::ImageLayout<TMaskImage>::kIsScalar) {
      parameters.maskLabel =
          this->GetUseMaskLabel() ? std::optional<double>(this->GetMaskLabel()) : std::nullopt;
    }
    m_Continues = GetLogBiasFieldControlPointLattice() != nullptr;
    if (const Lattice* last = GetLogBiasFieldControlPointLattice()) {
      const detail::Box box = detail::ToBox(last->GetBufferedRegion());
      const float* values = last->GetBufferPointer()->GetDataPointer();
      parameters.start = {box.size, {values, values + box.Pixels()}};
      parameters.controlPoints = box.size;
    }
    return detail::N4(images, parameters, PixelsOf(this->GetMaskImage(), "mask"),
                      PixelsOf(this->GetConfidenceImage(), "confidence image"));
  }

  void Publish(const detail::N4Progress& progress) {
    const TInputImage& input = *this->GetInput();
    const auto& region = input.GetLargestPossibleRegion();
    typename Lattice::SizeType size;
    typename Lattice::SpacingType spacing;
    typename Lattice::PointType origin;
    for (unsigned int axis = 0; axis < TInputImage::ImageDimension; ++axis) {
      size[axis] = progress.lattice.size[axis];
      const auto extent =
          static_cast<float>(input.GetSpacing()[axis] * static_cast<float>(region.GetSize(axis) - 1));
      spacing[axis] = extent / static_cast<float>(size[axis] - this->GetSplineOrder());
      origin[axis] = -0.5 * spacing[axis] * (this->GetSplineOrder() - 1);
    }
    origin = input.GetDirection() * origin;
    // Stock drops the image's origin when a level ends.
    for (unsigned int axis = 0; progress.level == 0 && !m_Continues && axis < TInputImage::ImageDimension;
         ++axis) {
      origin[axis] += input.GetOrigin()[axis] + input.GetSpacing()[axis] * region.GetIndex(axis);
    }
    m_Lattice = Lattice::New();
    m_Lattice->SetRegions(size);
    m_Lattice->SetSpacing(spacing);
    m_Lattice->SetOrigin(origin);
    m_Lattice->SetDirection(input.GetDirection());
    m_Lattice->Allocate();
    std::copy(progress.lattice.values.begin(), progress.lattice.values.end(),
              m_Lattice->GetBufferPointer()->GetDataPointer());
    m_Progress = progress;
    if (progress.level < this->GetMaximumNumberOfIterations().Size()) {
      this->InvokeEvent(itk::IterationEvent());
    }
  }

  std::optional<detail::N4Progress> m_Progress; ///< Unless stock ITK made the last run.
  typename Lattice::Pointer m_Lattice;
  bool m_Continues = false; ///< From the lattice of an earlier run.
};

} // namespace voxa
