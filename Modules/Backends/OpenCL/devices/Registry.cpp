#include "Backends/OpenCL/devices/Registry.h"

#include <algorithm>
#include <chrono>
#include <exception>
#include <tuple>

#include "Backends/OpenCL/devices/Helper.h"
#include "Backends/OpenCL/devices/StoredRates.h"
#include "Backends/OpenCL/devices/Trials.h"
#include "Backends/OpenCL/programs/DiskCache.h"
#include "Core/DeviceErrors.h"
#include "Core/Environment.h"

namespace voxa::detail::opencl {
namespace {

using Clock = std::chrono::steady_clock;

double SecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

std::string OrVariable(const std::string& choice) {
  return choice.empty() ? GetEnvironment("VOXA_DEVICE").value_or("") : choice;
}

/// It is found without loading a driver.
std::string RatesKey(const std::string& choice) {
  return "rates\n" + InstalledDriversFingerprint() + OrVariable(choice);
}

bool Matches(const std::string& choice, const DeviceInfo& device) {
  const bool isIndex = choice.find_first_not_of("0123456789") == std::string::npos;
  return isIndex ? choice.empty() || choice == std::to_string(device.index)
                 : ToLower(device.name).find(ToLower(choice)) != std::string::npos;
}

bool IsLikelyFaster(const FoundDevice& first, const FoundDevice& second) {
  const auto promise = [](const FoundDevice& device) {
    return std::make_tuple(device.info.isGPU, !device.limits.sharesHostMemory, device.limits.computeUnits);
  };
  return promise(first) > promise(second);
}

std::string TestKey(const FoundDevice& found) {
  return "test\n" + found.Identity() + "\n" + std::string(KernelSource("self_test"));
}

std::shared_ptr<Device> Create(const FoundDevice& found, const std::string& remark) {
  try {
    return std::make_shared<Device>(found, remark);
  } catch (const cl::Error&) {
    StopHelper(); // A device in exclusive mode serves one process at a time.
    return std::make_shared<Device>(found, remark);
  }
}

} // namespace

Registry& Registry::Instance() {
  static auto* const registry = new Registry;
  return *registry;
}

std::vector<FoundDevice> Registry::Devices() {
  const std::lock_guard loading(m_LoadMutex);
  if (m_Found.empty()) {
    m_LoadRemark =
        Vet("load\n" + InstalledDriversFingerprint(), {{"do", "load"}}, "while loading OpenCL")["message"];
    std::string problem;
    const Clock::time_point start = Clock::now();
    m_Found = FindDevices(problem);
    m_LoadSeconds = SecondsSince(start);
    if (m_Found.empty() && problem.empty()) {
      throw NoDevice("there is no OpenCL device");
    }
    if (m_Found.empty()) {
      throw DeviceFailure("while listing the OpenCL devices, " + problem);
    }
  }
  return m_Found;
}

std::vector<FoundDevice> Registry::Candidates(const std::string& choice) {
  const std::string name = OrVariable(choice);
  std::vector<FoundDevice> candidates;
  std::string names;
  for (const FoundDevice& device : Devices()) {
    if (Matches(name, device.info)) {
      candidates.push_back(device);
    }
    names += (names.empty() ? "" : "; ") + std::to_string(device.info.index) + ": " + device.info.name;
  }
  if (candidates.empty()) {
    const std::string fault = " is \"" + name + "\", which matches no OpenCL device (" + names + ")";
    if (choice.empty()) {
      throw Error("VOXA_DEVICE" + fault);
    }
    throw UnknownDevice("device" + fault);
  }
  std::stable_sort(candidates.begin(), candidates.end(), IsLikelyFaster);
  return candidates;
}

Selection Registry::Started(const std::string& choice) {
  const std::lock_guard lock(m_Mutex);
  const auto started = m_ByChoice.find(OrVariable(choice));
  return started != m_ByChoice.end() && !started->second.device->isAbandoned ? started->second : Selection{};
}

Selection Registry::Start(const std::string& choice, bool needsGpu) {
  if (Selection started = Started(choice);
      started.device && (!needsGpu || started.device->found.info.isGPU)) {
    return started;
  }
  const std::vector<FoundDevice> candidates = Candidates(choice);
  const std::lock_guard starting(m_StartMutex);
  Selection selection;
  std::exception_ptr firstFailure;
  bool gpuMayRecover = false;
  for (const FoundDevice& found : candidates) {
    if (needsGpu && !found.info.isGPU) {
      break;
    }
    try {
      std::shared_ptr<Device>& device = m_ByIndex[found.info.index];
      if (!device || device->isAbandoned) {
        device = TestAndStart(found);
      }
      selection.device = device;
      if (device->rates) {
        RememberRates(DiskCache(), RatesKey(choice), *device->rates);
      }
      // A GPU that was only busy or slow must not lose its place for good to OpenCL on the CPU.
      if (found.info.isGPU || !gpuMayRecover) {
        const std::lock_guard lock(m_Mutex);
        m_ByChoice[OrVariable(choice)] = selection;
      }
      return selection;
    } catch (const DeviceFailure& failure) {
      if (!firstFailure) {
        firstFailure = std::current_exception();
        selection.passedOver = failure.what();
      }
      const std::lock_guard lock(m_Mutex);
      gpuMayRecover |= found.info.isGPU && m_Faults.count(TestKey(found)) == 0;
    }
  }
  if (firstFailure) {
    std::rethrow_exception(firstFailure);
  }
  return {};
}

std::optional<Rates> Registry::KnownRates(const std::string& choice) {
  if (const Selection started = Started(choice); started.device) {
    return started.device->rates;
  }
  const std::lock_guard lock(m_Mutex);
  const auto recalled = m_Recalled.find(OrVariable(choice));
  return recalled != m_Recalled.end() ? recalled->second : std::nullopt;
}

void Registry::RecallRates(const std::string& choice) {
  const std::lock_guard lock(m_Mutex);
  if (const auto [entry, isNew] = m_Recalled.try_emplace(OrVariable(choice)); isNew) {
    entry->second = FindRates(DiskCache().Load(RatesKey(choice)).value_or(Record{}));
  }
}

void Registry::StartSharing(Device& device) {
  if (device.sharing != nullptr) {
    return;
  }
  const std::lock_guard starting(m_StartMutex);
  if (device.sharing != nullptr) {
    return;
  }
  const FoundDevice& found = device.found;
  FindCudaOrdinal(found); // The helper need not try what is plainly missing.
  const std::string activity = "in the self-test of sharing memory with CUDA";
  const std::string key = "share\n" + found.Identity();
  if (!Vet(key, {{"do", "share"}, {"device", found.Identity()}}, activity)["message"].empty()) {
    Accept(key, TestSharing(device.context, found), activity);
  }
  device.StartSharing();
}

std::shared_ptr<Device> Registry::TestAndStart(const FoundDevice& found) {
  const std::string activity = "in the self-test of " + found.info.name;
  const std::string key = TestKey(found);
  Record verdict = Vet(key, {{"do", "test"}, {"device", found.Identity()}}, activity);
  const std::string whyUntested = verdict["message"];
  try {
    const Clock::time_point start = Clock::now();
    auto device = Create(found, whyUntested.empty() ? m_LoadRemark : whyUntested);
    const double seconds = m_LoadSeconds + SecondsSince(start);
    device->rates =
        FindRates(whyUntested.empty() ? verdict : Accept(key, SelfTest(device->context, found), activity));
    if (device->rates) {
      device->rates->startSeconds = seconds;
    }
    return device;
  } catch (const cl::Error& error) {
    throw DeviceFailure("on " + found.info.name + ", " + Describe(error));
  }
}

/// Has the helper try something, unless its verdict is known. The message of what it returns is why there was
/// no helper, if so.
Record Registry::Vet(const std::string& key, const Record& request, const std::string& activity) {
  std::unique_lock lock(m_Mutex);
  const Record fault = m_Faults.count(key) != 0 ? m_Faults[key] : Record{};
  lock.unlock();
  return Accept(key, fault.empty() ? RecallOrAskHelper(key, request) : fault, activity);
}

/// Throws if the answer tells of a failure.
Record Registry::Accept(const std::string& key, Record answer, const std::string& activity) {
  const std::string& result = answer["outcome"];
  if (result == outcome::kDone || result == outcome::kUnavailable) {
    return answer;
  }
  if (IsLastingFault(result)) {
    const std::lock_guard lock(m_Mutex);
    m_Faults[key] = answer;
  }
  if (result == outcome::kWrong) {
    throw WrongResults(activity + ", " + answer["message"]);
  }
  throw DeviceFailure(activity + ", " + answer["message"]);
}

void RefuseAfterFork() {
  if (IsForkedChild()) {
    throw NoDevice("OpenCL cannot be used in a child of fork");
  }
}

Registry& UsableRegistry() {
  RefuseAfterFork();
  if (IsExiting()) {
    throw NoDevice("OpenCL cannot be used while the process exits");
  }
  return Registry::Instance();
}

} // namespace voxa::detail::opencl
