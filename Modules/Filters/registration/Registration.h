#pragma once

#include "voxa/detail/Workspace.h"
#include "voxa/detail/filters/Metrics.h"

namespace voxa::detail {

/// What a registration finds.
struct Alignment {
  Grid grid;     ///< The fixed image's.
  Affine linear; ///< Its centre is 0.
  /// On that grid, and on the host. The first acts before the linear map, and the second undoes the first.
  std::vector<Array> fields;
  double metric = 0; ///< In the last iteration.

  /// From the fixed image's points to the moving image's, and back.
  Mapping Forward() const;
  Mapping Backward() const;
};

struct RegistrationSettings {
  enum class Model { Rigid, Affine, Syn };
  enum class Start {
    Search,  ///< From the best of several places, if the images overlap where their headers put them.
    Centres, ///< The same, wherever the headers put them.
    Headers
  };
  struct Level {
    std::int64_t shrink;
    std::int64_t iterations;
  };

  Model model = Model::Syn;
  Start start = Start::Search;
  // These are for the model's own stage. Those before it take mutual information and the usual levels.
  MetricKind metric = MetricKind::NeighbourhoodCorrelation;
  Extent radius{};
  std::vector<Level> levels;
};

/// The levels of a linear stage, or of SyN.
std::vector<RegistrationSettings::Level> UsualLevels(bool isSyn);

/// The images may have any type. Throws ArgumentError if one is constant, the mask is empty, or they do not
/// overlap.
Alignment Register(Workspace& workspace, const MaskedImage& fixed, const SecondImage& moving,
                   const RegistrationSettings& settings);

} // namespace voxa::detail
