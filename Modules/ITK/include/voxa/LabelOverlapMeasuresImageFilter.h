#pragma once

#include <itkLabelOverlapMeasuresImageFilter.h>

#include "voxa/detail/AcceleratedSink.h"
#include "voxa/detail/StockPrivates.h"
#include "voxa/detail/filters/LabelMeasures.h"

namespace voxa {

/** \class LabelOverlapMeasuresImageFilter
 * \brief itk::LabelOverlapMeasuresImageFilter on the GPU or the CPU's vector units.
 */
template <typename TLabelImage>
class LabelOverlapMeasuresImageFilter
    : public detail::AcceleratedSink<LabelOverlapMeasuresImageFilter<TLabelImage>,
                                     itk::LabelOverlapMeasuresImageFilter<TLabelImage>> {
protected:
  LabelOverlapMeasuresImageFilter() = default;

private:
  friend typename LabelOverlapMeasuresImageFilter::AcceleratedSink;

  using Stock = itk::LabelOverlapMeasuresImageFilter<TLabelImage>;

  const TLabelImage* Target() const {
    return dynamic_cast<const TLabelImage*>(this->itk::ProcessObject::GetInput(1));
  }

  std::vector<detail::ImagePort> GetSecondPorts() const final { return detail::PortsOf(Target()); }

  int DescribeSample(detail::Sample& sample) const final {
    if constexpr (detail::kReachesPrivates<TLabelImage>) {
      detail::MakePort(*Target()).Require(sample.region.value(), "target image");
      return 6;
    } else {
      throw this->UnknownTypes();
    }
  }

  void MeasurePiece(detail::Workspace& workspace, const detail::Sample& sample, bool isFirst) final {
    if constexpr (detail::kReachesPrivates<TLabelImage>) {
      const std::map<double, detail::LabelOverlap> overlaps =
          detail::CountOverlaps(workspace, {workspace.Kept(0), workspace.Kept(1)}, sample.region.value());
      auto& table = detail::PrivateOf<detail::LabelTable, typename Stock::MapType, Stock>(*this);
      if (isFirst) {
        table.clear();
      }
      for (const auto& [label, overlap] : overlaps) {
        auto& entry = table[static_cast<typename TLabelImage::PixelType>(label)];
        entry.m_Source += overlap.first;
        entry.m_Target += overlap.second;
        entry.m_Intersection += overlap.both;
        entry.m_Union = entry.m_Source + entry.m_Target - entry.m_Intersection;
        entry.m_SourceComplement = entry.m_Source - entry.m_Intersection;
        entry.m_TargetComplement = entry.m_Target - entry.m_Intersection;
      }
    }
  }
};

} // namespace voxa
