#include "Backends/OpenCL/programs/Sample.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace voxa::detail::opencl {
namespace {

/// Long enough for the programs that cut a line into segments.
constexpr std::int64_t kLongLine = 2048;

Extent Least(const Extent& a, const Extent& b) {
  return {std::min(a[0], b[0]), std::min(a[1], b[1]), std::min(a[2], b[2])};
}

/// Without pixels, and with no more than two members.
Task Emptied(Task task) {
  const auto empty = [](Volume& volume) {
    volume = {volume.format, volume.box, nullptr, nullptr, std::min<std::int64_t>(volume.batch, 2)};
  };
  std::for_each(task.inputs.begin(), task.inputs.end(), empty);
  empty(task.output);
  empty(task.counts);
  return task;
}

/// The sample is an image of its own, borders and all.
Task SampleOfSize(const Engine& engine, const Task& real, const Extent& size) {
  Task sample = Emptied(real);
  sample.SetInputBoxes({real.bounds.start, size});
  sample.output.box = sample.box = engine.Facts().OutputBounds(sample.bounds);
  return sample;
}

Extent SmallestSize(const Engine& engine, const Task& real) {
  // An engine for two dimensions may take no more than one slice.
  const bool isFlat = real.bounds.size[2] == 1 && engine.Facts().Reach()[2] == 0;
  return {kSampleSize[0], kSampleSize[1], isFlat ? 1 : kSampleSize[2]};
}

} // namespace

std::optional<Task> FindSample(const Engine& engine, const Task& real,
                               const std::function<bool(const Task&)>& isSuitable) {
  if (engine.Facts().sample) {
    const Task sample = engine.Facts().sample(Emptied(real));
    return isSuitable(sample) ? std::optional(sample) : std::nullopt;
  }

  // A few programs are chosen by the task's size, so the sample grows towards the real one.
  const Extent reach = engine.Facts().Reach();
  for (Extent size = SmallestSize(engine, real);;) {
    Task sample = SampleOfSize(engine, real, size);
    for (const Box& box : {AffordablePart(engine, sample.box, real), sample.box}) {
      sample.box = box;
      if (isSuitable(sample)) {
        return sample;
      }
    }
    const Extent before = size;
    for (int axis = 0; axis < 3; ++axis) {
      size[axis] = std::max(2 * size[axis], reach[axis] == kWholeLine ? kLongLine : 0);
    }
    size = Least(size, real.inputs[0].box.size);
    if (size == before) {
      return std::nullopt;
    }
  }
}

Box AffordablePart(const Engine& engine, const Box& box, const Task& real) {
  constexpr double kMostSteps = 1e6;
  const double fewestPixels = std::min(static_cast<double>(real.box.Pixels()), 64.0);
  const double pixels = std::max(kMostSteps / engine.Facts().steps, fewestPixels);
  const Extent reach = engine.Facts().Reach();
  Box part = box;
  for (int axis = 2; axis >= 0; --axis) {
    while (static_cast<double>(part.Pixels()) > pixels && part.size[axis] > 1 && reach[axis] != kWholeLine) {
      part.size[axis] = DivideUp(part.size[axis], 2);
    }
  }
  return part;
}

std::vector<double> Noise::ValuesFor(const Volume& input, std::size_t inputNumber) const {
  constexpr double kLargestDisplacement = 1.5; // More would take all the points out of the sample.
  constexpr double kNudge = 1e-5;
  const PixelTraits& traits = Traits(input.format.type);
  const bool isField = input.format.components > 1;
  const double highest = std::min(largest, isField ? kLargestDisplacement : traits.highest);
  const double lowest = isField ? -highest : traits.lowest < 0 ? -highest / 4 : highest / 8;
  const std::int64_t rowValues = input.box.size[0] * input.format.components;

  std::mt19937 random(inputNumber);
  std::vector<double> values(input.batch * input.box.Pixels() * input.format.components);
  for (std::int64_t i = 0; i < static_cast<std::int64_t>(values.size()); ++i) {
    const double fraction = static_cast<double>(random()) / std::mt19937::max();
    const double nudge = !isNudged ? 1 : i % 3 == 0 ? 1 + kNudge : 1 - kNudge;
    const auto eighth = random() % 8;
    // Zeros are kept to the start of each row, or an erosion would leave nothing else.
    const bool isZero = i % rowValues < rowValues / 4 && eighth >= 4;
    const double between = lowest + fraction * (highest - lowest);
    values[i] = isZero ? 0 : eighth == 0 ? highest : traits.isInteger ? between : between * nudge;
  }
  values[0] = highest; // An engine that reads one pixel of an input takes it for a positive quantity.
  return values;
}

} // namespace voxa::detail::opencl
