#include <algorithm>
#include <chrono>
#include <cmath>
#include <iomanip>
#include <iostream>

#include "ApplySteps.h"
#include "Attachments.h"
#include "Backends/OpenCL/OpenCLBackend.h"
#include "Commands.h"
#include "EarlyStart.h"
#include "Filters/Pairing.h"
#include "Formats.h"
#include "Messages.h"
#include "Posix.h"
#include "RunSummary.h"
#include "SavedTransforms.h"
#include "Targets.h"
#include "files/Access.h"
#include "files/Draft.h"
#include "preview/Preview.h"
#include "tables/Inputs.h"

namespace voxa::detail::cli {
namespace fs = std::filesystem;
namespace {

using Clock = std::chrono::steady_clock;

/// The result's planes. A mask or labels are drawn in colour, over the input where that has the same grid and
/// is no labels itself.
std::vector<Plane> PlanesAfter(const Image& input, const std::vector<Plane>& before, const Image& output,
                               const Outcome& outcome) {
  std::vector<Plane> planes = CutPlanes(output);
  if ((outcome.isMask || output.isLabels) && output.palette.empty()) {
    const bool showsInput = !input.isLabels && !output.isRegridded;
    for (Plane& plane : planes) {
      std::fill(plane.values.begin(), plane.values.end(), -HUGE_VAL);
    }
    planes = showsInput ? before : planes;
    Overlay(planes, output);
  }
  return planes;
}

Image PreviewOf(const Image& input, const std::vector<Plane>& before, const Image& output,
                const Outcome& outcome, const Image& overlay, const FilterRequest& request) {
  const bool hasSteps = !request.calls.empty();
  const bool showsFixed = hasSteps && Registers(request.calls.back());
  std::vector<Plane> after = showsFixed ? InTwoColours(CutPlanes(FixedImageOf(request)), CutPlanes(output))
                                        : PlanesAfter(input, before, output, outcome);
  if (overlay.samples != nullptr) {
    Overlay(after, overlay);
  }
  return hasSteps ? DrawPreview(before, after, !showsFixed && (outcome.keepsScale || outcome.isMask))
                  : DrawPreview(after, {}, false);
}

Image ReadOverlay(const Target& target, const FilterRequest& request, const Image& output) {
  Image overlay = ReadCompanion(request.overlay, target.input.string(), request.reading);
  RequireSameGrid("--overlay", AsPaired(overlay, {}, output.unit).grid, GridOf(output));
  return overlay;
}

void FilterFile(const Target& target, FilterRequest& request) {
  const Clock::time_point start = Clock::now();
  const auto show = [&](const char* label, double fraction) {
    ShowProgress(request.isQuiet ? "" : label, fraction);
  };
  const std::string reading = "cannot read " + target.input.string();
  const std::string filtering = "cannot filter " + target.input.string();
  const std::string writing = "cannot write " + target.output.string();
  const std::string previewing = "cannot write " + request.preview;

  // Whatever can be refused without the pixels is refused first.
  const Source source =
      InContext(reading, [&] { return OpenImage(target.input, WarningOf(target.input, request.reading)); });
  request.inputFiles.Add(target.input, source.otherFiles);
  LoadAttachments(request, target.input);
  Outcome result;
  const Image planned = InContext(filtering, [&] { return ApplySteps(source.header, request, result); });
  std::optional<Draft> draft;
  if (!target.output.empty()) {
    InContext(writing, [&] {
      RequireFormatHolds(target.output, planned);
      if (WritesFolder(request)) {
        fs::create_directories(target.output.parent_path());
      }
      draft.emplace(target.output, request.inputFiles);
    });
  }
  const Image overlay = request.overlay.empty() ? Image() : ReadOverlay(target, request, planned);
  std::optional<Draft> previewDraft;
  if (!request.preview.empty()) {
    InContext(previewing, [&] { previewDraft.emplace(request.preview, request.inputFiles); });
  }
  const SavedTransforms transforms(request, target.input);

  show("reading", 0);
  Image image = InContext(reading, [&] {
    [[maybe_unused]] const std::future<void> starting =
        StartDeviceEarly(request, source.header, result.deviceSaving);
    return source.Read();
  });
  const std::vector<Plane> before = previewDraft ? CutPlanes(image) : std::vector<Plane>();
  image = InContext(filtering, [&] { return ApplySteps(std::move(image), request, result); });
  WarnOfRuns(target, request, result);
  show("writing", 1);
  if (draft) {
    InContext(writing, [&] {
      WriteImage(image, target.output, *draft,
                 WarningOf(target.output, WriteOptions{!request.leavesUncompressed}));
    });
  }
  transforms.Write(result);
  if (previewDraft) {
    InContext(previewing, [&] {
      WriteImage(PreviewOf(source.header, before, image, result, overlay, request), request.preview,
                 *previewDraft, WarningOf(request.preview, WriteOptions{}));
    });
  }

  ShowProgress("");
  if (!request.isQuiet) {
    std::cout << Escaped((draft          ? target.output
                          : previewDraft ? fs::path(request.preview)
                                         : target.input)
                             .string())
              << ": " << DescribeSize(image) << ' ' << TypeName(image.type) << "; "
              << DescribeWork(request, result) << "; " << std::fixed << std::setprecision(3)
              << std::chrono::duration<double>(Clock::now() - start).count() << " s in all" << std::endl;
  }
}

/// Finds what is wrong for every file alike, before any is read.
void Prepare(const FilterRequest& request) {
  if (WritesFolder(request)) {
    InContext("cannot write into " + request.output, [&] {
      fs::create_directories(request.output);
      if (!IsWritable(request.output)) {
        throw Error("it is read-only");
      }
    });
  }
  if (ResolveBackend(request.backend).backend == Backend::Auto) {
    opencl::RecallRates(request.device);
  }
  if (request.backend == Backend::OpenCL && !request.calls.empty()) {
    try {
      opencl::SelectedDevice(request.device);
    } catch (const DeviceError& error) {
      throw Error(std::string("cannot run on OpenCL: ") + error.what() + "; try voxa doctor");
    }
  }
}

} // namespace

int Run(FilterRequest request) {
  const std::vector<Target> targets = PlanTargets(request);
  LoadAttachments(request);
  ProtectInputs(request, targets);
  CheckSavedTransforms(request, targets);
  Prepare(request);

  int status = 0;
  for (const Target& target : targets) {
    std::error_code ignored;
    if (request.skipsExisting && fs::exists(target.output, ignored)) {
      std::cout << (request.isQuiet ? "" : Escaped(target.output.string()) + ": skipped, since it exists\n");
      continue;
    }
    try {
      FilterFile(target, request);
    } catch (const std::exception& error) {
      // Among many files, arguments that do not suit one are that file's failure.
      const bool isUsage = targets.size() == 1 && dynamic_cast<const ArgumentError*>(&error) != nullptr;
      Complain(Cause(error));
      status = isUsage ? kWrongUsage : kFailed;
    }
  }
  return status;
}

} // namespace voxa::detail::cli
