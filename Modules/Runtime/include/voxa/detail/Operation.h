#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "voxa/detail/Graph.h"
#include "voxa/detail/Grid.h"
#include "voxa/detail/Survey.h"
#include "voxa/detail/Volume.h"

namespace voxa::detail {

/// What a filter needs to know of its images, beside its own parameters: its input's grid, and the pixel
/// types.
struct ImageFacts : Grid {
  PixelType input = PixelType::Float32;
  PixelType output = PixelType::Float32; ///< Of one component.
  /// Whether the result must be stock ITK's even where that is wrong, as where one NaN spoils the image.
  bool repeatsQuirks = true;
};

/// An image that a filter reads beside its input. Its pixels may be absent where only its grid matters.
struct SecondImage {
  Grid grid;
  Array pixels;
};

struct LoopState;

/// An iterative filter is ordinary code that runs graphs on the executor in its state.
struct Loop {
  using Part = std::function<void(LoopState&)>;

  std::uint64_t count = 0;
  Part begin;   ///< Makes the first image from the inputs.
  Part advance; ///< Makes the next one.
  // NOLINTNEXTLINE(readability-redundant-member-init): lets a braced list leave it out.
  Part end{}; ///< If a step's loop has it, it makes the result from the last one.
};

class Workspace;

/// A filter that decides between its graphs is ordinary code too. It takes one volume at a time.
struct Procedure {
  double passes = 1; ///< About how many times the work of the operation's graph it does.
  std::function<void(Workspace&)> run;
  bool takesSteps =
      false; ///< It calls Workspace::Step, and so needs all its images to fit the device at once.
};

/// A filter with its parameters, ready for the executor. Its graph's first inputs are the image and its
/// second images. If it has a loop, the graph is one iteration, and only tells what the loop costs and reads.
/// If it has a survey or a procedure, the graph is a guess at what will run, and serves likewise.
struct Operation : Graph {
  std::vector<Array> secondImages;
  std::optional<Grid> grid; ///< The output's, unless that is the input's.
  std::optional<Loop> loop;
  std::optional<Survey> survey;
  std::optional<Procedure> procedure;

  explicit Operation(PixelType input) : Graph(PixelFormat{input}) {}
  explicit Operation(Graph graph) : Graph(std::move(graph)) {}

  Value AddSecondImage(const Array& image) { return AddInput(secondImages.emplace_back(image).host.format); }

  std::vector<Array> InputsWith(Array image) const {
    std::vector<Array> arrays = secondImages;
    arrays.insert(arrays.begin(), std::move(image));
    return arrays;
  }
};

/// `guess` is any findings that give the usual graph.
inline Operation Surveying(Survey survey, const Findings& guess) {
  Operation operation(survey.plan(guess));
  operation.survey = std::move(survey);
  return operation;
}

/// `guess` gives the operation its cost and its format, and may bring second images.
inline Operation Proceeding(Operation guess, Procedure procedure) {
  guess.procedure = std::move(procedure);
  return guess;
}

inline Operation SingleNode(const ImageFacts& images, Engine engine, int components = 1) {
  Operation operation(images.input);
  operation.Add(std::move(engine), {0}, {images.output, components});
  return operation;
}

} // namespace voxa::detail
