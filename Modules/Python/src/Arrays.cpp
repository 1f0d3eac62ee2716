// NumPy's arrays as the front end's, and the series that are made of them.

#include "Arrays.h"

#include <algorithm>

#include "Core/StridedCopy.h"
#include "Core/System.h"
#include "RunOptions.h"
#include "voxa/detail/ApplicationThreads.h"
#include "voxa/detail/HostMemory.h"

namespace voxa::detail::python {
namespace {

using AnyArray = nb::ndarray<nb::ro, nb::device::cpu>;

struct ArrayMemory : Memory {
  explicit ArrayMemory(AnyArray held) : array(std::move(held)) {}
  AnyArray array;
};

/// `spatial` has the array's spatial axes from x on. Of the others, the last may hold components.
void MakeView(StridedArray* self, const AnyArray& array, SampleType type,
              const std::vector<std::size_t>& spatial, bool hasComponents) {
  new (self) StridedArray{type, static_cast<std::byte*>(const_cast<void*>(array.data())),
                          std::make_shared<ArrayMemory>(array)};
  const auto axisAt = [&](std::size_t axis) {
    return StridedArray::Axis{array.shape_ptr()[axis], array.stride(axis)};
  };
  std::transform(spatial.begin(), spatial.end(), std::back_inserter(self->spatial), axisAt);
  for (std::size_t axis = array.ndim(); axis-- > 0;) {
    if (std::find(spatial.begin(), spatial.end(), axis) == spatial.end()) {
      (hasComponents && axis + 1 == array.ndim() ? self->components : self->channels).push_back(axisAt(axis));
    }
  }
}

/// Voxa's own memory spares the page faults, which cost more than most filters.
nb::ndarray<nb::numpy, std::uint8_t> Allocate(std::int64_t bytes) {
  auto volume = std::make_unique<Volume>(AllocateHostVolume({PixelType::UInt8}, {{}, {bytes, 1, 1}}));
  const nb::capsule owner(volume.get(), [](void* owned) noexcept { delete static_cast<Volume*>(owned); });
  return {volume.release()->host, {static_cast<std::size_t>(bytes)}, owner};
}

/// Both have one shape and one type.
void CopyDense(const AnyArray& from, const nb::ndarray<nb::c_contig, nb::device::cpu>& to) {
  std::vector<std::int64_t> sizes(from.shape_ptr(), from.shape_ptr() + from.ndim());
  std::vector<std::int64_t> strides(from.stride_ptr(), from.stride_ptr() + from.ndim());
  std::reverse(sizes.begin(), sizes.end());
  std::reverse(strides.begin(), strides.end());
  const nb::gil_scoped_release withoutGil;
  CopyStrided(sizes, from.itemsize(), static_cast<const std::byte*>(from.data()), strides,
              static_cast<std::byte*>(to.data()), ThreadsOfThisCaller());
}

bool IsOnDevice(const SharedSeries& series) {
  return std::all_of(series.arrays.begin(), series.arrays.end(),
                     [](const Array& array) { return array.hostIsStale; });
}

} // namespace

Threads ThreadsOfThisCaller() {
  thread_local const Threads kept = ApplicationThreads();
  return IsForkedChild() ? ApplicationThreads() : kept;
}

void BindArrays(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> withoutGil;
  // A conversion would be a silent copy, and what is written to it would be lost.
  const auto array = nb::arg("array").noconvert();
  nb::class_<StridedArray>(module, "StridedArray")
      .def("__init__", MakeView, array, nb::arg("type"), nb::arg("spatial"), nb::arg("has_components"));
  nb::class_<SharedSeries>(module, "Series")
      .def_static(
          "of",
          [](const StridedArray& source, const Extent& start) {
            return SharedSeries{ToSeries(source, ThreadsOfThisCaller(), start)};
          },
          withoutGil)
      .def_prop_ro("type", [](const SharedSeries& self) { return self.arrays[0].host.format.type; })
      .def_prop_ro("has_components",
                   [](const SharedSeries& self) { return self.arrays[0].host.format.components > 1; })
      .def_prop_ro(
          "is_one_volume",
          [](const SharedSeries& self) { return self.arrays.size() == 1 && self.arrays[0].host.batch == 1; })
      .def_prop_ro("is_on_device", IsOnDevice)
      .def(
          "to_device",
          [](const SharedSeries& self, const Request& request) {
            return SharedSeries{CopyToDevice(self.arrays, ThreadsOfThisCaller(), Resolve(request))};
          },
          withoutGil)
      .def(
          "store",
          [](const SharedSeries& self, const StridedArray& target) {
            Store(self.arrays, target, ThreadsOfThisCaller());
          },
          withoutGil);
  module.def("working_type", WorkingType);
  module.def("allocate", Allocate);
  module.def("copy_dense", CopyDense, nb::arg("source").noconvert(), array);
}

} // namespace voxa::detail::python
