#pragma once

#include <itkObjectFactoryBase.h>
#include <itkProcessObject.h>

#include <optional>
#include <typeinfo>
#include <vector>

#include "voxa/Backend.h"

namespace voxa {
namespace detail {

/// Has ITK's factory make a Voxa class in place of a stock one.
struct Override {
  const std::type_info& stock;
  const std::type_info& replacement;
  itk::LightObject::Pointer (*create)();

  template <typename TFilter>
  static Override Of() {
    return {typeid(typename TFilter::Superclass), typeid(TFilter),
            []() -> itk::LightObject::Pointer { return TFilter::New().GetPointer(); }};
  }
};

void Register(const std::vector<Override>& overrides);

/// The class name of each of Voxa's factories, the plug-in's included.
inline constexpr const char* kFactoryName = "VoxaFactory";

} // namespace detail

/** Makes `itk::XImageFilter<...>::New()` return the Voxa filter, for every filter and the usual image types.
 * Link Voxa::Overrides for this function. Like all changes to ITK's factories, call it while no other thread
 * is making ITK objects. Calling it again changes nothing. */
void RegisterOverrides();

/** The same for one instantiation of a Voxa filter. */
template <typename TFilter>
void RegisterOverride() {
  detail::Register({detail::Override::Of<TFilter>()});
}

/** Undoes both. Filters that exist already stay Voxa's. */
void UnregisterOverrides();

/** The last run of a filter, a metric or a registration method, if it is Voxa's and has run. */
std::optional<RunReport> FindLastRun(const itk::Object* object);

} // namespace voxa
