#pragma once

#include <functional>
#include <optional>
#include <variant>
#include <vector>

#include "voxa/detail/Engine.h"
#include "voxa/detail/Volume.h"

/// All that the runtime and the back ends know of an engine. Slabs, halos and costs follow from this alone.
namespace voxa::detail {

/// One call of an engine. Each input covers what the engine reads of it for the box.
struct Task {
  std::vector<Volume> inputs;
  Volume output;
  Box box;         ///< The part of the output to compute.
  Box bounds;      ///< The whole of the first input's image.
  Volume counts{}; ///< A table that an engine which counts pixels adds to. See Graph::AddCounts.
  /// The engine works as for an output of Float32. Each value is then stored as the nearest that the integer
  /// output has, as by Formula::Round.
  bool rounds = false;

  PixelType ResultType() const { return rounds ? PixelType::Float32 : output.format.type; }

  /// Makes this box the bounds, and the box of every input, as in a sample that is an image of its own.
  void SetInputBoxes(const Box& whole) {
    bounds = whole;
    for (Volume& input : inputs) {
      input.box = bounds;
    }
  }
};

/// The usual size of a task that tests a program. It is odd, so that the last work-groups are only partly
/// filled.
inline constexpr Extent kSampleSize = {35, 7, 5};

/// An input is read within this radius of each output pixel. Along an axis where that is kWholeLine, a task's
/// box is never cut.
struct Window {
  Extent radius{};
};

/// An input is read somewhere else than around the output pixel.
struct Mapped {
  /// The part of the input's bounds that a box of the output reads.
  std::function<Box(const Box& box, const Box& bounds)> part;
};

/// Any output pixel may depend on any pixel of the input.
struct Whole {};

using Access = std::variant<Window, Mapped, Whole>;

/// One of several engines that together do another's work. Each reads the result of the one before.
struct EnginePart {
  Engine engine;
  PixelType output;
};

struct EngineFacts {
  /// `stepsPerPixel` is its work for an output pixel, where a step is one tap of a sum in float on the CPU.
  EngineFacts(std::vector<Access> accesses, double stepsPerPixel, std::optional<PixelType> type = {})
      : reads(std::move(accesses)), steps(stepsPerPixel), arithmetic(type) {}

  std::vector<Access> reads; ///< How it reads each input. Any further ones are read at the output pixel.
  double steps;
  std::optional<PixelType> arithmetic; ///< What a device computes in, unless that is the output's type.
  bool worksInPlace = false;           ///< It may be given one volume as its first input and its output.
  bool ignoresAxisOrder = false;       ///< The image with its axes in another order gives the same bits.
  bool onlyConverts = false;           ///< Its output is its input, if the two have one type.
  bool canRound = false;               ///< It takes a task that rounds.

  /// If all it does is round its input, the least and the greatest result.
  std::optional<std::array<double, 2>> roundsWithin;

  /// It takes the lines of its box for whole ones, and is right only this far from their ends. So its box is
  /// grown by this, and is never cut along those axes. Its output cannot be one of the graph's.
  Extent overrun{};

  std::array<int, 3> axes = {0, 1, 2}; ///< The first input's axis that each of the output's runs along.

  /// The whole output, given the whole first input, if the two differ.
  std::function<Box(const Box& input)> bounds;

  /// What a device or the CPU runs in its place, given the output's type. With no parts it runs whole.
  std::function<std::vector<EnginePart>(bool onDevice, PixelType output)> parts;

  /// A small task that tests the program of a real one, where a small image of its own would not.
  std::function<Task(const Task& real)> sample;

  EngineFacts InPlace() && {
    worksInPlace = true;
    return std::move(*this);
  }
  EngineFacts AbleToRound() && {
    canRound = true;
    return std::move(*this);
  }
  EngineFacts InAnyAxisOrder() && {
    ignoresAxisOrder = true;
    return std::move(*this);
  }

  /// The radius of the first input's window; zero if it has none. It is kWholeLine where the box is never
  /// cut.
  Extent Reach() const {
    const auto* window = reads.empty() ? nullptr : std::get_if<Window>(&reads.front());
    Extent reach = window != nullptr ? window->radius : Extent{};
    for (int axis = 0; axis < 3; ++axis) {
      reach[axis] = overrun[axis] > 0 ? kWholeLine : reach[axis];
    }
    return reach;
  }

  Box OutputBounds(const Box& input) const { return bounds ? bounds(input) : input; }
};

} // namespace voxa::detail
