#include "Backends/OpenCL/sharing/Sharing.h"

#include <array>
#include <numeric>
#include <vector>

#include "Backends/OpenCL/devices/Helper.h"
#include "Core/DeviceErrors.h"

namespace voxa::detail::opencl {
namespace {

// Of cl_khr_device_uuid and cl_khr_external_memory, which older headers lack.
constexpr cl_device_info kDeviceUuid = 0x106A;
constexpr cl_ulong kDeviceList = 0x2051;
constexpr cl_ulong kOpaqueDescriptor = 0x2060;

template <typename Function>
Function Required(void* function, const char* name) {
  if (function == nullptr) {
    throw DeviceError(std::string("OpenCL lacks ") + name);
  }
  return reinterpret_cast<Function>(function);
}

template <typename Function>
Function ExtensionFunction(cl_device_id device, const char* name) {
  cl_platform_id platform = nullptr;
  clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), static_cast<void*>(&platform), nullptr);
  return Required<Function>(clGetExtensionFunctionAddressForPlatform(platform, name), name);
}

void RequireSuccess(cl_int status, const char* call) {
  if (status != CL_SUCCESS) {
    throw cl::Error(status, call);
  }
}

/// It came with OpenCL 3.0, so linking it would rule out older loaders.
constexpr const char* kCreateBuffer = "clCreateBufferWithProperties";

} // namespace

bool IsCudaDevice(const FoundDevice& device, int ordinal) {
  cuda::Uuid uuid{};
  return clGetDeviceInfo(device.id, kDeviceUuid, sizeof uuid, uuid.data(), nullptr) == CL_SUCCESS &&
         uuid == cuda::UuidOf(ordinal);
}

int FindCudaOrdinal(const FoundDevice& device) {
  const std::string extensions = cl::Device(device.id).getInfo<CL_DEVICE_EXTENSIONS>();
  if (extensions.find("cl_khr_external_memory_opaque_fd") == std::string::npos) {
    throw DeviceError("the OpenCL driver of " + device.info.name + " cannot import memory");
  }
  for (int ordinal = 0; ordinal < cuda::CountDevices(); ++ordinal) {
    if (IsCudaDevice(device, ordinal)) {
      return ordinal;
    }
  }
  throw DeviceError("CUDA does not list " + device.info.name);
}

Sharing::Sharing(const cl::Context& context, const FoundDevice& device)
    : m_Context(context),
      m_Device(device.id),
      m_Cuda(FindCudaOrdinal(device)),
      m_Create(Required<Create>(FindFunction(nullptr, kCreateBuffer), kCreateBuffer)),
      m_Acquire(ExtensionFunction<HandOver>(device.id, "clEnqueueAcquireExternalMemObjectsKHR")),
      m_Release(ExtensionFunction<HandOver>(device.id, "clEnqueueReleaseExternalMemObjectsKHR")) {}

cl::Buffer Sharing::Import(const cuda::Allocation& allocation) const {
  const int descriptor = allocation.Export();
  const std::array<cl_ulong, 6> properties = {kOpaqueDescriptor,
                                              static_cast<cl_ulong>(descriptor),
                                              kDeviceList,
                                              reinterpret_cast<cl_ulong>(m_Device),
                                              0,
                                              0};
  cl_int status = CL_SUCCESS;
  cl_mem buffer =
      m_Create(m_Context(), properties.data(), CL_MEM_READ_WRITE, allocation.Bytes(), nullptr, &status);
  if (status != CL_SUCCESS) {
    CloseDescriptor(descriptor); // Otherwise the driver has taken it over.
  }
  RequireSuccess(status, kCreateBuffer);
  return cl::Buffer(buffer);
}

SharedMemory::SharedMemory(const Sharing& sharing, const cl::CommandQueue& queue, std::size_t bytes)
    : m_Sharing(sharing),
      m_Queue(queue),
      m_Allocation(sharing.Cuda(), bytes),
      m_Buffer(sharing.Import(m_Allocation)) {}

