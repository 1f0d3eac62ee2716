#include "voxa/Factory.h"

#include <itkVersion.h>

#include <set>
#include <string>

#include "voxa/detail/DrivenObject.h"

namespace voxa {
namespace detail {
namespace {

class Creator final : public itk::CreateObjectFunctionBase {
public:
  explicit Creator(const Override& entry) : m_Create(entry.create) {}
  itk::LightObject::Pointer CreateObject() override { return m_Create(); }

private:
  itk::LightObject::Pointer (*m_Create)();
};

class Factory final : public itk::ObjectFactoryBase {
public:
  const char* GetNameOfClass() const override { return kFactoryName; }
  const char* GetITKSourceVersion() const override { return ITK_SOURCE_VERSION; }
  const char* GetDescription() const override { return "Voxa's accelerated image filters"; }

  void Add(const std::vector<Override>& overrides) {
    for (const Override& entry : overrides) {
      if (m_Overridden.insert(entry.stock.name()).second) {
        const itk::CreateObjectFunctionBase::Pointer creator = new Creator(entry);
        creator->UnRegister();
        RegisterOverride(entry.stock.name(), entry.replacement.name(), GetDescription(), true, creator);
      }
    }
  }

private:
  std::set<std::string> m_Overridden;
};

/// ITK's list is the only record, since an application may empty it.
Factory* FindFactory() {
  for (itk::ObjectFactoryBase* factory : itk::ObjectFactoryBase::GetRegisteredFactories()) {
    if (auto* ours = dynamic_cast<Factory*>(factory)) {
      return ours;
    }
  }
  return nullptr;
}

} // namespace

void Register(const std::vector<Override>& overrides) {
  if (Factory* factory = FindFactory()) {
    factory->Add(overrides);
    return;
  }
  auto* factory = new Factory;
  factory->Add(overrides);
  // At the front, since ITK 5.4 has a factory of its own for the discrete Gaussian.
  itk::ObjectFactoryBase::RegisterFactory(factory,
                                          itk::ObjectFactoryEnums::InsertionPosition::INSERT_AT_FRONT);
  factory->UnRegister();
}

} // namespace detail

void UnregisterOverrides() {
  for (itk::ObjectFactoryBase* factory : itk::ObjectFactoryBase::GetRegisteredFactories()) {
    if (factory->GetNameOfClass() == std::string(detail::kFactoryName)) {
      itk::ObjectFactoryBase::UnRegisterFactory(factory);
    }
  }
}

std::optional<RunReport> FindLastRun(const itk::Object* object) {
  const auto* driver = dynamic_cast<const detail::ObjectDriver*>(object);
  const RunReport run = driver != nullptr ? driver->GetLastRun() : RunReport{};
  return run.backend != Backend::Auto ? std::optional(run) : std::nullopt;
}

} // namespace voxa
