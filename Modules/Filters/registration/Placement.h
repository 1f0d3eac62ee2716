#pragma once

#include "Engines/metrics/Probe.h"
#include "Filters/registration/StepGraph.h"
#include "voxa/detail/filters/Metrics.h"

namespace voxa::detail {

/// `second` after `first`, with a centre of 0.
Affine Composed(const Affine& first, const Affine& second);

/// The whole of a mapping that has no field.
Affine Folded(const Mapping& mapping);

/// A volume of real pixels on the host, as another real type.
Volume AsType(const Volume& volume, PixelType type, const Threads& threads);
void CopyAsType(const Volume& from, const Volume& to, const Threads& threads);

/// Where the points of a domain fall in an image: each is a pixel's point, plus a field's vector if there is
/// one, taken through an affine map.
class Placement {
public:
  Placement(int dimension, const Box& bounds, const IndexToPoint& toPoint, std::optional<Array> field = {})
      : m_Dimension(dimension), m_Bounds(bounds), m_ToPoint(toPoint), m_Field(std::move(field)) {}
  explicit Placement(const Grid& grid, std::optional<Array> field = {})
      : Placement(grid.dimension, grid.Bounds(), ToPoint(grid), std::move(field)) {}

  /// Only for one that has not been moved yet.
  Placement Moved(Executor& executor, const Mapping& mapping) const;

  /// Lets the CPU compute in Float32 where the image and any field have that type.
  Placement Rough() const {
    Placement rough = *this;
    rough.m_IsRough = true;
    return rough;
  }

  /// The image's values, interpolated linearly.
  Array Values(Executor& executor, const SecondImage& image, PixelType type, double fill) const;

  /// These values, with NaN where the image's mask leaves a point out.
  Array Masked(Executor& executor, const Array& values, const MaskedImage& image) const;

  /// As the Probe engine, whose grid and image are these.
  Array Gradients(Executor& executor, const SecondImage& image, const Array& weights, bool isWeighted,
                  PixelType type, const Triple& gains = {1, 1, 1}) const;

  /// Each point less the centre, in Float32. `any` is not read.
  Array Arms(Executor& executor, const Triple& centre, const Array& any) const;

private:
  Value AddGather(StepGraph& step, Value image, const Grid& grid, const Affine& last,
                  Interpolation interpolation, PixelType type, double fill) const;
  Probe ProbeOf(const Grid& grid) const;
  Array Run(Executor& executor, const Probe& probe, const Array& weights, const Array& image,
            PixelFormat format) const;
  Array Shifts(Executor& executor, const Mapping& mapping, PixelType type, const Array& any) const;

  int m_Dimension;
  Box m_Bounds;
  IndexToPoint m_ToPoint;
  std::optional<Array> m_Field;
  Affine m_Affine;
  bool m_IsRough = false;
};

} // namespace voxa::detail
