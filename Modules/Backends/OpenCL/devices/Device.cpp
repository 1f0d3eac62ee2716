#include "Backends/OpenCL/devices/Device.h"

#include "Backends/OpenCL/launches/Tuning.h"
#include "Core/IdleCache.h"

namespace voxa::detail::opencl {

Device::Device(FoundDevice device, std::string remark)
    : found(std::move(device)),
      startRemark(std::move(remark)),
      context(cl::Context(cl::Device(found.id))),
      compute(cl::CommandQueue(context, cl::Device(found.id))),
      upload(cl::CommandQueue(context, cl::Device(found.id))),
      download(cl::CommandQueue(context, cl::Device(found.id))),
      programs(context, found) {
  WatchForExit();
  if (!found.limits.sharesHostMemory) {
    IdleCache::Instance().Exempt(&bufferShelf, found.info.memoryBytes / kIdleShareOfDevice);
  }
}

Device::~Device() {
  if (!IsForkedChild()) {
    IdleCache::Instance().Exempt(&bufferShelf, 0);
  }
}

void Device::StartSharing() {
  m_Sharing = std::make_unique<Sharing>(context, found);
  sharing = m_Sharing.get();
}

void Device::Abandon() {
  isAbandoned = true;
  while (IdleCache::Instance().Evict(&bufferShelf) || IdleCache::Instance().Evict(&pinnedShelf)) {
  }
}

} // namespace voxa::detail::opencl
