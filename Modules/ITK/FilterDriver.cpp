#include "voxa/detail/FilterDriver.h"

#include <itkStreamingProcessObject.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "Core/Counts.h"
#include "Core/Scoped.h"
#include "ITK/Exceptions.h"
#include "ITK/StockScope.h"
#include "voxa/detail/ApplicationThreads.h"
#include "voxa/detail/Residence.h"
#include "voxa/detail/Workspace.h"

namespace voxa::detail {
namespace {

std::string DescribeRegions(const ImagePort& input, const ImagePort& output) {
  return "requested output " + ToString(output.requested) + ", requested input " + ToString(input.requested) +
         ", largest possible " + ToString(input.largest);
}

} // namespace

/// Stock's complaint about a region names neither the filter nor the region.
void FilterDriver::DrivePropagation(const std::function<void()>& stock) {
  const auto complaint = [&](const std::string& what) {
    const std::optional<Ports> ports = GetPorts();
    return std::string("voxa::") + m_Filter.GetNameOfClass() + ": " + what +
           (ports ? " (" + DescribeRegions(ports->input, ports->output) + ")" : "");
  };
  try {
    stock();
    itk::DataObject* output = m_Filter.GetIndexedOutputs().at(0);
    if (!output->VerifyRequestedRegion()) {
      itk::InvalidRequestedRegionError error(__FILE__, __LINE__);
      error.SetDescription("The requested region reaches beyond the image.");
      error.SetDataObject(output);
      error.SetLocation(m_Filter.GetNameOfClass());
      throw itk::InvalidRequestedRegionError(error);
    }
  } catch (itk::InvalidRequestedRegionError& error) {
    error.SetDescription(complaint(error.GetDescription()));
    m_Filter.ResetPipeline();
    throw;
  }
}

void FilterDriver::DriveGeneration() {
  const auto start = std::chrono::steady_clock::now();
  try {
    m_LastRun = WithItkExceptions(m_Filter.GetNameOfClass(), [&] { return Generate(); });
  } catch (...) {
    if (!std::exchange(m_OutputSurvives, false) &&
        dynamic_cast<itk::StreamingProcessObject*>(&m_Filter) == nullptr) {
      m_Filter.GetIndexedOutputs().at(0)->ReleaseData();
      Restart();
    }
    throw;
  }
  m_LastRun.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  LogRun(m_Filter.GetNameOfClass(), m_LastRun);
}

RunReport FilterDriver::Generate() {
  const std::optional<Ports> ports = GetPorts();
  if (ports) {
    const std::string fault = ports->input.FindFault(
        Enclose(ports->input.requested, KeepsGrid() ? ports->output.requested : Box{}));
    if (!fault.empty()) {
      CheckedHostBytes(ports->output.buffered.format, ports->output.requested);
      throw Error("the input image " + fault);
    }
  }

  const BackendRequest request = ResolveWithinStock(m_Backend);
  if (request.backend == Backend::ITK && request.isStrict && !HasStock()) {
    throw Error("ITK has no such filter, so it cannot run on the ITK back end");
  }
  if (request.backend == Backend::ITK && HasStock()) {
    return RunStock(StockReport(request));
  }
  std::optional<Operation> operation;
  try {
    operation = GetOperation();
    if (ports.value().output.image != nullptr &&
        !(operation->OutputFormat() == ports->output.buffered.format)) {
      throw NotAccelerated("its output pixel has an unusual number of components");
    }
  } catch (const NotAccelerated& limit) {
    if (request.isStrict) {
      throw Error(std::string("only the ITK back end can run this filter, since ") + limit.what());
    }
    return RunStock(StockReport(request, &limit));
  }
  if (ports->output.image == nullptr) {
    return RunMeasurement(*operation, request);
  }
  return operation->loop ? RunLoop(*operation, request) : RunOperation(*operation, request);
}

RunReport FilterDriver::RunStock(RunReport report) {
  WithInputs({}, [&](std::vector<Array>& inputs) {
    for (Array& input : inputs) {
      report.downloadedBytes += Refresh(input, ApplicationThreads(&m_Filter));
    }
  });
  const Scoped stays(t_StaysWithStock, report.cause == Cause::Requested);
  GenerateWithStock();
  return report;
}

RunOptions FilterDriver::MakeOptions(const ImagePort& output, const BackendRequest& request) {
  RunOptions options{request, ApplicationThreads(&m_Filter), ChooseDelivery(output)};
  options.progress = [this](double fraction) { ReportProgress(fraction); };
  for (const FilterDriver* filter = this; filter != nullptr; filter = filter->m_Consumer) {
    options.endsOnDevice = filter->m_KeepsOnDevice;
  }
  if (m_Consumer != nullptr) {
    options.lookAhead = [this] { return m_Consumer->LookAhead(); };
  }
  return options;
}

RunReport FilterDriver::RunOperation(const Operation& operation, const BackendRequest& request) {
  ReportProgress(0);
  const Ports before = GetPorts().value();
  RunReport report;
  std::vector<Array> outputs(1);
  outputs[0] = PeekOutput();
  WithInputs(operation.InputsWith({}), [&](std::vector<Array>& inputs) {
    const ImagePort port = AllocateOutput(before.input);
    outputs[0] = Rehoused(std::move(outputs[0]), port);
    const bool isInPlace = port.buffered.host == inputs[0].host.host;
    report = Execute(operation, MakeOptions(port, request), inputs, outputs, port.requested);
    if (isInPlace) {
      inputs[0] = {inputs[0].host};
    }
  });
  m_Counts = CountsAmong(outputs);
  Deliver(GetPorts().value().output, outputs[0]);
  EndGeneration();
  m_Filter.UpdateProgress(1);
  return report;
}

RunReport FilterDriver::RunMeasurement(const Operation& operation, const BackendRequest& request) {
  ReportProgress(0);
  RunReport report;
  WithInputs({}, [&](std::vector<Array>& inputs) {
    report =
        RunProcedure(operation, MakeOptions({}, request), inputs, nullptr, operation.grid.value().Bounds());
  });
  EndHandoffs(); // The next piece of a stream has its own.
  return report;
}

Array FilterDriver::PeekOutput() const {
  Residence* residence = ResidentImage::ResidenceOf(GetPorts().value().output.image);
  return residence != nullptr ? residence->Peek() : Array{};
}

Array FilterDriver::Rehoused(Array old, const ImagePort& output) {
  return {output.buffered, old.host.Bytes() == output.buffered.Bytes() ? std::move(old.device) : nullptr};
}

ImagePort FilterDriver::AllocateOutput(const ImagePort& input) {
  BeginGeneration();
  ImagePort port = GetPorts().value().output;
  // After a run in place, the input is released.
  port.hasSolePixels |= port.buffered.host == input.buffered.host && input.hasSolePixels;
  return port;
}

void FilterDriver::ReportProgress(double fraction) {
  // A retry starts again from nothing, but a progress bar should not go back.
  m_Filter.UpdateProgress(std::max(static_cast<float>(fraction), m_Filter.GetProgress()));
  if (m_Filter.GetAbortGenerateData()) {
    itk::ProcessAborted aborted(__FILE__, __LINE__);
    aborted.SetDescription(std::string("voxa::") + m_Filter.GetNameOfClass() + ": the run was aborted");
    aborted.SetLocation(m_Filter.GetNameOfClass());
    throw itk::ProcessAborted(aborted);
  }
}

} // namespace voxa::detail
