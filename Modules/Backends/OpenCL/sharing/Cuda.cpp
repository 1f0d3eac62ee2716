#include "Backends/OpenCL/sharing/Cuda.h"

#include <string>

#include "Core/DeviceErrors.h"
#include "Core/System.h"
#include "voxa/detail/Box.h"

namespace voxa::detail::cuda {
namespace {

// The driver's constants and structs, so that building needs none of its headers.
constexpr int kOutOfMemory = 2;
constexpr int kPosixDescriptor = 1;
constexpr std::uintptr_t kLegacyStream = 1;
constexpr std::uint64_t kNoFlags = 0;

struct Location {
  int type = 1; ///< A device.
  int ordinal = 0;
};

struct AllocationProperties {
  int type = 1; ///< It cannot migrate.
  int handleTypes = kPosixDescriptor;
  Location location;
  void* windowsAttributes = nullptr;
  std::array<unsigned char, 8> flags{};
};

struct Access {
  Location location;
  int flags = 3; ///< Reading and writing.
};

/// A function of the driver. Each returns 0 or an error.
template <typename... Arguments>
class Function {
public:
  explicit Function(const char* name)
      : m_Name(name), m_Pointer(reinterpret_cast<int (*)(Arguments...)>(FindFunction("libcuda.so.1", name))) {
    if (m_Pointer == nullptr) {
      throw NoDevice(std::string("CUDA's driver is not installed, or lacks ") + name);
    }
  }

  void operator()(Arguments... arguments) const {
    const int status = m_Pointer(arguments...);
    if (status == kOutOfMemory) {
      throw OutOfDeviceMemory(std::string(m_Name) + " found no room on the device");
    }
    if (status != 0) {
      throw DeviceFailure(std::string(m_Name) + " failed with CUDA's error " + std::to_string(status));
    }
  }

  /// For destructors, which can do nothing about a failure.
  void Try(Arguments... arguments) const noexcept { m_Pointer(arguments...); }

private:
  const char* m_Name;
  int (*m_Pointer)(Arguments...);
};

struct Driver {
  Driver() { Function<unsigned>("cuInit")(0); }

  Function<int*> countDevices{"cuDeviceGetCount"};
  Function<int*, int> getDevice{"cuDeviceGet"};
  Function<Uuid*, int> getUuid{"cuDeviceGetUuid_v2"};
  Function<void**, int> retainContext{"cuDevicePrimaryCtxRetain"};
  Function<void*> pushContext{"cuCtxPushCurrent_v2"};
  Function<void**> popContext{"cuCtxPopCurrent_v2"};
  Function<> finishContext{"cuCtxSynchronize"};
  Function<std::uintptr_t> finishStream{"cuStreamSynchronize"};
  Function<Address, Address, std::size_t, std::uintptr_t> copy{"cuMemcpyDtoDAsync_v2"};
  Function<Address, const void*, std::size_t> write{"cuMemcpyHtoD_v2"};
  Function<void*, Address, std::size_t> read{"cuMemcpyDtoH_v2"};
  Function<void**, const void*> loadModule{"cuModuleLoadData"};
  Function<void**, void*, const char*> getKernel{"cuModuleGetFunction"};
  Function<void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, std::uintptr_t,
           void**, void**>
      launch{"cuLaunchKernel"};
  Function<std::size_t*, const AllocationProperties*, int> getGranularity{"cuMemGetAllocationGranularity"};
  Function<std::uint64_t*, std::size_t, const AllocationProperties*, std::uint64_t> create{"cuMemCreate"};
  Function<Address*, std::size_t, std::size_t, Address, std::uint64_t> reserve{"cuMemAddressReserve"};
  Function<Address, std::size_t, std::size_t, std::uint64_t, std::uint64_t> map{"cuMemMap"};
  Function<Address, std::size_t, const Access*, std::size_t> setAccess{"cuMemSetAccess"};
  Function<int*, std::uint64_t, int, std::uint64_t> exportHandle{"cuMemExportToShareableHandle"};
  Function<Address, std::size_t> unmap{"cuMemUnmap"};
  Function<Address, std::size_t> freeAddress{"cuMemAddressFree"};
  Function<std::uint64_t> release{"cuMemRelease"};
};

const Driver& TheDriver() {
  static const Driver driver;
  return driver;
}

int DeviceAt(int ordinal) {
  int device = 0;
  TheDriver().getDevice(&device, ordinal);
  return device;
}

/// Makes a context this thread's, and then gives the thread its own back.
class Current {
public:
  explicit Current(void* context) { m_Driver.pushContext(context); }
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current() {
    void* popped = nullptr;
    m_Driver.popContext.Try(&popped);
  }

