// The coherence rule within one update: when a filter may hand its result to the next on the device, and when
// it may skip the download. The handoff belongs to the consumer and ends with its update, so no image carries
// it.

#include <itkEventObject.h>

#include <utility>

#include "Scoped.h"
#include "voxa/detail/FilterDriver.h"
#include "voxa/detail/Residence.h"

namespace voxa::detail {
namespace {

template <typename... Events>
bool IsObserved(const itk::Object& object) {
  return (object.HasObserver(Events()) || ...);
}

} // namespace

void FilterDriver::DriveUpdate(const std::function<void()>& stock) {
  if (m_IsUpdating) {
    stock();
    return;
  }
  const Scoped updating(m_IsUpdating, true);
  const itk::DataObject::Pointer input = GetPrimaryImage();
  const itk::ProcessObject::Pointer source =
      input ? input->GetSource() : nullptr; // Keeps the producer alive.
  const ResidentImage::Pull pull(HasOtherSources() || IsSubclassed() ? nullptr : input.GetPointer());
  std::optional<Scoped<FilterDriver*>> consumer;
  if (FilterDriver* producer = FindProducer()) {
    consumer.emplace(producer->m_Consumer, this);
  }

  const auto endHandoff = [&] {
    if (std::exchange(m_Handoff, {}).hostIsStale) {
      input->ReleaseData();
    }
  };
  try {
    stock();
  } catch (...) {
    endHandoff();
    m_Filter.ResetPipeline(); // ITK leaves a filter marked as updating when one upstream throws.
    throw;
  }
  endHandoff();
}

void FilterDriver::DriveUpdateOnDevice() {
  const Scoped keeps(m_KeepsOnDevice, true);
  const ResidentImage::Pull pull(m_Filter.GetIndexedOutputs().at(0));
  m_Filter.Update();
}

itk::DataObject* FilterDriver::GetPrimaryImage() const {
  const auto inputs = m_Filter.GetIndexedInputs();
  return inputs.empty() ? nullptr : inputs.front().GetPointer();
}

/// Such as a threshold that another filter computes, perhaps from the same image.
bool FilterDriver::HasOtherSources() const {
  const itk::DataObject* primary = GetPrimaryImage();
  for (const itk::DataObject::Pointer& input : m_Filter.GetInputs()) {
    if (input && input != primary && input->GetSource()) {
      return true;
    }
  }
  return false;
}

/// The filter before this one, if it is Voxa's and no other code can run between its work and this filter's.
FilterDriver* FilterDriver::FindProducer() const {
  const itk::DataObject* input = GetPrimaryImage();
  auto* producer = input != nullptr ? dynamic_cast<FilterDriver*>(input->GetSource().GetPointer()) : nullptr;
  const bool isDirect =
      producer != nullptr && !producer->IsSubclassed() && !IsSubclassed() && !HasOtherSources() &&
      !IsObserved<itk::ProgressEvent, itk::EndEvent>(producer->m_Filter) &&
      !IsObserved<itk::ModifiedEvent>(*input) && !IsObserved<itk::StartEvent, itk::ProgressEvent>(m_Filter);
  return isDirect && m_Backend != Backend::CPU && m_Backend != Backend::ITK ? producer : nullptr;
}

Delivery FilterDriver::ChooseDelivery(const ImagePort& output) const {
  if (m_KeepsOnDevice || m_Consumer == nullptr) {
    return m_KeepsOnDevice ? Delivery::Device : Delivery::Host;
  }
  const bool ownsPixels = output.hasSolePixels || output.buffered.host == nullptr;
  const bool goesUnseen =
      output.image->ShouldIReleaseData() && ownsPixels &&
      !IsObserved<itk::EndEvent, itk::AbortEvent, itk::IterationEvent>(m_Consumer->m_Filter);
  return goesUnseen ? Delivery::Device : Delivery::HostAndDevice;
}

/// The cost of this filter and those after it, as the producer sees it before any of them has run.
Estimate FilterDriver::LookAhead() {
  try {
    const BackendRequest request = ResolveBackend(m_Backend);
    Operation operation = GetOperation();
    const Ports ports = GetPorts().value();
    return EstimateChain(MakeJob(std::move(operation), ports.output, request), ports.input.largest);
  } catch (const std::exception&) {
    return {}; // It will fall back or throw in its own turn.
  }
}

/// Lends out the input with any trusted device copy, and then records what became of it: `use` may download
/// it, lose it with the device, or overwrite it in place.
void FilterDriver::WithInput(const ImagePort& input, const std::function<void(MirroredVolume&)>& use) {
  const bool isHandedOver = m_Handoff.image == input.image;
  Residence* residence = isHandedOver ? nullptr : ResidentImage::ResidenceOf(input.image);
  MirroredVolume volume =
      residence != nullptr ? residence->Get(input) : MirroredVolume{input.buffered, nullptr};
  if (isHandedOver) {
    volume = {input.buffered, std::move(m_Handoff.device), m_Handoff.hostIsStale};
  }
  const auto record = [&, wasStale = volume.hostIsStale, hadCopy = volume.device != nullptr] {
    if (isHandedOver) {
      m_Handoff.hostIsStale = volume.hostIsStale;
    } else if (residence != nullptr && (wasStale != volume.hostIsStale || (hadCopy && !volume.device))) {
      residence->Set(input, volume);
    }
    if (volume.hostIsStale && !volume.device) {
      input.image->ReleaseData();
    }
  };
  try {
    use(volume);
  } catch (...) {
    record();
    throw;
  }
  record();
}

void FilterDriver::Deliver(const ImagePort& port, const MirroredVolume& output) {
  if (Residence* residence = ResidentImage::ResidenceOf(port.image)) {
    m_KeepsOnDevice ? residence->Set(port, output) : residence->Discard();
  }
  if (m_Consumer != nullptr && output.device) {
    m_Consumer->m_Handoff = {port.image, output.device, output.hostIsStale};
  }
}

} // namespace voxa::detail
