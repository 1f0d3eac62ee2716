#pragma once

#include <memory>

#include "voxa/detail/RegistrationDriver.h"
#include "voxa/detail/filters/Metrics.h"

namespace voxa::detail {

/// The part of every Voxa metric that does not depend on its types. It keeps the images where they are
/// compared.
class MetricDriver : public RegistrationDriver {
protected:
  /// Writes the moving transform's Jacobian at a point of the domain: a row of parameters for each axis.
  /// Several threads call it at once.
  using Jacobian = std::function<void(const Triple& point, double* rows)>;

  struct Request {
    MetricParameters parameters;
    /// What was kept is used again while these numbers stay the same. Otherwise the inputs are read anew.
    std::vector<std::uint64_t> stamp;
    std::function<MetricInputs()> inputs;
    int threads = 1; ///< At most.
    Mapping fixed;
    Mapping moving;
    bool isLocal = false; ///< Each pixel of the domain has parameters of its own.
    std::size_t localParameters = 0;
    Jacobian jacobian;
    Volume derivative; ///< One row of zeros, which is added to. It has no pixels if only the value is wanted.
  };

  struct Result {
    RunReport report;
    double value = 0;
    std::uint64_t count = 0; ///< Of valid points. With none, nothing else is filled in.
    /// For mutual information: each cell's probability, and its slope for each parameter unless those are
    /// local.
    std::vector<double> probabilities;
    std::vector<double> slopes;
  };

  explicit MetricDriver(itk::Object& object);
  ~MetricDriver() override;

  Result Evaluate(const Request& request, const BackendRequest& backend) const;

  /// Frees what was kept.
  void Release() const;

private:
  class Kept;

  mutable std::unique_ptr<Kept> m_Kept;
};

} // namespace voxa::detail
