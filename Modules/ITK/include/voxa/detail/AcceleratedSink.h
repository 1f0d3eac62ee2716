#pragma once

#include "voxa/detail/DrivenFilter.h"
#include "voxa/detail/Measurement.h"

namespace voxa::detail {

/// Turns TStock, which is an itk::ImageSink, into the Voxa filter TSelf, which befriends this class. Stock's
/// own loop streams the input.
template <typename TSelf, typename TStock>
class AcceleratedSink : public DrivenFilter<TSelf, TStock> {
  using Input = typename TStock::InputImageType;

protected:
  AcceleratedSink() = default;

  void StreamedGenerateData(unsigned int piece) override {
    m_Piece = piece;
    this->DriveGeneration();
  }

  /// Measures one piece. It is only called for accelerated image types.
  virtual void MeasurePiece(const Surveyor& surveyor, const Sample& sample, bool isFirst) = 0;

  /// Completes the sample, and says how often it is measured. It may throw NotAccelerated.
  virtual int DescribeSample(Sample& /*sample*/) const { return 1; }

  bool RanOnStock() const { return this->GetLastRun().backend == Backend::ITK; }

private:
  friend DrivenFilter<TSelf, TStock>;
  using Ports = FilterDriver::Ports;

  static TSelf* Construct() { return new TSelf; }

  std::optional<Ports> GetPorts() const final {
    if constexpr (ImageLayout<Input>::kIsScalar) {
      if (const Input* input = this->GetInput()) {
        return Ports{MakePort(*input), {}};
      }
    }
    return std::nullopt;
  }

  Operation GetOperation() final {
    const std::vector<ImagePort> ports = this->GetInputPorts();
    if (ports.empty()) {
      throw this->UnknownTypes();
    }
    m_Sample = {ports[0].buffered.format.type, 0, ports[0].requested};
    const int passes = DescribeSample(m_Sample);
    std::vector<Array> inputs(ports.size());
    std::transform(ports.begin(), ports.end(), inputs.begin(),
                   [](const ImagePort& port) { return Array{port.buffered}; });
    return Measuring(m_Sample, passes, inputs);
  }

  void Measure(const Surveyor& surveyor) final { MeasurePiece(surveyor, m_Sample, m_Piece == 0); }
  void GenerateWithStock() final { TStock::StreamedGenerateData(m_Piece); }
  void BeginGeneration() final {}
  void EndGeneration() final {}

  unsigned int m_Piece = 0;
  Sample m_Sample;
};

} // namespace voxa::detail