SharedMemory::~SharedMemory() {
  try {
    if (m_Holder != Holder::OpenCL && !IsExiting() && !IsForkedChild()) {
      m_Sharing.Cuda().Finish();
    }
  } catch (const DeviceError&) {
    // A context that has failed runs nothing more.
  }
}

const cl::Buffer& SharedMemory::Buffer() {
  const std::lock_guard lock(m_Mutex);
  CopySource();
  GiveTo(Holder::OpenCL);
  return m_Buffer;
}

cuda::Address SharedMemory::Address() {
  const std::lock_guard lock(m_Mutex);
  if (m_Source != 0) {
    return m_Source;
  }
  GiveTo(Holder::Cuda);
  return m_Allocation.GetAddress();
}

cuda::Address SharedMemory::Lend() {
  const std::lock_guard lock(m_Mutex);
  CopySource();
  GiveTo(Holder::Borrower);
  return m_Allocation.GetAddress();
}

void SharedMemory::StandFor(cuda::Address source, std::size_t bytes) {
  const std::lock_guard lock(m_Mutex);
  m_Source = source;
  m_SourceBytes = bytes;
}

void SharedMemory::Detach() {
  const std::lock_guard lock(m_Mutex);
  CopySource();
}

void SharedMemory::Forget() {
  StandFor(0, 0);
}

bool SharedMemory::IsWithCuda() {
  const std::lock_guard lock(m_Mutex);
  return m_Holder != Holder::OpenCL || m_Source != 0;
}

void SharedMemory::CopySource() {
  if (m_Source != 0) {
    GiveTo(Holder::Cuda);
    m_Sharing.Cuda().Copy(m_Source, m_Allocation.GetAddress(), m_SourceBytes);
    m_Source = 0;
  }
}

void SharedMemory::GiveTo(Holder holder) {
  if (holder == m_Holder) {
    return;
  }
  if (m_Holder == Holder::OpenCL) {
    RequireSuccess(m_Sharing.m_Release(m_Queue(), 1, &m_Buffer(), 0, nullptr, nullptr),
                   "clEnqueueReleaseExternalMemObjectsKHR");
    m_Queue.finish();
  } else {
    m_Holder == Holder::Cuda ? m_Sharing.Cuda().FinishStream() : m_Sharing.Cuda().Finish();
  }
  if (holder == Holder::OpenCL) {
    RequireSuccess(m_Sharing.m_Acquire(m_Queue(), 1, &m_Buffer(), 0, nullptr, nullptr),
                   "clEnqueueAcquireExternalMemObjectsKHR");
  }
  m_Holder = holder;
}

Record TestSharing(const cl::Context& context, const FoundDevice& device) try {
  std::vector<std::uint32_t> values(3 << 18); // It spans two of CUDA's pages.
  std::iota(values.begin(), values.end(), 1);
  const std::size_t bytes = values.size() * sizeof(std::uint32_t);
  const Sharing sharing(context, device);
  const cl::CommandQueue queue(context, cl::Device(device.id));
  SharedMemory from(sharing, queue, bytes);
  SharedMemory to(sharing, queue, bytes);
  from.Buffer(); // So that it is handed over both ways.
  sharing.Cuda().Write(values.data(), from.Address(), bytes);
  queue.enqueueCopyBuffer(from.Buffer(), to.Buffer(), 0, 0, bytes);
  std::vector<std::uint32_t> results(values.size());
  sharing.Cuda().Read(to.Address(), results.data(), bytes);
  if (results != values) {
    return {{"outcome", outcome::kWrong}, {"message", "the values did not come back"}};
  }
  return {{"outcome", outcome::kDone}};
} catch (const DeviceError& error) {
  return {{"outcome", outcome::kRefused}, {"message", error.what()}};
}

} // namespace voxa::detail::opencl
