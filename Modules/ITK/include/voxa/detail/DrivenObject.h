#pragma once

#include <itkLightObject.h>

#include <typeinfo>

#include "voxa/Backend.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/ItkGlobals.h"

namespace voxa::detail {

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
