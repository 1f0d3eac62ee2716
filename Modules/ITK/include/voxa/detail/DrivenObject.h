#pragma once

#include <itkObject.h>

#include <typeinfo>

#include "voxa/Backend.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/ItkGlobals.h"

namespace voxa::detail {

/// What Voxa's filters, metrics and registration methods share, whatever their types.
class ObjectDriver {
public:
  /** Makes it run on this back end or throw. Auto, the default, lets Voxa choose. */
  void SetBackend(Backend backend) {
    m_Backend = backend;
    m_Object.Modified();
  }
  Backend GetBackend() const { return m_Backend; }

  /** What the last run, evaluation or level that succeeded did. A metric's transfers are those since
   * Initialize(). */
  RunReport GetLastRun() const { return m_LastRun; }

  /// A subclass may compute something else. It may also touch pixels anywhere, so nothing is handed to it or
  /// from it on the device.
  virtual bool IsSubclassed() const = 0;

protected:
  explicit ObjectDriver(itk::Object& object) : m_Object(object) {}
  virtual ~ObjectDriver() = default;

  bool RanOnStock() const { return m_LastRun.backend == Backend::ITK; }

  itk::Object& m_Object;
  Backend m_Backend = Backend::Auto;
  mutable RunReport m_LastRun;
};

/// What each Voxa class TSelf adds to its stock class. TDriver is the part that does not depend on its types.
template <typename TSelf, typename TStock, typename TDriver>
class DrivenObject : private ItkThreadsStarter, public TStock, public TDriver {
public:
  using Self = TSelf;
  using Superclass = TStock;
  using Pointer = itk::SmartPointer<TSelf>;
  using ConstPointer = itk::SmartPointer<const TSelf>;

  static Pointer New() {
    Pointer object = TSelf::Construct();
    object->UnRegister();
    return object;
  }
  itk::LightObject::Pointer CreateAnother() const override { return New().GetPointer(); }
  Pointer Clone() const { return dynamic_cast<TSelf*>(this->InternalClone().GetPointer()); }

  bool IsSubclassed() const final { return typeid(*this) != typeid(TSelf); }

protected:
  DrivenObject() : TDriver(static_cast<TStock&>(*this)) {}

  void PrintSelf(std::ostream& stream, itk::Indent indent) const override {
    TStock::PrintSelf(stream, indent);
    stream << indent << "Backend: " << this->GetBackend() << '\n';
    stream << indent << "LastRun: " << this->GetLastRun().backend << ' ' << this->GetLastRun().device << '\n';
  }

  void RequireOwnClass() const {
    if (IsSubclassed()) {
      throw NotAccelerated("it is a subclass");
    }
  }
};

} // namespace voxa::detail
