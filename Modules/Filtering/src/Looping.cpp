// The part of FilterDriver for the filters whose own loop asks for each iteration.

#include <utility>

#include "voxa/detail/Error.h"
#include "voxa/detail/FilterDriver.h"
#include "voxa/detail/Iteration.h"
#include "voxa/detail/Residence.h"

namespace voxa::detail {

RunReport FilterDriver::RunLoop(Operation operation, const BackendRequest& request) {
  const Ports before = GetPorts().value();
  RunReport report;
  MirroredVolume output = PeekOutput();
  const auto run = [&](MirroredVolume& input, const ImagePort& port, bool resumes) {
    Job job = MakeJob(std::move(operation), port, request);
    job.progress = nullptr; // Stock's loop reports it, and looks for an abort.
    if (GetLooping().willResume && job.delivery == Delivery::Device) {
      job.delivery = Delivery::HostAndDevice;
    }
    Iteration iteration(job, input, Rehoused(std::exchange(output, {}), port));
    if (resumes) {
      iteration.Resume();
    }
    try {
      Iterate(iteration);
    } catch (const Error&) {
      throw;
    } catch (...) {
      iteration
          .Show(); // After an abort, stock's output holds the last iteration, and the next update goes on.
      m_OutputSurvives = true;
      throw;
    }
    report = iteration.Finish(output);
  };

  const ImagePort& kept = before.output;
  if (GetLooping().isResuming && kept.buffered.box == kept.requested &&
      kept.FindFault(kept.requested).empty()) {
    if (Residence* residence = ResidentImage::ResidenceOf(kept.image)) {
      residence->Download(kept);
      residence->Discard();
    }
    WithInput(before.input, [&](MirroredVolume& input) { run(input, kept, true); });
  } else {
    Restart();
    WithInput(before.input, [&](MirroredVolume& input) {
      const ImagePort port = AllocateOutput(before.input);
      const bool isInPlace = port.buffered.host == input.host.host;
      try {
        run(input, port, false);
      } catch (...) {
        input = isInPlace ? MirroredVolume{input.host, nullptr, true} : input;
        throw;
      }
      input = isInPlace ? MirroredVolume{input.host, nullptr} : input;
    });
  }
  Deliver(GetPorts().value().output, output);
  return report;
}

} // namespace voxa::detail
