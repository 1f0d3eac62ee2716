#pragma once

#include "Engines/recursion/Recursion.h"
#include "voxa/detail/Operation.h"

namespace voxa::detail {

/// A recursive Gaussian or its derivative per pixel, along one axis.
struct GaussianPass {
  int axis;
  int order;
  double sigma;    ///< In physical units.
  bool normalizes; ///< The result is multiplied by sigma to the power of the order.
};

Recursion MakeRecursion(const ImageFacts& images, const GaussianPass& gaussian, bool mayUseFloat);

/// Adds one of several passes, of which the last gives float. Stock has float between them too, even where
/// that cannot hold the input.
Value AddGaussianPass(Graph& graph, Value input, const ImageFacts& images, const GaussianPass& pass,
                      bool isLast);

} // namespace voxa::detail
