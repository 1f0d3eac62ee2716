#include "voxa/detail/Iteration.h"

#include <utility>

#include "Choice.h"
#include "HostCopy.h"
#include "Sketch.h"
#include "Workspace.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/HostMemory.h"

namespace voxa::detail {
namespace {

double ValueOf(const Volume& pixel) {
  return VisitPixelType(pixel.format.type, [&](auto zero) -> double {
    return *reinterpret_cast<const decltype(zero)*>(pixel.host);
  });
}

} // namespace

Iteration::Iteration(const Job& job, MirroredVolume& input, MirroredVolume output)
    : m_Job(job),
      m_Input(input),
      m_Output(std::move(output.host)),
      m_Spare(std::move(output.device)),
      m_Registers(Loop::kRegisters) {}

Iteration::~Iteration() = default;

template <typename Work>
void Iteration::Attempt(const Work& work) {
  try {
    if (!m_Workspace) {
      Choice choice = ChooseBackend(m_Job, m_Input);
      m_Report.reason = choice.reason;
      m_Workspace = std::make_unique<Workspace>(m_Job, std::move(choice.device), m_Report);
      std::shared_ptr<Memory> spare = std::move(m_Spare);
      if (spare && m_Workspace->Device() != nullptr && m_Workspace->Device()->Owns(*spare)) {
        m_Workspace->Recycle({m_Output.format, m_Output.box, nullptr, std::move(spare)});
      }
    }
    Load();
    work();
  } catch (const DeviceError& error) {
    m_Report.reason = ExcuseDevice(m_Job.request, error);
    m_Registers.assign(Loop::kRegisters, {});
    m_Workspace = std::make_unique<Workspace>(m_Job, nullptr, m_Report);
    Load();
    for (const Round& round : m_Unshown) {
      Run(round);
    }
    work();
  }
}

/// Fills the registers that are empty from the last Show, or at first from the input.
void Iteration::Load() {
  for (Slot slot = 0; slot < m_Shown.size(); ++slot) {
    if (m_Registers[slot].box.IsEmpty() && !m_Shown[slot].box.IsEmpty()) {
      MirroredVolume shown{m_Shown[slot], nullptr};
      m_Registers[slot] = m_Workspace->Import(shown, shown.host.box);
    }
  }
  if (m_Registers[0].box.IsEmpty()) {
    const Pass& conversion = m_Job.operation.passes.front();
    const Volume input = m_Workspace->Import(m_Input, m_Job.box);
    // With no round to replace it, the result would share the input's memory.
    m_Registers[0] =
        input.format == conversion.output && input.box == m_Job.box && m_Job.operation.loop->count > 0
            ? input
            : m_Workspace->Run(conversion.engine,
                               {{input}, {conversion.output, {}, {}, {}}, m_Job.box, m_Job.box});
  }
}

void Iteration::Run(const Round& round) {
  for (const Assignment& assignment : round) {
    Volume result = m_Workspace->Run(assignment.pass.engine, TaskOf(assignment, m_Registers));
    m_Workspace->Recycle(std::exchange(m_Registers[assignment.output], std::move(result)));
  }
}

void Iteration::Advance(const Round& round) {
  Attempt([&] { Run(round); });
  if (m_Workspace->Device() != nullptr) {
    m_Unshown.push_back(round);
  }
}

void Iteration::Show() {
  std::vector<Volume> shown(Loop::kKept);
  Attempt([&] {
    // A download that fails halfway must not spoil what the CPU would start again from.
    const bool isSource = m_Output.host == (m_Shown.empty() ? m_Input.host.host : m_Shown[0].host);
    for (Slot slot = 0; slot < shown.size(); ++slot) {
      const Volume& volume = m_Registers[slot];
      if (!volume.box.IsEmpty()) {
        const bool isDirect = slot == 0 && !(isSource && m_Workspace->Device() != nullptr);
        shown[slot] = isDirect ? m_Output : AllocateHostVolume(volume.format, volume.box);
        m_Workspace->Export(volume, shown[slot]);
      }
    }
  });
  if (shown[0].host != m_Output.host) {
    Unpack(m_Job.threads, {{m_Output, shown[0].box, 0, shown[0].Bytes(), shown[0].host}});
  }
  shown[0] = m_Output;
  m_Shown = std::move(shown);
  m_Unshown.clear();
  m_Workspace->Recycle(std::exchange(m_Registers[0], {}));
}

double Iteration::Read(Slot slot) {
  if (!m_Shown.empty() && m_Unshown.empty() && m_Registers[0].box.IsEmpty()) {
    return ValueOf(m_Shown[slot]);
  }
  Volume pixel;
  Attempt([&] {
    pixel = AllocateHostVolume(m_Registers[slot].format, m_Registers[slot].box);
    m_Workspace->Export(m_Registers[slot], pixel);
  });
  return ValueOf(pixel);
}

RunReport Iteration::Finish(MirroredVolume& output) {
  output = {m_Output, nullptr};
  const bool isShown = !m_Shown.empty() && m_Registers[0].box.IsEmpty();
  if (!isShown) {
    Attempt([&] { m_Workspace->GetProcessor().Finish(); });
    const std::shared_ptr<Memory> memory = m_Registers[0].memory;
    output.hostIsStale = m_Workspace->Device() != nullptr && m_Job.delivery == Delivery::Device;
    if (!output.hostIsStale) {
      Show();
    }
    output.device = m_Workspace->Device() != nullptr && m_Job.delivery != Delivery::Host ? memory : nullptr;
  }
  m_Report.slabs = 1;
  m_Report.backend = Backend::CPU;
  m_Report.device = m_Workspace->GetProcessor().Name();
  if (m_Workspace->Device() != nullptr) {
    CreditDevice(*m_Workspace->Device(), m_Report);
  }
  return m_Report;
}

} // namespace voxa::detail
