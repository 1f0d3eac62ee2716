// Finds, chooses, vets and starts devices.

#include "OpenCLBackend.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <tuple>

#include "Buffers.h"
#include "DiskCache.h"
#include "Environment.h"
#include "Helper.h"
#include "Rates.h"
#include "Stream.h"
#include "Trials.h"

namespace voxa::detail::opencl {
namespace {

class Registry {
public:
  /// Never destroyed, since the drivers may be gone by then.
  static Registry& Instance() {
    static auto* const registry = new Registry;
    return *registry;
  }

  std::vector<FoundDevice> Devices() {
    const std::lock_guard starting(m_StartMutex);
    return Load();
  }

  /// The device that the present VOXA_DEVICE has started, or null.
  std::shared_ptr<Device> Started() {
    const std::lock_guard lock(m_Mutex);
    const auto started = m_ByChoice.find(Choice());
    return started != m_ByChoice.end() && !started->second->isAbandoned ? started->second : nullptr;
  }

  std::shared_ptr<Device> Start() {
    if (auto started = Started()) {
      return started;
    }
    const std::lock_guard starting(m_StartMutex);
    const FoundDevice found = Select(Load());
    std::shared_ptr<Device>& device = m_ByIndex[found.info.index];
    if (!device || device->isAbandoned) {
      device = TestAndStart(found);
    }
    const std::lock_guard lock(m_Mutex);
    return m_ByChoice[Choice()] = device;
  }

  static FoundDevice Select(const std::vector<FoundDevice>& devices) {
    const std::string choice = Choice();
    const bool isIndex = choice.find_first_not_of("0123456789") == std::string::npos;
    const auto promise = [](const FoundDevice& device) {
      return std::make_tuple(device.info.isGPU, !device.limits.sharesHostMemory, device.limits.computeUnits);
    };
    const FoundDevice* best = nullptr;
    std::string names;
    for (const FoundDevice& device : devices) {
      const std::string index = std::to_string(device.info.index);
      const bool matches = isIndex ? choice.empty() || choice == index
                                   : ToLower(device.info.name).find(ToLower(choice)) != std::string::npos;
      if (matches && (best == nullptr || promise(device) > promise(*best))) {
        best = &device;
      }
      names += (names.empty() ? "" : "; ") + index + ": " + device.info.name;
    }
    if (best == nullptr) {
      throw DeviceError("VOXA_DEVICE is \"" + choice + "\", which matches no OpenCL device (" + names + ")");
    }
    return *best;
  }

private:
  static std::string Choice() { return GetEnvironment("VOXA_DEVICE").value_or(""); }

  /// Has the helper try something, unless its verdict is known. The message of what it returns is why there
  /// was no helper, if so.
  Record Vet(const std::string& key, const Record& request, const std::string& activity) {
    return Accept(key, m_Faults.count(key) != 0 ? m_Faults[key] : RecallOrAskHelper(key, request), activity);
  }

  Record Accept(const std::string& key, Record answer, const std::string& activity) {
    if (answer["outcome"] == outcome::kFaulty) {
      m_Faults[key] = answer;
    }
    if (answer["outcome"] == outcome::kFaulty || answer["outcome"] == outcome::kRefused) {
      throw DeviceError(activity + ", " + answer["message"]);
    }
    return answer;
  }

  const std::vector<FoundDevice>& Load() {
    if (m_Found.empty()) {
      m_LoadRemark =
          Vet("load\n" + InstalledDriversFingerprint(), {{"do", "load"}}, "while loading OpenCL")["message"];
      std::string problem;
      m_Found = FindDevices(problem);
      if (m_Found.empty()) {
        throw DeviceError("there is no OpenCL device" + (problem.empty() ? "" : " (" + problem + ")"));
      }
    }
    return m_Found;
  }

  std::shared_ptr<Device> TestAndStart(const FoundDevice& found) {
    const std::string activity = "in the self-test of " + found.info.name;
    const std::string key = "test\n" + found.Identity() + "\n" + std::string(KernelSource("self_test"));
    Record verdict = Vet(key, {{"do", "test"}, {"device", found.Identity()}}, activity);
    const std::string whyUntested = verdict["message"];
    try {
      auto device = Create(found, whyUntested.empty() ? m_LoadRemark : whyUntested);
      device->rates =
          FindRates(whyUntested.empty() ? verdict : Accept(key, SelfTest(device->context, found), activity));
      return device;
    } catch (const cl::Error& error) {
      throw DeviceError("on " + found.info.name + ", " + Describe(error));
    }
  }

  static std::shared_ptr<Device> Create(const FoundDevice& found, const std::string& remark) {
    try {
      return std::make_shared<Device>(found, remark);
    } catch (const cl::Error&) {
      StopHelper(); // A device in exclusive mode serves one process at a time.
      return std::make_shared<Device>(found, remark);
    }
  }

  std::mutex m_StartMutex; ///< Held for long, and guards all but m_ByChoice.
  std::vector<FoundDevice> m_Found;
  std::string m_LoadRemark;
  std::map<std::string, Record> m_Faults; ///< In case the disk cache cannot remember them.
  std::map<std::size_t, std::shared_ptr<Device>> m_ByIndex;

  std::mutex m_Mutex;
  std::map<std::string, std::shared_ptr<Device>> m_ByChoice;
};

void RefuseAfterFork() {
  if (IsForkedChild()) {
    throw DeviceError("OpenCL cannot be used in a child of fork");
  }
}

Registry& UsableRegistry() {
  RefuseAfterFork();
  if (IsExiting()) {
    throw DeviceError("OpenCL cannot be used while the process exits");
  }
  return Registry::Instance();
}

} // namespace

std::vector<DeviceInfo> ListDevices() {
  std::vector<DeviceInfo> infos;
  for (const FoundDevice& device : UsableRegistry().Devices()) {
    infos.push_back(device.info);
  }
  return infos;
}

DeviceInfo SelectedDevice() {
  const std::shared_ptr<Device> started = UsableRegistry().Started();
  return started ? started->found.info : Registry::Select(UsableRegistry().Devices()).info;
}

std::set<std::string> RegisteredDrivers() {
  return DriverLibraries();
}

void ForgetVerdicts() {
  DiskCache().Clear();
}

bool IsStarted() {
  return !IsForkedChild() && !IsExiting() && Registry::Instance().Started();
}

std::optional<Rates> MeasuredRates() {
  const std::shared_ptr<Device> started =
      IsForkedChild() || IsExiting() ? nullptr : Registry::Instance().Started();
  return started ? started->rates : std::nullopt;
}

std::unique_ptr<DeviceProcessor> Open(const Threads& threads) {
  return OpenStream(UsableRegistry().Start(), threads);
}

std::unique_ptr<DeviceProcessor> OpenOwnerOf(const Memory& memory, const Threads& threads) {
  RefuseAfterFork();
  return OpenStream(static_cast<const DeviceBuffer&>(memory).device, threads);
}

} // namespace voxa::detail::opencl
