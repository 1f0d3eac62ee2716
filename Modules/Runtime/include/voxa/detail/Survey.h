#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "voxa/detail/Graph.h"
#include "voxa/detail/Measures.h"

/// How a filter learns about its images before it computes.
namespace voxa::detail {

/// The values that are measured. Images are named by their place among the inputs.
struct Sample {
  PixelType type = PixelType::Float32; ///< Of the image.
  std::size_t image = 0;
  // NOLINTBEGIN(readability-redundant-member-init): lets a braced list leave them out.
  std::optional<Box> region{};       ///< All of the image, unless it is given.
  std::optional<std::size_t> mask{}; ///< It selects the pixels where it is neither 0 nor NaN.
  std::optional<double> maskValue{}; ///< If it is given, the mask selects only the pixels that equal it.
  bool skipsInfinities = false;
  std::optional<std::array<double, 2>> clip{}; ///< A value beyond these counts as the nearer one.
  // NOLINTEND(readability-redundant-member-init)
  bool skipsZeros = false; ///< In place of a mask.
};

/// Asks for the counts of the bins if it has any, and otherwise for the moments.
struct Question {
  Sample sample;
  // NOLINTNEXTLINE(readability-redundant-member-init): lets a braced list leave it out.
  std::optional<Bins> bins{};
  bool needsSums = true; ///< Otherwise the moments have only the counts and the extremes.
};

struct Answer {
  Moments moments;
  std::vector<std::uint64_t> counts;

  /// Makes it the answer for the other's values too.
  void Add(const Answer& other);
};

/// Each question costs one pass over the pixels, wherever they are.
using Surveyor = std::function<Answer(const Question&)>;

/// The numbers that a survey comes down to.
using Findings = std::vector<double>;

struct Survey {
  int passes = 1; ///< About how many questions it asks.
  std::function<Findings(const Surveyor&)> measure;
  /// The graph to run. It takes the first of the operation's inputs, as many as it needs.
  std::function<Graph(const Findings&)> plan;
  /// If it is given, it is called afterwards, with the result as image 0.
  // NOLINTNEXTLINE(readability-redundant-member-init): lets a braced list leave it out.
  std::function<void(const Surveyor&)> review{};
};

} // namespace voxa::detail
