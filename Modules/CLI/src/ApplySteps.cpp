#include "ApplySteps.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "Messages.h"
#include "Regridding.h"
#include "Samples.h"
#include "voxa/detail/ApplicationThreads.h"

namespace voxa::detail::cli {
namespace {

/// 64-bit integers, which NumPy makes by default, seldom need their range.
Image Narrowed(const Image& image, bool isItkExact) {
  const Statistics range = image.samples != nullptr ? Measure(image) : Statistics{};
  for (const PixelType type : {PixelType::Int32, PixelType::UInt32}) {
    if (range.least >= Traits(type).lowest && range.greatest <= Traits(type).highest) {
      return Converted(image, ToSampleType(type));
    }
  }
  if (isItkExact) {
    throw Error("--itk-exact needs values that fit 32 bits");
  }
  return Converted(image, SampleType::Float64);
}

/// The image's spatial axes come first, so each scalar volume in it is contiguous.
Image RunOnEachVolume(Image image, const Chain& chain, Components components, const FilterRequest& request,
                      Chain::Result& result) {
  const PixelFormat format = chain.OutputFormat();
  Image output = image;
  Regrid(output, chain);
  output.type = ToSampleType(format.type);
  if (components != Components::One) {
    const char* matrix = format.components == 3 ? "2D-symmetric-matrix" : "3D-symmetric-matrix";
    output.axes.insert(output.axes.begin(), {format.components, false,
                                             components == Components::Gradient       ? "covariant-vector"
                                             : components == Components::Displacement ? "vector"
                                                                                      : matrix});
  }
  if (image.samples == nullptr) {
    output.Validate();
    return output;
  }
  output.Allocate();

  const Box box{{}, image.Size()};
  const std::int64_t volumes = image.SamplesPerPixel();
  Chain::Options options{ResolveBackend(request.backend), ApplicationThreads(), nullptr};
  options.request.origin = request.backend == Backend::Auto ? options.request.origin : "--backend";
  for (std::int64_t volume = 0; volume < volumes; ++volume) {
    options.progress = [&](const std::string& step, double fraction) {
      ShowProgress(request.isQuiet ? "" : step,
                   (static_cast<double>(volume) + fraction) / static_cast<double>(volumes));
    };
    Volume from{{static_cast<PixelType>(image.type)},
                box,
                image.samples,
                volume + 1 == volumes ? std::exchange(image.memory, nullptr) : nullptr};
    MirroredVolume to{{format, {{}, output.Size()}, output.samples, nullptr}, nullptr};
    from.host += volume * from.Bytes();
    to.host.host += volume * to.host.Bytes();
    const Chain::Result part = chain.Run({std::move(from), nullptr}, to, options);
    result.runs.insert(result.runs.end(), part.runs.begin(), part.runs.end());
    result.clampedPixels += part.clampedPixels;
  }
  return output;
}

Image ApplyChain(Image image, const std::vector<Call>& calls, const FilterRequest& request,
                 Chain::Result& result) {
  const SampleType stored = image.type;
  if (IsWideInteger(stored)) {
    image = Narrowed(image, request.isItkExact);
  }
  const Chain chain(calls, FactsOf(image), request.isItkExact);
  RequireSafeMoves(image, chain);

  std::vector<std::size_t> order(image.axes.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_partition(order.begin(), order.end(),
                        [&](std::size_t axis) { return image.axes[axis].isSpatial; });
  image = Permuted(std::move(image), order);
  image = RunOnEachVolume(std::move(image), chain, calls.back().step->components, request, result);

  // Back to the file's order, after any new axis of components.
  const std::size_t added = image.axes.size() - order.size();
  std::vector<std::size_t> back(image.axes.size());
  for (std::size_t axis = 0; axis < order.size(); ++axis) {
    back[order[axis] + added] = axis + added;
  }
  image = Permuted(std::move(image), back);
  return chain.KeepsType() ? Converted(std::move(image), stored) : image;
}

} // namespace

Image ApplySteps(Image image, const FilterRequest& request, Chain::Result& result) {
  if (request.type) {
    image = Converted(std::move(image), ToSampleType(*request.type), request.isItkExact);
  }
  // A step that gives components ends a chain, since the next must take them one by one.
  std::vector<Call> calls;
  for (const Call& call : request.calls) {
    calls.push_back(call);
    if (call.step->components != Components::One || &call == &request.calls.back()) {
      image = ApplyChain(std::move(image), std::exchange(calls, {}), request, result);
    }
  }
  return image;
}

} // namespace voxa::detail::cli
