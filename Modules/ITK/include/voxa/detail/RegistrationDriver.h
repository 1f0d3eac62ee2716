#pragma once

#include <itkObject.h>

#include <functional>

#include "voxa/Backend.h"
#include "voxa/detail/DrivenObject.h"
#include "voxa/detail/Executor.h"

namespace voxa::detail {

/// What Voxa's metrics and registration methods share, whatever their types.
class RegistrationDriver {
public:
  /** Makes it run on this back end or throw. Auto, the default, lets Voxa choose. */
  void SetBackend(Backend backend);
  Backend GetBackend() const { return m_Backend; }

  /** What the last evaluation or level that succeeded did. A metric's transfers are those since Initialize().
   */
  RunReport GetLastRun() const { return m_LastRun; }

  /// A subclass may compute something else.
  virtual bool IsSubclassed() const = 0;

protected:
  explicit RegistrationDriver(itk::Object& object) : m_Object(object) {}
  virtual ~RegistrationDriver() = default;

  /// Calls `accelerated`, or else `stock` if that is asked for or the first throws NotAccelerated.
  void Drive(const std::function<RunReport(const BackendRequest&)>& accelerated,
             const std::function<void()>& stock) const;

  /// Calls `body`, and keeps the overrides out of it if this object was told to use ITK.
  void KeepInnerOnStock(const std::function<void()>& body) const;

  /// The next run is logged, even if it is like the last.
  void LogAgain() const { m_Logged.clear(); }

private:
  itk::Object& m_Object;
  Backend m_Backend = Backend::Auto;
  mutable RunReport m_LastRun;
  mutable std::string m_Logged;
};

} // namespace voxa::detail
