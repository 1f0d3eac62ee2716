#pragma once

#include <itkHausdorffDistanceImageFilter.h>

#include "voxa/detail/AcceleratedSink.h"
#include "voxa/detail/filters/LabelMeasures.h"

namespace voxa {

/** \class HausdorffDistanceImageFilter
 * \brief itk::HausdorffDistanceImageFilter on the GPU or the CPU's vector units.
 */
template <typename TInputImage1, typename TInputImage2>
class HausdorffDistanceImageFilter
    : public detail::AcceleratedSink<HausdorffDistanceImageFilter<TInputImage1, TInputImage2>,
                                     itk::HausdorffDistanceImageFilter<TInputImage1, TInputImage2>> {
public:
  using RealType = typename HausdorffDistanceImageFilter::Superclass::RealType;

  RealType GetHausdorffDistance() const override {
    return this->RanOnStock() ? Stock::GetHausdorffDistance() : m_Greatest;
  }
  RealType GetAverageHausdorffDistance() const override {
    return this->RanOnStock() ? Stock::GetAverageHausdorffDistance() : m_Average;
  }

protected:
  HausdorffDistanceImageFilter() = default;

private:
  friend typename HausdorffDistanceImageFilter::AcceleratedSink;

  using Stock = itk::HausdorffDistanceImageFilter<TInputImage1, TInputImage2>;

  const TInputImage2* Second() const {
    return dynamic_cast<const TInputImage2*>(this->itk::ProcessObject::GetInput(1));
  }

  std::vector<detail::ImagePort> GetSecondPorts() const final { return detail::PortsOf(Second()); }

  int DescribeSample(detail::Sample& sample) const final {
    if constexpr (detail::ImageLayout<TInputImage2>::kIsScalar) {
      const detail::Box& region = sample.region.value();
      if (!(detail::MakePort(*Second()).buffered.box == region) ||
          *std::max_element(region.size.begin(), region.size.end()) > 65535) {
        throw detail::NotAccelerated(
            "its images differ in size, or have more than 65535 pixels along an axis");
      }
      return 40;
    } else {
      throw this->UnknownTypes();
    }
  }

  void MeasurePiece(detail::Workspace& workspace, const detail::Sample& /*sample*/, bool /*isFirst*/) final {
    if constexpr (detail::ImageLayout<TInputImage1>::kIsScalar &&
                  detail::ImageLayout<TInputImage2>::kIsScalar) {
      const std::array images = {workspace.Kept(0), workspace.Kept(1)};
      const std::array grids = {detail::GridOf(*this->GetInput()), detail::GridOf(*Second())};
      m_Greatest = m_Average = 0;
      for (std::size_t from = 0; from < 2; ++from) {
        const detail::Moments distances = detail::MeasureDistances(
            workspace, images[from], images[1 - from], grids[1 - from], this->GetUseImageSpacing());
        if (distances.count == 0) {
          throw detail::Error(std::string(from == 0 ? "the first" : "the second") + " image is all 0");
        }
        m_Greatest = std::max(m_Greatest, distances.greatest);
        m_Average += distances.Mean() / 2;
      }
    }
  }

  double m_Greatest = 0;
  double m_Average = 0;
};

} // namespace voxa
