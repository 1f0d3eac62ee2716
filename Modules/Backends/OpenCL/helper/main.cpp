// voxa-helper tries an OpenCL driver in a process of its own, so that a crash or hang spares the application.
// It also replays a launch that VOXA_DUMP_DIR recorded.

#include <cstdlib>
#include <iostream>
#include <map>

#include "Backends/OpenCL/devices/Helper.h"
#include "Backends/OpenCL/devices/Trials.h"
#include "Backends/OpenCL/programs/Dump.h"
#include "Backends/OpenCL/sharing/Sharing.h"

namespace voxa::detail::opencl {
namespace {

class Server {
public:
  Record Answer(Record request) {
    try {
      return request["do"] == "stay" ? Record{{"outcome", outcome::kDone}} : Serve(request);
    } catch (const BuildFailure& failure) {
      return {{"outcome", outcome::kRefused}, {"rejected", ""}, {"message", failure.what()}};
    } catch (const cl::Error& error) {
      m_Contexts.clear();
      return {{"outcome", outcome::kRefused}, {"message", Describe(error)}};
    }
  }

private:
  Record Serve(Record& request) {
    if (m_Devices.empty()) {
      std::string problem;
      m_Devices = FindDevices(problem);
    }
    if (request["do"] == "load") {
      return {{"outcome", outcome::kDone}};
    }
    for (const FoundDevice& device : m_Devices) {
      if (device.Identity() == request["device"]) {
        return request["do"] == "build"
                   ? Build(device, request)
                   : (request["do"] == "test" ? SelfTest : TestSharing)(ContextFor(device), device);
      }
    }
    return {{"outcome", outcome::kUnavailable}, {"message", "the helper does not see the device"}};
  }

  const cl::Context& ContextFor(const FoundDevice& device) {
    return m_Contexts.try_emplace(device.id, cl::Device(device.id)).first->second;
  }

  Record Build(const FoundDevice& device, Record& request) {
    try {
      ContextFor(device);
    } catch (const cl::Error& error) {
      // The application has a context, so it may be holding the device exclusively.
      return {{"outcome", outcome::kUnavailable}, {"message", "in the helper, " + Describe(error)}};
    }
    const Launch launch = ToLaunch(request);
    const cl::Program program =
        BuildFromSource(ContextFor(device), device.id, request["source"], launch.options);
    Rehearse(ContextFor(device), device.id, program, launch);
    return {{"outcome", outcome::kDone}, {"binary", BinaryOf(program)}};
  }

  std::vector<FoundDevice> m_Devices;
  std::map<cl_device_id, cl::Context> m_Contexts;
};

[[noreturn]] void ServeParent() {
  constexpr std::chrono::seconds kLongestIdle{60}; // Its context takes device memory from the application.
  const Channel channel = Channel::ToParent();
  Server server;
  std::string message;
  for (bool connected = channel.Send(kHelperGreeting);
       connected && channel.Receive(message, kLongestIdle) == Channel::Outcome::Received;) {
    connected = channel.Send(Serialize(server.Answer(ParseRecord(message).value_or(Record{}))));
  }
  std::_Exit(0); // A driver's own clean-up is one more chance to hang.
}

void Replay(const std::string& folder) {
  const Dump dump = ReadDump(folder);
  std::string problem;
  const std::vector<FoundDevice> devices = FindDevices(problem);
  if (devices.empty()) {
    throw Error("there is no OpenCL device");
  }
  const FoundDevice* chosen = &devices.front();
  for (const FoundDevice& device : devices) {
    chosen = device.Identity() == dump.device ? &device : chosen;
  }
  std::cout << "Recorded on " << dump.device << ": " << dump.error << "\nReplaying " << dump.launch.kernel
            << " on " << chosen->Identity() << std::endl;
  const cl::Context context(cl::Device(chosen->id));
  Rehearse(context, chosen->id, BuildFromSource(context, chosen->id, dump.source, dump.launch.options),
           dump.launch);
  std::cout << "The launch ran to its end.\n";
}

} // namespace
} // namespace voxa::detail::opencl

int main(int argc, char** argv) {
  using namespace voxa::detail::opencl;
  try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() == 1 && arguments[0] == "--serve") {
      ServeParent();
    }
    if (arguments.size() != 2 || arguments[0] != "--replay") {
      std::cerr << "usage: voxa-helper --replay FOLDER\n";
      return 2;
    }
    Replay(arguments[1]);
    return 0;
  } catch (const cl::Error& error) {
    std::cerr << "voxa-helper: " << Describe(error) << '\n';
  } catch (const std::exception& error) {
    std::cerr << "voxa-helper: " << error.what() << '\n';
  }
  return 1;
}
