#pragma once

#include <itkLabelStatisticsImageFilter.h>

#include "voxa/detail/AcceleratedSink.h"
#include "voxa/detail/StockPrivates.h"
#include "voxa/detail/filters/LabelMeasures.h"

namespace voxa {

/** \class LabelStatisticsImageFilter
 * \brief itk::LabelStatisticsImageFilter on the GPU or the CPU's vector units.
 *
 * The variance does not cancel as stock's does, and the valid labels are in order. With histograms it runs on
 * stock ITK.
 */
template <typename TInputImage, typename TLabelImage>
class LabelStatisticsImageFilter
    : public detail::AcceleratedSink<LabelStatisticsImageFilter<TInputImage, TLabelImage>,
                                     itk::LabelStatisticsImageFilter<TInputImage, TLabelImage>> {
protected:
  LabelStatisticsImageFilter() = default;

private:
  friend typename LabelStatisticsImageFilter::AcceleratedSink;

  using Stock = itk::LabelStatisticsImageFilter<TInputImage, TLabelImage>;
  static constexpr bool kIsKnown =
      detail::kHasPlainPixels<TInputImage> && detail::kReachesPrivates<TLabelImage>;

  std::vector<detail::ImagePort> GetSecondPorts() const final {
    return detail::PortsOf(this->GetLabelInput());
  }

  int DescribeSample(detail::Sample& sample) const final {
    if (this->GetUseHistograms()) {
      throw detail::NotAccelerated("it has a histogram for each label");
    }
    if constexpr (kIsKnown) {
      detail::MakePort(*this->GetLabelInput()).Require(sample.region.value(), "label image");
      return 8;
    } else {
      throw this->UnknownTypes();
    }
  }

  void MeasurePiece(detail::Workspace& workspace, const detail::Sample& sample, bool isFirst) final {
    const std::vector<detail::LabelRecord> records =
        detail::MeasureLabels(workspace, workspace.Kept(1), workspace.Kept(0), sample.region.value(), false);
    if (isFirst) {
      m_Records.clear();
    }
    for (const detail::LabelRecord& record : records) {
      m_Records[record.label].Add(record);
    }
  }

  /// As in stock, the extremes pass over NaN, and the other results are then NaN.
  template <typename TEntry>
  static void Fill(const detail::LabelRecord& record, TEntry& entry) {
    const detail::Moments& values = record.values;
    const double spoiler = values.nanCount > 0 ? NAN : 0;
    entry.m_Count = record.count;
    entry.m_Minimum = std::min(values.least, entry.m_Minimum);
    entry.m_Maximum = std::max(values.greatest, entry.m_Maximum);
    entry.m_Sum = values.Sum() + spoiler;
    entry.m_Mean = entry.m_Sum / static_cast<double>(record.count);
    entry.m_SumOfSquares = values.Variance(0) * values.count + entry.m_Sum * entry.m_Mean;
    entry.m_Variance = record.count > 1 ? values.Variance(1) + spoiler : 0;
    entry.m_Sigma = entry.m_Variance >= 0 ? std::sqrt(entry.m_Variance) : 0;
    for (std::size_t axis = 0; axis < TInputImage::ImageDimension; ++axis) {
      entry.m_BoundingBox[2 * axis] = record.box.start[axis];
      entry.m_BoundingBox[2 * axis + 1] = record.box.End(static_cast<int>(axis)) - 1;
    }
  }

  void AfterStreamedGenerateData() override {
    Stock::AfterStreamedGenerateData();
    if constexpr (kIsKnown) {
      auto& table = detail::PrivateOf<detail::LabelTable, typename Stock::MapType, Stock>(*this);
      auto& labels = const_cast<typename Stock::ValidLabelValuesContainerType&>(Stock::GetValidLabelValues());
      for (const auto& [label, record] : std::exchange(m_Records, {})) {
        if (!this->RanOnStock()) {
          Fill(record, table[labels.emplace_back(static_cast<typename TLabelImage::PixelType>(label))]);
        }
      }
    }
  }

  std::map<double, detail::LabelRecord> m_Records;
};

} // namespace voxa
