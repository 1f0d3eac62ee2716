#pragma once

#include <array>
#include <optional>

#include "ApplySteps.h"
#include "Targets.h"
#include "files/Draft.h"

namespace voxa::detail::cli {

/// Throws ArgumentError if the files of --save-transform and --save-inverse could not hold their transforms,
/// or would meet each other, an output or an input.
void CheckSavedTransforms(const FilterRequest& request, const std::vector<Target>& targets);

/// Those files for one input. The request must outlive it.
class SavedTransforms {
public:
  /// Throws Error if they could not be written.
  SavedTransforms(const FilterRequest& request, const std::filesystem::path& input);

  void Write(const Outcome& outcome) const;

private:
  const FilterRequest& m_Request;
  std::array<std::filesystem::path, 2> m_Paths;
  std::array<std::optional<Draft>, 2> m_Drafts;
};

/// The last fixed image of a registration, with its samples.
Image FixedImageOf(const FilterRequest& request);

} // namespace voxa::detail::cli
