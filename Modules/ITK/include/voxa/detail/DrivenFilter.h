#pragma once

#include <typeinfo>

#include "voxa/Backend.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/FilterDriver.h"
#include "voxa/detail/ImageAccess.h"
#include "voxa/detail/ItkGlobals.h"

namespace voxa::detail {

/// What each Voxa class TSelf adds to its stock class, whether or not that has an output image.
template <typename TSelf, typename TStock>
class DrivenFilter : private ItkThreadsStarter, public TStock, public FilterDriver {
public:
  using Self = TSelf;
  using Superclass = TStock;
  using Pointer = itk::SmartPointer<TSelf>;
  using ConstPointer = itk::SmartPointer<const TSelf>;

  static Pointer New() {
    Pointer filter = TSelf::Construct();
    filter->UnRegister();
    return filter;
  }
  itk::LightObject::Pointer CreateAnother() const override { return New().GetPointer(); }
  Pointer Clone() const { return dynamic_cast<TSelf*>(this->InternalClone().GetPointer()); }

  void UpdateOutputData(itk::DataObject* output) override {
    DriveUpdate([&] { TStock::UpdateOutputData(output); });
  }

protected:
  DrivenFilter() : FilterDriver(static_cast<TStock&>(*this)) {}

  void PrintSelf(std::ostream& stream, itk::Indent indent) const override {
    TStock::PrintSelf(stream, indent);
    PrintBackend(stream, indent);
  }

  static NotAccelerated UnknownTypes() {
    return NotAccelerated{"its pixel types, dimension or image classes are not accelerated"};
  }

private:
  bool IsSubclassed() const final { return typeid(*this) != typeid(TSelf); }
};

} // namespace voxa::detail
