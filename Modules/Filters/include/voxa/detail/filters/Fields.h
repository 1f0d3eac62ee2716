#pragma once

#include <functional>

#include "voxa/detail/Operation.h"

/// Filters of displacement fields. Their `ImageFacts` have the type of one component.
namespace voxa::detail {

/// As itk::VectorNeighborhoodOperatorImageFilter, for pixels of so many components.
Operation CorrelateVectors(const ImageFacts& images, int components, const Extent& radius,
                           const std::vector<double>& weights);

/// As itk::ComposeDisplacementFieldsImageFilter: `inner + outer(point + inner)`, where the input is the outer
/// field. Beyond its edges it is 0, unless it `extends`.
Operation ComposeFields(const ImageFacts& outer, const SecondImage& inner, bool extends);

/// The same for two fields of a graph that are on one grid, with positions in double.
Value AddComposition(Graph& graph, const Grid& grid, Value outer, Value inner);

/// Adds the exponential of a field, or of its negative: it is divided by 2 so many times, and composed with
/// itself as often.
Value AddExponential(Graph& graph, const Grid& grid, Value field, unsigned squarings, bool isInverse = false);

/// As itk::ExponentialDisplacementFieldImageFilter. If it `isAutomatic`, the squarings are only a limit.
Operation ExponentialField(const ImageFacts& images, unsigned squarings, bool isAutomatic, bool isInverse);

/// As itk::InvertDisplacementFieldImageFilter names them. The errors are in pixels.
struct InversionParameters {
  std::uint64_t iterations = 20;
  double maxError = 0.1;
  double meanError = 0.001;
  bool enforcesBoundary = true;
  /// It is given the errors that each iteration begins with.
  // NOLINTNEXTLINE(readability-redundant-member-init): lets a braced list leave it out.
  std::function<void(double greatest, double mean)> publish{};
};

Operation InvertField(const ImageFacts& images, const InversionParameters& parameters,
                      const std::optional<Array>& initial);

/// As itk::DisplacementFieldJacobianDeterminantFilter, which computes in `real`, and multiplies each axis'
/// differences per pixel by its weight.
Operation JacobianDeterminant(const ImageFacts& images, PixelType real, const Triple& weights);

} // namespace voxa::detail
