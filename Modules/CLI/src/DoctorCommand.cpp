#include <algorithm>
#include <fstream>
#include <iostream>
#include <iterator>

#include "Backends/CPU/CpuBackend.h"
#include "Backends/OpenCL/CudaExchange.h"
#include "Backends/OpenCL/OpenCLBackend.h"
#include "Commands.h"
#include "Core/DeviceErrors.h"
#include "Core/Environment.h"
#include "voxa/detail/ApplicationThreads.h"

namespace voxa::detail::cli {
namespace fs = std::filesystem;
namespace {

constexpr const char* kNvidiaLibrary = "libnvidia-opencl.so.1";

/// Whether the dynamic loader would find it. It is not loaded, since a broken driver crashes in that.
bool IsInstalled(const std::string& library) {
  std::error_code ignored;
  if (library.find('/') != std::string::npos) {
    return fs::exists(library, ignored);
  }
  std::vector<std::string> folders = ListFromEnvironment("LD_LIBRARY_PATH");
  folders.insert(folders.end(),
                 {"/usr/lib", "/usr/lib64", "/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu"});
  std::ifstream file("/etc/ld.so.cache", std::ios::binary);
  const std::string cache(std::istreambuf_iterator<char>(file), {});
  return cache.find("/" + library + '\0') != std::string::npos ||
         std::any_of(folders.begin(), folders.end(),
                     [&](const fs::path& folder) { return fs::exists(folder / library, ignored); });
}

struct Findings {
  std::vector<DeviceInfo> devices;
  std::vector<std::string> advice;
  bool hasFault = false;
};

/// It is no fault if this fails, since tensors then go through the host.
void TestSharing(const DeviceInfo& device) {
  std::cout << "     sharing memory with CUDA " << std::flush;
  try {
    opencl::StartSharing(device.index);
    std::cout << "passed\n";
  } catch (const DeviceError& error) {
    std::cout << "failed, so tensors go through the host: " << error.what() << '\n';
  }
}

void TestDevice(const DeviceInfo& device, Findings& findings) {
  std::cout << "  " << device.index << ": " << device.name << " (" << (device.isGPU ? "GPU" : "not a GPU")
            << ", " << DescribeBytes(static_cast<double>(device.memoryBytes))
            << (device.hasFloat64 ? "" : ", no fp64") << "; " << device.platform << ", driver "
            << device.driverVersion << ")\n     self-test " << std::flush;
  try {
    const std::string remark = opencl::Open({}, nullptr, std::to_string(device.index))->Remark();
    std::cout << "passed\n";
    if (device.vendor.find("NVIDIA") != std::string::npos) {
      TestSharing(device);
    }
    if (!remark.empty()) {
      findings.advice.push_back(
          "On " + device.name + ", " + remark +
          ". A driver's crash would end the program: reinstall Voxa, or set VOXA_HELPER to "
          "the path of voxa-helper.");
    }
  } catch (const DeviceError& error) {
    std::cout << "failed: " << error.what() << '\n';
    findings.advice.push_back("Voxa avoids " + device.name +
                              ". Update its driver, then run: voxa doctor --reset");
    findings.hasFault = true;
  }
}

/// The name of the device that a filter would use.
std::string SelectDevice(Findings& findings) {
  try {
    return opencl::Open({})->Name();
  } catch (const DeviceError&) {
    // Each device's own test says what is wrong with it.
  } catch (const Error& error) {
    findings.advice.push_back(std::string(error.what()) + ". Change it or unset it.");
    findings.hasFault = true;
  }
  return "none";
}

void ExamineDevices(Findings& findings) {
  std::cout << "OpenCL devices:\n";
  try {
    findings.devices = opencl::ListDevices();
  } catch (const NoDevice& error) {
    std::cout << "  none: " << error.what() << '\n';
    return;
  } catch (const DeviceError& error) {
    std::cout << "  none: " << error.what() << '\n';
    findings.advice.emplace_back(
        "A registered driver is broken. Update or remove it, then run: voxa doctor --reset");
    findings.hasFault = true;
    return;
  }
  const std::string selected = SelectDevice(findings);
  for (const DeviceInfo& device : findings.devices) {
    TestDevice(device, findings);
  }
  std::cout << "Selected device: " << selected << '\n';
}

void ExamineRegistration(Findings& findings) {
  bool registersNvidia = false;
  for (const std::string& library : opencl::RegisteredDrivers()) {
    const bool isThere = library.empty() || fs::path(library).extension() == ".icd" || IsInstalled(library);
    registersNvidia |= isThere && library.find("nvidia") != std::string::npos;
    if (!isThere) {
      findings.advice.push_back("The driver " + library +
                                " is registered, but is not there. Reinstall it, or remove its .icd file.");
    }
  }
  const std::vector<DeviceInfo>& devices = findings.devices;
  const bool hasGpu =
      std::any_of(devices.begin(), devices.end(), [](const DeviceInfo& device) { return device.isGPU; });
  std::error_code ignored;
  if (!registersNvidia && IsInstalled(kNvidiaLibrary)) {
    const std::string folder = GetEnvironment("OCL_ICD_VENDORS").value_or("/etc/OpenCL/vendors");
    findings.advice.push_back(
        std::string(
            "NVIDIA's OpenCL library is installed but not registered, as is usual in containers. As root:\n"
            "      mkdir -p ") +
        folder + " && echo " + kNvidiaLibrary + " > " + folder +
        "/nvidia.icd\n"
        "    or for this shell alone:\n      export OCL_ICD_VENDORS=$(mktemp -d); echo " +
        kNvidiaLibrary + " > $OCL_ICD_VENDORS/nvidia.icd");
  } else if (!hasGpu && registersNvidia) {
    findings.advice.emplace_back(
        "NVIDIA's driver offers no GPU. Check that nvidia-smi shows one, that "
        "CUDA_VISIBLE_DEVICES does not hide it, and that a container was started with --gpus all.");
  } else if (!hasGpu && fs::exists("/dev/nvidiactl", ignored)) {
    findings.advice.emplace_back(
        "There is an NVIDIA GPU, but not its OpenCL library. Install nvidia-opencl-icd, or start "
        "the container with NVIDIA_DRIVER_CAPABILITIES=compute,utility.");
  } else if (!hasGpu) {
    findings.advice.emplace_back(
        "There is no GPU, so Voxa runs on the CPU. If you have one, install its OpenCL driver: on "
        "Debian nvidia-opencl-icd or intel-opencl-icd, or for AMD the OpenCL runtime of ROCm. Debian 12's "
        "mesa-opencl-icd does not serve, since its rusticl crashes or computes wrong results.");
  }
}

} // namespace

int Run(const DoctorRequest& request) {
  if (request.resets) {
    opencl::ForgetVerdicts();
    std::cout << "Earlier self-test results and programs are forgotten.\n";
  }
  std::cout << "CPU back end: " << cpu::Open(ApplicationThreads())->Name() << '\n';
  Findings findings;
  ExamineDevices(findings);
  ExamineRegistration(findings);
  std::cout << (findings.advice.empty() ? "Nothing needs fixing.\n" : "Advice:\n");
  for (const std::string& advice : findings.advice) {
    std::cout << "  - " << advice << '\n';
  }
  return findings.hasFault ? kFailed : 0;
}

} // namespace voxa::detail::cli
