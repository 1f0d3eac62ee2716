#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "Bindings.h"
#include "Core/DeviceErrors.h"
#include "Filters/Steps.h"
#include "voxa/Backend.h"

namespace voxa::detail::python {
namespace {

/// Any other error becomes a RuntimeError.
void Translate(const std::exception_ptr& exception, void* /*payload*/) {
  try {
    std::rethrow_exception(exception);
  } catch (const ArgumentError& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  } catch (const UnknownDevice& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  } catch (const OutOfHostMemory& error) {
    PyErr_SetString(PyExc_MemoryError, error.what());
  }
}

void BindBackends(nb::module_& module) {
  nb::enum_<Backend>(module, "Backend")
      .value("auto", Backend::Auto)
      .value("opencl", Backend::OpenCL)
      .value("cpu", Backend::CPU);
  nb::enum_<Cause>(module, "Cause")
      .value("requested", Cause::Requested)
      .value("nothing_to_do", Cause::NothingToDo)
      .value("cpu_is_faster", Cause::CPUIsFaster)
      .value("gpu_is_faster", Cause::GPUIsFaster)
      .value("wanted_on_device", Cause::WantedOnDevice)
      .value("not_worth_starting", Cause::NotWorthStarting)
      .value("not_worth_building", Cause::NotWorthBuilding)
      .value("not_a_gpu", Cause::NotAGPU)
      .value("no_device", Cause::NoDevice)
      .value("device_unfit", Cause::DeviceUnfit)
      .value("device_failed", Cause::DeviceFailed)
      .value("wrong_results", Cause::WrongResults);
  nb::class_<RunReport>(module, "RunReport")
      .def_ro("backend", &RunReport::backend)
      .def_ro("device", &RunReport::device)
      .def_ro("cause", &RunReport::cause)
      .def_ro("reason", &RunReport::reason)
      .def_ro("uploaded_bytes", &RunReport::uploadedBytes)
      .def_ro("downloaded_bytes", &RunReport::downloadedBytes)
      .def_ro("slabs", &RunReport::slabs)
      .def_ro("seconds", &RunReport::seconds);
  nb::class_<DeviceInfo>(module, "DeviceInfo")
      .def_ro("index", &DeviceInfo::index)
      .def_ro("name", &DeviceInfo::name)
      .def_ro("vendor", &DeviceInfo::vendor)
      .def_ro("platform", &DeviceInfo::platform)
      .def_ro("driver_version", &DeviceInfo::driverVersion)
      .def_ro("is_gpu", &DeviceInfo::isGPU)
      .def_ro("has_float64", &DeviceInfo::hasFloat64)
      .def_ro("memory_bytes", &DeviceInfo::memoryBytes);

  const nb::call_guard<nb::gil_scoped_release> withoutGil;
  module.def("devices", ListDevices, withoutGil);
  module.def("warm_up", WarmUp, withoutGil);
  module.def("set_cache_limit", SetCacheLimit);
  module.def("release_cached_memory", ReleaseCachedMemory);
}

} // namespace
} // namespace voxa::detail::python

NB_MODULE(_core, module) {
  using namespace voxa::detail::python;
  nb::set_leak_warnings(false); // A daemon thread may hold a volume when the interpreter ends.
  nb::register_exception_translator(Translate);
  const nb::exception<voxa::detail::DeviceError> deviceError(module, "DeviceError", PyExc_RuntimeError);
  module.attr("version") = VOXA_VERSION;
  BindBackends(module);
  BindSteps(module);
  BindArrays(module);
  BindTensors(module);
  BindArguments(module);
  BindChains(module);
  BindStatistics(module);
  BindLabelTables(module);
  BindHeaders(module);
  BindFiles(module);
}
