#pragma once

#include "Engines/Holder.h"

namespace voxa::detail {

/// The passes of adaptive non-local means (Manjon and others, 2010). All images are Float32 on one grid, and
/// pixels outside it are left out.
///
/// A pixel is compared with those within `search` that are *alike*: whose local mean and variance are near
/// its own. Its mean is NaN if it is to be like none.
struct PatchPass {
  enum class Kind {
    /// From the means, the variances and each patch's noise: the least noise of any pixel that is alike. It
    /// is 1 in place of almost 0, the largest float if there is none, and 0 where the mean is NaN.
    Level,
    /// From the means, the variances, the levels, the image less its means, and the values: a weighted mean
    /// of the patches of values that are alike. It has a component for each pixel of a patch. At a level of 0
    /// it is the pixel's own patch.
    Estimates,
    /// The mean of the estimates that each pixel received.
    Blend,
    /// The last level in each patch that is not 0; but 0 if there is none, or it is the largest float.
    LastLevel
  };

  static constexpr std::int64_t kMostPatchPixels = 343;
  static constexpr float kLeastLevel = 1.1920929e-8F;

  Kind kind = Kind::Level;
  Extent search{};
  Extent patch{};
  float meanThreshold = 0.95F; ///< Ratios between a threshold and its inverse are near.
  float varianceThreshold = 0.5F;
  float greatest = 0;        ///< Means are also near if their distances from this are.
  bool repeatsEdges = false; ///< Values outside the image are those of its edge. Otherwise they are 0.

  int PatchPixels() const { return static_cast<int>(WindowPixels(patch)); }
  Extent Reach() const { return {search[0] + patch[0], search[1] + patch[1], search[2] + patch[2]}; }
};

inline EngineFacts FactsOf(const PatchPass& pass) {
  const Window search{pass.search};
  const Window reach{pass.Reach()};
  const double pairs = WindowPixels(pass.search);
  if (pass.kind == PatchPass::Kind::Level) {
    return {{search, search, search}, 8 * pairs};
  }
  return pass.kind == PatchPass::Kind::Estimates
             ? EngineFacts({search, search, Window{}, reach, reach}, (8 + pass.PatchPixels()) * pairs)
             : EngineFacts({Window{pass.patch}}, 8.0 * pass.PatchPixels());
}

namespace cpu {
void Run(const PatchPass& pass, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const PatchPass& pass, const Task& task, const Limits& limits);
} // namespace opencl
} // namespace voxa::detail
