#include "Backends/OpenCL/devices/Platforms.h"

#include <algorithm>

#include "Backends/OpenCL/OpenCLBackend.h"
#include "Backends/OpenCL/programs/Files.h"
#include "Core/Environment.h"

namespace voxa::detail::opencl {
namespace fs = std::filesystem;
namespace {

FoundDevice Inspect(const cl::Platform& platform, const cl::Device& device) {
  FoundDevice found;
  found.id = device();
  found.info.name = device.getInfo<CL_DEVICE_NAME>();
  found.info.vendor = device.getInfo<CL_DEVICE_VENDOR>();
  found.info.platform = platform.getInfo<CL_PLATFORM_NAME>();
  found.info.driverVersion = device.getInfo<CL_DRIVER_VERSION>();
  found.info.isGPU =
      (device.getInfo<CL_DEVICE_TYPE>() & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU)) == CL_DEVICE_TYPE_GPU;
  found.info.hasFloat64 = device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_fp64") != std::string::npos;
  found.info.memoryBytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
  found.limits.workGroupSize = std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                        device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0));
  found.limits.localBytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
  found.limits.largestAllocation = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
  found.limits.computeUnits = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
  found.limits.megahertz = static_cast<int>(device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>());
  found.limits.isGPU = found.info.isGPU;
  found.limits.hasFloat64 = found.info.hasFloat64;
  found.limits.argumentBytes = device.getInfo<CL_DEVICE_MAX_PARAMETER_SIZE>();
  found.limits.dividesExactly =
      (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  found.limits.sharesHostMemory = device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() != CL_FALSE;
  return found;
}

std::string Stamp(const fs::path& path) {
  std::error_code error;
  const auto written = fs::last_write_time(path, error).time_since_epoch().count();
  return error ? "" : fs::canonical(path, error).string() + " " + std::to_string(written) + "\n";
}

} // namespace

std::string FoundDevice::Identity() const {
  return info.platform + " / " + info.name + " / " + info.driverVersion;
}

std::vector<FoundDevice> FindDevices(std::string& problem) {
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error& error) {
    problem = error.err() == CL_PLATFORM_NOT_FOUND_KHR ? "" : Describe(error);
  }
  std::vector<FoundDevice> found;
  for (const cl::Platform& platform : platforms) {
    try {
      std::vector<cl::Device> devices;
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
      for (const cl::Device& device : devices) {
        found.push_back(Inspect(platform, device));
        found.back().info.index = found.size() - 1;
      }
    } catch (const cl::Error& error) {
      problem = error.err() == CL_DEVICE_NOT_FOUND ? problem : Describe(error);
    }
  }
  WatchForExit();
  return found;
}

std::set<std::string> RegisteredDrivers() {
  const std::vector<std::string> listed = ListFromEnvironment("OCL_ICD_FILENAMES");
  std::set<std::string> libraries(listed.begin(), listed.end());
  const auto addNamedIn = [&](const fs::path& file) {
    const std::string contents = ReadFile(file);
    libraries.insert(contents.substr(0, contents.find_first_of("\r\n")));
  };
  const fs::path usual = GetEnvironment("OPENCL_VENDOR_PATH").value_or("/etc/OpenCL/vendors");
  const fs::path chosen = GetEnvironment("OCL_ICD_VENDORS").value_or(usual.string());
  std::error_code error;
  for (fs::directory_iterator file(chosen, error); !error && file != fs::end(file); file.increment(error)) {
    addNamedIn(file->path());
  }
  if (chosen.extension() == ".icd") {
    addNamedIn(usual / chosen);
    addNamedIn(chosen);
  } else if (error) {
    libraries.insert(chosen.string());
  }
  return libraries;
}

std::string InstalledDriversFingerprint() {
  // Installing a library in any of the system's folders rewrites the dynamic loader's cache.
  std::string fingerprint = Stamp("/etc/ld.so.cache");
  for (const std::string& library : RegisteredDrivers()) {
    fingerprint += library + "\n" + (fs::path(library).is_absolute() ? Stamp(library) : "");
    for (const std::string& folder : ListFromEnvironment("LD_LIBRARY_PATH")) {
      fingerprint += Stamp(fs::path(folder) / library);
    }
  }
  return fingerprint;
}

} // namespace voxa::detail::opencl
