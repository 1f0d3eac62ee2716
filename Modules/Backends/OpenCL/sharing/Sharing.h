#pragma once

#include <mutex>

#include "Backends/OpenCL/devices/Api.h"
#include "Backends/OpenCL/devices/Platforms.h"
#include "Backends/OpenCL/launches/Record.h"
#include "Backends/OpenCL/sharing/Cuda.h"

/// Memory that CUDA allocates and OpenCL imports, through cl_khr_external_memory. NVIDIA does not document
/// that the two fit together, so a self-test tries it. Besides DeviceError, the functions throw cl::Error.
namespace voxa::detail::opencl {

/// Whether this is CUDA's device of that number.
bool IsCudaDevice(const FoundDevice& device, int ordinal);

/// CUDA's number for the device. Throws DeviceError if it has none, or if the driver cannot import memory.
int FindCudaOrdinal(const FoundDevice& device);

/// The two APIs' views of one device.
class Sharing {
public:
  /// The context must outlive this.
  Sharing(const cl::Context& context, const FoundDevice& device);

  const cuda::Context& Cuda() const { return m_Cuda; }

private:
  friend class SharedMemory;
  using Create = cl_mem(CL_API_CALL*)(cl_context, const cl_ulong*, cl_mem_flags, std::size_t, void*, cl_int*);
  using HandOver = cl_int(CL_API_CALL*)(cl_command_queue, cl_uint, const cl_mem*, cl_uint, const cl_event*,
                                        cl_event*);

  cl::Buffer Import(const cuda::Allocation& allocation) const;

  const cl::Context& m_Context;
  cl_device_id m_Device;
  cuda::Context m_Cuda;
  Create m_Create;
  HandOver m_Acquire;
  HandOver m_Release;
};

/// One block, which either API holds at a time. It begins with CUDA. Asking for its buffer or its address
/// hands it over, once the other API's work is done. That is what `queue` has, or CUDA's legacy default
/// stream.
class SharedMemory {
public:
  /// The queue must outlive this.
  SharedMemory(const Sharing& sharing, const cl::CommandQueue& queue, std::size_t bytes);
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory();

  const cl::Buffer& Buffer();
  cuda::Address Address();

  /// The address, for work that Voxa does not see, on any stream. That may go on after its owner has let the
  /// block go.
  cuda::Address Lend();

  /// Makes it stand for these bytes of CUDA's, which must not change meanwhile. Address() gives theirs, and
  /// nothing may be written there. They are only copied once anything else is asked for.
  void StandFor(cuda::Address source, std::size_t bytes);

  /// Makes that copy now, and waits for it.
  void Detach();

  /// Its contents are no longer needed.
  void Forget();

  bool IsWithCuda();

private:
  enum class Holder { OpenCL, Cuda, Borrower };

  /// The mutex must be held for these.
  void CopySource();
  void GiveTo(Holder holder);

  const Sharing& m_Sharing;
  const cl::CommandQueue& m_Queue;
  cuda::Allocation m_Allocation;
  Lasting<cl::Buffer> m_Buffer;
  std::mutex m_Mutex;
  Holder m_Holder = Holder::Cuda;
  cuda::Address m_Source = 0; ///< What it stands for, if anything.
  std::size_t m_SourceBytes = 0;
};

/// Passes values from CUDA to OpenCL and back. The verdict has an outcome.
Record TestSharing(const cl::Context& context, const FoundDevice& device);

} // namespace voxa::detail::opencl
