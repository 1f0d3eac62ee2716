#include "Backends/OpenCL/sharing/CudaKernel.h"

#include <memory>

namespace voxa::detail::opencl {

void CudaKernel::Enqueue(const Launch& launch, std::vector<cuda::Address> addresses) const {
  std::vector<void*> arguments(addresses.size());
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    // CUDA only reads them.
    arguments[index] = addresses[index] != 0 ? static_cast<void*>(&addresses[index])
                                             : const_cast<char*>(launch.arguments[index].bytes.data());
  }
  m_Sharing.Cuda().Launch(m_Kernel, launch.groups, launch.members, launch.threads, arguments.data());
  for (Launch::Stage stage : launch.laterStages) {
    arguments.back() = &stage.name;
    m_Sharing.Cuda().Launch(m_Kernel, stage.groups, launch.members, launch.threads, arguments.data());
  }
}

void CudaKernel::EnqueueOnCopies(const cl::CommandQueue& queue, const Launch& launch,
                                 const std::vector<cl::Buffer>& buffers) const {
  std::vector<std::unique_ptr<SharedMemory>> copies(buffers.size());
  std::vector<cuda::Address> addresses(buffers.size());
  for (std::size_t index = 0; index < buffers.size(); ++index) {
    if (buffers[index]() != nullptr) {
      const std::size_t bytes = buffers[index].getInfo<CL_MEM_SIZE>();
      copies[index] = std::make_unique<SharedMemory>(m_Sharing, queue, bytes);
      queue.enqueueCopyBuffer(buffers[index], copies[index]->Buffer(), 0, 0, bytes);
      addresses[index] = copies[index]->Address();
    }
  }
  Enqueue(launch, addresses);
  for (std::size_t index = 0; index < buffers.size(); ++index) {
    if (copies[index]) {
      queue.enqueueCopyBuffer(copies[index]->Buffer(), buffers[index], 0, 0,
                              buffers[index].getInfo<CL_MEM_SIZE>());
    }
  }
  queue.finish();
}

} // namespace voxa::detail::opencl
