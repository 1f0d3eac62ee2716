#include "voxa/detail/Residence.h"

#include <itkMetaDataObject.h>

#include <algorithm>
#include <array>
#include <utility>

#include "ITK/Exceptions.h"
#include "voxa/detail/ApplicationThreads.h"
#include "voxa/detail/Executor.h"

namespace voxa::detail {
namespace {

thread_local std::vector<const itk::DataObject*>* t_Pulled = nullptr;

} // namespace

std::shared_ptr<Residence> Residence::Of(itk::Object* container) {
  constexpr const char* kKey = "voxa::Residence";
  std::shared_ptr<Residence> residence;
  if (container == nullptr || !itk::ExposeMetaData(container->GetMetaDataDictionary(), kKey, residence)) {
    residence = std::make_shared<Residence>();
    if (container != nullptr) {
      itk::EncapsulateMetaData(container->GetMetaDataDictionary(), kKey, residence);
    }
  }
  return residence;
}

Array Residence::Get(const ImagePort& image) {
  const std::lock_guard lock(m_Mutex);
  Check(image);
  if (HasCopy() && m_Volume.host.Bytes() != image.buffered.Bytes()) { // The regions were set anew.
    Refresh(m_Volume, UnpooledThreads());
    m_Volume = {};
    Publish();
  }
  return {image.buffered, m_Volume.device, m_Volume.hostIsStale};
}

void Residence::Set(const ImagePort& image, const Array& volume) {
  const std::lock_guard lock(m_Mutex);
  m_Volume = volume;
  m_ContainerTime = image.containerTime;
  Publish();
}

Array Residence::Peek() {
  const std::lock_guard lock(m_Mutex);
  return m_Volume;
}

void Residence::Upload(const ImagePort& image) {
  Array volume = Get(image);
  if (!volume.device && !volume.hostIsStale) {
    TryUpload(volume, ApplicationThreads());
    Set(image, volume);
  }
}

void Residence::Download(const ImagePort& image) {
  // This may be one of the pool's threads, with the others waiting on the lock, so the pool cannot help.
  const std::lock_guard lock(m_Mutex);
  Check(image);
  if (m_Volume.hostIsStale) {
    Refresh(m_Volume, UnpooledThreads());
  }
  Publish();
}

void Residence::Distrust() {
  if (m_State == State::Both) {
    Discard();
  }
}

void Residence::Discard() {
  const std::lock_guard lock(m_Mutex);
  m_Volume = {};
  Publish();
}

void Residence::Check(const ImagePort& image) {
  // The only copy outlives a mere touch of the container, but must never be written to another buffer.
  const bool isSameBuffer =
      m_Volume.host.host == image.buffered.host && m_Volume.host.Bytes() <= image.containerBytes;
  if (!isSameBuffer || (!m_Volume.hostIsStale && m_ContainerTime != image.containerTime)) {
    m_Volume = {};
    Publish();
  }
}

void Residence::Publish() {
  m_State = m_Volume.hostIsStale ? State::DeviceOnly : m_Volume.device ? State::Both : State::HostOnly;
}

ResidentImage::Pull::Pull(std::vector<const itk::DataObject*> images)
    : m_Images(std::move(images)), m_Outer(std::exchange(t_Pulled, &m_Images)) {}

ResidentImage::Pull::~Pull() {
  t_Pulled = m_Outer;
}

bool ResidentImage::Pull::Claim(const itk::DataObject* image) {
  if (t_Pulled == nullptr) {
    return false;
  }
  const auto pulled = std::find(t_Pulled->begin(), t_Pulled->end(), image);
  return pulled != t_Pulled->end() && std::exchange(*pulled, nullptr) != nullptr;
}

Residence* ResidentImage::ResidenceOf(const itk::DataObject* image) {
  if (image == nullptr || std::string_view(image->GetNameOfClass()) == "Image") {
    return nullptr;
  }
  // A cast takes long beside a small filter, and moves the pointer as far in each object of one class.
  thread_local std::array<std::pair<const std::type_info*, std::ptrdiff_t>, 4> recent;
  const auto* const address = reinterpret_cast<const std::byte*>(image);
  for (const auto& [type, offset] : recent) {
    if (type == &typeid(*image)) {
      return reinterpret_cast<const ResidentImage*>(address + offset)->m_Residence.get();
    }
  }
  const auto* resident = dynamic_cast<const ResidentImage*>(image);
  if (resident == nullptr) {
    return nullptr;
  }
  std::rotate(recent.begin(), recent.end() - 1, recent.end());
  recent.front() = {&typeid(*image), reinterpret_cast<const std::byte*>(resident) - address};
  return resident->m_Residence.get();
}

void ResidentImage::BindTo(itk::Object* container) const {
  if (container != m_Container) {
    m_Residence->Distrust(); // Whoever keeps the old container may now edit it unseen.
    m_Residence = Residence::Of(container);
    m_Container = container;
  }
}

void ResidentImage::SendPixels() {
  WithItkExceptions("GPUImage", [&] {
    if (const std::optional<ImagePort> port = GetPort()) {
      if (const std::string fault = port->FindFault(port->buffered.box); !fault.empty()) {
        throw Error("the image " + fault);
      }
      m_Residence->Upload(*port);
    }
  });
}

void ResidentImage::FetchPixels() const {
  WithItkExceptions("GPUImage", [&] { m_Residence->Download(GetPort().value()); });
}

bool ResidentImage::HasTrustedCopy() const {
  return m_Residence->HasCopy() && m_Residence->Get(GetPort().value()).device != nullptr;
}

} // namespace voxa::detail
