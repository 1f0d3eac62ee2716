#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "Backends/OpenCL/devices/Device.h"
#include "Backends/OpenCL/launches/Record.h"

namespace voxa::detail::opencl {

struct Selection {
  std::shared_ptr<Device> device;
  std::string passedOver; ///< How the device that was preferred to this one failed, if any did.
};

/// Finds, chooses, tests and starts the devices of this process.
class Registry {
public:
  /// Never destroyed, since the drivers may be gone by then.
  static Registry& Instance();

  std::vector<FoundDevice> Devices();

  /// The devices that the choice allows, the likeliest to be fast first. Throws Error if it allows none.
  std::vector<FoundDevice> Candidates(const std::string& choice);

  /// What Start made of the choice. It has no device if that is yet to come, or has failed.
  Selection Started(const std::string& choice);

  /// Starts the first candidate that passes its self-test, or else throws what the first one did. It gives no
  /// device if a GPU is needed and no candidate is one.
  Selection Start(const std::string& choice, bool needsGpu);

  /// As OpenCLBackend.h has them.
  std::optional<Rates> KnownRates(const std::string& choice);
  void RecallRates(const std::string& choice);

  /// Lets a started device share memory with CUDA, once that has passed its own self-test.
  void StartSharing(Device& device);

private:
  std::shared_ptr<Device> TestAndStart(const FoundDevice& found);
  Record Vet(const std::string& key, const Record& request, const std::string& activity);
  Record Accept(const std::string& key, Record answer, const std::string& activity);

  std::mutex m_LoadMutex; ///< Guards the three below, which do not change once there is a device.
  std::vector<FoundDevice> m_Found;
  std::string m_LoadRemark;
  double m_LoadSeconds = 0;

  std::mutex m_StartMutex; ///< Held for long, and guards the one below.
  std::map<std::size_t, std::shared_ptr<Device>> m_ByIndex;

  std::mutex m_Mutex;
  std::map<std::string, Selection> m_ByChoice;
  std::map<std::string, std::optional<Rates>> m_Recalled; ///< By choice.
  std::map<std::string, Record> m_Faults;                 ///< In case the disk cache cannot remember them.
};

/// Each throws NoDevice where OpenCL cannot be used: in a child of fork, and for the second also during exit.
void RefuseAfterFork();
Registry& UsableRegistry();

} // namespace voxa::detail::opencl
