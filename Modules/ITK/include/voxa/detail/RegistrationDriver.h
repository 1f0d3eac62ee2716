#pragma once

#include <functional>

#include "voxa/detail/DrivenObject.h"
#include "voxa/detail/Executor.h"

namespace voxa::detail {

/// What Voxa's metrics and registration methods share, whatever their types.
class RegistrationDriver : public ObjectDriver {
protected:
  explicit RegistrationDriver(itk::Object& object) : ObjectDriver(object) {}

  /// Calls `accelerated`, or else `stock` if that is asked for or the first throws NotAccelerated.
  void Drive(const std::function<RunReport(const BackendRequest&)>& accelerated,
             const std::function<void()>& stock) const;

  /// Calls `body`, and keeps the overrides out of it if this object was told to use ITK.
  void KeepInnerOnStock(const std::function<void()>& body) const;

  /// The next run is logged, even if it is like the last.
  void LogAgain() const { m_Logged.clear(); }

private:
  mutable std::string m_Logged;
};

} // namespace voxa::detail
