#pragma once

#include <optional>
#include <vector>

#include "Engines/Holder.h"

namespace voxa::detail {

/// Finds the eigenvalues of a symmetric matrix at each pixel, and gives them or a measure of shape from them.
///
/// The matrix is the upper triangle, row by row: the components of the first input, or else one input each.
/// Each eigenvalue is accurate to a few roundings of the largest entry, also where two are equal, as in a
/// tube.
struct Spectrum {
  /// spectrum.cl has the same list.
  enum class Kind {
    ByValue,     ///< A component for each eigenvalue, the least first.
    ByMagnitude, ///< The same, but in the order of their magnitudes.
    Objectness,  ///< Frangi's measure, as Antiga extends it to objects of any dimension.
    Lines        ///< Sato's measure.
  };

  Kind kind = Kind::ByValue;
  int dimension = 3;
  std::vector<double> gains; ///< Each multiplies one of the entries first.
  PixelType arithmetic = PixelType::Float32;

  // Objectness leaves out a factor whose alpha or gamma is 0. For Lines, alpha and beta are for a greatest
  // eigenvalue up to 0 and above it.
  double alpha = 0;
  double beta = 0;
  double gamma = 0;
  int objectDimension = 1;
  bool isBright = true;
  bool isScaled = false; ///< By the largest magnitude.

  /// If given, the output is the greater of the measure and this, or of an input that follows the matrix if
  /// there is one. A measure that is NaN loses.
  std::optional<double> floor;

  bool GivesMeasure() const { return kind == Kind::Objectness || kind == Kind::Lines; }

  /// Where in a task's inputs the measure to exceed is, if there is one.
  std::size_t PlaceOfBest(const Task& task) const {
    return task.inputs[0].format.components > 1 ? 1 : gains.size();
  }
};

inline EngineFacts FactsOf(const Spectrum& spectrum) {
  return {{}, (spectrum.dimension == 3 ? 90 : 40) * Slowdown(spectrum.arithmetic), spectrum.arithmetic};
}

namespace cpu {
void Run(const Spectrum& spectrum, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const Spectrum& spectrum, const Task& task, const Limits& limits);
} // namespace opencl
} // namespace voxa::detail
