#pragma once

#include <utility>

#include "voxa/detail/RegistrationDriver.h"
#include "voxa/detail/filters/Metrics.h"

namespace voxa::detail {

/// The part of Voxa's SyN that does not depend on its types. It runs one level.
class SynDriver : public RegistrationDriver {
protected:
  /// To and from the middle for the fixed image, and then for the moving one. They are real, and on the host.
  using Fields = std::array<Volume, 4>;

  struct Level {
    Grid domain;
    std::array<MaskedImage, 2> images;
    std::array<Mapping, 2> initial;
    double iterations = 0; ///< That are expected.
    std::size_t window = 0;
    Threads threads;
    std::function<Fields()> fields; ///< As the transforms hold them.
    std::function<SynParameters()> parameters;
    std::function<bool()> begin; ///< Says whether there is to be another iteration.
    /// It is given the metric, which is NaN without valid points, and the convergence value if there is one
    /// yet.
    std::function<void(double, std::optional<double>)> end;
    /// Has its argument fill new fields, and gives those to the transforms.
    std::function<void(const std::function<void(const Fields&)>&)> publish;
  };

  using RegistrationDriver::RegistrationDriver;

  RunReport RunLevel(const Level& level, const BackendRequest& backend);

  /// Within a level, brings the transforms up to date. The next iteration reads them anew.
  void ShowFields() const {
    if (m_Show) {
      std::exchange(m_Show, nullptr)();
    }
  }

private:
  mutable std::function<void()> m_Show; ///< Set while the transforms are stale.
};

} // namespace voxa::detail
