#pragma once

#include "voxa/detail/FilterDriver.h"
#include "voxa/detail/ImageAccess.h"

namespace voxa::detail {

/// What each Voxa filter TSelf adds to its stock class, whether or not that has an output image.
template <typename TSelf, typename TStock>
class DrivenFilter : public DrivenObject<TSelf, TStock, FilterDriver> {
public:
  void UpdateOutputData(itk::DataObject* output) override {
    this->DriveUpdate([&] { TStock::UpdateOutputData(output); }); // NOLINT(bugprone-parent-virtual-call)
  }

protected:
  DrivenFilter() = default;

  static NotAccelerated UnknownTypes() {
    return NotAccelerated{"its pixel types, dimension or image classes are not accelerated"};
  }
};

} // namespace voxa::detail
