#pragma once

#include "Filters/bias/SplineBasis.h"
#include "voxa/detail/Workspace.h"

namespace voxa::detail {

/// What N4 fits its field to.
struct BiasSamples {
  int dimension = 3;
  std::array<SplineSamples, 3> axes;
  Extent orders{};
  Array logarithm; ///< Of Float32, and NaN at the pixels that do not count.
  std::uint64_t count = 0;
  // NOLINTNEXTLINE(readability-redundant-member-init): lets a braced list leave it out.
  std::optional<Array> confidence{};
  bool repeatsQuirks = true;
};

/// The iterations of N4 (Tustison and others, 2010). It gives the lattice of the field's logarithm.
ControlPoints FitBiasField(Workspace& workspace, const BiasSamples& samples, const N4Parameters& parameters);

/// The lattice as an image on the host.
Array ImageOf(const ControlPoints& lattice);

} // namespace voxa::detail
