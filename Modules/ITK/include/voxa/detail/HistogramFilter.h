#pragma once

#include <limits>
#include <mutex>

#include "voxa/detail/AcceleratedSink.h"
#include "voxa/detail/filters/Histograms.h"
#include "voxa/detail/filters/Intensities.h"

namespace voxa::detail {

/// Base of the filters that derive from itk::Statistics::ImageToHistogramFilter. Stock's own code makes the
/// bins.
template <typename TSelf, typename TStock>
class HistogramFilter : public AcceleratedSink<TSelf, TStock> {
protected:
  HistogramFilter() = default;

  int DescribeSample(Sample& /*sample*/) const override {
    if (this->GetHistogramSizeInput() != nullptr) {
      const auto& size = this->GetHistogramSize();
      if (size.size() != 1 || size[0] == 0 || size[0] > kMostBins) {
        throw NotAccelerated("it has no bins, or more than 2^20");
      }
    }
    return FindsRange() ? 2 : 1;
  }

  /// While Voxa runs, stock is only told the extremes.
  void ThreadedComputeMinimumAndMaximum(const typename TStock::RegionType& region) override {
    if (!m_Extremes) {
      return TStock::ThreadedComputeMinimumAndMaximum(region);
    }
    const std::lock_guard lock(this->m_Mutex);
    this->m_Minimum[0] = (*m_Extremes)[0];
    this->m_Maximum[0] = (*m_Extremes)[1];
  }

  void BeforeStreamedGenerateData() override {
    m_Extremes.reset();
    TStock::BeforeStreamedGenerateData();
  }

private:
  bool FindsRange() const {
    return this->GetAutoMinimumMaximumInput() != nullptr && this->GetAutoMinimumMaximum();
  }

  void MeasurePiece(Workspace& workspace, const Sample& sample, bool isFirst) final {
    if constexpr (ImageLayout<typename TStock::InputImageType>::kIsScalar) {
      const bool mayHaveNaN = !Traits(sample.type).isInteger;
      const Surveyor surveyor =
          workspace.Survey(FindsRange() || mayHaveNaN ? workspace.AllKept() : workspace.Inputs());
      const Moments moments = FindsRange() || mayHaveNaN ? surveyor({sample, {}, false}).moments : Moments();
      if (isFirst) {
        m_Extremes = StockExtremes(moments, sample.type);
        this->InitializeOutputHistogram();
        // Stock grafts this onto the output at the end.
        this->m_MergeHistogram =
            MakeHistogram(this->GetOutput()->GetSize(0), this->m_Minimum[0], this->m_Maximum[0]);
        this->m_MergeHistogram->SetClipBinsAtEnds(this->GetOutput()->GetClipBinsAtEnds());
      }
      CountInto(*this->m_MergeHistogram, surveyor, sample);
      CountInto(*this->m_MergeHistogram, std::numeric_limits<double>::quiet_NaN(),
                static_cast<std::uint64_t>(moments.nanCount));
    }
  }

  std::optional<std::array<double, 2>> m_Extremes;
};

} // namespace voxa::detail
