// The coherence rule within one update: when a filter may hand its result to the next on the device, and when
// it may skip the download. The handoff belongs to the consumer and ends with its update, so no image carries
// it.

#include <itkEventObject.h>

#include <algorithm>
#include <list>
#include <set>
#include <utility>

#include "Core/Scoped.h"
#include "voxa/detail/FilterDriver.h"
#include "voxa/detail/Residence.h"

namespace voxa::detail {
namespace {

template <typename... Events>
bool IsObserved(const itk::Object& object) {
  return (object.HasObserver(Events()) || ...);
}

/// Whether `image` is `from`, or is needed to compute it.
bool IsUpstream(const itk::DataObject* image, const itk::DataObject* from) {
  std::set<const itk::ProcessObject*> seen;
  for (std::vector<const itk::DataObject*> open = {from}; !open.empty();) {
    const itk::DataObject* next = open.back();
    open.pop_back();
    if (next == image) {
      return true;
    }
    if (const auto source = next != nullptr ? next->GetSource() : nullptr;
        source && seen.insert(source).second) {
      const auto inputs = source->GetInputs();
      open.insert(open.end(), inputs.begin(), inputs.end());
    }
  }
  return false;
}

} // namespace

void FilterDriver::DriveUpdate(const std::function<void()>& stock) {
  if (m_IsUpdating) {
    stock();
    return;
  }
  const Scoped updating(m_IsUpdating, true);
  std::vector<const itk::DataObject*> pulled;
  std::vector<itk::LightObject::Pointer> keptAlive;
  std::list<Scoped<FilterDriver*>> consumers;
  for (const ImagePort& input : GetInputPorts()) {
    if (!CanTakeOnDevice(input.image)) {
      continue;
    }
    pulled.push_back(input.image);
    if (FilterDriver* producer = FindProducer(input.image)) {
      keptAlive.insert(keptAlive.end(), {input.image, &producer->m_Filter});
      consumers.emplace_back(producer->m_Consumer, this);
    }
  }
  const ResidentImage::Pull pull(std::move(pulled));

  try {
    stock();
  } catch (...) {
    EndHandoffs();
    m_Filter.ResetPipeline(); // ITK leaves a filter marked as updating when one upstream throws.
    throw;
  }
  EndHandoffs();
}

void FilterDriver::EndHandoffs() {
  for (const Handoff& handoff : std::exchange(m_Handoffs, {})) {
    if (handoff.hostIsStale) {
      handoff.image->ReleaseData();
    }
  }
}

void FilterDriver::DriveUpdateOnDevice() {
  const Scoped keeps(m_KeepsOnDevice, true);
  const ResidentImage::Pull pull({m_Filter.GetIndexedOutputs().at(0)});
  m_Filter.Update();
}

std::vector<ImagePort> FilterDriver::GetInputPorts() const {
  const std::optional<Ports> ports = GetPorts();
  if (!ports) {
    return {};
  }
  std::vector<ImagePort> inputs = GetSecondPorts();
  inputs.insert(inputs.begin(), ports->input);
  return inputs;
}

/// Whether no code but Voxa's runs during this filter's update. A progress observer must not touch pixels,
/// and so does not count.
bool FilterDriver::IsPlain() const {
  return !IsSubclassed() && !IsObserved<itk::StartEvent, itk::IterationEvent, itk::EndEvent>(m_Filter);
}

/// Whether no code but Voxa's runs as `input` is updated after `image`.
// NOLINTNEXTLINE(misc-no-recursion): it follows the pipeline.
bool FilterDriver::IsUpdatedQuietly(const itk::DataObject* input, const itk::DataObject* image) {
  const itk::ProcessObject::Pointer source = input != nullptr ? input->GetSource() : nullptr;
  if (!source || (!input->ShouldIReleaseData() && IsUpstream(input, image))) {
    return true;
  }
  const auto* driver = dynamic_cast<const FilterDriver*>(source.GetPointer());
  const auto inputs = source->GetInputs();
  return driver != nullptr && driver->IsPlain() && !IsObserved<itk::ModifiedEvent>(*input) &&
         std::all_of(inputs.begin(), inputs.end(),
                     [&](const auto& next) { return IsUpdatedQuietly(next, image); });
}

/// Whether nothing else reads this input, and no other code runs between its update and this filter's work.
/// ITK updates the inputs in the order that it lists them. Another may be a threshold that a filter computes
/// from the same image.
bool FilterDriver::CanTakeOnDevice(const itk::DataObject* image) const {
  int uses = 0;
  for (const itk::DataObject::Pointer& input : m_Filter.GetInputs()) {
    uses += input == image ? 1 : 0;
    if (input && input != image && input->GetSource() &&
        (IsUpstream(image, input) || (uses > 0 && !IsUpdatedQuietly(input, image)))) {
      return false;
    }
  }
  return uses == 1 && !IsSubclassed();
}

/// The filter that makes this input, if it is Voxa's and no observer comes between its work and this
/// filter's.
FilterDriver* FilterDriver::FindProducer(const itk::DataObject* input) const {
  auto* producer = dynamic_cast<FilterDriver*>(input->GetSource().GetPointer());
  const bool isDirect = producer != nullptr && !producer->IsSubclassed() &&
                        !IsObserved<itk::EndEvent>(producer->m_Filter) &&
                        !IsObserved<itk::ModifiedEvent>(*input) && !IsObserved<itk::StartEvent>(m_Filter);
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
    const Operation operation = GetOperation();
    const Ports ports = GetPorts().value();
    return EstimateChain(
        operation, MakeOptions(ports.output, request),
        operation.InputsWith({{ports.input.buffered.format, ports.input.largest}}),
        ports.output.image != nullptr ? ports.output.requested : operation.grid.value().Bounds());
  } catch (const std::exception&) {
    return {}; // It will fall back or throw in its own turn.
  }
}

