#pragma once

#include <itkStreamingProcessObject.h>

#include "voxa/detail/DrivenFilter.h"
#include "voxa/detail/Measurement.h"
#include "voxa/detail/Workspace.h"

namespace voxa::detail {

/// Where a filter that measures does its work. Stock's own loop streams the input of an itk::ImageSink.
template <typename TSelf, typename TStock,
          bool VIsSink = std::is_base_of_v<itk::StreamingProcessObject, TStock>>
class MeasuringHooks : public DrivenFilter<TSelf, TStock> {
protected:
  void StreamedGenerateData(unsigned int piece) override {
    m_Piece = piece;
    this->DriveGeneration();
  }

  bool IsFirstPiece() const { return m_Piece == 0; }
  void PassInputOn(Workspace& /*workspace*/) {}

private:
  void GenerateWithStock() final { TStock::StreamedGenerateData(m_Piece); }

  unsigned int m_Piece = 0;
};

/// Any other such filter has its input as its output.
template <typename TSelf, typename TStock>
class MeasuringHooks<TSelf, TStock, false> : public DrivenFilter<TSelf, TStock> {
protected:
  void GenerateData() override { this->DriveGeneration(); }

  bool IsFirstPiece() const { return true; }

  void PassInputOn(Workspace& workspace) {
    workspace.Show(0);
    this->GraftOutput(const_cast<typename TStock::InputImageType*>(this->GetInput()));
  }

private:
  void GenerateWithStock() final { TStock::GenerateData(); }
};

/// Turns TStock, which only measures, into the Voxa filter TSelf, which befriends this class.
template <typename TSelf, typename TStock>
class AcceleratedSink : public MeasuringHooks<TSelf, TStock> {
  using Input = typename TStock::InputImageType;

protected:
  AcceleratedSink() = default;

  /// Measures one piece. It is only called for accelerated image types.
  virtual void MeasurePiece(Workspace& workspace, const Sample& sample, bool isFirst) = 0;

  /// Completes the sample, and says how often it is measured. It may throw NotAccelerated.
  virtual int DescribeSample(Sample& /*sample*/) const { return 1; }

private:
  friend DrivenObject<TSelf, TStock, FilterDriver>;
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
    return Proceeding(Measuring(m_Sample, passes, inputs),
                      {static_cast<double>(passes), [this](Workspace& workspace) {
                         MeasurePiece(workspace, m_Sample, this->IsFirstPiece());
                         this->PassInputOn(workspace);
                       }});
  }

  Sample m_Sample;
};

} // namespace voxa::detail
