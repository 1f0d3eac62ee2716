#pragma once

#include "voxa/detail/Operation.h"

/// The bounds and values below are all exact in the pixel types that they apply to.
namespace voxa::detail {

/// `inside` from `lower` to `upper`, and otherwise `outside`.
struct Threshold {
  double lower;
  double upper;
  double inside;
  double outside;
};

// Each of these adds a node that reads the graph's last result, and gives pixels of the type `output`.

/// As a static_cast. It adds nothing if the result has that type already.
void AddConversion(Graph& graph, PixelType output);
void AddThreshold(Graph& graph, const Threshold& threshold, PixelType output);
void AddClamp(Graph& graph, double lower, double upper, PixelType output);

/// To the nearest value within the range of `stored`, which is an integer type. NaN becomes 0.
void AddRounding(Graph& graph, const PixelTraits& stored, PixelType output);

/// A cast that counts the pixels that do not fit, if any could fail to. They are rounded and clamped, or with
/// quirks they wrap.
void AddCountedCast(Graph& graph, PixelType output, bool repeatsQuirks);

Operation Cast(const ImageFacts& images);
Operation BinaryThreshold(const ImageFacts& images, double lower, double upper, double inside,
                          double outside);
Operation Clamp(const ImageFacts& images, double lower, double upper);

/// Saturates at the ends of the output type. If it `counts`, it has two: of the pixels below, and of those
/// above.
Operation ShiftScale(const ImageFacts& images, double shift, double scale, bool counts);

} // namespace voxa::detail