/// Lends out the inputs, each port's with any trusted device copy, and then records what became of those:
/// `use` may download one, lose it with the device, or overwrite it in place.
void FilterDriver::WithInputs(std::vector<Array> inputs,
                              const std::function<void(std::vector<Array>&)>& use) {
  struct Loan {
    Handoff* handoff;
    Residence* residence;
    bool wasStale;
    bool hadCopy;
  };
  const std::vector<ImagePort> ports = GetInputPorts();
  inputs.resize(std::max(inputs.size(), ports.size()));
  std::vector<Loan> loans;
  for (const ImagePort& port : ports) {
    Array& array = inputs[loans.size()];
    const auto found = std::find_if(m_Handoffs.begin(), m_Handoffs.end(),
                                    [&](const Handoff& handoff) { return handoff.image == port.image; });
    Handoff* handoff = found != m_Handoffs.end() ? &*found : nullptr;
    Residence* residence = handoff != nullptr ? nullptr : ResidentImage::ResidenceOf(port.image);
    array = handoff != nullptr     ? Array{port.buffered, std::move(handoff->device), handoff->hostIsStale}
            : residence != nullptr ? residence->Get(port)
                                   : Array{port.buffered};
    loans.push_back({handoff, residence, array.hostIsStale, array.device != nullptr});
  }
  const auto record = [&] {
    for (std::size_t number = 0; number < loans.size(); ++number) {
      const auto& [handoff, residence, wasStale, hadCopy] = loans[number];
      const Array& array = inputs[number];
      if (handoff != nullptr) {
        handoff->hostIsStale = array.hostIsStale;
      } else if (residence != nullptr && (wasStale != array.hostIsStale || (hadCopy && !array.device))) {
        residence->Set(ports[number], array);
      }
      if (array.hostIsStale && !array.device) {
        ports[number].image->ReleaseData();
      }
    }
  };
  try {
    use(inputs);
  } catch (...) {
    record();
    throw;
  }
  record();
}

void FilterDriver::Deliver(const ImagePort& port, const Array& output) {
  if (Residence* residence = ResidentImage::ResidenceOf(port.image)) {
    m_KeepsOnDevice ? residence->Set(port, output) : residence->Discard();
  }
  if (m_Consumer != nullptr && output.device) {
    std::vector<Handoff>& handoffs = m_Consumer->m_Handoffs;
    handoffs.insert(handoffs.begin(), {port.image, output.device, output.hostIsStale});
  }
}

} // namespace voxa::detail