  const Driver* operator->() const { return &m_Driver; }

private:
  const Driver& m_Driver = TheDriver();
};

} // namespace

int CountDevices() {
  int count = 0;
  TheDriver().countDevices(&count);
  return count;
}

Uuid UuidOf(int ordinal) {
  Uuid uuid{};
  TheDriver().getUuid(&uuid, DeviceAt(ordinal));
  return uuid;
}

Context::Context(int ordinal) : m_Ordinal(ordinal) {
  TheDriver().retainContext(&m_Handle, DeviceAt(ordinal));
  WatchForExit();
}

void Context::Copy(Address from, Address to, std::size_t bytes) const {
  const Current driver(m_Handle);
  driver->copy(to, from, bytes, kLegacyStream);
  driver->finishStream(kLegacyStream);
}

void Context::Write(const void* from, Address to, std::size_t bytes) const {
  const Current driver(m_Handle);
  driver->write(to, from, bytes);
  driver->finishStream(kLegacyStream);
}

void Context::Read(Address from, void* to, std::size_t bytes) const {
  Current(m_Handle)->read(to, from, bytes);
}

void* Context::Load(const std::string& ptx, const std::string& name) const {
  const Current driver(m_Handle);
  void* module = nullptr;
  driver->loadModule(&module, ptx.c_str());
  void* kernel = nullptr;
  driver->getKernel(&kernel, module, name.c_str());
  return kernel;
}

void Context::Launch(void* kernel, std::size_t groups, std::size_t members, std::size_t threads,
                     void** arguments) const {
  Current(m_Handle)->launch(kernel, groups, members, 1, threads, 1, 1, 0, kLegacyStream, arguments, nullptr);
}

void Context::FinishStream() const {
  Current(m_Handle)->finishStream(kLegacyStream);
}

void Context::Finish() const {
  Current(m_Handle)->finishContext();
}

Allocation::Allocation(const Context& context, std::size_t leastBytes) : m_Context(context) {
  const Current driver(context.m_Handle);
  AllocationProperties properties;
  properties.location.ordinal = context.m_Ordinal;
  std::size_t granularity = 1;
  driver->getGranularity(&granularity, &properties, 0);
  m_Bytes = RoundUp(static_cast<std::int64_t>(leastBytes), static_cast<std::int64_t>(granularity));
  driver->create(&m_Handle, m_Bytes, &properties, kNoFlags);
  try {
    driver->reserve(&m_Address, m_Bytes, 0, 0, kNoFlags);
    driver->map(m_Address, m_Bytes, 0, m_Handle, kNoFlags);
    const Access access{properties.location};
    driver->setAccess(m_Address, m_Bytes, &access, 1);
  } catch (const DeviceError&) {
    Free();
    throw;
  }
}

Allocation::~Allocation() {
  if (!IsExiting() && !IsForkedChild()) {
    Free();
  }
}

int Allocation::Export() const {
  int descriptor = -1;
  Current(m_Context.m_Handle)->exportHandle(&descriptor, m_Handle, kPosixDescriptor, kNoFlags);
  return descriptor;
}

// NOLINTNEXTLINE(bugprone-exception-escape): the driver was loaded for the constructor.
void Allocation::Free() noexcept {
  const Driver& driver = TheDriver();
  if (m_Address != 0) {
    driver.unmap.Try(m_Address, m_Bytes);
    driver.freeAddress.Try(m_Address, m_Bytes);
  }
  driver.release.Try(m_Handle);
}

} // namespace voxa::detail::cuda
