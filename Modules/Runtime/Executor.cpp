#include "voxa/detail/Executor.h"

#include <algorithm>
#include <utility>

#include "Backends/CPU/CpuBackend.h"
#include "Core/HostCopy.h"
#include "Runtime/BatchTooLarge.h"
#include "Runtime/Choice.h"
#include "Runtime/Costs.h"
#include "Runtime/CpuRun.h"
#include "Runtime/DeviceCopies.h"
#include "Runtime/DeviceRun.h"
#include "Runtime/DeviceTurn.h"
#include "Runtime/Slabs.h"
#include "Runtime/StepLog.h"
#include "voxa/detail/HostMemory.h"

namespace voxa::detail {
namespace {

/// Other programs and other threads take device memory too, and only an allocation finds that out. So work
/// that runs out of it is tried again with the device to itself. `work` is given the number of the attempt.
template <typename Work>
void RetryWhileFull(DeviceProcessor& device, int attempts, const Work& work) {
  for (int attempt = 0;; ++attempt) {
    const DeviceTurn turn(attempt > 0);
    try {
      return work(attempt);
    } catch (const OutOfDeviceMemory&) {
      device.StartOver();
      if (attempt + 1 == attempts) {
        throw;
      }
    }
  }
}

/// Has `run` compute the first output in a buffer of its own, so that the real one is only overwritten after
/// success.
template <typename Run>
void ThroughCopy(const Threads& threads, std::vector<Array>& outputs, const Run& run) {
  std::vector<Array> results = outputs;
  results[0] = {outputs[0].host.WithoutPixels(), std::move(outputs[0].device)};
  run(results);
  if (!results[0].hostIsStale) {
    CopyPixels(threads, results[0].host, outputs[0].host);
  }
  results[0].host = outputs[0].host;
  outputs = std::move(results);
}

/// Half the memory is kept in hand, for a loop's earlier image and for transfers.
bool FitsWhole(const Graph& graph, const std::vector<Array>& inputs, const Box& box,
               const DeviceProcessor::Capacity& capacity) {
  const SizedGraph sized(graph, Lowering::ForDevice, inputs, box);
  const SlabNeeds needs = MeasureSlab(sized, box.size);
  std::uint64_t total = needs.scratch;
  std::uint64_t largest = needs.largestScratch;
  for (Value value = 0; value < needs.boxes.size(); ++value) {
    const std::uint64_t bytes = sized.IsScratch(value) ? 0 : sized.Shape(value, needs.boxes[value]).Bytes();
    total += bytes;
    largest = std::max(largest, bytes);
  }
  return total <= capacity.freeBytes / 2 && largest <= capacity.largestAllocation;
}

bool WorksInPlace(const Graph& graph) {
  return std::all_of(graph.nodes.begin(), graph.nodes.end(),
                     [](const Node& node) { return node.engine.Facts().worksInPlace; });
}

} // namespace

Executor::Executor(const Operation& operation, const RunOptions& options, const std::vector<Array>& inputs,
                   const Box& box)
    : m_Options(options),
      m_Log(operation.loop || (operation.procedure && operation.procedure->takesSteps)
                ? std::make_unique<StepLog>()
                : nullptr) {
  m_Report.slabs = 1;
  try {
    Use(ChooseDevice(operation, options, inputs, box, m_Report));
  } catch (const DeviceError& error) {
    FallBack(error);
  }
  if (options.progress) {
    m_Work = EstimateWork(operation, inputs, box, m_Runner->GetSpeeds());
  }
  if (IsHere(inputs[0])) {
    m_Device->StartFrom(*inputs[0].device);
  }
  if (m_Device != nullptr && inputs[0].host.batch > 1 &&
      !FitsWhole(operation, inputs, box, m_Device->GetCapacity())) {
    throw BatchTooLarge(m_Device->Name() + " cannot hold the batch");
  }
}

Executor::~Executor() = default;

RunReport Executor::Report() const {
  RunReport report = m_Report;
  report.backend = m_Device != nullptr ? Backend::OpenCL : Backend::CPU;
  report.device = m_Processor->Name();
  const std::string remark = m_Device != nullptr ? m_Device->Remark() : "";
  report.reason += remark.empty() ? "" : "; " + remark;
  return report;
}

void Executor::Use(std::unique_ptr<DeviceProcessor> device) {
  m_Device = device.get();
  const auto slowness = device ? std::optional(device->GetCapacity().slowness) : std::nullopt;
  m_Processor = device ? std::move(device) : cpu::Open(m_Options.threads);
  m_Runner = std::make_unique<GraphRunner>(*m_Processor, slowness, m_Options, m_Work);
}

void Executor::FallBack(const DeviceError& error) {
  const bool isLoopTooLarge = m_Log && dynamic_cast<const OutOfDeviceMemory*>(&error) != nullptr;
  const OutOfDeviceMemory explained(std::string("this filter needs the whole image, but ") + error.what());
  ReportFallback(m_Options.request, isLoopTooLarge ? explained : error, m_Report);
  Use(nullptr);
  if (m_Log) {
    m_Log->FreeUnusedBuffers();
    m_Log->Repeat([&](const Graph& graph, std::vector<Array>& inputs, const std::optional<Box>& box) {
      return Compute(graph, inputs, box);
    });
  }
}

/// If the device fails, `work` is called again, and then finds the CPU in its place.
template <typename Work>
void Executor::Attempt(const Work& work) {
  try {
    return work();
  } catch (const DeviceError& error) {
    FallBack(error);
  }
  work();
}

void Executor::Run(const Graph& graph, std::vector<Array>& inputs, std::vector<Array>& outputs,
                   const Box& box) {
  Run(graph, inputs, outputs, box, m_Options.delivery);
}

std::vector<Array> Executor::Measure(const Graph& graph, std::vector<Array>& inputs) {
  std::vector<Array> outputs;
  const Box box = SizedGraph(graph, Lowering::None, inputs).Bounds(graph.outputs[0]);
  Run(graph, inputs, outputs, box, Delivery::Host);
  m_Report.downloadedBytes -= m_Device != nullptr ? outputs[0].host.Bytes() : 0;
  return outputs;
}

std::vector<Array> Executor::Hold(const Graph& graph, std::vector<Array>& inputs) {
  std::vector<Array> outputs;
  Run(graph, inputs, outputs, SizedGraph(graph, Lowering::None, inputs).Bounds(graph.outputs[0]),
      Delivery::Device);
  return outputs;
}

void Executor::Keep(Array& array) {
  Attempt([&] {
    if (m_Device == nullptr || array.device) {
      return;
    }
    const DeviceProcessor::Capacity capacity = m_Device->GetCapacity();
    if (array.host.Bytes() > std::min(capacity.freeBytes / 4, capacity.largestAllocation)) {
      return;
    }
    try {
      const DeviceTurn turn(false);
      array.device = Upload(array.host, *m_Device);
      m_Report.uploadedBytes += array.host.Bytes();
    } catch (const OutOfDeviceMemory&) {
      m_Device->StartOver(); // Each run will send it in slabs.
    }
  });
}

void Executor::Run(const Graph& graph, std::vector<Array>& inputs, std::vector<Array>& outputs,
                   const Box& box, Delivery delivery) {
  outputs.resize(graph.outputs.size());
  for (std::size_t number = 0; number < outputs.size(); ++number) {
    if (const Value value = graph.outputs[number]; !outputs[number].host.HasPixels()) {
      const SizedGraph sized(graph, Lowering::None, inputs);
      outputs[number].host = sized.Shape(value, sized.Needed(box)[value]);
    }
  }
  const auto dropDeviceCopies = [&](bool keepsOwn) {
    for (Array& input : inputs) {
      if (input.device && !(keepsOwn && IsHere(input))) {
        m_Report.downloadedBytes += Refresh(input, m_Options.threads);
        input.device = nullptr;
      }
    }
  };

  const auto onDevice = [&](std::vector<Array>& results) {
    const SizedGraph sized(graph, Lowering::ForDevice, inputs);
    std::shared_ptr<Memory> spare = std::move(results[0].device);
    if (delivery == Delivery::Host || spare.use_count() != 1 || !m_Device->Owns(*spare)) {
      spare = nullptr;
    }
    RetryWhileFull(*m_Device, 5, [&](int attempt) {
      dropDeviceCopies(attempt < 2);
      DeviceProcessor::Capacity capacity = m_Device->GetCapacity();
      capacity.freeBytes >>= std::max(attempt - 1, 0);
      DeviceRun(sized, box, *m_Device, capacity, *m_Runner, inputs, m_Report)
          .Run(attempt == 0 ? delivery : Delivery::Host, std::exchange(spare, nullptr), results);
      m_Device->StartOver(); // Within the turn, since the next run may be waiting for the memory.
    });
  };
  const auto onCpu = [&](std::vector<Array>& results) {
    m_Report.slabs = RunOnCpu(graph, box, *m_Processor, *m_Runner, inputs, results);
  };

  const bool isInPlace = outputs[0].host.host != nullptr && outputs[0].host.host == inputs[0].host.host;
  Attempt([&] {
    if (m_Device != nullptr) {
      return isInPlace ? ThroughCopy(m_Options.threads, outputs, onDevice) : onDevice(outputs);
    }
    for (Array& input : inputs) {
      m_Report.downloadedBytes += Refresh(input, m_Options.threads);
    }
    if (!isInPlace || !WorksInPlace(graph)) {
      return isInPlace ? ThroughCopy(m_Options.threads, outputs, onCpu) : onCpu(outputs);
    }
    inputs[0] = {inputs[0].host, nullptr, true};
    onCpu(outputs);
    inputs[0].hostIsStale = false;
  });
}

bool Executor::IsHere(const Array& array) const {
  return m_Device != nullptr && array.device && m_Device->Owns(*array.device);
}

/// A volume on the processor that covers `box` of the array.
Volume Executor::Import(Array& array, const Box& box) {
  m_Log->Recover(array);
  if (IsHere(array)) {
    return array.OnDevice();
  }
  m_Report.downloadedBytes += Refresh(array, m_Options.threads);
  if (m_Device == nullptr || box.IsEmpty()) {
    return array.host;
  }
  Volume copy =
      m_Log->Allocate({array.host.format, box, nullptr, nullptr, array.host.batch}, *m_Device, true);
  m_Device->PlanUploads({{array.host, box}});
  m_Device->UploadNext(copy);
  m_Report.uploadedBytes += box.Pixels() > 1 ? copy.Bytes() : 0; // Tables are not counted.
  return copy;
}

std::vector<Array> Executor::Compute(const Graph& graph, std::vector<Array>& inputs,
                                     const std::optional<Box>& box) {
  const bool onDevice = m_Device != nullptr;
  const SizedGraph sized(graph, onDevice ? Lowering::ForDevice : Lowering::ForCpu, inputs);
  const std::vector<Box> needed = sized.Needed(box.value_or(sized.Bounds(graph.outputs[0])));
  std::vector<Volume> sources(inputs.size());
  for (std::size_t number = 0; number < inputs.size(); ++number) {
    sources[number] = Import(inputs[number], needed[graph.inputs[number]]);
  }
  std::vector<Volume> results(graph.outputs.size());
  m_Runner->Run(sized, needed, sources, results,
                [&](const Volume& shape) { return m_Log->Allocate(shape, *m_Processor, onDevice); });
  std::vector<Array> outputs(results.size());
  std::transform(results.begin(), results.end(), outputs.begin(), [&](const Volume& result) {
    return onDevice ? Array{result.WithoutPixels(), result.memory, true} : Array{result};
  });
  return outputs;
}

void Executor::Place(Array& array) {
  Attempt([&] {
    const Volume here = Import(array, array.host.box);
    array.device = m_Device != nullptr ? here.memory : array.device;
  });
}

void Executor::Reuse(const Array& array) {
  if (IsHere(array) && array.device.use_count() == 1) {
    m_Log->Adopt(array.OnDevice());
  }
}

std::vector<Array> Executor::Step(const Graph& graph, std::vector<Array> inputs,
                                  const std::optional<Box>& box) {
  std::vector<Array> outputs;
  Attempt([&] {
    if (m_Device == nullptr) {
      outputs = Compute(graph, inputs, box);
      return;
    }
    RetryWhileFull(*m_Device, 2, [&](int attempt) {
      if (attempt > 0) {
        m_Log->FreeUnusedBuffers();
      }
      outputs = Compute(graph, inputs, box);
    });
    m_Log->Record(graph, inputs, box, outputs);
  });
  return outputs;
}

Array Executor::TableOnHost(Array table) {
  m_Log->Recover(table);
  if (!table.hostIsStale) {
    return table;
  }
  EnsureHostBuffer(table.host);
  m_Device->ReadTable(table.OnDevice(), table.host);
  return {table.host};
}

std::vector<double> Executor::Read(Array table) {
  Attempt([&] { table = TableOnHost(table); });
  return VisitPixelType(table.host.format.type, [&](auto zero) {
    const auto* first = reinterpret_cast<const decltype(zero)*>(table.host.host);
    return std::vector<double>(first, first + table.host.box.Pixels() * table.host.format.components);
  });
}

void Executor::Await(Array& array) {
  Attempt([&] { m_Processor->Finish(); });
  m_Log->Recover(array);
}

void Executor::Show(Array& array) {
  Attempt([&] {
    m_Processor->Finish();
    m_Log->Recover(array);
    m_Report.downloadedBytes += Refresh(array, m_Options.threads);
  });
}

void Executor::Forget() {
  m_Log->Forget();
}

void Executor::Fetch(Array& image, const Volume& buffer, Array& table) {
  Volume fetched;
  Attempt([&] {
    m_Log->Recover(image);
    if (image.hostIsStale && IsHere(image)) {
      // A download that fails halfway must not spoil what the CPU would start again from.
      fetched =
          m_Log->ReadsFrom(buffer) ? AllocateHostVolume(buffer.format, buffer.box, buffer.batch) : buffer;
      m_Device->Download(image.OnDevice(), fetched.box, fetched);
      m_Device->Finish();
      m_Report.downloadedBytes += fetched.Bytes();
    } else {
      m_Report.downloadedBytes += Refresh(image, m_Options.threads);
      fetched = image.host;
    }
    table = TableOnHost(table);
  });
  if (fetched.host != buffer.host) {
    CopyPixels(m_Options.threads, fetched, buffer);
  }
  image = {buffer};
  m_Log->Forget();
}

} // namespace voxa::detail
