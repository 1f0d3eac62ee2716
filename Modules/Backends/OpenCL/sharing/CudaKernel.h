#pragma once

#include <string>
#include <vector>

#include "Backends/OpenCL/launches/Launch.h"
#include "Backends/OpenCL/sharing/Sharing.h"

namespace voxa::detail::opencl {

/// An OpenCL kernel as loaded into CUDA's context. A GPU takes longer to change from one context to the other
/// than to run most filters, and launching there avoids that.
class CudaKernel {
public:
  CudaKernel(const Sharing& sharing, const std::string& ptx, const std::string& name)
      : m_Sharing(sharing), m_Kernel(sharing.Cuda().Load(ptx, name)) {}

  /// `addresses` has one entry for each of the launch's arguments, 0 for those passed by value.
  void Enqueue(const Launch& launch, std::vector<cuda::Address> addresses) const;

  /// The same on buffers that CUDA cannot reach, by way of copies. It is slow, and only serves to check the
  /// kernel.
  void EnqueueOnCopies(const cl::CommandQueue& queue, const Launch& launch,
                       const std::vector<cl::Buffer>& buffers) const;

private:
  const Sharing& m_Sharing;
  void* m_Kernel;
};

} // namespace voxa::detail::opencl
