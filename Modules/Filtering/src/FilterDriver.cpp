#include "voxa/detail/FilterDriver.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "Exceptions.h"
#include "Scoped.h"
#include "voxa/detail/ApplicationThreads.h"
#include "voxa/detail/Residence.h"

namespace voxa::detail {
namespace {

/// Set while a filter that was told to use ITK runs, so that the overrides leave its inner filters to ITK
/// too.
thread_local bool t_StaysWithStock = false;

std::string DescribeRegions(const ImagePort& input, const ImagePort& output) {
  return "requested output " + ToString(output.requested) + ", requested input " + ToString(input.requested) +
         ", largest possible " + ToString(input.largest);
}

} // namespace

void FilterDriver::SetBackend(Backend backend) {
  m_Backend = backend;
  m_Filter.Modified();
}

void FilterDriver::PrintBackend(std::ostream& stream, itk::Indent indent) const {
  stream << indent << "Backend: " << m_Backend << '\n';
  stream << indent << "LastRun: " << m_LastRun.backend << ' ' << m_LastRun.device << '\n';
}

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
    m_Filter.GetIndexedOutputs().at(0)->ReleaseData();
    throw;
  }
  m_LastRun.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  LogRun(m_Filter.GetNameOfClass(), m_LastRun);
}

RunReport FilterDriver::Generate() {
  const std::optional<Ports> ports = GetPorts();
  if (ports) {
    const std::string fault =
        ports->input.FindFault(Enclose(ports->input.requested, ports->output.requested));
    if (!fault.empty()) {
      CheckedHostBytes(ports->output.buffered.format, ports->output.requested);
      throw Error("the input image " + fault);
    }
  }

  const BackendRequest request = t_StaysWithStock && m_Backend == Backend::Auto
                                     ? BackendRequest{Backend::ITK, false, "the filter that it is part of"}
                                     : ResolveBackend(m_Backend);
  if (request.backend == Backend::ITK) {
    return RunStock(ports, std::string(request.origin) + " asked for it", true);
  }
  std::optional<Operation> operation;
  try {
    operation = GetOperation();
    if (!(operation->Format(operation->Last()) == ports.value().output.buffered.format)) {
      throw NotAccelerated("its output pixel has an unusual number of components");
    }
  } catch (const NotAccelerated& limit) {
    if (request.isStrict) {
      throw Error(std::string("only the ITK back end can run this filter, since ") + limit.what());
    }
    return RunStock(ports, std::string("fell back to ITK, since ") + limit.what(), false);
  }
  return RunOperation(std::move(*operation), request);
}

RunReport FilterDriver::RunStock(const std::optional<Ports>& ports, const std::string& reason,
                                 bool staysWithStock) {
  RunReport report{Backend::ITK, "stock code", reason};
  report.slabs = 1;
  if (ports) {
    WithInput(ports->input, [&](MirroredVolume& input) {
      report.downloadedBytes = Refresh(input, ApplicationThreads(&m_Filter));
    });
  }
  const Scoped stays(t_StaysWithStock, staysWithStock);
  GenerateWithStock();
  return report;
}

Job FilterDriver::MakeJob(Operation operation, const ImagePort& output, const BackendRequest& request) {
  Job job{std::move(operation),
          output.requested,
          request,
          ApplicationThreads(&m_Filter),
          ChooseDelivery(output),
          nullptr,
          [this](double fraction) { ReportProgress(fraction); }};
  job.tally = &m_Tally;
  for (const FilterDriver* filter = this; filter != nullptr; filter = filter->m_Consumer) {
    job.endsOnDevice = filter->m_KeepsOnDevice;
  }
  if (m_Consumer != nullptr) {
    job.lookAhead = [this] { return m_Consumer->LookAhead(); };
  }
  return job;
}

RunReport FilterDriver::RunOperation(Operation operation, const BackendRequest& request) {
  ReportProgress(0);
  const Ports before = GetPorts().value();
  RunReport report;
  MirroredVolume output;
  if (Residence* residence = ResidentImage::ResidenceOf(before.output.image)) {
    output = residence->Peek();
  }

  WithInput(before.input, [&](MirroredVolume& input) {
    BeginGeneration();
    ImagePort port = GetPorts().value().output;
    if (output.host.Bytes() != port.buffered.Bytes()) {
      output.device = nullptr;
    }
    output.host = port.buffered;
    const bool isInPlace = output.host.host == input.host.host;
    port.hasSolePixels |= isInPlace && before.input.hasSolePixels; // The input is released after the run.

    report = Execute(MakeJob(std::move(operation), port, request), input, output);
    if (isInPlace) {
      input = {input.host, nullptr};
    }
  });
  Deliver(GetPorts().value().output, output);
  EndGeneration();
  m_Filter.UpdateProgress(1);
  return report;
}

void FilterDriver::ReportProgress(double fraction) {
  // A retry starts again from nothing, but a progress bar should not go back.
  m_Filter.UpdateProgress(std::max(static_cast<float>(fraction), m_Filter.GetProgress()));
  if (m_Filter.GetAbortGenerateData()) {
    itk::ProcessAborted aborted(__FILE__, __LINE__);
    aborted.SetDescription(std::string("voxa::") + m_Filter.GetNameOfClass() + ": the run was aborted");
    throw itk::ProcessAborted(aborted);
  }
}

} // namespace voxa::detail
