#include "ApplySteps.h"

#include <algorithm>
#include <utility>

#include "Attachments.h"
#include "Core/System.h"
#include "Fields.h"
#include "Messages.h"
#include "Samples.h"
#include "filtering/Headers.h"
#include "filtering/Segments.h"
#include "voxa/detail/ApplicationThreads.h"
#include "voxa/detail/HostMemory.h"

namespace voxa::detail::cli {
namespace {

void RequireRoom(const Image& output) {
  const double bytes = BytesOfSamples(output);
  if (const auto available = static_cast<double>(HostMemoryBytes()); bytes > available) {
    throw Error(std::string(output.isRegridded ? "on the new grid, " : "") + "the result would have " +
                DescribeSize(output) + " pixels and take " + DescribeBytes(bytes) +
                ", but this machine has " + DescribeBytes(available) + " of memory");
  }
}

Chain::Options OptionsOf(const FilterRequest& request) {
  return {BackendOf(request), ApplicationThreads(), [&](const std::string& step, double fraction) {
            ShowProgress(request.isQuiet ? "" : step, fraction);
          }};
}

double CountVolumes(const Image& image) {
  double volumes = 1;
  for (const Axis& axis : image.axes) {
    volumes *= axis.isSpatial ? 1 : static_cast<double>(axis.size);
  }
  return volumes;
}

/// Runs the calls from `first` to before `end`.
Image ApplyChain(Image image, std::size_t first, std::size_t end, const FilterRequest& request,
                 Outcome& outcome) {
  const Chain::Options options = OptionsOf(request);
  const bool takesField = request.calls[first].step->takesField;
  if (takesField && (image.type == SampleType::Float32 || image.type == SampleType::Float64)) {
    image = AsDisplacementField(std::move(image),
                                [&](const std::string& warning) { outcome.warnings.push_back(warning); });
  }
  Series input = image.samples != nullptr
                     ? ToSeries(ViewOf(image, takesField ? image.axes.size() : 0), options.threads)
                     : Series();
  image = image.WithoutSamples();
  const Chain chain(CallsInUnit(request, first, end, image.unit), GridOf(image),
                    input.empty() ? WorkingType(image.type) : input[0].host.format.type, ContentsOf(image),
                    request.isItkExact);
  Image output = HeaderAfter(image, chain, GridOwner(request, first, end));
  RequireRoom(output);
  if (chain.GetAlignment()) {
    outcome.alignment = chain.GetAlignment();
    outcome.moving = image;
  }
  if (input.empty()) {
    const Estimate each = chain.EstimateRun(options);
    outcome.deviceSaving += (each.cpu - each.device) * (takesField ? 1 : CountVolumes(image));
  } else {
    outcome.warnings.insert(outcome.warnings.end(), chain.Warnings().begin(), chain.Warnings().end());
    output.Allocate();
    const Chain::Result result = chain.Run(
        std::move(input), ViewOf(output, request.calls[end - 1].step->components == Components::One ? 0 : 1),
        options);
    outcome.runs.insert(outcome.runs.end(), result.runs.begin(), result.runs.end());
    outcome.misfits += result.misfits;
    outcome.isMask = chain.GivesMask();
    outcome.keepsScale = outcome.keepsScale && chain.KeepsQuantity();
  }
  return output;
}

} // namespace

double BytesOfSamples(const Image& header) {
  auto bytes = static_cast<double>(SampleBytes(header.type));
  for (const Axis& axis : header.axes) {
    bytes *= static_cast<double>(axis.size);
  }
  return bytes;
}

BackendRequest BackendOf(const FilterRequest& request) {
  BackendRequest backend = ResolveBackend(request.backend);
  backend.origin = request.backend == Backend::Auto ? backend.origin : "--backend";
  backend.device = request.device;
  return backend;
}

Image ApplySteps(Image image, const FilterRequest& request, Outcome& outcome) {
  if (request.type) {
    image = Converted(std::move(image), ToSampleType(*request.type), request.isItkExact);
  }
  const std::vector<Call>& calls = request.calls;
  const auto needsColours = [&](std::size_t call) {
    return !image.palette.empty() &&
           BlendsLabels(*calls[call].step, calls[call].arguments, request.isItkExact);
  };
  // A step that gives components ends a chain, since the next must take them one by one. One that registers
  // begins a chain, whose header is then that of the moving image.
  const auto isChained = [&](std::size_t call) {
    const auto joins = [&](std::size_t place) { return calls[place].step->Joins(calls[place].arguments); };
    return calls[call - 1].step->components == Components::One && !joins(call - 1) && !joins(call) &&
           !needsColours(call) && !Registers(calls[call]);
  };
  for (std::size_t first = 0, end = 1; first < calls.size(); first = end++) {
    if (needsColours(first)) {
      image = Coloured(image);
    }
    while (end < calls.size() && isChained(end)) {
      ++end;
    }
    image = ApplyChain(std::move(image), first, end, request, outcome);
  }
  if (!calls.empty() && image.isLabels && image.samples != nullptr) {
    UpdateSegmentKeys(image, LooseExtents::Tighten);
  }
  return image;
}

} // namespace voxa::detail::cli
