#pragma once

#include <itkMattesMutualInformationImageToImageMetricv4.h>

#include "voxa/detail/AcceleratedMetric.h"

namespace voxa {

/** Minus the mutual information of two images, as itk::MattesMutualInformationImageToImageMetricv4. */
template <typename TFixedImage, typename TMovingImage, typename TVirtualImage = TFixedImage,
          typename TReal = double,
          typename TTraits =
              itk::DefaultImageToImageMetricTraitsv4<TFixedImage, TMovingImage, TVirtualImage, TReal>>
class MattesMutualInformationImageToImageMetricv4
    : public detail::AcceleratedMetric<MattesMutualInformationImageToImageMetricv4<
                                           TFixedImage, TMovingImage, TVirtualImage, TReal, TTraits>,
                                       itk::MattesMutualInformationImageToImageMetricv4<
                                           TFixedImage, TMovingImage, TVirtualImage, TReal, TTraits>> {
protected:
  MattesMutualInformationImageToImageMetricv4() = default;

private:
  friend typename MattesMutualInformationImageToImageMetricv4::AcceleratedMetric;

  detail::MetricParameters Describe() const {
    detail::MetricParameters parameters = detail::ParametersOf(*this);
    parameters.fixedBins = {this->m_FixedImageTrueMin, this->m_FixedImageTrueMax, this->m_FixedImageBinSize,
                            this->m_FixedImageNormalizedMin};
    parameters.movingBins = {this->m_MovingImageTrueMin, this->m_MovingImageTrueMax,
                             this->m_MovingImageBinSize, this->m_MovingImageNormalizedMin};
    for (const double width : {parameters.fixedBins.width, parameters.movingBins.width}) {
      if (!(width > 0 && std::isfinite(width))) {
        throw detail::NotAccelerated("an image is constant or not finite, or its mask is empty");
      }
    }
    return parameters;
  }

  /// Fills the tables behind GetJointPDF() and GetJointPDFDerivatives().
  void Publish(const typename MattesMutualInformationImageToImageMetricv4::Result& result) {
    const itk::SizeValueType bins = this->GetNumberOfHistogramBins();
    this->m_ThreaderJointPDF.resize(1);
    auto& probabilities = this->m_ThreaderJointPDF[0];
    Fill(probabilities, {{bins, bins}}, result.probabilities);
    probabilities->SetOrigin(
        std::array<double, 2>{this->m_FixedImageTrueMin, this->m_MovingImageTrueMin}.data());
    probabilities->SetSpacing(
        std::array<double, 2>{this->m_FixedImageBinSize, this->m_MovingImageBinSize}.data());
    if (result.slopes.empty()) {
      this->m_JointPDFDerivatives = nullptr;
    } else {
      Fill(this->m_JointPDFDerivatives, {{result.slopes.size() / bins / bins, bins, bins}}, result.slopes);
    }
  }

  template <typename TTable>
  static void Fill(itk::SmartPointer<TTable>& table, const typename TTable::SizeType& size,
                   const std::vector<double>& values) {
    if (table == nullptr || table->GetBufferedRegion().GetSize() != size) {
      table = TTable::New();
      table->SetRegions(size);
      table->Allocate();
    }
    std::copy(values.begin(), values.end(), table->GetBufferPointer());
  }
};

} // namespace voxa
