// Series from and to CUDA's memory, as DLPack describes it.

#include <nanobind/stl/vector.h>

#include "Arrays.h"
#include "Backends/OpenCL/CudaExchange.h"
#include "voxa/detail/Error.h"

namespace voxa::detail::python {
namespace {

using CudaTensor = nb::ndarray<nb::ro, nb::device::cuda>;
using LentTensor = nb::ndarray<nb::array_api>;

bool IsDense(const CudaTensor& tensor) {
  std::int64_t stride = 1;
  for (std::size_t axis = tensor.ndim(); axis-- > 0; stride *= tensor.shape_ptr()[axis]) {
    if (tensor.shape(axis) > 1 && tensor.stride(axis) != stride) {
      return false;
    }
  }
  return true;
}

/// The tensor's volumes follow each other.
SharedSeries TakeFromCuda(const CudaTensor& tensor, PixelType type, int components, const Extent& size,
                          bool copies) {
  if (!IsDense(tensor)) {
    throw DeviceError("its library did not give it in C order");
  }
  const nb::gil_scoped_release withoutGil;
  Volume shape{{type, components}, {{}, size}};
  auto address = reinterpret_cast<std::uintptr_t>(tensor.data());
  SharedSeries series;
  for (auto left = static_cast<std::int64_t>(tensor.nbytes() / shape.Bytes()); left > 0;
       left -= shape.batch) {
    shape.batch = std::min(left, MostMembers(shape.box));
    series.arrays.push_back(
        {shape, opencl::TakeFromCuda(tensor.device_id(), address, shape.Bytes(), copies), true});
    address += shape.Bytes();
  }
  return series;
}

nb::dlpack::dtype DtypeOf(PixelType type) {
  return VisitPixelType(type, [](auto zero) { return nb::dtype<decltype(zero)>(); });
}

/// A tensor for each array. A single one has `shape`, and several are flat.
std::vector<LentTensor> LendToCuda(const SharedSeries& series, int ordinal, std::vector<std::size_t> shape) {
  std::vector<LentTensor> tensors;
  for (const Array& array : series.arrays) {
    if (!array.device) {
      throw DeviceError("the result is not on the device");
    }
    const PixelType type = array.host.format.type;
    auto block = [&] {
      const nb::gil_scoped_release withoutGil;
      return std::make_unique<opencl::CudaBlock>(
          opencl::LendToCuda(ordinal, array.device, array.host.Bytes()));
    }();
    const nb::capsule owner(block.get(),
                            [](void* owned) noexcept { delete static_cast<opencl::CudaBlock*>(owned); });
    if (series.arrays.size() > 1) {
      shape = {array.host.Bytes() / Traits(type).bytes};
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): CUDA's addresses are integers.
    tensors.emplace_back(reinterpret_cast<void*>(block.release()->address), shape.size(), shape.data(), owner,
                         nullptr, DtypeOf(type), nb::device::cuda::value, ordinal);
  }
  return tensors;
}

} // namespace

void BindTensors(nb::module_& module) {
  module.def("find_cuda_device", opencl::FindCudaDevice, nb::call_guard<nb::gil_scoped_release>());
  module.def("take_from_cuda", TakeFromCuda, nb::arg("tensor").noconvert(), nb::arg("type"),
             nb::arg("components"), nb::arg("size"), nb::arg("copies"));
  module.def("lend_to_cuda", LendToCuda);
}

} // namespace voxa::detail::python
