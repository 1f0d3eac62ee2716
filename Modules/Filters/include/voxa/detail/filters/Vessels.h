#pragma once

#include "voxa/detail/Operation.h"

namespace voxa::detail {

/// A measure of shape, from the eigenvalues of a Hessian.
struct ShapeMeasure {
  bool isSato = false; ///< Otherwise it is objectness. Sato's has only its two alphas, as `alpha` and `beta`.
  double alpha = 0.5;
  double beta = 0.5;
  double gamma = 5;
  int objectDimension = 1;
  bool isBright = true;
  bool isScaled = true;
};

/// The input's components are the upper triangle of a Hessian.
Operation MeasureShape(const ImageFacts& images, const ShapeMeasure& measure);

/// The greatest of `floor` and the measure at each sigma, of the Hessian that is normalised across scales.
Operation MeasureShapeAtScales(const ImageFacts& images, const ShapeMeasure& measure,
                               const std::vector<double>& sigmas, double floor);

/// `count` sigmas from the least to the greatest, evenly spaced or with even ratios.
std::vector<double> SigmaSteps(double least, double greatest, unsigned int count, bool isLogarithmic);

} // namespace voxa::detail
